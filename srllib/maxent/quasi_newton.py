"""L-BFGS, which reaches the optimum of GIS in far fewer iterations."""

from collections import deque

import numpy as np
from scipy.linalg.blas import saxpy
from threadpoolctl import ThreadpoolController

from srllib.core.parallel import progress
from srllib.maxent.objective import Problem, Result

WARM_UP = 18
_MEMORY = 5
_FIRST_STEP = 0.03
_HALVINGS = 20
_SUFFICIENT = 0.1  # Armijo's share of the fall that the gradient promises
_BLAS = ThreadpoolController()


def lbfgs(
    problem: Problem, iterations: int, tolerance: float = 1e-6, warm_up: int = WARM_UP
) -> Result:
    """L-BFGS, until an iteration lowers the loss by less than `tolerance` of it.

    From zero it needs over a hundred iterations on our templates, which overlap heavily. So it
    starts from `warm_up` cheap passes over the events. SciPy's is not used because its step, which
    allows for bounds, takes longer than the gradient and runs on one core.
    """
    # With more threads, the sums of BLAS would depend on how many.
    with _BLAS.limit(limits=1):
        return _descend(problem, problem.rough_weights(warm_up), iterations, tolerance)


def _descend(problem: Problem, weights: np.ndarray, iterations: int, tolerance: float) -> Result:
    # Common features bend the loss far more than rare ones; scaling evens some of that out.
    chances = problem.probabilities(weights)[1]
    curvature = problem.counts(chances * (1 - chances)) + 1 / problem.variance
    scale = curvature.astype(np.float32) ** -0.7
    loss, gradient = problem.loss(weights)
    memory: deque[tuple[np.ndarray, np.ndarray, float]] = deque(maxlen=_MEMORY)
    losses: list[float] = []
    for _ in progress(range(iterations), "L-BFGS"):
        slope = gradient.astype(np.float32)  # single precision is enough for a direction
        step = _direction(slope, memory, scale)
        loss_before, gradient_before = loss, gradient
        # The loss is convex, so halving the step until the loss falls as promised will do.
        for _ in range(_HALVINGS):
            moved = weights + step
            loss, gradient = problem.loss(moved)
            if loss < loss_before + _SUFFICIENT * float(slope @ step):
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

    `saxpy(x, q, a=a)` is q += a x.
    """
    q, alphas = -gradient, []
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
