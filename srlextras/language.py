"""Which language a text is in, by py3langid, whose model comes with it."""

import functools
import json
import re
from collections.abc import Sequence
from pathlib import Path

from srllib.core.errors import require
from srllib.io.parsers.spacy_pipeline import pipeline

SAMPLE_CHARACTERS = 2000
# English text has fewer words than this share that an English pipeline has never met.
STRANGE_SHARE = 0.12
# The lead over English, in log likelihood, that another language needs. Names mislead the model,
# so it needs more where they may be the only evidence.
LEAD, LEAD_OF_NAMES = 10, 20

# No address, hashtag, entity or half of a contraction.
_WORD = re.compile(r"(?<![\w@#/.&<])[^\W\d_]+(?![\w/@>]|[.:]\w|\W{1,6}t\b)")
# The model's classes for no language at all, and for Nigerian Pidgin, which headlines resemble.
_NO_RIVALS = ("zxx", "pcm")


def are_foreign(sentences: Sequence[str], pipeline_name: str) -> list[bool]:
    """Of a paragraph's sentences, which are not English? None, if the pipeline isn't English."""
    if not (known := _english_words(pipeline_name)):
        return [False] * len(sentences)
    found = [_is_foreign(sentence, known) for sentence in sentences]
    if 2 * sum(found) < len(found):
        return found
    # Among foreign sentences, one that is too short to tell is foreign too.
    return [is_sure or _lead([text]) > 0 for text, is_sure in zip(sentences, found, strict=True)]


def _is_foreign(sentence: str, known: frozenset[str]) -> bool:
    def look_strange(words: list[str]) -> bool:
        strange = sum(word not in known and word.lower() not in known for word in words)
        return strange > STRANGE_SHARE * len(words)

    if not look_strange(words := _WORD.findall(sentence[:SAMPLE_CHARACTERS])):
        return False
    if not (common := [word for word in words if not word[0].isupper()]):
        return _lead(words) > LEAD_OF_NAMES
    if look_strange(common):
        return _lead(words) > LEAD
    return _lead(words) > LEAD_OF_NAMES and _lead(common) > LEAD


def _lead(words: list[str]) -> float:
    scores = dict(require("py3langid", "text").rank(" ".join(words).lower()))
    return max(score for code, score in scores.items() if code not in _NO_RIVALS) - scores["en"]


@functools.cache
def _english_words(pipeline_name: str) -> frozenset[str]:
    """The words that a pipeline was trained on, if it is an English one."""
    nlp = pipeline(pipeline_name)
    strings = Path(nlp.path, "vocab", "strings.json")
    return frozenset(json.loads(strings.read_bytes()) if nlp.lang == "en" else ())
