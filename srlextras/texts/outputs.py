"""Tagging inputs of any size into files."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import TextIO

import pandas as pd

from srlextras.events.table import EventColumns
from srlextras.formats.senseval import senseval_lines
from srlextras.jsonl import json_line
from srlextras.reading.texts import Texts
from srlextras.tables.writers import Spool, table_format, write_table
from srlextras.texts.batches import TaggedBatch, Wanted, tagged_batches
from srllib.core.outputs import write_text
from srllib.core.parallel import progress
from srllib.core.streams import StrPath
from srllib.corpus.sentence_list import element_table
from srllib.tagging.tagger import Tagger

Writer = Callable[[TaggedBatch], None]


def tag_into_files(
    tagger: Tagger,
    texts: Texts,
    out: StrPath | None = None,
    senseval: StrPath | None = None,
    events: StrPath | None = None,
    events_have_text: bool = True,
    frames: bool = True,
) -> None:
    """Write the sentences' frames to `out`, Senseval's answer lines, and the table of events."""
    wanted = Wanted(frames, elements=bool(out or senseval), events=bool(events))
    with ExitStack() as stack:
        writers: list[Writer] = []
        if senseval:
            writers.append(partial(_write_answers, stack.enter_context(write_text(senseval))))
        if out and table_format(out, "jsonl") == "jsonl":
            stream = stack.enter_context(write_text(out))
            writers.append(lambda batch: stream.writelines(map(json_line, batch.sentences)))
        elif out:
            writers.append(stack.enter_context(_element_writer(out)))
        bar = stack.enter_context(progress(label="Tagging", unit=" sentences"))

        def written() -> Iterator[TaggedBatch]:
            for batch in tagged_batches(tagger, texts, wanted):
                if texts.is_one_text:
                    for sentence in batch.sentences:
                        del sentence.extra["document"]
                for write in writers:
                    write(batch)
                bar.update(len(batch.sentences))
                yield batch

        if events:
            write_table(_event_tables(written(), texts, events_have_text), events, default="csv")
        else:
            deque(written(), maxlen=0)


def _event_tables(
    batches: Iterable[TaggedBatch], texts: Texts, has_text: bool
) -> Iterator[pd.DataFrame]:
    left_out = set() if has_text else texts.text_columns
    columns = EventColumns({k: dtype for k, dtype in texts.dtypes.items() if k not in left_out})
    return columns.tables(row for batch in batches for row in batch.event_rows())


def _write_answers(stream: TextIO, batch: TaggedBatch) -> None:
    for number, passage in enumerate(batch.passages):
        # A line of JSON keeps its ordinal, whatever was left out before it.
        ordinal = passage.document if passage.given else batch.first + number
        stream.writelines(senseval_lines(batch.sentences[number], ordinal + 1))


@contextmanager
def _element_writer(path: StrPath) -> Iterator[Writer]:
    """A row for each element. The rows wait on disk until all their columns are known."""
    columns: dict[str, None] = {}

    def write(batch: TaggedBatch) -> None:
        table = element_table(batch.sentences, batch.first)
        columns.update(dict.fromkeys(table))
        spool.add(table)

    with Spool() as spool:
        yield write
        write_table((table.reindex(columns=list(columns)) for table in spool.frames()), path)
