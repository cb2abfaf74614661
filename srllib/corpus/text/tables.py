"""Tables with a column of texts, a row at a time: CSV, TSV, Parquet, JSON Lines and frames."""

import csv
import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from srllib.core import limits
from srllib.core.errors import Skipped, SrllibError, log
from srllib.core.files import open_bytes, read_lines
from srllib.corpus.text.kinds import DELIMITERS, first_lines

DEFAULT_COLUMN = "text"
ROWS_AT_ONCE = 256

Row = dict[str, Any]
NumberedRows = Iterator[tuple[int, Row]]


@dataclass
class Table:
    """`rows` gives each row with its line, and `dtypes` the pandas type of each column.

    A bad row that is skipped comes empty, so that the later ones keep their ordinals.
    """

    text_column: str
    rows: Callable[[Skipped], NumberedRows]
    dtypes: Callable[[], dict[str, Any]]


def frame_table(frame: pd.DataFrame, wanted: str | None) -> Table:
    """A frame's named index counts among its columns, since ids are often kept there."""
    levels = [name for name in frame.index.names if name is not None and name not in frame]
    frame = (frame.reset_index(levels) if levels else frame).rename(columns=str)
    names = list(frame.columns)
    _check_distinct(names)

    def rows(skipped: Skipped) -> NumberedRows:
        for number, cells in enumerate(frame.itertuples(index=False, name=None)):
            yield number, dict(zip(names, cells, strict=True))

    return Table(_text_column(names, wanted), rows, frame.dtypes.to_dict)


def parquet_table(path: Path, wanted: str | None) -> Table:
    def read(take: Callable[[pq.ParquetFile], Iterable[Any]]) -> Iterator[Any]:
        with open_bytes(path) as stream:
            try:
                yield from take(pq.ParquetFile(stream, buffer_size=2**20, pre_buffer=False))
            except pa.ArrowException:
                problem, advice = "this Parquet file is cut or damaged", "Copy or write it again."
                raise SrllibError(problem, file=path, advice=advice) from None

    def rows(skipped: Skipped) -> NumberedRows:
        batches = read(
            lambda file: file.iter_batches(ROWS_AT_ONCE, columns=list(dtypes), use_threads=False)
        )
        return enumerate((row for batch in batches for row in batch.to_pylist()), 1)

    dtypes = {
        column.name: pd.ArrowDtype(
            column.type.value_type if pa.types.is_dictionary(column.type) else column.type
        )
        for column in read(lambda file: file.schema_arrow)
        if not column.name.startswith("__index_level_")
    }
    return Table(_text_column(dtypes, wanted), rows, lambda: dtypes)


def jsonl_table(path: Path, wanted: str | None, encoding: str) -> Table:
    dtypes = jsonl_dtypes(path, encoding)
    return Table(_text_column(dtypes, wanted), partial(_json_rows, path, encoding), lambda: dtypes)


def _json_rows(path: Path, encoding: str, skipped: Skipped) -> NumberedRows:
    for number, line in read_lines(path, encoding):
        try:
            if line.strip():
                yield number, {**json.loads(line)}
        except (ValueError, TypeError, RecursionError):
            advice = "Give one whole JSON object on each line."
            skipped.add(SrllibError("broken JSON", value=line, advice=advice).at(path, number))
            yield number, {}


def jsonl_dtypes(path: Path, encoding: str) -> dict[str, Any]:
    """A type for each key that holds all its values unchanged."""
    types: dict[str, set[type]] = {}
    for _, row in _json_rows(path, encoding, Skipped(skip_bad=True)):
        for key, value in row.items():
            is_huge = type(value) is int and abs(value) >= 2**63
            types.setdefault(key, set()).add(object if is_huge else type(value))
    plain = {(): "str", (str,): "str", (int,): "Int64", (float,): "Float64", (bool,): "boolean"}
    return {key: plain.get(tuple(found - {type(None)}), object) for key, found in types.items()}


def delimited_table(path: Path, wanted: str | None, encoding: str) -> Table:
    """A CSV or TSV file, whose cells all stay text. Its header is the row that names the texts."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))
    header, dialect = _find_header(first_lines(path, encoding), wanted)
    while not header[-1].strip():
        header.pop()
    names = [name.strip() or f"column_{number}" for number, name in enumerate(header, 1)]
    _check_distinct(names)
    if dialect["delimiter"] == "\t" and not _is_quoted(path, encoding, dialect):
        dialect["quoting"] = csv.QUOTE_NONE

    def rows(skipped: Skipped) -> NumberedRows:
        records = _records(path, encoding, dialect)
        for above, (line, cells) in enumerate(records):
            if cells[: len(header)] == header:
                if above:
                    log.warning(
                        f"{path.name}: the header is line {line}; the lines above are left out."
                    )
                break
        for line, cells in records:
            if len(cells) >= len(names) and not "".join(cells[len(names) :]).strip():
                yield line, dict(zip(names, cells, strict=False))
                continue
            problem = f"this row has {len(cells)} cell(s) where the header has {len(names)}"
            advice = f"Put each text that holds {dialect['delimiter']!r} or a line end in quotes."
            skipped.add(SrllibError(problem, value=" ".join(cells), advice=advice).at(path, line))
            yield line, {}

    return Table(_text_column(names, wanted), rows, lambda: dict.fromkeys(names, "str"))


def _find_header(lines: list[str], wanted: str | None) -> tuple[list[str], dict[str, Any]]:
    if not lines:
        raise SrllibError("the file is empty", advice="Give a table with a header.")
    readings = []
    for line in lines:
        ways = []
        for delimiter in DELIMITERS:
            is_spaced = line.count(delimiter) == line.count(f"{delimiter} ") > 0
            dialect = {"delimiter": delimiter, "skipinitialspace": is_spaced}
            ways.append((next(csv.reader([line], **dialect)), dialect))  # type: ignore[arg-type]
        readings.append(max(ways, key=lambda way: len(way[0])))
    for number, (cells, dialect) in enumerate(readings):
        # Under a full row of its own width, this is a row of data that happens to hold the name.
        is_data = any(len(above) == len(cells) > 1 and all(above) for above, _ in readings[:number])
        if _matching(cells, wanted) and not is_data:
            return cells, dialect
    tabular = (cells for cells, _ in readings if sum(map(bool, cells)) > 1)
    raise _no_such_column(next(tabular, readings[0][0]), wanted)


def _records(path: Path, encoding: str, dialect: dict[str, Any]) -> Iterator[tuple[int, list[str]]]:
    """Each row that holds anything, with the line that it starts on."""
    lines = (line for _, line in read_lines(path, encoding, keep_ends=True))
    reader, first_line = csv.reader(lines, strict=True, **dialect), 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield first_line, cells
            first_line = reader.line_num + 1
    except csv.Error as error:
        advice = 'Put a text that holds a " in quotes, and double its own: "a ""b"" c".'
        problem = f"broken CSV ({error})"
        raise SrllibError(problem, file=path, line=first_line, advice=advice) from None


def _is_quoted(path: Path, encoding: str, dialect: dict[str, Any]) -> bool:
    """Spreadsheets quote the cells of a TSV file, and most other programs don't."""

    def shape(**quoting: int) -> tuple[int, set[int]]:
        count, widths = 0, set()
        for _, cells in _records(path, encoding, dialect | quoting):
            count += 1
            widths.add(len(cells))
        return count, widths

    try:
        rows, _ = shape()
    except SrllibError:
        return False
    # Where each line is a whole row, a quotation that opens in one row must not swallow the next.
    lines, widths = shape(quoting=csv.QUOTE_NONE)
    return rows == lines or len(widths) > 1 or widths == {1}


def _matching(names: Collection[str], wanted: str | None) -> list[str]:
    wanted = wanted or DEFAULT_COLUMN
    alike = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
    return [wanted] if wanted in names else alike


def _text_column(names: Collection[str], wanted: str | None) -> str:
    if len(found := _matching(names, wanted)) != 1:
        raise _no_such_column(names, wanted)
    return found[0]


def _no_such_column(names: Collection[str], wanted: str | None) -> SrllibError:
    listed = ", ".join(re.sub(r"\s+", " ", name)[:40] for name in names)[:400] or "none"
    advice = f"Name the column of texts with --text-column. The header has: {listed}."
    return SrllibError(
        "the table has no such column", value=wanted or DEFAULT_COLUMN, advice=advice
    )


def _check_distinct(names: Sequence[str]) -> None:
    for name in names:
        if names.count(name) > 1:
            raise SrllibError("two columns have one name", value=name, advice="Rename one.")
