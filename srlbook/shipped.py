"""Finding, reading and copying notebooks and parameter files."""

import json
import shutil
from collections.abc import Collection
from pathlib import Path
from typing import Any

from srllib.core.errors import SrllibError, check_choice, require
from srllib.core.outputs import atomic

_PACKAGE = Path(__file__).parent


def shipped(folder: str) -> Path:
    """A folder that lies inside an installed package, and beside it in a checkout."""
    return _PACKAGE / folder if (_PACKAGE / folder).is_dir() else _PACKAGE.parent / folder


def notebook_named(wanted: str, names: Collection[str]) -> str:
    """One of `names`, from that name, its file or its number."""
    stem = Path(wanted).stem
    matches = (name for name in names if stem in name.split("_", 1))
    name = stem if stem in names else next(matches, stem)
    check_choice("notebook of this study", name, names)
    return name


def read_notebook(path: Path) -> Any:
    nbformat = require("nbformat", "workbook")
    try:
        return nbformat.v4.to_notebook_json(json.loads(path.read_bytes()))
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
        advice = "Give a notebook that papermill or JupyterLab saved."
        raise SrllibError("this is not a notebook", file=path, advice=advice) from None


def copy_workbook(folder: Path) -> None:
    root = shipped("params").parent
    wanted = ["notebooks/*.ipynb", "notebooks/figures/*.svg", "params/*.yaml"]
    copies = {folder / file.relative_to(root): file for glob in wanted for file in root.glob(glob)}
    for copy, source in copies.items():
        if copy.exists() and (copy.is_dir() or copy.read_bytes() != source.read_bytes()):
            advice = "Give a new folder, or move that file away. Nothing was changed."
            raise SrllibError("this would be overwritten", file=copy, advice=advice)
    for copy, source in copies.items():
        with atomic(copy) as scratch:
            shutil.copyfile(source, scratch)
