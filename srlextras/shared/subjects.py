"""Whether a subject with no object is an agent ("we ate") or a patient ("the window broke").

Clauses with both a subject and an object show, with no label, which words tend to be which. A
verb's lone subjects are patients to the extent that they look like objects, that the verb seldom
has an object, that it seldom goes without a subject of its own (as orders and infinitives of
purpose do), and that the same is true of the verbs whose vectors are near its own.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from srllib.induction.features import WordVectors

# The weights of the evidence, beside 1 for how much the verb's lone subjects look like objects.
WORD_WEIGHT = 0.25
TRANSITIVE_WEIGHT = -0.35
OWN_SUBJECT_WEIGHT = 0.3
SIMILAR_VERBS_WEIGHT = 5.0
# The evidence, above that for an average verb, at which the odds are even, and how fast they grow.
EVEN_ODDS = 0.3
SLOPE = 20.0
MOST_LOG_ODDS = 8.0
# How many observations of a word or verb weigh as much as what is expected of it.
STRENGTH = 2.0
RIDGE = 1.0
HALF_TRUSTED_USES = 5


class SubjectEvidence(NamedTuple):
    """How much each lemma, and each tag, looks like an object; and the evidence for each verb."""

    lemmas: dict[str, float]
    tags: dict[str, float]
    verbs: dict[str, float]

    def patient_probability(self, context: pd.DataFrame) -> np.ndarray:
        """For each argument, supposing that it is a lone subject."""
        word = _object_likeness(context, self.lemmas, self.tags)
        evidence = _looked_up(context["verb"], self.verbs) + WORD_WEIGHT * (word - 0.5)
        log_odds = SLOPE * (evidence.to_numpy(float) - EVEN_ODDS)
        return expit(log_odds.clip(-MOST_LOG_ODDS, MOST_LOG_ODDS))


def is_lone_subject(context: pd.DataFrame) -> pd.Series:
    return _is_active_subject(context) & ~_is_transitive(context)


def learn_subjects(
    context: pd.DataFrame, predicate: pd.Series, vectors: WordVectors
) -> SubjectEvidence:
    """`context` is from `argument_context`."""
    lemmas, tags = _learn_words(context, vectors)
    # The noun of "the revised draft" says nothing of what can revise.
    lone = context[is_lone_subject(context) & (context["verb_relation"] != "amod")]
    is_subject = (context["function"] == "subject") & (context["link"] == "dependent")
    frames = pd.DataFrame({"transitive": _is_transitive(context), "own subject": is_subject})
    frames = frames.groupby(predicate).any()
    verb = context["verb"].groupby(predicate).first()
    uses = verb.value_counts().sort_index()

    def above_average(values: pd.Series, verbs: pd.Series) -> pd.Series:
        by_verb = (values - values.mean()).groupby(verbs)
        return (by_verb.sum() / (by_verb.size() + STRENGTH)).reindex(uses.index, fill_value=0)

    evidence = (
        above_average(_object_likeness(lone, lemmas, tags), lone["verb"])
        + TRANSITIVE_WEIGHT * above_average(frames["transitive"], verb)
        + OWN_SUBJECT_WEIGHT * above_average(frames["own subject"], verb)
    )
    evidence += SIMILAR_VERBS_WEIGHT * _explained_by_vectors(evidence, uses, vectors)
    return SubjectEvidence(lemmas, tags, evidence.round(4).to_dict())


def _learn_words(
    context: pd.DataFrame, vectors: WordVectors
) -> tuple[dict[str, float], dict[str, float]]:
    is_object = context["function"] == "object"
    is_agent = _is_active_subject(context) & _is_transitive(context)
    clear = context[is_object | is_agent]
    # Objects and subjects weigh the same in all, so 0.5 is neutral even where subjects are dropped.
    leaning = is_object[clear.index] - 0.5
    weight = len(clear) / 2 / leaning.groupby(leaning).transform("size")

    def shrunk(values: pd.Series, key: str) -> pd.Series:
        groups = clear[key]
        return (values * weight).groupby(groups).sum() / (weight.groupby(groups).sum() + STRENGTH)

    of_tag = shrunk(leaning, "tag")
    beyond_tag = leaning - clear["tag"].map(of_tag).astype(float)
    uses = clear["lemma"].value_counts().reindex(np.unique(context["lemma"]), fill_value=0)
    of_lemma = shrunk(beyond_tag, "lemma").reindex(uses.index, fill_value=0)
    # The rarer a word, the more it leans as the words like it do.
    of_lemma += _explained_by_vectors(of_lemma, uses, vectors) * 2 * STRENGTH / (uses + STRENGTH)
    return of_lemma.round(4).to_dict(), of_tag.round(4).to_dict()


def _explained_by_vectors(values: pd.Series, uses: pd.Series, vectors: WordVectors) -> np.ndarray:
    """The ridge regression of each word's value on its vector. It is 0 for a word with none."""
    points = vectors.directions(values.index.to_series())
    weighted = points.T * (uses / (uses + HALF_TRUSTED_USES)).to_numpy()
    covariance = weighted @ points + RIDGE * np.eye(points.shape[1])
    return points @ np.linalg.solve(covariance, weighted @ values.to_numpy(float))


def _object_likeness(
    context: pd.DataFrame, lemmas: dict[str, float], tags: dict[str, float]
) -> pd.Series:
    leaning = _looked_up(context["lemma"], lemmas) + _looked_up(context["tag"], tags)
    return (0.5 + leaning).clip(0, 1)


def _looked_up(names: pd.Series, numbers: dict[str, float]) -> pd.Series:
    # Mapping an empty column may keep its type.
    return names.map(numbers).astype(float).fillna(0)


def _is_active_subject(context: pd.DataFrame) -> pd.Series:
    return (context["function"] == "subject") & (context["voice"] == "active")


def _is_transitive(context: pd.DataFrame) -> pd.Series:
    return context["complement"].isin(["object", "clause"]) | (context["voice"] == "passive")
