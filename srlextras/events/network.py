"""A network with one hidden layer that picks, for each label, one row of a group or none.

hidden[row] = max(0, Σ embeddings[feature of the row] + vectors of its tokens @ projection)
P(row | label) = exp(hidden[row] @ output[:, label]) / (1 + the sum of that over the group)
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from srllib.core.archive import Parts
from srllib.core.parallel import progress

VECTOR_SCALE = 1 / 128
# Saved weights are whole numbers of this step.
STEP = 1 / 24
LEAST_COUNT = 3
GROUPS_AT_ONCE = 64
RATES = {"embeddings": 0.05, "projection": 0.05, "stand_in": 0.03, "output": 0.03}
FEATURE_DROPOUT = 0.3
HIDDEN_DROPOUT = 0.3
# So that one network serves taggers with and without the encoder.
SHARE_WITHOUT_VECTORS = 0.25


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

    def parts(self, prefix: str) -> Parts:
        parts = vars(self) | {"embeddings": np.rint(self.embeddings / STEP).clip(-127, 127)}
        parts["embeddings"] = parts["embeddings"].astype(np.int8)
        parts["projection"] = self.projection.astype(np.float16)
        return {f"{prefix}_{name}": part for name, part in parts.items()}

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
    return examples.vectors[examples.tokens].reshape(len(examples.tokens), -1) * np.float32(
        VECTOR_SCALE
    )


def group_softmax(scores: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """A softmax down each group's rows, against a score of 0 for none of them."""
    starts, sizes = bounds[:-1], np.diff(bounds)
    highest = np.maximum(np.maximum.reduceat(scores, starts), 0)
    weights = np.exp(scores - np.repeat(highest, sizes, axis=0))
    totals = np.add.reduceat(weights, starts) + np.exp(-highest)
    return weights / np.repeat(totals, sizes, axis=0)


def fit_network(examples: Examples, gold: np.ndarray, width: int, passes: int) -> Network:
    """`gold` is [rows, labels], and true in at most one row of a group for each label."""
    random = np.random.default_rng(0)

    def noise(*shape: int) -> np.ndarray:
        return random.normal(0, 0.1, shape).astype(np.float32)

    features, counts = np.unique(examples.features, return_counts=True)
    features = features[counts >= LEAST_COUNT]
    inputs = 0 if examples.vectors is None else examples.vectors[examples.tokens[0]].size
    embeddings = np.zeros((len(features), width), np.float32)
    weights = embeddings, noise(inputs, width) / 4, noise(width), noise(width, gold.shape[1])
    network = Network(features, *weights)
    indicators = network.indicators(examples.features)
    squares = {name: np.full_like(getattr(network, name), 1e-2) for name in RATES}

    groups = len(examples.bounds) - 1
    for number in progress(range(passes), "Training"):
        slowing = min(1, 2 * (1 - number / passes))
        for batch in np.array_split(random.permutation(groups), groups // GROUPS_AT_ONCE + 1):
            rows = np.concatenate([np.arange(*examples.bounds[g : g + 2]) for g in batch])
            bounds = np.cumsum([0, *np.diff(examples.bounds)[batch]])
            # Only the embeddings of the batch's own features are read and changed.
            active = indicators[rows]
            used, columns = np.unique(active.indices, return_inverse=True)
            values = active.data * _dropout(random, active.data.shape, FEATURE_DROPOUT)
            active = sparse.csr_array((values, columns, active.indptr), (len(rows), len(used)))
            vectors = dense(examples._replace(tokens=examples.tokens[rows]))
            vectors = None if random.random() < SHARE_WITHOUT_VECTORS else vectors
            kept = _dropout(random, (len(rows), width), HIDDEN_DROPOUT)
            found = gradients(network, active, used, vectors, bounds, gold[rows], kept)
            for name, gradient in found.items():
                at = used if name == "embeddings" else ...
                squares[name][at] = total = squares[name][at] + gradient**2
                getattr(network, name)[at] -= slowing * RATES[name] * gradient / np.sqrt(total)
    return network


def gradients(
    network: Network,
    indicators: sparse.csr_array,
    used: np.ndarray,
    vectors: np.ndarray | None,
    bounds: np.ndarray,
    gold: np.ndarray,
    kept: np.ndarray,
) -> dict[str, np.ndarray]:
    """Of minus the log likelihood. `indicators` has a column for each of the `used` features."""
    hidden = network.hidden(indicators, network.embeddings[used], vectors) * kept
    by_score = group_softmax(hidden @ network.output, bounds) - gold
    by_input = by_score @ network.output.T * kept * (hidden > 0)
    found = {"output": hidden.T @ by_score, "embeddings": indicators.T @ by_input}
    if vectors is None:
        return found | {"stand_in": by_input.sum(axis=0)}
    return found | {"projection": vectors.T @ by_input}


def _dropout(random: np.random.Generator, shape: tuple[int, ...], share: float) -> np.ndarray:
    return (random.random(shape, np.float32) >= share) / np.float32(1 - share)
