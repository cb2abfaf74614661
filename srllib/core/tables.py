"""Tables as TSV, CSV, Parquet or JSON Lines. `docs/formats.md` has the rules of each."""

import csv
import io
import itertools
import json
import os
import re
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from srllib.core.errors import Skipped, SrllibError, log
from srllib.core.files import StrPath, open_bytes, read_lines, rereadable, write_bytes, write_text

NumberedRows = Iterator[tuple[int, list[str]]]

# What a spreadsheet would compute. A sign alone, as in -3, "- item" or @kim, computes nothing.
# Apostrophes before a formula count as part of it, so that reading takes off exactly one.
_is_formula = re.compile(
    r"""'*\s*(?:
        =.*\w
      | [-+@].*(?: [(|\[\\].*\w | \w\( | \d\s*[-+*/^&=<>]\s*\w )  # a call, a link, or arithmetic
      | [-+]\$?[A-Za-z]{1,3}\$?\d+(?!\w)                          # another cell
    )""",
    re.VERBOSE | re.DOTALL,
).match


def table_format(path: StrPath, default: str = "tsv") -> str:
    """The format that a file's name asks for: csv, tsv, parquet or jsonl."""
    suffix = os.path.splitext(os.fspath(path).lower().removesuffix(".gz"))[1][1:]
    suffix = {"ndjson": "jsonl", "pq": "parquet"}.get(suffix, suffix)
    return suffix if suffix in _WRITERS else default


def write_table(
    table: pd.DataFrame | Iterable[pd.DataFrame], path: StrPath, default: str = "tsv"
) -> None:
    """Write a frame, or frames with the same columns one after another, without the index.

    The format follows the suffix, and is `default` for any other name, such as `-`.
    """
    frames = [table] if isinstance(table, pd.DataFrame) else table
    _WRITERS[table_format(path, default)](frames, path)


def read_table(
    path: StrPath, encoding: str = "utf-8", skipped: Skipped | None = None
) -> pd.DataFrame:
    """The inverse of `write_table`, with each cell as text and each row's line as the index.

    The format is told from the content. A row that doesn't fit the header goes to `skipped`.
    """
    path = rereadable(path)
    rows = ((line, cells) for line, cells in _read_rows(path, encoding) if "".join(cells).strip())
    _, header = next(rows, (0, []))
    while header and not header[-1].strip():
        header.pop()
    if not header:
        raise SrllibError("the file is empty", file=path, advice="Give a table with a header.")
    by_line = {}
    for line, cells in rows:
        if len(cells) >= len(header) and not "".join(cells[len(header) :]).strip():
            by_line[line] = cells[: len(header)]
            continue
        problem = f"this row has {len(cells)} cells where the header has {len(header)}"
        advice = "Give each row a cell for every column, under a header on the first line."
        error = SrllibError(problem, file=path, line=line, value=" ".join(cells), advice=advice)
        if skipped is None:
            raise error
        skipped.add(error)
    return pd.DataFrame(list(by_line.values()), list(by_line), header, dtype="str")


def _write_tsv(frames: Iterable[pd.DataFrame], path: StrPath) -> None:
    one_line = str.maketrans("\t\r\n", "   ")
    with write_text(path) as stream:
        for row in _text_rows(frames):
            line = "\t".join(row)
            if line.count("\t") >= len(row) or "\n" in line or "\r" in line:
                line = "\t".join(cell.translate(one_line) for cell in row)
            stream.write(line + "\n")


def _write_csv(frames: Iterable[pd.DataFrame], path: StrPath) -> None:
    formulas = 0
    with write_text(path) as stream:
        writer = csv.writer(stream)
        for row in _text_rows(frames):
            cells = [f"'{cell}" if _would_compute(cell) else cell for cell in row]
            formulas += sum(map(str.__ne__, cells, row))
            writer.writerow(cells)
    if formulas:
        log.warning(
            f"{formulas:,} cell(s) of {path} have a ' in front, or a spreadsheet would run them "
            "as formulas. A .parquet or .jsonl file keeps every cell exactly."
        )


def _write_jsonl(frames: Iterable[pd.DataFrame], path: StrPath) -> None:
    with write_text(path) as stream:
        for frame in frames:
            for row in frame.astype(object).where(frame.notna(), None).to_dict("records"):
                line = json.dumps(row, ensure_ascii=False, default=_plain)
                # Some readers of JSON Lines take these characters for the end of a line.
                line = re.sub("[\x85\u2028\u2029]", lambda m: f"\\u{ord(m[0]):04x}", line)
                stream.write(line + "\n")


def _write_parquet(frames: Iterable[pd.DataFrame], path: StrPath) -> None:
    tables = (pa.Table.from_pandas(frame, preserve_index=False) for frame in frames)
    try:
        first = next(tables, pa.table({}))
        fields = [field.with_type(_lasting_type(field.type)) for field in first.schema]
        schema = pa.schema(fields, first.schema.metadata)
        with write_bytes(path) as stream, pq.ParquetWriter(stream, schema) as writer:
            for table in itertools.chain([first], tables):
                writer.write_table(table.cast(schema))
    except pa.ArrowException as error:
        problem = f"Parquet needs one type in each column ({error})"
        raise SrllibError(problem, file=path, advice="Write a .jsonl or .csv file.") from None


_WRITERS = {"csv": _write_csv, "tsv": _write_tsv, "parquet": _write_parquet, "jsonl": _write_jsonl}


def _lasting_type(kind: pa.DataType) -> pa.DataType:
    """A type for a column of the first frame that the later frames will fit too."""
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return pa.large_string() if pa.types.is_null(kind) else kind


def _would_compute(cell: str) -> bool:
    return bool(_is_formula(cell)) and not re.fullmatch(r"[-+][\d.]+[eE][-+]\d+", cell)


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _text_rows(frames: Iterable[pd.DataFrame]) -> Iterator[Any]:
    """The header and then each row, as text. A missing value is empty."""
    for number, frame in enumerate(frames):
        if number == 0:
            yield list(map(str, frame.columns))
        columns = [column.astype("str").fillna("").tolist() for _, column in frame.items()]
        yield from zip(*columns, strict=True)


def _read_rows(path: StrPath, encoding: str) -> NumberedRows:
    with open_bytes(path) as stream:
        if stream.peek(4).startswith(b"PAR1"):
            return _parquet_rows(stream.read(), path)
    first = next((line for _, line in read_lines(path, encoding) if line.strip()), "")
    if first.startswith("{"):
        return _jsonl_rows(path, encoding)
    if "\t" in first:
        return ((number, line.split("\t")) for number, line in read_lines(path, encoding))
    return _csv_rows(path, encoding, delimiter=max(",;", key=first.count))


def _parquet_rows(content: bytes, path: StrPath) -> NumberedRows:
    try:
        return enumerate(map(list, _text_rows([pd.read_parquet(io.BytesIO(content))])))
    except pa.ArrowException:
        advice = "Copy or write it again."
        raise SrllibError("this Parquet file is cut or damaged", file=path, advice=advice) from None


def _jsonl_rows(path: StrPath, encoding: str) -> NumberedRows:
    records = {}
    for number, line in read_lines(path, encoding):
        try:
            records[number] = {**json.loads(line)} if line.strip() else {}
        except (ValueError, TypeError, RecursionError):
            problem, advice = "broken JSON", "Give one whole JSON object on each line."
            raise SrllibError(problem, file=path, line=number, value=line, advice=advice) from None
    frame = pd.DataFrame(list(records.values()), dtype=object)
    return zip([0, *records], map(list, _text_rows([frame])), strict=False)


def _csv_rows(path: StrPath, encoding: str, delimiter: str) -> NumberedRows:
    lines = (line for _, line in read_lines(path, encoding, keep_ends=True))
    reader = csv.reader(lines, delimiter=delimiter, strict=True)
    try:
        for row in reader:
            cells = [c[1:] if c.startswith("'") and _would_compute(c[1:]) else c for c in row]
            yield reader.line_num, cells
    except csv.Error as error:
        problem, advice = f"broken CSV ({error})", 'Put a cell that holds a " in quotes, as "a""b".'
        raise SrllibError(problem, file=path, line=reader.line_num, advice=advice) from None
