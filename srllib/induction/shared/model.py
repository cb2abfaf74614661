"""The ordering model with a hierarchical prior, so that verbs share what they learn."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.cluster.vq import kmeans2

from srllib.core.archive import Parts
from srllib.corpus.propbank.corpus import Corpus
from srllib.induction.baseline import most_frequent
from srllib.induction.em import EmInducer, chosen_features
from srllib.induction.fast import estimation
from srllib.induction.fast.batches import Batch
from srllib.induction.fast.estimation import Counts, Prior, normalised
from srllib.induction.fast.kernels import Tables
from srllib.induction.shared.context import NONE, argument_context
from srllib.induction.shared.rule_table import Rule, allowed_roles, rules_for
from srllib.induction.shared.vectors import read_vectors

FEATURES = ("marker", "lemma", "class")

# How many of its own observations a verb needs to weigh as much as the corpus.
STRENGTH = {"order": 5, "stop": 200, "secondary": 200, "marker": 20, "lemma": 1000, "class": 100}
CORPUS_SMOOTHING = 0.1
ALTERNATIVE_WEIGHT = 0.3
WORD_CLASSES = 48


@dataclass(eq=False, kw_only=True)
class SharedModel(EmInducer):
    """Each verb's distributions are drawn toward the corpus's, and rules limit the roles.

    `rules` is "auto", "ud", "penn", "none" or the path of a rule table. Without `sharing`, the
    corpus's distributions don't depend on the role. `vectors` gives the word classes. With no
    `iterations`, the roles are the rules' first choices.
    """

    kind = "shared"
    roles: int = 25
    iterations: int = 20
    features: Sequence[str] = FEATURES
    rules: str = "auto"
    sharing: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        self.features = chosen_features(self.features, FEATURES)
        self.rules = os.fspath(self.rules)

    @property
    def role_names(self) -> list[str]:
        """The rules' names for the roles, with the primary ones first."""
        return [
            *self.clusters_,
            *(f"other-{n + 1}" for n in range(self.roles - len(self.clusters_))),
        ]

    def _prepare(self, corpus: Corpus) -> None:
        super()._prepare(corpus)
        self.rules_ = rules_for(corpus, self.rules)
        self.classes_: dict[str, str] = {}
        if "class" in self.features and corpus.has_words:
            self.classes_ = self._word_classes(argument_context(corpus))

    def _word_classes(self, context: pd.DataFrame) -> dict[str, str]:
        """Clusters of the vectors of the corpus's lemmas; none for another language's vectors."""
        lemmas = context.loc[~_is_name_or_number(context), "lemma"]
        vectors = read_vectors(self.vectors)
        rows = vectors.rows(lemmas)
        known = np.unique(rows[rows >= 0])
        if (rows >= 0).sum() <= len(rows) / 2 or len(known) < 4 * WORD_CLASSES:
            return {}
        points = vectors.matrix[known].astype(float)
        points /= np.linalg.norm(points, axis=1, keepdims=True) + 1e-9
        _, classes = kmeans2(points, WORD_CLASSES, minit="++", seed=0)
        return {vectors.words[row]: f"class {c}" for row, c in zip(known, classes, strict=True)}

    def _describe(self, corpus: Corpus) -> tuple[pd.DataFrame, pd.Series]:
        context = argument_context(corpus)
        lemma, tag = context["lemma"], context["tag"]
        word_class = lemma.map(self.classes_).where(~_is_name_or_number(context)).fillna(tag)
        is_pronoun = (context["universal_tag"] == "PRON") | (tag == "PRP")
        features = {
            "marker": context["marker"].where(context["marker"] != NONE, context["case"]),
            "lemma": lemma,
            "class": lemma.where(is_pronoun, word_class),
        }
        return pd.DataFrame(features)[list(self.features)], allowed_roles(context, self.rules_)

    def _clusters(self, start: pd.Series) -> list[str]:
        first = most_frequent(start.astype("category").map(lambda s: s.split()[0]), self.roles)
        alternatives = sorted({role for roles in start.unique() for role in roles.split()})
        return list(dict.fromkeys(first + alternatives))[: self.roles - 1]

    def _affinity(self, start: str) -> np.ndarray:
        first, *others = map(super()._affinity, start.split())
        return np.max([first, *(ALTERNATIVE_WEIGHT * other for other in others)], axis=0)

    def _maximise(self, batch: Batch, counts: Counts) -> tuple[Tables, float]:
        theta, _, _ = estimation.maximise(batch, counts, self.prior_)
        return theta._replace(emission=theta.emission * batch.type_affinity), 0.0

    def _prior(self, pooled: Callable[[], Counts]) -> Prior:
        counts = pooled()
        tables = [
            STRENGTH[name] * normalised(table[0] * self.sharing + CORPUS_SMOOTHING)
            for name, table in zip(Counts._fields[:3], counts, strict=False)
        ]
        values, mass = np.zeros_like(counts.cells), np.zeros((len(counts.cells), 1))
        for name, where in self._feature_slices().items():
            cells = counts.cells[where]
            anywhere = CORPUS_SMOOTHING * len(cells) * normalised(cells.sum(axis=1))[:, None]
            values[where] = STRENGTH[name] * normalised((cells * self.sharing + anywhere).T).T
            mass[where] = STRENGTH[name]
        return Prior._make([*tables, values, mass])

    def _parts(self) -> Parts:
        return {**super()._parts(), "rules": self.rules_, "classes": self.classes_}

    def _restore(self, parts: Parts) -> None:
        super()._restore(parts)
        self.rules_, self.classes_ = list(map(Rule._make, parts["rules"])), parts["classes"]


def _is_name_or_number(context: pd.DataFrame) -> pd.Series:
    return context["universal_tag"].isin(["PROPN", "NUM"]) | context["tag"].isin(
        ["NNP", "NNPS", "CD"]
    )
