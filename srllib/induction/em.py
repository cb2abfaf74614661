"""The EM loop and the inference that the paper's model and the shared model have in common."""

import os
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from srllib.core import limits
from srllib.core.archive import Parts
from srllib.core.errors import as_list, check_choice, check_range
from srllib.core.parallel import cores, progress
from srllib.corpus.propbank.corpus import Corpus
from srllib.induction.baseline import codes, most_frequent
from srllib.induction.fast import estimation
from srllib.induction.fast.automata import intervals, orderings
from srllib.induction.fast.batches import Batch, Observations, make_batch, verb_groups
from srllib.induction.fast.estimation import Counts, Prior
from srllib.induction.fast.kernels import Tables
from srllib.induction.inducer import Inducer
from srllib.induction.shared.vectors import NO_VECTORS, WordVectors

# A hard start would give no probability to a frame with two subjects.
OTHER_CLUSTER_WEIGHT = 1e-6


@dataclass(eq=False, kw_only=True)
class EmInducer(Inducer):
    """A subclass chooses the features, the starting clusters and the prior.

    After `fit`, `history_` has the log likelihood and the objective after each iteration.
    `counts_` has a row for each of `verbs_`, and a last row that pools them for unseen verbs.
    """

    primary_roles: int = 2
    roles: int = 21
    iterations: int = 50
    start: str = "baseline"
    seed: int = 0
    vectors: str | None = None
    jobs: int | None = None

    def __post_init__(self) -> None:
        check_range("the number of primary roles", self.primary_roles, 0, limits.PRIMARY_ROLES)
        check_range("the number of roles", self.roles, self.primary_roles + 1, limits.ROLES)
        check_range("the number of iterations", self.iterations, 0)
        check_range("the seed", self.seed, 0)
        check_choice("start", self.start, ("baseline", "random"))
        self.vectors = os.fspath(self.vectors) if self.vectors else None

    @abstractmethod
    def _describe(self, corpus: Corpus) -> tuple[pd.DataFrame, pd.Series]:
        """Each argument's features, and the name of its starting cluster."""

    @abstractmethod
    def _prior(self, pooled: Callable[[], Counts]) -> Prior:
        """The pseudo-counts for the next M-step, given the means to pool all verbs' counts."""

    @abstractmethod
    def _maximise(self, batch: Batch, counts: Counts) -> tuple[Tables, float]:
        """The M-step's probabilities, and what the prior adds to the objective."""

    def _prepare(self, corpus: Corpus) -> None:
        """Load what `_describe` needs, before a fit."""
        self.vectors_ = NO_VECTORS

    def _clusters(self, start: pd.Series) -> list[str]:
        return most_frequent(start, self.roles - 1)

    def _affinity(self, start: str) -> np.ndarray:
        """The weight of each role for an argument that starts in this cluster."""
        own = self.clusters_.index(start) if start in self.clusters_ else len(self.clusters_)
        return np.where(np.arange(self.roles) == own, 1.0, OTHER_CLUSTER_WEIGHT)

    def _affinities(self, corpus: Corpus, start: pd.Series) -> tuple[np.ndarray, np.ndarray]:
        """Each argument's row in a table of weights over the roles, and that table."""
        row, clusters = pd.factorize(start)
        return row, np.array([self._affinity(cluster) for cluster in clusters])

    @property
    def role_names(self) -> list[str]:
        """P1, P2… for the primary roles, then S1, S2… for the secondary ones."""
        k = self.primary_roles
        return [f"P{r + 1}" if r < k else f"S{r - k + 1}" for r in range(self.roles)]

    def fit(self, corpus: Corpus) -> Self:
        self._prepare(corpus)
        features, start = self._describe(corpus)
        self.verbs_ = sorted(corpus.predicates["lemma"].unique())
        self.vocabulary_ = {name: sorted(features[name].dropna().unique()) for name in features}
        self.clusters_ = self._clusters(start)
        seen = self._observe(corpus, features, start)
        seed = [self.seed] if self.start == "random" else None

        def first_step(batch: Batch) -> Counts:
            theta = estimation.starting_tables(batch, self.primary_roles, self.roles, seed)
            return estimation.expect(batch, theta)[0]

        def step(batch: Batch, counts: Counts) -> tuple[Counts, float, float]:
            theta, log_prior = self._maximise(batch, counts)
            counts, likelihoods = estimation.expect(batch, theta)
            likelihood = (likelihoods * batch.frames.weight).sum()
            return counts, likelihood, likelihood + log_prior

        with ThreadPoolExecutor(cores(self.jobs)) as pool:
            batches = list(pool.map(partial(make_batch, seen=seen), verb_groups(seen)))
            counts = expected = list(pool.map(first_step, batches))
            self.prior_ = self._prior(partial(self._pooled, batches, counts))
            history = []
            # An iteration ends with its M-step. The E-step after it tells how well that did.
            for iteration in progress(range(self.iterations), "EM"):
                counts = expected
                if iteration:
                    self.prior_ = self._prior(partial(self._pooled, batches, counts))
                results = list(pool.map(step, batches, counts))
                expected = [result[0] for result in results]
                history.append(np.sum([result[1:] for result in results], axis=0))
        self._keep(batches, counts)
        self._keep_history(np.reshape(history, (-1, 2)))
        return self

    def predict_proba(self, corpus: Corpus) -> pd.DataFrame:
        """Each argument's posterior over the roles."""
        result = np.zeros((len(corpus), self.roles))
        for batch, rows in self._infer(corpus, estimation.posteriors):
            result[batch.arguments] = rows[batch.slot_of]
        return pd.DataFrame(result, columns=self.role_names)

    def log_likelihood(self, corpus: Corpus) -> pd.Series:
        """For each predicate, the log probability of its arguments given its verb and voice."""
        result = np.zeros(len(corpus.predicates))
        for batch, (_, likelihoods) in self._infer(corpus, estimation.expect):
            result[batch.predicates] = likelihoods[batch.frame_of]
        return pd.Series(result, name="log_likelihood")

    def _label(self, corpus: Corpus) -> tuple[pd.Categorical, np.ndarray]:
        def label(batch: Batch, theta: Tables) -> tuple[np.ndarray, np.ndarray]:
            if self.iterations == 0 and self.start == "baseline":
                start = batch.type_affinity.argmax(axis=1)[batch.frames.types]
                return start, np.ones(len(start))
            best = estimation.best_roles(batch, theta)
            return best, estimation.posteriors(batch, theta)[np.arange(len(best)), best]

        roles, probabilities = np.zeros(len(corpus), np.int64), np.zeros(len(corpus))
        for batch, (best, chances) in self._infer(corpus, label):
            roles[batch.arguments] = best[batch.slot_of]
            probabilities[batch.arguments] = np.minimum(chances[batch.slot_of], 1)
        return pd.Categorical.from_codes(roles, self.role_names), probabilities

    def _infer(
        self, corpus: Corpus, work: Callable[[Batch, Tables], Any]
    ) -> Iterator[tuple[Batch, Any]]:
        """Each batch of a corpus, with what `work` makes of it under the fitted probabilities."""
        self._check_fitted()
        seen = self._observe(corpus, *self._describe(corpus))

        def infer(rows: tuple[np.ndarray, np.ndarray]) -> tuple[Batch, Any]:
            batch = make_batch(rows, seen)
            wanted = self._cell_keys(batch)
            at = np.minimum(np.searchsorted(self.cells_, wanted), len(self.cells_) - 1)
            cells = np.zeros((len(wanted), self.roles))
            if len(self.cells_):
                cells = self.counts_.cells[at] * (self.cells_[at] == wanted)[:, None]
            counts = Counts._make([*(table[batch.verbs] for table in self.counts_[:-1]), cells])
            return batch, work(batch, self._maximise(batch, counts)[0])

        with ThreadPoolExecutor(cores(self.jobs)) as pool:
            yield from pool.map(infer, verb_groups(seen))

    def _observe(self, corpus: Corpus, features: pd.DataFrame, start: pd.Series) -> Observations:
        values = np.zeros((len(corpus), len(self.vocabulary_)), np.int64)
        for column, (name, where) in enumerate(self._feature_slices().items()):
            places = codes(features[name], self.vocabulary_[name])
            values[:, column] = np.where(places < 0, -1, where.start + places)
        vector = np.full(len(corpus), -1)
        if self.vectors_.words:
            vector = self.vectors_.rows(corpus.arguments["word"])
        start_of, affinities = self._affinities(corpus, start)
        return Observations(
            verb=codes(corpus.predicates["lemma"], self.verbs_, len(self.verbs_)),
            voice=corpus.predicates["passive"].to_numpy(),
            predicate=corpus.links["predicate"].to_numpy(),
            left=(corpus.arguments["side"] == "left").to_numpy(),
            values=values,
            start=start_of,
            vector=vector,
            affinities=affinities,
            vectors=self.vectors_.padded(),
        )

    def _feature_slices(self) -> dict[str, slice]:
        """Where each feature's values stand among all values."""
        ends = np.cumsum([0, *map(len, self.vocabulary_.values())]).tolist()
        return dict(zip(self.vocabulary_, map(slice, ends, ends[1:]), strict=False))

    def _value_count(self) -> int:
        return sum(map(len, self.vocabulary_.values()))

    def _cell_keys(self, batch: Batch) -> np.ndarray:
        return batch.verbs[batch.cell_verb] * self._value_count() + batch.cell_value

    def _pooled(self, batches: list[Batch], counts: Iterable[Counts]) -> Counts:
        """All verbs' counts as those of one verb, with a cell for every value."""
        tables = list(zip(*counts, strict=True))
        cells = np.zeros((self._value_count(), self.roles))
        for batch, own in zip(batches, tables[-1], strict=True):
            np.add.at(cells, batch.cell_value, own)
        sums = (sum(table.sum(axis=0, keepdims=True) for table in each) for each in tables[:-1])
        return Counts._make([*sums, cells])

    def _keep(self, batches: list[Batch], counts: list[Counts]) -> None:
        values = self._value_count()
        verbs = np.concatenate([*(batch.verbs for batch in batches), [len(self.verbs_)]])
        keys = [*map(self._cell_keys, batches), len(self.verbs_) * values + np.arange(values)]
        *tables, cells = map(
            np.concatenate, zip(*counts, self._pooled(batches, counts), strict=True)
        )
        by_verb, by_key = np.argsort(verbs), np.argsort(np.concatenate(keys))
        self.counts_ = Counts._make([*(table[by_verb] for table in tables), cells[by_key]])
        self.cells_ = np.concatenate(keys)[by_key]

    def _keep_history(self, history: np.ndarray) -> None:
        index = pd.RangeIndex(1, len(history) + 1, name="iteration")
        self.history_ = pd.DataFrame(history, index, ["log_likelihood", "objective"])

    def _parts(self) -> Parts:
        return {
            "verbs": self.verbs_,
            "vocabulary": self.vocabulary_,
            "clusters": self.clusters_,
            "cells": self.cells_,
            "history": self.history_.to_numpy(),
            **{f"counts/{name}": table for name, table in self.counts_._asdict().items()},
            **{f"prior/{name}": table for name, table in self.prior_._asdict().items()},
            **{f"vectors/{name}": table for name, table in self.vectors_._asdict().items()},
        }

    def _restore(self, parts: Parts) -> None:
        self.verbs_, self.vocabulary_ = parts["verbs"], parts["vocabulary"]
        self.clusters_, self.cells_ = parts["clusters"], parts["cells"]
        self._keep_history(parts["history"])
        self.counts_ = Counts._make(parts[f"counts/{name}"] for name in Counts._fields)
        self.prior_ = Prior._make(parts[f"prior/{name}"] for name in Prior._fields)
        self.vectors_ = WordVectors(parts["vectors/words"], parts["vectors/matrix"])
        # The kernels don't check bounds.
        k, rows = self.primary_roles, len(self.verbs_) + 1
        spans = len(intervals(k))
        shapes = [(2, len(orderings(k))), (spans, 2, 2), (spans, self.roles - k), (self.roles,)]
        if [table.shape for table in self.counts_[:4]] != [(rows, *shape) for shape in shapes]:
            raise ValueError("its tables do not fit its settings")


def chosen_features(chosen: Sequence[str], known: Sequence[str]) -> tuple[str, ...]:
    """A list of features, or their names joined by commas, checked and in a fixed order."""
    names = as_list(chosen)
    for name in names or [""]:
        check_choice("feature", name, known)
    return tuple(name for name in known if name in names)
