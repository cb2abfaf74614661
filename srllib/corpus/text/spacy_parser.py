"""Tokens, lemmas, tags and dependencies from spaCy."""

import functools
import json
import re
import threading
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import metadata
from pathlib import Path
from typing import Any

from threadpoolctl import ThreadpoolController

from srllib.core.batches import batched_by_cost
from srllib.core.errors import SrllibError, require

DEFAULT_PIPELINE = "en_core_web_sm"
# The tokeniser takes quadratic time over these, and they are no words.
_LONG_RUN = re.compile(r"(?<!\S)\S{200,}")
# Soft hyphens and characters of no width.
_UNSEEN = dict.fromkeys(map(ord, "\xad\u200b\u200c\u200d\u2060\ufeff"))
# spaCy's memory grows with the words in a batch.
WORDS_AT_ONCE = 2000
# spaCy remembers every word. Its memory zones would forget them, but also turn off the caches of
# the tokeniser and the lemmatiser. So a pipeline is loaded anew after this many new words.
MOST_NEW_WORDS = 30_000
# The limit on thread pools holds for the whole process.
_ONE_AT_A_TIME = threading.Lock()


def pipeline_title(name: str) -> str:
    """Such as "en_core_web_sm 3.8.0", for an installed pipeline and for a copy in a folder."""
    meta = Path(name, "meta.json")
    if meta.is_file():
        return "{lang}_{name} {version}".format_map(json.loads(meta.read_bytes()))
    return f"{name} {pipeline_version(name)}"


def pipeline_version(name: str) -> str:
    """The version of an installed pipeline or of a folder's, found without loading it."""
    meta = Path(name, "meta.json")
    if meta.is_file():
        return json.loads(meta.read_bytes())["version"]
    try:
        return metadata.version(name)
    except (metadata.PackageNotFoundError, ValueError):
        wanted = name if name.isidentifier() else DEFAULT_PIPELINE
        advice = f"Run `python -m spacy download {wanted}`, or give a model's folder."
        raise SrllibError("spaCy's model is missing", value=name, advice=advice) from None


@functools.cache
def pipeline(name: str) -> Any:
    spacy = require("spacy", "text")
    pipeline_version(name)
    nlp = spacy.load(name, exclude=["ner"])
    nlp.meta["words_at_first"] = len(nlp.vocab)
    return nlp


@contextmanager
def borrowed_pipeline(name: str) -> Iterator[Any]:
    """The pipeline, on one core."""
    with _ONE_AT_A_TIME:
        nlp = pipeline(name)
        with _thread_pools().limit(limits=1):
            yield nlp
        if len(nlp.vocab) > nlp.meta["words_at_first"] + MOST_NEW_WORDS:
            pipeline.cache_clear()


def plain_spelling(word: str) -> str:
    """A word as the models know it: with no ligature, loose accent or unseen character."""
    if word.isascii() or not any(map(str.isalpha, word)):
        return word
    return unicodedata.normalize("NFKC", word.translate(_UNSEEN))


def words_only(text: str, nlp: Any, one_sentence: bool) -> tuple[Any, list[Any]]:
    """A Doc of the text less its whitespace tokens, which mislead the parser, and those words."""
    text = _LONG_RUN.sub(lambda run: "x" * len(run[0]), text)
    words = [token for token in nlp.make_doc(text) if not token.is_space]
    doc = _doc(nlp, [word.text for word in words], one_sentence)
    for token, word in zip(doc, words, strict=True):
        if token.orth == word.orth:
            token.norm_ = word.norm_
    return doc, words


def parse_batch(
    texts: list[str], name: str, tokens: Sequence[Sequence[tuple[int, int]] | None] = ()
) -> list[bytes]:
    """For each sentence, JSON with the start, end, head, lemma, tag and relation of each token.

    `tokens` may give the spans of each sentence's tokens, or None where spaCy is to find them.
    """
    results = []

    def prepared(text: str, given: Sequence[tuple[int, int]] | None) -> tuple[Any, Any]:
        if given is not None:
            return _doc(nlp, [text[start:end] for start, end in given], True), given
        doc, words = words_only(text, nlp, one_sentence=True)
        return doc, [(word.idx, word.idx + len(word)) for word in words]

    with borrowed_pipeline(name) as nlp:
        sentences = map(prepared, texts, tokens or [None] * len(texts))
        for batch in batched_by_cost(sentences, lambda pair: len(pair[0]), WORDS_AT_ONCE):
            docs, spans = zip(*batch, strict=True)
            for doc, places in zip(nlp.pipe(docs, batch_size=len(docs)), spans, strict=True):
                rows = [
                    (*place, token.head.i, token.lemma_.lower(), token.tag_, token.dep_)
                    for token, place in zip(doc, places, strict=True)
                ]
                results.append(json.dumps(list(zip(*rows, strict=True)) or [[]] * 6).encode())
    return results


def _doc(nlp: Any, words: list[str], one_sentence: bool) -> Any:
    starts = [i == 0 for i in range(len(words))] if one_sentence else None
    spelt = list(map(plain_spelling, words))
    return require("spacy.tokens", "text").Doc(nlp.vocab, spelt, sent_starts=starts)


_thread_pools = functools.cache(ThreadpoolController)
