"""What the column layouts share: a token a line, and blank lines between sentences."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator

from srllib.core import limits
from srllib.core.errors import SrllibError
from srllib.core.files import StrPath, read_lines
from srllib.corpus.propbank.sentences import Sentence

Block = list[tuple[int, str]]
Rows = list[list[str]]

EMPTY = ("_", "-")
_FIELD = re.compile(r"[^ \t]+")


class ColumnLayout(ABC):
    """One layout. `width` is the number of columns in a sentence with no predicate."""

    width: int

    def fields(self, line: str) -> list[str]:
        # str.split would also cut a word at a no-break space.
        return line.split() if line.isascii() else _FIELD.findall(line)

    @abstractmethod
    def fits(self, row: list[str]) -> bool:
        """Whether a row of `width` fields or more looks like this layout's."""

    @abstractmethod
    def sentence(self, lines: list[int], rows: Rows) -> Sentence:
        """Read the rows of a sentence, which stand on these lines."""

    def recognises(self, line: str) -> bool:
        row = self.fields(line)
        return len(row) >= self.width and self.fits(row)

    def read(self, block: Block) -> Sentence | None:
        """The block's sentence, or None if it has only comments."""
        # `#` is also a word, and CoNLL-2005 has the word first.
        block = [(n, line) for n, line in block if line[0] != "#" or self.recognises(line)]
        if not block:
            return None
        try:
            return self.sentence([n for n, _ in block], [self.fields(line) for _, line in block])
        except SrllibError as error:
            error.line = error.line or block[0][0]
            raise

    def check_widths(self, lines: list[int], rows: Rows) -> None:
        widths = Counter(map(len, rows))
        usual = max(self.width, max(widths, key=lambda width: (widths[width], width)))
        for line, row in zip(lines, rows, strict=True):
            if len(row) != usual:
                raise SrllibError(
                    f"this row has {len(row)} columns where {usual} are expected",
                    line=line,
                    value=" ".join(row),
                    advice="Fill every column, and put a blank line between sentences.",
                )


def read_blocks(path: StrPath, encoding: str) -> Iterator[Block]:
    """Each run of lines that are not blank, with their numbers."""
    block: Block = []
    rows = 0
    for number, line in read_lines(path, encoding):
        if line := line.strip(" \t"):
            block.append((number, line))
            rows += line[0] != "#"
        if rows > limits.SENTENCE_TOKENS or len(block) > 2 * limits.SENTENCE_TOKENS:
            problem = f"past the limit of {limits.SENTENCE_TOKENS:,} tokens in a sentence"
            advice = "Put a blank line between sentences."
            raise SrllibError(problem, file=path, line=block[0][0], value=len(block), advice=advice)
        if block and not line:
            yield block
            block, rows = [], 0
    if block:
        yield block


def argument_columns(rows: Rows, first: int, last: int, predicates: int) -> range:
    """The columns from `first` up to `last`, checked to be one for each predicate."""
    # Several releases give a sentence with no predicate one empty column.
    if not predicates and last == first + 1 and all(row[first] in "_-*" for row in rows):
        return range(0)
    if last - first != predicates:
        raise SrllibError(
            f"the sentence has {predicates} predicate(s), but another number of argument columns",
            value=last - first,
            advice="Give each predicate one argument column.",
        )
    return range(first, last)
