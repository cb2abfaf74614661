"""Warnings about text that is read without an error, but probably not as its owner meant."""

import functools
import json
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from srllib.core.errors import log
from srllib.corpus.passage import Passage
from srllib.io.parsers.spacy_pipeline import pipeline

_WORD = re.compile(r"[^\W\d_]+")
# Common in English, and no common word in its neighbours.
_ENGLISH = frozenset(
    re.findall(
        r"\w+",
        "the and that with this you it not have has had were are they she his from but would what "
        "there their which been your our my be at",
    )
)
_ADDRESS = re.compile(r"(?<!\S)\S*(?:[@/_#]|\w\.\w)\S*")
_LEAST_WORDS = 4
_SENTENCE_END = re.compile(r"[a-z]{3}[.!?][\"”]?\s+[\"“]?[A-Z][a-z]")
_HTML = re.compile(r"</(?:p|div|a|b|i|span|li|em|strong|h\d)>|<br ?/?>|&(?:amp|quot|nbsp|#\d+);")


def with_advice(passages: Iterable[Passage], pipeline_name: str) -> Iterator[Passage]:
    """The same passages. Each kind of doubt is logged once, at the first passage to raise it."""
    doubts = {
        functools.partial(_seems_foreign, pipeline_name=pipeline_name): (
            "Some text seems not to be English, and the model's results mean little there"
        ),
        _seems_a_sentence_a_line: (
            "Line ends count as spaces. If each line is a sentence or a headline, give "
            "--split lines"
        ),
        _seems_several_sentences: (
            "Each line of JSON is taken as one sentence. For longer texts, give --split sentences"
        ),
        _holds_html: "The text holds HTML, which is read as words. Remove it first",
    }
    for passage in passages:
        for doubt in [doubt for doubt in doubts if doubt(passage)]:  # type: ignore[operator]
            place = ", ".join(filter(None, [passage.file, f"document {passage.document}"]))
            log.warning(f"{doubts.pop(doubt)}. First seen in {place}: {passage.text[:60]!r}")
        yield passage


def _seems_foreign(passage: Passage, pipeline_name: str) -> bool:
    """Has it hardly any English function words, and mostly words that the model never met?"""
    words = _WORD.findall(_ADDRESS.sub(" ", passage.text[:1000]))
    if sum(word.lower() in _ENGLISH for word in words) > len(words) / 20:
        return False
    # Names say nothing of the language, and short words belong to many.
    telling = [word for word in words if not word[0].isupper() and (word[3:] or not word.isascii())]
    if len(telling) < _LEAST_WORDS and sum(len(w) for w in telling if not w.isascii()) < 10:
        return False
    known = _english_words(pipeline_name)
    return bool(known) and sum(word in known for word in telling) < len(telling) / 4


@functools.cache
def _english_words(pipeline_name: str) -> frozenset[str]:
    """The words that a pipeline was trained on, if it is an English one."""
    nlp = pipeline(pipeline_name)
    strings = nlp.path / "vocab" / "strings.json"
    return frozenset(json.loads(strings.read_bytes()) if nlp.lang == "en" else ())


def _seems_a_sentence_a_line(passage: Passage) -> bool:
    """Wrapped lines are about as long as each other, and seldom start with a capital."""
    lines = [line.strip() for line in passage.text.splitlines()]
    if passage.is_sentence or len(lines) < 2:
        return False
    width = max(map(len, lines))
    unstopped = [pair for pair in pairwise(lines) if pair[0][-1:].isalnum()]
    abrupt = sum(
        (after[:1].isupper() and line[0].isupper()) or len(line) < width / 2 or width > 200
        for line, after in unstopped
    )
    return abrupt > len(unstopped) / 2 and abrupt >= (len(lines) - 1) / 3


def _seems_several_sentences(passage: Passage) -> bool:
    is_bare = passage.given is not None and passage.given.frames is None
    return is_bare and len(_SENTENCE_END.findall(passage.text)) >= 2


def _holds_html(passage: Passage) -> bool:
    return bool(_HTML.search(passage.text))
