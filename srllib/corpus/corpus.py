"""A corpus of verbs and their arguments, as tables."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from srllib.core.errors import SrllibError
from srllib.corpus import argument_table as from_table
from srllib.corpus.argument_table import BUILT_IN, SPAN_COLUMNS, Tables
from srllib.corpus.phrases import phrase_ends, phrase_texts
from srllib.corpus.sentences import NO_WORD


class Corpus(Tables):
    """What `read_corpus` returns. Tables refer to each other by row number.

    - `sentences`: file, number (its ordinal in the file), start (its first token) and, if it was
      read from a file, sent_id.
    - `tokens`: word, lemma, tag, universal_tag, features, head (-1 for a root), relation and,
      if it was read from a file, space_after and written ("au" and "" for "à" and "le"). If a
      language was named, they have that too.
    - `predicates`: sentence, token, lemma and passive.
    - `links`: predicate and token, for each argument, in the order of the text.
    - `gold`: each argument's role. Only scorers and views read it.
    - `added`: the user's own columns, with a row for each argument.
    - `missed`: where arguments were found beside gold ones, the lemma and role of those not found.
    - `notes`: sentences that say how it was read, and what was left out.
    """

    def __repr__(self) -> str:
        return f"<Corpus {self.name}: {len(self.predicates):,} verbs, {len(self):,} arguments>"

    @property
    def has_words(self) -> bool:
        return bool((self.tokens["word"] != NO_WORD).any())

    @property
    def has_gold(self) -> bool:
        """False if nobody labelled it, or one placeholder, such as ARG, marks every argument."""
        labels = set(self.gold.unique()) - {from_table.UNLABELLED, from_table.NOT_AN_ARGUMENT}
        return len(labels) > 1 or any(re.fullmatch(r"A(RG)?(\d|M-\w+)", one) for one in labels)

    @cached_property
    def spans(self) -> pd.DataFrame:
        """The IDs of each argument's first and last token (`start`, `end`), and its `text`."""
        if "text" in self.links:  # from a table, which has the phrases but not their trees
            return self.links[SPAN_COLUMNS]
        token = self.links["token"].to_numpy()
        verb = self.predicates["token"].to_numpy()[self.links["predicate"]]
        first, last = phrase_ends(self.tokens, verb, token)
        to_id = self.arguments["argument"] - token
        text = phrase_texts(self.tokens, first, last)
        return pd.DataFrame({"start": first + to_id, "end": last + to_id, "text": text})

    def assign(self, **columns: Any) -> Self:
        """A new corpus with more columns, which the EM models take as features.

        A column is a value for each row of `to_pandas()`, or a function of that table. A Series
        is matched to the rows by its index.
        """
        added = {**self.added}
        for name, values in columns.items():
            if name in BUILT_IN:
                advice = "Choose another name, or edit to_pandas() and use Corpus.from_pandas."
                raise SrllibError("this column is built in", value=name, advice=advice)
            if callable(values):
                values = values(self.to_pandas().assign(**added))
            added[name] = _column(name, values, self.links.index)
        return replace(self, added=pd.DataFrame(added))

    def to_pandas(self) -> pd.DataFrame:
        """A row for each argument, with its gold role and its span. `from_pandas` undoes it."""
        table = self.arguments.drop(columns=list(self.added))
        bare_verbs = from_table.bare_verbs(self)
        table = table.assign(gold=self.gold, **self.spans, bare_verbs=bare_verbs)
        table = pd.concat([table, self.added], axis=1) if len(self.added) else table
        table.attrs["corpus"] = from_table.Source(self)
        return table

    @classmethod
    def from_pandas(cls, table: pd.DataFrame, source: "Corpus | None" = None) -> Self:
        """The corpus of a table with a row for each argument, in the order of the text.

        `source` has the trees. A table from `to_pandas` remembers it, until it is merged or saved.
        """
        fields, added = from_table.corpus_fields(table, source)
        return cls(**fields).assign(**added)

    def words(self, sentence: int) -> Sequence[str]:
        """The words of a row of `sentences`."""
        ends = [*self.sentences["start"].iloc[sentence : sentence + 2], len(self.tokens)]
        return self.tokens["word"].iloc[ends[0] : ends[1]].tolist()


def _column(name: str, values: Any, rows: pd.Index) -> pd.Series:
    """One plain value for each of `rows`."""
    advice = "Compute it from this corpus's to_pandas(), and keep every row."
    if np.isscalar(values):
        values = [values] * len(rows)
    if not isinstance(values, list | tuple | range) and getattr(values, "ndim", 0) != 1:
        problem = f"{name} is not a Series, an array or a list of values"
        raise SrllibError(problem, value=type(values).__name__, advice=advice)
    if len(values) != len(rows):
        problem = f"{name} needs a value for each of {len(rows):,} arguments, but has"
        raise SrllibError(problem, value=len(values), advice=advice)
    column = pd.Series(values, copy=True)
    if not rows.isin(column.index).all():
        advice = "If its values are in the order of the rows, give them as .to_numpy()."
        raise SrllibError(f"the index of {name} is not that of to_pandas()", advice=advice)
    if column.dtype == object and not column.map(pd.api.types.is_hashable).all():
        raise SrllibError(f"{name} holds lists or the like", advice="Give text or numbers.")
    column.attrs = {}
    return column.reindex(rows)
