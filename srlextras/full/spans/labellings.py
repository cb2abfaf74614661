"""Sums and choices over the labellings without overlap, for many groups at once.

`spans` has a row of (group, start, end) for each row of `scores`, and is sorted.
"""

import numpy as np


def marginals(spans: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """P(row has label), summed over all labellings of its group."""
    group, start, end = spans.T
    top = scores.max(axis=1, initial=-1e30)
    weights = np.exp(scores - top[:, None])
    # Summed in order, so that padding a group with impossible labels changes no digit.
    total = np.cumsum(weights, axis=1)[:, -1]
    mass = top + np.log(np.maximum(total, 1.0))
    after, everything = _rightward(group, start, end, mass)
    mirrored, before = np.lexsort((-end, group)), np.empty_like(after)
    before[mirrored] = _rightward(group, -end[mirrored], -start[mirrored], mass[mirrored])[0]
    return weights * np.exp(before + top + after - everything)[:, None]


def choose(
    spans: np.ndarray, scores: np.ndarray, repeat: np.ndarray, least: float
) -> list[tuple[int, int, float]]:
    """(row, label, probability) by row. A group's are chosen surest first, each given the others.

    A chosen label's score then falls by `repeat[group, label]`. Choosing stops at probability
    `least`.
    """
    scores, rows = scores.copy(), np.arange(len(spans))
    chosen: list[tuple[int, int, float]] = []
    while len(rows):
        chances = marginals(spans[rows], scores[rows])
        group, start, end = spans[rows].T
        # For each row, the best row of its group.
        best = np.lexsort((-chances.max(axis=1), group))[np.searchsorted(group, group)]
        label, chance = chances.argmax(axis=1)[best], chances.max(axis=1)[best]
        new = (chance > least) & (best == np.arange(len(rows)))
        chosen += zip(rows[new].tolist(), label[new].tolist(), chance[new].tolist(), strict=True)
        scores[rows, label] -= repeat[group, label]
        rows = rows[(chance > least) & ((end <= start[best]) | (start >= end[best]))]
    return sorted(chosen)


def _rightward(
    group: np.ndarray, start: np.ndarray, end: np.ndarray, mass: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the log weight of all labellings to its right, and of all of its group's.

    The rows from one on weigh onward(row) = onward(row + 1) + mass(row) × onward(row's successor).
    """
    sizes = np.bincount(group)
    # Each group is followed by a place for the empty labelling, so row r is at r + its group.
    onward, ends = np.zeros(len(group) + len(sizes)), np.cumsum(sizes)
    successor = np.searchsorted((group << 32) + start, (group << 32) + end) + group
    for back in range(1, sizes.max(initial=0) + 1):
        long_enough = np.flatnonzero(sizes >= back)
        row = ends[long_enough] - back
        place = row + long_enough
        onward[place] = np.logaddexp(onward[place + 1], mass[row] + onward[successor[row]])
    return onward[successor], onward[(ends - sizes)[group] + group]
