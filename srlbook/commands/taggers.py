"""`srllib train` and `srllib tag`."""

import sys
from dataclasses import fields
from pathlib import Path
from typing import Any

from typer import Argument, Context

import srllib
from srlbook.commands.options import (
    FILES,
    FORCE,
    TAGGER,
    TEXT,
    WORKERS,
    flag,
    given,
    refuse,
    sharing,
    switch,
)
from srlbook.endings import outputs_together
from srlextras.output_checks import check_suffix
from srllib.core.errors import SrllibError
from srllib.core.plugins import TAGGERS
from srllib.core.streams import standard_stream

SETTINGS = ["trainer", "parser", *TAGGER, *WORKERS]


@sharing(TAGGER | FILES | WORKERS | FORCE)
def train(
    context: Context,
    annotated: str | None = Argument(None, help="JSON Lines, FrameNet XML, open-SESAME or WebAnno"),
    save: str = flag("FILE", "where to write the model", ...),
    split: str | None = flag("senseval|fulltext", "train on this split of FrameNet"),
    frames: str | None = flag("A,B,...", "only these frames of the split"),
    framenet: str | None = flag("DIR", "a FrameNet folder, or 1.5 (default: 1.7)"),
    model: str = flag("|".join(TAGGERS), "the kind of tagger", "paper"),
    trainer: str | None = flag("lbfgs|gis", "the paper model's (default: lbfgs)"),
    parser: str | None = flag("charniak|spacy", "the paper model's source of constituents"),
    **shared: Any,
) -> None:
    """Train a frame tagger on FrameNet or on your own sentences."""
    from srlextras.formats.frame_files import holds_frames, stream_frames
    from srllib.corpus.frames import check_complete

    if bool(annotated) == bool(split):
        advice = "Give either --split senseval, --split fulltext or a file of annotated sentences."
        raise SrllibError("expected one source of training data", advice=advice)
    known = [field.name for field in fields(TAGGERS[model])]
    refuse(context, [name for name in SETTINGS if name not in known], f"with the {model} model")
    # A folder may hold the model too, but not in the place of a file of frames.
    file, encoding = Path(save).resolve(), shared["encoding"]
    is_inside = annotated and file.is_relative_to(Path(annotated).resolve()) and file.is_file()
    inputs = [annotated, file if is_inside and holds_frames(file, encoding) else None]
    with outputs_together([save], inputs, shared["force"]):
        check_suffix(save, ["xlsx"])
        tagger = TAGGERS[model](**given(context, *SETTINGS))
        if annotated:
            refuse(context, ["frames", "framenet"], "with your own sentences")
            data: Any = list(stream_frames(annotated, encoding, shared["skip_bad"], check_complete))
        else:
            data = srllib.FrameNet(framenet or "1.7", jobs=shared["jobs"])
            data = data.split(split, frames or ())
        tagger.fit(data).save(save)
    note = f"Saved a tagger of {len(tagger.inventory_.roles):,} frame(s) as {save}"
    print(note, file=sys.stderr if standard_stream(save) else sys.stdout)


@sharing(TEXT | TAGGER | FILES | WORKERS | FORCE)
def tag(
    context: Context,
    input: str = Argument(help="prose, a table, JSON Lines, CoNLL-U, a folder, or -"),
    events: str | None = flag("FILE", "a row for each verb: .csv, .tsv, .xlsx, .parquet, .jsonl"),
    no_text: bool = switch("--no-text", "leave the texts out of the events"),
    no_frames: bool = switch("--no-frames", "events alone: faster, no download, less accurate"),
    out: str | None = flag("FILE", "the frames: .jsonl, or a table (default: standard output)"),
    senseval: str | None = flag("FILE", "write Senseval's answer lines"),
    load: str | None = flag("FILE", "a saved tagger (default: the one that comes with srllib)"),
    **shared: Any,
) -> None:
    """Find frames and their elements."""
    from srlextras.reading.texts import Texts
    from srlextras.tables.writers import table_format
    from srlextras.texts.outputs import tag_into_files
    from srlextras.texts.taggers import parser_only, resolved

    texts = Texts([input], **given(context, *TEXT, *FILES))
    out = out or (None if senseval or events else "-")
    if not events:
        refuse(context, ["no_text", "no_frames"], "without --events")
    if no_frames:
        refuse(context, ["out", "senseval", "load", "threshold", "encoder"], "with --no-frames")
    for table in filter(None, [out, events]):
        table_format(table)
    check_suffix(senseval or "-", ["xlsx"])
    with outputs_together([out, senseval, events], [*texts.files, load], shared["force"]):
        tagger = parser_only() if no_frames else resolved(load, shared["jobs"])
        refuse(context, [name for name in SETTINGS if not hasattr(tagger, name)], "with this model")
        tagger = tagger.with_settings(**given(context, *SETTINGS))
        tag_into_files(tagger, texts, out, senseval, events, not no_text, not no_frames)
