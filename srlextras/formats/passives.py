"""Marking the passives that have no auxiliary of their own."""

from srllib.corpus.sentences import ROOT, Sentence
from srllib.corpus.voice import is_passive


def mark_passive(sentence: Sentence, verb: int) -> None:
    features = {*sentence.features[verb].split("|"), "Voice=Pass"} - {"_"}
    sentence.features[verb] = "|".join(sorted(features, key=str.lower))


def share_passives(sentence: Sentence) -> None:
    """Mark "sold" as passive in "it was built and sold", but not in "… and has sold well"."""
    relations = sentence.relations
    for verb, head in enumerate(sentence.heads):
        if relations[verb].partition(":")[0] != "conj" or head == ROOT:
            continue
        features = sentence.features[verb]
        is_participle = sentence.tags[verb] in ("VBN", "VVPP") or "VerbForm=Part" in features
        if is_participle and "Voice=" not in features and "Tense=Pres" not in features:
            own = {relations[child].partition(":")[0] for child in sentence.children(verb)}
            if not own & {"aux", "cop", "obj", "dobj", "ccomp"} and is_passive(sentence, head):
                mark_passive(sentence, verb)
