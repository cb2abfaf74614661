"""The one call that tags text."""

import os
from collections.abc import Iterable
from typing import Any

import pandas as pd

from srllib.core.errors import log
from srllib.core.files import StrPath
from srllib.corpus.framenet.sentence_list import SentenceList
from srllib.corpus.text.texts import Texts
from srllib.tagging.batches import tagged_batches
from srllib.tagging.default import resolved
from srllib.tagging.tagger import Tagger


def tag(
    texts: str | Iterable[str] | pd.DataFrame | os.PathLike[str],
    model: Tagger | StrPath | None = None,
    *,
    text_column: str | None = None,
    split: str | None = None,
    tokenized: bool = False,
    encoding: str = "utf-8",
    skip_bad: bool = False,
) -> SentenceList:
    """Split text into sentences, and find their frames and elements."""
    source: Any = texts
    if isinstance(texts, str) and not text_column:
        source = [texts]
        if len(texts) < 1000 and os.path.isfile(texts):
            log.warning(f"{texts!r} is tagged as text. To read that file, give Path({texts!r}).")
    elif not isinstance(texts, str | pd.DataFrame | os.PathLike):
        source = list(texts)
    inputs = Texts([source], text_column, split, tokenized, encoding, skip_bad)
    batches = tagged_batches(resolved(model), inputs, with_events=False)
    return SentenceList(sentence for batch in batches for sentence in batch.sentences)


def splitter_for(tagger: Tagger) -> None:
    raise NotImplementedError
