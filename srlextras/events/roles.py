"""From the network's probabilities for a verb's candidates to a phrase for each role."""

import numpy as np

from srlextras.events.parse import NONE, SUBJECTS, Clauses
from srlextras.events.phrases import Candidate, Headed, phrase, preposition, trimmed

# Each role, with the probability that its phrase needs.
THRESHOLDS = {"actor": 0.45, "undergoer": 0.45, "recipient": 0.4, "time": 0.33, "place": 0.27}
ROLES = tuple(THRESHOLDS)
ACTOR, UNDERGOER, PLACE = map(ROLES.index, ("actor", "undergoer", "place"))
ROLES_WITH_PREPOSITION = ("time", "place")
# A subject or object needs less: any, one that is another verb's too, and those of "she sold it".
CORE, SHARED, PLAIN = 0.32, 0.07, 0.03
# What "in" and a name need to be the place.
NAMED_PLACE = 0.1
# What a word before a passive needs, to undergo it in place of the subject.
UNLIKELY = 0.8
# With this much for some other role, "from Kim" is no part of "quotes" in "got quotes from Kim".
OTHER_ROLE = 0.08
_USUAL = np.array([list(THRESHOLDS.values())])


def best_phrases(parse: Clauses, group: list[Candidate], chances: np.ndarray) -> dict[str, Headed]:
    """The likeliest words for the roles together. No two roles share a word."""
    from scipy.optimize import linear_sum_assignment  # slow to import, and frames don't need it

    verb = group[0].verb
    gains = np.maximum(chances[:, : len(ROLES)] - _thresholds(parse, group), 0)
    chosen: dict[str, Headed] = {}
    rows, labels = linear_sum_assignment(gains, maximize=True)
    for row, label in zip(rows.tolist(), labels.tolist(), strict=True):
        if gains[row, label]:
            token, role = group[row].token, ROLES[label]
            chosen[role] = phrase(parse, verb, token, role in ROLES_WITH_PREPOSITION), token
    taken = list(chosen.values())
    for row in np.flatnonzero(chances[:, UNDERGOER + 1 :].sum(axis=1) > OTHER_ROLE):
        if preposition(parse, token := group[row].token) != NONE:
            taken.append((phrase(parse, verb, token, with_preposition=True), token))
    phrases = {}
    for role, (words, head) in chosen.items():
        first, last = words[0], words[-1]
        for inner, inner_head in taken:
            if inner_head in words and head not in inner:
                first = max(first, inner[-1] + 1) if inner_head < head else first
                last = min(last, inner[0] - 1) if inner_head > head else last
        phrases[role] = trimmed(parse, range(first, last + 1), head), head
    return phrases


def _thresholds(parse: Clauses, group: list[Candidate]) -> np.ndarray:
    """What each candidate needs for each role. Plain grammar needs little from the network."""
    verb, tokens = group[0].verb, np.array([candidate.token for candidate in group])
    thing = parse.object(verb)
    is_subject, is_object = tokens == parse.subject(verb), tokens == thing
    needed = _USUAL.repeat(len(group), axis=0)
    needed[is_subject | is_object, : UNDERGOER + 1] = CORE
    for row, (_, token, _, path) in enumerate(group):
        is_name = parse.tag[token].startswith("NNP")
        if is_name and path == ("prep", "pobj") and parse.word[token - 1] == "in":
            needed[row, PLACE] = NAMED_PLACE
    has_object = thing != NONE and parse.relation[thing] == "dobj"
    if has_object:
        needed[is_object, UNDERGOER] = PLAIN if parse.head[thing] == verb else SHARED
    elif thing == parse.head[verb] and parse.relation[verb] == "relcl":
        needed[is_object, UNDERGOER] = SHARED
    is_passive = parse.voice(verb) == "passive"
    if parse.is_bound(verb) and is_subject.any() and parse.child(verb, SUBJECTS) == NONE:
        # The table of prepositions knows this subject better than the network does.
        needed[:, UNDERGOER if is_passive else ACTOR] = 1
        roles = UNDERGOER if is_passive else ACTOR if has_object else slice(UNDERGOER + 1)
        needed[is_subject, roles] = -1
    elif parse.has_plain_subject(verb) and is_passive and thing == NONE:
        needed[tokens < verb, UNDERGOER] = UNLIKELY
        needed[is_subject, UNDERGOER] = 0
    elif parse.has_plain_subject(verb) and has_object and not is_passive:
        needed[is_subject, ACTOR] = PLAIN
    elif parse.implies_subject(verb):
        # PropBank mostly leaves this subject out, so the network expects none.
        needed[is_subject, ACTOR if has_object else slice(UNDERGOER + 1)] = 0
    elif has_object and (parse.relation[verb], parse.tag[verb]) == ("advcl", "VBG"):
        needed[is_subject, ACTOR] = SHARED
    return needed
