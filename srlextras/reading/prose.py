"""Plain text as paragraphs and sentences whose offsets point at the user's own characters."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import Any

from srllib.core.errors import require
from srllib.corpus.frames import Span
from srllib.corpus.passage import Passage
from srllib.io.parsers.spacy_pipeline import borrowed_pipeline, words_only

# A longer paragraph is cut at a full stop, so that memory doesn't grow with the input.
WINDOW = 20_000
# A longer "sentence" is a list or a table, and is cut into pieces.
LONGEST_SENTENCE = 400
SHORT_TEXT = 250

_INNER_STOP = re.compile(r"[.!?…।؟]\W*\s|[。！？].")
_PLACES_TO_CUT = [re.compile(p, re.DOTALL) for p in (r".*[a-z]{5}[.!?]\s+(?=[A-Z])", r".*\s")]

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
    """The sentences of these passages, by the pipeline's sentence recogniser and punctuation."""
    passages = [replace(p, is_sentence=True) if _is_one_sentence(p.text) else p for p in passages]
    if all(passage.is_sentence for passage in passages):
        return list(passages)
    sentences: list[Passage] = []
    with borrowed_pipeline(pipeline_name) as nlp:
        has_recogniser = "senter" in nlp.component_names
        recogniser = nlp.get_pipe("senter") if has_recogniser else nlp.create_pipe("sentencizer")
        tokenised = [_tokenised(passage, nlp) for passage in passages if not passage.is_sentence]
        docs = recogniser.pipe(doc for doc, _ in tokenised)
        recognised = zip(docs, (spans for _, spans in tokenised), strict=True)
        for passage in passages:
            sentences += [passage] if passage.is_sentence else _cut(passage, *next(recognised))
    return sentences


def _is_one_sentence(text: str) -> bool:
    """Most headlines and posts are, and then need not be tokenised twice."""
    return len(text) <= SHORT_TEXT and not _INNER_STOP.search(text)


def _tokenised(passage: Passage, nlp: Any) -> tuple[Any, Sequence[Span]]:
    if passage.tokens is not None:
        words = [passage.text[start:end] for start, end in passage.tokens]
        return require("spacy.tokens", "text").Doc(nlp.vocab, words), passage.tokens
    doc, tokens = words_only(passage.text, nlp, one_sentence=False)
    return doc, [(token.idx, token.idx + len(token)) for token in tokens]


def _cut(passage: Passage, doc: Any, spans: Sequence[Span]) -> Iterator[Passage]:
    words = [passage.text[start:end] for start, end in spans]
    spaced = [True, *(before[1] < after[0] for before, after in pairwise(spans))]
    proposed = [token.i for token in doc if token.is_sent_start]
    for first, after in pairwise([*_sentence_starts(words, spaced, proposed), len(words)]):
        for piece in range(first, after, LONGEST_SENTENCE):
            tokens = spans[piece : min(piece + LONGEST_SENTENCE, after)]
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
