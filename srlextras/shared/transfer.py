"""Role names in any language, from a classifier that English PropBank's labels supervise."""

from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.special import log_softmax, softmax

from srlextras.context import NONE, argument_context
from srlextras.rules import Rule
from srlextras.shared.encoder import word_vectors
from srlextras.shared.rule_table import deciding_rules
from srllib.core.archive import read_parts
from srllib.core.errors import SrllibError
from srllib.corpus.corpus import Corpus
from srllib.induction.em import OTHER_CLUSTER_WEIGHT

WEIGHTS = Path(__file__).with_name("shipped") / "transfer.model"
# Beside an argument's own log probabilities: their mean over the verb's arguments of the same form,
# and over those with the same word; and the cost of a role that its rule doesn't allow.
SAME_FORM, SAME_WORD, AGAINST_RULE = 1.0, 0.5, 3.0
# A corpus's mean vector counts as much as the English one once it has this many arguments.
HALF_TRUSTED = 20
_FROM_UD_1 = {"nmod": "obl", "dobj": "obj", "nsubjpass": "nsubj", "csubjpass": "csubj"}


class Transfer(NamedTuple):
    """A logistic regression: `weights` has a row for each of the vectors' numbers and `traits`.

    The vectors' `centre` is that of the corpus, which removes most of what is its language's own.
    """

    roles: list[str]
    traits: list[str]
    weights: np.ndarray
    centre: np.ndarray

    @classmethod
    def shipped(cls) -> Self:
        return cls(**read_parts(WEIGHTS))

    def centred_on(self, corpus: Corpus, jobs: int | None) -> Self:
        total = argument_vectors(corpus, jobs).sum(axis=0, dtype=float) + HALF_TRUSTED * self.centre
        return self._replace(centre=total / (len(corpus) + HALF_TRUSTED))

    def role_weights(
        self, corpus: Corpus, ruled: pd.DataFrame, rules: list[Rule], jobs: int | None
    ) -> np.ndarray:
        """[arguments, roles]: the weights that the `rules` gave, with the classifier's evidence."""
        context = argument_context(corpus)
        traits = argument_traits(context).reindex(columns=self.traits, fill_value=False)
        inputs = np.hstack([argument_vectors(corpus, jobs) - self.centre, traits])
        own = pd.DataFrame(log_softmax(inputs @ self.weights, axis=1), columns=self.roles)
        form = [context[name] for name in ("verb", "marker", "case", "relation", "voice")]
        is_core = (context["function"] != NONE).to_numpy()[:, None]
        scores = own + SAME_FORM * own.groupby(form).transform("mean")
        scores += SAME_WORD * own.groupby(context["lemma"]).transform("mean") * ~is_core
        # PropBank numbers a source, say, as it does other obliques.
        scores = scores[[role if role in self.roles else "oblique" for role in ruled]]

        # For a subject or a complement, the classifier only chooses among the rule's roles.
        cost = np.where(is_core | ~ruled.columns.isin(self.roles), np.inf, AGAINST_RULE)
        scores -= np.where(ruled > OTHER_CLUSTER_WEIGHT, 0, cost)
        weights = softmax(scores.to_numpy(), axis=1).clip(OTHER_CLUSTER_WEIGHT)
        open_rules = [number for number, rule in enumerate(rules) if not _is_final(rule)]
        is_open = np.isin(deciding_rules(context, rules), open_rules)
        return np.where(is_open[:, None], weights, ruled)


def _is_final(rule: Rule) -> bool:
    return bool(rule.line) or rule.outcomes in (["modal"], ["negation"], ["agent"])


def argument_vectors(corpus: Corpus, jobs: int | None) -> np.ndarray:
    """The directions of each argument's head word, its whole phrase and its verb, side by side."""
    if not corpus.has_words:
        advice = "Leave out --transfer."
        raise SrllibError("there are no words to encode", value=corpus.name, advice=advice)
    words, head = word_vectors(corpus, jobs), corpus.links["token"].to_numpy()
    ends = corpus.spans[["start", "end"]].add(head - corpus.arguments["argument"], axis=0)
    phrases = [words[start : end + 1].mean(axis=0) for start, end in ends.to_numpy()]
    verb = corpus.predicates["token"].to_numpy()[corpus.links["predicate"]]
    parts = np.stack([words[head], phrases, words[verb]], axis=1, dtype=np.float32)
    return (parts / (np.linalg.norm(parts, axis=2, keepdims=True) + 1e-9)).reshape(len(head), -1)


def argument_traits(context: pd.DataFrame) -> pd.DataFrame:
    """What syntax says of each argument in any language, with a column for each value."""
    relation = context["relation"].str.replace(r":.*", "", regex=True).replace(_FROM_UD_1)
    frame = context["function"] + " " + context["voice"] + " " + context["complement"]
    return pd.get_dummies(pd.DataFrame({"relation": relation, "frame": frame}))
