"""Verbs are alike when their roles take the same forms, and are filled by the same words."""

import numpy as np
import pandas as pd
from scipy import sparse

from srlextras.context import NONE

# Forms are few and words are many, so a form must weigh more to count at all.
FORM_WEIGHT = 2.0
# A verb with this many arguments keeps half of its cosine: a rare verb is like others by chance.
HALF_TRUSTED = 5
_VERBS_AT_ONCE = 500


class Profiles:
    """Each verb as a unit vector over its traits, weighted by pointwise mutual information."""

    def __init__(self, arguments: pd.DataFrame) -> None:
        function, role = arguments["function"], arguments["role"]
        oblique = arguments["marker"].where(arguments["marker"] != NONE, arguments["relation"])
        form = function.where(function != NONE, oblique)
        traits = pd.concat([role + " as " + form, role + ": " + arguments["lemma"]])
        verb, self.verbs = pd.factorize(arguments["verb"], sort=True)
        trait, self.traits = pd.factorize(traits, sort=True)
        counts = sparse.csr_array((np.ones(len(trait)), (np.tile(verb, 2), trait))).tocoo()
        expected = counts.sum(axis=1)[counts.row] * counts.sum(axis=0)[counts.col] / len(trait)
        weights = np.log(counts.data / expected).clip(0) * np.log1p(counts.data)
        weights[np.isin(counts.col, trait[: len(verb)])] *= FORM_WEIGHT
        weights /= np.sqrt(np.bincount(counts.row, weights**2))[counts.row] + 1e-12
        self.vectors = sparse.csr_array((weights, (counts.row, counts.col)), counts.shape)
        self.trust = np.bincount(verb) / (np.bincount(verb) + HALF_TRUSTED)

    def nearest(self, verbs: list[str], count: int) -> pd.DataFrame:
        """For each verb, at most `count` rows with an `other` verb and their `similarity`."""
        rows, tables = self.verbs.get_indexer(pd.Index(verbs)), []
        for block in np.array_split(rows, len(rows) // _VERBS_AT_ONCE + 1):
            scores = ((self.vectors[block] @ self.vectors.T).toarray() * self.trust).round(3)
            scores[np.arange(len(block)), block] = 0
            best = np.argsort(-scores, axis=1, kind="stable")[:, :count]
            columns = {
                "verb": self.verbs[block.repeat(best.shape[1])],
                "other": self.verbs[best.ravel()],
                "similarity": np.take_along_axis(scores, best, axis=1).ravel(),
            }
            tables.append(pd.DataFrame(columns))
        return pd.concat(tables, ignore_index=True).query("similarity > 0")

    def shared_traits(self, verb: str, other: str) -> str:
        """The traits that add most to two verbs' similarity."""
        first, second = self.vectors[self.verbs.get_indexer(pd.Index([verb, other]))].toarray()
        shares = pd.Series(first * second, self.traits).round(6)
        return ", ".join(shares[shares > 0].nlargest(3).index)
