"""Training the events' networks by AdaGrad with dropout, and storing them small."""

import numpy as np
from scipy import sparse

from srlextras.events.network import STEP, Examples, Network, dense, group_softmax
from srllib.core.archive import Parts
from srllib.core.parallel import progress

LEAST_COUNT = 3
GROUPS_AT_ONCE = 64
RATES = {"embeddings": 0.05, "projection": 0.05, "stand_in": 0.03, "output": 0.03}
FEATURE_DROPOUT = 0.3
HIDDEN_DROPOUT = 0.3
# So that one network serves taggers with and without the encoder.
SHARE_WITHOUT_VECTORS = 0.25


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


def network_parts(network: Network, prefix: str) -> Parts:
    """What `Network.restore` reads."""
    parts = vars(network) | {
        "embeddings": np.rint(network.embeddings / STEP).clip(-127, 127).astype(np.int8),
        "projection": network.projection.astype(np.float16),
    }
    return {f"{prefix}_{name}": part for name, part in parts.items()}


def _dropout(random: np.random.Generator, shape: tuple[int, ...], share: float) -> np.ndarray:
    return (random.random(shape, np.float32) >= share) / np.float32(1 - share)
