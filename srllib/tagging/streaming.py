"""Tagging a file of any size, a batch at a time."""

import io
import itertools
import os
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from srllib.core.errors import SrllibError, log
from srllib.core.files import StrPath, read_pieces, write_text
from srllib.core.parallel import cores, progress, run_tasks
from srllib.corpus.framenet.frames import FrameSentence
from srllib.corpus.framenet.jsonl import is_jsonl, json_line, senseval_lines, stream_frames
from srllib.tagging.default import load_tagger
from srllib.tagging.full.tagger import FullTagger
from srllib.tagging.tagger import Tagger
from srllib.tagging.texts import NO_FRAME, splitter_for

BATCH = 250
# The paper's tagger spreads its parsing itself, and does better with more at once.
PAPER_BATCH = 5000
BYTES_WORTH_PROCESSES = 1_000_000

# A worker process's tagger, by the name of the run that sent it.
_received: dict[str, Tagger] = {}


def tag_file(
    tagger: Tagger,
    source: StrPath,
    out: StrPath | None,
    senseval: StrPath | None,
    encoding: str,
    skip_bad: bool,
) -> None:
    """Write the frames of a `.jsonl` or plain text file to `out`, or else to standard output."""
    if is_jsonl(source):
        sentences = stream_frames(source, encoding, skip_bad, tagger.check)
    else:
        sentences = _plain_sentences(tagger, source, encoding)
    with ExitStack() as stack:
        output: TextIO | None = None if senseval else sys.stdout
        output = stack.enter_context(write_text(out)) if out else output
        answers = stack.enter_context(write_text(senseval)) if senseval else None
        large = os.path.isfile(source) and os.path.getsize(source) > BYTES_WORTH_PROCESSES
        tagged = _tagged(tagger, sentences, large)
        frames = 0
        for number, sentence in enumerate(progress(tagged, "Tagging", unit=" sentences"), 1):
            frames += len(sentence.frames or [])
            if output:
                output.write(json_line(sentence))
            if answers:
                answers.writelines(senseval_lines(sentence, number))
    if not frames:
        log.warning(NO_FRAME)


def _plain_sentences(tagger: Tagger, path: StrPath, encoding: str) -> Iterator[FrameSentence]:
    if not isinstance(tagger, FullTagger):
        advice = "Give a .jsonl file with targets and frames, or train with --model full."
        raise SrllibError("the paper's tagger cannot read plain text", file=path, advice=advice)
    lines = (line for _, line in read_pieces(path, encoding))
    sentences = splitter_for(tagger).sentences(lines)
    if (first := next(sentences, None)) is None:
        raise SrllibError("the file has no text", file=path, advice="Check the path.")
    return itertools.chain([first], sentences)


def _tagged(
    tagger: Tagger, sentences: Iterator[FrameSentence], large: bool
) -> Iterator[FrameSentence]:
    is_full = isinstance(tagger, FullTagger)
    batches = iter(lambda: list(itertools.islice(sentences, BATCH if is_full else PAPER_BATCH)), [])
    if not is_full or not (tagger.scheduler or (large and cores(tagger.jobs) > 1)):
        for batch in batches:
            yield from tagger.predict(batch, cache=False)
        return
    # As one array, the model reaches each worker once.
    with tempfile.TemporaryDirectory() as folder:
        tagger.save(Path(folder, "model"))
        shared = np.fromfile(Path(folder, "model"), np.uint8), uuid.uuid4().hex
    where: dict[str, Any] = {"jobs": tagger.jobs, "scheduler": tagger.scheduler}
    for batch in run_tasks(_predict, batches, shared, ahead=16, **where):
        yield from batch


def _predict(batch: list[FrameSentence], saved: Any, name: str) -> list[FrameSentence]:
    if (tagger := _received.get(name)) is None:
        _received.clear()
        stream: Any = io.BytesIO(saved)
        tagger = _received[name] = load_tagger(stream)
    return tagger.predict(batch, cache=False)
