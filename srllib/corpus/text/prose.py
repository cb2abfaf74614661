"""Plain text as sentences whose offsets point at the user's own characters."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from srllib.core.errors import require
from srllib.corpus.framenet.frames import FrameSentence
from srllib.corpus.text.spacy_parser import pipeline_version, words_only

# Text is split this many characters at a time, so that memory doesn't grow with the input.
WINDOW = 20_000
# A longer "sentence" is a list or a table, and is cut into pieces.
LONGEST_SENTENCE = 400

_PARAGRAPH = re.compile(r"\S(?:[^\r\n]|(?:\r\n?+|\n)(?![^\S\r\n]*[\r\n]))*")
# A line that ends a sentence, before one that starts another.
_LINE_BREAK = re.compile(
    r"""(?<!\b[A-Z]) (?<!\b[A-Z][a-z]) (?<!\b[A-Z][a-z]{2})    # not J., Mr. or Mrs.
    [.!?] ["”’')]? [ \t]* [\r\n] \s* (?=["“‘(]?[A-Z])""",
    re.VERBOSE,
)


class Splitter:
    """Blank lines part paragraphs, and spaCy's sentence recogniser parts their sentences."""

    def __init__(self, pipeline: str) -> None:
        spacy = require("spacy", "text")
        pipeline_version(pipeline)
        others = ["tok2vec", "tagger", "parser", "attribute_ruler", "lemmatizer", "ner"]
        self.nlp = spacy.load(pipeline, exclude=others)
        if "senter" in self.nlp.disabled:
            self.nlp.enable_pipe("senter")
        elif "senter" not in self.nlp.pipe_names:
            self.nlp.add_pipe("sentencizer")

    def sentences(self, pieces: Iterable[str]) -> Iterator[FrameSentence]:
        """The sentences of a text that comes in pieces. Each has its `start` in `extra`."""
        held, offset = "", 0
        for piece in pieces:
            for first in range(0, len(piece), WINDOW):
                held += piece[first : first + WINDOW]
                if len(held) >= WINDOW:
                    # The last sentence may go on in the next piece.
                    *whole, (rest, _) = self._spans(held) or [(len(held), 0)]
                    if len(held) - rest >= WINDOW:
                        whole, rest = [*whole, (rest, len(held.rstrip()))], len(held)
                    yield from _cut(held, whole, offset)
                    held, offset = held[rest:], offset + rest
        yield from _cut(held, self._spans(held), offset)

    def _spans(self, text: str) -> list[tuple[int, int]]:
        spans = []
        with self.nlp.memory_zone():  # or spaCy keeps every word that it has met
            paragraphs = list(_PARAGRAPH.finditer(text))
            prepared = [words_only(found[0], self.nlp, one_sentence=False) for found in paragraphs]
            docs = self.nlp.pipe(doc for doc, _ in prepared)
            for found, doc, (_, words) in zip(paragraphs, docs, prepared, strict=True):
                for first, last in _token_ranges(found[0], doc, words):
                    end = words[last].idx + len(words[last])
                    spans.append((found.start() + words[first].idx, found.start() + end))
        return spans


def _token_ranges(paragraph: str, doc: Any, words: list[Any]) -> Iterator[tuple[int, int]]:
    sure = {found.end() for found in _LINE_BREAK.finditer(paragraph)}
    starts = [0]
    for token, word in list(zip(doc, words, strict=True))[1:]:
        # No sentence starts in the middle of a run of characters.
        said = token.is_sent_start and paragraph[word.idx - 1].isspace()
        if said or word.idx in sure or token.i - starts[-1] == LONGEST_SENTENCE:
            starts.append(token.i)
    return zip(starts, [start - 1 for start in [*starts[1:], len(words)]], strict=True)


def _cut(text: str, spans: list[tuple[int, int]], offset: int) -> Iterator[FrameSentence]:
    for start, end in spans:
        yield FrameSentence(text[start:end], extra={"start": offset + start})
