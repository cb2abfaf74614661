"""Tagging a stream of passages a batch at a time: here, on other cores, or on a cluster."""

import io
import tempfile
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from srlextras.events.lists import MARKER
from srlextras.events.model import Event, shipped_model
from srlextras.events.page import Page
from srlextras.events.table import EventRow, event_rows, short_cells
from srlextras.full.encoder import Encoder
from srlextras.full.syntax import Tokens, analyse
from srlextras.language import are_foreign
from srlextras.reading.plain import plain_text
from srlextras.reading.prose import sentences_of_each
from srlextras.reading.texts import Texts
from srllib.core.errors import SrllibError, log
from srllib.core.garbage import collecting_seldom
from srllib.core.parallel import batched_by_cost, cores, run_tasks
from srllib.corpus.frames import FrameSentence
from srllib.corpus.passage import Passage
from srllib.corpus.sentence_list import free_names
from srllib.tagging.tagger import Tagger, load_tagger

SENTENCE_CHARACTERS = 120
BYTES_WORTH_PROCESSES = 1_000_000
BATCHES_AHEAD = 16
MOST_ITEMS = 100
NO_FRAME = (
    "No frame was found. A model knows only the English words of the frames that it was trained "
    "on: use a model of all FrameNet."
)
# The keys of a line of JSON that mean something to srllib.
JSON_KEYS = ("text", "frames", "tree", "unannotated", "document", "start")

# A worker process's tagger, by the name of the run that sent it.
_received: dict[str, Tagger] = {}


class Wanted(NamedTuple):
    """What to find. Events that aren't wanted at once are found on demand."""

    frames: bool
    elements: bool
    events: bool


@dataclass
class TaggedBatch:
    """Tagged sentences, each beside its passage. `first` is the ordinal of the first one.

    It holds their parse, with its pipeline and encoder, until the events are found.
    """

    passages: list[Passage]
    sentences: list[FrameSentence]
    parse: tuple[Page, Tokens, str, Encoder | None] | None = None
    events: list[Event] | None = None
    first: int = 0

    @collecting_seldom()
    def find_events(self) -> list[Event]:
        if self.parse:
            self.events = list(shipped_model().events(*self.parse))
            self.parse = None
        if self.events is None:
            raise SrllibError("the paper's tagger gives no events", advice="Use the full model.")
        return self.events

    def event_rows(self) -> list[EventRow]:
        return list(event_rows(self.find_events(), self.passages, self.sentences, self.first))


def tagged_batches(tagger: Tagger, texts: Texts, wanted: Wanted) -> Iterator[TaggedBatch]:
    """Where no frames are wanted, the tagger only parses, and need not be fitted."""
    if wanted.frames:
        tagger._check_fitted()
    if not tagger.finds_targets and texts.kinds != {"jsonl"}:
        advice = "Give a .jsonl file with targets and frames, or use the full model."
        problem = "the paper's tagger cannot read plain text"
        raise SrllibError(problem, file=next(iter(texts.files), None), advice=advice)
    passages = texts.passages(tagger.check if wanted.frames else None)
    most = tagger.batch_size * SENTENCE_CHARACTERS
    batches = batched_by_cost(
        _with_their_items(passages), lambda run: sum(map(Passage.cost, run)), most
    )
    tasks = (list(chain(*runs)) for runs in batches)
    is_large = texts.size > BYTES_WORTH_PROCESSES and cores(tagger.jobs) > 1
    if not tagger.spreads_its_work and (tagger.scheduler or is_large):
        results = _in_workers(tagger, tasks, wanted)
    else:
        results = (_tagged(task, tagger, wanted) for task in tasks)
    count, has_frames, document = 0, False, None
    foreign, example = 0, ""
    for batch in results:
        batch.first = count
        count += len(batch.sentences)
        has_frames = has_frames or any(sentence.frames for sentence in batch.sentences)
        for passage, sentence in zip(batch.passages, batch.sentences, strict=True):
            if passage.document == document:
                sentence.extra = short_cells(sentence.extra)
            document, foreign = passage.document, foreign + passage.is_foreign
            if passage.is_foreign and not example:
                example = f"The first is in document {document}: {passage.text[:60]!r}"
        yield batch
    if foreign:
        log.warning(
            f"{foreign:,} sentence(s) are not English, and give no event or frame. {example}"
        )
    elif wanted.frames and not has_frames:
        log.warning(NO_FRAME)


def _with_their_items(passages: Iterable[Passage]) -> Iterator[list[Passage]]:
    """Runs of passages that no batch may part, since a list's items need its lead-in."""
    run: list[Passage] = []
    for passage in passages:
        is_item = run and passage.document == run[0].document and MARKER.match(passage.text)
        if run and (not is_item or len(run) > MOST_ITEMS):
            yield run
            run = []
        run.append(passage)
    if run:
        yield run


@collecting_seldom()
def _tagged(paragraphs: list[Passage], tagger: Any, wanted: Wanted) -> TaggedBatch:
    passages = []
    for paragraph in sentences_of_each(paragraphs, tagger.pipeline):
        found = are_foreign([plain_text(each.text).text for each in paragraph], tagger.pipeline)
        for passage, is_foreign in zip(paragraph, found, strict=True):
            # Frames that the user has marked are completed, in whatever language.
            passage.is_foreign = is_foreign and not (passage.given and passage.given.frames)
        passages += paragraph
    sentences = list(map(_question, passages))
    if not tagger.finds_targets:
        return TaggedBatch(passages, tagger.predict(sentences, cache=False))
    page = Page(passages)
    if wanted.frames:
        parse = tagger.parse(page.sentences)
        tokens, parse.tokens = parse.tokens, page.as_given(parse.tokens)
        tagger.complete(sentences, parse, wanted.elements)
    else:
        tokens = analyse(page.sentences, tagger.pipeline, encoder=None)
    batch = TaggedBatch(passages, sentences, (page, tokens, tagger.pipeline, tagger.own_encoder()))
    if wanted.events:
        batch.find_events()
    return batch


def _question(passage: Passage) -> FrameSentence:
    tokens = tuple(passage.tokens) if passage.tokens else None
    # A missing value is null in JSON, whatever pandas calls it.
    columns = {
        name: None if pd.isna(value) is True else value
        for name, value in passage.columns.items()
        if name != passage.text_column
    }
    if passage.given:
        return replace(passage.given, tokens=tokens, extra=passage.given.extra | columns)
    names = free_names(columns, JSON_KEYS)
    extra = {names[name]: value for name, value in columns.items()}
    extra |= {"document": passage.document, "start": passage.start}
    return FrameSentence(passage.text, tokens=tokens, extra=extra)


def _in_workers(
    tagger: Tagger, tasks: Iterable[list[Passage]], wanted: Wanted
) -> Iterator[TaggedBatch]:
    where: dict[str, Any] = tagger.runtime_settings() | {"ahead": BATCHES_AHEAD}
    if not wanted.frames:
        return run_tasks(_tagged, tasks, (tagger, wanted), **where)
    # As one array, the model reaches each worker once.
    with tempfile.TemporaryDirectory() as folder:
        tagger.save(Path(folder, "model"))
        saved = np.fromfile(Path(folder, "model"), np.uint8)
    shared = saved, tagger.adjustable_settings(), uuid.uuid4().hex, wanted
    return run_tasks(_tagged_by_saved, tasks, shared, **where)


def _tagged_by_saved(
    passages: list[Passage], saved: Any, tools: dict[str, Any], run: str, wanted: Wanted
) -> TaggedBatch:
    if (tagger := _received.get(run)) is None:
        _received.clear()
        stream: Any = io.BytesIO(saved)
        tagger = _received[run] = load_tagger(stream).with_settings(**tools)
    return _tagged(passages, tagger, wanted)
