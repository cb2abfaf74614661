"""Word vectors from word2vec's text or binary format, reduced to a few dimensions."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from srllib.core import limits
from srllib.core.cache import cached, content_checksum, source_checksum
from srllib.core.errors import SrllibError, check_range
from srllib.core.streams import rereadable
from srllib.induction.features import WordVectors
from srllib.io.downloads import nltk_package
from srllib.io.opener import open_bytes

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
        line = 1
        try:
            count, size = map(int, stream.readline(100).decode("utf-8-sig").split())
            check_range("a vector's size", size, 1, 10_000)
            # The two formats share their header. Only raw floats hold control characters.
            is_binary = any(byte < 9 or 13 < byte < 32 for byte in stream.peek(4096))
            for _ in range(count):
                line += 1
                yield (_binary_entry if is_binary else _text_entry)(stream, size)
            if stream.read(100).strip():
                raise ValueError("more vectors than the count")
        except ValueError:
            problem = "this is not word2vec's format, or it is cut or damaged"
            raise SrllibError(problem, file=file, line=line, advice=_ADVICE) from None


def _text_entry(stream: Any, size: int) -> tuple[str, np.ndarray]:
    lines = iter(lambda: stream.readline(limits.LINE_CHARACTERS), b"")
    word, *numbers = next(filter(bytes.strip, lines), b"").decode().rsplit(maxsplit=size)
    return word, np.array(numbers, np.float32).reshape(size)


def _binary_entry(stream: Any, size: int) -> tuple[str, np.ndarray]:
    word = bytearray()
    while (byte := stream.read(1)) not in (b" ", b""):
        word += byte
    vector = np.frombuffer(stream.read(4 * size), "<f4", size)
    return word.decode(errors="replace").strip(), vector
