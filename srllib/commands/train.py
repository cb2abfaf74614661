"""`srllib train`."""

from argparse import Namespace

from srllib.commands.options import given, refuse
from srllib.core.errors import SrllibError
from srllib.core.files import check_outputs
from srllib.corpus.framenet.jsonl import check_complete, stream_frames
from srllib.corpus.framenet.release import FrameNet
from srllib.tagging.default import TAGGERS


def train(options: Namespace) -> None:
    if bool(options.annotated) == bool(options.split):
        advice = "Give either --split senseval, --split fulltext or a .jsonl file."
        raise SrllibError("expected one source of training data", advice=advice)
    unused = ["trainer"] if options.model == "full" else ["pipeline", "encoder"]
    refuse(options, unused, f"with the {options.model} model")
    check_outputs([options.save], [options.annotated])
    settings = given(options, "trainer", "threshold", "pipeline", "encoder", "jobs", "scheduler")
    tagger = TAGGERS[options.model](**settings)
    if options.annotated:
        refuse(options, ["frames", "framenet"], "with your own sentences")
        lines = stream_frames(options.annotated, options.encoding, options.skip_bad, check_complete)
        tagger.fit(list(lines))
    else:
        framenet = FrameNet(options.framenet or "1.7", jobs=options.jobs)
        tagger.fit(framenet.split(options.split, options.frames or ()))
    tagger.save(options.save)
    print(f"Saved a tagger of {len(tagger.inventory_.roles):,} frame(s) as {options.save}")
