"""Purity, collocation and F1, with bootstrap intervals over verbs."""

from typing import Any

import pandas as pd

from srllib.core.bootstrap import Estimate, estimate
from srllib.core.errors import SrllibError
from srllib.corpus.propbank.corpus import Corpus
from srllib.induction.matching import match_roles


def score_roles(corpus: Corpus, roles: pd.DataFrame, by_verb: bool = False) -> Any:
    """Purity, collocation and F1 from 0 to 100: a Series, or with `by_verb` a row for each verb."""
    table = overlaps(corpus, roles)
    if by_verb:
        return pd.DataFrame({**_measures(*table.to_numpy().T), "arguments": table["arguments"]})
    return totals(table)


def totals(table: pd.DataFrame) -> pd.Series:
    """Purity, collocation and F1 from some rows of `overlaps`."""
    return pd.Series(_measures(*table.sum()))


def overlaps(corpus: Corpus, roles: pd.DataFrame) -> pd.DataFrame:
    """For each verb: the summed largest overlaps of clusters and of gold roles, and its size."""
    if not corpus.has_gold:
        advice = "Its roles can be induced, but not scored."
        raise SrllibError("the corpus has no gold roles", value=corpus.name, advice=advice)
    answers = match_roles(corpus, roles)["role"]
    table = corpus.arguments[["lemma"]].assign(role=answers.array, gold=corpus.gold.array)
    counts = table.groupby(["lemma", "role", "gold"]).size()
    largest = {
        name: counts.groupby(["lemma", side]).max().groupby("lemma").sum()
        for name, side in (("pure", "role"), ("collocated", "gold"))
    }
    return pd.DataFrame({**largest, "arguments": counts.groupby("lemma").sum()})


def f1_estimate(table: pd.DataFrame, other: pd.DataFrame | None = None) -> Estimate:
    """The F1 of `overlaps`, or its lead over `other`, with verbs resampled."""
    return estimate(lambda sums: _measures(*sums.to_numpy().T)["f1"], table, other)


def _measures(pure: Any, collocated: Any, arguments: Any) -> dict[str, Any]:
    purity, collocation = 100 * pure / arguments, 100 * collocated / arguments
    f1 = 2 * purity * collocation / (purity + collocation)
    return {"purity": purity, "collocation": collocation, "f1": f1}
