"""A network with one hidden layer that picks, for each label, one row of a group or none.

hidden[row] = max(0, Σ embeddings[feature of the row] + vectors of its tokens @ projection)
P(row | label) = exp(hidden[row] @ output[:, label]) / (1 + the sum of that over the group)
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from srllib.core.archive import Parts

VECTOR_SCALE = np.float32(1 / 128)
# Saved weights are whole numbers of this step.
STEP = 1 / 24


class Examples(NamedTuple):
    """Group g has the rows from `bounds[g]` up to `bounds[g + 1]`.

    Each row has `features`, and `tokens` that index the encoder's `vectors`, if there are any.
    """

    features: np.ndarray
    tokens: np.ndarray
    bounds: np.ndarray
    vectors: np.ndarray | None


@dataclass
class Network:
    """`features` is sorted, and has a row of `embeddings` each. An unknown feature adds nothing.

    Without vectors, `stand_in` takes the place of their projection.
    """

    features: np.ndarray
    embeddings: np.ndarray
    projection: np.ndarray
    stand_in: np.ndarray
    output: np.ndarray

    def probabilities(self, examples: Examples) -> np.ndarray:
        """[rows, labels]."""
        hidden = self.hidden(self.indicators(examples.features), self.embeddings, dense(examples))
        return group_softmax(hidden @ self.output, examples.bounds)

    def indicators(self, features: np.ndarray) -> sparse.csr_array:
        at = np.minimum(self.features.searchsorted(features), len(self.features) - 1)
        is_known = (self.features[at] == features).astype(np.float32)
        starts = np.arange(len(features) + 1) * features.shape[1]
        shape = len(features), len(self.features)
        return sparse.csr_array((is_known.ravel(), at.ravel(), starts), shape)

    def hidden(
        self, indicators: sparse.csr_array, embeddings: np.ndarray, vectors: np.ndarray | None
    ) -> np.ndarray:
        context = self.stand_in if vectors is None else vectors @ self.projection
        return np.maximum(indicators @ embeddings + context, 0)

    @classmethod
    def restore(cls, parts: Parts, prefix: str) -> Self:
        network = cls(*(parts[f"{prefix}_{name}"] for name in cls.__dataclass_fields__))
        network.embeddings = network.embeddings * np.float32(STEP)
        network.projection = network.projection.astype(np.float32)
        return network


def dense(examples: Examples) -> np.ndarray | None:
    """The vectors of each row's tokens, side by side."""
    if examples.vectors is None:
        return None
    return examples.vectors[examples.tokens].reshape(len(examples.tokens), -1) * VECTOR_SCALE


def group_softmax(scores: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """A softmax down each group's rows, against a score of 0 for none of them."""
    starts, sizes = bounds[:-1], np.diff(bounds)
    highest = np.maximum(np.maximum.reduceat(scores, starts), 0)
    weights = np.exp(scores - np.repeat(highest, sizes, axis=0))
    totals = np.add.reduceat(weights, starts) + np.exp(-highest)
    return weights / np.repeat(totals, sizes, axis=0)
