"""The lexicon's tables."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from srlextras.context import NONE, argument_context
from srlextras.lexicon.alternations import (
    NOT_MEASURED,
    UNTOLD,
    counted_uses,
    find_alternations,
    forms,
)
from srlextras.lexicon.examples import difficulty, sentence_texts, tally
from srlextras.lexicon.page import TEMPLATES, labelled_sentences, rows_by_verb
from srlextras.lexicon.similarity import Profiles
from srlextras.output_checks import check_outputs, keeping_edits
from srlextras.tables.readers import read_table
from srlextras.tables.writers import write_table
from srllib.core import markup
from srllib.core.errors import SrllibError, check_choice, check_range
from srllib.core.outputs import check_replaceable, write_text
from srllib.core.streams import StrPath
from srllib.corpus.corpus import Corpus
from srllib.io.opener import open_bytes

VERBS_DRAWN = 5
SIMILAR_SHOWN = 5
ORDERINGS_SHOWN = 3
NO_NAMES = (
    "The causative and object drop are not measured: only the shared model (--model shared) tells "
    "an agent from a patient."
)


@dataclass(frozen=True, repr=False, eq=False)
class Lexicon:
    """Each verb's roles, orderings and examples. `lexicon["give"]` is one verb's entry.

    An entry keeps the `whole` lexicon, in which it looks for similar verbs. `cautions` say what
    is not measured, and `inputs` are the model's files.
    """

    corpus: Corpus
    arguments: pd.DataFrame
    whole: "Lexicon | None" = None
    cautions: Sequence[str] = (NO_NAMES,)
    inputs: Sequence[StrPath | None] = ()

    @classmethod
    def of(cls, corpus: Corpus, roles: pd.Series, is_untold: Any = True) -> "Lexicon":
        """`is_untold` marks the arguments whose role doesn't tell an agent from a patient."""
        links = corpus.links[["predicate", "token"]].assign(is_untold=is_untold)
        arguments = argument_context(corpus).assign(role=roles.astype(str).array, **links)
        arguments["difficulty"] = difficulty(corpus, arguments)
        return cls(corpus, arguments.assign(**forms(corpus, arguments)))

    @property
    def verbs(self) -> list[str]:
        """The verbs, commonest first."""
        counts = self.arguments["verb"].value_counts().sort_index()
        return counts.sort_values(ascending=False, kind="stable").index.tolist()

    def __iter__(self) -> Iterator[str]:
        return iter(self.verbs)

    def __getitem__(self, verb: str) -> "Lexicon":
        check_choice("verb", verb, self.verbs)
        return self._part([verb])

    def __repr__(self) -> str:
        return f"<Lexicon of {len(self.verbs):,} verb(s)>"

    def to_pandas(self) -> pd.DataFrame:
        """A row for each role of each verb, with its commonest relations, markers and words."""
        keys = ["verb", "role"]
        table = self.arguments.groupby(keys).size().to_frame("arguments")
        typical = {"relation": "relations", "marker": "prepositions", "word": "words"}
        for column, name in typical.items():
            counts = self.arguments[self.arguments[column] != NONE].groupby([*keys, column]).size()
            top = counts.sort_values(ascending=False, kind="stable").groupby(keys).head(3)
            table[name] = _listed(top.reset_index(), keys, column)
        table = table.fillna("").reset_index()
        return table.sort_values(["verb", "arguments"], ascending=[True, False], ignore_index=True)

    def orderings(self) -> pd.DataFrame:
        """How often each verb has each sequence of roles, by voice."""
        return self._orderings().drop(columns="predicate")

    def alternations(self) -> pd.DataFrame:
        """A row for each alternation of each verb, with each form's count and an example of it."""
        table = find_alternations(self.arguments)
        columns = ["verb", "alternation"]
        for side in ("", "other_"):
            table[f"{side}example"] = sentence_texts(self.corpus, table[f"{side}predicate"])
            columns += [f"{side}form", f"{side}count", f"{side}example"]
        return self._noted(table[columns], table["alternation"] == NOT_MEASURED)

    def uses(self) -> pd.DataFrame:
        """The sentences behind the counts of `alternations`: a row for each use and form."""
        uses = counted_uses(self.arguments)
        verbs = self.corpus.predicates.take(uses["predicate"])
        sentences = self.corpus.sentences.take(verbs["sentence"]).set_axis(uses.index)
        columns = {
            "file": sentences["file"].astype(str),
            "sentence": sentences["number"],
            "sent_id": sentences["sent_id"].astype(str) if "sent_id" in sentences else "",
            "predicate": verbs["token"].to_numpy() - sentences["start"] + 1,
            **uses[["verb", "form"]],
            "text": sentence_texts(self.corpus, uses["predicate"]),
        }
        return self._noted(pd.DataFrame(columns), uses["form"] == UNTOLD)

    def similar(self, verb: str, count: int = 10) -> pd.DataFrame:
        """The verbs most like this one, with their number of uses and what they share with it."""
        whole = self.whole or self
        check_choice("verb", verb, whole.verbs)
        check_range("the number of verbs", count, 1)
        nearest = whole._profiles.nearest([verb], count)
        uses = tally(whole.arguments.drop_duplicates("predicate"), ["verb"]).loc[nearest["other"]]
        return uses.reset_index().assign(
            similarity=nearest["similarity"].to_numpy(),
            shared=[whole._profiles.shared_traits(verb, other) for other in uses.index],
            example=sentence_texts(self.corpus, uses["predicate"]),
        )[["verb", "similarity", "count", "shared", "example"]]

    def view(self, examples: int = 2, words: bool = True) -> markup.Html:
        """The entries of the commonest verbs. Without `words`, no text of the corpus is shown."""
        drawn = self._part(self.verbs[:VERBS_DRAWN])
        return markup.Html(drawn._html("entries.html", examples, words), repr(self))

    def save(self, path: StrPath, uses: bool = False, overwrite: bool = True) -> None:
        """Write one searchable page if the name ends in .html, and otherwise a table by suffix.

        With `uses` it is the table of those. It never replaces an input or a file of another kind
        and, without `overwrite`, none that was edited.
        """
        files = [file.path for file in self.corpus.origin.get("files", [])]
        check_outputs([path], [*files, *self.inputs])
        is_page = Path(str(path).lower().removesuffix(".gz")).suffix in (".html", ".htm")
        check_replaceable(path, "of another kind", lambda file: _was_saved(file, is_page, uses))
        with keeping_edits(path, overwrite):
            if is_page and not uses:
                with write_text(path) as stream:
                    stream.write(self._html("page.html"))
            else:
                write_table(self.uses() if uses else self._entries(), path)

    def _entries(self) -> pd.DataFrame:
        table = self.to_pandas()
        best = tally(self.arguments, ["verb", "role"])["predicate"]
        predicates = table.join(best, on=["verb", "role"])["predicate"]
        alternations = _listed(self.alternations(), ["verb"], "alternation")
        table["example"] = sentence_texts(self.corpus, predicates)
        table["alternations"] = table["verb"].map(alternations).fillna("")
        table["similar"] = table["verb"].map(self._similar_verbs()).fillna("")
        return self._noted(table, table["verb"].notna())

    def _noted(self, table: pd.DataFrame, rows: pd.Series) -> pd.DataFrame:
        """A table that may be read alone, with the cautions as a `note` on these rows."""
        if self.cautions and rows.any():
            return table.assign(note=rows.map({True: " ".join(self.cautions), False: ""}))
        return table

    def _repr_html_(self) -> str:
        return self.view()._repr_html_()

    def _part(self, verbs: list[str]) -> "Lexicon":
        arguments = self.arguments[self.arguments["verb"].isin(verbs)]
        return replace(self, arguments=arguments, whole=self.whole or self)

    @cached_property
    def _profiles(self) -> Profiles:
        return Profiles(self.arguments)

    def _similar_verbs(self) -> pd.Series:
        nearest = (self.whole or self)._profiles.nearest(self.verbs, SIMILAR_SHOWN)
        return _listed(nearest, ["verb"], "other")

    def _orderings(self) -> pd.DataFrame:
        table = self.arguments
        left, right = (
            (table["role"] + " ").where(table["side"] == side, "").groupby(table["predicate"]).sum()
            for side in ("left", "right")
        )
        frames = table.groupby("predicate")[["verb", "voice", "difficulty"]].first()
        frames["ordering"] = (left + "PRED " + right).str.strip()
        counts = tally(frames.reset_index(), ["verb", "voice", "ordering"]).reset_index()
        return counts.rename(columns={"count": "frames"}).sort_values(
            ["verb", "voice", "frames"], ascending=[True, True, False], ignore_index=True
        )

    def _html(self, template: str, examples: int = 2, words: bool = True) -> str:
        """With this many `examples` of each verb in each voice."""
        words = words and self.corpus.has_words
        roles = self.to_pandas().drop(columns=[] if words else "words")
        orderings, alternations = self._orderings(), find_alternations(self.arguments)
        by_voice = orderings.groupby(["verb", "voice"])
        return TEMPLATES.get_template(template).render(
            corpus=self.corpus,
            verbs=self.verbs,
            cautions=self.cautions,
            uses=orderings.groupby("verb")["frames"].sum().to_dict(),
            role_columns=list(roles.columns[1:]),
            roles=rows_by_verb(roles),
            orderings=rows_by_verb(by_voice.head(ORDERINGS_SHOWN).drop(columns="predicate")),
            examples=rows_by_verb(by_voice.head(examples if words else 0)),
            alternations=rows_by_verb(alternations),
            alternation_names=sorted(set(alternations["alternation"])),
            similar=self._similar_verbs().to_dict(),
            sentence=labelled_sentences(self.corpus, self.arguments),
        )


def _was_saved(path: StrPath, is_page: bool, uses: bool) -> bool:
    """Whether a file looks like one that `save` wrote."""
    with suppress(SrllibError), open_bytes(path) as stream:
        if is_page:
            return b"<title>The verbs of " in stream.read(500)
        wanted = {"sent_id", "form"} if uses else {"prepositions", "alternations"}
        return wanted <= set(read_table(path, "verb").columns)
    return False


def _listed(table: pd.DataFrame, keys: list[str], column: str) -> pd.Series:
    """Each group's values, joined by commas."""
    values = table[column].astype(str) + ", "
    return values.groupby([table[key] for key in keys]).sum().str.removesuffix(", ")
