"""`srllib tag`."""

import copy
from argparse import Namespace

from srllib.commands.options import given, refuse
from srllib.core.files import check_outputs, open_bytes
from srllib.tagging.default import resolved
from srllib.tagging.streaming import tag_file


def tag(options: Namespace) -> None:
    check_outputs([options.out, options.senseval], [options.input, options.load])
    with open_bytes(options.input):  # before the default model is trained for nothing
        pass
    tagger = copy.copy(resolved(options.load, options.jobs))
    if tagger.kind == "paper":
        refuse(options, ["pipeline", "encoder"], "with the paper model")
    vars(tagger).update(given(options, "threshold", "pipeline", "encoder", "jobs", "scheduler"))
    tagger.__post_init__()
    tag_file(
        tagger, options.input, options.out, options.senseval, options.encoding, options.skip_bad
    )
