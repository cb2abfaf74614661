"""The flags of `srllib run`, `srllib init` and `srllib compare`."""

from typing import Any

from srllib.commands.flags import workers


def run(add: Any) -> None:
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
    workers(add)


def init(add: Any) -> None:
    add("folder", metavar="DIR")


def compare(add: Any) -> None:
    add("old", metavar="OLD", help="a run's folder, its results.json, or an executed notebook")
    add("new", metavar="NEW")
    add("--only", metavar="NOTEBOOK", action="append", default=[], help="compare this one alone")
    add("--tolerance", metavar="T", type=float, default=0.01, help="default: 0.01")
