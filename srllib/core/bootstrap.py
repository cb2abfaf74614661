"""Bootstrap intervals for figures that are ratios of sums."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
import scipy

RESAMPLES = 1000
SEED = 0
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


# A table, or one for each seed, all with the same rows.
Tables: TypeAlias = pd.DataFrame | list[pd.DataFrame]


def estimate(
    statistic: Callable[[Any], Any], table: Tables, other: Tables | None = None
) -> Estimate:
    """A statistic of a table's column sums, with rows resampled.

    With `other`, a table of the same rows, it is the paired difference from that one's.
    Of a table for each seed it is the mean, and the seeds are resampled as well.
    """
    systems = [t if isinstance(t, list) else [t] for t in (table, other) if t is not None]
    size, seeds = len(systems[0][0]), max(map(len, systems))
    if not size:
        return Estimate(np.nan, np.nan, np.nan)
    seeds_random = np.random.default_rng([SEED, 1])

    def by_seed(draws: np.ndarray) -> np.ndarray:
        """[resamples, seeds]: the figure, from the rows that each resample has drawn."""
        weights = np.array([np.bincount(rows, minlength=size) for rows in draws], float)

        def of(counts: pd.DataFrame) -> Any:
            return statistic(pd.DataFrame(weights @ counts.to_numpy(float), columns=counts.columns))

        values = [np.column_stack(list(map(of, tables))) for tables in systems]
        return values[0] - sum(values[1:])

    def mean_of_drawn_seeds(draws: np.ndarray, axis: int) -> np.ndarray:
        drawn = seeds_random.integers(seeds, size=(len(draws), seeds))
        return np.take_along_axis(by_seed(draws), drawn, axis).mean(axis)

    # SciPy wants two rows, and one row twice has the same ratios.
    rows = np.arange(max(size, 2)) % size
    low, high = scipy.stats.bootstrap(
        [rows], mean_of_drawn_seeds, n_resamples=RESAMPLES, batch=100, method="percentile", rng=SEED
    ).confidence_interval
    kind = Estimate if size >= FEWEST_ROWS else RoughEstimate
    return kind(float(by_seed(rows[None]).mean()), float(low), float(high))


def share(flags: pd.Series, groups: Any) -> Estimate:
    """The percentage of `flags` that are true, with whole groups resampled."""
    table = flags.astype(float).groupby(groups).agg(["sum", "size"])
    return estimate(lambda sums: 100 * sums["sum"] / sums["size"], table)
