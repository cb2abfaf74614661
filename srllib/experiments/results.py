"""What the results of `compare` offer a chapter: tables of gains, a chart and verdicts."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from srllib.core import markup
from srllib.core.bootstrap import Estimate, with_estimates
from srllib.display.claims import INDUCTION, TAGGING, Claim

# A system's name; or (system, rival), where the rival changes too; or other settings for both.
Sides = str | tuple[str, str] | dict[str, Any]


class Scores(pd.DataFrame):
    """A table of scores, which a notebook draws with each interval in its figure's cell."""

    def _repr_html_(self) -> str:
        table = with_estimates(pd.DataFrame(self))
        rows = [list(map(_cell, row)) for row in table.itertuples(index=False)]
        return markup.Html(markup.table(list(table), rows), "")._repr_html_()


class Results:
    """The methods that are the same for one corpus and for several."""

    table: Any
    _by_corpus: Any

    def gains(self, over: str, measure: str | None = None) -> pd.DataFrame:
        """Every other system's lead over one, on both sides of the measure and in F1."""
        rows = {}
        for corpus, result in self._by_corpus().items():
            scores = result._scores(result._counts_by_seed(over, measure)[0][:1], measure)
            for name in (name for name in result.systems if name != over):
                gains = {score: result.gain(name, over, measure, score) for score in scores}
                rows[corpus, name] = gains
        index = pd.MultiIndex.from_tuples(rows, names=["corpus", "system"])
        table = pd.DataFrame(rows.values(), index)
        return Scores(table if isinstance(self, dict) else table.droplevel("corpus"))

    def plot(self, over: str, measure: str | None = None, score: str = "F1") -> Any:
        """An Altair chart of every other system's lead over one, with its interval."""
        from srllib.display import charts  # Altair is not needed to compare

        rows = [
            (corpus, name, *result.gain(name, over, measure, score))
            for corpus, result in self._by_corpus().items()
            for name in result.systems
            if name != over
        ]
        gain = f"gain in {score}"
        table = pd.DataFrame(rows, columns=["corpus", "system", gain, "low", "high"])
        by = "corpus" if table["corpus"].nunique() > 1 else ""
        return charts.intervals(table, "system", gain, by=by)

    def claim(
        self,
        text: str,
        name: str,
        over: str,
        published: str = "no figure",
        *,
        measure: str | None = None,
        score: str = "F1",
        untrained: Sides = "",
        also: Mapping[str, Sides] | None = None,
        **details: Any,
    ) -> list[Claim]:
        """For each corpus, a verdict on the claim that `name` leads `over`.

        `untrained`, and each value of `also`, name a system to take the place of `name`, or are
        settings for `under`. `details` go to `Claim`, and may give another test than `above=0`.
        """

        def gain(result: Any, sides: Sides) -> Estimate:
            if isinstance(sides, dict):
                return result.under(**sides).gain(name, over, measure, score)
            pair = sides if isinstance(sides, tuple) else (sides, over)
            return result.gain(*pair, measure, score)

        if not details.keys() & {"above", "below", "reaches", "near"}:
            details["above"] = 0
        details.setdefault("basis", f"{score} of “{name}” less “{over}”")
        claims = []
        for corpus, result in self._by_corpus().items():
            paper = INDUCTION if result.task.unit == "verb" else TAGGING
            found: dict[str, Any] = {"paper": paper, "corpus": str(corpus)}
            found["ours"] = gain(result, (name, over))
            found["untrained"] = gain(result, untrained) if untrained else None
            found["also"] = {label: gain(result, sides) for label, sides in (also or {}).items()}
            claims.append(Claim(text=text, published=published, **found | details))
        return claims

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()


def _cell(value: Any) -> Any:
    return format(value, "z.1f") if isinstance(value, Estimate | float) else value
