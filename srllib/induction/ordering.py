"""Garg and Henderson (ACL 2012), "Unsupervised semantic role induction with global role ordering".

Of a predicate's N roles, K are *primary* (P1, P2…): they occur at most once in a frame. The rest
are *secondary* (S1, S2…). A frame's primary roles, with START, PRED and END, are its *ordering*,
and each two neighbours in it bound an *interval*:

                      Yesterday   Mark   drove   the car   to town
    roles      START     S2        P1     PRED     P2        S1      END
    ordering   START               P1     PRED     P2                END

Algorithm 1 tells how a frame of predicate p in voice vc comes about:

    choose an ordering o                          from θ.order[vc]
    for each interval I of o:
        draw CONTINUE or STOP                     from θ.stop[I, adj = 0]
        until STOP:
            choose a secondary role               from θ.secondary[I]
            draw CONTINUE or STOP                 from θ.stop[I, adj = 1]
    for each role r, and each feature type t:
        choose the argument's value of t          from θ.features[t][r]

We see the features, and EM finds the roles. Every table belongs to one predicate, so p is left
out below: all the frames are of one verb. Roles are numbered from 0, the primary ones first.

`terms.py` lists the orderings and the intervals.

`OrderingModel(engine="plain")` runs this code, and so does a subclass that overrides `e_step` or
`m_step`. The default engine has the kernels of `fast/` compute the same numbers for all verbs at
once, by the inside-outside algorithm. They are hundreds of times faster, and see no edit made here.
"""

import copy
import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, pairwise, product
from typing import NamedTuple

import numpy as np
import pandas as pd

from srllib.core import limits
from srllib.core.errors import SrllibError, check_choice, check_range, log
from srllib.core.parallel import progress
from srllib.core.plugins import PARTS
from srllib.corpus.corpus import Corpus
from srllib.induction.baseline import most_frequent
from srllib.induction.em import EmInducer, VerbFrame
from srllib.induction.fast import estimation
from srllib.induction.fast.batches import Observations
from srllib.induction.fast.estimation import Learned, constant_prior, normalised
from srllib.induction.fast.kernels import Counts
from srllib.induction.features import NO_VECTORS, chosen_features
from srllib.induction.sampling import sample_corpus
from srllib.induction.tables import Step, Tables
from srllib.induction.terms import intervals, orderings, primary_roles, pseudo_count

FEATURES = ("deprel", "pos", "head", "vector")
CONTINUE, STOP = 0, 1
# `analyses` grows as a power of a frame's length, which the kernels don't.
MOST_STEPPED_ARGUMENTS = 20


# The terms (section 2)


class Theta(NamedTuple):
    """The parameters of Algorithm 1, each a distribution over its last axis. Or their counts."""

    order: np.ndarray  # [2 voices, orderings]
    stop: np.ndarray  # [intervals, adj, CONTINUE or STOP]
    secondary: np.ndarray  # [intervals, N - K]
    features: list[np.ndarray]  # for each feature type, [N, its values]

    def map(self, function: Callable[[np.ndarray], np.ndarray]) -> "Theta":
        order, stop, secondary = map(function, self[:3])
        return Theta(order, stop, secondary, [function(table) for table in self.features])


class Analysis(NamedTuple):
    """One way to lay an ordering over a frame. It leaves open which the secondary roles are."""

    ordering: int
    primary: dict[int, int]  # the role of each argument that has a primary one
    intervals: dict[int, range]  # the arguments inside each interval


def analyses(frame: VerbFrame, k: int) -> Iterator[Analysis]:
    """Each ordering, with each choice of the arguments that bear its primary roles."""
    left, right = range(frame.left), range(frame.left, len(frame.values))
    for o, ordering in enumerate(orderings(k)):
        pred = ordering.index("PRED")
        roles = [primary_roles(k).index(r) for r in ordering[1:pred] + ordering[pred + 1 : -1]]
        spans = [intervals(k).index(pair) for pair in pairwise(ordering)]
        choices = combinations(left, pred - 1), combinations(right, len(roles) - (pred - 1))
        for before, after in product(*choices):
            primary = dict(zip(before + after, roles, strict=True))
            inside = [*_between(before, left), *_between(after, right)]
            yield Analysis(o, primary, dict(zip(spans, inside, strict=True)))


def _between(anchors: tuple[int, ...], side: range) -> list[range]:
    return [range(a + 1, b) for a, b in pairwise([side.start - 1, *anchors, side.stop])]


def indicators(arguments: range) -> list[tuple[int, int]]:
    """An interval's draws, as (adj, outcome): CONTINUE for each secondary role, and then STOP."""
    outcomes = [*(CONTINUE for _ in arguments), STOP]
    return [(min(drawn, 1), outcome) for drawn, outcome in enumerate(outcomes)]


# The probability of a frame (Figure 2)


def emission(theta: Theta, frame: VerbFrame) -> np.ndarray:
    """P(f_i | r) = Π_t P(f_i,t | r), for each argument i and role r."""
    by_type = [table[:, frame.values[:, t]].T for t, table in enumerate(theta.features)]
    return np.prod(by_type, axis=0) * frame.weights


def joint(theta: Theta, voice: int, emitted: np.ndarray, analysis: Analysis, k: int) -> float:
    """Equation 1, P(o, r, f | vc), summed over the secondary roles. `emitted` is P(f_i | r).

    Given its interval, each secondary role is independent of the rest, so it sums out alone.
    """
    probability = theta.order[voice, analysis.ordering]
    for i, role in analysis.primary.items():
        probability *= emitted[i, role]
    for interval, arguments in analysis.intervals.items():
        for adj, outcome in indicators(arguments):
            probability *= theta.stop[interval, adj, outcome]
        for i in arguments:
            probability *= theta.secondary[interval] @ emitted[i, k:]
    return probability


# EM


class Expectations(NamedTuple):
    orderings: np.ndarray  # [frames, orderings]: P(o | f, vc)
    roles: list[np.ndarray]  # for each frame, [arguments, N]: P(r_i | f, vc)
    counts: Theta
    log_likelihood: float


def e_step(
    theta: Theta, frames: list[VerbFrame], emissions: list[np.ndarray], k: int
) -> Expectations:
    """Count every draw of every analysis, each by the posterior probability of that analysis."""
    counts = theta.map(np.zeros_like)
    ordering_posteriors = np.zeros((len(frames), len(orderings(k))))
    role_posteriors, log_likelihood = [], 0.0
    for n, (frame, emitted) in enumerate(zip(frames, emissions, strict=True)):
        candidates = list(analyses(frame, k))
        joints = np.array([joint(theta, frame.voice, emitted, each, k) for each in candidates])
        marginal = joints.sum()  # Equation 2
        log_likelihood += np.log(marginal)

        roles = np.zeros_like(emitted)
        for analysis, posterior in zip(candidates, joints / marginal, strict=True):
            ordering_posteriors[n, analysis.ordering] += posterior
            for i, role in analysis.primary.items():
                roles[i, role] += posterior
            for interval, arguments in analysis.intervals.items():
                for adj, outcome in indicators(arguments):
                    counts.stop[interval, adj, outcome] += posterior
                for i in arguments:
                    secondary = posterior * normalised(theta.secondary[interval] * emitted[i, k:])
                    roles[i, k:] += secondary
                    counts.secondary[interval] += secondary

        counts.order[frame.voice] += ordering_posteriors[n]
        for i, values in enumerate(frame.values):
            for t, value in enumerate(values):
                counts.features[t][:, value] += roles[i]
        role_posteriors.append(roles)
    return Expectations(ordering_posteriors, role_posteriors, counts, log_likelihood)


def m_step(counts: Theta, prior: float, per: str = "value") -> Theta:
    """The MAP estimate: add the prior's pseudo-count to each expected count, and normalise."""
    return counts.map(lambda table: normalised(table + pseudo_count(prior, per, table.shape[-1])))


def log_prior(theta: Theta, prior: float, per: str = "value") -> float:
    """Σ pseudo-count × log θ. With the log likelihood, it is the objective that EM never lowers."""
    tables = [theta.order, theta.stop, theta.secondary, *theta.features] if prior else []
    return sum(pseudo_count(prior, per, table.shape[-1]) * np.log(table).sum() for table in tables)


def uniform(k: int, n: int, sizes: Sequence[int]) -> Theta:
    """Tables that prefer nothing, for feature types with `sizes` values."""
    order, stop = np.ones((2, len(orderings(k)))), np.ones((len(intervals(k)), 2, 2))
    secondary = np.ones((len(intervals(k)), n - k))
    return Theta(order, stop, secondary, [np.ones((n, size)) for size in sizes]).map(normalised)


def em(
    model: "OrderingModel", theta: Theta, frames: list[VerbFrame]
) -> Iterator[tuple[Expectations, Theta, float, float]]:
    """Each iteration's E-step, the tables from its M-step, and their log likelihood and objective.

    The paper doesn't say how EM starts. Here each argument's starting weights, which favour the
    baseline's cluster for it, stand in for P(f_i | r) in the first E-step.
    """
    expected = model.e_step(theta, frames, [frame.start for frame in frames])
    while True:
        theta = model.m_step(expected.counts)
        following = model.e_step(theta, frames, [emission(theta, frame) for frame in frames])
        objective = following.log_likelihood + log_prior(theta, model.prior, model.prior_per)
        yield expected, theta, following.log_likelihood, objective
        expected = following


# The model of a whole corpus


@dataclass(eq=False, kw_only=True)
class OrderingModel(EmInducer):
    """The paper's model, with its settings for Table 1, line 1c.

    `primary_roles` is K, and `roles` is N. `features` are among "deprel", "pos", "head", "vector"
    and the corpus's columns. `start` is "baseline" or "random"; only the second uses `seed`.
    `prior_per` is "value", which adds `prior` to each expected count, or "distribution", which
    spreads it evenly over each distribution's values: the paper's words allow both.
    `vectors` is a word2vec file for the "vector" feature, by default an English sample.
    `engine` is "fast" or "plain". Rounding may make them choose differently between two analyses
    that are equally likely, so it is a setting like any other, and is saved.
    """

    kind = "ordering"
    _self_contained = True
    _own_features = FEATURES
    features: Sequence[str] = ("deprel", "pos")
    prior: float = 0.1
    prior_per: str = "value"
    engine: str = "fast"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("the prior", self.prior, 0, 1_000_000)
        check_choice("prior_per", self.prior_per, ("value", "distribution"))
        check_choice("engine", self.engine, ("fast", "plain"))
        self.features = chosen_features(self.features, FEATURES)
        if self.vectors and "vector" not in self.features:
            advice = "Add vector to the features."
            raise SrllibError("no feature uses the vectors", value=self.vectors, advice=advice)

    @property
    def _uses_seed(self) -> bool:
        return self.start == "random"

    def e_step(
        self, theta: Theta, frames: list[VerbFrame], emissions: list[np.ndarray]
    ) -> Expectations:
        """One verb's E-step, for a subclass to override."""
        return e_step(theta, frames, emissions, self.primary_roles)

    def m_step(self, counts: Theta) -> Theta:
        """One verb's M-step, for a subclass to override."""
        return m_step(counts, self.prior, self.prior_per)

    def steps(self, corpus: Corpus, verb: str) -> Iterator[Step]:
        """One verb's part of `fit(corpus)`, an iteration at a time. The model stays as it is."""
        model = copy.copy(self)
        frames, labels = model._frames_of(corpus, verb)
        iterations = model._plain_iterations(frames)
        return (
            Step(
                iteration=number,
                orderings=labels.ordering_posteriors(expected.orderings),
                posteriors=labels.role_posteriors(np.vstack(expected.roles)),
                counts=Tables.of(*expected.counts, labels.names),
                distributions=Tables.of(*theta, labels.names),
                log_likelihood=log_likelihood,
                objective=objective,
            )
            for number, (expected, theta, log_likelihood, objective) in enumerate(iterations, 1)
        )

    def sample(self, predicates: int, seed: int = 0, copies: int = 1) -> Corpus:
        """Algorithm 1 run forwards: a corpus with the drawn roles as its gold roles.

        With `copies`, each verb stands for that many new ones. Vectors are not drawn.
        """
        self._check_fitted()
        return sample_corpus(self, predicates, seed, copies)

    def _prepare(self, corpus: Corpus) -> None:
        self.clusters_ = most_frequent(corpus.arguments["deprel"], self.roles - 1)
        self.vectors_ = NO_VECTORS
        if "vector" in self.features:
            self.vectors_ = PARTS["vectors"].read_vectors(self.vectors)

    def _describe(self, corpus: Corpus) -> tuple[pd.DataFrame, pd.Series]:
        """The paper's features, and the relation that picks each argument's starting cluster."""
        table = corpus.arguments
        if {"head", "vector"} & set(self.features) and not corpus.has_words:
            advice = "Use the features deprel and pos, or put the words back."
            raise SrllibError("this corpus has no words", value=corpus.name, advice=advice)
        if "head" in self.features:
            table = table.assign(head=table["word"].str.lower())
        names = [name for name in ("deprel", "pos", "head") if name in self.features]
        return table[names], table["deprel"]

    def _estimate(self, observed: Observations) -> tuple[Learned, np.ndarray]:
        steps = {getattr(step, "__func__", step) for step in (self.e_step, self.m_step)}
        if self.iterations and (self.engine == "plain" or steps != _KERNELS_STEPS):
            return self._estimate_plainly(observed)
        sizes = self.primary_roles, self.roles, self._sizes()
        prior = constant_prior(self.prior, *sizes, self.prior_per)
        return estimation.fit(observed, self._setup(), self.iterations, prior)

    def _plain_iterations(
        self, frames: list[VerbFrame]
    ) -> Iterator[tuple[Expectations, Theta, float, float]]:
        if "vector" in self.features:
            advice = "Leave vector out of the features."
            raise SrllibError("the plain code takes only the paper's own features", advice=advice)
        longest = max(len(frame.values) for frame in frames)
        limits.check_limit("arguments in a stepped frame", longest, MOST_STEPPED_ARGUMENTS)
        theta = uniform(self.primary_roles, self.roles, self._sizes().tolist())
        return islice(em(self, theta, frames), self.iterations)

    def _estimate_plainly(self, observed: Observations) -> tuple[Learned, np.ndarray]:
        """Run `em` on each verb. Its tables are kept as counts, to which no prior is added."""
        if self.engine != "plain":
            log.warning("A step of EM is your own, so this fit runs the plain code, which is slow.")
        history, counts, tables = np.zeros((self.iterations, 2)), [], []
        for frames in progress(self._frames_by_verb(observed), "EM", unit=" verbs"):
            for number, step in enumerate(self._plain_iterations(frames)):
                history[number] += step[2:]
            counts.append(step[0].counts)
            tables.append(step[1])
        pooled = functools.reduce(_added, counts)  # for unseen verbs
        self.expected_ = _as_counts([*counts, pooled])
        learned = _as_counts([*tables, self.m_step(copy.deepcopy(pooled))])
        if not all((table >= 0).all() for table in learned) or not np.isfinite(history[:, 0]).all():
            advice = "Have m_step return distributions under which every frame is possible."
            raise SrllibError("the steps give no probability to some frame", advice=advice)
        no_prior = constant_prior(0, self.primary_roles, self.roles, self._sizes())
        return Learned(learned, np.arange(len(learned.cells)), no_prior), history


# The two methods that the kernels stand in for.
_KERNELS_STEPS = {OrderingModel.e_step, OrderingModel.m_step}


def _added(a: Theta, b: Theta) -> Theta:
    features = list(map(np.add, a.features, b.features))
    return Theta(a.order + b.order, a.stop + b.stop, a.secondary + b.secondary, features)


def _as_counts(by_verb: list[Theta]) -> Counts:
    """The verbs' tables as the kernels lay them out, with a cell for each verb and value."""
    order, stop, secondary, features = zip(*by_verb, strict=True)
    roles = np.array([tables[0].sum(axis=1) for tables in features])
    cells = np.vstack([table.T for tables in features for table in tables])
    no_vectors = np.zeros((len(by_verb), 1, roles.shape[1]))
    return Counts(np.array(order), np.array(stop), np.array(secondary), roles, no_vectors, cells)
