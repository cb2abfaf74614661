"""Word vectors from word2vec's text or binary format, reduced to a few dimensions."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from srllib.core.cache import cached, content_checksum, source_checksum
from srllib.core.errors import SrllibError
from srllib.core.streams import rereadable
from srllib.induction.features import WordVectors
from srllib.io.downloads import nltk_package
from srllib.io.opener import open_bytes, read_lines

DIMENSIONS = 32
MOST_DIMENSIONS = 100
# word2vec lists the commonest words first, and the largest releases have millions.
MOST_WORDS = 200_000

_ADVICE = "Give word2vec text or binary: a line with the counts, then each word and its numbers."


def vector_file(path: str | None) -> Path:
    sample = "models/word2vec_sample"
    file = rereadable(path) if path else nltk_package(sample) / "pruned.word2vec.txt"
    if not file.is_file():
        raise SrllibError("no such file", file=file, advice=_ADVICE)
    return file


def read_vectors(path: str | None, dimensions: int = DIMENSIONS) -> WordVectors:
    """The vectors in a file, or the environment's English sample."""
    file = vector_file(path)

    def build() -> dict[str, Any]:
        found: dict[str, np.ndarray] = {}
        for word, vector in _entries(file):
            if not np.isfinite(vector).all():
                raise SrllibError("a vector is not finite", file=file, value=word, advice=_ADVICE)
            if word.islower() or word.lower() not in found:
                found[word.lower()] = vector / (np.linalg.norm(vector) or 1)
            if len(found) == MOST_WORDS:
                break
        if len(found) < 2:
            raise SrllibError("fewer than two vectors", file=file, advice=_ADVICE)
        matrix = np.array(list(found.values()), float)
        matrix -= matrix.mean(axis=0)
        variances, axes = np.linalg.eigh(matrix.T @ matrix / len(matrix))
        best = np.flatnonzero(variances > 1e-10)[::-1][:MOST_DIMENSIONS]
        reduced = matrix @ axes[:, best] / np.sqrt(variances[best])
        return {"words": list(found), "matrix": reduced.astype(np.float16)}

    parts = cached("vectors", [content_checksum([file]), source_checksum(__file__)], build)
    return WordVectors(parts["words"], parts["matrix"][:, :dimensions].copy())


def _entries(file: Path) -> Iterator[tuple[str, np.ndarray]]:
    with open_bytes(file) as stream:
        header = stream.readline(100).removeprefix(b"\xef\xbb\xbf").split()
        if len(header) != 2 or not all(map(bytes.isdigit, header)) or int(header[1]) > 10_000:
            value = b" ".join(header).decode(errors="replace")
            raise SrllibError("expected two counts", file=file, line=1, value=value, advice=_ADVICE)
        count, size = map(int, header)
        sample = stream.read(4096)
    # The two formats share their header. Only raw floats hold bytes that are control characters.
    is_binary = any(byte < 9 or 13 < byte < 32 for byte in sample)
    entries = _binary_entries(file, size) if is_binary else _text_entries(file, size)
    for entry in entries:
        count -= 1
        yield entry
    if count > 0:
        raise SrllibError(
            "the file is cut; vectors missing", file=file, value=count, advice=_ADVICE
        )


def _text_entries(file: Path, size: int) -> Iterator[tuple[str, np.ndarray]]:
    for number, line in read_lines(file):
        if number > 1 and line.strip():
            word, *numbers = line.rsplit(maxsplit=size)
            try:
                yield word, np.array(numbers, np.float32).reshape(size)
            except ValueError:
                problem = f"expected a word and {size} numbers"
                raise SrllibError(
                    problem, file=file, line=number, value=line, advice=_ADVICE
                ) from None


def _binary_entries(file: Path, size: int) -> Iterator[tuple[str, np.ndarray]]:
    with open_bytes(file) as stream:
        stream.readline()
        while True:
            word = bytearray()
            while (byte := stream.read(1)) not in (b" ", b""):
                word += byte
            if len(numbers := stream.read(4 * size)) < 4 * size or not byte:
                return
            yield word.decode(errors="replace").strip(), np.frombuffer(numbers, "<f4")
