"""The order in which the full tagger meets its two sources of training data."""

import numpy as np

TEXT_REPEATS = 2
# With little data, more passes are needed before the weights settle.
LEAST_STEPS = 3000
MOST_PASSES = 40


def schedule(is_exemplar: np.ndarray, passes: int, random: np.random.Generator) -> np.ndarray:
    """Shuffled passes over both sources, and a last one over the running text alone."""
    text, exemplars = np.flatnonzero(~is_exemplar), np.flatnonzero(is_exemplar)
    mixed = np.concatenate([exemplars, *[text] * (TEXT_REPEATS if len(exemplars) else 1)])
    passes = max(passes, min(MOST_PASSES, LEAST_STEPS // max(len(mixed), 1)))
    return np.concatenate([random.permutation(rows) for rows in [*[mixed] * passes, text]])
