"""Dependency trees for raw text, from any spaCy pipeline."""

import json
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from srllib.core import limits
from srllib.core.batches import batched_by_cost
from srllib.core.cache import cached_each, content_checksum
from srllib.core.errors import SrllibError
from srllib.corpus.propbank.sentences import ROOT, Sentence
from srllib.corpus.text import spacy_parser
from srllib.corpus.text.passage import Passage
from srllib.corpus.text.prose import split_sentences

CHARACTERS_A_TASK = 50_000
# A worker must load the pipeline first, which takes as long as parsing this much.
CHARACTERS_WORTH_A_PROCESS = 200_000


def pipeline_key(name: str) -> str:
    """What decides a pipeline's parses. One in a folder may be retrained under the same version."""
    title = spacy_parser.pipeline_title(name)
    if not Path(name, "meta.json").is_file():
        return title
    return title + content_checksum(sorted(p for p in Path(name).rglob("*") if p.is_file()))


def parse(
    passages: Sequence[Passage], pipeline: str, jobs: int | None, scheduler: str | None
) -> list[list[Sentence]]:
    """The sentences of each passage, with the pipeline's own relations."""
    fields = ("text", "is_sentence", "tokens")
    items = [json.dumps({name: getattr(each, name) for name in fields}) for each in passages]
    size = sum(len(passage.text) for passage in passages)
    results = cached_each(
        "trees",
        pipeline_key(pipeline),
        items,
        _parse_passages,
        (pipeline,),
        batch=1 + CHARACTERS_A_TASK * len(items) // (size + 1),
        jobs=jobs if size > CHARACTERS_WORTH_A_PROCESS else 1,
        scheduler=scheduler,
    )
    return [[Sentence(**columns) for columns in json.loads(result)] for result in results]


def _parse_passages(items: list[str], pipeline: str) -> list[bytes]:
    nlp = spacy_parser.pipeline(pipeline)
    if not any("token.dep" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names):
        advice = "Name one that has, such as en_core_web_sm, with --pipeline."
        raise SrllibError("the pipeline has no dependency parser", value=pipeline, advice=advice)
    passages = [Passage(**json.loads(item), document=n) for n, item in enumerate(items)]
    sentences = split_sentences(passages, pipeline)
    trees: list[list[Any]] = [[] for _ in items]
    with spacy_parser.borrowed_pipeline(pipeline) as nlp:
        prepared = ((sentence, *_tokenised(sentence, nlp)) for sentence in sentences)
        for batch in batched_by_cost(prepared, lambda row: len(row[1]), spacy_parser.WORDS_AT_ONCE):
            docs = nlp.pipe([doc for _, doc, _ in batch], batch_size=len(batch))
            for (sentence, _, spans), doc in zip(batch, docs, strict=True):
                trees[sentence.document].append(_columns(sentence.text, spans, doc))
    return [json.dumps(tree).encode() for tree in trees]


def _tokenised(sentence: Passage, nlp: Any) -> tuple[Any, Sequence[tuple[int, int]]]:
    """A Doc that the parser may not split, and the place of each of its words."""
    if (spans := sentence.tokens) is None:
        doc, words = spacy_parser.words_only(sentence.text, nlp, one_sentence=True)
        spans = [(word.idx, word.idx + len(word)) for word in words]
    else:
        doc = spacy_parser._doc(nlp, [sentence.text[start:end] for start, end in spans], True)
    limits.check_limit("tokens in a sentence", len(doc), limits.SENTENCE_TOKENS)
    return doc, spans


def _columns(text: str, spans: Sequence[tuple[int, int]], doc: Any) -> dict[str, list[Any]]:
    return {
        "words": [text[start:end] for start, end in spans],
        "lemmas": [token.lemma_ or "_" for token in doc],
        "tags": [token.tag_ or token.pos_ or "_" for token in doc],
        "universal_tags": [token.pos_ or "_" for token in doc],
        "features": [str(token.morph) or "_" for token in doc],
        "heads": [ROOT if token.head.i == token.i else token.head.i for token in doc],
        "relations": [token.dep_ or "dep" for token in doc],
        "spaces": [*(before[1] < after[0] for before, after in pairwise(spans)), True],
    }
