"""Refusing an output's name before any work is done."""

import os
from collections.abc import Iterable
from pathlib import Path

from srllib.core.errors import SrllibError, given_name
from srllib.core.outputs import identity
from srllib.core.streams import StrPath, is_stream, plain_name

_UNWRITTEN = """xlsm xlsb xls ods numbers docx doc odt rtf pdf
    feather arrow orc avro dta sav rds rdata sqlite zst 7z"""


def check_outputs(outputs: Iterable[StrPath | None], inputs: Iterable[StrPath | None]) -> None:
    """Refuse an output that is a folder, an input or another output, before any work is done."""
    given = [Path(given_name(path)) for path in inputs if path]
    # An archive is among the parents of its members' names.
    places = {place for path in given for place in (path, *path.parents)}
    taken = {identity("/dev/stdin" if place == Path("-") else place) for place in places}
    for path in (path for path in outputs if path):
        file = Path("/dev/stdout" if os.fspath(path) == "-" else path)
        if file.is_dir():
            raise SrllibError("the output is a folder", file=path, advice="Give a file name.")
        check_suffix(path)
        if identity(file) in taken and not file.is_char_device():
            problem = "the output would overwrite an input or another output"
            raise SrllibError(problem, file=path, advice="Give it a name of its own.")
        if file.is_file() and not is_stream(path) and not os.access(file, os.W_OK):
            advice = "Give another name, or make the file writable."
            raise SrllibError("the output is a read-only file", file=path, advice=advice)
        taken.add(identity(file))


def check_suffix(path: StrPath, more: Iterable[str] = ()) -> None:
    """Refuse a name that promises a format which srllib doesn't write."""
    suffix = Path(plain_name(path)).suffix
    if suffix[1:] in [*_UNWRITTEN.split(), *more]:
        advice = "A table can be .xlsx, .csv, .tsv, .parquet or .jsonl."
        raise SrllibError(f"srllib writes no {suffix} files", file=path, advice=advice)
