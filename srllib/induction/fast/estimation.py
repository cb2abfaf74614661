"""A whole fit, and a fitted model's answers, with the batches spread over threads."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from operator import methodcaller
from typing import NamedTuple

import numpy as np
from scipy import sparse

from srllib.core.parallel import cores, progress
from srllib.induction.fast import kernels
from srllib.induction.fast.automata import automata
from srllib.induction.fast.batches import (
    Batch,
    Forest,
    Observations,
    make_batch,
    make_forest,
    verb_groups,
)
from srllib.induction.fast.decoding import best_roles
from srllib.induction.fast.kernels import BatchTheta, Counts, Prior, Workspace
from srllib.induction.terms import intervals, orderings, pseudo_count

# A kernel can't be interrupted, so a long fit comes back to Python this often.
ITERATIONS_AT_ONCE = 50


class Setup(NamedTuple):
    k: int
    roles: int
    seed: int | None  # for a random start
    jobs: int | None


class Learned(NamedTuple):
    """The counts and the prior of the last M-step.

    `counts` has a row for each verb, and a last row that pools them for unseen verbs. `cells` has
    the sorted keys of its cells.
    """

    counts: Counts
    cells: np.ndarray
    prior: Prior


class Answers(NamedTuple):
    posteriors: np.ndarray  # [arguments, roles]
    best: np.ndarray  # [arguments], the role in the frame's most probable sequence
    log_likelihoods: np.ndarray  # [predicates]


def fit(
    observed: Observations,
    setup: Setup,
    iterations: int,
    prior: Prior | Callable[[Counts], Prior],
) -> tuple[Learned, np.ndarray]:
    """Run EM. Also returns the log likelihood and the objective after each iteration.

    Under a fixed `prior` no verb waits for another. If verbs share what they learn, it is a
    function of their pooled counts, and is asked before every M-step; the objective then has no
    term for it.
    """
    stride = 1 if callable(prior) else ITERATIONS_AT_ONCE
    has_density = not callable(prior) and bool(prior.order.any())
    history = np.zeros((iterations, 2))
    with ThreadPoolExecutor(cores(setup.jobs)) as pool:
        runs = list(pool.map(partial(_Run, observed, setup), verb_groups(observed)))
        current = prior(_pooled(runs)) if callable(prior) else prior
        with progress(label="EM", total=iterations) as bar:
            for done in range(0, iterations, stride):
                if done and callable(prior):
                    current = prior(_pooled(runs))
                count = min(stride, iterations - done)
                # An iteration ends with its M-step. The E-step after it tells how well that did.
                is_last = done + count == iterations
                work = methodcaller("iterate", current, has_density, count, is_last)
                history[done : done + count] = sum(pool.map(work, runs))
                bar.update(count)
    return Learned(*_gathered(runs), current), history.cumsum(axis=1)


def infer(observed: Observations, setup: Setup, learned: Learned | None) -> Answers:
    """The E-step and the best roles under what was learned, or with None under the start."""
    arguments = len(observed.predicate)
    answers = Answers(
        np.zeros((arguments, setup.roles)), np.zeros(arguments, int), np.zeros(len(observed.verb))
    )

    def answer(has_verb: np.ndarray) -> None:
        batch = make_batch(has_verb, observed)
        theta = _starting_theta(batch, observed, setup)
        if learned:
            counts, prior = _counts_of(batch, learned), _full(learned.prior, setup)
            scratch = _scratch(batch, setup)
            kernels.maximise(batch.types, counts, prior, False, theta, scratch, 0, len(batch.verbs))
        # As a type of its own, an argument's expected counts are its posterior.
        by_type = np.argsort(batch.type_of, kind="stable")
        forest, frame_of = make_forest(batch, np.argsort(by_type), observed, setup.k)
        theta = theta._replace(emission=theta.emission[batch.type_of[by_type]])
        _, work = _expect(batch, forest, theta, setup)
        answers.posteriors[batch.arguments[by_type]] = work.type_counts
        answers.best[batch.arguments[by_type]] = best_roles(forest, automata(setup.k), theta)
        answers.log_likelihoods[batch.predicates] = work.likelihoods[frame_of]

    with ThreadPoolExecutor(cores(setup.jobs)) as pool:
        list(pool.map(answer, verb_groups(observed)))
    return answers


def starting_weights(observed: Observations, setup: Setup) -> np.ndarray:
    """What stands in for each argument's P(f | r) in the first E-step."""
    weights = np.zeros((len(observed.predicate), setup.roles))
    for has_verb in verb_groups(observed):
        batch = make_batch(has_verb, observed)
        weights[batch.arguments] = _starting_emission(batch, observed, setup)[batch.type_of]
    return weights


def table_shapes(k: int, roles: int) -> list[tuple[int, ...]]:
    """Those of one verb's `order`, `stop` and `secondary`."""
    spans = len(intervals(k))
    return [(2, len(orderings(k))), (spans, 2, 2), (spans, roles - k)]


def constant_prior(
    added: float, k: int, roles: int, sizes: np.ndarray, per: str = "value"
) -> Prior:
    """The same pseudo-counts for every verb, given the number of each feature's values."""
    tables = [np.full(s, pseudo_count(added, per, s[-1])) for s in table_shapes(k, roles)]
    values = np.repeat([pseudo_count(added, per, size) for size in sizes], sizes)
    return Prior._make([*tables, values[:, None], (values * np.repeat(sizes, sizes))[:, None]])


def normalised(counts: np.ndarray) -> np.ndarray:
    """Distributions over the last axis; uniform where nothing was counted."""
    totals = counts.sum(axis=-1, keepdims=True)
    return (counts + (totals == 0)) / np.where(totals == 0, counts.shape[-1], totals)


class _Run:
    """A batch in the course of a fit, with the counts of its latest E-step."""

    def __init__(self, observed: Observations, setup: Setup, has_verb: np.ndarray) -> None:
        self.setup, self.batch = setup, make_batch(has_verb, observed)
        self.forest, _ = make_forest(self.batch, self.batch.type_of, observed, setup.k)
        theta = _starting_theta(self.batch, observed, setup)
        self.counts, work = _expect(self.batch, self.forest, theta, setup)
        kernels.tally(self.batch.types, work.type_counts, self.counts, 0, len(self.batch.verbs))

    def iterate(self, prior: Prior, has_density: bool, count: int, is_last: bool) -> np.ndarray:
        """Each iteration's log likelihood and log prior. The last one keeps its M-step's counts."""
        types, history = self.batch.types, np.zeros((count, 2))
        theta = BatchTheta(
            order=np.empty_like(self.counts.order),
            stop=np.empty_like(self.counts.stop),
            secondary=np.empty_like(self.counts.secondary),
            emission=np.empty_like(types.weights),
        )
        run = partial(
            kernels.iterate,
            types=types,
            forest=self.forest,
            automata=automata(self.setup.k),
            prior=_full(prior, self.setup),
            has_density=has_density,
            theta=theta,
            work=_work(self.forest, theta),
            scratch=_scratch(self.batch, self.setup),
        )
        if is_last:
            run(counts=self.counts, history=history[:-1])
            run(counts=Counts._make(map(np.copy, self.counts)), history=history[-1:])
        else:
            run(counts=self.counts, history=history)
        return history


def _starting_emission(batch: Batch, observed: Observations, setup: Setup) -> np.ndarray:
    if setup.seed is None:
        return observed.start.table[observed.start.row[batch.example]]
    random = np.random.default_rng([setup.seed, batch.verbs[0]])
    return random.dirichlet(np.ones(setup.roles), len(batch.example))


def _starting_theta(batch: Batch, observed: Observations, setup: Setup) -> BatchTheta:
    shapes = table_shapes(setup.k, setup.roles)
    uniform = [np.full((len(batch.verbs), *shape), 1 / shape[-1]) for shape in shapes]
    return BatchTheta._make([*uniform, _starting_emission(batch, observed, setup)])


def _expect(
    batch: Batch, forest: Forest, theta: BatchTheta, setup: Setup
) -> tuple[Counts, Workspace]:
    verbs, dimensions = len(batch.verbs), batch.types.vectors.shape[1]
    rows = [(verbs,), (verbs, dimensions), (len(batch.types.cell_value),)]
    shapes = [*(table.shape for table in theta[:3]), *((*row, setup.roles) for row in rows)]
    counts, work = Counts._make(map(np.empty, shapes)), _work(forest, theta)
    kernels.expect(forest, automata(setup.k), theta, counts, work, 0, verbs)
    return counts, work


def _work(forest: Forest, theta: BatchTheta) -> Workspace:
    scores, nodes = (forest.slots.max(), 4), np.diff(forest.first_node).max()
    emitted = np.diff(forest.first_type).max(), theta.stop.shape[1]
    shapes = len(forest.frames), theta.emission.shape, scores, scores, nodes, nodes
    return Workspace._make(map(np.empty, [*shapes, emitted, emitted]))


def _scratch(batch: Batch, setup: Setup) -> np.ndarray:
    rows = max(np.diff(batch.types.first_cell).max(), batch.types.vectors.shape[1])
    return np.empty((rows + 1, setup.roles))


def _full(prior: Prior, setup: Setup) -> Prior:
    """With every table at its full shape, since the kernels check no bounds."""
    values = len(prior.values)
    shapes = [*table_shapes(setup.k, setup.roles), (values, setup.roles), (values, 1)]
    tables = map(np.broadcast_to, prior, shapes)
    return Prior._make(np.array(table, float, order="C") for table in tables)


def _pooled(runs: Sequence[_Run]) -> Counts:
    """All verbs' counts as those of one verb, with a cell for every value."""

    def totals(run: _Run) -> Iterator[np.ndarray]:
        yield from (table.sum(axis=0, keepdims=True) for table in run.counts[:-1])
        value, values = run.batch.types.cell_value, run.batch.types.sizes.sum()
        entries = np.ones(len(value)), value, np.arange(len(value) + 1)
        yield sparse.csc_array(entries, (values, len(value))) @ run.counts.cells

    return Counts._make(map(sum, zip(*map(totals, runs), strict=True)))


def _gathered(runs: Sequence[_Run]) -> tuple[Counts, np.ndarray]:
    """The counts in the order of the verbs, the pooled ones last, and the keys of their cells."""
    pooled = _pooled(runs)
    verbs = np.concatenate([run.batch.verbs for run in runs])
    pooled_keys = len(verbs) * len(pooled.cells) + np.arange(len(pooled.cells))
    keys = np.concatenate([*(run.batch.cell_keys() for run in runs), pooled_keys])
    *tables, cells = map(np.concatenate, zip(*(run.counts for run in runs), pooled, strict=True))
    by_verb, by_key = np.append(np.argsort(verbs), len(verbs)), np.argsort(keys)
    return Counts._make([*(table[by_verb] for table in tables), cells[by_key]]), keys[by_key]


def _counts_of(batch: Batch, learned: Learned) -> Counts:
    """The learned counts of a batch's verbs and cells. A cell that training lacked has none."""
    keys = batch.cell_keys()
    was_counted = np.isin(keys, learned.cells)
    cells = np.zeros((len(keys), learned.counts.cells.shape[1]))
    cells[was_counted] = learned.counts.cells[np.searchsorted(learned.cells, keys[was_counted])]
    return Counts._make([*(table[batch.verbs] for table in learned.counts[:-1]), cells])
