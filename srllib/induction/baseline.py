"""The relation baseline: a cluster for each frequent dependency relation."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from srllib.core import limits
from srllib.core.archive import Parts
from srllib.core.errors import check_range
from srllib.core.model import whole
from srllib.corpus.corpus import Corpus
from srllib.induction.features import codes
from srllib.induction.inducer import Inducer


@dataclass(eq=False, kw_only=True)
class RelationBaseline(Inducer):
    """The `roles` - 1 most frequent relations each get a cluster, and the rest share one."""

    kind = "baseline"
    _self_contained = True
    roles: int = 21

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("the number of roles", self.roles, 1, limits.ROLES)

    @whole
    def fit(self, corpus: Corpus) -> Self:
        self._note_relations(corpus)
        self.relations_ = most_frequent(corpus.arguments["deprel"], self.roles - 1)
        return self

    def _label(self, corpus: Corpus) -> tuple[pd.Categorical, np.ndarray]:
        clusters = codes(corpus.arguments["deprel"], self.relations_, len(self.relations_))
        names = [*self.relations_, "other-relation"]
        return pd.Categorical.from_codes(clusters, names), np.ones(len(corpus))

    def _parts(self) -> Parts:
        return {"relations": self.relations_, "known_relations": self.known_relations_}

    def _restore(self, parts: Parts) -> None:
        self.relations_ = parts["relations"]
        # Format 1 has the commonest relations alone, and a few of those would not be most.
        commonest = self.relations_ if self.roles > 10 else []
        self.known_relations_ = parts.get("known_relations", commonest)


def most_frequent(values: pd.Series, count: int) -> list[str]:
    """The commonest values, with ties in alphabetical order."""
    ranked = sorted((-n, str(value)) for value, n in values.value_counts().items() if n)
    return [value for _, value in ranked[:count]]
