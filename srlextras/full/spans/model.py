"""A log-linear model of labelled spans, with hashed features, for data too large for L-BFGS."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from srlextras.full.spans.groups import Groups, SpanWeights
from srlextras.full.spans.packing import packed, unpacked
from srllib.core.archive import Parts
from srllib.core.parallel import cores, progress

# An offset that leaves a row no real chance of having no label.
CERTAIN = 40.0
_STEPS_AT_ONCE = 2000  # a kernel cannot be interrupted
# Fewer are scored by NumPy, so that a first short text waits for no compiler.
GROUPS_WORTH_COMPILING = 300
TEXT_REPEATS = 2
# With little data, more passes are needed before the weights settle.
LEAST_STEPS = 3000
MOST_PASSES = 40
# The model is the mean of this many runs of AdaGrad, each on its own shuffle of the data.
RUNS = 2
LEAST_GRADIENT = 0.005


class Training(NamedTuple):
    """The settings of AdaGrad for one stage.

    `damping` starts each sum of squared gradients, and so shrinks rare features' weights.
    Each step hides the share `dropout` of the hashed features.
    """

    rate: float = 0.1
    dense_rate: float = 1e-5
    damping: float = 1.0
    dropout: float = 0.0
    passes: int = 3


class SpanModel:
    """The model that `groups` describes. Key k reads the first `widths[k]` dense inputs.

    The hashed and the dense weights count in units of `steps`, which `round` makes coarse.
    """

    def __init__(self, keys: np.ndarray, widths: np.ndarray, bits: int) -> None:
        first_dense = np.append(0, np.cumsum(widths)).astype(np.int64)
        arrays = np.zeros(2**bits, np.float32), np.zeros(first_dense[-1], np.float32)
        self.weights = SpanWeights(keys.astype(np.int64), first_dense, *arrays)
        self.steps = [1.0, 1.0]

    def fit(
        self,
        groups: Groups,
        vectors: np.ndarray,
        is_exemplar: np.ndarray,
        training: Training,
        seed: int,
        jobs: int | None,
        label: str,
    ) -> None:
        """`is_exemplar` has a flag for each group."""
        from srlextras.full.spans.kernels import descend

        randoms = np.random.default_rng(seed).spawn(RUNS)
        orders, blank = [_schedule(is_exemplar, training.passes, r) for r in randoms], self.weights
        rates = training.rate, training.dense_rate, LEAST_GRADIENT, training.dropout
        damping, stopped = np.float32(training.damping), threading.Event()
        shapes = {"hashed": len(blank.hashed), "dense": len(blank.first_dense)}

        def run_once(order: np.ndarray, random: np.random.Generator) -> SpanWeights:
            weights = blank._replace(hashed=blank.hashed * 0, dense=blank.dense * 0)
            squares = blank._replace(**{name: np.full(n, damping) for name, n in shapes.items()})
            for first in range(0, len(order), _STEPS_AT_ONCE):
                if stopped.is_set():
                    break
                steps = order[first : first + _STEPS_AT_ONCE]
                salts = random.integers(2**30, size=len(steps)) * 2 + 1
                descend(groups, vectors, weights, squares, steps, salts, rates)
                bar.update(len(steps))
            return weights

        bar = progress(label=label, total=sum(map(len, orders)), unit=" steps")
        with bar, ThreadPoolExecutor(cores(jobs)) as pool:
            try:
                runs = list(pool.map(run_once, orders, randoms))
            finally:
                stopped.set()  # or an interrupt would wait for the runs to end
        hashed, dense = (np.divide(sum(run[i] for run in runs), RUNS) for i in (2, 3))
        # Rounded as they will be saved, so that a loaded model predicts exactly the same.
        means = hashed * (1 - training.dropout), dense
        rounded = (mean.astype(np.float16).astype(np.float32) for mean in means)
        self.weights = SpanWeights(*blank[:2], *rounded)

    def scores(self, groups: Groups, vectors: np.ndarray) -> np.ndarray:
        """[rows, most labels of a group], with -inf where a row's group has fewer."""
        sizes = np.diff(groups.first_label)
        sums = np.zeros((2, len(groups.start), sizes.max(initial=1)))
        if len(sizes) >= GROUPS_WORTH_COMPILING:
            from srlextras.full.spans.kernels import add_up

            zero = np.int32(0) if self.weights.dense.dtype == np.int16 else 0.0
            add_up(groups, vectors, self.weights, zero, sums)
        else:
            choices = np.split(groups.labels, groups.first_label[1:-1])
            for (low, high), labels in zip(pairwise(groups.first_row), choices, strict=False):
                rows = slice(low, high)
                inputs = _inputs(vectors, groups.slots[rows])
                sums[:, rows, : len(labels)] = self._sums(groups.features[rows], inputs, labels)
        scores = sums[0] * self.steps[0] + sums[1] * self.steps[1] + groups.offset[:, None]
        size_of_row = np.repeat(sizes, np.diff(groups.first_row))
        return np.where(np.arange(sums.shape[2]) < size_of_row[:, None], scores, -np.inf)

    def contributions(self, groups: Groups, vectors: np.ndarray, label: int) -> np.ndarray:
        """What each feature, and then each slot, adds to a label's score in the first row."""
        features, slots = groups.features[0], groups.slots[0]
        alone = np.eye(len(features) + len(slots), dtype=bool)
        inputs = _inputs(vectors, np.where(alone[:, len(features) :], slots, -1))
        sums = self._sums(alone[:, : len(features)] * features, inputs, np.array([label]))
        return self.steps @ sums[:, :, 0]

    def round(self, steps: Sequence[float]) -> None:
        """Put the hashed and the dense weights on grids, on which they are saved small."""
        scaled = zip(self.weights[2:], np.divide(self.steps, steps).tolist(), strict=True)
        grids = (np.rint(weights * scale).astype(np.int16) for weights, scale in scaled)
        self.weights, self.steps = SpanWeights(*self.weights[:2], *grids), list(steps)

    def parts(self, name: str) -> Parts:
        parts: Parts = self.weights._asdict()
        if self.weights.hashed.dtype == np.int16:
            parts |= {part: packed(parts[part]) for part in ("hashed", "dense")}
            parts["steps"] = self.steps
        else:
            parts |= {part: parts[part].astype(np.float16) for part in ("hashed", "dense")}
        return {f"{name}/{part}": value for part, value in parts.items()}

    @classmethod
    def restore(cls, parts: Parts, name: str) -> "SpanModel":
        keys, first_dense, hashed, dense = (parts[f"{name}/{part}"] for part in SpanWeights._fields)
        model = cls(keys, np.zeros(0), 0)
        if steps := parts.get(f"{name}/steps"):
            model.steps, hashed, dense = steps, unpacked(hashed), unpacked(dense)
        else:
            hashed, dense = hashed.astype(np.float32), dense.astype(np.float32)
        sound = keys.max() < len(first_dense) - 1 and (np.diff(first_dense) >= 0).all()
        if not sound or len(dense) != first_dense[-1] or len(hashed).bit_count() != 1:
            raise ValueError("its tables do not fit each other")
        model.weights = SpanWeights(model.weights.keys, first_dense, hashed, dense)
        return model

    def _sums(self, features: np.ndarray, inputs: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """[2, rows, labels]: the hashed and the dense part of one group's scores, in steps.

        Weights and vectors have so few digits that float64 adds them exactly. So a score depends
        neither on the order of the additions nor on the processor.
        """
        table, first_dense, hashed, dense = self.weights
        keys = np.setdiff1d(table[labels], -1)
        found = hashed[(features[:, :, None] + keys) & (len(hashed) - 1)]
        sums = np.zeros((2, len(features), len(keys)))
        sums[0] = found.sum(axis=1, dtype=float, where=features[:, :, None] > 0)
        for k, key in enumerate(keys):
            own = dense[first_dense[key] : first_dense[key + 1]]
            sums[1, :, k] = inputs[:, : len(own)] @ own
        return sums @ (table[labels][:, :, None] == keys).sum(axis=1).T


def _inputs(vectors: np.ndarray, slots: np.ndarray) -> np.ndarray:
    """The vectors of each row's slots, side by side."""
    chosen = vectors[slots]
    chosen[slots < 0] = 0
    return chosen.reshape(len(slots), slots.shape[1] * vectors.shape[1]).astype(float)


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


def _schedule(is_exemplar: np.ndarray, passes: int, random: np.random.Generator) -> np.ndarray:
    """Shuffled passes over both sources, and a last one over the running text alone."""
    text, exemplars = np.flatnonzero(~is_exemplar), np.flatnonzero(is_exemplar)
    mixed = np.concatenate([exemplars, *[text] * (TEXT_REPEATS if len(exemplars) else 1)])
    passes = max(passes, min(MOST_PASSES, LEAST_STEPS // max(len(mixed), 1)))
    return np.concatenate([random.permutation(rows) for rows in [*[mixed] * passes, text]])
