"""Garg and Henderson's model: role induction with a global ordering of primary roles."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from srllib.core.errors import SrllibError, check_range
from srllib.corpus.propbank.corpus import Corpus
from srllib.induction.em import EmInducer, chosen_features
from srllib.induction.fast import estimation
from srllib.induction.fast.automata import intervals, orderings
from srllib.induction.fast.batches import Batch
from srllib.induction.fast.estimation import Counts, Prior
from srllib.induction.fast.kernels import Tables
from srllib.induction.sampling import sample_corpus
from srllib.induction.shared.vectors import NO_VECTORS, read_vectors

FEATURES = ("deprel", "pos", "head", "vector")


@dataclass(eq=False, kw_only=True)
class OrderingModel(EmInducer):
    """The paper's Algorithm 1, fitted by EM with `prior` added to every expected count.

    `primary_roles` is its K, and `roles` counts primary and secondary roles together. `start` is
    "baseline" or "random"; only the second uses `seed`. `vectors` is a word2vec file for the
    "vector" feature, by default an English sample.
    """

    kind = "ordering"
    features: Sequence[str] = ("deprel", "pos")
    prior: float = 0.1

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("the prior", self.prior, 0, 1_000_000)
        self.features = chosen_features(self.features, FEATURES)
        if self.vectors and "vector" not in self.features:
            advice = "Add vector to the features."
            raise SrllibError("no feature uses the vectors", value=self.vectors, advice=advice)

    def sample(self, predicates: int, seed: int = 0, copies: int = 1) -> Corpus:
        """A corpus drawn from the model, with the drawn roles as its gold roles.

        With `copies`, each verb stands for that many new ones. Vectors are not drawn.
        """
        self._check_fitted()
        return sample_corpus(self, predicates, seed, copies)

    def _prepare(self, corpus: Corpus) -> None:
        if {"head", "vector"} & set(self.features) and not corpus.has_words:
            advice = "Use the features deprel and pos, or put the words back."
            raise SrllibError("this corpus has no words", value=corpus.name, advice=advice)
        self.vectors_ = read_vectors(self.vectors) if "vector" in self.features else NO_VECTORS
        if "vector" in self.features and self.vectors_.rows(corpus.arguments["word"]).max() < 0:
            advice = "Give vectors of the corpus's language with --vectors."
            raise SrllibError("no argument's word has a vector", file=self.vectors, advice=advice)

    def _describe(self, corpus: Corpus) -> tuple[pd.DataFrame, pd.Series]:
        table = corpus.arguments
        if "head" in self.features:
            table = table.assign(head=table["word"].str.lower())
        return table[[name for name in self.features if name != "vector"]], table["deprel"]

    def _prior(self, pooled: Callable[[], Counts]) -> Prior:
        k, sizes = self.primary_roles, np.array([*map(len, self.vocabulary_.values())], int)
        spans = len(intervals(k))
        shapes = (2, len(orderings(k))), (spans, 2, 2), (spans, self.roles - k), (sizes.sum(), 1)
        mass = float(self.prior) * np.repeat(sizes, sizes)[:, None]
        return Prior._make([*(np.full(shape, float(self.prior)) for shape in shapes), mass])

    def _maximise(self, batch: Batch, counts: Counts) -> tuple[Tables, float]:
        theta, cells, log_prior_of_means = estimation.maximise(batch, counts, self.prior_)
        return theta, log_prior_of_means + self._log_prior(batch, counts, theta, cells)

    def _log_prior(self, batch: Batch, counts: Counts, theta: Tables, cells: np.ndarray) -> float:
        """`prior` × Σ log θ, over the values that a verb was never seen with too."""
        if not self.prior:
            return 0.0
        total = sum(np.log(table).sum() for table in (*theta[:3], cells))
        for where in self._feature_slices().values():
            size = where.stop - where.start
            own = (where.start <= batch.cell_value) & (batch.cell_value < where.stop)
            unseen = size - np.bincount(batch.cell_verb[own], minlength=len(batch.verbs))
            logs = np.log(self.prior / (counts.roles + self.prior * size))
            total += (unseen * logs.sum(axis=1)).sum()
        return float(self.prior * total)
