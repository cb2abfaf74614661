"""Pipes and the standard streams, where a path is expected."""

import atexit
import functools
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from srllib.core import limits
from srllib.core.errors import SrllibError

StrPath = str | os.PathLike[str]

_STANDARD_INPUT = ("-", "/dev/stdin", "/dev/fd/0")


class Copy(type(Path())):  # type: ignore[misc]  # Python 3.11 cannot subclass Path itself
    """Our copy of a pipe or of an archive's member. Errors call it by its `given_name`."""

    given_name = ""

    def of(self, original: StrPath) -> "Copy":
        self.given_name = os.fspath(original)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Copy, (str(self),), vars(self)


def plain_name(path: StrPath) -> str:
    """A file's name in lower case, less the suffix of its compression."""
    return re.sub(r"\.(gz|bz2|xz)$", "", os.fspath(path).lower())


def is_pipe(path: StrPath) -> bool:
    """Whether an input can be read only once."""
    return os.fspath(path) in _STANDARD_INPUT or Path(path).is_fifo()


def rereadable(path: StrPath) -> Path:
    """A path that can be read many times: `path` itself or, for a pipe or `-`, a copy."""
    with read_errors_named(path):
        if os.fspath(path) in _STANDARD_INPUT:
            return Copy(_spooled(sys.stdin.buffer, "-")).of(path)
        if is_pipe(path):
            with open(path, "rb") as pipe:
                return Copy(_spooled(pipe, Path(path).name)).of(path)
    return path if isinstance(path, Path) else Path(path)


@functools.cache
def _spooled(pipe: BinaryIO, name: str) -> Path:
    copy = Path(tempfile.mkdtemp(prefix="srllib-"), name)
    atexit.register(shutil.rmtree, copy.parent, ignore_errors=True)
    with open(copy, "wb") as spool:
        while spool.write(pipe.read(2**20)):
            limits.check_limit("bytes from a pipe", spool.tell(), limits.ARCHIVE_BYTES)
    return copy


@contextmanager
def read_errors_named(path: StrPath) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError):  # ours, or about content that the reader will explain
        raise
    except Exception as error:  # each decompressor has a class of its own
        problem = f"cannot read the file ({getattr(error, 'strerror', None) or error})"
        raise SrllibError(problem, file=path, advice="Check the path and the file.") from error


def standard_stream(path: StrPath) -> TextIO | None:
    """Standard output or error, if an output is one of them under any name."""
    for descriptor, stream in ((1, sys.stdout), (2, sys.stderr)):
        with suppress(OSError):
            if os.fspath(path) == "-" or os.path.samestat(os.stat(path), os.fstat(descriptor)):
                return stream
    return None


def is_stream(path: StrPath) -> bool:
    """Whether an output is to be written into, where a file would be replaced."""
    is_device = os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))
    is_descriptor = re.fullmatch(r"/(dev|proc/\w+)/fd/\d+", os.fspath(path))
    return bool(is_device or is_descriptor or standard_stream(path))
