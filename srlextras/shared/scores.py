"""Two measures of whether roles are rightly named, which F1 verb by verb hardly sees."""

import numpy as np
import pandas as pd

from srlextras.context import argument_context
from srllib.core.errors import SrllibError
from srllib.corpus.argument_table import NOT_AN_ARGUMENT, UNLABELLED
from srllib.corpus.corpus import Corpus
from srllib.induction.matching import match_roles

_SUBJECTS = ["nsubj", "SBJ"]
_TRANSITIVE = ["obj", "dobj", "ccomp", "aux:pass", "auxpass", "OBJ"]


def score_role_names(corpus: Corpus, roles: pd.DataFrame) -> pd.Series:
    """Three figures from 0 to 100. One that has nothing to count is NaN.

    `one_name` is the share of arguments that are right when each role stands for its commonest gold
    role over all verbs. `patient_precision` and `patient_recall` are those of the role "patient"
    against ARG1, among the subjects of active verbs, other than *be*, with no object or clause.
    """
    if not corpus.has_gold:
        advice = "Its roles can be induced, but not scored."
        raise SrllibError("the corpus has no gold roles", value=corpus.name, advice=advice)
    role, gold = match_roles(corpus, roles)["role"].astype(str), corpus.gold.astype(str)
    is_labelled = gold != UNLABELLED
    counts = pd.crosstab(role[is_labelled], gold[is_labelled])
    right = counts.drop(columns=NOT_AN_ARGUMENT, errors="ignore").max(axis=1).sum()
    is_lone = _is_intransitive_subject(corpus) & is_labelled
    called_patient, is_patient = role[is_lone] == "patient", gold[is_lone].isin(["ARG1", "A1"])
    shares = {
        "one_name": right / is_labelled.sum(),
        "patient_precision": is_patient[called_patient].mean(),
        "patient_recall": called_patient[is_patient].mean(),
    }
    return 100 * pd.Series(shares, dtype=float)


def _is_intransitive_subject(corpus: Corpus) -> pd.Series:
    context, tokens = argument_context(corpus), corpus.tokens
    verb = corpus.predicates["token"].to_numpy()[corpus.links["predicate"]]
    is_transitive = np.isin(verb, tokens["head"][tokens["relation"].isin(_TRANSITIVE)])
    is_subject = context["relation"].isin(_SUBJECTS) & (context["link"] == "dependent")
    return is_subject & (context["voice"] == "active") & (context["verb"] != "be") & ~is_transitive
