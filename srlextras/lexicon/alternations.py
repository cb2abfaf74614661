"""The pairs of constructions in which a verb expresses the same roles, after Levin (1993)."""

import numpy as np
import pandas as pd

from srlextras.arguments.languages import language_of, words_of
from srlextras.context import NONE, in_frame
from srlextras.lexicon.examples import tally
from srlextras.lexicon.gaps import may_have_object_elsewhere
from srlextras.rules import Condition
from srllib.corpus.corpus import Corpus

NOT_MEASURED, UNTOLD = "not measured", "lone subject"
ALTERNATIONS = {
    "causative": ("transitive", "patient subject"),
    "object drop": ("transitive", "agent subject"),
    NOT_MEASURED: ("transitive", UNTOLD),
    "dative": ("double object", "to-phrase"),
    "passive": ("transitive", "passive"),
    "reflexive": ("transitive", "reflexive"),
}
FORMS = list(dict.fromkeys(form for pair in ALTERNATIONS.values() for form in pair))
# A form with less than this share of a pair's uses is as likely to be the parser's error.
LEAST_SHARE = 0.04
# A causative needs more, since "arrive" and "fall" have an object now and then.
LEAST_SHARES = {"causative": 0.1}
# Of a verb's lone subjects, the share that must be of one kind for that reading to count.
LEAST_SUBJECT_SHARE = 0.5


def find_alternations(arguments: pd.DataFrame) -> pd.DataFrame:
    """A row for each verb and alternation: each form's count, and its best example's predicate."""
    frames = arguments.drop_duplicates("predicate")
    uses = {form: tally(frames[frames[form]], ["verb"]) for form in FORMS}
    readings = ["patient subject", "agent subject", UNTOLD]
    lone_subjects = frames[readings].any(axis=1).groupby(frames["verb"]).sum()
    for form in readings:
        least = LEAST_SUBJECT_SHARE * lone_subjects[uses[form].index]
        uses[form] = uses[form][uses[form]["count"] >= least]
    pairs = []
    for alternation, (form, other_form) in ALTERNATIONS.items():
        other = uses[other_form].assign(form=other_form).add_prefix("other_")
        pair = uses[form].assign(form=form, alternation=alternation).join(other, how="inner")
        counts = pair[["count", "other_count"]]
        share = counts.min(axis=1) / counts.sum(axis=1)
        pairs.append(pair[share >= LEAST_SHARES.get(alternation, LEAST_SHARE)])
    return pd.concat(pairs).sort_index(kind="stable").reset_index()


def counted_uses(arguments: pd.DataFrame) -> pd.DataFrame:
    """The `predicate`, `verb` and `form` of each use that `find_alternations` counts."""
    frames = arguments.drop_duplicates("predicate")
    uses = frames.melt(["predicate", "verb"], FORMS, "form", "has_form").query("has_form")
    counted = find_alternations(arguments).melt("verb", ["form", "other_form"], value_name="side")
    uses = uses.merge(counted[["verb"]].assign(form=counted["side"]).drop_duplicates())
    return uses.sort_values("predicate", kind="stable", ignore_index=True)


def forms(corpus: Corpus, arguments: pd.DataFrame) -> pd.DataFrame:
    """For each argument, whether its verb is used in each of the FORMS."""
    tokens, language = corpus.tokens, language_of(corpus.tokens)
    verb = corpus.predicates["token"].to_numpy()[arguments["predicate"]]

    def has_dependent(is_dependent: pd.Series) -> np.ndarray:
        return np.isin(verb, tokens["head"][is_dependent])

    def is_listed(column: str, name: str) -> np.ndarray:
        codes, values = pd.factorize(arguments[column])
        return Condition(column, words_of(language, name)).holds_of_each(values)[codes]

    function, marker, case = arguments["function"], arguments["marker"], arguments["case"]
    # Particles and reflexive clitics are seldom arguments, so they are looked for in the tree.
    relation, voice = tokens["relation"], arguments["verb_features"]
    is_pronoun = tokens["features"].str.contains("Reflex=Yes") & relation.str.match("d?obj|expl|OA")
    reflexive = has_dependent(is_pronoun | (relation == "expl:pv"))
    reflexive |= voice.str.contains("Voice=(?:Mid|Rfl)|Reflex=Yes").to_numpy()
    # "Give up" is another verb than "give", unless the particle is a part of this one's name.
    is_particle = relation.isin(["compound:prt", "compound:lvc", "PRT", "SVP"])
    is_bare_name = arguments["verb"] == tokens["lemma"].take(verb).str.lower().to_numpy()
    is_bare_name |= tokens["lemma"].take(verb).to_numpy() == "_"
    is_use = ~(has_dependent(is_particle) & is_bare_name) & (arguments["verb_relation"] != "amod")
    is_plain = is_use & (arguments["voice"] == "active") & ~reflexive
    is_plain &= ~voice.str.contains("Voice=(?:Cau|Rcp|Antip)")

    is_oblique = arguments["relation"].str.match("obl|nmod|iobj|ADV|DIR|DTV")
    is_oblique &= ~is_listed("lemma", "time_noun")
    is_dative = (marker == NONE) & ((function == "indirect") | (is_oblique & (case == "Dat")))
    is_goal = is_oblique & is_listed("marker", "recipient") & ~case.isin(["Dat", "Loc"])
    is_lone = is_plain & (function == "subject") & (arguments["complement"] == NONE)
    is_lone &= ~in_frame(corpus, is_dative | (function == "indirect"))
    is_lone &= ~may_have_object_elsewhere(corpus, arguments)
    is_untold, is_lone = is_lone & arguments["is_untold"], is_lone & ~arguments["is_untold"]
    is_like_object = _object_likeness(arguments) > 0.5
    # In "she looked at it", the object has only gained a preposition.
    has_object = in_frame(corpus, is_like_object & (marker != NONE) & (function == NONE))
    is_own_object = (function == "object") & (arguments["link"] == "dependent")
    transitive = in_frame(corpus, is_plain & is_own_object)
    columns = {
        "transitive": transitive,
        "patient subject": in_frame(corpus, is_lone & is_like_object),
        "agent subject": in_frame(corpus, is_lone & ~is_like_object) & ~has_object,
        UNTOLD: in_frame(corpus, is_untold),
        "double object": transitive & in_frame(corpus, is_dative) & ~in_frame(corpus, is_goal),
        "to-phrase": transitive & in_frame(corpus, is_goal),
        "passive": is_use & (arguments["voice"] == "passive"),
        "reflexive": is_use & reflexive & (arguments["voice"] == "active"),
    }
    return pd.DataFrame(columns)


def _object_likeness(arguments: pd.DataFrame) -> pd.Series:
    """How often each argument's role is that of an object, and not of a transitive subject.

    A rule may give a verb names of its own. So where the verb's clear cases don't have the role,
    other verbs' decide, and for a subject's role that none of them has, its words do.
    """
    function, is_passive = arguments["function"], arguments["voice"] == "passive"
    is_subject, is_object = function == "subject", function == "object"
    is_clear = is_object | (is_subject & (is_passive | (arguments["complement"] == "object")))
    clear = (is_object | is_passive).astype(float).where(is_clear)
    verb_and_role = [arguments["verb"], arguments["role"]]
    of_word = clear.groupby(arguments["lemma"]).transform("mean").where(is_subject)
    likeness = clear.groupby(verb_and_role).transform("mean")
    likeness = likeness.fillna(clear.groupby(arguments["role"]).transform("mean"))
    return likeness.fillna(of_word.groupby(verb_and_role).transform("mean"))
