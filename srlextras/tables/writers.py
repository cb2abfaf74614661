"""Writing tables as TSV, CSV, Excel, Parquet or JSON Lines. `docs/formats.md` has the rules."""

import csv
import json
import pickle
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from srlextras.jsonl import as_json
from srlextras.output_checks import check_suffix
from srllib.core.errors import SrllibError, log
from srllib.core.outputs import write_bytes, write_text
from srllib.core.streams import StrPath, plain_name

FORMATS = {"csv": "csv", "tsv": "tsv", "tab": "tsv", "parquet": "parquet", "pq": "parquet"}
FORMATS |= dict.fromkeys(["jsonl", "ndjson", "json"], "jsonl") | {"xlsx": "xlsx"}
SHEET_ROWS, CELL_CHARACTERS = 1_048_576, 32_767

# What a spreadsheet would compute. A sign alone, as in -3, "- item" or @kim, computes nothing.
# Apostrophes before a formula count as part of it, so that reading takes off exactly one.
_is_formula = re.compile(
    r"""'*+\s*+(?![-+][\d.]+[eE][-+]\d+$)(?:
        =. | [-+]++[^\s\d.]                                    # a sign on a name or a string
      | [-+@].*(?: [(|\[\\] | [\d"]\s*[-+*/^&=<>]\s*[\w"] )    # a call, a link, or arithmetic
      | [-+@]\s*+(?:.*!)?\$?[A-Za-z]{1,3}(?:\$?\d+\b|:[$A-Z])  # other cells
    )""",
    re.VERBOSE | re.DOTALL,
).match
# XML cannot hold these characters, so a workbook spells them as _x001B_.
_UNSPELT = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


class Spool(tempfile.SpooledTemporaryFile[bytes]):
    """Frames that wait on disk until all are known."""

    def add(self, frame: pd.DataFrame) -> None:
        self.rollover()
        pickle.dump(frame, self)

    def frames(self) -> Iterator[pd.DataFrame]:
        size = self.tell()
        self.seek(0)
        while self.tell() < size:
            yield pickle.load(self)


def guarded(cell: Any) -> Any:
    """A cell as it must be written for a spreadsheet to take it as text."""
    return f"'{cell}" if isinstance(cell, str) and _is_formula(cell) else cell


def unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _is_formula(cell) else cell


def suffix_of(path: StrPath) -> str:
    return Path(plain_name(path)).suffix[1:]


def table_format(path: StrPath, default: str = "tsv") -> str:
    """The format that an output's name asks for: csv, tsv, xlsx, parquet or jsonl."""
    check_suffix(path, ["zip", "tar", "tgz", "pkl", "pickle", "h5", "hdf5", "db", "html", "xml"])
    return FORMATS.get(suffix_of(path), default)


def write_table(
    table: pd.DataFrame | Iterable[pd.DataFrame], path: StrPath, default: str = "tsv"
) -> None:
    """Write a frame, or frames with the same columns one after another, without the index.

    The format follows the suffix, and is `default` for any other name, such as `-`.
    """
    frames = [table] if isinstance(table, pd.DataFrame) else table
    _WRITERS[table_format(path, default)](frames, path)


def _write_delimited(frames: Iterable[pd.DataFrame], path: StrPath, **dialect: Any) -> None:
    formulas = 0
    with write_text(path) as stream:
        writer = csv.writer(stream, **dialect)
        for row in _text_rows(frames):
            writer.writerow(cells := list(map(guarded, row)))
            formulas += sum(map(str.__ne__, cells, row))
    if formulas:
        log.warning(
            f"{formulas:,} cell(s) of {path} have a ' in front, or a spreadsheet would run them "
            "as formulas. An .xlsx, .parquet or .jsonl file keeps every cell exactly."
        )


def _write_xlsx(frames: Iterable[pd.DataFrame], path: StrPath) -> None:
    from openpyxl import Workbook, cell

    def as_text(text: str) -> Any:
        text = _UNSPELT.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
        if len(text.encode("utf-16-le")) > 2 * CELL_CHARACTERS:
            problem = f"an Excel cell holds at most {CELL_CHARACTERS:,} characters"
            raise SrllibError(problem, file=path, value=text, advice=advice)
        made = cell.WriteOnlyCell(sheet, text)
        made.data_type = "s"  # or =1+1 would be a formula
        return made if text else None

    book, advice = Workbook(write_only=True), "Write a .csv or .parquet file."
    with closing(book.create_sheet()) as sheet:
        for number, row in enumerate(_text_rows(frames), 1):
            if number > SHEET_ROWS:
                problem = f"an Excel sheet holds at most {SHEET_ROWS:,} rows"
                raise SrllibError(problem, file=path, advice=advice)
            sheet.append(list(map(as_text, row)))
    with write_bytes(path) as stream:
        book.save(stream)


def _write_jsonl(frames: Iterable[pd.DataFrame], path: StrPath) -> None:
    with write_text(path) as stream:
        for frame in frames:
            for row in frame.astype(object).where(frame.notna(), None).to_dict("records"):
                stream.write(as_json(row) + "\n")


def _write_parquet(frames: Iterable[pd.DataFrame], path: StrPath) -> None:
    """A later frame may show a column's type, or widen it. A column of mixed types is text."""
    types: dict[str, pa.Schema] = {}
    mixed: set[str] = set()

    def note_types(frame: pd.DataFrame) -> None:
        for name in frame.columns[frame.notna().any()]:
            try:
                own = _plain(pa.Schema.from_pandas(frame[[name]], preserve_index=False))
                both = [types.get(name, own), own]
                types[name] = pa.unify_schemas(both, promote_options="permissive")
            except (pa.ArrowException, OverflowError):
                mixed.add(name)

    def typed(frame: pd.DataFrame) -> pa.Table:
        texts = {n: frame[n].map(_cell_text, na_action="ignore").astype("str") for n in mixed}
        return pa.Table.from_pandas(frame.assign(**texts), preserve_index=False)

    with Spool() as spool:
        for frame in frames:
            note_types(frame)
            spool.add(frame)
        # Parquet cannot hold an object with no key.
        mixed |= {name for name, own in types.items() if "struct<>" in str(own.types[0])}
        known = {name: own.field(0) for name, own in types.items() if name not in mixed}
        tables = map(typed, spool.frames())
        try:
            plain = _plain((first := next(tables)).schema)
            schema = pa.schema((known.get(field.name, field) for field in plain), plain.metadata)
            with write_bytes(path) as stream, pq.ParquetWriter(stream, schema) as writer:
                for table in chain([first], tables):
                    writer.write_table(table.cast(schema))
        except (pa.ArrowException, OverflowError) as error:
            problem = f"Parquet cannot hold a value ({error})"
            raise SrllibError(problem, file=path, advice="Write a .jsonl or .csv file.") from None


_WRITERS: dict[str, Any] = {
    "csv": _write_delimited,
    "tsv": partial(_write_delimited, delimiter="\t", lineterminator="\n"),
    "xlsx": _write_xlsx,
    "parquet": _write_parquet,
    "jsonl": _write_jsonl,
}


def _plain(schema: pa.Schema) -> pa.Schema:
    """With no categories, and none of pandas' notes on a list or struct, which it cannot read."""
    types = (kind.value_type if pa.types.is_dictionary(kind) else kind for kind in schema.types)
    notes = schema.pandas_metadata
    notes["columns"] = [column for column in notes["columns"] if "<" not in column["numpy_type"]]
    return pa.schema(zip(schema.names, types, strict=True), {"pandas": json.dumps(notes)})


def _text_rows(frames: Iterable[pd.DataFrame]) -> Iterator[Any]:
    """The header and then each row, as text. A missing value is empty."""
    for number, frame in enumerate(frames):
        if number == 0:
            yield list(map(str, frame.columns))
        yield from zip(*(_as_text(column) for _, column in frame.items()), strict=True)


def _as_text(column: pd.Series) -> list[str]:
    if column.dtype.type in (np.object_, list, dict, bytes):
        return list(map(_cell_text, column))
    return column.astype("str").fillna("").tolist()


def _cell_text(cell: Any) -> str:
    return as_json(cell) if pd.api.types.is_list_like(cell) else "" if pd.isna(cell) else str(cell)
