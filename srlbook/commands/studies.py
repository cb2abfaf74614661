"""`srllib run`, `srllib init` and `srllib compare`."""

from pathlib import Path
from typing import Any

from typer import Argument, Context, Option

from srlbook.commands.options import WORKERS, flag, given, sharing
from srlbook.shipped import copy_workbook
from srllib.core.errors import check_range, require

ONLY = flag("NOTEBOOK", "take this notebook alone; may be repeated", [])
PART = flag("NAME", "run only this notebook, or `papers` or `beyond`; may be repeated", [])
_PAIR: Any = (str, str)
PAIRS = Option([], "-p", click_type=_PAIR, metavar="NAME VALUE", help="set a parameter")


@sharing(WORKERS)
def run(
    context: Context,
    params: str = Argument(help="a parameter file, such as params/quick.yaml"),
    out: str | None = flag("DIR", "the folder to write (default: out/ and the file's name)"),
    only: list[str] = PART,
    pairs: list[str] = PAIRS,
    encoding: str = flag("NAME", "of the parameter file", "utf-8"),
    force: bool = Option(False, "--force", help="replace another study's files, or edited ones"),
    **shared: Any,
) -> None:
    """Run a study's notebooks, and write its reports."""
    for module in ("papermill", "myst_nb", "sphinx_book_theme", "altair", "vl_convert"):
        require(module, "workbook")
    from srlbook.runner import run_study
    from srlbook.study import read_study

    study = read_study(params, dict(context.params["pairs"]) | given(context, *shared), encoding)
    # The pages give this command, less the flags that change no figure.
    words = ["srllib", "run", params, *(["--out", out] if out else [])]
    words += ["--encoding", encoding] if encoding != "utf-8" else []
    words += [word for pair in pairs for word in ["-p", *pair]]
    folder = Path(out or Path("out", Path(params).stem))
    run_study(study, folder, only, words, force)
    print(f"The reports are in {folder.resolve() / 'index.html'}")


def init(folder: Path) -> None:
    """Copy the notebooks and parameter files into a folder."""
    copy_workbook(folder)
    print(f"Next: srllib run {folder / 'params' / 'quick.yaml'}")


def compare(
    old: str = Argument(help="a run's folder, its results.json, or an executed notebook"),
    new: str = Argument(help="the same, of another run"),
    only: list[str] = ONLY,
    tolerance: float = flag("T", "the largest difference that counts as none", 0.01),
) -> int:
    """List the figures in which two runs differ."""
    check_range("the tolerance", tolerance, 0)
    for module in ("nbformat", "pydantic", "altair", "IPython"):
        require(module, "workbook")
    from srlbook.differences import print_differences

    return int(print_differences(Path(old), Path(new), tolerance, only))
