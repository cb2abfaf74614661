"""A corpus of verbs and their arguments, as tables."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from srllib.corpus.propbank.layouts.brackets import NO_WORD

VOICES = ["active", "passive"]
SIDES = ["left", "right"]


@dataclass(repr=False, eq=False)
class Corpus:
    """What `read_corpus` returns. Tables refer to each other by row number.

    - `sentences`: file, number (its ordinal in the file) and start (its first token).
    - `tokens`: word, lemma, tag, universal_tag, features, head (-1 for a root) and relation.
    - `predicates`: sentence, token, lemma and passive.
    - `links`: predicate and token, for each argument, in the order of the text.
    - `gold`: each argument's role. Only scorers and views read it.
    """

    name: str
    sentences: pd.DataFrame
    tokens: pd.DataFrame
    predicates: pd.DataFrame
    links: pd.DataFrame
    gold: pd.Series
    checksum: str = ""
    origin: dict[str, Any] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.links)

    def __repr__(self) -> str:
        return f"<Corpus {self.name}: {len(self.predicates):,} verbs, {len(self):,} arguments>"

    @property
    def has_words(self) -> bool:
        return bool((self.tokens["word"] != NO_WORD).any())

    @property
    def has_gold(self) -> bool:
        """False if one placeholder, such as ARG, marks every argument."""
        labels = self.gold.unique()
        return len(labels) > 1 or bool(re.fullmatch(r"A(RG)?(\d|M-\w+)", labels[0]))

    @cached_property
    def arguments(self) -> pd.DataFrame:
        """A row for each argument, without its gold role. Token IDs count from 1."""
        verbs = self.predicates.take(self.links["predicate"].to_numpy())
        sentences = self.sentences.take(verbs["sentence"].to_numpy())
        token, verb = self.links["token"].to_numpy(), verbs["token"].to_numpy()
        words, start = self.tokens.take(token), sentences["start"].to_numpy()
        columns = {
            "file": sentences["file"].array,
            "sentence": sentences["number"].to_numpy(),
            "predicate": verb - start + 1,
            "argument": token - start + 1,
            "lemma": verbs["lemma"].array,
            "word": words["word"].array,
            "voice": pd.Categorical.from_codes(verbs["passive"].astype(np.int8), VOICES),
            "side": pd.Categorical.from_codes((token > verb).astype(np.int8), SIDES),
            "deprel": words["relation"].array.remove_unused_categories(),
            "pos": words["tag"].array.remove_unused_categories(),
        }
        return pd.DataFrame(columns)

    def to_pandas(self) -> pd.DataFrame:
        """A row for each argument, with its gold role."""
        return self.arguments.assign(gold=self.gold)

    def words(self, sentence: int) -> Sequence[str]:
        """The words of a row of `sentences`."""
        ends = [*self.sentences["start"].iloc[sentence : sentence + 2], len(self.tokens)]
        return self.tokens["word"].iloc[ends[0] : ends[1]].tolist()
