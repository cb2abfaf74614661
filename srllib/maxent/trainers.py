"""The paper's trainer, GIS, and the choice between it and L-BFGS."""

from collections.abc import Callable

import numpy as np

from srllib.core.parallel import progress
from srllib.maxent.objective import Problem, Result
from srllib.maxent.quasi_newton import lbfgs

_NEWTON_STEPS = 20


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


TRAINERS: dict[str, Callable[[Problem, int], Result]] = {"lbfgs": lbfgs, "gis": gis}
