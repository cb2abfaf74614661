"""Two ways to minimise a `Problem`'s loss. Each returns the weights, and the loss by iteration."""

from collections import deque
from typing import Protocol

import numpy as np
from scipy.linalg.blas import saxpy
from threadpoolctl import threadpool_limits

from srllib.core.parallel import progress

Result = tuple[np.ndarray, list[float]]

WARM_UP = 18
_MEMORY = 5
_FIRST_STEP = 0.03
_HALVINGS = 20
_SUFFICIENT = 0.1  # Armijo's share of the fall that the gradient promises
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


def lbfgs(
    problem: Problem, iterations: int, tolerance: float = 1e-6, warm_up: int = WARM_UP
) -> Result:
    """L-BFGS, until an iteration lowers the loss by less than `tolerance` of it.

    From zero it needs over a hundred iterations on our templates, which overlap heavily. So it
    starts from `warm_up` cheap passes over the events. SciPy's is not used because its step, which
    allows for bounds, takes longer than the gradient and runs on one core.
    """
    # With more threads, the sums of BLAS would depend on how many.
    with threadpool_limits(1):
        return _descend(problem, problem.rough_weights(warm_up), iterations, tolerance)


def _descend(problem: Problem, weights: np.ndarray, iterations: int, tolerance: float) -> Result:
    # Common features bend the loss far more than rare ones; scaling evens some of that out.
    chances = problem.probabilities(weights)[1]
    curvature = problem.counts(chances * (1 - chances)) + 1 / problem.variance
    scale = curvature.astype(np.float32) ** -0.7
    loss, gradient = problem.loss(weights)
    memory: deque[tuple[np.ndarray, np.ndarray, float]] = deque(maxlen=_MEMORY)
    losses = []
    for _ in progress(range(iterations), "L-BFGS"):
        step = _direction(gradient, memory, scale)
        loss_before, gradient_before = loss, gradient
        # The loss is convex, so halving the step until the loss falls as promised will do.
        for _ in range(_HALVINGS):
            moved = weights + step
            loss, gradient = problem.loss(moved)
            if loss < loss_before + _SUFFICIENT * (gradient_before @ step):
                break
            step /= 2
        else:
            return weights, [*losses, loss_before]
        weights = moved
        losses.append(loss)
        if loss_before - loss <= tolerance * loss:
            break
        change = (gradient - gradient_before).astype(np.float32)
        memory.append((step, change, step @ change))
    return weights, losses


def _direction(
    gradient: np.ndarray, memory: deque[tuple[np.ndarray, np.ndarray, float]], scale: np.ndarray
) -> np.ndarray:
    """−H⁻¹ gradient by the two-loop recursion, from the last steps s and gradient changes y.

    Single precision is enough for a direction. `saxpy(x, q, a=a)` is q += a x.
    """
    q, alphas = np.negative(gradient, dtype=np.float32), []
    for s, y, sy in reversed(memory):
        alphas.append(s @ q / sy)
        q = saxpy(y, q, a=-alphas[-1])
    if memory:
        _, y, sy = memory[-1]
        q *= scale * (sy / (y @ (scale * y)))
    else:
        q *= scale * _FIRST_STEP
    for s, y, sy in memory:
        q = saxpy(s, q, a=alphas.pop() - y @ q / sy)
    return q


TRAINERS = {"lbfgs": lbfgs, "gis": gis}
