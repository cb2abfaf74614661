"""The text of a sentence of CoNLL-U, for tools that parse it anew."""

from srllib.core import limits
from srllib.core.errors import SrllibError
from srllib.corpus.frames import Span
from srllib.io.layouts.columns import Block
from srllib.io.layouts.conllu import MISC, comments, spelling
from srllib.io.layouts.dependencies import token_rows


def as_written(block: Block) -> tuple[str, list[Span]]:
    """A sentence's `# text` or, where that doesn't fit, its joined words; and their places in it.

    It needs no column but the first two. "del" stays one word, since it doesn't spell "de el".
    """
    numbered = {number: line.split("\t") for number, line in block if line[0] != "#"}
    for number, row in numbered.items():
        if len(row) < 2 or not row[1].strip():
            advice = "Each row has an ID, a word and the other columns, parted by tabs."
            raise SrllibError("this is no row of CoNLL-U", line=number, value=row[0], advice=advice)
    rows = list(numbered.values())
    words = [row[1] for row in token_rows(list(numbered), rows)[1]]
    limits.check_limit("tokens in a sentence", len(words), limits.SENTENCE_TOKENS)
    written, spaces = spelling(words, rows, MISC)
    words = list(filter(None, written))
    text = comments(block).get("text", "")
    if not _aligned(words, text):
        text = joined_words(written, spaces)
    return text, _aligned(words, text)


def joined_words(written: list[str], spaces: list[bool]) -> str:
    """The text of a sentence's `written` and `spaces`."""
    following = zip(written, spaces, [*written[1:], ""], strict=True)
    return "".join(word + " " * (space and bool(after)) for word, space, after in following)


def _aligned(words: list[str], text: str) -> list[Span]:
    """Where the words stand, or nothing if they are not the text's."""
    spans, end = [], 0
    for word in map(str.strip, words):
        start = text.find(word, end)
        if start < 0 or text[end:start].strip():
            return []
        end = start + len(word)
        spans.append((start, end))
    return [] if text[end:].strip() else spans
