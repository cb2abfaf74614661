"""The one call that tags text."""

import os
from collections.abc import Iterable
from typing import Any

import pandas as pd

from srlextras.events.table import EventColumns
from srlextras.reading.texts import Texts
from srlextras.texts.batches import TaggedBatch, Wanted, tagged_batches
from srlextras.texts.taggers import parser_only, resolved
from srllib.core.errors import log
from srllib.core.parallel import progress
from srllib.core.streams import StrPath
from srllib.corpus.sentence_list import SentenceList
from srllib.tagging.tagger import Tagger


class TaggedTexts(SentenceList):
    """What `tag` returns: sentences with frames, and their events."""

    _batches: list[TaggedBatch]
    _dtypes: dict[str, Any]
    _text_columns: set[str]

    def events(self, text: bool = True) -> pd.DataFrame:
        """A row for each verb, after the user's own columns. `self[row.sentence]` is its sentence.

        Without `text`, the column of texts, which repeats on every row unless a text is long, is
        left out.
        """
        left_out = set() if text else self._text_columns
        dtypes = {name: dtype for name, dtype in self._dtypes.items() if name not in left_out}
        rows = (row for batch in self._batches for row in batch.event_rows())
        return EventColumns(dtypes).table(rows)


def tag(
    texts: str | Iterable[str] | pd.DataFrame | os.PathLike[str],
    model: Tagger | StrPath | None = None,
    *,
    text_column: str | None = None,
    split: str | None = None,
    tokenized: bool = False,
    encoding: str = "utf-8",
    skip_bad: bool = False,
    frames: bool = True,
) -> TaggedTexts:
    """Split text into sentences, and find their frames, elements and events.

    `texts` is a string or many, a frame, or the `Path` of any input of `srllib tag`, whose
    options these are. A sentence's `extra` has the user's other columns, the index of its
    `document` and its `start` there. `model` is a full tagger or its file. Without `frames` there
    are events alone, which is faster and needs no encoder.
    """
    source: Any = texts
    if isinstance(texts, str) and not text_column:
        source = [texts]
        if os.path.isfile(texts):
            log.warning(f"{texts!r} is tagged as text. To read that file, give Path({texts!r}).")
    elif not isinstance(texts, str | pd.DataFrame | os.PathLike):
        source = list(texts)
    inputs = Texts([source], text_column, split, tokenized, encoding, skip_bad)
    tagger, tagged = resolved(model) if frames else parser_only(model), TaggedTexts()
    tagged._batches, tagged._dtypes, tagged._text_columns = [], inputs.dtypes, inputs.text_columns
    batches = tagged_batches(tagger, inputs, Wanted(frames, elements=frames, events=False))
    for batch in progress(batches, "Tagging", unit=" batches"):
        tagged += batch.sentences
        tagged._batches.append(batch)
    return tagged
