"""What the dependency tree says of each argument, beyond its own relation."""

from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from srllib.corpus.corpus import Corpus
from srllib.corpus.sentences import ROOT
from srllib.induction.context import NONE, content_words, first_child

# The CoNLL schemes hang a verb under its auxiliaries, as UD hangs a copula under its complement.
_UNDER_AUXILIARY = ["VC", "cop"]
_OBJECT_RELATIONS = ["obj", "dobj", "ccomp", "xcomp", "OBJ", "OPRD"]

# Grammatical functions in UD, and in CoNLL-2009's English, German and Spanish.
_FUNCTIONS = {
    **dict.fromkeys(["nsubj", "csubj", "nsubjpass", "csubjpass", "SBJ", "SB", "suj"], "subject"),
    **dict.fromkeys(["obj", "dobj", "OBJ", "OA", "cd"], "object"),
    **dict.fromkeys(["iobj", "DA", "ci"], "indirect"),
    **dict.fromkeys(["ccomp", "OC"], "clause"),
    **dict.fromkeys(["xcomp", "OPRD", "PRD", "cpred"], "open"),
}
# What a noun phrase may be in its own clause, when another verb shares it as subject or object.
_SHARED_RELATIONS = ["root", "conj", "appos", "nmod", "ROOT", "CONJ", "APPO", "NMOD", "PMOD"]

# A fit, a prediction and a lexicon all ask for the same table.
_contexts: WeakKeyDictionary[Corpus, pd.DataFrame] = WeakKeyDictionary()


def argument_context(corpus: Corpus) -> pd.DataFrame:
    """A row for each argument.

    - `link`: it is an "auxiliary" above the verb, a "dependent" of the verb or of those, the
      verb's "governor", or "remote": reached through control, coordination or raising.
    - `marker`: its preposition or complementiser. `case`: its morphological case.
    - `word`, `lemma`, `tag`, `universal_tag`, `features`: those of its content word.
    - `verb_relation`, `verb_features`: those of the verb.
    - `transitive`: "yes" if the verb has an object or a complement clause among its arguments.
    - `function`: it is the verb's "subject", "object", "indirect" object, complement "clause" or
      "open" complement, in whatever scheme, and by whatever link.
    - `complement`: the first of "object", "clause" and "open" that the verb has.
    """
    if corpus not in _contexts:
        _contexts[corpus] = _read_context(corpus)
    return _contexts[corpus].copy(deep=False)


def _read_context(corpus: Corpus) -> pd.DataFrame:
    tokens, arguments = corpus.tokens, corpus.arguments
    head, relation = tokens["head"].to_numpy(), tokens["relation"]
    token = corpus.links["token"].to_numpy()
    top = corpus.predicates["token"].to_numpy()[corpus.links["predicate"]]
    verbs = tokens.take(top)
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

    content = content_words(corpus)
    is_object = (link == "dependent") & arguments["deprel"].isin(_OBJECT_RELATIONS)
    function = _functions(corpus, link, content["tag"].str.startswith("VB").to_numpy())
    complements = ["object", "clause", "open"]
    columns = {
        "verb": arguments["lemma"],
        "function": function,
        "complement": np.select(
            [in_frame(corpus, function == name) for name in complements], complements, NONE
        ),
        "transitive": np.where(in_frame(corpus, is_object), "yes", "no"),
        "link": link,
        "relation": arguments["deprel"],
        "voice": arguments["voice"],
        "side": arguments["side"],
        "marker": content["marker"],
        "case": content["features"].str.extract(r"\bCase=([^|]+)", expand=False).fillna(NONE),
        "word": content["word"].str.lower(),
        "lemma": content["lemma"],
        **{name: content[name] for name in ("tag", "universal_tag", "features")},
        **{f"verb_{name}": verbs[name] for name in ("relation", "features")},
    }
    return pd.DataFrame({name: pd.Series(c).astype(str).array for name, c in columns.items()})


def in_frame(corpus: Corpus, holds: np.ndarray | pd.Series) -> np.ndarray:
    """For each argument, whether `holds` of it or of another argument of the same predicate."""
    predicate = corpus.links["predicate"].to_numpy()
    return np.isin(predicate, predicate[np.asarray(holds)])


def _functions(corpus: Corpus, link: np.ndarray, is_verb: np.ndarray) -> np.ndarray:
    predicate, relation = corpus.links["predicate"], corpus.arguments["deprel"]
    main_relation = relation.astype(str).str.replace(r":.*", "", regex=True)
    in_own_clause = main_relation.map(_FUNCTIONS).fillna(NONE).to_numpy(object)
    function = np.where(link == "dependent", in_own_clause, NONE)
    # Penn has one label for clauses, objects, and the first of two objects.
    function[(function == "object") & (relation == "OBJ") & is_verb] = "clause"
    objects = predicate[function == "object"]
    function[objects.index[objects.duplicated(keep="last")]] = "indirect"

    # An argument from another clause fills the first place that the verb has free. But in "a book
    # to read", where the verb has a marker, the noun is not its subject.
    may_be_shared = (in_own_clause != NONE) | main_relation.isin(_SHARED_RELATIONS).to_numpy()
    waiting = (link == "governor") | ((link == "remote") & may_be_shared)
    verb = corpus.predicates["token"].to_numpy()[predicate]
    is_marked = (link == "governor") & (first_child(corpus.tokens, ["mark"])[verb] >= 0)
    for place, eligible in (("subject", ~is_marked), ("object", True)):
        candidates = predicate[waiting & eligible & ~in_frame(corpus, function == place)]
        chosen = candidates.drop_duplicates().index
        function[chosen], waiting[chosen] = place, False
    return function
