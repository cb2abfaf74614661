"""CSV and TSV as people save them. The header is the row that names the wanted column.

That name also shows the delimiter, where `csv.Sniffer` is misled by titles and by prose.
"""

import csv
import re
from collections import deque
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from srllib.core import limits
from srllib.io.opener import Lines

# A number, a date, a sentence or a label that ends in a colon.
_is_no_name = re.compile(r"\s*\d|.{0,500}(\s\S+[.!]|:)\s*$").match


class Header(NamedTuple):
    """`fitting` is the share of the sample's other rows that are as wide as the header."""

    is_named: bool
    line: int
    cells: list[str]
    fitting: float
    dialect: dict[str, Any]


def find_header(sample: list[tuple[int, str]], wanted: str) -> Header:
    """The first row of a file's opening lines that names `wanted`, or else the likeliest."""
    headers = [_header(sample, delimiter, wanted) for delimiter in ",\t;|"]
    first = min((header.line for header in headers if header.is_named), default=None)
    return max(headers, key=lambda h: (h.is_named and h.line == first, len(h.cells) > 1, h.fitting))


def matching(names: Collection[str], wanted: str) -> list[str]:
    alike = [name for name in names if name.strip(' "').casefold() == wanted.strip().casefold()]
    return [wanted] if wanted in names else alike


def records(lines: Lines, dialect: dict[str, Any]) -> Iterator[tuple[int, list[str]]]:
    """The first line and the cells of each filled row. One with a broken quote has no cells."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))
    unread, taken, returned = iter(lines), [], deque[tuple[int, str]]()

    def feed() -> Iterator[str]:
        while line := returned.popleft() if returned else next(unread, None):
            taken.append(line)
            yield line[1]

    while True:
        try:
            for cells in csv.reader(feed(), strict=True, **dialect):
                if "".join(cells).strip():
                    yield taken[0][0], cells
                taken.clear()
            return
        except csv.Error:
            yield taken[0][0], []
            # A quote that never closed has swallowed good rows.
            returned.extendleft(reversed(taken[1:]))
            taken.clear()


def fits(cells: list[str], width: int) -> bool:
    return len(cells) >= width and not "".join(cells[width:]).strip()


def _header(sample: list[tuple[int, str]], delimiter: str, wanted: str) -> Header:
    rows = dict(records(sample, {"delimiter": delimiter}))
    gaps = {line for line, text in sample if not text.strip(f"{delimiter} \r\n")}
    header = header_among(rows, gaps, wanted)
    is_spaced = len(header.cells) > 1 and all(cell.startswith(" ") for cell in header.cells[1:])
    return header._replace(dialect={"delimiter": delimiter, "skipinitialspace": is_spaced})


def header_among(rows: dict[int, list[str]], gaps: Collection[int], wanted: str) -> Header:
    """The header among a table's first filled rows, by their lines. `gaps` are the blank lines."""

    def is_header(line: int) -> bool:
        """Data may hold the name too. A title is emptier, holds no names, or stands apart."""
        cells = rows[line]
        above = [row for n, row in rows.items() if n < line and len(row) == len(cells)]
        if any(map(_is_no_name, cells)):
            return not any(any(row[1:]) for row in above)
        filled = max(1, sum(map(bool, cells[1:])))
        rivals = (row for row in above if not any(map(_is_no_name, row)))
        stands_apart = line - 1 in gaps and line + 1 not in gaps  # and not double-spaced
        return stands_apart or all(sum(map(bool, row[1:])) < filled for row in rivals)

    named = [line for line in rows if matching(rows[line], wanted) and is_header(line)]
    line = (named or [line for line in rows if any(rows[line][1:])] or [*rows, 0])[0]
    cells = rows.pop(line, [])
    width = max((number for number, cell in enumerate(cells, 1) if cell.strip()), default=0)
    fitting = sum(fits(row, width) for row in rows.values()) / max(len(rows), 1)
    return Header(bool(named), line, cells[:width], fitting, {})
