"""Algorithm 1, read literally: every role sequence of a frame, with the draws that make it."""

import itertools

import numpy as np

from srllib.induction.ordering import CONTINUE, STOP, intervals, orderings


def draws(roles, left, voice, k):
    """The (table, index) of each draw that generates a sequence of roles; None if none can."""
    items = [f"P{role + 1}" if role < k else role - k for role in roles]
    items = ["START", *items[:left], "PRED", *items[left:], "END"]
    ordering = tuple(item for item in items if isinstance(item, str))
    if len(set(ordering)) < len(ordering):
        return None
    made = [("order", (voice, orderings(k).index(ordering)))]
    anchor, inside = "START", []
    for item in items[1:]:
        if not isinstance(item, str):
            inside.append(item)
            continue
        interval = intervals(k).index((anchor, item))
        for n, role in enumerate(inside):
            made += [("stop", (interval, min(n, 1), CONTINUE)), ("secondary", (interval, role))]
        made.append(("stop", (interval, min(len(inside), 1), STOP)))
        anchor, inside = item, []
    return made


def enumerated(theta, emitted, left, voice, k):
    """Each sequence's probability, each argument's posterior, and the expected counts by table."""
    size, roles = emitted.shape
    chances, posteriors = {}, np.zeros_like(emitted)
    counts = {name: np.zeros_like(getattr(theta, name)) for name in ("order", "stop", "secondary")}
    for sequence in itertools.product(range(roles), repeat=size):
        if made := draws(sequence, left, voice, k):
            chance = np.prod([getattr(theta, table)[at] for table, at in made])
            chances[sequence] = chance = chance * emitted[range(size), sequence].prod()
            posteriors[range(size), sequence] += chance
            for table, at in made:
                counts[table][at] += chance
    total = sum(chances.values())
    return chances, posteriors / total, {name: table / total for name, table in counts.items()}
