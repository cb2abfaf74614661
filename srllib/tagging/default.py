"""Taggers by name, from files, and trained once for the cache."""

import functools
import logging
from collections.abc import Sequence
from contextlib import suppress
from typing import TypeVar

from srllib.core.cache import entry_path
from srllib.core.errors import SrllibError, log
from srllib.core.files import StrPath
from srllib.core.model import load
from srllib.corpus.framenet.release import FrameNet, Split
from srllib.tagging.full.tagger import FullTagger
from srllib.tagging.paper.tagger import PaperTagger
from srllib.tagging.tagger import Tagger

TAGGERS: dict[str, type[Tagger]] = {"paper": PaperTagger, "full": FullTagger}

T = TypeVar("T", bound=Tagger)


def load_tagger(path: StrPath) -> Tagger:
    """Read a tagger that `save` wrote."""
    return load(path, list(TAGGERS.values()))


def resolved(model: Tagger | StrPath | None, jobs: int | None = None) -> Tagger:
    if isinstance(model, Tagger):
        return model
    return load_tagger(model) if model else _default(jobs)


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
    return [tagger.kind, tagger.settings(), tagger.depends_on()]


@functools.cache
def _default(jobs: int | None) -> Tagger:
    notice = (
        "Training the default model on FrameNet 1.7. This takes about 20 minutes on two cores, "
        "and is done once: the model is then cached."
    )
    return fitted(FullTagger(jobs=jobs), FrameNet(jobs=jobs).split("fulltext"), notice)
