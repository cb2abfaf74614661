"""From a corpus to the arrays that EM works on, and back: what the two EM models share."""

import os
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd

from srllib.core import limits
from srllib.core.archive import Parts
from srllib.core.errors import SrllibError, check_choice, check_range
from srllib.core.model import whole
from srllib.core.plugins import PARTS
from srllib.corpus.corpus import Corpus
from srllib.induction.fast import estimation
from srllib.induction.fast.batches import Observations, RoleWeights
from srllib.induction.fast.estimation import Answers, Learned, Setup, normalised
from srllib.induction.fast.kernels import Counts, Prior
from srllib.induction.features import WordVectors, codes, column, vocabulary
from srllib.induction.inducer import Inducer, Table, is_given, warn_if_mostly_new
from srllib.induction.tables import Labels, Names, Tables

# A hard start would give no probability to a frame with two subjects.
OTHER_CLUSTER_WEIGHT = 1e-6
# EM magnifies any difference between roles that explain a verb equally well. Each role is this
# much less likely than the one before it, so that rounding doesn't pick the winner.
TILT = 1e-9


class VerbFrame(NamedTuple):
    """One occurrence of a verb, whose first `left` arguments precede it."""

    voice: int
    left: int
    values: np.ndarray  # [arguments, feature types]
    start: np.ndarray  # [arguments, roles]: the starting weights
    weights: np.ndarray  # [arguments, roles]: all but 1, unless the user has pinned roles


@dataclass(eq=False, kw_only=True)
class EmInducer(Inducer):
    """A subclass chooses the features, the starting clusters and the estimate.

    After `fit`, `history_` has the log likelihood and the objective after each iteration.
    `counts_` has a row for each of `verbs_`, and a last row that pools them for unseen verbs.
    After a fit by the plain code it holds that code's tables, and `expected_` has the counts.
    """

    # The features that `_describe` computes. Any other is a column of the corpus.
    _own_features: ClassVar[Sequence[str]] = ()

    features: Sequence[str] = ()
    primary_roles: int = 2
    roles: int = 21
    iterations: int = 50
    start: str = "baseline"
    seed: int = 0
    vectors: str | None = None
    pins: Table = ()
    jobs: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.pins = PARTS["corrections"].pin_rows(self.pins) if is_given(self.pins) else []
        check_range("the number of primary roles", self.primary_roles, 0, limits.PRIMARY_ROLES)
        check_range("the number of roles", self.roles, self.primary_roles + 1, limits.ROLES)
        check_range("the number of iterations", self.iterations, 0)
        check_range("the seed", self.seed, 0)
        check_choice("start", self.start, ("baseline", "random"))
        self.vectors = os.fspath(self.vectors) if self.vectors else None

    @abstractmethod
    def _prepare(self, corpus: Corpus) -> None:
        """Before a fit, choose `clusters_` and `vectors_`, and learn what `_describe` needs."""

    @abstractmethod
    def _describe(self, corpus: Corpus) -> tuple[pd.DataFrame, pd.Series]:
        """Each argument's features, and the name of its starting cluster."""

    @abstractmethod
    def _estimate(self, observed: Observations) -> tuple[Learned, np.ndarray]:
        """Run EM, as `estimation.fit` does."""

    def _admit_roles(self, pinned: list[str]) -> None:
        """Make the pinned roles the model's own, or refuse them."""
        for role in pinned:
            check_choice("role in the pins", role, self.role_names)

    def _role_weights(self, corpus: Corpus, start: pd.Series) -> tuple[RoleWeights, RoleWeights]:
        """What stands in for P(f | r) in the first E-step, and what multiplies it afterwards."""
        row, clusters = pd.factorize(start)
        first = RoleWeights(row, np.array([self._affinity(cluster) for cluster in clusters]))
        return first, RoleWeights(np.zeros(len(corpus), int), np.ones((1, self.roles)))

    def _affinity(self, cluster: str) -> np.ndarray:
        """The weight of each role for an argument that starts in this cluster."""
        role = self.clusters_.index(cluster) if cluster in self.clusters_ else len(self.clusters_)
        return np.where(np.arange(self.roles) == role, 1.0, OTHER_CLUSTER_WEIGHT)

    @property
    def role_names(self) -> list[str]:
        """P1, P2… for the primary roles, then S1, S2… for the secondary ones."""
        k = self.primary_roles
        return [f"P{r + 1}" if r < k else f"S{r - k + 1}" for r in range(self.roles)]

    @whole
    def fit(self, corpus: Corpus) -> Self:
        learned, history = self._estimate(self._observe_for_training(corpus))
        self.counts_, self.cells_, self.prior_ = learned
        self._keep_history(history)
        return self

    def predict_proba(self, corpus: Corpus) -> pd.DataFrame:
        """Each argument's posterior over the roles."""
        self._check_ready_for(corpus)
        posteriors, names, _ = self._corrected(corpus, self._infer(self._observe(corpus)))
        return pd.DataFrame(posteriors, columns=names)

    def log_likelihood(self, corpus: Corpus) -> pd.Series:
        """For each predicate, the log probability of its arguments given its verb and voice."""
        self._check_ready_for(corpus)
        return pd.Series(self._infer(self._observe(corpus)).log_likelihoods, name="log_likelihood")

    def expected_counts(self, verb: str) -> Tables:
        """The counts from which the last M-step made the verb's `distributions`."""
        self._check_fitted()
        order, stop, secondary, features = self._verb_counts(verb, self._expected_counts())
        return Tables.of(order, stop, secondary, features, self._names())

    def distributions(self, verb: str) -> Tables:
        """What the model has learned of a verb. With no iterations, all are uniform."""
        self._check_fitted()
        *counts, features = self._verb_counts(verb, self.counts_)
        added = [
            *self.prior_[:3],
            *(self.prior_.values[s].T for s in self._feature_slices().values()),
        ]
        sums = map(np.add, [*counts, *features], added)
        order, stop, secondary, *features = (normalised(s * self._has_learned()) for s in sums)
        return Tables.of(order, stop, secondary, features, self._names())

    def _label(self, corpus: Corpus) -> tuple[pd.Categorical, np.ndarray]:
        observed = self._observe(corpus)
        if self.start == "baseline" and not self._has_learned():
            best = observed.start.table.argmax(axis=1)[observed.start.row]
            return pd.Categorical.from_codes(best, self.role_names), np.ones(len(best))
        answers = self._infer(observed)
        pinned = self._pinned_roles(corpus)
        best, rows = np.where(pinned < 0, answers.best, pinned), np.arange(len(corpus))
        posteriors, _, column_of = self._corrected(corpus, answers)
        probabilities = np.minimum(posteriors[rows, column_of[rows, best]], 1)
        return pd.Categorical.from_codes(best, self.role_names), probabilities

    def _corrected(
        self, corpus: Corpus, answers: Answers
    ) -> tuple[np.ndarray, list[str], np.ndarray]:
        """The posteriors under the roles' new names, those names, and each role's column."""
        posteriors, rename = answers.posteriors, self._renaming()
        # The model can't give a primary role twice in a frame, but the user can.
        pinned = self._pinned_roles(corpus)
        posteriors[pinned >= 0] = np.eye(self.roles)[pinned[pinned >= 0]]
        if not rename:
            return posteriors, self.role_names, np.broadcast_to(range(self.roles), posteriors.shape)
        corrections = PARTS["corrections"]
        names, places = corrections.new_names(self.role_names, corpus.arguments["lemma"], rename)
        return corrections.merged(posteriors, places), names, places

    def _pinned_roles(self, corpus: Corpus) -> np.ndarray:
        """The number of each argument's pinned role, or -1."""
        if self.pinned_.empty:
            return np.full(len(corpus), -1)
        return PARTS["corrections"].pinned_roles(corpus, self.pinned_, self.role_names)

    def _infer(self, observed: Observations) -> Answers:
        learned = Learned(self.counts_, self.cells_, self.prior_) if self._has_learned() else None
        return estimation.infer(observed, self._setup(), learned)

    def _expected_counts(self) -> Counts:
        return getattr(self, "expected_", self.counts_)

    def _has_learned(self) -> bool:
        return len(self.history_) > 0

    def _setup(self) -> Setup:
        seed = self.seed if self.start == "random" else None
        return Setup(self.primary_roles, self.roles, seed, self.jobs)

    def _names(self) -> Names:
        return Names(self.primary_roles, self.role_names, self.vocabulary_)

    def _observe_for_training(self, corpus: Corpus) -> Observations:
        """Take note of the corpus's verbs, values and clusters, and observe it in those terms."""
        self._prepare(corpus)
        self._note_relations(corpus)
        features, start = self._describe(corpus)
        features = self._with_columns(features, corpus, self.features)
        self.verbs_ = vocabulary(corpus.predicates["lemma"])
        self.vocabulary_ = {name: vocabulary(features[name]) for name in features}
        self.pinned_ = pd.DataFrame()
        if is_given(self.pins):
            corrections, rename = PARTS["corrections"], self._renaming()
            self.pinned_ = corrections.placed_pins(corpus, start, corrections.pin_rows(self.pins))
            self.pinned_["role"] = corrections.model_roles(self.pinned_, rename, self.role_names)
            self._admit_roles(self.pinned_["role"].unique().tolist())
        observed = self._numbered(corpus, features, start)
        if self.vectors_.words and observed.vector.max() < 0:
            advice = "Give vectors of the corpus's language with --vectors."
            raise SrllibError("no argument's word has a vector", file=self.vectors, advice=advice)
        return observed

    def _observe(self, corpus: Corpus) -> Observations:
        features, start = self._describe(corpus)
        features = self._with_columns(features, corpus, list(self.vocabulary_))
        for name in self.vocabulary_.keys() & set(corpus.added):
            warn_if_mostly_new(features[name], self.vocabulary_[name], name, corpus)
        return self._numbered(corpus, features, start)

    def _with_columns(
        self, features: pd.DataFrame, corpus: Corpus, names: Sequence[str]
    ) -> pd.DataFrame:
        """The model's own features, and the corpus's columns for the rest of `names`."""
        built_in = set(self.features) & set(self._own_features)
        for name in built_in & set(corpus.added):
            problem = "the model's own feature would hide the corpus's column"
            raise SrllibError(problem, value=name, advice="Give the column another name.")
        others = [name for name in names if name not in features and name not in built_in]
        columns = {name: column(corpus, name, self._own_features) for name in others}
        return pd.DataFrame({**features, **columns})

    def _numbered(self, corpus: Corpus, features: pd.DataFrame, start: pd.Series) -> Observations:
        values = np.zeros((len(self.vocabulary_), len(corpus)), np.int64)
        for t, (name, where) in enumerate(self._feature_slices().items()):
            places = codes(features[name], self.vocabulary_[name])
            values[t] = np.where(places < 0, -1, where.start + places)
        vector = np.full(len(corpus), -1)
        if self.vectors_.words:
            vector = self.vectors_.rows(corpus.arguments["word"])
        first, lasting = self._role_weights(corpus, start)
        if not self.pinned_.empty:
            first, lasting = (
                PARTS["corrections"].pinned_weights(corpus, start, self.pinned_, self.role_names, w)
                for w in (first, lasting)
            )
        return Observations(
            verb=codes(corpus.predicates["lemma"], self.verbs_, len(self.verbs_)),
            voice=corpus.predicates["passive"].to_numpy(),
            predicate=corpus.links["predicate"].to_numpy(),
            left=(corpus.arguments["side"] == "left").to_numpy(),
            values=values.T,
            sizes=self._sizes(),
            vector=vector,
            vectors=self.vectors_.padded(),
            start=first,
            lasting=RoleWeights(lasting.row, lasting.table * (1 - TILT * np.arange(self.roles))),
        )

    def _frames_of(self, corpus: Corpus, verb: str) -> tuple[list[VerbFrame], Labels]:
        """A verb's frames as a fit on this corpus would see them, and their names."""
        observed = self._observe_for_training(corpus)
        check_choice("verb", verb, self.verbs_)
        number = self.verbs_.index(verb)
        labels = Labels.of(corpus, np.flatnonzero(observed.verb == number), self._names())
        return self._frames_by_verb(observed)[number], labels

    def _frames_by_verb(self, observed: Observations) -> list[list[VerbFrame]]:
        values = observed.values - (np.cumsum(observed.sizes) - observed.sizes)
        start = estimation.starting_weights(observed, self._setup())
        bounds = np.searchsorted(observed.predicate, range(len(observed.verb) + 1))
        frames: list[list[VerbFrame]] = [[] for _ in self.verbs_]
        for predicate, verb in enumerate(observed.verb):
            rows = slice(bounds[predicate], bounds[predicate + 1])
            voice, left = int(observed.voice[predicate]), int(observed.left[rows].sum())
            lasting = observed.lasting.table[observed.lasting.row[rows]]
            frames[verb].append(VerbFrame(voice, left, values[rows], start[rows], lasting))
        return frames

    def _verb_counts(self, verb: str, counts: Counts) -> tuple[Any, ...]:
        check_choice("verb", verb, self.verbs_)
        row = self.verbs_.index(verb)
        features = [self._value_counts(counts, row, s) for s in self._feature_slices().values()]
        order, stop, secondary = (table[row] for table in counts[:3])
        return order, stop, secondary, features

    def _value_counts(self, counts: Counts, verb: int, feature: slice) -> np.ndarray:
        """[roles, values]: a verb's counts for one feature, with those of 0 that are not kept."""
        first_key, size = verb * self._sizes().sum() + feature.start, feature.stop - feature.start
        kept = slice(*np.searchsorted(self.cells_, [first_key, first_key + size]))
        table = np.zeros((size, self.roles))
        table[self.cells_[kept] - first_key] = counts.cells[kept]
        return table.T

    def _sizes(self) -> np.ndarray:
        return np.array([len(values) for values in self.vocabulary_.values()], np.int64)

    def _feature_slices(self) -> dict[str, slice]:
        """Where each feature's values stand among all values."""
        ends = np.cumsum([0, *self._sizes()]).tolist()
        return dict(zip(self.vocabulary_, map(slice, ends, ends[1:]), strict=False))

    def _keep_history(self, history: np.ndarray) -> None:
        index = pd.RangeIndex(1, len(history) + 1, name="iteration")
        self.history_ = pd.DataFrame(history, index, ["log_likelihood", "objective"])

    def _parts(self) -> Parts:
        expected = self.expected_._asdict() if hasattr(self, "expected_") else {}
        return {
            "verbs": self.verbs_,
            "vocabulary": self.vocabulary_,
            "clusters": self.clusters_,
            "known_relations": self.known_relations_,
            "pinned": self.pinned_.to_dict("list"),
            "cells": self.cells_,
            "history": self.history_.to_numpy(),
            **{f"counts/{name}": table for name, table in self.counts_._asdict().items()},
            **{f"expected/{name}": table for name, table in expected.items()},
            **{f"prior/{name}": table for name, table in self.prior_._asdict().items()},
            **{f"vectors/{name}": table for name, table in self.vectors_._asdict().items()},
        }

    def _restore(self, parts: Parts) -> None:
        self.verbs_, self.vocabulary_ = parts["verbs"], parts["vocabulary"]
        self.clusters_: list[str] = parts["clusters"]
        self.cells_ = parts["cells"]
        self.pinned_ = pd.DataFrame(parts.get("pinned"))
        self._keep_history(parts["history"])
        self.counts_ = Counts._make(parts[f"counts/{name}"] for name in Counts._fields)
        if "expected/cells" in parts:
            self.expected_ = Counts._make(parts[f"expected/{name}"] for name in Counts._fields)
        self.prior_ = Prior._make(parts[f"prior/{name}"] for name in Prior._fields)
        self.vectors_: WordVectors = WordVectors(parts["vectors/words"], parts["vectors/matrix"])
        self.known_relations_ = parts.get("known_relations", self.vocabulary_.get("deprel", []))
        self._check_shapes()

    def _check_shapes(self) -> None:
        """The kernels check no bounds."""
        dimensions = self.vectors_.matrix.shape[1] + 1
        by_verb = estimation.table_shapes(self.primary_roles, self.roles)
        by_verb += [(self.roles,), (dimensions, self.roles)]
        shapes = [(len(self.verbs_) + 1, *shape) for shape in by_verb]
        shapes.append((len(self.cells_), self.roles))
        has_every_value = len(self.prior_.values) == self._sizes().sum()
        if [table.shape for table in self.counts_] != shapes or not has_every_value:
            raise ValueError("its tables do not fit its settings")
