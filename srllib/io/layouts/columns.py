"""What the column layouts share: a token a line, and blank lines between sentences."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from srllib.core import limits
from srllib.core.errors import SrllibError
from srllib.core.streams import StrPath
from srllib.corpus.sentences import Sentence
from srllib.io.opener import read_lines

Block = list[tuple[int, str]]
Rows = list[list[str]]

_FIELD = re.compile(r"[^ \t]+")
is_roleset = re.compile(r"([^=|]+)\.(?:\w?\d+|[A-Z]{2}|[xyz]{2})").fullmatch


class ColumnLayout(ABC):
    """One layout. `width` is the least number of columns that a sentence can have."""

    width: int

    @abstractmethod
    def fits(self, row: list[str]) -> bool:
        """Whether a row of `width` fields or more looks like this layout's."""

    @abstractmethod
    def sentence(self, lines: list[int], rows: Rows) -> Sentence:
        """Read the rows of a sentence, which stand on these lines."""

    def fields(self, line: str) -> list[str]:
        """Where tabs part the columns, a cell may hold a space or be empty."""
        if "\t" in line:
            row = line.rstrip(" \t").split("\t")
            if " " not in line and all(row):
                return row
            row = [cell.strip(" ") or cell[:1] for cell in row]
            if len(row) >= self.width and self.fits(_filled(row)):
                return row
        return split_fields(line)

    def recognises(self, line: str) -> bool:
        row = self.fields(line)
        return len(row) >= self.width and self.fits(_filled(row))

    def share(self, lines: list[str]) -> float:
        """How many of these lines look like this layout's, from 0 to 1."""
        return sum(map(self.recognises, lines)) / len(lines)

    def rows(self, block: Block) -> tuple[list[int], Rows]:
        """The lines and the cells of a block's tokens, with "_" in each empty cell."""
        # `#` is also a word, and CoNLL-2005 has the word first.
        block = [(n, line) for n, line in block if line[0] != "#" or self.recognises(line)]
        rows = [self.fields(line) for _, line in block]
        if not all(map(all, rows)):
            rows = list(map(_filled, rows))
        widths = set(map(len, rows))
        if len(widths) > 1 and len({line.count("\t") for _, line in block}) == 1:
            width = min(max(widths), block[0][1].count("\t") + 1)
            rows = [row + ["_"] * (width - len(row)) for row in rows]  # their last cells are empty
        return [number for number, _ in block], rows

    def read(self, block: Block) -> Sentence | None:
        """The block's sentence, or None if it has only comments."""
        lines, rows = self.rows(block)
        try:
            return self.sentence(lines, rows) if rows else None
        except SrllibError as error:
            error.line = error.line or lines[0]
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


def split_fields(line: str) -> list[str]:
    # str.split would also cut a word at a no-break space.
    return line.split() if line.isascii() else _FIELD.findall(line)


def read_blocks(path: StrPath, encoding: str) -> Iterator[Block]:
    """Each run of lines that are not blank, with their numbers."""
    block: Block = []
    rows = 0
    for number, line in read_lines(path, encoding):
        if line := line.lstrip(" \t"):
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


def no_parse(columns: str) -> SrllibError:
    advice = "Roles are induced from syntax: run a parser on it, or give its sentences as text."
    advice += " If it has a parse in other columns, name them all with --columns."
    return SrllibError(f"the parse is missing ({columns})", advice=advice)


def _filled(row: list[str]) -> list[str]:
    return row if all(row) else [cell or "_" for cell in row]


def roleset_lemma(roleset: str, frame_file: str = "") -> str:
    """The verb of a roleset, or "_": give for give_up.08, and stamp for rubber_stamp.01."""
    words = match[1].split("_") if (match := is_roleset(roleset)) else [""]
    return (frame_file if frame_file in words else words[0]) or "_"


def given(*cells: str) -> str:
    """The first cell that is filled."""
    for cell in cells:
        if cell != "_":
            return cell
    return "_"


def first_rows(path: StrPath, encoding: str, checked: bool = True) -> list[tuple[int, str]]:
    """The first lines that are neither blank nor comments."""
    lines = ((n, line.strip(" \t")) for n, line in read_lines(path, encoding, checked=checked))
    return list(islice(((n, line) for n, line in lines if line and line[0] != "#"), 40))
