"""The plain E-step and the kernels give the numbers of enumerating every role sequence."""

import numpy as np
import pandas as pd
import pytest
from enumeration import enumerated
from numpy.testing import assert_allclose

from srllib import OrderingModel
from srllib.induction import ordering
from srllib.induction.em import VerbFrame
from srllib.induction.fast import estimation, kernels
from srllib.induction.fast.automata import automata
from srllib.induction.fast.batches import Observations, RoleWeights, make_batch, make_forest
from srllib.induction.fast.decoding import best_roles

SECONDARY = 2


def random_theta(rng, k):
    flat = ordering.uniform(k, k + SECONDARY, [])
    return flat.map(lambda table: rng.dirichlet(np.ones(table.shape[-1]), table.shape[:-1]))


def by_kernels(theta, emitted, left, voice, k):
    """One frame's log likelihood, posteriors, counts and best roles."""
    size, roles = emitted.shape
    weights, zeros = RoleWeights(np.arange(size), emitted), np.zeros(size, int)
    frame = np.array([0]), np.array([voice]), zeros, np.arange(size) < left
    features = zeros[:, None], np.array([1]), zeros - 1, np.zeros((1, 1))
    observed = Observations(*frame, *features, weights, weights)
    batch = make_batch(np.array([True]), observed)
    forest, _ = make_forest(batch, batch.type_of, observed, k)
    tables = kernels.BatchTheta(*(table[None] for table in theta[:3]), emitted)
    counts, work = estimation._expect(batch, forest, tables, estimation.Setup(k, roles, None, 1))
    best = tuple(best_roles(forest, automata(k), tables).tolist())
    return work.likelihoods[0], work.type_counts, counts, best


SHORT = [(0, 0), (1, 0), (1, 1), (3, 1), (4, 0), (4, 2), (4, 4)]
LONG = [(1, 7, 0), (1, 7, 6), (2, 6, 0), (2, 6, 6), (6, 3, 1)]


@pytest.mark.parametrize(("k", "size", "left"), [(k, *s) for k in range(5) for s in SHORT] + LONG)
def test_plain_and_fast_equal_enumeration(k, size, left):
    rng = np.random.default_rng([k, size, left])
    theta, emitted, voice = random_theta(rng, k), rng.random((size, k + SECONDARY)), size % 2
    chances, posteriors, counts = enumerated(theta, emitted, left, voice, k)

    frame = VerbFrame(voice, left, np.zeros((size, 0), int), emitted, emitted)
    plain = ordering.e_step(theta, [frame], [emitted], k)
    likelihood, fast_posteriors, fast_counts, best = by_kernels(theta, emitted, left, voice, k)
    assert_allclose([plain.log_likelihood, likelihood], np.log(sum(chances.values())))
    assert_allclose([plain.roles[0], fast_posteriors], [posteriors] * 2, atol=1e-12)
    for name, wanted in counts.items():
        assert_allclose(getattr(plain.counts, name), wanted, atol=1e-12)
        assert_allclose(getattr(fast_counts, name)[0], wanted, atol=1e-12)
    assert chances[best] == pytest.approx(max(chances.values()), rel=1e-9, abs=0)


@pytest.mark.parametrize("factor", [1e-40, 1e40])
def test_a_long_frame_neither_underflows_nor_overflows(factor):
    rng = np.random.default_rng(0)
    theta, emitted = random_theta(rng, 2), rng.random((400, 4))
    likelihood, posteriors, _, best = by_kernels(theta, emitted, 150, 0, 2)
    scaled = by_kernels(theta, emitted * factor, 150, 0, 2)
    assert scaled[0] == pytest.approx(likelihood + 400 * np.log(factor))
    assert_allclose(scaled[1], posteriors, atol=1e-9)
    assert_allclose(posteriors.sum(axis=1), 1)
    assert scaled[3] == best


def test_a_likely_path_that_cannot_start_gives_no_nan():
    theta = random_theta(np.random.default_rng(0), 1)
    theta.secondary[:] = [0, 1]
    theta.secondary[ordering.intervals(1).index(("START", "PRED"))] = [1, 0]
    emitted = np.array([[0, 1, 0], *[[1, 1e-4, 1]] * 300], float)
    assert_allclose(by_kernels(theta, emitted, 301, 0, 1)[1].sum(axis=1), 1)


def test_the_number_of_orderings():
    assert [len(ordering.orderings(k)) for k in (0, 2, 4)] == [1, 11, 261]


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"primary_roles": 0},
        {"primary_roles": 3, "start": "random"},
        {"prior": 0},
        {"features": "deprel,size,side", "prior_per": "distribution"},
        {"features": "deprel,size,side", "prior": 2},
    ],
    ids=str,
)
def test_a_fit_equals_its_plain_steps(settings, tangled):
    model = OrderingModel(iterations=4, roles=5, **settings)
    steps = {verb: list(model.steps(tangled, verb)) for verb in "ab"}
    assert not model.is_fitted
    model.fit(tangled)
    for name, history in model.history_.items():
        by_verb = [[getattr(step, name) for step in steps[verb]] for verb in steps]
        assert_allclose(np.sum(by_verb, axis=0), history)
    earlier = [
        model.with_settings(iterations=n).fit(tangled).predict_proba(tangled) for n in (0, 3)
    ]
    for verb, (first, *_, last) in steps.items():
        rows = tangled.arguments["lemma"] == verb
        assert_allclose(first.posteriors, earlier[0][rows], atol=1e-9)
        assert_allclose(last.posteriors, earlier[1][rows], atol=1e-9)
        pairs = (last.counts, model.expected_counts), (last.distributions, model.distributions)
        for plain, fast in pairs:
            for ours, theirs in zip(frames_of(plain), frames_of(fast(verb)), strict=True):
                pd.testing.assert_frame_equal(ours, theirs, atol=1e-9)


@pytest.mark.parametrize("engine", ["fast", "plain"])
def test_a_prior_per_distribution_adds_that_much_to_each_distribution(engine, tangled):
    settings = {"prior": 3, "prior_per": "distribution", "iterations": 2, "roles": 5}
    model, log_prior = OrderingModel(engine=engine, **settings).fit(tangled), 0
    for verb in "ab":
        both = frames_of(model.expected_counts(verb)), frames_of(model.distributions(verb))
        for counts, learned, axis in zip(*both, [0, 1, 1, 0, 0], strict=True):
            each, totals = 3 / counts.shape[axis], counts.sum(axis=axis)
            assert_allclose(learned, (counts + each).div(totals + 3, axis=1 - axis))
            log_prior += each * np.log(learned.to_numpy()).sum()
    last = model.history_.iloc[-1]
    assert last["objective"] - last["log_likelihood"] == pytest.approx(log_prior)


def frames_of(tables):
    return [tables.orderings, tables.stop, tables.secondary, *tables.features.values()]
