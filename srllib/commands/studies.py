"""`srllib run`, `srllib init` and `srllib compare`."""

from argparse import Namespace
from pathlib import Path

from srllib.commands.options import given
from srllib.core.errors import check_range, require
from srllib.workbook.comparison import differences
from srllib.workbook.shipped import copy_workbook


def run(options: Namespace) -> None:
    for module in ("papermill", "nbconvert", "altair", "vl_convert", "latex2mathml", "yaml"):
        require(module, "workbook")
    from srllib.workbook.runner import run_study
    from srllib.workbook.study import read_study

    overrides = dict(options.set) | given(options, "jobs", "scheduler")
    study = read_study(options.params, overrides, options.encoding)
    out = Path(options.out or Path("out", Path(options.params).stem))
    run_study(study, out, options.only)
    print(f"The reports are in {out.resolve() / 'index.html'}")


def init(options: Namespace) -> None:
    copy_workbook(Path(options.folder))
    print(f"Next: srllib run {Path(options.folder, 'params', 'quick.yaml')}")


def compare(options: Namespace) -> int:
    check_range("the tolerance", options.tolerance, 0)
    figures, causes, count = differences(Path(options.old), Path(options.new), options.tolerance)
    if figures:
        print(f"{len(figures):,} of {count:,} figures differ by more than {options.tolerance:g}:")
        print(*(f"  {line}" for line in figures), sep="\n")
    else:
        print(f"All {count:,} figures agree within {options.tolerance:g}.")
    if causes:
        print("The runs differ in:", *(f"  {line}" for line in causes), sep="\n")
    elif figures:
        print("Their parameters, data and versions are the same.")
    return 1 if figures else 0
