"""Platt's scaling: a line through the log odds, fitted so that probabilities mean what they say."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import expit, logit

IDENTITY = [1.0, 0.0]
LEAST_OUTCOMES = 100
_EDGE = 1e-7


def fit_calibration(chances: np.ndarray, right: np.ndarray) -> list[float]:
    """The [slope, intercept] under which the outcomes are likeliest, if there are enough."""
    if len(chances) < LEAST_OUTCOMES:
        return IDENTITY
    from scipy.optimize import minimize  # slow to import, and tagging doesn't need it

    odds = logit(np.clip(chances, _EDGE, 1 - _EDGE))

    def loss(line: np.ndarray) -> tuple[float, np.ndarray]:
        scores = line[0] * odds + line[1]
        errors = expit(scores) - right
        value = (np.logaddexp(0, scores) - right * scores).sum()
        return value, np.array([(errors * odds).sum(), errors.sum()])

    return minimize(loss, IDENTITY, jac=True, bounds=[(0.1, 10), (-5, 5)]).x.round(4).tolist()


def calibrated(chance: float, line: Sequence[float], inverse: bool = False) -> float:
    chance = min(max(chance, _EDGE), 1 - _EDGE)
    odds, (slope, intercept) = math.log(chance / (1 - chance)), line
    return 1 / (1 + math.exp((intercept - odds) / slope if inverse else -slope * odds - intercept))
