"""Bootstrap intervals for figures that are ratios of sums."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

RESAMPLES = 1000
# With fewer rows, a 95% percentile interval misses the truth far more often than it claims.
FEWEST_ROWS = 20


class Estimate(NamedTuple):
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float

    @property
    def reliable(self) -> bool:
        """Whether the interval can bear a verdict."""
        return not np.isnan(self.low + self.high)

    def __format__(self, spec: str) -> str:
        value, low, high = (format(number, spec or ".1f") for number in self)
        return f"{value} ({low} to {high})" if self.reliable else f"{value} (too little data)"


class RoughEstimate(Estimate):
    """One from too few verbs or sentences for a bootstrap."""

    reliable = False


def estimate(
    statistic: Callable[[Any], Any], table: pd.DataFrame, other: pd.DataFrame | None = None
) -> Estimate:
    """A statistic of a table's column sums, with rows resampled.

    With `other`, a table of the same rows, it is the paired difference from that one's.
    """
    random, size = np.random.default_rng(0), len(table)
    if not size:
        return Estimate(np.nan, np.nan, np.nan)

    def weighted(weights: np.ndarray) -> np.ndarray:
        """The figure for each row of `weights`, which counts how often each row was drawn."""
        values = [
            statistic(pd.DataFrame(weights @ counts.to_numpy(float), columns=counts.columns))
            for counts in (table, other)
            if counts is not None
        ]
        return np.asarray(values[0] - sum(values[1:]))

    def hundred_resamples() -> np.ndarray:
        draws = random.integers(size, size=(100, size))
        return weighted(np.array([np.bincount(rows, minlength=size) for rows in draws], float))

    values = np.concatenate([hundred_resamples() for _ in range(RESAMPLES // 100)])
    values = values[np.isfinite(values)]
    low, high = np.percentile(values, [2.5, 97.5]) if len(values) else (np.nan, np.nan)
    kind = Estimate if size >= FEWEST_ROWS else RoughEstimate
    return kind(float(weighted(np.ones((1, size)))[0]), float(low), float(high))


def share(flags: pd.Series, groups: Any) -> Estimate:
    """The percentage of `flags` that are true, with whole groups resampled."""
    table = flags.astype(float).groupby(groups).agg(["sum", "size"])
    return estimate(lambda sums: 100 * sums["sum"] / sums["size"], table)
