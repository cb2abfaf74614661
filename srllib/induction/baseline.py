"""The relation baseline: a cluster for each frequent dependency relation."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from srllib.core import limits
from srllib.core.archive import Parts
from srllib.core.errors import check_range
from srllib.corpus.propbank.corpus import Corpus
from srllib.induction.inducer import Inducer


@dataclass(eq=False, kw_only=True)
class RelationBaseline(Inducer):
    """The `roles` - 1 most frequent relations each get a cluster, and the rest share one."""

    kind = "baseline"
    roles: int = 21

    def __post_init__(self) -> None:
        check_range("the number of roles", self.roles, 1, limits.ROLES)

    def fit(self, corpus: Corpus) -> Self:
        self.relations_ = most_frequent(corpus.arguments["deprel"], self.roles - 1)
        return self

    def _label(self, corpus: Corpus) -> tuple[pd.Categorical, np.ndarray]:
        clusters = codes(corpus.arguments["deprel"], self.relations_, len(self.relations_))
        return pd.Categorical.from_codes(clusters, [*self.relations_, "other-relation"]), np.ones(
            len(corpus)
        )

    def _parts(self) -> Parts:
        return {"relations": self.relations_}

    def _restore(self, parts: Parts) -> None:
        self.relations_ = parts["relations"]


def most_frequent(values: pd.Series, count: int) -> list[str]:
    """The commonest values, with ties in alphabetical order."""
    ranked = sorted((-n, str(value)) for value, n in values.value_counts().items() if n)
    return [value for _, value in ranked[:count]]


def codes(values: pd.Series, vocabulary: list[str], unknown: int = -1) -> np.ndarray:
    """Each value's place in the vocabulary."""
    categorical = values.astype("category").cat
    places = pd.Index(vocabulary, dtype="str").get_indexer(categorical.categories)
    return np.where(places < 0, unknown, places)[categorical.codes]
