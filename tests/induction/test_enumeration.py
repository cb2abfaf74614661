"""The kernels against every role sequence of small frames, scored as Algorithm 1 reads."""

import itertools

import numpy as np
import pytest
from enumeration import events

from srllib.induction.fast import kernels
from srllib.induction.fast.automata import automata, intervals, orderings

SECONDARY, TYPES = 2, 3


def random_tables(rng, k):
    spans = len(intervals(k))
    shapes = (1, 2, len(orderings(k))), (1, spans, 2, 2), (1, spans, SECONDARY)
    tables = [rng.dirichlet(np.ones(shape[-1]), shape[:-1]) for shape in shapes]
    return kernels.Tables(*tables, rng.random((TYPES, k + SECONDARY)))


def one_frame(types, left, voice, weight):
    arrays = [[0] * TYPES, [0, len(types)], types, [left], [0], [voice]]
    return kernels.Frames(*(np.array(a, np.int64) for a in arrays), np.array([weight]))


SHORT = [(0, 0), (1, 0), (1, 1), (3, 1), (4, 0), (4, 2), (4, 4)]
# In these, steps in the middle of a side share their moves.
LONG = [(1, 7, 0), (1, 7, 6), (2, 6, 0), (2, 6, 6)]


@pytest.mark.parametrize(("k", "size", "left"), [(k, *s) for k in range(5) for s in SHORT] + LONG)
def test_likelihood_counts_and_best_sequence(k, size, left):
    rng = np.random.default_rng([k, size, left])
    theta, types, voice = random_tables(rng, k), rng.integers(TYPES, size=size), size % 2
    chances, wanted = {}, kernels.Tables(*map(np.zeros_like, theta))
    for roles in itertools.product(range(k + SECONDARY), repeat=size):
        if draws := events(roles, left, types, voice, k):
            chances[roles] = np.prod([getattr(theta, table)[at] for table, at in draws])
            for table, at in draws:
                getattr(wanted, table)[at] += chances[roles]
    total, frames = sum(chances.values()), one_frame(types, left, voice, 3.0)

    counts = kernels.Tables(*map(np.zeros_like, theta))
    assert kernels.expect(frames, automata(k), theta, counts) == pytest.approx([np.log(total)])
    for ours, theirs in zip(counts, wanted, strict=True):
        np.testing.assert_allclose(ours, 3 * theirs / total, atol=1e-12)
    best = tuple(kernels.decode(frames, automata(k), theta).tolist())
    assert chances[best] == pytest.approx(max(chances.values()), rel=1e-9, abs=0)


def test_a_long_frame_does_not_underflow():
    theta = random_tables(np.random.default_rng(0), 2)
    theta = theta._replace(emission=theta.emission * 1e-9)
    counts = kernels.Tables(*map(np.zeros_like, theta))
    (likelihood,) = kernels.expect(one_frame([0] * 400, 150, 0, 1.0), automata(2), theta, counts)
    assert -20_000 < likelihood < -8_000
    assert counts.emission.sum() == pytest.approx(400)


def test_a_likely_path_that_cannot_start_gives_no_nan():
    theta = random_tables(np.random.default_rng(0), 1)
    theta.emission[:] = [[1, 1e-4, 1], [0, 1, 0], [0, 0, 0]]
    theta.secondary[:] = [0, 1]
    theta.secondary[0, intervals(1).index((3, 1))] = [1, 0]
    counts = kernels.Tables(*map(np.zeros_like, theta))
    kernels.expect(one_frame([1] + [0] * 300, 301, 0, 1.0), automata(1), theta, counts)
    assert counts.emission.sum() == pytest.approx(301)


def test_the_number_of_orderings():
    assert [len(orderings(k)) for k in (0, 2, 4)] == [1, 11, 261]
