"""Parsed sentences as integer columns, which is all that the full tagger's features read."""

import json
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from srllib.cache import cached_each
from srllib.files import checksum
from srllib.tagging.encoder import encode_batch, encoder_files
from srllib.tagging.spacy_parser import parse_batch, pipeline_version


@dataclass
class Tokens:
    """The tokens of many sentences, end to end. Sentence s starts at token `first[s]`.

    `start` and `end` count characters in the sentence. `head` is a token; a root's is itself.
    `strings` has the word (in lower case), lemma, tag and relation of each token.
    """

    first: np.ndarray
    start: np.ndarray
    end: np.ndarray
    head: np.ndarray
    strings: dict[str, pd.Categorical]
    vectors: np.ndarray

    @cached_property
    def ids(self) -> dict[str, np.ndarray]:
        """The strings as numbers that are the same in every run."""
        return {
            name: string_ids(column.categories)[column.codes]
            for name, column in self.strings.items()
        }

    def covering(self, sentence: int, start: int, end: int) -> range:
        """The tokens that overlap some characters of a sentence."""
        first, last = self.first[sentence], self.first[sentence + 1]
        return range(
            first + self.end[first:last].searchsorted(start, side="right"),
            first + self.start[first:last].searchsorted(end),
        )


def string_ids(strings: Any) -> np.ndarray:
    return np.array([zlib.crc32(string.encode()) for string in list(strings)], np.int64)


def analyse(
    texts: Sequence[str], pipeline: str, encoder: str | None, cache: dict[str, Any] | None = None
) -> Tokens:
    """Parse and encode. `cache` gives `jobs` and `scheduler` for work that is worth keeping."""

    def each(name: str, work: Callable[..., list[bytes]], items: list[str], model: str) -> Any:
        if cache is None:
            return work(items, model)
        version = pipeline_version(model) if name == "spacy" else checksum(encoder_files(model))
        return cached_each(name, [model, version], items, work, (model,), batch=250, **cache)

    parses = list(map(json.loads, each("spacy", parse_batch, list(texts), pipeline)))
    words = [
        [text[start:end].lower() for start, end in zip(*parse[:2], strict=True)]
        for text, parse in zip(texts, parses, strict=True)
    ]
    first = np.cumsum([0, *map(len, words)])
    start, end, head = (np.fromiter(chain(*(p[i] for p in parses)), np.int64) for i in range(3))
    strings = {"word": _categorical(words)}
    for i, name in enumerate(("lemma", "tag", "relation"), 3):
        strings[name] = _categorical([parse[i] for parse in parses])
    del parses
    vectors = np.zeros((len(start), 0), np.int8)
    if encoder and len(start):
        blobs = each("encoder", encode_batch, list(map(json.dumps, words)), encoder)
        vectors = np.frombuffer(bytearray().join(blobs), np.int8).reshape(len(start), -1)
    head += np.repeat(first[:-1], np.diff(first))
    return Tokens(first, start, end, head, strings, vectors)


def _categorical(sentences: list[list[str]]) -> pd.Categorical:
    codes, values = pd.factorize(np.array(list(chain(*sentences)), object))
    return pd.Categorical.from_codes(codes, pd.Index(values, dtype=object))
