"""An argument's content word and its preposition, in whatever scheme of dependencies."""

import numpy as np
import pandas as pd

from srllib.corpus.corpus import Corpus
from srllib.corpus.sentences import ROOT

NONE = "-"

# UD hangs a preposition under its noun. The CoNLL schemes hang the noun under the preposition.
_MARKER_RELATIONS = ["case", "mark"]
_PREPOSITION_TAGS = ["IN", "TO", "APPR", "APPRART", "APPO", "s"]
_UNDER_PREPOSITION = ["pobj", "pcomp"]
_COMPLEMENT_RELATIONS = ["PMOD", "SUB", "IM", "NK", "sn", *_UNDER_PREPOSITION]


def content_words(corpus: Corpus) -> pd.DataFrame:
    """The token of each argument's content word, with its preposition or complementiser."""
    tokens, token = corpus.tokens, corpus.links["token"].to_numpy()
    is_preposition = tokens["tag"].isin(_PREPOSITION_TAGS) & (tokens["universal_tag"] == "_")
    is_preposition |= first_child(tokens, _UNDER_PREPOSITION) >= 0
    heads_phrase = is_preposition.to_numpy()[token]
    marker = np.where(heads_phrase, token, first_child(tokens, _MARKER_RELATIONS)[token])
    complement = first_child(tokens, _COMPLEMENT_RELATIONS)[token]
    content = tokens.take(np.where(heads_phrase & (complement >= 0), complement, token))
    lemma = content["lemma"].astype(str).where(content["lemma"] != "_", content["word"].astype(str))
    markers = tokens["word"].take(marker).str.lower().where(marker >= 0, NONE).to_numpy()
    # Korean treebanks list a word's morphemes, and the tag of a postposition begins with J.
    has_suffix = content["tag"].str.contains(r"\+[Jj]\w*$") & lemma.str.contains(r".\+.")
    markers = np.where(has_suffix, lemma.str.replace(r".*\+", "", regex=True), markers)
    lemma = lemma.mask(has_suffix, lemma.str.replace(r"\+[^+]*$", "", regex=True))
    return content.assign(lemma=lemma.str.lower().array, marker=markers).reset_index(drop=True)


def first_child(tokens: pd.DataFrame, relations: list[str]) -> np.ndarray:
    """Each token's first dependent with the earliest of `relations` that it has, or -1."""
    child, head = np.full(len(tokens), -1), tokens["head"].to_numpy()
    for relation in reversed(relations):
        rows = np.flatnonzero((tokens["relation"] == relation).to_numpy() & (head != ROOT))
        parents, first = np.unique(head[rows], return_index=True)
        child[parents] = rows[first]
    return child
