"""The two steps of EM as compiled loops over the verbs of a batch.

Given an ordering, the two sides of PRED are independent. So a side is read once, however many
frames have it, and sides that begin alike share a path in a trie (see `Forest`). After a node's
argument, each half of an ordering has four scores:

    ANCHOR     the argument was the half's last primary role
    ENTERING   it was a secondary role before that one
    LEAVING    it was a secondary role after that one
    CLOSED     the side ends here, with STOP drawn in its last interval

The inside pass runs from the roots, each frame joins the CLOSED scores of its two sides, and the
outside pass runs back. The kernels share this file so that numba's cache notices a change in any.

Shapes: V verbs, T types, C cells, I intervals, O orderings, R roles, of which S are secondary.
"""

from typing import Any, NamedTuple

import numba
import numpy as np

from srllib.core.jit import jit
from srllib.induction.fast.automata import Automata
from srllib.induction.fast.batches import Forest, Types

CONTINUE, STOP = 0, 1
ANCHOR, ENTERING, LEAVING, CLOSED = range(4)
# A role's word vectors are Gaussian, with a mean that is drawn to 0 as if by this many words.
VECTOR_VARIANCE = 16.0
VECTOR_PRIOR = 2.0
# A node's scores are rescaled once their sum is this far from 1, so no side is too long.
DRIFT = 1e30

# No fastmath: EM magnifies the last bit, which must therefore be the same on every processor.
# A call that is not inlined counts a reference to each of its arrays, which slows EM by half.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "forceinline": True}
kernel = jit(**_OPTIONS)
inlined = numba.njit(**_OPTIONS)


class BatchTheta(NamedTuple):
    order: np.ndarray  # [V, 2 voices, O]
    stop: np.ndarray  # [V, I, 2 adjacencies, CONTINUE or STOP]
    secondary: np.ndarray  # [V, I, S]
    emission: np.ndarray  # [T, R]


class Counts(NamedTuple):
    """Expected counts for θ's first three tables, and `roles` [V, R] and `cells` [C, R].

    `vectors` [V, dimensions + 1, R] sums the word vectors, and last their number.
    """

    order: np.ndarray
    stop: np.ndarray
    secondary: np.ndarray
    roles: np.ndarray
    vectors: np.ndarray
    cells: np.ndarray


class Prior(NamedTuple):
    """The pseudo-counts that every verb adds to its own.

    `values` is [feature values, R]. `mass` [feature values, 1] sums it over each one's feature.
    """

    order: np.ndarray
    stop: np.ndarray
    secondary: np.ndarray
    values: np.ndarray
    mass: np.ndarray


class Workspace(NamedTuple):
    """What the E-step fills in. Those from `inside` on hold one verb at a time."""

    likelihoods: np.ndarray  # [frames], as logs
    type_counts: np.ndarray  # [T, R]
    inside: np.ndarray  # [slots, 4]
    outside: np.ndarray
    scale: np.ndarray  # [nodes], the factor that a node's scores were multiplied by
    log_scale: np.ndarray  # [nodes], the log of what they were divided by since the root
    emitted: np.ndarray  # [types, I], the probability as any secondary role of the interval
    emitted_counts: np.ndarray


@kernel
def iterate(
    types: Types,
    forest: Forest,
    automata: Automata,
    prior: Prior,
    has_density: bool,
    theta: BatchTheta,
    counts: Counts,
    work: Workspace,
    scratch: np.ndarray,
    history: np.ndarray,
) -> None:
    """An M-step and an E-step for each row of `history`, adding the log likelihood and log prior.

    A verb has all its iterations in turn, while its tables are in the processor's cache.
    """
    for verb in range(len(theta.order)):
        for iteration in range(len(history)):
            log_prior = maximise(types, counts, prior, has_density, theta, scratch, verb, verb + 1)
            history[iteration, 0] += expect(forest, automata, theta, counts, work, verb, verb + 1)
            history[iteration, 1] += log_prior
            tally(types, work.type_counts, counts, verb, verb + 1)


@kernel
def expect(
    forest: Forest,
    automata: Automata,
    theta: BatchTheta,
    counts: Counts,
    work: Workspace,
    start: int,
    end: int,
) -> float:
    """The E-step for the verbs from `start` to `end`. Returns their log likelihood."""
    likelihood = 0.0
    for verb in range(start, end):
        types = slice(forest.first_type[verb], forest.first_type[verb + 1])
        nodes = forest.nodes[forest.first_node[verb] : forest.first_node[verb + 1]]
        frames = slice(forest.first_frame[verb], forest.first_frame[verb + 1])
        emission, type_counts = theta.emission[types], work.type_counts[types]
        stop, secondary = theta.stop[verb], theta.secondary[verb]
        for table in (work.inside, work.outside):
            _clear(table[: forest.slots[verb]])
        _clear(work.emitted_counts[: len(emission)])
        _clear(type_counts)
        _clear(counts.order[verb])
        _clear(counts.stop[verb])
        _clear(counts.secondary[verb])

        _sum_secondary(forest.open_intervals[types], secondary, emission, work.emitted)
        _inside(nodes, automata.halves, stop, emission, work)
        likelihood += _join(
            forest.frames[frames], nodes, automata, theta.order[verb], counts.order[verb], work,
            work.likelihoods[frames],
        )  # fmt: skip
        _outside(nodes, automata.halves, stop, emission, counts.stop[verb], type_counts, work)
        _share_secondary(secondary, emission, counts.secondary[verb], type_counts, work)
    return likelihood


@inlined
def _sum_secondary(
    open_intervals: np.ndarray, secondary: np.ndarray, emission: np.ndarray, emitted: np.ndarray
) -> None:
    """Sum out the secondary role once for each type and interval, not in every frame."""
    intervals, secondaries = secondary.shape
    for t in range(len(emission)):
        as_secondary = emission[t, emission.shape[1] - secondaries :]
        for i in range(intervals):
            total = 0.0
            if open_intervals[t] >> i & 1:
                for s in range(secondaries):
                    total += secondary[i, s] * as_secondary[s]
            emitted[t, i] = total


@inlined
def _inside(
    nodes: np.ndarray, halves: np.ndarray, stop: np.ndarray, emission: np.ndarray, work: Workspace
) -> None:
    inside, emitted = work.inside, work.emitted
    for side in range(2):
        root = nodes[side].slot
        inside[root, ANCHOR], inside[root, CLOSED] = 1.0, stop[halves[side, 0].exit, 0, STOP]
        work.log_scale[side] = 0.0
    for n in range(2, len(nodes)):
        node = nodes[n]
        here, parent, t = node.slot, nodes[node.parent].slot, node.type
        total = 0.0
        for h in range(node.halves):
            half = halves[node.side, h]
            entry, exit_ = half.entry, half.exit
            first, later = inside[parent + h, ANCHOR], inside[parent + h, LEAVING]
            leaving = first * stop[exit_, 0, CONTINUE] + later * stop[exit_, 1, CONTINUE]
            leaving *= emitted[t, exit_]
            anchor = entering = 0.0
            if h:
                first, later = inside[parent + half.before, ANCHOR], inside[parent + h, ENTERING]
                anchor = first * stop[entry, 0, STOP] + later * stop[entry, 1, STOP]
                anchor *= emission[t, half.role]
                entering = first * stop[entry, 0, CONTINUE] + later * stop[entry, 1, CONTINUE]
                entering *= emitted[t, entry]
            inside[here + h, ANCHOR] = anchor
            inside[here + h, ENTERING] = entering
            inside[here + h, LEAVING] = leaving
            closed = anchor * stop[exit_, 0, STOP] + leaving * stop[exit_, 1, STOP]
            inside[here + h, CLOSED] = closed
            total += anchor + entering + leaving
        work.scale[n], work.log_scale[n] = 1.0, work.log_scale[node.parent]
        if 1e-300 < total < 1 / DRIFT or total > DRIFT:
            work.scale[n] = 1 / total
            work.log_scale[n] += np.log(total)
            for h in range(node.halves):
                for state in range(4):
                    inside[here + h, state] *= work.scale[n]


@inlined
def _join(
    frames: np.ndarray,
    nodes: np.ndarray,
    automata: Automata,
    order: np.ndarray,
    order_counts: np.ndarray,
    work: Workspace,
    likelihoods: np.ndarray,
) -> float:
    """Equation 2 for each frame, and the outside scores of its sides."""
    inside, outside, likelihood = work.inside, work.outside, 0.0
    for f in range(len(frames)):
        frame = frames[f]
        left, right = nodes[frame.left].slot, nodes[frame.right].slot
        fitting = automata.first_join[frame.shape], automata.first_join[frame.shape + 1]
        joins = automata.joins[fitting[0] : fitting[1]]
        total = 0.0
        for j in range(len(joins)):
            join = joins[j]
            sides = inside[left + join.left, CLOSED] * inside[right + join.right, CLOSED]
            total += order[frame.voice, join.ordering] * sides
        if total < 1e-300:
            likelihoods[f] = likelihood = -np.inf
            continue
        likelihoods[f] = np.log(total) + work.log_scale[frame.left] + work.log_scale[frame.right]
        likelihood += frame.weight * likelihoods[f]
        share = frame.weight / total
        for j in range(len(joins)):
            join = joins[j]
            on_left, on_right = inside[left + join.left, CLOSED], inside[right + join.right, CLOSED]
            chosen = order[frame.voice, join.ordering] * share
            outside[left + join.left, CLOSED] += chosen * on_right
            outside[right + join.right, CLOSED] += chosen * on_left
            order_counts[frame.voice, join.ordering] += chosen * on_left * on_right
    return likelihood


@inlined
def _outside(
    nodes: np.ndarray,
    halves: np.ndarray,
    stop: np.ndarray,
    emission: np.ndarray,
    stop_counts: np.ndarray,
    type_counts: np.ndarray,
    work: Workspace,
) -> None:
    """`_inside` backwards. A draw's count is inside before it × its probability × outside."""
    inside, outside, emitted = work.inside, work.outside, work.emitted
    for n in range(len(nodes) - 1, 1, -1):
        node = nodes[n]
        here, parent, t, scale = node.slot, nodes[node.parent].slot, node.type, work.scale[n]
        for h in range(node.halves):
            half = halves[node.side, h]
            entry, exit_ = half.entry, half.exit
            anchor = outside[here + h, CLOSED] * stop[exit_, 0, STOP]
            leaving = outside[here + h, CLOSED] * stop[exit_, 1, STOP]
            stop_counts[exit_, 0, STOP] += anchor * inside[here + h, ANCHOR]
            stop_counts[exit_, 1, STOP] += leaving * inside[here + h, LEAVING]

            leaving = _capped((leaving + outside[here + h, LEAVING]) * emitted[t, exit_] * scale)
            first, later = leaving * stop[exit_, 0, CONTINUE], leaving * stop[exit_, 1, CONTINUE]
            outside[parent + h, ANCHOR] += first
            outside[parent + h, LEAVING] += later
            first, later = first * inside[parent + h, ANCHOR], later * inside[parent + h, LEAVING]
            stop_counts[exit_, 0, CONTINUE] += first
            stop_counts[exit_, 1, CONTINUE] += later
            work.emitted_counts[t, exit_] += first + later
            if not h:
                continue

            anchor = _capped((anchor + outside[here + h, ANCHOR]) * emission[t, half.role] * scale)
            entering = _capped(outside[here + h, ENTERING] * emitted[t, entry] * scale)
            first_stop, later_stop = anchor * stop[entry, 0, STOP], anchor * stop[entry, 1, STOP]
            first, later = entering * stop[entry, 0, CONTINUE], entering * stop[entry, 1, CONTINUE]
            outside[parent + half.before, ANCHOR] += first_stop + first
            outside[parent + h, ENTERING] += later_stop + later
            empty, filled = inside[parent + half.before, ANCHOR], inside[parent + h, ENTERING]
            stop_counts[entry, 0, STOP] += first_stop * empty
            stop_counts[entry, 1, STOP] += later_stop * filled
            stop_counts[entry, 0, CONTINUE] += first * empty
            stop_counts[entry, 1, CONTINUE] += later * filled
            type_counts[t, half.role] += first_stop * empty + later_stop * filled
            work.emitted_counts[t, entry] += first * empty + later * filled
    for side in range(2):
        root = nodes[side].slot
        stop_counts[halves[side, 0].exit, 0, STOP] += outside[root, CLOSED] * inside[root, CLOSED]


@inlined
def _capped(outside: float) -> float:
    """A state with no mass can have any outside score, but 0 × inf would be NaN."""
    return min(outside, 1e300)


@inlined
def _share_secondary(
    secondary: np.ndarray,
    emission: np.ndarray,
    secondary_counts: np.ndarray,
    type_counts: np.ndarray,
    work: Workspace,
) -> None:
    """Share each type's count in an interval among the secondary roles that were summed out."""
    intervals, secondaries = secondary.shape
    k = emission.shape[1] - secondaries
    for t in range(len(emission)):
        as_secondary, counted = emission[t, k:], type_counts[t, k:]
        for i in range(intervals):
            if work.emitted[t, i] > 1e-290:
                share = work.emitted_counts[t, i] / work.emitted[t, i]
                for s in range(secondaries):
                    count = share * secondary[i, s] * as_secondary[s]
                    secondary_counts[i, s] += count
                    counted[s] += count


@kernel
def tally(types: Types, type_counts: np.ndarray, counts: Counts, start: int, end: int) -> None:
    """Sum the types' expected counts by role, by feature value and by dimension."""
    for verb in range(start, end):
        _clear(counts.roles[verb])
        _clear(counts.vectors[verb])
        _clear(counts.cells[types.first_cell[verb] : types.first_cell[verb + 1]])
        for t in range(types.first[verb], types.first[verb + 1]):
            _add(counts.roles[verb], 1.0, type_counts[t])
            for feature in range(types.cells.shape[1]):
                if types.cells[t, feature] >= 0:
                    _add(counts.cells[types.cells[t, feature]], 1.0, type_counts[t])
            if types.vectors[t, -1]:
                for d in range(types.vectors.shape[1]):
                    _add(counts.vectors[verb, d], types.vectors[t, d], type_counts[t])


@kernel
def maximise(
    types: Types,
    counts: Counts,
    prior: Prior,
    has_density: bool,
    theta: BatchTheta,
    scratch: np.ndarray,
    start: int,
    end: int,
) -> float:
    """The M-step for the verbs from `start` to `end`. Returns their log prior.

    With `has_density`, that includes Σ pseudo-count × log θ, for a prior that is even over each
    table and each feature. `scratch` is [rows, R], with a row for each of a verb's cells, or each
    dimension, and one more.
    """
    log_prior = 0.0
    for verb in range(start, end):
        _normalise(counts.order[verb], prior.order, theta.order[verb])
        _normalise(counts.secondary[verb], prior.secondary, theta.secondary[verb])
        for i in range(len(prior.stop)):
            _normalise(counts.stop[verb, i], prior.stop[i], theta.stop[verb, i])
        first_cell, roles = types.first_cell[verb], counts.roles[verb]
        chances = scratch[: types.first_cell[verb + 1] - first_cell]
        for c in range(len(chances)):
            value, counted = types.cell_value[first_cell + c], counts.cells[first_cell + c]
            added, mass = prior.values[value], prior.mass[value, 0]
            for r in range(len(roles)):
                chances[c, r] = (counted[r] + added[r]) / max(roles[r] + mass, 1e-300)
        for t in range(types.first[verb], types.first[verb + 1]):
            emission, weights = theta.emission[t], types.weights[t]
            for r in range(len(roles)):
                emission[r] = weights[r]
            for feature in range(types.cells.shape[1]):
                if types.cells[t, feature] >= 0:  # a value that training never saw says nothing
                    chance = chances[types.cells[t, feature] - first_cell]
                    for r in range(len(roles)):
                        emission[r] *= chance[r]
        if has_density:
            log_prior += prior.order[0, 0] * _log_sum(theta.order[verb])
            log_prior += prior.stop[0, 0, 0] * _log_sum(theta.stop[verb])
            log_prior += prior.secondary[0, 0] * _log_sum(theta.secondary[verb])
            c = value = 0  # a verb's cells are in the order of their values
            for feature in range(len(types.sizes)):
                each, mass = prior.values[value, 0], prior.mass[value, 0]
                absent, present = types.absent[verb, feature], c
                c += types.sizes[feature] - absent
                value += types.sizes[feature]
                log_prior += each * _log_sum(chances[present:c])
                for r in range(len(roles)):  # the values that the verb never has
                    scratch[-1, r] = each / (roles[r] + mass)
                log_prior += each * absent * _log_sum(scratch[-1:])
        if types.vectors.shape[1] > 1:
            rows = slice(types.first[verb], types.first[verb + 1])
            sums = counts.vectors[verb]
            log_prior += _weigh_vectors(sums, types.vectors[rows], theta.emission[rows], scratch)
    return log_prior


@inlined
def _weigh_vectors(
    sums: np.ndarray, vectors: np.ndarray, emission: np.ndarray, scratch: np.ndarray
) -> float:
    """Multiply in each vector's density, over a zero mean's. Returns the means' log prior."""
    dimensions, slopes, exponent = len(sums) - 1, scratch[: len(sums)], scratch[len(sums)]
    log_prior = 0.0
    for r in range(len(exponent)):
        square = 0.0
        for d in range(dimensions):
            mean = sums[d, r] / (sums[dimensions, r] + VECTOR_PRIOR)
            slopes[d, r] = mean / VECTOR_VARIANCE
            square += mean * mean
        slopes[dimensions, r] = -square / (2 * VECTOR_VARIANCE)
        log_prior += VECTOR_PRIOR * slopes[dimensions, r]
    for t in range(len(vectors)):
        if vectors[t, dimensions]:
            _clear(exponent)
            for d in range(dimensions + 1):
                _add(exponent, vectors[t, d], slopes[d])
            for r in range(len(exponent)):
                emission[t, r] *= np.exp(exponent[r])
    return log_prior


@inlined
def _normalise(counts: np.ndarray, prior: np.ndarray, chances: np.ndarray) -> None:
    """Make each row a distribution; a uniform one where nothing was counted."""
    rows, columns = counts.shape
    for row in range(rows):
        total = 0.0
        for column in range(columns):
            total += counts[row, column] + prior[row, column]
        filler = 0.0 if total else 1.0
        total += filler * columns
        for column in range(columns):
            chances[row, column] = (counts[row, column] + prior[row, column] + filler) / total


@inlined
def _log_sum(chances: np.ndarray) -> float:
    """Σ log, as the logs of few long products, since a log costs as much as twenty of those."""
    flat, total, product = chances.flat, 0.0, 1.0
    whole = chances.size // 4 * 4
    for i in range(0, whole, 4):
        four = (flat[i] * flat[i + 1]) * (flat[i + 2] * flat[i + 3])
        if four < 1e-100:
            for j in range(i, i + 4):
                total += np.log(flat[j])
            continue
        product *= four
        if product < 1e-200:
            total, product = total + np.log(product), 1.0
    for i in range(whole, chances.size):
        total += np.log(flat[i])
    return total + np.log(product)


@inlined
def _add(target: np.ndarray, factor: float, source: np.ndarray) -> None:
    for i in range(len(target)):
        target[i] += factor * source[i]


@inlined
def _clear(table: np.ndarray) -> None:
    flat = table.flat
    for i in range(table.size):
        flat[i] = 0.0
