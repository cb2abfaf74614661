"""What the dependency tree says of each argument, beyond its own relation."""

import numpy as np
import pandas as pd

from srllib.corpus.propbank.corpus import Corpus
from srllib.corpus.propbank.sentences import ROOT

NONE = "-"

# UD hangs a preposition under its noun. The CoNLL schemes hang the noun under the preposition,
# and a verb under its auxiliaries, much as UD hangs a copula under its complement.
_MARKER_RELATIONS = ["case", "mark"]
_PREPOSITION_TAGS = ["IN", "TO", "APPR", "APPRART", "APPO", "s"]
_COMPLEMENT_RELATIONS = ["PMOD", "SUB", "IM", "NK", "sn"]
_UNDER_AUXILIARY = ["VC", "cop"]
_OBJECT_RELATIONS = ["obj", "dobj", "ccomp", "xcomp", "OBJ", "OPRD"]


def argument_context(corpus: Corpus) -> pd.DataFrame:
    """A row for each argument.

    - `link`: it is an "auxiliary" above the verb, a "dependent" of the verb or of those, the
      verb's "governor", or "remote": reached through control, coordination or raising.
    - `marker`: its preposition or complementiser. `case`: its morphological case.
    - `word`, `lemma`, `tag`, `universal_tag`: those of its content word.
    - `transitive`: "yes" if the verb has an object or a complement clause among its arguments.
    """
    tokens, arguments = corpus.tokens, corpus.arguments
    head, relation = tokens["head"].to_numpy(), tokens["relation"]
    token = corpus.links["token"].to_numpy()
    top = corpus.predicates["token"].to_numpy()[corpus.links["predicate"]]
    dependent, governor = head[token] == top, head[top] == token
    under_auxiliary = relation.isin(_UNDER_AUXILIARY).to_numpy() & (head != ROOT)
    auxiliary = np.zeros(len(token), bool)
    while (climbing := under_auxiliary[top]).any():
        top = np.where(climbing, head[top], top)
        auxiliary |= top == token
        dependent |= head[token] == top
        governor |= head[top] == token
    link = np.select(
        [auxiliary, dependent, governor], ["auxiliary", "dependent", "governor"], "remote"
    )

    is_preposition = tokens["tag"].isin(_PREPOSITION_TAGS) & (tokens["universal_tag"] == "_")
    heads_phrase = is_preposition.to_numpy()[token]
    marker = np.where(heads_phrase, token, _first_child(tokens, _MARKER_RELATIONS)[token])
    complement = _first_child(tokens, _COMPLEMENT_RELATIONS)[token]
    content = tokens.take(np.where(heads_phrase & (complement >= 0), complement, token))
    lemma = content["lemma"].astype(str).where(content["lemma"] != "_", content["word"].astype(str))
    is_object = (link == "dependent") & arguments["deprel"].isin(_OBJECT_RELATIONS)
    transitive = is_object.groupby(corpus.links["predicate"]).transform("any")
    columns = {
        "transitive": np.where(transitive, "yes", "no"),
        "link": link,
        "relation": arguments["deprel"],
        "voice": arguments["voice"],
        "side": arguments["side"],
        "marker": tokens["word"].take(marker).str.lower().where(marker >= 0, NONE),
        "case": content["features"].str.extract(r"\bCase=([^|]+)", expand=False).fillna(NONE),
        "word": content["word"].str.lower(),
        "lemma": lemma.str.lower(),
        **{name: content[name] for name in ("tag", "universal_tag")},
    }
    return pd.DataFrame({name: pd.Series(c).astype(str).array for name, c in columns.items()})


def _first_child(tokens: pd.DataFrame, relations: list[str]) -> np.ndarray:
    """Each token's first dependent with the earliest of `relations` that it has, or -1."""
    child, head = np.full(len(tokens), -1), tokens["head"].to_numpy()
    for relation in reversed(relations):
        rows = np.flatnonzero((tokens["relation"] == relation).to_numpy() & (head != ROOT))
        parents, first = np.unique(head[rows], return_index=True)
        child[parents] = rows[first]
    return child
