"""The dynamic programs of the ordering model, over plain arrays.

A frame is read from left to right: its left arguments, PRED, its right arguments, then END. Each
is a *step*. After a step, the mass of a trie node is in one of two states:

    closed[n]   the step was the node's own anchor
    opened[n]   the step was a secondary role, in the interval that ends at the node's anchor

The forward pass is the inside score and the backward pass the outside score. Both are scaled at
every step, so no length of frame underflows. The kernels share this file so that numba's cache
notices a change in any of them.

Shapes: V verbs, T argument types, I intervals, O orderings, R roles, of which S are secondary.

    order [V, 2 voices, O]    stop [V, I, 2 adjacencies, (CONTINUE, STOP)]
    secondary [V, I, S]       emission [T, R]
"""

from typing import NamedTuple

import numba
import numpy as np

from srllib.induction.orderings import Automata

CONTINUE, STOP = 0, 1

kernel = numba.njit(cache=True, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")


class Frames(NamedTuple):
    """Distinct frames, grouped by verb.

    Verb v owns the frames from `first_frame[v]` and the argument types from `first_type[v]`.
    Frame f has the arguments `types[first_argument[f] : first_argument[f + 1]]`, of which
    `left[f]` precede the predicate, and it occurs `weight[f]` times.
    """

    first_frame: np.ndarray
    first_type: np.ndarray
    first_argument: np.ndarray
    types: np.ndarray
    left: np.ndarray
    voice: np.ndarray
    weight: np.ndarray


class Tables(NamedTuple):
    """Probabilities, or the expected counts of the same events."""

    order: np.ndarray
    stop: np.ndarray
    secondary: np.ndarray
    emission: np.ndarray


@kernel
def expect(frames: Frames, trie: Automata, theta: Tables, counts: Tables) -> np.ndarray:
    """Add the frames' expected counts to `counts`, and return each frame's log likelihood."""
    k = trie.bounds.shape[0] - 1
    steps, closed, opened, anchors, mixed = _workspace(frames, trie, theta)
    anchor_counts, mixed_counts = np.zeros_like(anchors), np.zeros_like(mixed)
    scale, outside = np.empty(len(steps)), np.zeros((3, closed.shape[1]))
    likelihoods = np.empty(len(frames.weight))
    parent, anchor, interval = trie.parent, trie.anchor, trie.interval
    for verb in range(len(theta.order)):
        stop, stop_counts = theta.stop[verb], counts.stop[verb]
        rows = _load_verb(frames, theta, verb, anchors, mixed)
        anchor_counts[: rows + 2], mixed_counts[: rows + 2] = 0.0, 0.0
        for frame in range(frames.first_frame[verb], frames.first_frame[verb + 1]):
            length, base, middle, end = _load_frame(frames, trie, verb, frame, rows, steps)
            left, voice = frames.left[frame], frames.voice[frame]
            for n in range(end):
                closed[0, n] = opened[0, n] = 0.0
            closed[0, 0] = 1.0
            likelihood, product, inverse = 0.0, 1.0, 1.0
            for j in range(length):
                row, total = steps[j], 0.0
                for n in range(end):
                    closed[j + 1, n] = opened[j + 1, n] = 0.0
                low, high = (1, middle) if j <= left else (middle, end)
                for n in range(low, high):
                    fresh, going = closed[j, parent[base + n]] * inverse, opened[j, n] * inverse
                    if fresh + going > 0.0:
                        i = interval[base + n]
                        ends = fresh * stop[i, 0, STOP] + going * stop[i, 1, STOP]
                        goes = fresh * stop[i, 0, CONTINUE] + going * stop[i, 1, CONTINUE]
                        closed[j + 1, n] = ends * anchors[row, anchor[base + n]]
                        opened[j + 1, n] = goes * mixed[row, i]
                        total += closed[j + 1, n] + opened[j + 1, n]
                scale[j] = inverse
                inverse = 1.0 / total if total > 1e-300 else 0.0
                if product < 1e-8 or total < 1e-200:
                    likelihood, product = likelihood + np.log(product), 1.0
                product *= total
            total = 0.0
            for n in range(middle, end):
                o = trie.ordering[base + n]
                outside[0, n] = theta.order[verb, voice, o] * inverse * (o >= 0)
                total += closed[length, n] * outside[0, n]
            if total < 1e-300:
                likelihoods[frame] = -np.inf
                continue
            likelihoods[frame] = likelihood + np.log(product) + np.log(total)

            # outside[0] and outside[1] belong to the closed and opened states after step j.
            for n in range(end):
                outside[0, n] *= frames.weight[frame] / total * (n >= middle)
                outside[1, n] = outside[2, n] = 0.0
                o = trie.ordering[base + n]
                if o >= 0:
                    counts.order[verb, voice, o] += closed[length, n] * outside[0, n]
            for j in range(length - 1, -1, -1):
                row = steps[j]
                low, high = (1, middle) if j <= left else (middle, end)
                for n in range(low, high):
                    fresh, going = closed[j, parent[base + n]], opened[j, n]
                    if fresh + going > 0.0:
                        i, a = interval[base + n], anchor[base + n]
                        ends = anchors[row, a] * outside[0, n] * scale[j]
                        goes = mixed[row, i] * outside[1, n] * scale[j]
                        end0, end1 = stop[i, 0, STOP] * ends, stop[i, 1, STOP] * ends
                        go0, go1 = stop[i, 0, CONTINUE] * goes, stop[i, 1, CONTINUE] * goes
                        stop_counts[i, 0, STOP] += fresh * end0
                        stop_counts[i, 1, STOP] += going * end1
                        stop_counts[i, 0, CONTINUE] += fresh * go0
                        stop_counts[i, 1, CONTINUE] += going * go1
                        anchor_counts[row, a] += fresh * end0 + going * end1
                        mixed_counts[row, i] += fresh * go0 + going * go1
                        outside[2, parent[base + n]] += end0 + go0
                        outside[1, n] = end1 + go1
                for n in range(end):
                    outside[0, n], outside[2, n] = outside[2, n], 0.0
        _split_counts(frames, theta, counts, verb, k, mixed, anchor_counts, mixed_counts)
    return likelihoods


@kernel
def decode(frames: Frames, trie: Automata, theta: Tables) -> np.ndarray:
    """The role of each argument in its frame's most probable sequence."""
    k = trie.bounds.shape[0] - 1
    steps, closed, opened, anchors, mixed = _workspace(frames, trie, theta)
    best_secondary = np.zeros(mixed.shape, np.int64)
    adjacency = np.zeros((len(closed), closed.shape[1], 2), np.int8)
    roles = np.zeros(len(frames.types), np.int64)
    for verb in range(len(theta.order)):
        # The floor leaves an answer for a frame that a model with no prior finds impossible.
        stop = np.log(theta.stop[verb] + 1e-300)
        rows = _load_verb(frames, theta, verb, anchors, mixed)
        anchors[: rows + 2], mixed[rows : rows + 2] = np.log(anchors[: rows + 2]), -np.inf
        for row in range(rows):
            emission = theta.emission[frames.first_type[verb] + row]
            for i in range(mixed.shape[1]):
                best = -1.0
                for s in range(theta.secondary.shape[2]):
                    if theta.secondary[verb, i, s] * emission[k + s] > best:
                        best = theta.secondary[verb, i, s] * emission[k + s]
                        best_secondary[row, i] = k + s
                mixed[row, i] = np.log(best + 1e-300)
        for frame in range(frames.first_frame[verb], frames.first_frame[verb + 1]):
            length, base, _, end = _load_frame(frames, trie, verb, frame, rows, steps)
            closed[: length + 1, :end], opened[0, :end] = -np.inf, -np.inf
            closed[0, 0] = 0.0
            for j in range(length):
                for n in range(1, end):
                    i, row = trie.interval[base + n], steps[j]
                    for event in (CONTINUE, STOP):
                        fresh = closed[j, trie.parent[base + n]] + stop[i, 0, event]
                        going = opened[j, n] + stop[i, 1, event]
                        adjacency[j, n, event] = going > fresh
                        if event == STOP:
                            emitted = anchors[row, trie.anchor[base + n]]
                            closed[j + 1, n] = max(fresh, going) + emitted
                        else:
                            opened[j + 1, n] = max(fresh, going) + mixed[row, i]
            node, best, event = 0, -np.inf, STOP
            for n in range(end):
                o = trie.ordering[base + n]
                if o >= 0:
                    chance = theta.order[verb, frames.voice[frame], o] + 1e-300
                    if closed[length, n] + np.log(chance) > best:
                        node, best = n, closed[length, n] + np.log(chance)
            argument = frames.first_argument[frame + 1]
            for j in range(length - 1, -1, -1):
                if steps[j] < rows:
                    argument -= 1
                    secondary = best_secondary[steps[j], trie.interval[base + node]]
                    roles[argument] = trie.anchor[base + node] if event == STOP else secondary
                if adjacency[j, node, event]:
                    event = CONTINUE
                else:
                    node, event = np.int64(trie.parent[base + node]), STOP  # type: ignore[assignment]
    return roles


@kernel
def _workspace(frames: Frames, trie: Automata, theta: Tables) -> tuple[np.ndarray, ...]:
    """Arrays large enough for any frame and verb, so that the loops allocate nothing."""
    length, rows = np.diff(frames.first_argument).max() + 2, np.diff(frames.first_type).max() + 2
    nodes = trie.bounds[-1, -1, 2] - trie.bounds[-1, -1, 0]
    closed, opened = np.zeros((length + 1, nodes)), np.zeros((length + 1, nodes))
    anchors, mixed = np.zeros((rows, len(trie.bounds) + 1)), np.zeros((rows, theta.stop.shape[1]))
    return np.zeros(length, np.uint32), closed, opened, anchors, mixed


@kernel
def _load_verb(
    frames: Frames, theta: Tables, verb: int, anchors: np.ndarray, mixed: np.ndarray
) -> int:
    """Fill a row for each of the verb's argument types, then one for PRED and one for END.

    `anchors` is the row's probability under each anchor. `mixed` is its probability as any
    secondary role of each interval: summed here once, not in every frame.
    """
    k, first = anchors.shape[1] - 2, frames.first_type[verb]
    rows, secondary = frames.first_type[verb + 1] - first, theta.secondary[verb]
    anchors[: rows + 2], mixed[rows : rows + 2] = 0.0, 0.0
    anchors[rows, k] = anchors[rows + 1, k + 1] = 1.0
    for row in range(rows):
        for role in range(k):
            anchors[row, role] = theta.emission[first + row, role]
        emission = theta.emission[first + row, k:]
        for i in range(len(secondary)):
            total = 0.0
            for s in range(len(emission)):
                total += secondary[i, s] * emission[s]
            mixed[row, i] = total
    return rows


@numba.njit(inline="always")
def _load_frame(
    frames: Frames, trie: Automata, verb: int, frame: int, rows: int, steps: np.ndarray
) -> tuple[int, int, int, int]:
    """Fill `steps` with the frame's rows. Return their number, and the bounds of its trie."""
    k, first, left = len(trie.bounds) - 1, frames.first_argument[frame], frames.left[frame]
    count = frames.first_argument[frame + 1] - first
    for j in range(count):
        steps[j + (j >= left)] = frames.types[first + j] - frames.first_type[verb]
    steps[left], steps[count + 1] = rows, rows + 1
    a, b = min(left, k), min(count - left, k)
    base = trie.bounds[a, b, 0]
    return count + 2, base, trie.bounds[a, b, 1] - base, trie.bounds[a, b, 2] - base


@kernel
def _split_counts(
    frames: Frames,
    theta: Tables,
    counts: Tables,
    verb: int,
    k: int,
    mixed: np.ndarray,
    anchor_counts: np.ndarray,
    mixed_counts: np.ndarray,
) -> None:
    """Share each row's count in an interval among the secondary roles that were summed."""
    first, secondary, totals = (
        frames.first_type[verb],
        theta.secondary[verb],
        counts.secondary[verb],
    )
    for row in range(frames.first_type[verb + 1] - first):
        for role in range(k):
            counts.emission[first + row, role] += anchor_counts[row, role]
        emission, own = theta.emission[first + row, k:], counts.emission[first + row, k:]
        for i in range(len(secondary)):
            if mixed_counts[row, i] > 0.0 and mixed[row, i] > 1e-290:
                share = mixed_counts[row, i] / mixed[row, i]
                for s in range(len(emission)):
                    count = share * secondary[i, s] * emission[s]
                    totals[i, s] += count
                    own[s] += count
