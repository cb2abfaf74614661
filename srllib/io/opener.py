"""The one way into a user's file: its bytes, its lines, or its blocks of lines."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import dropwhile, groupby, islice
from typing import Any

from xopen import xopen

from srllib.core import limits
from srllib.core.errors import SrllibError
from srllib.core.streams import StrPath, read_errors_named, rereadable
from srllib.core.streams import plain_name as plain_name

# Bytes that did not decode, and the NULs of UTF-16 read as something else.
_UNDECODED = re.compile("[\udc80-\udcff\0]")

Lines = Iterable[tuple[int, str]]
LINES_LOOKED_AT = 100


@contextmanager
def open_bytes(path: StrPath) -> Iterator[Any]:
    """Open a file, a pipe or `-` for reading, and decompress it if it is compressed."""
    with read_errors_named(path), io.FileIO(rereadable(path)) as file:
        file.name = ""  # xopen would trust a name, and browsers unpack a .gz without renaming it
        with xopen(io.BufferedReader(file), "rb", threads=0) as stream:
            yield stream


def read_lines(
    path: StrPath, encoding: str = "utf-8", keep_ends: bool = False, checked: bool = True
) -> Iterator[tuple[int, str]]:
    """Stream a text file, compressed or not, as (line number, line)."""
    for number, line in read_pieces(path, encoding, checked):
        text = line.rstrip("\r\n")
        if len(text) > limits.LINE_CHARACTERS:
            problem = f"past the limit of {limits.LINE_CHARACTERS:,} characters in a line"
            advice = "Check that this is the file that you meant, with its line ends."
            raise SrllibError(problem, file=path, line=number, value=text, advice=advice)
        # Files that were joined end to end have a byte-order mark at each seam.
        yield number, (line if keep_ends else text).removeprefix("\ufeff")


def read_pieces(path: StrPath, encoding: str, checked: bool = True) -> Iterator[tuple[int, str]]:
    """Stream a file's exact characters, a line at a time. A very long line comes in pieces.

    A reader that can leave out one row takes them unchecked, and calls `check_decoded` on each.
    """
    number, piece = 0, "\n"
    try:
        with (
            open_bytes(path) as raw,
            io.TextIOWrapper(raw, encoding, "surrogateescape", newline="") as stream,
        ):
            while piece:
                number += piece[-1] in "\r\n"
                if piece := stream.readline(limits.LINE_CHARACTERS + 2):
                    if checked:
                        check_decoded(piece, encoding, number)
                    yield number, piece.removeprefix("\ufeff") if number == 1 else piece
    except SrllibError as error:
        raise error.at(path) from None
    except UnicodeError as error:
        raise _not_text(str(error), encoding).at(path, max(number, 1)) from None
    except LookupError:
        advice = "Give --encoding a name such as utf-8, cp1252 or utf-16."
        raise SrllibError("unknown encoding", value=encoding, advice=advice) from None


def check_decoded(text: str, encoding: str, line: int | None = None) -> None:
    if ("\0" in text or not text.isascii()) and _UNDECODED.search(text):
        raise _not_text(text, encoding, line)


def _not_text(text: str, encoding: str, line: int | None = None) -> SrllibError:
    value = _UNDECODED.sub("\ufffd", text.strip())
    advice = "Save it as UTF-8. For a corpus, texts or roles, --encoding can name another "
    advice += "(cp1252, utf-16…)."
    return SrllibError(f"this is not {encoding} text", line=line, value=value, advice=advice)


def blocks(lines: Lines) -> Iterator[list[tuple[int, str]]]:
    """The runs of lines between blank ones. One that no sentence could fill is cut short."""
    runs = groupby(lines, lambda line: bool(line[1].strip()))
    return (list(islice(run, 4 * limits.SENTENCE_TOKENS)) for is_filled, run in runs if is_filled)


def opening_lines(path: StrPath, encoding: str) -> list[tuple[int, str]]:
    """The file's first lines from its first filled one. A few may not have decoded."""
    with closing(read_pieces(path, encoding, checked=False)) as pieces:  # type: ignore[type-var]
        lines = list(islice(dropwhile(lambda line: line[1].isspace(), pieces), LINES_LOOKED_AT))
    bad = [(number, line) for number, line in lines if _UNDECODED.search(line)]
    if 2 * len(bad) > sum(not line.isspace() for _, line in lines):
        raise _not_text(bad[0][1], encoding).at(path, bad[0][0])
    return lines
