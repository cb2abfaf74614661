"""Plain text as paragraphs and sentences whose offsets point at the user's own characters."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import Any

from srlextras.reading.plain import Plain, plain_text
from srllib.core.errors import require
from srllib.corpus.frames import Span
from srllib.corpus.passage import Passage
from srllib.io.parsers.spacy_pipeline import borrowed_pipeline, words_only

# A longer paragraph is cut at a full stop, so that memory doesn't grow with the input.
WINDOW = 20_000
# A longer "sentence" is a list or a table, and is cut into pieces.
LONGEST_SENTENCE = 400
SHORT_TEXT = 250
# This share of a paragraph's lines must look like sentences of their own, for any to be one.
OWN_LINES = 0.75

_INNER_STOP = re.compile(r"[.!?…।؟]\W*\s|[。！？].")
_PLACES_TO_CUT = [
    re.compile(place, re.DOTALL) for place in (r".*[a-z]{5}[.!?]\s+(?=[A-Z])", r".*\n", r".*\s")
]
_LINE = re.compile(r"\S[^\r\n]*")
_STOPPED = re.compile(r"(?:[a-z]{2}\.|[!?:])\W*$")
_OPEN_END = re.compile(
    r"(?i)(?:[,;-]|\b(?:an?|the|and|or|but|of|to|in|by|for|from|with|at|that|is|was|not))$"
)

_STOPS = {".", "!", "?"}
_UNSPACED_STOPS = {"。", "！", "？"}
_OPENERS = {'"', "“", "‘", "'", "``", "`", "(", "[", "«", "„", "¿", "¡"}
_CLOSERS = {'"', "”", "’", "'", "''", ")", "]", "»"}
_TITLE = re.compile(
    r"(?:Mr|Mrs|Ms|Dr|Prof|Rev|Fr|Gen|Col|Maj|Capt|Lt|Sgt|Cpl|Adm|Det|Insp|Supt|Sen|Rep|Gov|Pres"
    r"|Hon|Cllr|Mt|vs?)\."
)


def paragraphs(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The start and text of each paragraph. A very long line may come in pieces."""
    held, offset = "", 0
    for line in chain(lines, ["\n"]):
        held, start = held + line, 0
        while len(held) - start > WINDOW:
            cuts = (place.match(held, start, start + WINDOW) for place in _PLACES_TO_CUT)
            end = next((cut.end() for cut in cuts if cut), start + WINDOW)
            yield offset + start, held[start:end]
            start = end
        if line.isspace():
            yield offset + start, held[start:]
            start = len(held)
        held, offset = held[start:], offset + start


def split_sentences(passages: Sequence[Passage], pipeline_name: str) -> list[Passage]:
    return list(chain(*sentences_of_each(passages, pipeline_name)))


def sentences_of_each(passages: Sequence[Passage], pipeline_name: str) -> list[list[Passage]]:
    """Each passage's sentences, by the pipeline's sentence recogniser, punctuation and lines."""
    sentences = [[replace(passage, is_sentence=True)] for passage in passages]
    plain = {n: plain_text(p.text) for n, p in enumerate(passages) if not p.is_sentence}
    if not (plain := {n: each for n, each in plain.items() if not _is_one_sentence(each.text)}):
        return sentences
    with borrowed_pipeline(pipeline_name) as nlp:
        has_recogniser = "senter" in nlp.component_names
        recogniser = nlp.get_pipe("senter") if has_recogniser else nlp.create_pipe("sentencizer")
        tokenised = {n: _tokenised(plain[n], passages[n].tokens, nlp) for n in plain}
        docs = recogniser.pipe(doc for doc, _ in tokenised.values())
        for (n, (_, spans)), doc in zip(tokenised.items(), docs, strict=True):
            sentences[n] = list(_cut(passages[n], plain[n], doc, spans))
    return sentences


def _is_one_sentence(text: str) -> bool:
    """Most headlines and posts are, and then need not be tokenised twice."""
    return len(text) <= SHORT_TEXT and not _INNER_STOP.search(text) and not _own_lines(text)


def _own_lines(text: str) -> list[int]:
    """Where lines start that are sentences with no full stop before them, as headlines are.

    Wrapped prose has none: there many a line opens in lower case, or ends in a word like "the".
    """
    lines = list(_LINE.finditer(text))
    breaks = [(a[0].rstrip(), b) for a, b in pairwise(lines) if not _STOPPED.search(a[0][-9:])]
    if not breaks:
        return []
    has_case = not text.isupper() and not text.islower()
    starts = [
        below.start()
        for above, below in breaks
        if not _OPEN_END.search(above[-9:]) and not (has_case and below[0][0].islower())
    ]
    # A last full stop may end one wrapped sentence, whose next line opens with a name.
    is_enough = not text.endswith(".") or (has_case and len(lines) > 2)
    return starts if is_enough and len(starts) >= OWN_LINES * len(breaks) else []


def _tokenised(plain: Plain, given: Sequence[Span] | None, nlp: Any) -> tuple[Any, Sequence[Span]]:
    if (spans := plain.tokens(given)) is not None:
        words = [plain.text[start:end] for start, end in spans]
        return require("spacy.tokens", "text").Doc(nlp.vocab, words), spans
    doc, tokens = words_only(plain.text, nlp, one_sentence=False)
    return doc, [(token.idx, token.idx + len(token)) for token in tokens]


def _cut(passage: Passage, plain: Plain, doc: Any, spans: Sequence[Span]) -> Iterator[Passage]:
    words = [plain.text[start:end] for start, end in spans]
    spaced = [True, *(before[1] < after[0] for before, after in pairwise(spans))]
    proposed = [token.i for token in doc if token.is_sent_start]
    if lines := set(_own_lines(plain.text)):
        # Within a headline the recogniser has only guesses.
        proposed = [i for i in proposed if i and words[i - 1][-1] in _STOPS | _CLOSERS]
    starts = {i for i, (start, _) in enumerate(spans) if start in lines}
    starts.update(_sentence_starts(words, spaced, proposed))
    for first, after in pairwise([*sorted(starts), len(words)]):
        for piece in range(first, after, LONGEST_SENTENCE):
            tokens = [
                plain.as_given(*s) for s in spans[piece : min(piece + LONGEST_SENTENCE, after)]
            ]
            start, end = tokens[0][0], tokens[-1][1]
            yield replace(
                passage,
                text=passage.text[start:end],
                start=passage.start + start,
                is_sentence=True,
                tokens=passage.tokens and [(a - start, b - start) for a, b in tokens],
            )


def _sentence_starts(words: list[str], spaced: list[bool], proposed: list[int]) -> list[int]:
    """The tokens that start sentences. `spaced` says whether a space stands before each token."""
    starts = {0}
    after_stops = [i + 1 for i, word in enumerate(words[:-1]) if word in _STOPS]
    for i in {*proposed, *after_stops} - {0}:
        # The recogniser often starts a sentence just inside a quotation mark.
        start = i
        while not spaced[start] and words[start - 1] in _OPENERS and words[start] not in _STOPS:
            start -= 1
        start = start if spaced[start] else i
        while start < len(words) and _closes(words, spaced, start):
            start += 1
        if start in (0, len(words)) or not (spaced[start] or words[start - 1] in _UNSPACED_STOPS):
            continue
        stop = start - 1
        while stop > 0 and words[stop] in _CLOSERS:
            stop -= 1
        last_word = words[stop - 1] + "." if stop and words[stop] == "." else words[stop]
        # As in "Why?" he asked, and in Acme Corp. last week.
        may_go_on = stop < start - 1 or re.fullmatch(r"[\w.]*\w\.", words[stop])
        if _TITLE.fullmatch(last_word) or (may_go_on and words[start].islower()):
            continue
        if i in proposed or _is_sure(words, stop, start):
            starts.add(start)
    return sorted(starts)


def _closes(words: list[str], spaced: list[bool], i: int) -> bool:
    return words[i] in _CLOSERS and (not spaced[i] or words[i] not in _OPENERS)


def _is_sure(words: list[str], stop: int, start: int) -> bool:
    """Does the punctuation alone show that a sentence ends at `stop`, and one opens at `start`?"""
    is_quotation = words[start] in _OPENERS and start + 1 < len(words)
    if not stop or not words[start + is_quotation][0].isupper():
        return False
    if is_quotation:
        return words[start] not in "(["
    if words[stop] != ".":
        return start == stop + 1 and words[stop - 1].islower()  # not "Why?" Kim asked, or Yahoo!
    could_be_abbreviation = len(words[stop - 1]) <= 4 and not words[stop - 1].islower()
    return not could_be_abbreviation
