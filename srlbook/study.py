"""Parameter files: which notebooks to run, and with what."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from IPython.core.inputtransformer2 import TransformerManager

from srlbook.shipped import notebook_named, read_notebook, shipped
from srllib.core import limits
from srllib.core.errors import SrllibError, check_choice
from srllib.core.streams import StrPath
from srllib.display.parameters import annotations, converted
from srllib.io.opener import read_lines

SWEEP = "08_sweep"
# A sweep takes these from its study, unless they are axes of its grid.
INHERITED = ("corpus", "iterations", "primary_roles", "roles", "prior", "seed", "vectors")


class Notebook:
    """The parameters of a notebook: their `kinds`, their `defaults`, and those `given` a value."""

    def __init__(self, path: Path) -> None:
        content = read_notebook(path)
        self.part = content.get("metadata", {}).get("srllib", {}).get("part")
        cells = (cell.source for cell in content.cells if has_tag(cell, "parameters"))
        source = TransformerManager().transform_cell("\n".join(cells))  # it may have magics
        self.path, self.kinds = path, annotations([source])
        self.defaults: dict[str, Any] = {}
        self.given: dict[str, Any] = {}
        try:
            lines: list[Any] = ast.parse(source).body
        except SyntaxError as error:
            raise SrllibError(f"cannot read the parameters ({error})", file=path) from None
        for line in lines:
            with suppress(AttributeError, ValueError):  # not a name with a plain value
                name = (line.targets[0] if hasattr(line, "targets") else line.target).id
                self.defaults[name] = default = ast.literal_eval(line.value)
                kind = self.kinds.setdefault(name, str if default is None else type(default))
                if kind in (list, tuple) and isinstance(default, kind) and default:
                    first = type(default[0])  # which the other items follow
                    self.kinds[name] = kind[first] if kind is list else kind[first, ...]

    @property
    def parameters(self) -> dict[str, Any]:
        """Every value. A name from the parameter file still knows its line."""
        return self.given | {n: v for n, v in self.defaults.items() if n not in self.given}


@dataclass
class Study:
    file: Path
    title: str
    notebooks: dict[str, Notebook]
    jobs: int = 0

    def chosen(self, only: Sequence[str]) -> list[str]:
        """The notebooks that `only` names, each by itself or by its part of the book; or all."""
        names = []
        for wanted in only:
            part = [name for name, notebook in self.notebooks.items() if notebook.part == wanted]
            names += part or [notebook_named(wanted, self.notebooks)]
        return [name for name in self.notebooks if name in names or not only]


def read_study(path: StrPath, overrides: Mapping[str, Any], encoding: str = "utf-8") -> Study:
    """The study in a parameter file, with names and types checked. `overrides` outrank the file."""
    path, common = Path(path), _read_yaml(path, encoding)
    folders = shipped("notebooks"), path.resolve().parent.parent / "notebooks"
    found = {file.stem: file for folder in folders for file in sorted(folder.glob("*.ipynb"))}
    title = common.pop("title", path.stem)
    with at_line(path, next((name for name in common if name == "notebooks"), "")):
        chosen = common.pop("notebooks", [file.stem for file in sorted(folders[0].glob("0[0-6]*"))])
        if not isinstance(chosen, dict):
            chosen = dict.fromkeys(converted("notebooks", chosen, list[str]))
        if "sweep" in common or "sweep" in overrides:
            chosen.setdefault(SWEEP)
        for name in chosen or [""]:
            check_choice("notebook", name, found)
            chosen[name] = converted(name, chosen[name] or {}, dict)
    notebooks = {str(name): Notebook(found[name]) for name in chosen}
    _assign([*notebooks.values()], common, path)
    for name, own in chosen.items():
        _assign([notebooks[name]], own, path)
    _assign([*notebooks.values()], overrides, "-p")
    with at_line(path, ""):
        if sweep := notebooks.get(SWEEP):
            values = common | chosen[SWEEP] | dict(overrides)
            axes = {name: values[name] for name in INHERITED if values.get(name, "") != ""}
            grid = (sweep.parameters.get("sweep") or {}) | axes | sweep.given.get("sweep", {})
            sweep.given["sweep"] = converted("sweep", grid, dict)
        jobs = converted("jobs", {**common, **overrides}.get("jobs", 0), int)
    return Study(path, str(title), notebooks, jobs)


def has_tag(cell: Any, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


@contextmanager
def at_line(file: StrPath, name: str) -> Iterator[None]:
    """Have an error say where in a parameter file `name` was set."""
    try:
        yield
    except SrllibError as error:
        raise error if error.file else error.at(file, getattr(name, "line", None)) from None


def _assign(notebooks: list[Notebook], values: Mapping[str, Any], source: StrPath) -> None:
    # The workers change no figure, so any study may set them.
    known = {"jobs", "scheduler"}.union(*(notebook.kinds for notebook in notebooks))
    for name, value in values.items():
        with at_line(source, name):
            check_choice("parameter", name, sorted(known.union(INHERITED * ("sweep" in known))))
            for notebook in (notebook for notebook in notebooks if name in notebook.kinds):
                notebook.given.pop(name, None)  # or it would keep the line of the earlier value
                notebook.given[name] = converted(name, value, notebook.kinds[name])


def _read_yaml(path: StrPath, encoding: str) -> dict[str, Any]:
    text = ""
    try:
        for _, line in read_lines(path, encoding):
            # PyYAML refuses a tab even between a name and its value.
            text += re.sub(r"(?<=[:-])[ \t]*\t", " ", line.rstrip()) + "\n"
            limits.check_limit("characters", len(text), limits.PARAMETER_CHARACTERS)
        content = yaml.load(text, _Loader)
    except SrllibError as error:
        raise error.at(path) from None
    except (yaml.YAMLError, RecursionError) as error:
        problem = f"broken YAML ({getattr(error, 'problem', 'nested too deeply')})"
        number = mark.line + 1 if (mark := getattr(error, "problem_mark", None)) else None
        advice = "Write `name: value`, and indent with spaces."
        raise SrllibError(problem, file=path, line=number, advice=advice) from None
    if not isinstance(content, dict):
        advice = "Write a line for each parameter, such as `corpus: wsj-sample`."
        raise SrllibError("expected names and values", file=path, advice=advice)
    return content


class _Name(str):
    """A name in a parameter file."""

    line: int


class _Loader(yaml.BaseLoader):
    """Reads every value as text, for its parameter's type to decide: YAML takes `no` for false."""

    def fetch_alias(self) -> None:  # a few of these can stand for a billion values
        raise yaml.MarkedYAMLError(problem="aliases are not read", problem_mark=self.get_mark())

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        mapping = {}
        for key, value in node.value:
            name = _Name(self.construct_scalar(key))
            name.line = key.start_mark.line + 1
            if name in mapping:
                raise SrllibError(f"{name} is set twice", line=name.line, advice="Keep one.")
            mapping[name] = self.construct_object(value, deep)
        return mapping
