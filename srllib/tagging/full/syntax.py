"""Parsed sentences as integer columns, which is all that the full tagger's features read."""

import json
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from srllib.core.cache import cached_each
from srllib.core.files import checksum
from srllib.corpus.text.spacy_parser import parse_batch, pipeline_version
from srllib.tagging.full.encoder import encode_batch, encoder_files

_AT_ONCE = 30_000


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

    # A part at a time, since Python's lists and bytes take far more memory than the arrays.
    parts = [texts[i : i + _AT_ONCE] for i in range(0, len(texts), _AT_ONCE)] or [[]]
    sizes, numbers, columns = [0], [], []
    for part in parts:
        parses = list(map(json.loads, each("spacy", parse_batch, list(part), pipeline)))
        sizes += [len(parse[0]) for parse in parses]
        numbers.append([np.fromiter(chain(*(p[i] for p in parses)), np.int64) for i in range(3)])
        words = [
            [text[start:end].lower() for start, end in zip(*parse[:2], strict=True)]
            for text, parse in zip(part, parses, strict=True)
        ]
        columns.append(
            [_categorical(own) for own in [words, *([p[i] for p in parses] for i in (3, 4, 5))]]
        )
    first = np.cumsum(sizes)
    start, end, head = map(np.concatenate, zip(*numbers, strict=True))
    head += np.repeat(first[:-1], sizes[1:])
    joined = (union_categoricals(own) for own in zip(*columns, strict=True))
    strings = dict(zip(("word", "lemma", "tag", "relation"), joined, strict=True))
    vectors = np.zeros((len(start), 0), np.int8)
    for i in range(0, len(texts) if encoder and len(start) else 0, _AT_ONCE):
        ends = first[i : i + _AT_ONCE + 1]
        flat = strings["word"][ends[0] : ends[-1]].tolist()
        items = [json.dumps(flat[a:b]) for a, b in pairwise(ends - ends[0])]
        values = np.frombuffer(
            b"".join(each("encoder", encode_batch, items, f"{encoder}")), np.int8
        )
        if flat and not vectors.size:
            vectors = np.empty((len(start), len(values) // len(flat)), np.int8)
        vectors[ends[0] : ends[-1]] = values.reshape(len(flat), vectors.shape[1])
    return Tokens(first, start, end, head, strings, vectors)


def _categorical(sentences: list[list[str]]) -> pd.Categorical:
    codes, values = pd.factorize(np.array(list(chain(*sentences)), object))
    return pd.Categorical.from_codes(codes, pd.Index(values, dtype="str"))
