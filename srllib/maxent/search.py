"""Viterbi search for the most probable label sequences of a maximum-entropy Markov model."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np


class Path(NamedTuple):
    """Labels, the log probability of each given those before it, and the total with the bonus."""

    labels: list[int]
    steps: list[float]
    score: float


def n_best(scores: Callable[[int], np.ndarray], bonus: np.ndarray, n: int = 1) -> list[Path]:
    """The `n` best sequences, best first.

    `scores(position)` has an axis for each earlier label that is remembered, oldest first, and one
    for the label there. `bonus` [positions, labels] is added after normalising; -inf forbids.
    """
    size, order = bonus.shape[1], scores(len(bonus) - 1).ndim - 1
    # A state is the last labels, as the digits of a number. Each keeps its n best totals.
    best = np.zeros((1, 1))
    pointers = []
    for position in range(len(bonus)):
        steps = _log_softmax(scores(position).reshape(-1, size))
        totals = best[:, None, :] + (steps + bonus[position])[:, :, None]
        # Once the history is full, its oldest label is forgotten and those states merge.
        merged = size if position >= order else 1
        totals = totals.reshape(merged, -1, best.shape[1]).swapaxes(0, 1)
        totals = totals.reshape(len(totals), -1)
        if n == 1:
            kept = totals.argmax(axis=1)[:, None]
        else:
            kept = np.argsort(-totals, axis=1, kind="stable")[:, :n]
        pointers.append((kept, best.shape[1]))
        best = totals[np.arange(len(totals))[:, None], kept]
    paths = []
    for end in np.argsort(-best, axis=None, kind="stable")[:n].tolist():
        state, rank = divmod(end, best.shape[1])
        total, labels = best[state, rank], []
        for kept, ranks in reversed(pointers):
            oldest, rank = divmod(int(kept[state, rank]), ranks)
            state, label = divmod(oldest * len(kept) + state, size)
            labels.append(label)
        if total > -np.inf:
            paths.append(Path(labels[::-1], _steps(scores, labels[::-1]), float(total)))
    return paths


def _steps(scores: Callable[[int], np.ndarray], labels: list[int]) -> list[float]:
    tables = enumerate(map(scores, range(len(labels))))
    rows = [table[tuple(labels[i + 1 - table.ndim : i])].copy() for i, table in tables]
    return _log_softmax(np.array(rows))[np.arange(len(labels)), labels].tolist()


def _log_softmax(scores: np.ndarray) -> np.ndarray:
    # SciPy's own spends most of its time on checks, at these sizes.
    scores = scores - scores.max(axis=1, keepdims=True)
    return scores - np.log(np.exp(scores).sum(axis=1, keepdims=True))
