"""open-SESAME's columns: CoNLL-2009's first 15, with a block of rows for each frame."""

import re
from ast import literal_eval
from contextlib import suppress
from functools import partial
from itertools import accumulate, groupby
from pathlib import Path

from srllib.core.errors import SrllibError
from srllib.corpus.frames import Element, Frame, FrameSentence, Span
from srllib.io.frames import Builders
from srllib.io.opener import blocks, read_lines

NAME = "open-SESAME's 15 columns"
COLUMNS = 15
ID, WORD, SENTENCE, UNIT, FRAME, ROLE = 0, 1, 6, 12, 13, 14
_ROLE = re.compile(r"O|([BIS])-(.+)")

Rows = list[tuple[int, list[str]]]


def recognises(lines: list[str]) -> bool:
    return is_row(lines[0])


def is_row(line: str) -> bool:
    cells = _cells(line)
    return len(cells) == COLUMNS and bool(_ROLE.fullmatch(cells[ROLE]))


def read(path: Path, encoding: str) -> Builders:
    def identity(rows: Rows) -> list[list[str]]:
        return [cells[WORD : WORD + 1] + cells[SENTENCE : SENTENCE + 1] for _, cells in rows]

    lines = read_lines(path, encoding)
    tables = ([(number, _cells(line)) for number, line in block] for block in blocks(lines))
    for _, same_sentence in groupby(tables, identity):
        frames = list(same_sentence)
        yield frames[0][0][0], partial(_sentence, frames)


def _cells(line: str) -> list[str]:
    return [_decoded(cell.strip()) for cell in line.strip().split("\t" if "\t" in line else None)]


def _decoded(cell: str) -> str:
    """Under Python 3, open-SESAME writes its words as b'Ann'."""
    with suppress(ValueError, SyntaxError):
        if re.fullmatch(r"""b('([^'\\]|\\.)*'|"([^"\\]|\\.)*")""", cell):
            return literal_eval(cell).decode()
    return cell


def _sentence(frames: list[Rows]) -> FrameSentence:
    for rows in frames:
        for place, (number, cells) in enumerate(rows, 1):
            if not is_row("\t".join(cells)) or cells[ID] != f"{place}":
                advice = (
                    "Its last cell is O, or a role after B-, I- or S-. A blank line ends a frame."
                )
                problem = f"expected token {place} in open-SESAME's {COLUMNS} columns"
                raise SrllibError(problem, line=number, value=" ".join(cells), advice=advice)
    words = [cells[WORD] for _, cells in frames[0]]
    starts = accumulate((len(word) + 1 for word in words), initial=0)
    spans = [(start, start + len(word)) for start, word in zip(starts, words, strict=False)]
    return FrameSentence(" ".join(words), [f for rows in frames if (f := _frame(rows, spans))])


def _frame(rows: Rows, spans: list[Span]) -> Frame | None:
    target: list[Span] = []
    elements: list[Element] = []
    names = set()
    for (_, cells), (start, end) in zip(rows, spans, strict=True):
        if (name := (cells[FRAME], cells[UNIT])) != ("_", "_"):
            names.add(name)
            goes_on = target and target[-1][1] == start - 1
            target.append((target.pop()[0] if goes_on else start, end))
        position, _, role = cells[ROLE].partition("-")
        if (
            position == "I"
            and elements
            and (elements[-1].role, elements[-1].end) == (role, start - 1)
        ):
            elements[-1].end = end
        elif role:
            elements.append(Element(start, end, role))
    if not names and not elements:
        return None
    if len(names) != 1:
        problem, advice = "expected one frame in a block", "Repeat the sentence for each frame."
        raise SrllibError(problem, line=rows[0][0], value=sorted(names), advice=advice)
    frame, lu = (None if cell == "_" else cell for cell in names.pop())
    return Frame(tuple(target), frame, lu, elements)
