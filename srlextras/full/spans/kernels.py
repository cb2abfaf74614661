"""Training's loop and the scoring of many groups, compiled.

The kernels share this file so that numba's cache notices any change.
"""

from typing import Any

import numpy as np

from srlextras.full.spans.groups import Groups, SpanWeights
from srllib.core.jit import jit

kernel = jit(fastmath={"reassoc", "contract"}, error_model="numpy")


@kernel
def marginals(start: np.ndarray, end: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """`labellings.marginals` for one group."""
    rows = len(scores)
    result, mass = np.zeros(scores.shape), np.full(rows, -np.inf)
    if not scores.size:
        return result
    for row in range(rows):
        top = scores[row].max()
        if top > -np.inf:
            total = 0.0
            for label in range(scores.shape[1]):
                result[row, label] = np.exp(scores[row, label] - top)
                total += result[row, label]
            result[row] /= total
            mass[row] = top + np.log(total)
    base = start[0]
    length = end.max() - base
    before, after = np.full(length + 1, -np.inf), np.zeros(length + 1)
    before[0], row = 0.0, 0
    for position in range(length):
        while row < rows and start[row] - base == position:
            stop = end[row] - base
            before[stop] = np.logaddexp(before[stop], before[position] + mass[row])
            row += 1
        before[position + 1] = np.logaddexp(before[position + 1], before[position])
    for position in range(length - 1, -1, -1):
        after[position] = after[position + 1]
        while row > 0 and start[row - 1] - base == position:
            row -= 1
            onward = mass[row] + after[end[row] - base]
            after[position] = np.logaddexp(after[position], onward)
            result[row] *= np.exp(before[position] + onward - before[length])
    return result


@kernel
def descend(
    groups: Groups,
    vectors: np.ndarray,
    weights: SpanWeights,
    squares: SpanWeights,
    order: np.ndarray,
    salts: np.ndarray,
    rates: tuple[float, float, float, float],
) -> None:
    """An AdaGrad step on the log loss of each group of `order`.

    `squares` sums squared gradients, for each hashed weight and for each key's dense weights.
    `rates` holds the step sizes of those two, the least gradient that is worth a step, and the
    share of features that each step drops. The step's entry in `salts` decides which.
    """
    mask = np.uint32(len(weights.hashed) - 1)
    for g, salt in zip(order, salts):  # noqa: B905 (numba's zip has no strict)
        low, high = groups.first_row[g], groups.first_row[g + 1]
        features = groups.features[low:high].copy()
        features *= ((features * salt) & 0xFFFFFFFF) >= rates[3] * 2**32
        scores, keys, places, inputs = _forward(groups, vectors, weights, g, features)
        errors = marginals(groups.start[low:high], groups.end[low:high], scores)
        by_key = np.zeros(len(keys) + 1, np.float32)
        for row in range(high - low):
            if groups.gold[low + row] >= 0:
                errors[row, groups.gold[low + row]] -= 1.0
            by_key[:] = 0.0
            for label in range(len(places)):
                for place in places[label]:
                    by_key[place] += errors[row, label]
            for k in range(len(keys)):
                key, error = keys[k], by_key[k]
                if abs(error) <= rates[2]:
                    continue
                for feature in features[row]:
                    if feature:
                        at = (feature + key) & mask
                        squares.hashed[at] += error * error
                        weights.hashed[at] -= rates[0] * error / np.sqrt(squares.hashed[at])
                squares.dense[key] += error * error
                step = np.float32(rates[1] * error / np.sqrt(squares.dense[key]))
                own = weights.dense[weights.first_dense[key] : weights.first_dense[key + 1]]
                given = inputs[row]
                for i in range(len(own)):
                    own[i] -= step * given[i]


@kernel
def _forward(
    groups: Groups, vectors: np.ndarray, weights: SpanWeights, g: int, features: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The group's scores, its distinct keys, each label's places among them, and dense inputs."""
    low, rows = groups.first_row[g], groups.first_row[g + 1] - groups.first_row[g]
    table = weights.keys[groups.labels[groups.first_label[g] : groups.first_label[g + 1]]]
    distinct = np.unique(table)
    distinct = distinct[distinct >= 0]
    places = np.where(table < 0, len(distinct), np.searchsorted(distinct, table))
    keys, width = distinct.astype(np.uint32), vectors.shape[1]

    inputs = np.zeros((rows, groups.slots.shape[1] * width), np.float32)
    by_key = np.zeros((rows, len(keys) + 1), np.float32)
    mask = np.uint32(len(weights.hashed) - 1)
    for row in range(rows):
        sums = by_key[row]
        for feature in features[row]:
            if feature:
                for k in range(len(keys)):
                    sums[k] += weights.hashed[(feature + keys[k]) & mask]
        for slot in range(groups.slots.shape[1] if width else 0):
            if groups.slots[low + row, slot] >= 0:
                source, into = vectors[groups.slots[low + row, slot]], inputs[row, slot * width :]
                for i in range(width):
                    into[i] = source[i]
    for k in range(len(keys) if width else 0):
        own = weights.dense[weights.first_dense[keys[k]] : weights.first_dense[keys[k] + 1]]
        for row in range(rows):
            given, total = inputs[row], np.float32(0.0)
            for i in range(len(own)):
                total += own[i] * given[i]
            by_key[row, k] += total

    scores = np.empty((rows, len(places)))
    for row in range(rows):
        for label in range(len(places)):
            scores[row, label] = groups.offset[low + row]
            for k in range(places.shape[1]):
                scores[row, label] += by_key[row, places[label, k]]
    return scores, keys, places, inputs


@kernel
def add_up(
    groups: Groups, vectors: np.ndarray, weights: SpanWeights, zero: Any, sums: np.ndarray
) -> None:
    """`SpanModel._sums` of every group, into `sums`. `zero` has the type to add products in."""
    width = vectors.shape[1]
    slots = groups.slots.shape[1] if width else 0
    # The group's distinct keys are `keys[1:count]`. The padding, -1, keeps place 0.
    place = np.zeros(len(weights.first_dense), np.uint32)
    keys = np.zeros(len(weights.first_dense), np.uint32)
    for g in range(len(groups.first_row) - 1):
        labels, count = groups.labels[groups.first_label[g] : groups.first_label[g + 1]], 1
        for label in labels:
            for key in weights.keys[label]:
                if key >= 0 and not place[key]:
                    place[key], keys[count], count = count, key, count + 1
        # A row often has a token in the same slot as the row before, whose products then stay.
        held, products = np.full(slots, -1), np.zeros((slots, count))
        hashed, dense = np.zeros(count), np.zeros(count)
        for row in range(groups.first_row[g], groups.first_row[g + 1]):
            features = groups.features[row]
            for k in range(1, count):
                hashed[k], dense[k] = _hashed_sum(weights.hashed, features, keys[k], zero), 0
            for slot in range(slots):
                token = groups.slots[row, slot]
                if token < 0:
                    continue
                for k in range(1, count):
                    first = weights.first_dense[keys[k]] + slot * width
                    if token != held[slot] and first < weights.first_dense[keys[k] + 1]:
                        products[slot, k] = _product(weights.dense[first:], vectors[token], zero)
                    dense[k] += products[slot, k]
                held[slot] = token
            for i in range(len(labels)):
                for key in weights.keys[labels[i]]:
                    sums[0, row, i] += hashed[place[key]]
                    sums[1, row, i] += dense[place[key]]
        for k in range(1, count):
            place[keys[k]] = 0


@kernel
def _hashed_sum(weights: np.ndarray, features: np.ndarray, key: int, total: Any) -> Any:
    # With no branch in the loop, the processor waits for many of these scattered weights at once.
    mask = np.uint32(len(weights) - 1)
    for i in range(len(features)):
        weight = weights[np.uint32((features[i] + key) & mask)]
        total = type(total)(total + weight * (features[i] > 0))
    return total


@kernel
def _product(weights: np.ndarray, vector: np.ndarray, total: Any) -> Any:
    # numba would widen integers to 64 bits, which the processor multiplies far more slowly.
    for i in range(len(vector)):
        total = type(total)(total + type(total)(weights[i]) * vector[i])
    return total
