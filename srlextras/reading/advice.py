"""Warnings about text that is read without an error, but probably not as its owner meant."""

import functools
import json
import re
from collections.abc import Iterable, Iterator

from srllib.core.errors import log
from srllib.corpus.passage import Passage
from srllib.io.parsers.spacy_pipeline import pipeline

_ENGLISH = re.compile(r"(?i)\b(?:the|and|that|with|this|you|it|not|have|were|they|she|from)\b")
# Names and addresses say nothing of the language, and short words belong to many.
_TELLING_WORD = re.compile(r"(?<!\S)(?![A-Z])[^\W\d_]{4,}(?![\w/@]|[.:]\S)")
_UNSTOPPED_LINE = re.compile(r"(?m)^[A-Z].*\w\r?\n(?=[A-Z])")
_HTML = re.compile(r"</(?:p|div|a|b|i|span|li|em|strong|h\d)>|<br ?/?>|&(?:amp|quot|nbsp|#\d+);")


def with_advice(passages: Iterable[Passage], pipeline_name: str) -> Iterator[Passage]:
    """The same passages. Each kind of doubt is logged once, at the first passage to raise it."""
    given = set()
    for passage in passages:
        for doubt in _doubts(passage, pipeline_name):
            if doubt not in given:
                given.add(doubt)
                place = ", ".join(filter(None, [passage.file, f"document {passage.document}"]))
                log.warning(f"{doubt}. First seen in {place}: {passage.text[:60]!r}")
        yield passage


def _doubts(passage: Passage, pipeline_name: str) -> Iterator[str]:
    text = passage.text[:1000]
    words = [] if _ENGLISH.search(text) else _TELLING_WORD.findall(text)
    is_enough = len(words) >= 4 or sum(len(word) for word in words if not word.isascii()) >= 10
    known = _english_words(pipeline_name) if is_enough else ()
    if known and sum(word in known for word in words) < len(words) / 4:
        yield "Some text seems not to be English, and the model's results mean little there"
    if not passage.is_sentence and 2 * len(_UNSTOPPED_LINE.findall(text)) > text.count("\n"):
        yield "Line ends count as spaces. If each line is a sentence, give --split lines"
    if _HTML.search(passage.text):
        yield "The text holds HTML, which is read as words. Remove it first"


@functools.cache
def _english_words(pipeline_name: str) -> frozenset[str]:
    """The words that a pipeline was trained on, if it is an English one."""
    nlp = pipeline(pipeline_name)
    strings = nlp.path / "vocab" / "strings.json"
    return frozenset(json.loads(strings.read_bytes()) if nlp.lang == "en" else ())
