"""Two ways to minimise a `Problem`'s loss. Each returns the weights, and the loss by iteration."""

from typing import Any, Protocol

import numpy as np
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

from srllib.core.parallel import progress

Result = tuple[np.ndarray, list[float]]

WARM_UP = 16
_NEWTON_STEPS = 20


class Problem(Protocol):
    """What the trainers ask of training events. `model` has the formulas."""

    variance: float
    most_features: int  # of any one event
    observed: np.ndarray

    def probabilities(self, weights: np.ndarray, /) -> tuple[float, np.ndarray]: ...
    def counts(self, chances: np.ndarray, /) -> np.ndarray: ...
    def loss(self, weights: np.ndarray, /) -> tuple[float, np.ndarray]: ...
    def rough_weights(self, passes: int, /) -> np.ndarray: ...


def lbfgs(
    problem: Problem, iterations: int, tolerance: float = 1e-6, warm_up: int = WARM_UP
) -> Result:
    """SciPy's L-BFGS, until an iteration lowers the loss by less than `tolerance` of it.

    From zero it needs over a hundred iterations on our templates, which overlap heavily. So it
    starts from `warm_up` cheap passes over the events.
    """
    start = problem.rough_weights(warm_up)
    # Common features bend the loss far more than rare ones; scaling evens some of that out.
    chances = problem.probabilities(start)[1]
    scale = (problem.counts(chances * (1 - chances)) + 1 / problem.variance) ** -0.35
    losses: list[float] = []

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = problem.loss(scaled * scale)
        return value, gradient * scale

    with progress(label="L-BFGS") as bar, threadpool_limits(1):

        def record(intermediate_result: Any) -> None:
            losses.append(intermediate_result.fun)
            bar.update()

        options = {"maxiter": iterations, "ftol": tolerance, "gtol": 1e-9, "maxcor": 5}
        result = minimize(
            loss, start / scale, method="L-BFGS-B", jac=True, callback=record, options=options
        )
    return result.x * scale, losses or [result.fun]


def gis(problem: Problem, iterations: int, tolerance: float = 1e-6) -> Result:
    """Generalised iterative scaling, with Chen and Rosenfeld's step for a Gaussian prior."""
    weights = np.zeros(len(problem.observed))
    before, chances = problem.probabilities(weights)
    losses = []
    for _ in progress(range(iterations), "GIS"):
        weights += gis_update(problem, weights, problem.counts(chances))
        loss, chances = problem.probabilities(weights)
        losses.append(loss)
        if before - loss <= tolerance * loss:
            break
        before = loss
    return weights, losses


def gis_update(problem: Problem, weights: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """For each weight, the δ at which expected · exp(δ C) + (w + δ) / σ² = observed.

    C is the most features that an event has. Without the prior, δ = log(observed / expected) / C.
    """
    wanted, size = problem.observed - weights / problem.variance, problem.most_features
    step = np.zeros(len(weights))
    for _ in range(_NEWTON_STEPS):
        grown = expected * np.exp(size * step)
        change = (wanted - grown - step / problem.variance) / (size * grown + 1 / problem.variance)
        # The function is convex, so only a step up can overshoot.
        step += np.minimum(change, 1 / size)
        if np.abs(change).max() * size < 1e-3:
            break
    return step


TRAINERS = {"lbfgs": lbfgs, "gis": gis}
