"""Reading users' text files, and writing ours so that a failure loses nothing."""

import gzip
import hashlib
import io
import os
import re
import uuid
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from srllib.core import limits
from srllib.core.errors import SrllibError

StrPath = str | os.PathLike[str]

# Bytes that did not decode, and the NULs of UTF-16 read as something else.
_UNDECODED = re.compile("[\udc80-\udcff\0]")


@contextmanager
def open_bytes(path: StrPath) -> Iterator[Any]:
    """Open a file for reading, through gzip if that is what it holds."""
    try:
        with open(path, "rb") as raw:
            yield gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw
    except (OSError, EOFError, zlib.error) as error:
        problem = f"cannot read the file ({getattr(error, 'strerror', None) or error})"
        raise SrllibError(problem, file=path, advice="Check the path and the file.") from None


def read_lines(
    path: StrPath, encoding: str = "utf-8", keep_ends: bool = False
) -> Iterator[tuple[int, str]]:
    """Stream a text file, gzipped or not, as (line number, line)."""
    for number, line in read_pieces(path, encoding):
        text = line.rstrip("\r\n")
        if len(text) > limits.LINE_CHARACTERS:
            problem = f"past the limit of {limits.LINE_CHARACTERS:,} characters in a line"
            advice = "Check that this is the file that you meant, with its line ends."
            raise SrllibError(problem, file=path, line=number, value=text, advice=advice)
        # Files that were joined end to end have a byte-order mark at each seam.
        yield number, (line if keep_ends else text).removeprefix("\ufeff")


def read_pieces(path: StrPath, encoding: str) -> Iterator[tuple[int, str]]:
    """Stream a file's exact characters, a line at a time. A very long line comes in pieces."""
    number, piece = 0, "\n"
    try:
        with (
            open_bytes(path) as raw,
            io.TextIOWrapper(raw, encoding, "surrogateescape", newline="") as stream,
        ):
            while piece:
                number += piece[-1] in "\r\n"
                if piece := stream.readline(limits.LINE_CHARACTERS + 2):
                    if _UNDECODED.search(piece):
                        raise UnicodeError(piece)
                    yield number, piece.removeprefix("\ufeff") if number == 1 else piece
    except SrllibError as error:
        raise error.at(path) from None
    except UnicodeError as error:
        raise SrllibError(
            f"this is not {encoding} text",
            file=path,
            line=max(number, 1),
            value=_UNDECODED.sub("\ufffd", str(error).strip()),
            advice="Name the file's encoding with --encoding (cp1252, latin-1, utf-16…).",
        ) from None
    except LookupError:
        advice = "Give --encoding a name such as utf-8, cp1252 or utf-16."
        raise SrllibError("unknown encoding", value=encoding, advice=advice) from None


@contextmanager
def atomic(path: StrPath) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` only when the block ends well."""
    final = Path(path).resolve()
    scratch = final.with_name(f".srllib-{uuid.uuid4().hex}.part")
    try:
        final.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            scratch.replace(final)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        problem = f"cannot write the file ({error.strerror or error})"
        advice = "Check the path, its permissions and the free space. No earlier file was changed."
        raise SrllibError(problem, file=path, advice=advice) from None


@contextmanager
def write_text(path: StrPath, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Open a text file for atomic writing, gzipped if its name ends in `.gz`."""
    opener = gzip.open if os.fspath(path).endswith(".gz") else open
    with atomic(path) as scratch, opener(scratch, "wt", encoding=encoding, newline="") as stream:
        yield stream


def check_outputs(outputs: Iterable[StrPath | None], inputs: Iterable[StrPath | None]) -> None:
    """Refuse an output that is a folder, an input or another output, before any work is done."""
    taken = {identity(path) for path in inputs if path}
    for path in (path for path in outputs if path):
        if Path(path).is_dir():
            raise SrllibError("the output is a folder", file=path, advice="Give a file name.")
        if identity(path) in taken:
            problem = "the output would overwrite an input or another output"
            raise SrllibError(problem, file=path, advice="Give it a name of its own.")
        taken.add(identity(path))


def identity(path: StrPath) -> object:
    """A value that is equal for two names of one file, links included."""
    if not os.path.exists(path):
        return Path(path).resolve()
    status = os.stat(path)
    return status.st_dev, status.st_ino


def checksum(paths: Iterable[StrPath]) -> str:
    """A SHA-256 of the files' contents, in order."""
    digest = hashlib.sha256()
    for path in paths:
        with open(path, "rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()
