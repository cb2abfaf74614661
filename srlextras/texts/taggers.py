"""The tagger that a call means: a model, its file, or the shipped one."""

import functools

from srlextras.full.tagger import FullTagger
from srllib.core.streams import StrPath
from srllib.tagging.tagger import Tagger, load_tagger


def resolved(model: Tagger | StrPath | None, jobs: int | None = None) -> Tagger:
    if isinstance(model, Tagger):
        return model
    return load_tagger(model) if model else _default(jobs)


def parser_only(model: Tagger | StrPath | None = None) -> Tagger:
    """A tagger that can parse as `model` does, but has no encoder and knows no frames."""
    like = resolved(model) if model else FullTagger()
    return FullTagger(encoder="none", pipeline=like.pipeline, **like.runtime_settings())


@functools.cache
def _default(jobs: int | None) -> Tagger:
    return load_tagger().with_settings(jobs=jobs)
