"""The automaton that reads a side of a frame, made from the orderings and intervals of `terms`.

An ordering joins two *halves*: its primary roles on the left of PRED, and those on the right.
"""

import functools
import itertools
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from srllib.induction.terms import intervals, orderings, primary_roles

# A half is the half `before` it and one more `role`. Its `entry` is the interval that ends at that
# role. Its `exit` runs from there to the end of the side, which is PRED or END.
HALF = np.dtype([(name, np.uint32) for name in ("before", "role", "entry", "exit")])
JOIN = np.dtype([(name, np.uint32) for name in ("ordering", "left", "right")])


class Automata(NamedTuple):
    """`halves[side]` is sorted by length, and n arguments can fill its first `within[n]`.

    A frame's *shape* is (K + 1) × its left arguments + its right ones, each capped at K. The
    orderings that fit shape s are `joins[first_join[s] : first_join[s + 1]]`.
    """

    halves: np.ndarray
    within: np.ndarray
    joins: np.ndarray
    first_join: np.ndarray


@functools.cache
def automata(k: int) -> Automata:
    roles = primary_roles(k)
    halves = [half for n in range(k + 1) for half in itertools.permutations(roles, n)]
    number = {half: i for i, half in enumerate(halves)}
    # If no ordering has a pair, no frame is joined through it, and any number will do.
    interval = defaultdict(int, {pair: i for i, pair in enumerate(intervals(k))})
    table = np.zeros((2, len(halves)), HALF)
    for side, (opening, closing) in enumerate([("START", "PRED"), ("PRED", "END")]):
        table[side, 0]["exit"] = interval[opening, closing]
        for i, half in enumerate(halves[1:], 1):
            previous, role = (opening, *half)[-2:]
            entry, exit_ = interval[previous, role], interval[role, closing]
            table[side, i] = number[half[:-1]], roles.index(role), entry, exit_
    within = np.cumsum(np.bincount([len(half) for half in halves]))

    splits = [(o[1 : o.index("PRED")], o[o.index("PRED") + 1 : -1]) for o in orderings(k)]
    every = [(i, number[left], number[right]) for i, (left, right) in enumerate(splits)]
    joins = np.array(every, JOIN)
    by_shape = [
        joins[(joins["left"] < left) & (joins["right"] < right)]
        for left, right in itertools.product(within, repeat=2)
    ]
    return Automata(table, within, np.concatenate(by_shape), np.cumsum([0, *map(len, by_shape)]))


@functools.cache
def open_intervals(k: int) -> np.ndarray:
    """As bits, the intervals that an argument can be in: [side, arguments before it, is last]."""
    halves, within, _, _ = automata(k)
    bits = np.zeros((2, k + 1, 2), np.int64)
    for side, earlier in np.ndindex(2, k + 1):
        exits = set(halves[side, : within[earlier]]["exit"].tolist())
        entries = set(halves[side, 1 : within[min(earlier + 1, k)]]["entry"].tolist())
        bits[side, earlier] = [sum(1 << i for i in found) for found in (exits | entries, exits)]
    return bits
