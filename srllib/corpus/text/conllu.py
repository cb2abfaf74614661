"""The sentences of a CoNLL-U file as text with tokens. Its annotation is not read."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from srllib.core import limits
from srllib.core.errors import Skipped, SrllibError
from srllib.core.files import read_lines
from srllib.corpus.framenet.frames import Span
from srllib.corpus.text.passage import Passage

DTYPES = {"sent_id": "str", "text": "str"}

_COMMENT = re.compile(r"#\s*(sent_id|text)\s*=\s*(.*)")
_ID = re.compile(r"(\d+)(?:([-.])(\d+))?")


def conllu_sentences(path: Path, encoding: str, skipped: Skipped) -> Iterator[list[Passage]]:
    """Each sentence alone, or nothing for a bad one, so that the later ones keep their ordinals.

    Offsets count in a sentence's `# text`, or in its joined words where that doesn't fit.
    """
    lines = read_lines(path, encoding)
    for is_blank, group in itertools.groupby(lines, lambda numbered: not numbered[1].strip()):
        if not is_blank:
            block = list(itertools.islice(group, 4 * limits.SENTENCE_TOKENS))
            try:
                if not all(line.startswith("#") for _, line in block):
                    yield [_sentence(block)]
            except SrllibError as error:
                skipped.add(error.at(path, block[0][0]))
                yield []


def _sentence(block: list[tuple[int, str]]) -> Passage:
    comments = {found[1]: found[2] for _, line in block if (found := _COMMENT.match(line))}
    # Each token as it is written, with the words in it and the space after it.
    tokens: list[tuple[str, list[str], str]] = []
    end_of_range = 0
    for number, line in block:
        if line.startswith("#"):
            continue
        cells = line.split("\t")
        if len(cells) < 2 or not cells[1].strip() or not (found := _ID.fullmatch(cells[0])):
            advice = "Each row has an ID, a word and the other columns, parted by tabs."
            raise SrllibError("this is no row of CoNLL-U", line=number, value=line, advice=advice)
        first, mark, last = found.groups()
        if not mark and int(first) <= end_of_range:
            tokens[-1][1].append(cells[1])
        elif mark != ".":
            tokens.append((cells[1], [], "" if "SpaceAfter=No" in line else " "))
            end_of_range = int(last or 0)
    limits.check_limit("tokens in a sentence", len(tokens), limits.SENTENCE_TOKENS)
    words = [w for form, own, _ in tokens for w in (own if "".join(own) == form else [form])]
    joined = "".join(form + space for form, _, space in tokens).rstrip()
    stated = comments.get("text", "").strip()
    text = stated if aligned(words, stated) else joined
    columns = {"sent_id": comments.get("sent_id"), "text": text}
    return Passage(text, 0, True, aligned(words, text), columns=columns, text_column="text")


def aligned(words: list[str], text: str) -> list[Span]:
    """Where the words stand, or nothing if they are not the text's."""
    spans, end = [], 0
    for word in map(str.strip, words):
        start = text.find(word, end)
        if start < 0 or text[end:start].strip():
            return []
        end = start + len(word)
        spans.append((start, end))
    return [] if text[end:].strip() else spans
