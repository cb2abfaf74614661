"""Bootstrap intervals for figures that are ratios of sums."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

RESAMPLES = 1000


class Estimate(NamedTuple):
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        return "{:{spec}} ({:{spec}} to {:{spec}})".format(*self, spec=spec or ".1f")


def estimate(
    statistic: Callable[[Any], Any], table: pd.DataFrame, other: pd.DataFrame | None = None
) -> Estimate:
    """A statistic of a table's column sums, with rows resampled.

    With `other`, a table of the same rows, it is the paired difference from that one's.
    """
    random, size = np.random.default_rng(0), len(table)
    if not size:
        return Estimate(np.nan, np.nan, np.nan)

    def of(weights: np.ndarray) -> np.ndarray:
        values = [
            statistic(pd.DataFrame(weights @ own.to_numpy(float), columns=own.columns))
            for own in (table, other)
            if own is not None
        ]
        return np.asarray(values[0] - sum(values[1:]))

    draws = (random.integers(size, size=(100, size)) for _ in range(RESAMPLES // 100))
    values = [of(np.array([np.bincount(r, minlength=size) for r in own], float)) for own in draws]
    finite = np.concatenate(values)[np.isfinite(np.concatenate(values))]
    low, high = np.percentile(finite, [2.5, 97.5]) if len(finite) else (np.nan, np.nan)
    return Estimate(float(of(np.ones((1, size)))[0]), float(low), float(high))


def share(flags: pd.Series, groups: Any) -> Estimate:
    """The percentage of `flags` that are true, with whole groups resampled."""
    table = flags.astype(float).groupby(groups).agg(["sum", "size"])
    return estimate(lambda sums: 100 * sums["sum"] / sums["size"], table)
