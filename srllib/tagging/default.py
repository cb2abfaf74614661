"""Taggers by name, from files, and trained once for the cache; and the one call that tags text."""

import functools
import logging
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TypeVar

from srllib.cache import entry_path
from srllib.corpus.framenet import FrameNet, Split
from srllib.corpus.frames import FrameSentence
from srllib.corpus.jsonl import check_text
from srllib.corpus.sentence_list import SentenceList
from srllib.errors import SrllibError, log
from srllib.files import StrPath, checksum
from srllib.model import load
from srllib.tagging.encoder import encoder_files
from srllib.tagging.full import FullTagger
from srllib.tagging.paper import PaperTagger
from srllib.tagging.plain_text import Splitter
from srllib.tagging.spacy_parser import DEFAULT_PIPELINE, pipeline_version
from srllib.tagging.tagger import Tagger

TAGGERS: dict[str, type[Tagger]] = {"paper": PaperTagger, "full": FullTagger}
NO_FRAME = (
    "No frame was found. A model knows only the English words of the frames that it was trained "
    "on: check the text's language and encoding, or use a model of all FrameNet."
)

T = TypeVar("T", bound=Tagger)


def load_tagger(path: StrPath) -> Tagger:
    """Read a tagger that `save` wrote."""
    return load(path, list(TAGGERS.values()))


def tag(texts: str | Iterable[str], model: Tagger | StrPath | None = None) -> SentenceList:
    """Split text into sentences, and find their frames and elements.

    A sentence's `extra` has the index of its `document` and its `start` there. `model` is a full
    tagger or its file. The default one is trained on first use, and then cached.
    """
    tagger, sentences = resolved(model), []
    for number, text in enumerate([texts] if isinstance(texts, str) else texts):
        if not isinstance(text, str):
            raise SrllibError(f"text {number} is no string", value=text, advice="Give strings.")
        for start in range(0, len(text), 1000):
            check_text(text[start : start + 1000])
        for sentence in splitter_for(tagger).sentences([text]):
            sentences.append(
                FrameSentence(sentence.text, extra={"document": number} | sentence.extra)
            )
    result = tagger.predict(sentences, cache=False)
    if not any(sentence.frames for sentence in result):
        log.warning(NO_FRAME)
    return result


def resolved(model: Tagger | StrPath | None, jobs: int | None = None) -> Tagger:
    if isinstance(model, Tagger):
        return model
    return load_tagger(model) if model else _default(jobs)


def splitter_for(tagger: Tagger) -> Splitter:
    return _splitter(getattr(tagger, "pipeline", DEFAULT_PIPELINE))


def fitted(tagger: T, split: Split, notice: str = "") -> T:
    """The tagger, fitted on the split now or in an earlier run."""
    path = entry_path("taggers", [split.key, *fingerprint(tagger)], type(tagger).__module__)
    with suppress(SrllibError):
        kept = load(path, [type(tagger)])
        kept.jobs, kept.scheduler = tagger.jobs, tagger.scheduler
        return kept
    log.log(logging.WARNING if notice else logging.DEBUG, notice)
    tagger.fit(split).save(path)
    return tagger


def fingerprint(tagger: Tagger) -> Sequence[object]:
    """Everything but the data and the code that decides what a tagger learns."""
    if not isinstance(tagger, FullTagger):
        return [tagger.kind, tagger.settings()]
    encoder = [] if tagger.encoder == "none" else encoder_files(tagger.encoder)
    return [tagger.kind, tagger.settings(), pipeline_version(tagger.pipeline), checksum(encoder)]


@functools.cache
def _default(jobs: int | None) -> Tagger:
    notice = (
        "Training the default model on FrameNet 1.7. This takes about 20 minutes on two cores, "
        "and is done once: the model is then cached."
    )
    return fitted(FullTagger(jobs=jobs), FrameNet(jobs=jobs).split("fulltext"), notice)


_splitter = functools.cache(Splitter)
