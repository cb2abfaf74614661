"""The orderings, intervals and prior of Garg and Henderson's model, for both engines of EM."""

from functools import cache
from itertools import pairwise, permutations, product


def primary_roles(k: int) -> list[str]:
    return [f"P{role + 1}" for role in range(k)]


@cache
def orderings(k: int) -> list[tuple[str, ...]]:
    """PRED and any of the primary roles, in any order: 11 ways for K = 2, and 261 for K = 4."""
    anchors = [*primary_roles(k), "PRED"]
    sequences = (sequence for n in range(1, k + 2) for sequence in permutations(anchors, n))
    return [("START", *sequence, "END") for sequence in sequences if "PRED" in sequence]


@cache
def intervals(k: int) -> list[tuple[str, str]]:
    """The pairs that are neighbours in some ordering."""
    anchors = [*primary_roles(k), "PRED"]
    neighbours = {pair for ordering in orderings(k) for pair in pairwise(ordering)}
    return [pair for pair in product([*anchors, "START"], [*anchors, "END"]) if pair in neighbours]


def pseudo_count(prior: float, per: str, values: int) -> float:
    """What each value of a distribution gets of a prior per "value", or per "distribution"."""
    return float(prior) if per == "value" else prior / values
