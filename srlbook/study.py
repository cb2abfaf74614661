"""Parameter files: which notebooks to run, and with what."""

import ast
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import GenericAlias
from typing import Any

import papermill

from srlbook.shipped import shipped
from srllib.core import limits
from srllib.core.errors import SrllibError, check_choice
from srllib.core.streams import StrPath
from srllib.display.values import WANTED, Lined, converted, parsed, with_paths
from srllib.io.opener import read_lines

SWEEP = "08_sweep"
# What runs when the file names no notebooks.
USUAL = ["00_start_here", "01_data_prep", "02_training", "03_pr_ablation"]
USUAL += ["04_framenet_tagging", "05_error_analysis", "06_explore"]
# A sweep takes these from its study, unless they are axes of its grid.
INHERITED = ("corpus", "iterations", "primary_roles", "roles", "prior", "seed", "vectors")
# These change no figure, so any study may set them.
WORKERS = ("jobs", "scheduler")


@dataclass
class Notebook:
    """`parameters` has every parameter's value, and `lines` says where some were set."""

    path: Path
    parameters: dict[str, Any]
    types: dict[str, Any]
    lines: dict[str, int]


@dataclass
class Study:
    file: Path
    title: str
    notebooks: dict[str, Notebook]
    jobs: int = 0


def read_study(path: StrPath, overrides: Mapping[str, Any], encoding: str = "utf-8") -> Study:
    """The study in a parameter file, with names and types checked. `overrides` outrank the file."""
    path, common = Path(path), _read_yaml(path, encoding)
    folders = shipped("notebooks"), path.resolve().parent.parent / "notebooks"
    found = {file.stem: file for folder in folders for file in sorted(folder.glob("*.ipynb"))}
    title = common.pop("title", path.stem)
    with _at(path, common.lines.get("notebooks")):
        chosen = common.pop("notebooks", USUAL)
        if not isinstance(chosen, dict):
            chosen = dict.fromkeys(converted("notebooks", chosen, list[str]), "")
        if "sweep" in common or "sweep" in overrides:
            chosen.setdefault(SWEEP, "")
        for name in chosen or [""]:
            check_choice("notebook", name, found)
    notebooks = {name: _inspected(found[name]) for name in chosen}
    _assign(list(notebooks.values()), common, path)
    for name, own in chosen.items():
        with _at(path, common.lines.get("notebooks")):
            if own and not isinstance(own, dict):
                advice = "Give indented `name: value` lines."
                raise SrllibError(f"{name} has the wrong type", value=own, advice=advice)
            _assign([notebooks[name]], own or {}, path)
    _assign(list(notebooks.values()), overrides, "-p")
    if SWEEP in notebooks:
        _inherit(notebooks[SWEEP], {**common, **(chosen[SWEEP] or {}), **overrides}, path)
    with _at(path, None):
        jobs = converted("jobs", {**common, **overrides}.get("jobs", 0), int)
    return Study(path, str(title), notebooks, jobs)


def _read_yaml(path: StrPath, encoding: str) -> Lined:
    lines, size = [], 0
    for number, line in read_lines(path, encoding):
        lines.append(line.rstrip())
        if (size := size + len(line) + 1) > limits.PARAMETER_CHARACTERS:
            problem = (
                f"past the limit of {limits.PARAMETER_CHARACTERS:,} characters in a parameter file"
            )
            raise SrllibError(problem, file=path, line=number, advice="Check the path.")
    with _at(path, None):
        content = parsed("\n".join(lines))
    if not isinstance(content, Lined):
        advice = "Write a line for each parameter, such as `corpus: wsj-sample`."
        raise SrllibError("expected names and values", file=path, value=content, advice=advice)
    return content


def _inspected(path: Path) -> Notebook:
    defaults, types = {}, {}
    try:
        unbraced = re.sub("[{}]", r"\g<0>\g<0>", str(path))  # papermill fills in a path's braces
        for name, found in papermill.inspect_notebook(unbraced).items():
            defaults[name] = ast.literal_eval(found["default"])
            types[name] = _kind(defaults[name], found["inferred_type_name"])
    except (ValueError, SyntaxError, AttributeError) as error:
        advice = "Give each parameter a plain value, and derive others in the next cell."
        raise SrllibError(
            f"cannot read the parameters ({error})", file=path, advice=advice
        ) from None
    return Notebook(path, defaults, types, {})


def _kind(default: Any, annotation: str) -> Any:
    """A parameter's type: as annotated, or else its default's. List items follow the first."""
    plain = {kind.__name__: kind for kind in WANTED}
    kind = plain.get(annotation.partition("[")[0]) or plain.get(type(default).__name__, str)
    if kind is list:
        return GenericAlias(list, _kind(default[0], "") if default else str)
    return kind


def _assign(notebooks: list[Notebook], values: Mapping[str, Any], source: StrPath) -> None:
    names = {*WORKERS, *(name for notebook in notebooks for name in notebook.types)}
    known = sorted(names.union(INHERITED) if "sweep" in names else names)
    for name, value in values.items():
        line = getattr(values, "lines", {}).get(name)
        with _at(source, line):
            check_choice("parameter", name, known)
            for notebook in (notebook for notebook in notebooks if name in notebook.types):
                typed = converted(name, value, notebook.types[name])
                notebook.parameters[name] = with_paths(name, typed)
                notebook.lines[name] = line or 0


def _inherit(notebook: Notebook, values: Mapping[str, Any], file: Path) -> None:
    """Add the study's values to the sweep's grid. Only the study's own grid outranks them."""
    common = {name: values[name] for name in INHERITED if values.get(name, "") != ""}
    with _at(file, None):
        axes = with_paths("sweep", converted("sweep", common, dict))
    grid = notebook.parameters.get("sweep", {})
    notebook.parameters["sweep"] = grid | axes | (grid if "sweep" in values else {})


@contextmanager
def _at(file: StrPath, line: int | None) -> Iterator[None]:
    try:
        yield
    except SrllibError as error:
        raise error.at(file, line) from None
