"""Refusing an output that would destroy something, or that has a misleading name."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from srllib.core.errors import SrllibError, given_name
from srllib.core.outputs import atomic, check_replaceable, held_back, identity
from srllib.core.streams import StrPath, is_stream, plain_name

_UNWRITTEN = """xlsm xlsb xls ods numbers docx doc odt rtf pdf
    feather arrow orc avro dta sav rds rdata sqlite zst 7z"""


def check_outputs(
    outputs: Iterable[StrPath | None], inputs: Iterable[StrPath | None], force: bool = True
) -> None:
    """Refuse a folder, an input, another output and, without `force`, any file that exists."""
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
        if file.is_file() and not is_stream(path):
            if not os.access(file, os.W_OK):
                advice = "Give another name, or make the file writable."
                raise SrllibError("the output is a read-only file", file=path, advice=advice)
            if not force:
                advice = "Give another name, or --force to overwrite it."
                raise SrllibError("the output exists already", file=path, advice=advice)
        taken.add(identity(file))


def check_suffix(path: StrPath, more: Iterable[str] = ()) -> None:
    """Refuse a name that promises a format which srllib doesn't write."""
    suffix = Path(plain_name(path)).suffix
    if suffix[1:] in [*_UNWRITTEN.split(), *more]:
        advice = "A table can be .xlsx, .csv, .tsv, .parquet or .jsonl."
        raise SrllibError(f"srllib writes no {suffix} file here", file=path, advice=advice)


@contextmanager
def keeping_edits(path: StrPath, overwrite: bool) -> Iterator[None]:
    """Without `overwrite`, what the block writes to `path` replaces no file that was edited.

    The cache notes the checksum of each file that is saved in this way.
    """
    from srllib.core.cache import cache_folder, checksum  # too slow for `srllib --help`

    notes = cache_folder() / "saved"

    def is_unedited(file: Path) -> bool:
        return (old := checksum([file])) == new or (notes / old).exists()

    if is_stream(path):
        yield
        return
    with atomic(path) as scratch:
        token = held_back.set({os.fspath(path): scratch})
        try:
            yield
        finally:
            held_back.reset(token)
        new = checksum([scratch])
        if not overwrite:
            check_replaceable(path, "edited, or was not saved on this machine", is_unedited)
    with suppress(OSError):
        notes.mkdir(parents=True, exist_ok=True)
        (notes / new).touch()
