"""Training and testing taggers on a split, through the cache, as the notebooks do."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from srllib.core.archive import Parts
from srllib.core.bootstrap import Estimate, estimate
from srllib.core.cache import cached
from srllib.core.errors import as_list, check_choice
from srllib.corpus.framenet.frames import Element, Frame
from srllib.corpus.framenet.release import FrameNet, Split
from srllib.corpus.framenet.sentence_list import SentenceList
from srllib.tagging.default import TAGGERS, fingerprint, fitted
from srllib.tagging.frame_scoring import MEASURES, measures, questions, sentence_counts
from srllib.tagging.paper.templates import FEATURE_GROUPS

# The rows of a table of results: a test, and the measure that it is read by.
ROWS = {
    "test A, overlap": ("A", "overlap"),
    "test A, exact span": ("A", "exact span"),
    "test A, exact span and role": ("A", "exact span and role"),
    "test A, weighted exact": ("A", "weighted exact"),
    "test B": ("B", "overlap"),
}
PIPELINE_ROWS = {
    "frames, given the targets": ("targets", "frames"),
    "targets, from text": ("text", "targets"),
    "targets and frames, from text": ("text", "frames"),
    "elements, from text (weighted exact)": ("text", "weighted exact"),
}


@dataclass
class Trial:
    """A tagger, with its settings, on the test or dev part of a split."""

    split: Split
    settings: Any
    part: str = "test"
    _counts: dict[str, pd.DataFrame] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, split: Split, model: str, **settings: Any) -> "Trial":
        check_choice("model", model, TAGGERS)
        return cls(split, TAGGERS[model](**settings))

    def on_dev(self, **changes: Any) -> "Trial":
        """The trial on the dev part, with some settings changed."""
        return Trial(self.split, replace(self.settings, **changes), "dev")

    @property
    def gold(self) -> SentenceList:
        return getattr(self.split, self.part)

    @property
    def tagger(self) -> Any:
        if not self.settings._is_fitted():
            self.settings = fitted(self.settings, self.split)
        return self.settings

    def answers(self, test: str = "A") -> SentenceList:
        def build() -> Parts:
            answers = self.tagger.predict(questions(self.gold, test))
            return {"frames": [list(map(_packed, s.frames)) for s in answers]}

        key = [self.split.key, fingerprint(self.settings), self.part, test]
        pairs = zip(self.gold, cached("answers", key, build)["frames"], strict=True)
        return SentenceList(replace(s, frames=list(map(_unpacked, own))) for s, own in pairs)

    def counts(self, test: str) -> pd.DataFrame:
        if test not in self._counts:
            self._counts[test] = sentence_counts(
                self.gold, self.answers(test), self.split.inventory
            )
        return self._counts[test]

    def f1(self, row: str, over: "Trial | None" = None) -> Estimate:
        """The F1 of one of the rows, or its lead over another trial's, with sentences resampled."""
        test, measure = (ROWS | PIPELINE_ROWS)[row]
        right, answers, gold = MEASURES[measure]
        tables = [trial.counts(test)[[right, answers, gold]] for trial in (self, over) if trial]
        return estimate(lambda sums: 200 * sums[right] / (sums[answers] + sums[gold]), *tables)

    def table(self, rows: dict[str, tuple[str, str]] = ROWS) -> pd.DataFrame:
        """Precision, recall and F1, with the ends of its interval."""
        values = [
            (row, *measures(self.counts(test).sum()).loc[measure].iloc[:2], *self.f1(row))
            for row, (test, measure) in rows.items()
        ]
        return pd.DataFrame(values, columns=["measure", "precision", "recall", "F1", "low", "high"])


def trials_of(
    framenet: FrameNet,
    splits: Sequence[str],
    frames: Sequence[str],
    model: str,
    full: dict[str, Any],
    **workers: Any,
) -> dict[str, dict[str, Trial]]:
    """Trials by split and model. `model` may be "both", and `full` holds that one's settings."""
    check_choice("model", model, ["both", *TAGGERS])
    settings = {"paper": workers, "full": full | workers}
    return {
        split.name: {m: Trial.of(split, m, **settings[m]) for m in TAGGERS if model in (m, "both")}
        for split in (framenet.split(name, frames) for name in as_list(splits))
    }


def without_each_group(paper: Trial) -> dict[str, Trial]:
    """The paper's tagger on dev, less each group of its features."""
    return {f"no {group}": paper.on_dev(without=[group]) for group in FEATURE_GROUPS}


def full_ablation(full: Trial) -> pd.DataFrame:
    """The full tagger on dev without its exemplars, and then without each other idea too."""
    row, tables, left_out = "test A, weighted exact", [], []
    if full.split.name == "fulltext":
        left_out = ["exemplars"]
        tables.append(ablation(full.on_dev(), {"no exemplars": full.on_dev(without=left_out)}, row))
    names = {
        "sharing": "no shared weights",
        "relations": "no frame relations",
        "repeat-penalty": "core roles may repeat",
    }
    others = {name: full.on_dev(without=[*left_out, part]) for part, name in names.items()}
    if full.settings.encoder != "none":
        others["no encoder"] = full.on_dev(without=left_out, encoder="none")
    tables.append(ablation(full.on_dev(without=left_out), others, row))
    return pd.concat(tables, ignore_index=True)


def ablation(whole: Trial, others: dict[str, Trial], row: str) -> pd.DataFrame:
    """Each trial's F1, and its paired difference from the whole model's."""
    rows = [(name, own.f1(row).value, *own.f1(row, whole)) for name, own in others.items()]
    return pd.DataFrame(rows, columns=["model", "F1", "change", "low", "high"])


def _packed(frame: Frame) -> list[Any]:
    elements = [(e.start, e.end, e.role, e.probability) for e in frame.elements or []]
    return [frame.target, frame.name, frame.lu, elements, frame.probability]


def _unpacked(packed: list[Any]) -> Frame:
    target, name, lu, elements, chance = packed
    return Frame(tuple(map(tuple, target)), name, lu, [Element(*e) for e in elements], chance)
