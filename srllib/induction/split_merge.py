"""Lang and Lapata's split-merge clustering (ACL 2011)."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from srllib.core.archive import Parts
from srllib.core.model import whole
from srllib.core.parallel import progress
from srllib.corpus.corpus import Corpus
from srllib.induction.context import content_words
from srllib.induction.inducer import Inducer

LEAST_SCORE = 0.1
THRESHOLDS = np.arange(19, 0, -1) / 20 - 1e-9  # 0.95 down to 0.05, safe from rounding


@dataclass(eq=False, kw_only=True)
class SplitMerge(Inducer):
    """Split each verb's arguments by their syntax, then merge the clusters with similar words.

    `clusters_[verb][key]` names the cluster of each voice, side, relation and preposition. A key
    that the verb was not seen with is a cluster of its own.
    """

    kind = "split-merge"
    _self_contained = True

    @whole
    def fit(self, corpus: Corpus) -> Self:
        self._note_relations(corpus)
        words = content_words(corpus)
        keys, verbs = _keys(corpus, words).to_numpy(object), corpus.arguments["lemma"]
        columns = words["lemma"], words["tag"], corpus.links["predicate"]
        codes = [pd.factorize(column)[0] for column in columns]
        self.clusters_ = {}
        for verb, rows in progress(verbs.groupby(verbs).indices.items(), "Split-merge"):
            names, cluster = np.unique(keys[rows], return_inverse=True)
            products = [_products(cluster, column[rows]) for column in codes]
            merged = merge(np.bincount(cluster), np.array(products))
            self.clusters_[verb] = {key: f"C{n + 1}" for key, n in zip(names, merged, strict=True)}
        return self

    def _label(self, corpus: Corpus) -> tuple[pd.Categorical, np.ndarray]:
        pairs = zip(corpus.arguments["lemma"], _keys(corpus, content_words(corpus)), strict=True)
        roles = [self.clusters_.get(verb, {}).get(key, key) for verb, key in pairs]
        return pd.Categorical(roles), np.ones(len(corpus))

    def _parts(self) -> Parts:
        return {"clusters": self.clusters_, "known_relations": self.known_relations_}

    def _restore(self, parts: Parts) -> None:
        self.clusters_ = parts["clusters"]
        in_keys = {key.split("/")[2] for keys in self.clusters_.values() for key in keys}
        self.known_relations_ = parts.get("known_relations", sorted(in_keys))


def merge(sizes: np.ndarray, products: np.ndarray) -> np.ndarray:
    """Each cluster's final number, from the dot products of their word, tag and clause counts.

    Merging two clusters adds their counts, and so adds the rows and columns of the products.
    """
    owner, sizes = np.arange(len(sizes)), sizes.astype(float)
    lexical, tags, apart = _similarities(sizes, products)
    for gamma in THRESHOLDS:
        if not lexical.any():
            break
        for beta in THRESHOLDS:
            best_tags = tags[(lexical > 0) & (apart >= gamma)].max(initial=0)
            if not best_tags:
                break
            if best_tags < beta:
                continue
            order = [c for c in np.argsort(-sizes, kind="stable") if sizes[c]]
            for place, small in enumerate(order[1:], 1):
                larger = order[:place]
                allowed = (tags[small, larger] >= beta) & (apart[small, larger] >= gamma)
                scores = lexical[small, larger] * allowed
                if scores.any():
                    large = larger[scores.argmax()]
                    products[:, large] += products[:, small]
                    products[:, :, large] += products[:, :, small]
                    products[:, small] = products[:, :, small] = 0
                    sizes[large], sizes[small] = sizes[large] + sizes[small], 0
                    owner[owner == small] = large
                    lexical, tags, apart = _similarities(sizes, products)
    return np.argsort(np.argsort(-sizes, kind="stable"))[owner]


def _similarities(sizes: np.ndarray, products: np.ndarray) -> tuple[np.ndarray, ...]:
    norms = np.sqrt(np.maximum(products[:2].diagonal(axis1=1, axis2=2), 1))
    lexical, tags = products[:2] / (norms[:, :, None] * norms[:, None, :])
    lexical[lexical < LEAST_SCORE - 1e-9] = 0
    np.fill_diagonal(lexical, 0)
    return lexical, tags, 1 - 2 * products[2] / np.maximum(sizes[:, None] + sizes, 1)


def _keys(corpus: Corpus, words: pd.DataFrame) -> pd.Series:
    syntax = corpus.arguments[["side", "deprel"]].assign(marker=words["marker"]).astype(str)
    return corpus.arguments["voice"].astype(str).str.cat(syntax, sep="/")


def _products(cluster: np.ndarray, values: np.ndarray) -> np.ndarray:
    places = cluster, np.unique(values, return_inverse=True)[1]
    counts = sparse.csr_array((np.ones(len(cluster)), places))
    return (counts @ counts.T).toarray()
