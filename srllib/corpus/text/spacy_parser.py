"""Tokens, lemmas, tags and dependencies from spaCy."""

import functools
import json
import re
from importlib import metadata
from pathlib import Path
from typing import Any

from threadpoolctl import ThreadpoolController

from srllib.core.errors import SrllibError, require

DEFAULT_PIPELINE = "en_core_web_sm"
# The tokeniser takes quadratic time over these, and they are no words.
_LONG_RUN = re.compile(r"(?<!\S)\S{200,}")


def pipeline_version(name: str) -> str:
    """The version of an installed pipeline or of a folder's, found without loading it."""
    meta = Path(name, "meta.json")
    if meta.is_file():
        return json.loads(meta.read_bytes())["version"]
    try:
        return metadata.version(name)
    except (metadata.PackageNotFoundError, ValueError):
        advice = f"Run `python -m spacy download {DEFAULT_PIPELINE}`, or give a model's folder."
        raise SrllibError("spaCy's model is missing", value=name, advice=advice) from None


@functools.cache
def pipeline(name: str) -> Any:
    spacy = require("spacy", "text")
    pipeline_version(name)
    return spacy.load(name, exclude=["ner"])


def words_only(text: str, nlp: Any, one_sentence: bool) -> tuple[Any, list[Any]]:
    """A Doc of the text less its whitespace tokens, which mislead the parser, and those words."""
    text = _LONG_RUN.sub(lambda run: "x" * len(run[0]), text)
    words = [token for token in nlp.make_doc(text) if not token.is_space]
    doc = require("spacy.tokens", "text").Doc(
        nlp.vocab,
        [word.text for word in words],
        sent_starts=[i == 0 for i in range(len(words))] if one_sentence else None,
    )
    for token, word in zip(doc, words, strict=True):
        token.norm_ = word.norm_
    return doc, words


def parse_batch(texts: list[str], name: str) -> list[bytes]:
    """For each sentence, JSON with the start, end, head, lemma, tag and relation of each token."""
    nlp = pipeline(name)
    prepared = [words_only(text, nlp, one_sentence=True) for text in texts]
    results = []
    with _thread_pools().limit(limits=1):
        parsed = nlp.pipe((doc for doc, _ in prepared), batch_size=32)
        for doc, (_, words) in zip(parsed, prepared, strict=True):
            rows = [
                (word.idx, word.idx + len(word), t.head.i, t.lemma_.lower(), t.tag_, t.dep_)
                for t, word in zip(doc, words, strict=True)
            ]
            results.append(json.dumps(list(zip(*rows, strict=True)) or [[]] * 6).encode())
    return results


_thread_pools = functools.cache(ThreadpoolController)
