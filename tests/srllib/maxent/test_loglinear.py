import itertools

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from srllib.maxent.loglinear import FastProblem
from srllib.maxent.quasi_newton import lbfgs
from srllib.maxent.search import n_best
from srllib.maxent.trainers import gis

GROUPS = [[0, 1, 2, 3], [4, 2], [1]]


def events(labels, size=120):
    rng = np.random.default_rng(0)
    features = rng.integers(4, size=(size, 3)) + np.array([0, 4, 8])
    group = rng.integers(len(labels), size=size)
    gold = (features[:, 0] + (rng.random(size) < 0.3)) % np.array(list(map(len, labels)))[group]
    return features, group, gold, labels


def test_the_loss_is_the_formula_and_the_gradient_its_slope():
    features, group, gold, labels = data = events(GROUPS)
    problem = FastProblem(*data, variance=0.7)
    weights = np.random.default_rng(1).normal(size=len(problem.pairs))
    table = np.zeros((12, 5))
    table.flat[problem.pairs] = weights
    rows = zip(features, group, gold, strict=True)
    wanted = weights @ weights / 1.4 - sum(
        log_softmax(table[f].sum(0)[labels[g]])[y] for f, g, y in rows
    )
    loss, gradient = problem.loss(weights)
    assert loss == pytest.approx(wanted)
    numerical = approx_fprime(weights, lambda w: problem.loss(w)[0], 1e-6)
    np.testing.assert_allclose(gradient, numerical, atol=1e-4)


@pytest.mark.parametrize("warm_up", [0, 16])
def test_gis_and_lbfgs_reach_one_optimum(warm_up):
    problem = FastProblem(*events(GROUPS), variance=1.0)
    weights, losses = gis(problem, 3000, 1e-14)
    assert (np.diff(losses) < 1e-10).all()
    np.testing.assert_allclose(lbfgs(problem, 500, 1e-14, warm_up)[0], weights, atol=1e-4)
    np.testing.assert_allclose(problem.rough_weights(100), weights, atol=2e-3)


def test_the_optimum_is_that_of_scikit_learn():
    features, _, gold, _ = data = events([[0, 1, 2]])
    peer = LogisticRegression(C=0.5, fit_intercept=False, tol=1e-10, max_iter=1000)
    peer.fit(np.eye(12)[features].sum(axis=1), gold)
    weights, _ = lbfgs(FastProblem(*data, variance=0.5), 500, 1e-14)
    np.testing.assert_allclose(weights.reshape(12, 3), peer.coef_.T, atol=1e-4)


def test_threads_change_nothing():
    data = events(GROUPS, 20_000)
    one, three = (lbfgs(FastProblem(*data, 1.0, jobs), 5)[0] for jobs in (1, 3))
    np.testing.assert_array_equal(one, three)


@pytest.mark.parametrize("order", range(4))
@pytest.mark.parametrize("length", [1, 2, 5])
@pytest.mark.parametrize("n", [1, 7])
def test_search_equals_enumeration(order, length, n):
    rng = np.random.default_rng([order, length])
    scores, bonus = rng.normal(size=(2, length, 3))
    bonus[0, 1] = -np.inf
    history = [rng.normal(size=[3] * (depth + 1)) for depth in range(order + 1)]

    def total(labels):
        befores = [labels[max(0, i - order) : i] for i in range(length)]
        steps = [
            log_softmax(own + history[len(b)][b]) for own, b in zip(scores, befores, strict=True)
        ]
        return sum(steps[i][label] + bonus[i, label] for i, label in enumerate(labels))

    allowed = [own for own in itertools.product(range(3), repeat=length) if own[0] != 1]
    wanted = sorted(allowed, key=total, reverse=True)[:n]
    paths = n_best(lambda i: scores[i] + history[min(i, order)], bonus, n)
    assert [tuple(path.labels) for path in paths] == wanted
    assert [path.score for path in paths] == pytest.approx(list(map(total, wanted)))
    assert sum(paths[0].steps) + bonus[range(length), wanted[0]].sum() == pytest.approx(
        paths[0].score
    )
