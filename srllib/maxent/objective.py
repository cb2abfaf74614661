"""The maximum-entropy model, written as its formulas. `loglinear` is the fast way to them.

X [events, features] marks the features of each event, and Y [events, labels] its label. With
weights W [features, labels] and a Gaussian prior:

    P = softmax(X W)
    loss = − Σ Y log P + |W|² / (2 variance)
    gradient = expected − observed + W / variance,  where expected = XᵀP and observed = XᵀY
"""

from typing import Protocol

import numpy as np
from scipy.sparse import csr_array
from scipy.special import log_softmax

# The weights that a trainer found, and the loss by iteration.
Result = tuple[np.ndarray, list[float]]


class PlainProblem:
    """The formulas above, for the trainers, which hold W as a flat vector."""

    def __init__(self, X: csr_array, Y: np.ndarray, variance: float) -> None:
        self.X, self.Y, self.variance = X, Y, variance
        self.most_features = max(1, int(X.sum(axis=1).max()))
        self.observed = self.counts(Y)

    def probabilities(self, weights: np.ndarray) -> tuple[float, np.ndarray]:
        log_P = log_softmax(self.X @ weights.reshape(-1, self.Y.shape[1]), axis=1)
        return -(self.Y * log_P).sum() + weights @ weights / (2 * self.variance), np.exp(log_P)

    def counts(self, P: np.ndarray) -> np.ndarray:
        return (self.X.T @ P).ravel()

    def loss(self, weights: np.ndarray) -> tuple[float, np.ndarray]:
        loss, P = self.probabilities(weights)
        return loss, self.counts(P) - self.observed + weights / self.variance

    def rough_weights(self, passes: int) -> np.ndarray:
        return np.zeros(len(self.observed))


class Problem(Protocol):
    """What the trainers ask of the plain problem, and of the fast one."""

    variance: float
    most_features: int  # of any one event
    observed: np.ndarray

    def probabilities(self, weights: np.ndarray, /) -> tuple[float, np.ndarray]: ...
    def counts(self, chances: np.ndarray, /) -> np.ndarray: ...
    def loss(self, weights: np.ndarray, /) -> tuple[float, np.ndarray]: ...
    def rough_weights(self, passes: int, /) -> np.ndarray: ...
