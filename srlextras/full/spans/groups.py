"""The decisions that a span model makes, and its weights, as flat arrays.

A *group* is one decision: its rows are candidate spans, each of which takes one of the group's
labels or none, and no two labelled rows overlap. A label's score is the sum of its *keys'* scores,
so labels that have a key in common share weights:

    score(row, key) = Σ_feature hashed[(feature + key) mod size] + dense[key] · vectors(row)
    P(labelling) ∝ exp Σ_labelled rows (offset(row) + Σ_keys of its label score(row, key))
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class Groups(NamedTuple):
    """Group g has the rows from `first_row[g]`, sorted by start, and labels from `first_label[g]`.

    `features` [rows, templates] holds hashes, with 0 for none. `slots` [rows, slots] holds rows
    of the vectors, with -1 for none. `gold` is the place of a row's label in its group, or -1.
    """

    first_row: np.ndarray
    first_label: np.ndarray
    labels: np.ndarray
    start: np.ndarray
    end: np.ndarray
    features: np.ndarray
    slots: np.ndarray
    offset: np.ndarray
    gold: np.ndarray

    def spans(self) -> np.ndarray:
        """Rows of (group, start, end)."""
        group = np.repeat(np.arange(len(self.first_row) - 1), np.diff(self.first_row))
        return np.column_stack([group, self.start, self.end])


class SpanWeights(NamedTuple):
    """`keys` [labels, most keys] is padded with -1. Key k owns `dense[first_dense[k]:]`."""

    keys: np.ndarray
    first_dense: np.ndarray
    hashed: np.ndarray
    dense: np.ndarray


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
