"""What training leaves: a weight for each pair of a feature and a label that can meet."""

from typing import NamedTuple

import numpy as np


class Weights(NamedTuple):
    """`pairs` is sorted, and holds feature × `labels` + label for each of `values`."""

    pairs: np.ndarray
    values: np.ndarray
    labels: np.ndarray

    def scores(self, features: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """[..., labels] from features [..., templates]. An unknown feature is -1, and adds 0."""
        wanted = features[..., None] * self.labels[0] + labels
        if not len(self.pairs):
            return np.zeros(wanted.shape).sum(axis=-2)
        at = np.minimum(np.searchsorted(self.pairs, wanted), len(self.pairs) - 1)
        return (self.values[at] * (self.pairs[at] == wanted)).sum(axis=-2)
