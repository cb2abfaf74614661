"""A log-linear model of labelled spans, with hashed features, for data too large for L-BFGS."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from srllib.core.archive import Parts
from srllib.core.parallel import cores, progress
from srllib.tagging.full import span_kernels
from srllib.tagging.full.span_kernels import Groups, Weights

# An offset that leaves a row no real chance of having no label.
CERTAIN = 40.0
_STEPS_AT_ONCE = 2000  # Python sees an interrupt between calls


class Training(NamedTuple):
    """The model is the mean of `runs` runs of AdaGrad, each on its own shuffle of the data.

    `damping` starts each sum of squared gradients, and so shrinks rare features' weights.
    Each step hides the share `dropout` of the hashed features.
    """

    rate: float = 0.1
    dense_rate: float = 1e-5
    damping: float = 1.0
    least_gradient: float = 0.005
    dropout: float = 0.0
    runs: int = 2


class SpanModel:
    """The model that `span_kernels` describes. Key k reads the first `widths[k]` dense inputs."""

    def __init__(self, keys: np.ndarray, widths: np.ndarray, bits: int) -> None:
        first_dense = np.append(0, np.cumsum(widths)).astype(np.int64)
        arrays = np.zeros(2**bits, np.float32), np.zeros(first_dense[-1], np.float32)
        self.weights = Weights(keys.astype(np.int64), first_dense, *arrays)

    def fit(
        self,
        groups: Groups,
        vectors: np.ndarray,
        passes: Callable[[np.random.Generator], np.ndarray],
        training: Training,
        seed: int = 0,
        jobs: int | None = None,
        label: str = "",
    ) -> "SpanModel":
        """`passes` draws the whole sequence of groups that one run steps through."""
        randoms = np.random.default_rng(seed).spawn(training.runs)
        orders, blank = list(map(passes, randoms)), self.weights
        rates = training.rate, training.dense_rate, training.least_gradient, training.dropout
        runs = [blank._replace(hashed=blank.hashed * 0, dense=blank.dense * 0) for _ in orders]
        damping = np.float32(training.damping)
        shapes = {"hashed": len(blank.hashed), "dense": len(blank.first_dense)}
        squares = [
            blank._replace(**{name: np.full(size, damping) for name, size in shapes.items()})
            for _ in orders
        ]

        def step(run: int, first: int) -> None:
            order = orders[run][first : first + _STEPS_AT_ONCE]
            salts = randoms[run].integers(2**30, size=len(order)) * 2 + 1
            span_kernels.descend(groups, vectors, runs[run], squares[run], order, salts, rates)

        with ThreadPoolExecutor(cores(jobs)) as pool:
            for first in progress(range(0, max(map(len, orders)), _STEPS_AT_ONCE), label):
                list(pool.map(step, range(len(runs)), [first] * len(runs)))
        # Rounded as they will be saved, so that a loaded model predicts exactly the same.
        hashed, dense = (np.mean([run[i] for run in runs], axis=0) for i in (2, 3))
        self._keep((hashed * (1 - training.dropout)).astype(np.float16), dense.astype(np.float16))
        return self

    def scores(self, groups: Groups, vectors: np.ndarray) -> list[np.ndarray]:
        """For each group, [rows, labels]."""
        flat = span_kernels.score(self._checked(groups, vectors), vectors, self.weights)
        shapes = list(zip(np.diff(groups.first_row), np.diff(groups.first_label), strict=True))
        pieces = np.split(flat, np.cumsum([rows * labels for rows, labels in shapes], dtype=int))
        return [piece.reshape(shape) for piece, shape in zip(pieces, shapes, strict=False)]

    def row_probabilities(self, groups: Groups, vectors: np.ndarray) -> np.ndarray:
        return span_kernels.row_probabilities(self._checked(groups, vectors), vectors, self.weights)

    def contributions(self, groups: Groups, vectors: np.ndarray, label: int) -> np.ndarray:
        """What each feature, and then each slot, adds to a label's score in the first row."""
        keys, first_dense, hashed, dense = self.weights
        keys, features = keys[label][keys[label] >= 0], groups.features[0].astype(np.int64)
        sparse = hashed[(features[:, None] + keys) % len(hashed)].sum(axis=1) * (features > 0)
        inputs = vectors[groups.slots[0]] * (groups.slots[0] >= 0)[:, None]
        summed = np.zeros(inputs.size)
        for key in keys:
            own = dense[first_dense[key] : first_dense[key + 1]]
            summed[: len(own)] += own
        return np.append(sparse, (summed.reshape(inputs.shape) * inputs).sum(axis=1))

    def parts(self, name: str) -> Parts:
        arrays = self.weights._asdict()
        arrays |= {part: arrays[part].astype(np.float16) for part in ("hashed", "dense")}
        return {f"{name}/{part}": array for part, array in arrays.items()}

    @classmethod
    def restore(cls, parts: Parts, name: str) -> "SpanModel":
        keys, first_dense, hashed, dense = (parts[f"{name}/{part}"] for part in Weights._fields)
        # The kernels don't check bounds.
        sound = keys.max() < len(first_dense) - 1 and (np.diff(first_dense) >= 0).all()
        if not sound or len(dense) != first_dense[-1] or len(hashed).bit_count() != 1:
            raise ValueError("its tables do not fit each other")
        model = cls(keys, np.diff(first_dense), 0)
        model._keep(hashed, dense)
        return model

    def _keep(self, hashed: np.ndarray, dense: np.ndarray) -> None:
        arrays = {"hashed": hashed.astype(np.float32), "dense": dense.astype(np.float32)}
        self.weights = self.weights._replace(**arrays)

    def _checked(self, groups: Groups, vectors: np.ndarray) -> Groups:
        if np.diff(self.weights.first_dense).max() > groups.slots.shape[1] * vectors.shape[1]:
            raise ValueError("the model was fitted on wider vectors")
        return groups


def make_groups(
    owner: np.ndarray,
    labels: Sequence[Sequence[int]],
    features: np.ndarray,
    slots: np.ndarray,
    *,
    spans: tuple[np.ndarray, np.ndarray] | None = None,
    offset: np.ndarray | float = 0.0,
    gold: np.ndarray | int = -1,
) -> Groups:
    """Groups from each row's group number, in order. Without `spans`, no two rows overlap."""
    start, end = spans or (np.arange(len(owner)), np.arange(len(owner)) + 1)
    return Groups(
        np.searchsorted(owner, np.arange(len(labels) + 1)),
        np.cumsum([0, *map(len, labels)]),
        np.array([label for own in labels for label in own], np.int64),
        start.astype(np.int32),
        end.astype(np.int32),
        np.ascontiguousarray(features, np.uint32),
        np.ascontiguousarray(slots, np.int32),
        np.full(len(owner), offset, np.float32),
        np.full(len(owner), gold, np.int32),
    )


def joined(pieces: Sequence[Groups]) -> Groups:
    """The groups of all the pieces, in order."""
    columns = list(zip(*pieces, strict=True))
    firsts = (np.cumsum(np.concatenate([[0], *map(np.diff, column)])) for column in columns[:2])
    return Groups._make([*firsts, *map(np.concatenate, columns[2:])])


def key_table(labels: Sequence[Sequence[object]], order: Sequence[object]) -> np.ndarray:
    """Each label's keys as their places in `order`, padded with -1."""
    number = {key: i for i, key in enumerate(order)}
    table = np.full((len(labels), max(map(len, labels))), -1)
    for row, keys in zip(table, labels, strict=True):
        row[: len(keys)] = [number[key] for key in keys]
    return table


def table_bits(groups: int, most: int) -> int:
    """The size of a hash table, in bits, that suits this many training groups."""
    return min(most, (groups * 256).bit_length())
