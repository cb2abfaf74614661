"""Parsed sentences as integer columns, which is all that the full tagger's features read."""

import json
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from srlextras.full.encoder import Encoder, encode_batch, encoder_checksum
from srllib.core.cache import cached_each, source_checksum
from srllib.corpus.frames import FrameSentence
from srllib.corpus.passage import Passage
from srllib.io.parsers.dependency_trees import Parsed, cached_parse, parse
from srllib.io.parsers.spacy_pipeline import plain_spelling

_AT_ONCE = 30_000


@dataclass
class Tokens:
    """The tokens of many sentences, end to end. Sentence s starts at token `first[s]`.

    `start` and `end` count characters in the sentence. `head` is a token; a root's is itself.
    `strings` has the word (in lower case), lemma, tag and relation of each token.
    `vectors` has the encoder's, as bytes.
    """

    first: np.ndarray
    start: np.ndarray
    end: np.ndarray
    head: np.ndarray
    strings: dict[str, pd.Categorical]
    is_capitalised: np.ndarray
    vectors: np.ndarray

    @cached_property
    def ids(self) -> dict[str, np.ndarray]:
        """The strings as numbers that are the same in every run."""
        return {
            name: string_ids(column.categories.tolist())[column.codes]
            for name, column in self.strings.items()
        }

    def listed(self, column: str) -> list[str]:
        return np.asarray(self.strings[column]).tolist()

    def covering(self, sentence: int, start: int, end: int) -> range:
        """The tokens that overlap some characters of a sentence."""
        within = self.first[sentence : sentence + 2].tolist()
        ends, starts = self.end.data, self.start.data
        return range(bisect_right(ends, start, *within), bisect_left(starts, end, *within))


def string_ids(strings: Any) -> np.ndarray:
    return np.array([zlib.crc32(string.encode()) for string in strings], np.int64)


def analyse(
    sentences: Sequence[FrameSentence],
    pipeline: str,
    encoder: Encoder | None,
    workers: dict[str, Any] | None = None,
) -> Tokens:
    """Parse and encode. With `workers` (`jobs` and `scheduler`), the work is kept in the cache."""
    # A part at a time, since Python's lists and bytes take far more memory than the arrays.
    parts = [sentences[i : i + _AT_ONCE] for i in range(0, len(sentences), _AT_ONCE)] or [[]]
    sizes, numbers, columns = [0], [], []
    for part in parts:
        parses = _parses(part, pipeline, workers)
        sizes += [len(parse.heads) for parse in parses]
        words = [
            plain_spelling(sentence.text[start:end])
            for sentence, parse in zip(part, parses, strict=True)
            for start, end in zip(parse.starts, parse.ends, strict=True)
        ]
        joined_up: list[list[Any]] = [list(chain(*(p[i] for p in parses))) for i in range(6)]
        start, end, head, lemmas, tags, relations = joined_up
        capitals = [word[0].isupper() for word in words]
        numbers.append(np.array([start, end, head, capitals], np.int64))
        words, lemmas = [word.lower() for word in words], [lemma.lower() for lemma in lemmas]
        columns.append(list(map(_categorical, [words, lemmas, tags, relations])))
    first = np.cumsum(sizes)
    starts, ends, heads, is_capitalised = np.hstack(numbers)
    heads += np.repeat(first[:-1], sizes[1:])
    joined = map(union_categoricals, zip(*columns, strict=True))
    strings = dict(zip(("word", "lemma", "tag", "relation"), joined, strict=True))
    vectors = np.zeros((len(starts), 0), np.int8)
    if encoder and len(starts):
        vectors = word_vectors(strings["word"], first, encoder, workers)
    return Tokens(first, starts, ends, heads, strings, is_capitalised.astype(bool), vectors)


def _parses(
    sentences: Sequence[FrameSentence], pipeline: str, workers: dict[str, Any] | None
) -> list[Parsed]:
    passages = [Passage(s.text, is_sentence=True, tokens=s.tokens) for s in sentences]
    found = cached_parse(passages, pipeline, **workers) if workers else parse(passages, pipeline)
    return [sentence for (sentence,) in found]


def word_vectors(
    words: pd.Categorical, first: np.ndarray, encoder: Encoder, workers: dict[str, Any] | None
) -> np.ndarray:
    """A row for each word of the sentences that start at `first`."""

    def encoded(items: list[str]) -> list[bytes]:
        if workers is None:
            return encode_batch(items, encoder)
        code = source_checksum(Path(__file__).with_name("encoder.py"))
        key = [encoder_checksum(encoder.name), encoder.layers, code]
        return cached_each("encoder", key, items, encode_batch, (encoder,), batch=250, **workers)

    vectors = np.zeros((len(words), 0), np.int8)
    for i in range(0, len(first) - 1, _AT_ONCE):
        bounds = first[i : i + _AT_ONCE + 1]
        flat = words[bounds[0] : bounds[-1]].tolist()
        items = [json.dumps(flat[start:end]) for start, end in pairwise(bounds - bounds[0])]
        values = np.frombuffer(b"".join(encoded(items)), np.int8)
        if flat and not vectors.size:
            vectors = np.empty((len(words), len(values) // len(flat)), np.int8)
        vectors[bounds[0] : bounds[-1]] = values.reshape(len(flat), vectors.shape[1])
    return vectors


def _categorical(strings: list[str]) -> pd.Categorical:
    codes, values = pd.factorize(np.array(strings, object))
    return pd.Categorical.from_codes(codes, pd.Index(values, dtype="str"))
