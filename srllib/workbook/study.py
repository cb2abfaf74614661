"""Parameter files: which notebooks to run, and with what."""

import ast
import math
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import papermill
import yaml

from srllib.core import limits
from srllib.core.errors import SrllibError, as_list, check_choice
from srllib.core.files import StrPath, read_lines
from srllib.workbook.shipped import shipped

SWEEP = "08_sweep"
# These run only when the file names them, or has a sweep.
ON_REQUEST = ("07_benchmarks", SWEEP)

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_AXIS_TYPES = {"prior": "float", "sharing": "bool"}
_AXIS_TYPES |= dict.fromkeys(["primary_roles", "roles", "iterations", "seed"], "int")
_AXIS_TYPES |= dict.fromkeys(["corpus", "model", "features", "start", "vectors", "rules"], "str")


@dataclass
class Notebook:
    """`parameters` has every parameter's value, and `lines` says where some were set."""

    path: Path
    parameters: dict[str, Any]
    types: dict[str, str]
    lines: dict[str, int]


@dataclass
class Study:
    file: Path
    title: str
    notebooks: dict[str, Notebook]


class _Loader(yaml.BaseLoader):
    """Reads every value as text, for its parameter's type to decide: YAML takes `no` for false."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):
            raise yaml.MarkedYAMLError(problem="aliases are not read", problem_mark=self.get_mark())
        return super().compose_node(parent, index)

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        mapping = _Lined(super().construct_mapping(node, deep))
        mapping.lines = {}
        for key, _ in node.value:
            if key.value in mapping.lines:
                problem = f"{key.value} is set twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            mapping.lines[key.value] = key.start_mark.line + 1
        return mapping


class _Lined(dict[str, Any]):
    lines: dict[str, int]


def read_study(path: StrPath, overrides: Mapping[str, Any], encoding: str = "utf-8") -> Study:
    """The study in a parameter file, with names and types checked. `overrides` outrank the file."""
    path, common = Path(path), _read_yaml(path, encoding)
    folders = shipped("notebooks"), path.resolve().parent.parent / "notebooks"
    found = {file.stem: file for folder in folders for file in sorted(folder.glob("*.ipynb"))}
    title = common.pop("title", path.stem)
    usual = [
        file.stem for file in sorted(folders[0].glob("*.ipynb")) if file.stem not in ON_REQUEST
    ]
    with _at(path, common.lines.get("notebooks")):
        chosen = common.pop("notebooks", usual)
        if not isinstance(chosen, dict):
            chosen = dict.fromkeys(_converted("notebooks", chosen, "list"), "")
        if "sweep" in common or "sweep" in overrides:
            chosen.setdefault(SWEEP, "")
        for name in chosen or [""]:
            check_choice("notebook", name, found)
    notebooks = {name: _inspected(found[name]) for name in chosen}
    _assign(list(notebooks.values()), common, path)
    for name, own in chosen.items():
        with _at(path, common.lines.get("notebooks")):
            _assign([notebooks[name]], _converted(name, own or {}, "mapping"), path)
    _assign(list(notebooks.values()), overrides, "-p")
    return Study(path, str(title), notebooks)


def _read_yaml(path: StrPath, encoding: str) -> _Lined:
    lines, size = [], 0
    for number, line in read_lines(path, encoding):
        lines.append(line.rstrip())
        if (size := size + len(line) + 1) > limits.PARAMETER_CHARACTERS:
            problem = (
                f"past the limit of {limits.PARAMETER_CHARACTERS:,} characters in a parameter file"
            )
            raise SrllibError(problem, file=path, line=number, advice="Check the path.")
    with _at(path, None):
        content = _parsed("\n".join(lines))
    if not isinstance(content, _Lined):
        advice = "Write a line for each parameter, such as `corpus: wsj-sample`."
        raise SrllibError("expected names and values", file=path, value=content, advice=advice)
    return content


def _parsed(text: str) -> Any:
    try:
        # PyYAML refuses a tab even between a name and its value.
        return yaml.load(
            re.sub(r"(?<=\S)[ \t]+(?=\S)", lambda m: m[0].replace("\t", " "), text), _Loader
        )
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise SrllibError(
            f"broken YAML ({getattr(error, 'problem', None) or type(error).__name__})",
            line=mark and mark.line + 1,
            value=mark and text.split("\n")[mark.line],
            advice="Write `name: value`, and indent with spaces.",
        ) from None


def _inspected(path: Path) -> Notebook:
    defaults, types = {}, {}
    try:
        for name, found in papermill.inspect_notebook(str(path)).items():
            defaults[name] = ast.literal_eval(found["default"])
            types[name] = type(defaults[name]).__name__
    except (ValueError, SyntaxError, AttributeError) as error:
        advice = "Give each parameter a plain value, and derive others in the next cell."
        raise SrllibError(
            f"cannot read the parameters ({error})", file=path, advice=advice
        ) from None
    return Notebook(path, defaults, types, {})


def _assign(notebooks: list[Notebook], values: Mapping[str, Any], source: StrPath) -> None:
    known = sorted({name for notebook in notebooks for name in notebook.types})
    for name, value in values.items():
        line = getattr(values, "lines", {}).get(name)
        with _at(source, line):
            check_choice("parameter", name, known)
            for notebook in (notebook for notebook in notebooks if name in notebook.types):
                kind = "grid" if name == "sweep" else notebook.types[name]
                notebook.parameters[name] = _converted(name, value, kind)
                notebook.lines[name] = line or 0


def _converted(name: str, value: Any, kind: str) -> Any:
    """A value as the type of its parameter's default."""
    if kind == "grid":
        axes = _converted(name, _parsed(value) if isinstance(value, str) else value, "mapping")
        return {axis: _axis(axis, values) for axis, values in axes.items()}
    if kind in ("mapping", "dict") and isinstance(value, dict):
        return value
    if kind == "list" and isinstance(value, str):
        return as_list(value)
    if kind == "list" and isinstance(value, list) and all(isinstance(v, str) for v in value):
        return value
    if isinstance(value, str | int):
        text = str(value)
        with suppress(ValueError, KeyError):
            if kind in ("str", "NoneType"):
                return "" if text in ("null", "~") else text
            if kind == "bool":
                return _BOOLEANS[text.lower()]
            if math.isfinite(number := {"int": int, "float": float}[kind](text)):
                return number
    wanted = {"int": "a whole number", "float": "a number", "bool": "true or false"}
    wanted |= {"str": "one word or path", "list": "a list such as [a, b]"}
    advice = f"Give {wanted.get(kind, 'indented `name: value` lines')}."
    raise SrllibError(f"{name} has the wrong type", value=value, advice=advice)


def _axis(name: str, values: Any) -> list[Any]:
    check_choice("axis of the sweep", name, _AXIS_TYPES)
    values = values if isinstance(values, list) else [values]
    if name == "features":
        values = [",".join(map(str, own)) if isinstance(own, list) else own for own in values]
    if not values:
        raise SrllibError("an axis of the sweep is empty", value=name, advice="Give it a value.")
    return [_converted(name, value, _AXIS_TYPES[name]) for value in values]


@contextmanager
def _at(file: StrPath, line: int | None) -> Iterator[None]:
    try:
        yield
    except SrllibError as error:
        raise error.at(file, line) from None
