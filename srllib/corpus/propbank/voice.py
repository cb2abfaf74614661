"""Whether a verb is passive, by a rule for each tag set."""

from srllib.corpus.propbank.sentences import ROOT, Sentence

HAVE = frozenset(["have", "has", "had", "having", "'ve", "'d", "’ve", "’d"])
# The links from a participle to its auxiliary, and to the conjunct whose auxiliary it shares.
_UNDER_AUXILIARY = ("VC", "OC")
_COORDINATED = ("COORD", "CONJ", "CJ", "CD")


def is_passive(sentence: Sentence, verb: int) -> bool:
    if {"Voice=Pass", "Voi=P"} & set(sentence.features[verb].split("|")):
        return True
    if sentence.universal_tags[verb] != "_":
        links = zip(sentence.heads, sentence.relations, strict=True)
        return any(head == verb and "pass" in relation for head, relation in links)
    if sentence.tags[verb] == "VBN":  # Penn
        return not _auxiliary(sentence, verb) & HAVE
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
