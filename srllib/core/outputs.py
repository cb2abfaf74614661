"""Writing files so that a failure loses nothing."""

import io
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from contextvars import ContextVar
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TextIO

from xopen import xopen

from srllib.core.errors import SrllibError, given_name
from srllib.core.streams import StrPath, is_stream, plain_name, standard_stream

_UNWRITTEN = """xlsx xlsm xlsb xls ods numbers docx doc odt rtf pdf
    feather arrow orc avro dta sav rds rdata sqlite zst 7z"""
# Within `outputs_together`: where each of its outputs waits for the others.
_held: ContextVar[dict[str, Path]] = ContextVar("held")


@contextmanager
def atomic(path: StrPath) -> Iterator[Path]:
    """Yield a scratch path whose content goes to `path` only when the block ends well."""
    with _writing(path), _staged(_held.get({}).get(os.fspath(path), path)) as scratch:
        yield scratch


@contextmanager
def outputs_together(
    outputs: Iterable[StrPath | None], inputs: Iterable[StrPath | None] = ()
) -> Iterator[None]:
    """Check `outputs`, and hold back what the block writes to them until all of it is written."""
    # Streams are delivered first: writing into one can fail, where a renaming hardly can.
    names = sorted((os.fspath(path) for path in outputs if path), key=is_stream)
    check_outputs(names, inputs)
    with ExitStack() as stack:
        held = {name: stack.enter_context(_staged(name)) for name in names}
        stack.callback(_held.reset, _held.set(held))
        yield


@contextmanager
def _staged(path: StrPath) -> Iterator[Path]:
    """The scratch folder is private, and beside the file so that a renaming delivers it."""
    folder = None if is_stream(path) else Path(path).resolve().parent
    with _writing(path):
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
        private = TemporaryDirectory(prefix=".srllib-", dir=folder)
    with private:
        yield (scratch := Path(private.name, Path(path).name.lower()))
        if scratch.exists():
            with _writing(path):
                (_replace if folder else _pour)(scratch, path)


def _replace(scratch: Path, path: StrPath) -> None:
    if os.path.exists(path):
        shutil.copymode(path, scratch)
    os.replace(scratch, Path(path).resolve())


def _pour(scratch: Path, path: StrPath) -> None:
    if standard := standard_stream(path):
        standard.flush()
    stream = nullcontext(standard.buffer) if standard else open(path, "ab")  # noqa: SIM115
    with stream as target, open(scratch, "rb") as content:
        shutil.copyfileobj(content, target)
        target.flush()


@contextmanager
def _writing(path: StrPath) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # the reader has had enough, which is no fault
        raise
    except OSError as error:
        problem = f"cannot write the file ({error.strerror or error})"
        advice = "Check the path, its permissions and the free space."
        advice += "" if is_stream(path) else " The file is as it was."
        raise SrllibError(problem, file=path, advice=advice) from None


@contextmanager
def write_bytes(path: StrPath) -> Iterator[Any]:
    """Open a file for atomic writing, compressed if its name ends in `.gz`, `.bz2` or `.xz`."""
    check_suffix(path)
    with atomic(path) as scratch, xopen(scratch, "wb", compresslevel=6, threads=0) as stream:
        yield stream


@contextmanager
def write_text(path: StrPath, encoding: str = "utf-8") -> Iterator[TextIO]:
    """As `write_bytes`, for text. Standard output gets its text as it comes."""
    if encoding == "utf-8" and (standard := standard_stream(path)):
        with _writing(path):
            yield standard
            standard.flush()
    else:
        with write_bytes(path) as raw, io.TextIOWrapper(raw, encoding, newline="") as stream:
            yield stream


def check_outputs(outputs: Iterable[StrPath | None], inputs: Iterable[StrPath | None]) -> None:
    """Refuse an output that is a folder, an input or another output, before any work is done."""
    given = [Path(given_name(path)) for path in inputs if path]
    # An archive is among the parents of its members' names.
    places = {place for path in given for place in (path, *path.parents)}
    taken = {identity("/dev/stdin" if place == Path("-") else place) for place in places}
    for path in filter(None, outputs):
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
        advice = "A table can be .csv, which spreadsheets open, or .tsv, .parquet or .jsonl."
        raise SrllibError(f"srllib writes no {suffix} files", file=path, advice=advice)


def identity(path: StrPath) -> object:
    """A value that is equal for two names of one file, links included."""
    if not os.path.exists(path):
        return Path(path).resolve()
    status = os.stat(path)
    return status.st_dev, status.st_ino
