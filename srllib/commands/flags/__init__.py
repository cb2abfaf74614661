"""Each command's flags, apart from its work so that `--help` is quick. These are shared."""

from typing import Any


def models(add: Any) -> None:
    add("--threshold", metavar="P", type=float, help="lower finds more elements, higher surer ones")
    add("--pipeline", metavar="NAME", help="the full model's spaCy pipeline, or its folder")
    add("--encoder", metavar="NAME", help="the full model's encoder, its folder, or none")


def reading(add: Any, corpora: bool = False) -> None:
    if corpora:
        add("--format", help="the layout, where the content leaves a doubt")
        add("--verb-tags", metavar="A,B,...", default="", help="how the tags of verbs begin")
    add("--encoding", default="utf-8", help="default: utf-8")
    add("--skip-bad", action="store_true", help="leave out bad sentences, and count them")


def workers(add: Any) -> None:
    add("--jobs", metavar="N", type=int, help="the number of cores to use (default: all)")
    add("--scheduler", metavar="ADDRESS", help="a Dask cluster's scheduler")
