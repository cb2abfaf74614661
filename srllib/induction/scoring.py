"""Purity, collocation and F1, with bootstrap intervals over verbs."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from srllib.corpus.corpus import Corpus
from srllib.errors import SrllibError

RESAMPLES = 1000


def score_roles(corpus: Corpus, roles: pd.DataFrame, by_verb: bool = False) -> Any:
    """Purity, collocation and F1 from 0 to 100: a Series, or with `by_verb` a row for each verb."""
    table = overlaps(corpus, roles)
    if by_verb:
        return pd.DataFrame({**_measures(*table.to_numpy().T), "arguments": table["arguments"]})
    return pd.Series(_measures(*table.sum()))


def overlaps(corpus: Corpus, roles: pd.DataFrame) -> pd.DataFrame:
    """For each verb: the summed largest overlaps of clusters and of gold roles, and its size."""
    if not corpus.has_gold:
        advice = "Its roles can be induced, but not scored."
        raise SrllibError("the corpus has no gold roles", value=corpus.name, advice=advice)
    if len(roles) != len(corpus):
        advice = "Give the result of predict for this corpus."
        problem = f"expected a role for each of {len(corpus):,} arguments"
        raise SrllibError(problem, value=len(roles), advice=advice)
    table = corpus.arguments[["lemma"]].assign(role=roles["role"].array, gold=corpus.gold.array)
    counts = table.groupby(["lemma", "role", "gold"]).size()
    largest = {
        name: counts.groupby(["lemma", side]).max().groupby("lemma").sum()
        for name, side in (("pure", "role"), ("collocated", "gold"))
    }
    return pd.DataFrame({**largest, "arguments": counts.groupby("lemma").sum()})


def f1_interval(table: pd.DataFrame, other: pd.DataFrame | None = None) -> tuple[float, float]:
    """The 95% interval of the F1 of `overlaps`, or of its lead over `other` on the same verbs."""
    scores = []
    for weights in resamples(len(table)):
        scores.append(_measures(*(weights @ table.to_numpy(float)).T)["f1"])
        if other is not None:
            scores[-1] -= _measures(*(weights @ other.to_numpy(float)).T)["f1"]
    low, high = np.percentile(np.concatenate(scores), [2.5, 97.5])
    return float(low), float(high)


def resamples(size: int) -> Iterator[np.ndarray]:
    """How often each of `size` items is drawn in each resample, a hundred resamples at a time."""
    random = np.random.default_rng(0)
    for _ in range(RESAMPLES // 100):
        draws = random.integers(size, size=(100, size))
        yield np.array([np.bincount(row, minlength=size) for row in draws], float)


def _measures(pure: Any, collocated: Any, arguments: Any) -> dict[str, Any]:
    purity, collocation = 100 * pure / arguments, 100 * collocated / arguments
    f1 = 2 * purity * collocation / (purity + collocation)
    return {"purity": purity, "collocation": collocation, "f1": f1}
