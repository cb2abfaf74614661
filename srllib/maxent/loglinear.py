"""The fast way to the loss and gradient that `objective` states, for many events and labels.

Event e has the features `features[e]`, and takes one of the labels of its group: a role of its
frame, say. Only the pairs of a feature and a label that can meet have a weight.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, Self

import numpy as np

from srllib.core.jit import jit
from srllib.core.parallel import cores
from srllib.maxent.weights import Weights

kernel = jit(error_model="numpy")

_ROWS_WORTH_A_THREAD = 5000
# The warm-up visits short runs of neighbours, which suits the CPU's cache.
_RUN = 4
# Both halves of a pass correct the common features, and would overshoot if they acted as if alone.
_CAUTION = 1.3
_NEGLIGIBLE = 1e-3


class _Sums(NamedTuple):
    """Row r fills `out[first_out[r] : first_out[r + 1]]` with a sum of slices of that length.

    The slices start at `sources[first_source[r] : first_source[r + 1]]`.
    """

    first_out: np.ndarray
    first_source: np.ndarray
    sources: np.ndarray


class FastProblem:
    """The loss of some training events, and its gradient. Use it in a `with` block.

    `features` is [events, templates]. `labels[group]` lists a group's labels, and `gold` is the
    place of each event's label in that list. A *block* is a feature in a group: its weights,
    one for each of the group's labels, lie together.
    """

    def __init__(
        self,
        features: np.ndarray,
        group: np.ndarray,
        gold: np.ndarray,
        labels: Sequence[Sequence[int]],
        variance: float,
        jobs: int | None = None,
    ) -> None:
        self.variance, self.most_features, self._jobs = variance, features.shape[1], cores(jobs)
        sizes = np.array([len(choices) for choices in labels])
        self.label_count = 1 + max(map(max, filter(len, labels)))
        keys = (features.astype(np.int64) * len(labels) + group[:, None]).ravel()
        uses = np.bincount(keys)
        feature, block_group = np.divmod(np.flatnonzero(uses), len(labels))
        block = _small(np.cumsum(uses > 0) - 1)[keys]
        first_weight, first_score = _firsts(sizes[block_group]), _firsts(sizes[group])
        self._by_event = _Sums(
            first_score, np.arange(len(gold) + 1) * self.most_features, _small(first_weight)[block]
        )
        first_event = _firsts(uses[uses > 0])
        events = _invert(block, first_event, first_score, self.most_features)
        self._by_block = _Sums(first_weight, first_event, events)
        self._gold = first_score[:-1] + gold

        # Blocks of one feature in different groups share the weights of their common labels.
        owner = np.repeat(np.arange(len(feature)), sizes[block_group])
        place = _firsts(sizes)[block_group[owner]] + np.arange(len(owner)) - first_weight[owner]
        self.pairs = feature[owner] * self.label_count + np.concatenate(labels).astype(int)[place]
        self._shared = None
        if not (np.diff(self.pairs) > 0).all():
            self.pairs, self._shared = np.unique(self.pairs, return_inverse=True)
        self._pool = ThreadPoolExecutor(self._jobs)
        self.observed = self.counts(np.bincount(self._gold, minlength=first_score[-1]) * 1.0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._pool.shutdown()

    def loss(self, weights: np.ndarray) -> tuple[float, np.ndarray]:
        """The loss, and its gradient."""
        loss, chances = self.probabilities(weights)
        if self._shared is not None:
            return loss, self.counts(chances) - self.observed + weights / self.variance
        gradient = np.empty(len(weights))
        arrays = chances, gradient, self.observed, weights
        self._spread(_differentiate, self._by_block, *arrays, self.variance)
        return loss, gradient

    def probabilities(self, weights: np.ndarray) -> tuple[float, np.ndarray]:
        """The loss, and each event's distribution over its labels, end to end."""
        blocks = weights if self._shared is None else weights[self._shared]
        chances, losses = np.empty(self._by_event.first_out[-1]), np.empty(len(self._gold))
        self._spread(_predict, self._by_event, blocks, chances, self._gold, losses)
        return losses.sum() + np.einsum("i,i", weights, weights) / (2 * self.variance), chances

    def counts(self, values: np.ndarray) -> np.ndarray:
        """For each weight, the sum of `values` over the events and labels that use it."""
        blocks = np.empty(self._by_block.first_out[-1])
        self._spread(_add_slices, self._by_block, values, blocks)
        return blocks if self._shared is None else np.bincount(self._shared, blocks)

    def rough_weights(self, passes: int) -> np.ndarray:
        """Weights near the optimum, from shuffled passes of dual coordinate ascent.

        A pass has two halves, whatever `jobs` is. They run side by side, and their changes add up.
        """
        events, random = len(self._gold), np.random.default_rng(0)
        weights = np.zeros(len(self.pairs), np.float32)
        duals = np.zeros(self._by_event.first_out[-1], np.float32)
        duals[self._gold] = 1.0
        shared = _small(np.zeros(0) if self._shared is None else self._shared)

        def change_from(runs: np.ndarray) -> np.ndarray:
            moved = weights.copy()
            _ascend(self._by_event, shared, runs, _CAUTION * self.variance, duals, moved)
            moved -= weights
            moved /= _CAUTION
            return moved

        each = self._pool.map if self._jobs > 1 and events > _ROWS_WORTH_A_THREAD else map
        for _ in range(passes):
            halves = np.array_split(random.permutation(events // _RUN + 1), 2)
            for change in list(each(change_from, halves)):
                weights += change
        return weights.astype(float)

    def fitted(self, weights: np.ndarray) -> Weights:
        return Weights(self.pairs, weights, np.array([self.label_count]))

    def _spread(self, work: Callable[..., None], sums: _Sums, *arrays: object) -> None:
        # Each row has one writer, so the result doesn't depend on the number of threads.
        rows = len(sums.first_out) - 1
        pieces = min(4 * self._jobs, 1 + rows // _ROWS_WORTH_A_THREAD) if self._jobs > 1 else 1
        # A common feature's row has thousands of sources, so the pieces are cut by those.
        ends = np.searchsorted(sums.first_source, len(sums.sources) * np.arange(pieces) // pieces)
        run = self._pool.map if pieces > 1 else map
        list(run(lambda low, high: work(low, high, sums, *arrays), ends, [*ends[1:], rows]))


def _firsts(sizes: np.ndarray) -> np.ndarray:
    return np.append(0, np.cumsum(sizes))


def _small(positions: np.ndarray) -> np.ndarray:
    # Unsigned indices spare numba a test for negative ones.
    return positions.astype(np.uint32)


@kernel
def _invert(block: np.ndarray, first: np.ndarray, scores: np.ndarray, templates: int) -> np.ndarray:
    """For each block, where the scores of its events start."""
    result, filled = np.empty(len(block), np.uint32), first.copy()
    for i in range(len(block)):
        result[filled[block[i]]] = scores[i // templates]
        filled[block[i]] += 1
    return result


@kernel
def _add_slices(low: int, high: int, sums: _Sums, source: np.ndarray, out: np.ndarray) -> None:
    for row in range(low, high):
        first, size = sums.first_out[row], sums.first_out[row + 1] - sums.first_out[row]
        starts = sums.sources[sums.first_source[row] : sums.first_source[row + 1]]
        # Three sums at a time stay in registers.
        for i in range(0, size, 3):
            a, b, c = np.uint32(i), np.uint32(min(i + 1, size - 1)), np.uint32(min(i + 2, size - 1))
            x = y = z = 0.0
            for start in starts:
                x, y, z = x + source[start + a], y + source[start + b], z + source[start + c]
            out[first + a], out[first + b], out[first + c] = x, y, z


@kernel
def _differentiate(
    low: int,
    high: int,
    sums: _Sums,
    chances: np.ndarray,
    gradient: np.ndarray,
    observed: np.ndarray,
    weights: np.ndarray,
    variance: float,
) -> None:
    _add_slices(low, high, sums, chances, gradient)
    for i in range(sums.first_out[low], sums.first_out[high]):
        gradient[i] = gradient[i] - observed[i] + weights[i] / variance


@kernel
def _predict(
    low: int,
    high: int,
    sums: _Sums,
    weights: np.ndarray,
    chances: np.ndarray,
    gold: np.ndarray,
    losses: np.ndarray,
) -> None:
    _add_slices(low, high, sums, weights, chances)
    for event in range(low, high):
        first, last = sums.first_out[event], sums.first_out[event + 1]
        top, total, gold_score = chances[first], 0.0, chances[gold[event]]
        for i in range(first, last):
            top = max(top, chances[i])
        for i in range(first, last):
            chances[i] = np.exp(chances[i] - top)
            total += chances[i]
        for i in range(first, last):
            chances[i] /= total
        losses[event] = np.log(total) + top - gold_score


@kernel
def _ascend(
    sums: _Sums,
    shared: np.ndarray,
    runs: np.ndarray,
    variance: float,
    duals: np.ndarray,
    weights: np.ndarray,
) -> None:
    """Move each event's dual distribution toward the model's, as far as the curvature allows.

    The weights follow, as they are variance × Σ_event features × (gold − dual).
    """
    first_out = sums.first_out
    sources = sums.sources.reshape(len(first_out) - 1, -1)
    chances = np.empty(np.diff(first_out).max(), np.float32)
    for run in runs:
        for event in range(_RUN * run, min(_RUN * run + _RUN, len(sources))):
            first, starts = first_out[event], sources[event]
            size = np.uint32(first_out[event + 1] - first)
            top, total, curvature, gap = np.float32(-np.inf), 0.0, 0.0, 0.0
            for i in range(size):
                score = np.float32(0)
                for start in starts:
                    score += weights[shared[start + i] if len(shared) else start + i]
                chances[i], top = score, max(top, score)
            for i in range(size):
                chances[i] = np.exp(chances[i] - top)
                total += chances[i]
            for i in range(size):
                chances[i] /= total
                # p (1 − p) is largest at the point of the way that is nearest a half.
                a, b = chances[i], duals[first + i]
                nearest = min(max(0.5, min(a, b)), max(a, b))
                curvature, gap = max(curvature, 2 * nearest * (1 - nearest)), max(gap, abs(a - b))
            if gap < _NEGLIGIBLE:
                continue
            for i in range(size):
                change = (chances[i] - duals[first + i]) / (1 + variance * len(starts) * curvature)
                duals[first + i] += change
                step = np.float32(variance * change)
                for start in starts:
                    weights[shared[start + i] if len(shared) else start + i] -= step
