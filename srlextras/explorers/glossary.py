"""What the names of the full tagger's features mean."""

import re
from collections.abc import Iterable

MEANINGS = {
    "target": "the word that evokes the frame",
    "head": "the phrase's main word",
    "content": "the noun under a preposition, or else the word itself",
    "first": "the phrase's first word",
    "last": "the phrase's last word",
    "previous": "the word before",
    "next": "the word after",
    "parent": "the word that it depends on",
    "common": "the lowest word above both the head and the target",
    "below": "the word under the lowest common one, on the target's side",
    "left_in": "the head's leftmost dependent inside the phrase",
    "right_in": "the head's rightmost dependent inside the phrase",
    "left_out": "the head's nearest dependent to the left of the phrase",
    "right_out": "the head's nearest dependent to the right of the phrase",
    "marker": "its auxiliary or conjunction",
    "determiner": "its article, possessor or number",
    "modifier": "its adjective, adverb or compound",
    "word": "the word as written",
    "lemma": "its dictionary form",
    "tag": "its part of speech (Penn's tags)",
    "class": "its coarse part of speech",
    "suffix": "its last three letters",
    "relation": "its relation to its parent (spaCy's labels)",
    "voice": "active or passive",
    "valence": "which subjects, objects and complements it has",
    "prepositions": "which prepositions it has",
    "path": "the relations from the head up (↑) and down (↓) to the target",
    "short_path": "the path, less the links that share a subject",
    "tag_path": "the path, as parts of speech",
    "word_path": "the path, with its prepositions",
    "steps": "the length of the path",
    "side": "whether the phrase is before, after, around or on the target",
    "distance": "how far the phrase is from the target",
    "length": "how long the phrase is",
    "shape": "whether the phrase is a whole subtree, part of one, or several",
    "marks": "how much punctuation the phrase has",
    "likelihood": "how sure the first stage was that the phrase is an element",
    "vector": "the encoder's reading of that word in its sentence",
}


def feature_key(features: Iterable[str]) -> dict[str, str]:
    """The meaning of each name that these features use."""
    names = set(re.findall(r"\w+", " ".join(features)))
    return {name: meaning for name, meaning in MEANINGS.items() if name in names}
