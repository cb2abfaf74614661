"""The flags of `srllib tag`."""

from typing import Any

from srllib.commands.flags import models, reading, workers


def tag(add: Any) -> None:
    add("input", metavar="INPUT", help="a .jsonl file, or plain text")
    add("--load", metavar="FILE", help="a saved tagger (default: one trained once from FrameNet)")
    add("--out", metavar="OUT.jsonl", help="default: standard output")
    add("--senseval", metavar="FILE", help="write Senseval's answer lines")
    models(add)
    reading(add)
    workers(add)
