"""The orderings of K primary roles, their intervals, and the automata that read them.

An anchor is a primary role (0 to K - 1), PRED, END or START (K, K + 1 and K + 2).
"""

import functools
import itertools
from typing import NamedTuple

import numpy as np


class Automata(NamedTuple):
    """For each shape of frame, the trie of the orderings that can fit it.

    A shape is the number of arguments on each side of the predicate, capped at K.
    `bounds[left, right]` gives the trie's first node, its first node after PRED, and its end.
    A node's `parent` counts from the trie's first node, which is START. `interval` lies between
    the parent and the node. `rank` counts the primary roles before it on its side of PRED.
    `ordering` is the one that an END node completes, or -1.
    """

    bounds: np.ndarray
    parent: np.ndarray
    anchor: np.ndarray
    interval: np.ndarray
    rank: np.ndarray
    ordering: np.ndarray


def anchor_names(k: int) -> list[str]:
    return [*(f"P{role + 1}" for role in range(k)), "PRED", "END", "START"]


@functools.cache
def orderings(k: int) -> list[tuple[int, ...]]:
    """Every sequence of PRED and distinct primary roles."""
    lengths = range(1, k + 2)
    return [o for n in lengths for o in itertools.permutations(range(k + 1), n) if k in o]


@functools.cache
def intervals(k: int) -> list[tuple[int, int]]:
    """Every pair of anchors that can be neighbours."""
    pairs = (pair for o in orderings(k) for pair in itertools.pairwise((k + 2, *o, k + 1)))
    return sorted(set(pairs))


@functools.cache
def automata(k: int) -> Automata:
    ordering_of = {(k + 2, *ordering, k + 1): i for i, ordering in enumerate(orderings(k))}
    interval_of: dict[tuple[int, ...], int] = {pair: i for i, pair in enumerate(intervals(k))}
    bounds = np.zeros((k + 1, k + 1, 3), np.int64)
    nodes: list[tuple[int, ...]] = []
    for left, right in np.ndindex(k + 1, k + 1):
        paths = [p for p in ordering_of if p.index(k) - 1 <= left and p[::-1].index(k) - 1 <= right]
        prefixes = {path[:length] for path in paths for length in range(1, len(path) + 1)}
        ordered = sorted(prefixes, key=lambda prefix: (k in prefix[:-1], len(prefix), prefix))
        before = sum(k not in prefix[:-1] for prefix in ordered)
        bounds[left, right] = len(nodes), len(nodes) + before, len(nodes) + len(ordered)
        number = {prefix: i for i, prefix in enumerate(ordered)}
        nodes.append((0, k + 2, 0, 0, -1))
        for p in ordered[1:]:
            rank = len(p) - 2 - (p.index(k) if k in p[:-1] else 0)
            nodes.append((number[p[:-1]], p[-1], interval_of[p[-2:]], rank, ordering_of.get(p, -1)))
    return Automata(bounds, *np.ascontiguousarray(np.array(nodes).T))
