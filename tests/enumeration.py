"""Algorithm 1, read literally, for the tests that check the kernels against it."""

from srllib.induction.fast import kernels
from srllib.induction.fast.automata import intervals, orderings


def events(roles, left, types, voice, k):
    """The (table, index) of each draw that generates a sequence; None if none can."""
    pred, end, start = k, k + 1, k + 2
    items = [role if role < k else ("secondary", role - k) for role in roles]
    items = [*items[:left], pred, *items[left:]]
    ordering = tuple(item for item in items if isinstance(item, int))
    if len(set(ordering)) < len(ordering):
        return None
    draws = [("order", (0, voice, orderings(k).index(ordering)))]
    draws += [("emission", pair) for pair in zip(types, roles, strict=True)]
    anchor, inside = start, []
    for item in [*items, end]:
        if not isinstance(item, int):
            inside.append(item[1])
            continue
        interval = intervals(k).index((anchor, item))
        for n, role in enumerate(inside):
            draws.append(("stop", (0, interval, min(n, 1), kernels.CONTINUE)))
            draws.append(("secondary", (0, interval, role)))
        draws.append(("stop", (0, interval, min(len(inside), 1), kernels.STOP)))
        anchor, inside = item, []
    return draws
