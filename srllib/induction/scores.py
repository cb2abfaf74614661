"""Purity, collocation and their F1; B-cubed and V-measure."""

from typing import Any

import numpy as np
import pandas as pd

from srllib.core.errors import SrllibError, check_choice
from srllib.corpus.argument_table import NOT_AN_ARGUMENT, UNLABELLED
from srllib.corpus.corpus import Corpus
from srllib.induction.matching import match_roles

USUAL = "purity and collocation"
# What each measure calls its two sides: how pure the clusters are, and how whole the gold roles.
MEASURES = {
    USUAL: ("purity", "collocation"),
    "b-cubed": ("precision", "recall"),
    "v-measure": ("homogeneity", "completeness"),
}


def score_roles(corpus: Corpus, roles: Any, by_verb: bool = False, measure: str = USUAL) -> Any:
    """A measure's two sides and F1, from 0 to 100: a Series, or with `by_verb` a row a verb."""
    table = overlaps(corpus, roles, measure)
    if by_verb:
        return measures(table, measure).assign(arguments=table["arguments"])
    return measures(table.sum().to_frame().T, measure).iloc[0].rename(None)


def overlaps(corpus: Corpus, roles: Any, measure: str = USUAL) -> pd.DataFrame:
    """For each verb: the credit that its arguments earn on each side of a measure, and its sizes.

    Where arguments were found, a false one lowers the first side and a missed one the second.
    """
    check_choice("measure", measure, MEASURES)
    if not corpus.has_gold:
        advice = "Its roles can be induced, but not scored."
        raise SrllibError("the corpus has no gold roles", value=corpus.name, advice=advice)
    clusters = pd.factorize(match_roles(corpus, roles)["role"])[0]
    table = corpus.arguments[["lemma"]].assign(role=clusters, gold=corpus.gold.array)
    table = table[table["gold"] != UNLABELLED]
    is_argument = table["gold"].notna() & (table["gold"] != NOT_AN_ARGUMENT)
    missed = table[:0] if corpus.missed is None else corpus.missed
    counts = table[is_argument].groupby(["lemma", "role", "gold"]).size()
    if measure == USUAL:
        pure, collocated = (counts.groupby(["lemma", side]).max() for side in ("role", "gold"))
    elif measure == "b-cubed":
        pure = _shared(counts, table, "role")
        collocated = _shared(counts, pd.concat([table[is_argument], missed]), "gold")
    else:
        pure, collocated = _explained(counts, "gold", "role"), _explained(counts, "role", "gold")
    columns = {
        "pure": pure,
        "collocated": collocated,
        "arguments": table.groupby("lemma").size(),
        "gold": counts,
        "missed": missed.groupby("lemma").size(),
    }
    sums = {name: column.groupby("lemma").sum().rename(str) for name, column in columns.items()}
    return pd.DataFrame(sums).fillna(0).astype(int if measure == USUAL else float).sort_index()


def _shared(counts: pd.Series, members: pd.DataFrame, group: str) -> pd.Series:
    """B-cubed: each argument earns the share of its `group` that has its cluster and gold role."""
    sizes = members.groupby(["lemma", group]).size()
    return (counts**2).groupby(["lemma", group]).sum().div(sizes, fill_value=0)


def _explained(counts: pd.Series, what: str, given: str) -> pd.Series:
    """V-measure: each of a verb's arguments earns 1 - H(what | given) / H(what)."""

    def entropy(cells: pd.Series, within: list[str]) -> pd.Series:
        shares = cells / cells.groupby(within).transform("sum")
        return -(cells * np.log(shares)).groupby("lemma").sum()

    whole = entropy(counts.groupby(["lemma", what]).sum(), ["lemma"])
    left = entropy(counts, ["lemma", given])
    return counts.groupby("lemma").sum() * (1 - left / whole).fillna(1)


def measures(sums: pd.DataFrame, measure: str = USUAL) -> pd.DataFrame:
    """The two sides and their F1, for each row of `overlaps` or of their sums."""
    total = dict(zip(sums, sums.to_numpy(float).T, strict=True))  # a bootstrap calls this often
    with np.errstate(invalid="ignore"):
        pure = 100 * total["pure"] / total["arguments"]
        whole = 100 * total["collocated"] / (total["gold"] + total["missed"])
        f1 = np.nan_to_num(2 * pure * whole / (pure + whole))
    return pd.DataFrame(np.column_stack([pure, whole, f1]), sums.index, [*MEASURES[measure], "f1"])
