"""Tagging inputs of any size into files."""

import pickle
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import pandas as pd

from srllib.core.files import StrPath, write_text
from srllib.core.parallel import progress
from srllib.core.tables import table_format, write_table
from srllib.corpus.framenet.jsonl import json_line, senseval_lines
from srllib.corpus.framenet.sentence_list import element_table
from srllib.corpus.text.texts import Texts
from srllib.tagging.batches import Batch, tagged_batches
from srllib.tagging.tagger import Tagger

Writer = Callable[[Batch], None]


def tag_into_files(
    tagger: Tagger,
    texts: Texts,
    out: StrPath | None = None,
    senseval: StrPath | None = None,
) -> None:
    """Write the sentences' frames to `out`, and Senseval's answer lines to `senseval`."""
    with ExitStack() as stack:
        writers = [stack.enter_context(_answer_writer(senseval))] if senseval else []
        if out:
            is_table = table_format(out, "jsonl") != "jsonl"
            writer = _element_writer(out) if is_table else _line_writer(out)
            writers.append(stack.enter_context(writer))
        bar = stack.enter_context(progress(label="Tagging", unit=" sentences"))

        def written() -> Iterator[Batch]:
            for batch in tagged_batches(tagger, texts, with_events=False):
                if texts.is_one_text:
                    for sentence in batch.sentences:
                        del sentence.extra["document"]
                for write in writers:
                    write(batch)
                bar.update(len(batch.sentences))
                yield batch

        for _ in written():
            pass


@contextmanager
def _line_writer(path: StrPath) -> Iterator[Writer]:
    with write_text(path) as stream:
        yield lambda batch: stream.writelines(map(json_line, batch.sentences))


@contextmanager
def _answer_writer(path: StrPath) -> Iterator[Writer]:
    def write(batch: Batch) -> None:
        for number, sentence in enumerate(batch.sentences, batch.first + 1):
            stream.writelines(senseval_lines(sentence, number))

    with write_text(path) as stream:
        yield write


@contextmanager
def _element_writer(path: StrPath) -> Iterator[Writer]:
    """A row for each element. The rows wait on disk until all their columns are known."""
    columns: dict[str, None] = {}

    def write(batch: Batch) -> None:
        table = element_table(batch.sentences, batch.first)
        columns.update(dict.fromkeys(table))
        pickle.dump(table, spool)

    def tables(size: int) -> Iterator[pd.DataFrame]:
        spool.seek(0)
        while spool.tell() < size:
            yield pickle.load(spool).reindex(columns=list(columns))

    with tempfile.TemporaryFile() as spool:
        yield write
        write_table(tables(spool.tell()), path)
