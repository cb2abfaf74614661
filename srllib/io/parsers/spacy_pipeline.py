"""Loading a spaCy pipeline, and handing it words."""

import functools
import json
import re
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from threadpoolctl import ThreadpoolController

from srllib.core.cache import content_checksum, stamps
from srllib.core.errors import SrllibError, require
from srllib.core.places import is_stand_in
from srllib.corpus.passage import DEFAULT_PIPELINE

# The tokeniser takes quadratic time over these, and they are no words.
_LONG_RUN = re.compile(r"(?<!\S)\S{200,}")
# Soft hyphens and characters of no width.
_UNSEEN = dict.fromkeys(map(ord, "\xad\u200b\u200c\u200d\u2060\ufeff"))
# spaCy remembers every word. Its memory zones would forget them, but also turn off the caches of
# the tokeniser and the lemmatiser. So a pipeline is loaded anew after this many new words.
MOST_NEW_WORDS = 30_000
# The limit on thread pools holds for the whole process.
_ONE_AT_A_TIME = threading.Lock()
_FOLDER_ADVICE = "Give one that nlp.to_disk wrote, with its config.cfg and meta.json."


def pipeline_title(name: str) -> str:
    """Such as "en_core_web_sm 3.8.0", for an installed pipeline and for a copy in a folder."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        meta = json.loads(Path(name, "meta.json").read_bytes())
        return "{lang}_{name} {version}".format_map(meta)
    with suppress(metadata.PackageNotFoundError, ValueError):
        return f"{name} {metadata.version(name)}"
    if is_stand_in(name):
        advice = "Give that folder with --pipeline, or with_settings(pipeline=...) in Python."
        raise SrllibError("the model needs its spaCy pipeline", value=name, advice=advice)
    if Path(name).is_dir():
        raise SrllibError("this folder is no spaCy pipeline", file=name, advice=_FOLDER_ADVICE)
    wanted = name if name.isidentifier() else DEFAULT_PIPELINE
    advice = f"Run `python -m spacy download {wanted}`, or give a model's folder."
    raise SrllibError("spaCy's model is missing", value=name, advice=advice)


def pipeline_version(name: str) -> str:
    """The version of an installed pipeline or of a folder's, found without loading it."""
    return pipeline_title(name).rpartition(" ")[2]


def is_english(name: str) -> bool:
    return pipeline_title(name).startswith("en_")


def pipeline_checksum(name: str) -> str:
    """What decides a pipeline's parses. One may be retrained under the same name and version."""
    return f"{content_checksum(_files(name))} {metadata.version('spacy')}"


def pipeline(name: str) -> Any:
    """The pipeline as its files are now."""
    require("spacy", "text")
    return _loaded(name, stamps(_files(name)))


@functools.lru_cache(4)
def _loaded(name: str, file_stamps: object) -> Any:
    spacy, thinc = require("spacy", "text"), require("thinc.api", "text")
    # NumPy's BLAS multiplies these matrices much faster than the BLIS that spaCy brings.
    with thinc.use_ops(thinc.get_current_ops().name, use_blis=False):
        try:
            nlp = spacy.load(name, exclude=["ner"])
        except Exception as error:  # each of a pipeline's files has a reader with errors of its own
            problem = f"this is no spaCy pipeline that loads ({' '.join(str(error).split())[:200]})"
            raise SrllibError(problem, file=name, advice=_FOLDER_ADVICE) from None
    nlp.meta["words_at_first"] = len(nlp.vocab)
    return nlp


def _files(name: str) -> list[Path]:
    """Those of a pipeline's folder, or of its package."""
    pipeline_title(name)  # which refuses one that is missing
    package = None if Path(name, "meta.json").is_file() else find_spec(name)
    folder = Path(package.origin).parent if package and package.origin else Path(name)
    return sorted(f for f in folder.rglob("*") if f.suffix != ".pyc" and f.is_file())


@contextmanager
def borrowed_pipeline(name: str) -> Iterator[Any]:
    """The pipeline, on one core."""
    with _ONE_AT_A_TIME:
        nlp = pipeline(name)
        with _thread_pools().limit(limits=1):
            yield nlp
        if len(nlp.vocab) > nlp.meta["words_at_first"] + MOST_NEW_WORDS:
            _loaded.cache_clear()


def plain_spelling(word: str) -> str:
    """A word as the models know it: with no ligature, loose accent or unseen character."""
    if word.isascii() or not any(map(str.isalpha, word)):
        return word
    return unicodedata.normalize("NFKC", word.translate(_UNSEEN))


def words_only(text: str, nlp: Any, one_sentence: bool) -> tuple[Any, list[Any]]:
    """A Doc of the text less its whitespace tokens, which mislead the parser, and those words."""
    text = _LONG_RUN.sub(lambda run: "x" * len(run[0]), text)
    words = [token for token in nlp.make_doc(text) if not token.is_space]
    doc = doc_of(nlp, [word.text for word in words], one_sentence)
    for token, word in zip(doc, words, strict=True):
        if token.orth == word.orth:
            token.norm_ = word.norm_
    return doc, words


def doc_of(nlp: Any, words: list[str], one_sentence: bool) -> Any:
    starts = [i == 0 for i in range(len(words))] if one_sentence else None
    spelt = list(map(plain_spelling, words))
    return require("spacy.tokens", "text").Doc(nlp.vocab, spelt, sent_starts=starts)


_thread_pools = functools.cache(ThreadpoolController)
