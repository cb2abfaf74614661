"""The dynamic programs of the ordering model, over plain arrays.

A frame is read from left to right: its left arguments, PRED, its right arguments, then END. Each
is a *step*. After a step, the mass of trie node n is in one of two states:

    2n + STOP       the step was the node's own anchor
    2n + CONTINUE   the step was a secondary role, in the interval that ends at the node's anchor

Which states a step can reach, on a path to END, depends only on the frame's *shape*: its number of
arguments on each side. So these *moves* are listed once for a shape, and the loops don't branch.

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

from srllib.induction.fast.automata import Automata

CONTINUE, STOP = 0, 1
# The states of START, which is node 0. No interval ends at it, so one of them never has mass.
NOWHERE, START = CONTINUE, STOP
# A move enters STATE from FRESH, the parent's anchor, or from GOING, a secondary role. CHOICE and
# LATER_CHOICE are its places in a verb's flat `stop` table for each. COLUMN is in `_emissions`.
# A move to END completes an ORDERING.
STATE, FRESH, GOING, CHOICE, LATER_CHOICE, COLUMN, ORDERING = range(7)
# Log scores this near are equal, so that rounding never picks the best sequence.
TIE = 1e-11

# No fastmath: EM magnifies the last bit, which must therefore be the same on every processor.
kernel = numba.njit(cache=True, nogil=True, error_model="numpy")


class Frames(NamedTuple):
    """Distinct frames, with those of one shape together.

    Frame f has the arguments `types[first_argument[f] : first_argument[f + 1]]`, of which
    `left[f]` precede the predicate, and it occurs `weight[f]` times. Type t is of `type_verb[t]`.
    """

    type_verb: np.ndarray
    first_argument: np.ndarray
    types: np.ndarray
    left: np.ndarray
    verb: np.ndarray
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
    rows, first_step, new_shape = _steps(frames)
    spans, moves, inside = _workspace(frames, trie)
    scale, outside = np.empty(len(spans)), np.zeros((2, inside.shape[1]))
    emitted = _emissions(frames, theta)
    emitted_counts = np.zeros_like(emitted)
    order, order_counts = theta.order, counts.order
    stop, stop_counts = theta.stop.reshape(len(order), -1), counts.stop.reshape(len(order), -1)
    likelihoods = np.empty(len(frames.weight))
    for frame in range(len(likelihoods)):
        first, steps = first_step[frame], first_step[frame + 1] - first_step[frame]
        if new_shape[frame]:
            _list_moves(trie, frames.left[frame], steps - 2 - frames.left[frame], spans, moves)
        verb, voice = np.uint32(frames.verb[frame]), np.uint32(frames.voice[frame])
        inside[0, START] = 1.0
        likelihood, product, inverse = 0.0, 1.0, 1.0
        for j in range(steps):
            row, total = rows[first + j], 0.0
            for m in range(spans[j, 0], spans[j, 1]):
                mass = inside[j, moves[m, FRESH]] * stop[verb, moves[m, CHOICE]]
                mass += inside[j, moves[m, GOING]] * stop[verb, moves[m, LATER_CHOICE]]
                mass *= emitted[row, moves[m, COLUMN]] * inverse
                inside[j + 1, moves[m, STATE]] = mass
                total += mass
            scale[j] = inverse
            inverse = 1.0 / total if total > 1e-300 else 0.0
            if product < 1e-8 or total < 1e-200:
                likelihood, product = likelihood + np.log(product), 1.0
            product *= total
        total, endings = 0.0, range(spans[steps - 1, 0], spans[steps - 1, 1])
        for m in endings:
            state = moves[m, STATE]
            total += inside[steps, state] * order[verb, voice, moves[m, ORDERING]] * inverse
        if total < 1e-300:
            likelihoods[frame] = -np.inf
            continue
        likelihoods[frame] = likelihood + np.log(product) + np.log(total)

        # Two rows of `outside` take turns, and each entry is cleared as it is read.
        weight = frames.weight[frame] / total
        for m in endings:
            state = moves[m, STATE]
            after = order[verb, voice, moves[m, ORDERING]] * inverse * weight
            outside[steps & 1, state] = after
            order_counts[verb, voice, moves[m, ORDERING]] += inside[steps, state] * after
        for j in range(steps - 1, -1, -1):
            row, now = rows[first + j], j & 1
            for m in range(spans[j, 0], spans[j, 1]):
                state, column = moves[m, STATE], moves[m, COLUMN]
                fresh, going = moves[m, FRESH], moves[m, GOING]
                choice, later_choice = moves[m, CHOICE], moves[m, LATER_CHOICE]
                # A state with no mass can have any outside score, but 0 × inf would be NaN.
                after = min(outside[now ^ 1, state] * emitted[row, column] * scale[j], 1e300)
                outside[now ^ 1, state] = 0.0
                by_fresh, by_going = after * stop[verb, choice], after * stop[verb, later_choice]
                outside[now, fresh] += by_fresh
                outside[now, going] += by_going
                by_fresh, by_going = by_fresh * inside[j, fresh], by_going * inside[j, going]
                stop_counts[verb, choice] += by_fresh
                stop_counts[verb, later_choice] += by_going
                emitted_counts[row, column] += by_fresh + by_going
    _split_counts(frames, theta, counts, emitted, emitted_counts)
    return likelihoods


@kernel
def decode(frames: Frames, trie: Automata, theta: Tables) -> np.ndarray:
    """The role of each argument in its frame's most probable sequence."""
    rows, first_step, new_shape = _steps(frames)
    spans, moves, score = _workspace(frames, trie)
    emitted, role_of = _best_emissions(frames, theta)
    # The floor leaves an answer for a frame that a model with no prior finds impossible.
    stop = np.log(theta.stop + 1e-300).reshape(len(theta.stop), -1)
    score[:, NOWHERE] = -np.inf
    source, column = np.zeros(score.shape, np.uint32), np.zeros(score.shape, np.uint8)
    roles = np.zeros(len(frames.types), np.int64)
    for frame in range(len(frames.weight)):
        first, steps = first_step[frame], first_step[frame + 1] - first_step[frame]
        if new_shape[frame]:
            _list_moves(trie, frames.left[frame], steps - 2 - frames.left[frame], spans, moves)
        verb, voice = frames.verb[frame], frames.voice[frame]
        for j in range(steps):
            for m in range(spans[j, 0], spans[j, 1]):
                state = moves[m, STATE]
                fresh = score[j, moves[m, FRESH]] + stop[verb, moves[m, CHOICE]]
                going = score[j, moves[m, GOING]] + stop[verb, moves[m, LATER_CHOICE]]
                score[j + 1, state] = max(fresh, going) + emitted[rows[first + j], moves[m, COLUMN]]
                source[j, state] = moves[m, GOING if going > fresh + TIE else FRESH]
                column[j, state] = moves[m, COLUMN]
        state, best = moves[spans[steps - 1, 0], STATE], -np.inf
        for m in range(spans[steps - 1, 0], spans[steps - 1, 1]):
            ending, chance = moves[m, STATE], theta.order[verb, voice, moves[m, ORDERING]] + 1e-300
            if score[steps, ending] + np.log(chance) > best + TIE:
                state, best = ending, score[steps, ending] + np.log(chance)
        argument = frames.first_argument[frame + 1]
        for j in range(steps - 1, -1, -1):
            if rows[first + j] < len(role_of):
                argument -= 1
                roles[argument] = role_of[rows[first + j], column[j, state]]
            state = source[j, state]
    return roles


@kernel
def _workspace(frames: Frames, trie: Automata) -> tuple[np.ndarray, ...]:
    """Arrays large enough for any frame, so that the loops allocate nothing."""
    k, steps = len(trie.bounds) - 1, np.diff(frames.first_argument).max() + 2
    states = 2 * (trie.bounds[k, k, 2] - trie.bounds[k, k, 0])
    moves = np.empty(((k + 4) * states, ORDERING + 1), np.uint32)
    return np.zeros((steps, 2), np.uint32), moves, np.zeros((steps + 1, states))


@kernel
def _steps(frames: Frames) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each step's row of `_emissions`, each frame's first step, and whether its shape is new."""
    first, left = frames.first_argument, frames.left
    first_step = first + 2 * np.arange(len(first))
    rows = np.full(first_step[-1], len(frames.type_verb), np.uint32)
    new_shape = np.ones(len(left), np.bool_)
    for frame in range(len(left)):
        count = first[frame + 1] - first[frame]
        for j in range(count):
            rows[first_step[frame] + j + (j >= left[frame])] = frames.types[first[frame] + j]
        if frame and left[frame - 1] == left[frame]:
            new_shape[frame] = first[frame] - first[frame - 1] != count
    return rows, first_step, new_shape


@kernel
def _list_moves(
    trie: Automata, left: int, right: int, spans: np.ndarray, moves: np.ndarray
) -> None:
    """Write the moves of a shape, and to `spans` where those of each step start and end."""
    k, m, j = len(trie.bounds) - 1, 0, 0
    base, middle, end = trie.bounds[min(left, k), min(right, k)]
    for count, low, high in ((left, base + 1, middle), (right, middle, end)):
        for read in range(count + 1):
            if k + 1 < read < count - 1:  # the steps in the middle of a long side are all alike
                spans[j], j = spans[j - 1], j + 1
                continue
            spans[j, 0] = m
            for node in range(low, high):
                anchor, interval, rank = trie.anchor[node], trie.interval[node], trie.rank[node]
                # Besides the `rank` primary roles before it, the node needs a step for its own.
                may_stop = read < count if anchor < k else read == count
                may_continue = read + (anchor < k) < count
                for event, possible in ((STOP, may_stop), (CONTINUE, may_continue)):
                    if possible and read >= rank:
                        own, parent = 2 * (node - base), 2 * trie.parent[node]
                        moves[m, STATE] = own + event
                        moves[m, FRESH] = parent + STOP if rank or not read else NOWHERE
                        moves[m, GOING] = own + CONTINUE if read > rank else NOWHERE
                        moves[m, CHOICE] = 4 * interval + event
                        moves[m, LATER_CHOICE] = 4 * interval + 2 + event
                        moves[m, COLUMN] = anchor if event == STOP and anchor < k else k + interval
                        moves[m, ORDERING] = trie.ordering[node]
                        m += 1
            spans[j, 1], j = m, j + 1


@kernel
def _emissions(frames: Frames, theta: Tables) -> np.ndarray:
    """Each type's probability as each primary role, then as any secondary role of each interval.

    So secondary roles are summed once, not in every frame. A last row of ones serves PRED and END.
    """
    _, intervals, secondaries = theta.secondary.shape
    k = theta.emission.shape[1] - secondaries
    emitted = np.ones((len(frames.type_verb) + 1, k + intervals))
    for row, verb in enumerate(frames.type_verb):
        for role in range(k):
            emitted[row, role] = theta.emission[row, role]
        secondary, emission = theta.secondary[verb], theta.emission[row, k:]
        for i in range(intervals):
            total = 0.0
            for s in range(secondaries):
                total += secondary[i, s] * emission[s]
            emitted[row, k + i] = total
    return emitted


@kernel
def _best_emissions(frames: Frames, theta: Tables) -> tuple[np.ndarray, np.ndarray]:
    """As `_emissions` in logs, but for each interval's best role. Also each column's role."""
    _, intervals, secondaries = theta.secondary.shape
    k = theta.emission.shape[1] - secondaries
    emitted = np.zeros((len(frames.type_verb) + 1, k + intervals))
    role_of = np.zeros((len(frames.type_verb), k + intervals), np.uint8)
    for row, verb in enumerate(frames.type_verb):
        for role in range(k):
            emitted[row, role], role_of[row, role] = np.log(theta.emission[row, role]), role
        for i in range(intervals):
            best = -1.0
            for s in range(secondaries):
                chance = theta.secondary[verb, i, s] * theta.emission[row, k + s]
                if chance > best * (1 + TIE):
                    best, role_of[row, k + i] = chance, k + s
            emitted[row, k + i] = np.log(best + 1e-300)
    return emitted, role_of


@kernel
def _split_counts(
    frames: Frames, theta: Tables, counts: Tables, emitted: np.ndarray, emitted_counts: np.ndarray
) -> None:
    """Share each type's count in an interval among the secondary roles that were summed."""
    _, intervals, secondaries = theta.secondary.shape
    k = theta.emission.shape[1] - secondaries
    for row, verb in enumerate(frames.type_verb):
        for role in range(k):
            counts.emission[row, role] += emitted_counts[row, role]
        secondary, totals = theta.secondary[verb], counts.secondary[verb]
        emission, own = theta.emission[row, k:], counts.emission[row, k:]
        for i in range(intervals):
            if emitted_counts[row, k + i] > 0.0 and emitted[row, k + i] > 1e-290:
                share = emitted_counts[row, k + i] / emitted[row, k + i]
                for s in range(secondaries):
                    count = share * secondary[i, s] * emission[s]
                    totals[i, s] += count
                    own[s] += count
