"""Reading users' files, and writing ours so that a failure loses nothing."""

import atexit
import bz2
import gzip
import hashlib
import io
import lzma
import os
import re
import shutil
import sys
import tempfile
import uuid
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from pathlib import Path
from typing import Any, TextIO

from srllib.core import limits
from srllib.core.errors import SrllibError
from srllib.core.streams import StrPath as StrPath
from srllib.core.streams import is_pipe, is_standard_input, is_stream, standard_stream

# Bytes that did not decode, and the NULs of UTF-16 read as something else.
_UNDECODED = re.compile("[\udc80-\udcff\0]")

_COMPRESSED: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh9": bz2.open, b"\xfd7zXZ": lzma.open}

# The copy of each object that has been `sys.stdin`.
_input_copies: dict[object, Path] = {}
# Within `outputs_together`: each of its outputs, with its scratch file once that is written.
_held: ContextVar[dict[str, Path | None] | None] = ContextVar("held", default=None)


class Copy(type(Path())):  # type: ignore[misc]  # Python 3.11 cannot subclass Path itself
    """Our copy of a pipe or of an archive's member. Errors call it by its `given_name`."""

    given_name = ""
    original = ""

    def of(self, original: StrPath, member: str = "") -> "Copy":
        self.original = os.fspath(original)
        self.given_name = f"{self.original}/{member}" if member else self.original
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Copy, (str(self),), vars(self)


def rereadable(path: StrPath) -> Path:
    """A path that can be read many times: `path` itself or, for a pipe or `-`, a copy."""
    if not is_pipe(path):
        return path if isinstance(path, Path) else Path(path)
    if is_standard_input(path) and sys.stdin in _input_copies:
        return _input_copies[sys.stdin]
    folder = tempfile.mkdtemp(prefix="srllib-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    copy = Copy(folder, Path(path).name).of(path)
    with _reading(path), _open_raw(path) as pipe, open(copy, "wb") as spool:
        while block := pipe.read(2**20):
            spool.write(block)
            limits.check_limit("bytes from a pipe", spool.tell(), limits.ARCHIVE_BYTES)
    if is_standard_input(path):
        _input_copies[sys.stdin] = copy
    return copy


@contextmanager
def open_bytes(path: StrPath) -> Iterator[Any]:
    """Open a file, a pipe or `-` for reading, through gzip, bzip2 or xz if it holds that."""
    with _reading(path), _open_raw(path) as raw:
        first_bytes = raw.peek(6)
        openers = [opener for magic, opener in _COMPRESSED.items() if first_bytes.startswith(magic)]
        yield openers[0](raw) if openers else raw


def _open_raw(path: StrPath) -> Any:
    if not is_standard_input(path):
        return open(path, "rb")
    if sys.stdin in _input_copies:
        return open(_input_copies[sys.stdin], "rb")
    if sys.stdin is None or sys.stdin.closed:
        advice = "Give it for one input only, and files for the others."
        raise SrllibError("standard input is closed, or was read already", advice=advice)
    # Closing this closes standard input, so a second reader cannot start in the middle.
    source: Any = sys.stdin.buffer
    return io.BufferedReader(source)


@contextmanager
def _reading(path: StrPath) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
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
    """Yield a scratch path whose content goes to `path` only when the block ends well."""
    folder = Path(tempfile.gettempdir()) if is_stream(path) else Path(path).resolve().parent
    scratch = folder / f".srllib-{uuid.uuid4().hex}.part"
    held = _held.get() or {}
    with _writing(path):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            # A private file's new content is private from its first byte.
            scratch.touch(0o600 if is_stream(path) or os.path.exists(path) else 0o666)
            yield scratch
            if os.fspath(path) in held:
                held[os.fspath(path)] = scratch
            else:
                _deliver(scratch, path)
        finally:
            if scratch not in held.values():
                scratch.unlink(missing_ok=True)


@contextmanager
def outputs_together(
    outputs: Iterable[StrPath | None], inputs: Iterable[StrPath | None] = ()
) -> Iterator[None]:
    """Check `outputs`, and hold back what the block writes to them until all of it is written."""
    names = [os.fspath(path) for path in outputs if path]
    check_outputs(names, inputs)
    held: dict[str, Path | None] = dict.fromkeys(names)
    token = _held.set(held)
    try:
        yield
        # Writing into a stream can fail, where a renaming hardly can.
        for name in sorted(names, key=is_stream, reverse=True):
            if scratch := held[name]:
                with _writing(name):
                    _deliver(scratch, name)
    finally:
        _held.reset(token)
        for scratch in filter(None, held.values()):
            scratch.unlink(missing_ok=True)


def _deliver(scratch: Path, path: StrPath) -> None:
    if not is_stream(path):
        if os.path.exists(path):
            shutil.copymode(path, scratch)
        scratch.replace(Path(path).resolve())
        return
    if standard := standard_stream(path):
        standard.flush()
    with (
        open(scratch, "rb") as content,
        nullcontext(standard.buffer) if standard else open(path, "ab") as stream,
    ):
        shutil.copyfileobj(content, stream)
        stream.flush()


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
    """Open a file for atomic writing, gzipped if its name ends in `.gz`."""
    with atomic(path) as scratch, open(scratch, "wb") as raw:
        zipped = os.fspath(path).lower().endswith(".gz")
        # With no name and no date in it, equal content gives an equal file.
        with gzip.GzipFile("", "wb", fileobj=raw, mtime=0) if zipped else raw as stream:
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
    originals = (getattr(path, "original", "") or path for path in inputs if path)
    taken = {identity("/dev/stdin" if is_standard_input(path) else path) for path in originals}
    for path in (path for path in outputs if path):
        file = Path("/dev/stdout" if os.fspath(path) == "-" else path)
        if file.is_dir():
            raise SrllibError("the output is a folder", file=path, advice="Give a file name.")
        if identity(file) in taken and not file.is_char_device():
            problem = "the output would overwrite an input or another output"
            raise SrllibError(problem, file=path, advice="Give it a name of its own.")
        if file.is_file() and not is_stream(path) and not os.access(file, os.W_OK):
            advice = "Give another name, or make the file writable."
            raise SrllibError("the output is a read-only file", file=path, advice=advice)
        taken.add(identity(file))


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
