"""spaCy's parse of some text, for corpora and taggers alike."""

import inspect
import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from srllib.core.cache import cached_each, source_checksum
from srllib.core.errors import SrllibError
from srllib.core.parallel import batched_by_cost
from srllib.corpus.frames import Span
from srllib.corpus.passage import Passage
from srllib.io.parsers import spacy_pipeline

CHARACTERS_A_TASK = 50_000
# A worker must load the pipeline first, which takes as long as parsing this much.
CHARACTERS_WORTH_A_PROCESS = 200_000
# spaCy's memory grows with the words in a batch.
WORDS_AT_ONCE = 2000

# Cuts passages into sentences, given the name of the pipeline.
Splitter = Callable[[Sequence[Passage], str], list[Passage]]


class Parsed(NamedTuple):
    """A sentence's tokens. Offsets count in its passage, and a root is its own head."""

    starts: list[int]
    ends: list[int]
    heads: list[int]
    lemmas: list[str]
    tags: list[str]
    relations: list[str]
    universal_tags: list[str]
    features: list[str]


def parse(
    passages: Sequence[Passage], pipeline: str, split: Splitter | None = None
) -> list[list[Parsed]]:
    """The sentences of each passage, with the pipeline's relations. Without `split` it has one."""
    numbered = [replace(passage, start=0, document=n) for n, passage in enumerate(passages)]
    sentences = split(numbered, pipeline) if split else numbered
    parses: list[list[Parsed]] = [[] for _ in passages]
    with spacy_pipeline.borrowed_pipeline(pipeline) as nlp:
        if not any("token.dep" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names):
            problem = "the pipeline has no dependency parser"
            advice = "Name one that has, such as en_core_web_sm, with --pipeline."
            raise SrllibError(problem, value=pipeline, advice=advice)
        prepared = ((sentence, *_tokenised(sentence, nlp)) for sentence in sentences)
        for batch in batched_by_cost(prepared, lambda row: len(row[1]), WORDS_AT_ONCE):
            docs = nlp.pipe([doc for _, doc, _ in batch], batch_size=len(batch))
            for (sentence, _, spans), doc in zip(batch, docs, strict=True):
                parses[sentence.document].append(_parsed(doc, spans, sentence.start))
    return parses


def cached_parse(
    passages: Sequence[Passage],
    pipeline: str,
    jobs: int | None,
    scheduler: str | None,
    split: Splitter | None = None,
) -> list[list[Parsed]]:
    """`parse` on several cores or a cluster, through the cache."""
    items = [json.dumps([each.text, each.is_sentence, each.tokens]) for each in passages]
    size = sum(len(passage.text) for passage in passages)
    code = [__file__, spacy_pipeline.__file__, *([inspect.getfile(split)] if split else [])]
    results = cached_each(
        "spacy",
        [spacy_pipeline.pipeline_checksum(pipeline), source_checksum(*code)],
        items,
        _parse_items,
        (pipeline, split),
        batch=1 + CHARACTERS_A_TASK * len(items) // (size + 1),
        jobs=jobs if size > CHARACTERS_WORTH_A_PROCESS else 1,
        scheduler=scheduler,
    )
    return [list(map(Parsed._make, json.loads(result))) for result in results]


def _parse_items(items: list[str], pipeline: str, split: Splitter | None) -> list[bytes]:
    rows = map(json.loads, items)
    passages = [Passage(text, is_sentence=is_one, tokens=tokens) for text, is_one, tokens in rows]
    return [json.dumps(sentences).encode() for sentences in parse(passages, pipeline, split)]


def _tokenised(sentence: Passage, nlp: Any) -> tuple[Any, Sequence[Span]]:
    """A Doc that the parser may not split, and the place of each of its words."""
    if (spans := sentence.tokens) is not None:
        words = [sentence.text[start:end] for start, end in spans]
        return spacy_pipeline.doc_of(nlp, words, one_sentence=True), spans
    doc, tokens = spacy_pipeline.words_only(sentence.text, nlp, one_sentence=True)
    return doc, [(token.idx, token.idx + len(token)) for token in tokens]


def _parsed(doc: Any, spans: Sequence[Span], offset: int) -> Parsed:
    numbers = doc.to_array(["HEAD", "LEMMA", "TAG", "DEP", "POS", "MORPH"]).T
    heads = numbers[0].astype(np.int64) + np.arange(len(doc))  # spaCy's count from the token
    strings = doc.vocab.strings
    labels = ([strings[key] for key in column] for column in numbers[1:].tolist())
    starts, ends = [start + offset for start, _ in spans], [end + offset for _, end in spans]
    return Parsed(starts, ends, heads.tolist(), *labels)
