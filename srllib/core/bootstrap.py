"""Bootstrap intervals for figures that are ratios of sums."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
import scipy

RESAMPLES = 1000
SEED = 0
# Fewer rows give no interval, since it would miss the truth far more often than it claims.
FEWEST_ROWS = 20
_RESAMPLING = {"n_resamples": RESAMPLES, "method": "percentile", "rng": SEED}
_DRAWS_AT_ONCE = 4_000_000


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


# A table, or one for each seed, all with the same rows.
Tables: TypeAlias = pd.DataFrame | list[pd.DataFrame]


def estimate(
    statistic: Callable[[Any], Any], table: Tables, other: Tables | None = None
) -> Estimate:
    """A percentage that is made of a table's column sums, with rows resampled.

    With `other`, a table of the same rows, it is the paired difference from that one's.
    Of a table for each seed it is the mean, and the spread of the seeds widens its interval.
    """
    systems = [t if isinstance(t, list) else [t] for t in (table, other) if t is not None]
    size = len(systems[0][0])
    if not size:
        return Estimate(np.nan, np.nan, np.nan)

    def by_seed(draws: np.ndarray) -> np.ndarray:
        """[resamples, seeds]: the figure, from the rows that each resample has drawn."""
        weights = np.array([np.bincount(rows, minlength=size) for rows in draws], float)

        def of(counts: pd.DataFrame) -> Any:
            return statistic(pd.DataFrame(weights @ counts.to_numpy(float), columns=counts.columns))

        values = [np.column_stack(list(map(of, tables))) for tables in systems]
        return values[0] - sum(values[1:])

    rows = np.arange(size)
    figures = by_seed(rows[None])[0]
    value = float(figures.mean())
    if size < FEWEST_ROWS:
        return Estimate(value, np.nan, np.nan)
    batch = 1 + _DRAWS_AT_ONCE // size
    ends = scipy.stats.bootstrap(
        [rows], lambda draws, axis: by_seed(draws).mean(axis), batch=batch, **_RESAMPLING
    ).confidence_interval
    row_sizes = sum(tables[0].to_numpy(float).sum(axis=1) for tables in systems)
    over_rows = (np.array(ends) - value) * _widening(np.asarray(row_sizes))
    over_seeds = _student(len(figures)) * scipy.stats.sem(figures) if len(figures) > 1 else 0
    below, above = np.hypot(over_rows, over_seeds)
    low, high = np.clip([value - below, value + above], 0 if other is None else -100, 100)
    return Estimate(value, float(low), float(high))


def _widening(sizes: np.ndarray) -> float:
    """Percentiles are too close with few rows, and a few large rows count as few (Kish)."""
    rows = max(sizes.sum() ** 2 / max((sizes**2).sum(), 1), 2)
    return np.sqrt(rows / (rows - 1)) * _student(rows) / scipy.stats.norm.ppf(0.975)


def _student(count: float) -> float:
    return scipy.stats.t.ppf(0.975, count - 1)


def with_estimates(table: pd.DataFrame) -> pd.DataFrame:
    """A table to be read: its named index as columns, and each interval in its figure's cell."""
    table = table.reset_index() if all(table.index.names) else table.copy()
    for name in list(table):
        ends = ["low", "high"] if name == "F1" else [f"{name}_low", f"{name}_high"]
        if set(ends) <= set(table):
            cells = table[[name, *ends]].itertuples(index=False)
            table[name] = pd.Series(list(map(Estimate._make, cells)), table.index, object)
            table = table.drop(columns=ends)
    return table


def share(flags: pd.Series, groups: Any) -> Estimate:
    """The percentage of `flags` that are true, with whole groups resampled."""
    table = flags.astype(float).groupby(groups).agg(["sum", "size"])
    return estimate(lambda sums: 100 * sums["sum"] / sums["size"], table)
