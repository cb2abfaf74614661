"""Reading a table a row at a time: CSV, TSV, Excel, Parquet, JSON or a data frame."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from srlextras.jsonl import json_objects
from srlextras.tables.delimited import Header, find_header, fits, header_among, records
from srlextras.tables.writers import FORMATS, suffix_of, unguarded
from srllib.core import limits
from srllib.core.errors import Skipped, SrllibError, log
from srllib.core.streams import StrPath, rereadable
from srllib.io.opener import LINES_LOOKED_AT, check_decoded, open_bytes, opening_lines, read_lines

ROWS_AT_ONCE = 256
_MARK = re.compile(
    rb'(?P<parquet>PAR1)|(?P<xlsx>PK\x03\x04)|(\xef\xbb\xbf)?\s*(?P<jsonl>(\[\s*)?\{\s*")'
)

# Each row with its line. A skipped one is None, so that the later ones keep their ordinals.
Rows = Iterator[tuple[int, dict[str, Any] | None]]
# Each column's pandas type, and a function that reads the rows from the start.
Table = tuple[dict[str, Any], Callable[[Skipped], Rows]]


def format_of(path: Path) -> str | None:
    """A table's format by its suffix. A pipe has none, but some formats open with a mark."""
    with open_bytes(path) as stream:
        mark = found.lastgroup if (found := _MARK.match(stream.read(99))) else None
    return FORMATS.get(suffix_of(path)) or mark


def open_table(
    source: Path | pd.DataFrame, wanted: str, encoding: str, skip_bad: bool | None
) -> Table:
    """A table whose header, in CSV, TSV or Excel, is the row that names `wanted`."""
    if isinstance(source, pd.DataFrame):
        return _table_of_frames(lambda: [source], first=0)
    if (format := format_of(source)) == "parquet":
        return _table_of_frames(partial(_parquet_frames, source), first=1)
    if format == "jsonl":
        return _json_table(source, encoding, skip_bad)
    if format == "xlsx":
        return _sheet_table(source, wanted)
    return _delimited_table(source, wanted, encoding)


def read_table(
    path: StrPath, wanted: str = "text", encoding: str = "utf-8", skipped: Skipped | None = None
) -> pd.DataFrame:
    """The inverse of `write_table`, with each cell as text and each row's line as the index.

    The header is the row that names the column `wanted`, or else the likeliest.
    """
    path, skipped = rereadable(path), skipped or Skipped(None)
    try:
        dtypes, rows = open_table(path, wanted, encoding, skipped.skip_bad)
        found = {line: row for line, row in rows(skipped) if row}
    except SrllibError as error:
        raise error.at(path) from None
    cells = pd.DataFrame(list(found.values()), list(found), list(dtypes), dtype=object)
    cells = cells.astype("str").fillna("")
    return cells.map(unguarded) if format_of(path) in (None, "csv", "tsv") else cells


def named_columns(table: pd.DataFrame, needed: list[str], file: StrPath | None) -> pd.DataFrame:
    """A table that someone typed, as trimmed text under names in lower case."""
    names = pd.Index([str(name).strip(' "').lower() for name in table.columns])
    if twice := list(table.columns[names.duplicated(keep=False)]):
        raise SrllibError("two columns have one name", file=file, value=twice, advice="Rename one.")
    if not set(needed) <= set(names):
        advice = f"Start with a header that has: {', '.join(needed)}."
        raise SrllibError("expected other columns", file=file, value=list(names), advice=advice)
    cells = table.astype("str").fillna("").set_axis(names, axis=1)
    return cells.apply(lambda column: column.str.strip().str.strip('"'))


def _check_names(names: Iterable[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise SrllibError("two columns have one name", value=name, advice="Rename one.")


def _table_of_frames(frames: Callable[[], Iterable[pd.DataFrame]], first: int) -> Table:
    def rows(skipped: Skipped) -> Rows:
        cells = (row for frame in map(_flat, frames()) for row in frame.itertuples(False, None))
        return enumerate((dict(zip(dtypes, row, strict=True)) for row in cells), first)

    dtypes: dict[Any, Any] = _flat(next(iter(frames()))).dtypes.to_dict()
    return dtypes, rows


def _flat(frame: pd.DataFrame) -> pd.DataFrame:
    """An index counts among the columns, since ids are often kept there, unless it only counts."""
    if frame.index.names == [None] and not frame.empty and frame.index.dtype.kind not in "iu":
        frame = frame.rename_axis("index")
    levels = [name for name in frame.index.names if name is not None and name not in frame]
    _check_names(map(str, frame.columns))
    return (frame.reset_index(levels) if levels else frame).rename(columns=str)


def _parquet_frames(path: Path) -> Iterator[pd.DataFrame]:
    def dtype(kind: pa.DataType) -> Any:
        """A type that is the same in every batch, whatever values it has or lacks."""
        if getattr(kind, "extension_name", "").startswith("pandas."):
            return kind.to_pandas_dtype()
        return pd.ArrowDtype(kind.value_type if pa.types.is_dictionary(kind) else kind)

    pd.DataFrame().to_parquet()  # which teaches Arrow pandas' periods and intervals
    with open_bytes(path) as stream:
        try:
            file = pq.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
            # An evenly spaced index is stored as a note on the whole file, and in no batch.
            index = file.read(columns=[]).to_pandas().index
            batches = file.iter_batches(ROWS_AT_ONCE, use_threads=False)
            for batch in batches if len(index) else [file.read()]:
                frame = batch.to_pandas(types_mapper=dtype)
                yield frame.set_axis(index[: len(frame)]) if index.name else frame
                index = index[len(frame) :]
        except (pa.ArrowException, ValueError, OverflowError):
            problem, advice = "this Parquet file is cut or damaged", "Copy or write it again."
            raise SrllibError(problem, file=path, advice=advice) from None


def _json_table(path: Path, encoding: str, skip_bad: bool | None) -> Table:
    """Each key gets a type that holds all its values unchanged."""

    def rows(skipped: Skipped) -> Rows:
        return ((n, skipped.attempt(build, path, n)) for n, build in json_objects(path, encoding))

    types: dict[str, set[type]] = {}
    for _, row in rows(Skipped(skip_bad)):
        for key, value in (row or {}).items():
            is_huge = type(value) is int and abs(value) >= 2**63
            types.setdefault(key, set()).add(object if is_huge else type(value))
    plain = {(): "str", (str,): "str", (int,): "Int64", (float,): "Float64", (bool,): "boolean"}
    return {key: plain.get(tuple(own - {type(None)}), object) for key, own in types.items()}, rows


def _sheet_table(path: Path, wanted: str) -> Table:
    """The first sheet whose header names `wanted`, with its cells as text."""
    sheets, headers = _sheets(path), {}
    for name, own in sheets.items():
        sample = dict(islice(own.items(), LINES_LOOKED_AT))
        headers[name] = header_among(sample, set(range(1, max(sample))) - set(sample), wanted)
    name = max(headers, key=lambda name: headers[name].is_named)
    if len(sheets) > 1:
        log.warning(f"{path.name}: of its {len(sheets)} sheets, only {name!r} is read.")
    found = sheets[name]
    body = {line: cells for line, cells in found.items() if line > headers[name].line}
    # A column may have cells, such as someone's remarks, but no heading.
    whole = headers[name]._replace(cells=found[headers[name].line])
    names = _column_names(whole, path, min(found))
    rows = [(line, dict(zip(names, cells, strict=True))) for line, cells in body.items()]
    return dict.fromkeys(names, "str"), lambda skipped: iter(rows)


def _sheets(path: Path) -> dict[str, dict[int, list[str]]]:
    """The filled rows of each filled sheet, by their numbers."""
    from openpyxl.utils.escape import unescape

    def text(cell: Any) -> str:
        if isinstance(cell, str):
            return unescape(cell)
        return "" if pd.isna(cell) else str(cell).removesuffix(" 00:00:00")

    with open_bytes(path) as stream:
        book = io.BytesIO(stream.read(limits.ARCHIVE_BYTES))
    try:
        size = sum(member.file_size for member in zipfile.ZipFile(book).infolist())
        limits.check_limit("unpacked bytes in a workbook", size, limits.MODEL_BYTES)
        as_saved: Any = {"header": None, "na_filter": False, "dtype": object}
        frames = pd.read_excel(book, None, engine="openpyxl", **as_saved)
    except SrllibError:
        raise
    except Exception:  # openpyxl lets through whatever its zip and XML readers raise
        advice = "Save it again as .xlsx, with no password, or as CSV."
        raise SrllibError("this is no Excel workbook, or it is damaged", advice=advice) from None
    sheets = {}
    for name, cells in ((name, frame.map(text)) for name, frame in frames.items()):
        rows = enumerate(cells.loc[:, (cells != "").any()].to_numpy().tolist(), 1)
        if filled := {number: row for number, row in rows if "".join(row).strip()}:
            sheets[name] = filled
    if not sheets:
        raise SrllibError("the file is empty", advice="Give a table with a header.")
    return sheets


def _column_names(header: Header, path: Path, first_line: int) -> list[str]:
    if header.is_named and header.line > first_line:
        log.warning(f"{path.name}: the header is line {header.line}; the lines above are left out.")
    names = [name.strip(' "') or f"column_{n}" for n, name in enumerate(header.cells, 1)]
    _check_names(names)
    return names


def _delimited_table(path: Path, wanted: str, encoding: str) -> Table:
    """A CSV or TSV file, whose cells all stay text."""
    if not (sample := opening_lines(path, encoding)):
        raise SrllibError("the file is empty", advice="Give a table with a header.")
    header = find_header(sample, wanted)
    check_decoded(" ".join(header.cells), encoding, header.line)
    names, dialect = _column_names(header, path, sample[0][0]), header.dialect

    def read(**quoting: int) -> Iterator[tuple[int, list[str]]]:
        lines = read_lines(path, encoding, keep_ends=True, checked=False)
        found = records((line for line in lines if line[0] >= header.line), dialect | quoting)
        return islice(found, 1, None)

    if dialect["delimiter"] == "\t":
        # Spreadsheets quote the cells of a TSV file, and most other programs don't. Where each
        # line is a whole row, a quotation that opens in one row must not swallow the next.
        quoted = Counter(fits(cells, len(names)) for _, cells in read())
        bare = Counter(fits(cells, len(names)) for _, cells in read(quoting=csv.QUOTE_NONE))
        if quoted != bare and bare[False] <= quoted[False] and (quoted[False] or len(names) > 1):
            dialect["quoting"] = csv.QUOTE_NONE

    def row(cells: list[str]) -> dict[str, str]:
        if not cells:
            advice = 'Put a text that holds a " in quotes, and double its own: "a ""b"" c".'
            raise SrllibError("broken CSV: a quote is stray, or never closes", advice=advice)
        check_decoded(" ".join(cells), encoding)
        if not fits(cells, len(names)):
            problem = f"this row has {len(cells)} cells where the header has {len(names)}"
            advice = f"Put each text that holds {dialect['delimiter']!r} or a line end in quotes."
            raise SrllibError(problem, value=" ".join(cells), advice=advice)
        return dict(zip(names, cells, strict=False))

    def rows(skipped: Skipped) -> Rows:
        return ((n, skipped.attempt(partial(row, cells), path, n)) for n, cells in read())

    return dict.fromkeys(names, "str"), rows
