"""Writing tables as TSV, CSV, Parquet or JSON Lines. `docs/formats.md` has the rules of each."""

import csv
import json
import pickle
import re
import tempfile
from collections.abc import Iterable, Iterator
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
FORMATS |= dict.fromkeys(["jsonl", "ndjson", "json"], "jsonl")

# What a spreadsheet would compute. A sign alone, as in -3, "- item" or @kim, computes nothing.
# Apostrophes before a formula count as part of it, so that reading takes off exactly one.
_is_formula = re.compile(
    r"""'*\s*(?![-+][\d.]+[eE][-+]\d+$)(?:
        =.
      | [-+@].*(?: [(|\[\\] | [\d"]\s*[-+*/^&=<>]\s*[\w"] )  # a call, a link, or arithmetic
      | [-+](?:.*!)?\$?[A-Za-z]{1,3}(?:\$?\d+\b|:\S)         # other cells
    )""",
    re.VERBOSE | re.DOTALL,
).match


def guarded(cell: Any) -> Any:
    """A cell as it must be written for a spreadsheet to take it as text."""
    return f"'{cell}" if isinstance(cell, str) and _is_formula(cell) else cell


def unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _is_formula(cell) else cell


def suffix_of(path: StrPath) -> str:
    return Path(plain_name(path)).suffix[1:]


def table_format(path: StrPath, default: str = "tsv") -> str:
    """The format that an output's name asks for: csv, tsv, parquet or jsonl."""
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


def _write_tsv(frames: Iterable[pd.DataFrame], path: StrPath) -> None:
    with write_text(path) as stream:
        for row in _text_rows(frames):
            cells = (cell.replace("\t", " ").replace("\r", " ").replace("\n", " ") for cell in row)
            stream.write("\t".join(cells) + "\n")


def _write_csv(frames: Iterable[pd.DataFrame], path: StrPath) -> None:
    formulas = 0
    with write_text(path) as stream:
        writer = csv.writer(stream)
        for row in _text_rows(frames):
            writer.writerow(cells := list(map(guarded, row)))
            formulas += sum(map(str.__ne__, cells, row))
    if formulas:
        log.warning(
            f"{formulas:,} cell(s) of {path} have a ' in front, or a spreadsheet would run them "
            "as formulas. A .parquet or .jsonl file keeps every cell exactly."
        )


def _write_jsonl(frames: Iterable[pd.DataFrame], path: StrPath) -> None:
    with write_text(path) as stream:
        for frame in frames:
            for row in frame.astype(object).where(frame.notna(), None).to_dict("records"):
                stream.write(as_json(row) + "\n")


def _write_parquet(frames: Iterable[pd.DataFrame], path: StrPath) -> None:
    """The frames wait on disk, since a later one may show a column's type, or widen it."""
    first, types, count = pa.schema([]), pa.schema([]), 0
    with tempfile.TemporaryFile() as spool:
        try:
            for count, frame in enumerate(frames, 1):
                table = pa.Table.from_pandas(frame, preserve_index=False)
                pickle.dump(table, spool)
                own = _plain(table.schema)
                filled = pa.schema(f for f in own if table[f.name].null_count < len(table))
                types = pa.unify_schemas([types, filled], promote_options="permissive")
                first = own if count == 1 else first
            fields = (types.field(f.name) if f.name in types.names else f for f in first)
            schema = pa.schema(fields, first.metadata)
            spool.seek(0)
            with write_bytes(path) as stream, pq.ParquetWriter(stream, schema) as writer:
                for _ in range(count):
                    writer.write_table(pickle.load(spool).cast(schema))
        except (pa.ArrowException, OverflowError) as error:
            problem = f"Parquet needs one type in each column ({error})"
            raise SrllibError(problem, file=path, advice="Write a .jsonl or .csv file.") from None


_WRITERS = {"csv": _write_csv, "tsv": _write_tsv, "parquet": _write_parquet, "jsonl": _write_jsonl}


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
    if column.dtype.type in (np.object_, list, dict):
        cells = (as_json(cell) if pd.api.types.is_list_like(cell) else cell for cell in column)
        return ["" if pd.isna(cell) else str(cell) for cell in cells]
    return column.astype("str").fillna("").tolist()
