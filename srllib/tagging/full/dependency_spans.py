"""Candidate spans around a target, and paths to it, from dependency trees held in arrays."""

from typing import NamedTuple

import numba
import numpy as np

kernel = numba.njit(cache=True, nogil=True)

NEAR_TOKENS = 3
# With more, a long list's members would make a quadratic number of spans.
MOST_EDGES = 10


class Forest(NamedTuple):
    """Token t has the subtree from `left[t]` up to `right[t]`, and the sentence `low` to `high`.

    `is_mark` is true of commas and stops, at which no span begins or ends.
    """

    head: np.ndarray
    depth: np.ndarray
    left: np.ndarray
    right: np.ndarray
    low: np.ndarray
    high: np.ndarray
    is_mark: np.ndarray


@kernel
def subtrees(head: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each token's depth, and the ends of its subtree."""
    depth, left = np.zeros(len(head), np.int64), np.arange(len(head))
    right = left + 1
    for token in range(len(head)):
        above = token
        while head[above] != above:
            above = head[above]
            depth[token] += 1
            left[above], right[above] = min(left[above], token), max(right[above], token + 1)
    return depth, left, right


@kernel
def candidate_spans(trees: Forest, targets: np.ndarray) -> np.ndarray:
    """Sorted rows of (target's number, start, end). A target is (head token, start, end)."""
    found = []
    for number, (target, first, last) in enumerate(targets):
        low, high = trees.low[target], trees.high[target]
        size = high - low + 1
        codes = [(first - low) * size + last - low]
        for token in _near(trees, target, first, last):
            starts, ends = _edges(trees, token, first, last)
            for start in starts:
                for end in ends:
                    left, right = start, end
                    while left < right and trees.is_mark[left]:
                        left += 1
                    while left < right and trees.is_mark[right - 1]:
                        right -= 1
                    if left < right and (token == target or right <= first or left >= last):
                        codes.append((left - low) * size + right - low)
        for code in np.unique(np.array(codes)):
            found.append((number, low + code // size, low + code % size))
    result = np.empty((len(found), 3), np.int64)
    for i, row in enumerate(found):
        result[i, 0], result[i, 1], result[i, 2] = row
    return result


@kernel
def _near(trees: Forest, target: int, first: int, last: int) -> list[int]:
    """The tokens that are at most two steps below the target's way to the root, or beside it."""
    low, high, head = trees.low[target], trees.high[target], trees.head
    above = np.zeros(high - low, np.bool_)
    while not above[target - low]:
        above[target - low], target = True, head[target]
    return [
        token
        for token in range(low, high)
        if not trees.is_mark[token]
        and (above[head[head[token]] - low] or first - NEAR_TOKENS <= token < last + NEAR_TOKENS)
    ]


@kernel
def _edges(trees: Forest, token: int, first: int, last: int) -> tuple[list[int], list[int]]:
    """Where a span that this token heads may start and end."""
    head, left, right = trees.head, trees.left, trees.right
    starts, ends = [token, left[token]], [token + 1, right[token]]
    if left[token] < last <= token:
        starts.append(last)
    if token < first < right[token]:
        ends.append(first)
    # The parser often attaches a phrase one level too high...
    for other in range(right[token], trees.high[token]):
        if head[other] == head[token] != other:
            if left[other] == right[token]:
                ends.append(right[other])
            break
    for other in range(token - 1, left[token] - 1, -1):
        if head[other] == token and len(starts) < MOST_EDGES:
            starts.append(left[other])
    for other in range(token + 1, right[token]):
        if head[other] == token and len(ends) < MOST_EDGES:
            ends.append(right[other])
    # ...or too low, on the right edge of the phrase before it.
    for other in range(token + 1, right[token]):
        if right[other] == right[token] and token < head[other] < other and len(ends) < MOST_EDGES:
            ends.append(left[other])
    return starts, ends


@kernel
def span_structure(trees: Forest, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """Seven rows with a column for each span; -1 stands for no token.

    They are its head; the number of its tokens with a head outside; its head's nearest children
    outside it on each side; its outermost children inside; and the number of marks within.
    """
    result = np.full((7, len(start)), -1)
    for i in range(len(start)):
        top, tops, marks = start[i], 0, 0
        for token in range(start[i], end[i]):
            marks += trees.is_mark[token]
            tops += trees.head[token] == token or not start[i] <= trees.head[token] < end[i]
            if trees.depth[token] < trees.depth[top]:
                top = token
        result[0, i], result[1, i], result[6, i] = top, tops, marks
        for token in range(trees.left[top], trees.right[top]):
            if trees.head[token] != top or token == top or trees.is_mark[token]:
                continue
            if token < start[i]:
                result[2, i] = token
            elif token >= end[i]:
                result[3, i] = token
                break
            elif token > top:
                result[5, i] = token
            elif result[4, i] < 0:
                result[4, i] = token
    return result


@kernel
def paths(
    trees: Forest, labels: np.ndarray, source: np.ndarray, target: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each pair of tokens, a hash of each column of `labels` along their path.

    A label of 0 is passed over. Also returns, in four rows, the lowest common ancestor, the steps
    to it from each end, and the token below it on the target's side.
    """
    hashes = np.zeros((labels.shape[1], len(source)), np.int64)
    shape = np.zeros((4, len(source)), np.int64)
    for i in range(len(source)):
        a, b, below = source[i], target[i], -1
        up, down = np.zeros(labels.shape[1], np.int64), np.zeros(labels.shape[1], np.int64)
        while a != b and trees.depth[a] + trees.depth[b] > 0:
            if trees.depth[a] >= trees.depth[b]:
                token, a, side = a, trees.head[a], up
                shape[1, i] += 1
            else:
                token, below, b, side = b, b, trees.head[b], down
                shape[2, i] += 1
            for column in range(len(side)):
                if labels[token, column]:
                    side[column] = side[column] * 1000003 + labels[token, column]
        shape[0, i], shape[3, i] = b, below
        for column in range(len(up)):
            hashes[column, i] = up[column] * 998244353 + down[column] * 7
    return hashes, shape
