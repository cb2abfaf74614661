"""Frames as integer arrays, cut into batches of whole verbs that threads can share out."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from srllib.induction.fast.kernels import Frames

# Batches don't depend on the number of threads, so neither do sums over them.
BATCH_ARGUMENTS = 20_000


class Observations(NamedTuple):
    """All that an ordering model sees of a corpus.

    Each predicate has a `verb` and a `voice`. Each argument has its `predicate`, is `left` of it
    or not, and has `values` (a column for each feature; -1 if unknown). Its `start` is a row of
    `affinities`, its starting weight under each role. Its `vector` is a row of `vectors`.
    """

    verb: np.ndarray
    voice: np.ndarray
    predicate: np.ndarray
    left: np.ndarray
    values: np.ndarray
    start: np.ndarray
    vector: np.ndarray
    affinities: np.ndarray
    vectors: np.ndarray


@dataclass
class Batch:
    """The frames of some verbs. Arguments of a verb that look alike are one *type*.

    A *cell* is a verb with a feature value, and `type_cells` gives each type's cell for each
    feature. `type_vectors` has each type's word vector in its verb's columns. The matrix `totals`
    sums over types: by verb, then by column of `type_vectors`, then by cell. `predicates` and
    `arguments` are the corpus's rows; `frame_of` and `slot_of` give their places in `frames`.
    """

    verbs: np.ndarray
    frames: Frames
    type_affinity: np.ndarray
    type_vectors: sparse.csr_array
    type_cells: np.ndarray
    cell_verb: np.ndarray
    cell_value: np.ndarray
    totals: sparse.csr_array
    predicates: np.ndarray
    frame_of: np.ndarray
    arguments: np.ndarray
    slot_of: np.ndarray


def verb_groups(seen: Observations) -> list[tuple[np.ndarray, np.ndarray]]:
    """The rows of the predicates and of the arguments of each batch."""
    sizes = np.bincount(seen.verb, 1 + np.bincount(seen.predicate, minlength=len(seen.verb)))
    largest_first = np.argsort(-sizes, kind="stable")
    # A verb's tables cost time too, however few its arguments.
    cost = sizes[largest_first] + 20
    count = 2 * int(np.ceil(cost.sum() / (2 * BATCH_ARGUMENTS)))
    group = np.empty(len(sizes), np.int16)
    group[largest_first] = (np.cumsum(cost) - cost) * count // cost.sum()
    rows = []
    for owner in (group[seen.verb], group[seen.verb[seen.predicate]]):
        ends = np.cumsum(np.bincount(owner, minlength=count))
        rows.append(np.split(np.argsort(owner, kind="stable"), ends[:-1]))
    return [pair for pair in zip(*rows, strict=True) if len(pair[0])]


def make_batch(rows: tuple[np.ndarray, np.ndarray], seen: Observations) -> Batch:
    predicates, arguments = rows
    verbs, verb = np.unique(seen.verb[predicates], return_inverse=True)
    owner = np.searchsorted(predicates, seen.predicate[arguments])
    values, start, vector = seen.values[arguments], seen.start[arguments], seen.vector[arguments]
    type_of, example = _distinct(verb[owner], *(values.T + 1), start, vector + 1)
    type_verb = verb[owner[example]]

    sizes = np.bincount(owner, minlength=len(predicates))
    first = np.cumsum(sizes) - sizes
    left = np.bincount(owner, seen.left[arguments], len(predicates)).astype(np.int64)
    sequence = np.zeros(len(predicates), np.int64)
    for position in range(sizes.max()):
        longer = np.flatnonzero(sizes > position)
        pairs = sequence[longer] * len(example) + type_of[first[longer] + position]
        sequence[longer] = pd.factorize(pairs)[0]
    voice = seen.voice[predicates].astype(np.int64)
    frame_of, kept = _distinct(left, sizes, verb, voice, sequence)
    first_argument = np.append(0, np.cumsum(sizes[kept]))
    slot_of = first_argument[frame_of[owner]] + np.arange(len(owner)) - first[owner]
    types = np.zeros(first_argument[-1], np.int64)
    types[slot_of] = type_of
    weight = np.bincount(frame_of).astype(float)
    frames = Frames(type_verb, first_argument, types, left[kept], verb[kept], voice[kept], weight)

    known, feature = np.nonzero(values[example] >= 0)
    known_values = values[example][known, feature]
    cell_of, cells = _distinct(type_verb[known], known_values)
    type_cells = np.full((len(example), values.shape[1]), -1)
    type_cells[known, feature] = cell_of
    type_vectors = _in_verb_columns(seen.vectors[vector[example]], type_verb, len(verbs))
    by_verb = _in_verb_columns(np.ones((len(example), 1)), type_verb, len(verbs))
    by_cell = sparse.csr_array((np.ones(len(known)), (cell_of, known)), (len(cells), len(example)))
    return Batch(
        verbs,
        frames,
        seen.affinities[start[example]],
        type_vectors,
        type_cells,
        type_verb[known[cells]],
        known_values[cells],
        sparse.vstack([by_verb.T, type_vectors.T, by_cell], "csr"),
        predicates,
        frame_of,
        arguments,
        slot_of,
    )


def _in_verb_columns(rows: np.ndarray, verb: np.ndarray, verbs: int) -> sparse.csr_array:
    row, column = np.nonzero(rows)
    places = row, verb[row] * rows.shape[1] + column
    return sparse.csr_array((rows[row, column], places), (len(rows), verbs * rows.shape[1]))


def _distinct(*columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Number the distinct rows in sorted order. Return each row's number, and a row of each."""
    key = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        if key.max(initial=0) > 2**30:
            key = np.unique(key, return_inverse=True)[1]
        key = key * (int(column.max(initial=0)) + 1) + column
    _, example, number = np.unique(key, return_index=True, return_inverse=True)
    return number, example
