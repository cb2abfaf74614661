"""Writing files so that a failure loses nothing."""

import io
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TextIO

from xopen import xopen

from srllib.core.errors import SrllibError
from srllib.core.streams import StrPath, is_stream, standard_stream

# Where each of several outputs waits, if they are to be replaced together.
held_back: ContextVar[dict[str, Path]] = ContextVar("held")


@contextmanager
def atomic(path: StrPath) -> Iterator[Path]:
    """Yield a scratch path whose content goes to `path` only when the block ends well."""
    with _writing(path), staged(held_back.get({}).get(os.fspath(path), path)) as scratch:
        yield scratch


def check_replaceable(path: StrPath, other: str, is_ours: Callable[[Path], bool]) -> None:
    """Refuse to replace a file unless it `is_ours`, is empty, or a command has checked it."""
    is_free = os.fspath(path) in held_back.get({}) or is_stream(path) or not os.path.isfile(path)
    with _writing(path):
        if not is_free and os.path.getsize(path) and not is_ours(Path(path)):
            problem = f"the output would overwrite a file that is {other}"
            raise SrllibError(problem, file=path, advice="Give another name, or delete the file.")


@contextmanager
def staged(path: StrPath) -> Iterator[Path]:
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
        raise SrllibError(problem, file=path, advice=advice) from None


@contextmanager
def write_bytes(path: StrPath) -> Iterator[Any]:
    """Open a file for atomic writing, compressed if its name ends in `.gz`, `.bz2` or `.xz`."""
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


def identity(path: StrPath) -> object:
    """A value that is equal for two names of one file, links included."""
    if not os.path.exists(path):
        return Path(path).resolve()
    status = os.stat(path)
    return status.st_dev, status.st_ino
