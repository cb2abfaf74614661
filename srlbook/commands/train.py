"""`srllib train`."""

import sys
from argparse import Namespace
from pathlib import Path

from srlbook.commands.options import given, refuse
from srllib.core.errors import SrllibError
from srllib.core.outputs import check_outputs
from srllib.core.plugins import TAGGERS
from srllib.core.streams import standard_stream
from srllib.corpus.frames import check_complete
from srllib.io.frames.files import holds_frames, stream_frames
from srllib.io.frames.framenet import FrameNet


def train(options: Namespace) -> None:
    if bool(options.annotated) == bool(options.split):
        advice = "Give either --split senseval, --split fulltext or a file of annotated sentences."
        raise SrllibError("expected one source of training data", advice=advice)
    unused = ["trainer", "parser"] if options.model == "full" else ["encoder"]
    refuse(options, unused, f"with the {options.model} model")
    # A folder may hold the model too, but not in the place of a file of frames.
    save, source = Path(options.save).resolve(), Path(options.annotated or "").resolve()
    is_inside = options.annotated and save.is_relative_to(source) and save.is_file()
    is_input = is_inside and holds_frames(save, options.encoding)
    check_outputs([options.save], [options.annotated, save if is_input else None])
    settings = given(options, "trainer", "parser", "threshold", "pipeline", "encoder")
    settings |= given(options, "jobs", "scheduler")
    tagger = TAGGERS[options.model](**settings)
    if options.annotated:
        refuse(options, ["frames", "framenet"], "with your own sentences")
        lines = stream_frames(options.annotated, options.encoding, options.skip_bad, check_complete)
        tagger.fit(list(lines))
    else:
        framenet = FrameNet(options.framenet or "1.7", jobs=options.jobs)
        tagger.fit(framenet.split(options.split, options.frames or ()))
    tagger.save(options.save)
    note = f"Saved a tagger of {len(tagger.inventory_.roles):,} frame(s) as {options.save}"
    print(note, file=sys.stderr if standard_stream(options.save) else sys.stdout)
