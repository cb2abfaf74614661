"""The flags of `srllib train`."""

from typing import Any

from srllib.commands.flags import models, reading, workers


def train(add: Any) -> None:
    formats = "JSON Lines, FrameNet's XML, open-SESAME's columns or WebAnno TSV 3"
    add("annotated", metavar="ANNOTATED", nargs="?", help=f"a file or a folder of {formats}")
    add("--split", choices=["senseval", "fulltext"], help="train on this split of FrameNet")
    add("--frames", metavar="A,B,...", help="only these frames of the split")
    add("--framenet", metavar="DIR", help="a FrameNet folder, or 1.5 (default: 1.7)")
    add("--model", choices=["paper", "full"], default="paper", help="default: paper")
    add("--trainer", choices=["lbfgs", "gis"], help="the paper model's (default: lbfgs)")
    add("--parser", choices=["charniak", "spacy"], help="the paper model's source of constituents")
    models(add)
    add("--save", metavar="FILE", required=True, help="where to write the model")
    reading(add)
    workers(add)
