"""The `srllib` command. Each subcommand imports what it needs, so that `--help` is quick."""

import argparse
import importlib
import io
import logging
import os
import sys
from collections.abc import Sequence
from typing import Any

from srllib import __version__
from srllib.errors import SrllibError


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # JSON Lines are UTF-8 in any locale
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    logging.basicConfig(format="srllib: %(message)s")
    module, function = options.handler.split(".")
    try:
        return getattr(importlib.import_module(f"srllib.commands.{module}"), function)(options) or 0
    except SrllibError as error:
        print(f"srllib: error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("srllib: interrupted. What was cached is kept.", file=sys.stderr)
        return 130
    except BrokenPipeError:  # as in `srllib tag notes.txt | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="srllib", description="A research workbook for semantic role labelling."
    )
    parser.add_argument("--version", action="version", version=f"srllib {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for handler, summary, define in [
        ("studies.run", "run a study's notebooks, and write its reports", _run),
        ("studies.init", "copy the notebooks and parameter files into a folder", _init),
        ("roles.induce", "induce roles without supervision, and score them", _induce),
        ("frames.train", "train a frame tagger on FrameNet or on your own sentences", _train),
        ("frames.tag", "find frames and their elements", _tag),
        ("scores.score", "score predicted frames or roles against gold ones", _score),
        ("studies.compare", "list the figures in which two runs differ", _compare),
    ]:
        command = commands.add_parser(handler.split(".")[1], help=summary, description=summary)
        command.set_defaults(handler=handler)
        define(command.add_argument)
    return parser


def _run(add: Any) -> None:
    add("params", metavar="PARAMS", help="a parameter file, such as params/quick.yaml")
    add("--out", metavar="DIR", help="the folder to write (default: out/ and the file's name)")
    add("--only", metavar="NOTEBOOK", action="append", default=[], help="run this notebook alone")
    add(
        "-p",
        dest="set",
        metavar=("NAME", "VALUE"),
        nargs=2,
        action="append",
        default=[],
        help="set a parameter",
    )
    add("--encoding", default="utf-8", help="of the parameter file (default: utf-8)")
    _workers(add)


def _init(add: Any) -> None:
    add("folder", metavar="DIR")


def _induce(add: Any) -> None:
    add(
        "corpus",
        metavar="CORPUS",
        nargs="+",
        help="files, folders, wsj-sample, up-en, up-de or up-es",
    )
    add(
        "--model",
        choices=["baseline", "ordering", "split-merge", "shared"],
        help="default: ordering",
    )
    add(
        "--features", help="of deprel, pos, head and vector, joined by commas (default: deprel,pos)"
    )
    add("--primary-roles", metavar="K", type=int, help="default: 2")
    add(
        "--roles",
        metavar="N",
        type=int,
        help="primary and secondary together (default: 21; shared: 25)",
    )
    add("--prior", metavar="A", type=float, help="added to each expected count (default: 0.1)")
    add("--iterations", metavar="N", type=int, help="default: 50; shared: 20")
    add("--start", choices=["baseline", "random"], help="default: baseline")
    add("--seed", metavar="S", type=int, help="of a random start (default: 0)")
    add("--vectors", metavar="FILE", help="word2vec text or binary (default: an English sample)")
    add("--rules", metavar="TABLE", help="the shared model's: auto, ud, penn, none or a file")
    add("--save", metavar="FILE", help="write the fitted model")
    add("--load", metavar="FILE", help="use a saved model, and fit nothing")
    add("--json", action="store_true", help="print the scores as JSON")
    add("--out", metavar="ROLES.tsv", help="write a row for each argument")
    add("--write-back", metavar="FILE", help="write the input's columns, with the induced roles")
    _reading(add, corpora=True)
    _workers(add)


def _train(add: Any) -> None:
    add("annotated", metavar="ANNOTATED.jsonl", nargs="?", help="your own sentences with frames")
    add("--split", choices=["senseval", "fulltext"], help="train on this split of FrameNet")
    add("--frames", metavar="A,B,...", help="only these frames of the split")
    add("--framenet", metavar="DIR", help="a FrameNet folder, or 1.5 (default: 1.7)")
    add("--model", choices=["paper", "full"], default="paper", help="default: paper")
    add("--trainer", choices=["lbfgs", "gis"], help="the paper model's (default: lbfgs)")
    _models(add)
    add("--save", metavar="FILE", required=True, help="where to write the model")
    _reading(add)
    _workers(add)


def _tag(add: Any) -> None:
    add("input", metavar="INPUT", help="a .jsonl file, or plain text")
    add("--load", metavar="FILE", help="a saved tagger (default: one trained once from FrameNet)")
    add("--out", metavar="OUT.jsonl", help="default: standard output")
    add("--senseval", metavar="FILE", help="write Senseval's answer lines")
    _models(add)
    _reading(add)
    _workers(add)


def _score(add: Any) -> None:
    add("gold", metavar="GOLD", nargs="+", help="a .jsonl file, or a corpus")
    add("predicted", metavar="PREDICTED", help="a .jsonl file, or a ROLES.tsv")
    add("--framenet", metavar="DIR", help="says which roles are core (default: 1.7, if installed)")
    add("--json", action="store_true", help="print the scores as JSON")
    _reading(add, corpora=True)


def _compare(add: Any) -> None:
    add("old", metavar="OLD", help="a run's folder, or its results.json")
    add("new", metavar="NEW")
    add("--tolerance", metavar="T", type=float, default=0.01, help="default: 0.01")


def _models(add: Any) -> None:
    add("--threshold", metavar="P", type=float, help="lower finds more elements, higher surer ones")
    add("--pipeline", metavar="NAME", help="the full model's spaCy pipeline, or its folder")
    add("--encoder", metavar="NAME", help="the full model's encoder, its folder, or none")


def _reading(add: Any, corpora: bool = False) -> None:
    if corpora:
        add("--format", help="the layout, where the content leaves a doubt")
        add("--verb-tags", metavar="A,B,...", default="", help="how the tags of verbs begin")
    add("--encoding", default="utf-8", help="default: utf-8")
    add("--skip-bad", action="store_true", help="leave out bad sentences, and count them")


def _workers(add: Any) -> None:
    add("--jobs", metavar="N", type=int, help="the number of cores to use (default: all)")
    add("--scheduler", metavar="ADDRESS", help="a Dask cluster's scheduler")
