"""Whether a verb is passive, by a rule for each tag set."""

import re

from srllib.corpus.sentences import ROOT, Sentence

HAVE = frozenset(["have", "has", "had", "having", "'ve", "'d", "’ve", "’d"])
# The links from a participle to its auxiliary, and to the conjunct whose auxiliary it shares.
_UNDER_AUXILIARY = ("VC", "OC")
_COORDINATED = ("COORD", "CONJ", "CJ", "CD")
# UD's feature, alone or combined as in Turkish (CauPass), and that of Prague's tags.
_PASSIVE_FEATURE = re.compile(r"(^|\|)(Voice=[\w,]*Pass|Voi=P(\||$))")
# The Japanese and some Chinese treebanks mark the passive by its auxiliary alone.
_PASSIVE_AUXILIARIES = frozenset(["れる", "られる", "被"])
# Participles that are hardly ever passive.
_NEVER_PASSIVE = re.compile(
    "been|got|gotten|had|gone|come|become|arrived|died|fallen|risen|happened|appeared|disappeared"
    "|remained|stayed|lived|slept|seemed"
)


def is_perfect(participle: str, has_object: bool = False) -> bool:
    """Whether 's before this participle is *has*: "he's tied the boat", but not "it's tied"."""
    return has_object or bool(_NEVER_PASSIVE.fullmatch(participle))


def is_passive(sentence: Sentence, verb: int) -> bool:
    if _PASSIVE_FEATURE.search(sentence.features[verb]):
        return True
    relations = sentence.relations
    children = sentence.children(verb)
    if any("pass" in relations[child] for child in children):
        return True
    auxiliaries = {sentence.lemma(child) for child in children if relations[child] == "aux"}
    if sentence.universal_tags[verb] != "_" or auxiliaries:
        return bool(auxiliaries & _PASSIVE_AUXILIARIES)
    if sentence.tags[verb] == "VBN":  # Penn
        governor, word = _auxiliary(sentence, verb), sentence.words[verb].lower()
        if governor & {"'s", "’s"}:
            return not is_perfect(word, any(relations[child] == "OBJ" for child in children))
        return not governor & HAVE
    if sentence.tags[verb] == "VVPP":  # German STTS
        return "werden" in _auxiliary(sentence, verb)
    return False


def _auxiliary(sentence: Sentence, verb: int) -> set[str]:
    """The word and lemma of the verb that governs a participle."""
    while sentence.relations[verb] in _COORDINATED and sentence.heads[verb] != ROOT:
        verb = sentence.heads[verb]
    head = sentence.heads[verb]
    governor = head if head != ROOT and sentence.relations[verb] in _UNDER_AUXILIARY else verb
    return {sentence.words[governor].lower(), sentence.lemmas[governor].lower()}
