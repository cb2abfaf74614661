"""`srllib run`, `srllib init` and `srllib compare`."""

import shlex
from argparse import Namespace
from pathlib import Path

from srlbook.commands.options import given
from srlbook.shipped import copy_workbook
from srllib.core.errors import check_range, require


def run(options: Namespace) -> None:
    _require("papermill", "nbconvert", "altair", "vl_convert", "latex2mathml", "yaml", "pydantic")
    from srlbook.runner import run_study
    from srlbook.study import read_study

    overrides = dict(options.set) | given(options, "jobs", "scheduler")
    study = read_study(options.params, overrides, options.encoding)
    out = Path(options.out or Path("out", Path(options.params).stem))
    run_study(study, out, options.only, _command(options))
    print(f"The reports are in {out.resolve() / 'index.html'}")


def init(options: Namespace) -> None:
    copy_workbook(Path(options.folder))
    print(f"Next: srllib run {Path(options.folder, 'params', 'quick.yaml')}")


def compare(options: Namespace) -> int:
    check_range("the tolerance", options.tolerance, 0)
    _require("nbformat", "pydantic", "IPython", "jinja2")
    from srlbook.differences import differences

    found = differences(Path(options.old), Path(options.new), options.tolerance, options.only)
    share = f"{len(found.figures):,} of {found.count:,}"
    _list(f"{share} figures differ by more than {options.tolerance:g}:", found.figures)
    if found.count and not found.figures:
        print(f"All {found.count:,} figures agree within {options.tolerance:g}.")
    _list(f"{len(found.verdicts):,} verdict(s) differ:", found.verdicts)
    _list("These notebooks were not compared (--only picks the others):", found.unmatched)
    _list("The runs differ in:", found.causes)
    if (found.figures or found.verdicts) and not found.causes:
        print("The parameters, data and versions that both runs record are the same.")
    return 1 if found.figures or found.verdicts or found.unmatched else 0


def _command(options: Namespace) -> str:
    """This run's command, less the flags that change no figure."""
    words = ["srllib", "run", options.params]
    words += ["--out", options.out] if options.out else []
    words += ["--encoding", options.encoding] if options.encoding != "utf-8" else []
    return shlex.join([*words, *(word for pair in options.set for word in ["-p", *pair])])


def _list(heading: str, lines: list[str]) -> None:
    if lines:
        print(heading, *(f"  {line}" for line in lines), sep="\n")


def _require(*modules: str) -> None:
    for module in modules:
        require(module, "workbook")
