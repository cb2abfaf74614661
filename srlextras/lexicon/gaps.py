"""Verbs that seem to have no object, but may have one that stands elsewhere."""

import numpy as np
import pandas as pd

from srllib.corpus.corpus import Corpus
from srllib.corpus.sentences import ROOT

# The relations through which a lower verb's object may stand in a higher clause.
_CHAIN = "xcomp|ccomp|conj|VC|IM|OPRD|COORD|CONJ|SUB"
_MODIFIER = "acl|advcl:relcl|NMOD|APPO|AMOD"


def may_have_object_elsewhere(corpus: Corpus, arguments: pd.DataFrame) -> np.ndarray:
    """For each subject: "the book that I read", "what did she try to read", "…, she said"."""
    tokens = corpus.tokens
    head, relation = tokens["head"].to_numpy(), tokens["relation"]
    verb = corpus.predicates["token"].to_numpy()[arguments["predicate"]]

    def stands_as(pattern: str) -> np.ndarray:
        return relation.str.match(pattern).to_numpy(bool) & (head != ROOT)

    def has_dependent(is_dependent: np.ndarray) -> np.ndarray:
        return np.isin(np.arange(len(head)), head[is_dependent])

    is_wh = tokens["features"].str.contains("PronType=(?:Int|Rel)").to_numpy()
    is_wh = is_wh | tokens["tag"].isin(["WP", "WDT"]).to_numpy()
    is_wh |= has_dependent(is_wh & stands_as("det|NMOD"))
    is_object = stands_as("d?obj|OBJ")
    is_open = stands_as(_MODIFIER) | has_dependent(is_wh & is_object)
    top, is_in_chain = verb, stands_as(_CHAIN)
    has_gap = is_open[top]
    while is_in_chain[top].any():
        top = np.where(is_in_chain[top], head[top], top)
        has_gap |= is_open[top]
    # In "the door that opened", the gap is the subject's.
    is_finite = stands_as("acl:relcl")[verb] | arguments["verb_features"].str.contains("Form=Fin")
    is_gap = (arguments["link"] == "governor") | is_wh[arguments["token"]]
    has_gap &= ~(is_gap & (is_finite | is_wh[arguments["token"]])).to_numpy()

    # "Easy to read", "as I said", a quotation around its verb, and a clause that is no argument
    is_adjective = (tokens["universal_tag"] == "ADJ").to_numpy()[head]
    is_as = stands_as("mark") & tokens["word"].str.lower().isin(["as", "than"]).to_numpy()
    elsewhere = stands_as("ccomp|advcl|csubj") & is_adjective & ~has_dependent(stands_as("nsubj"))
    elsewhere |= has_dependent(is_as | is_object | stands_as("[cx]comp"))
    elsewhere |= stands_as("parataxis|PRN")

    # Two conjuncts may share an object that doesn't stand between them.
    second = np.flatnonzero(stands_as("conj") & ~has_dependent(stands_as("nsubj")))
    objects = pd.Series(np.flatnonzero(is_object | stands_as("ccomp")))
    place = objects.groupby(head[objects]).first().reindex(range(len(head))).to_numpy()
    first = head[second]
    elsewhere[second[(place[first] > second) | (place[first] < first)]] = True
    follows_both = (place[second] > second) & (second - first <= 2)
    elsewhere[first[(place[second] < first) | follows_both]] = True
    return has_gap | elsewhere[verb]
