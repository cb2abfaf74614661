"""Pipes and the standard streams, where a path is expected."""

import errno
import os
import re
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from srllib.core.errors import SrllibError

StrPath = str | os.PathLike[str]

_is_descriptor = re.compile(r"/dev/fd/\d+|/proc/\w+/fd/\d+").fullmatch


def is_standard_input(path: StrPath) -> bool:
    return os.fspath(path) in ("-", "/dev/stdin", "/dev/fd/0")


def is_pipe(path: StrPath) -> bool:
    """Whether an input can be read only once."""
    return is_standard_input(path) or Path(path).is_fifo()


def standard_stream(path: StrPath) -> TextIO | None:
    """Standard output or error, if an output is one of them under any name."""
    if os.fspath(path) == "-":
        return sys.stdout
    for descriptor, stream in ((1, sys.stdout), (2, sys.stderr)):
        with suppress(OSError):
            if os.path.samestat(os.stat(path), os.fstat(descriptor)):
                return stream
    return None


def is_stream(path: StrPath) -> bool:
    """Whether an output is to be written into, where a file would be replaced."""
    is_device = os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))
    return bool(is_device or standard_stream(path) or _is_descriptor(os.fspath(path)))


@contextmanager
def orderly_exit() -> Iterator[None]:
    """Run a command so that SIGTERM removes its scratch files, and a full disk is our error."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    handler = signal.signal(signal.SIGTERM, _exit) if in_main_thread else None
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        problem = f"cannot write the output ({error.strerror})"
        raise SrllibError(problem, file=error.filename, advice="Free some space.") from None
    finally:
        if handler is not None:
            signal.signal(signal.SIGTERM, handler)
        try:
            sys.stdout.flush()
        except OSError:  # or Python would try again as it exits, and print a traceback
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _exit(number: int, frame: Any) -> None:
    raise SystemExit(128 + number)
