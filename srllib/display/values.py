"""A parameter's value as its type, whether it came as YAML, from `-p`, or typed in a cell."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_origin

import yaml
from pydantic import ConfigDict, TypeAdapter

from srllib.core.errors import SrllibError, as_list, check_choice, log

AXES: dict[str, Any] = {
    **dict.fromkeys(["corpus", "model", "features", "start", "vectors", "rules"], str),
    **dict.fromkeys(["primary_roles", "roles", "iterations", "seed"], int),
    "prior": float,
    "sharing": bool,
}
WANTED = {
    int: "a whole number",
    float: "a number, such as 0.5",
    bool: "True or False",
    str: "one word or path",
    list: "a list such as [a, b]",
    dict: "names with their values",
}
_PATHS = {"corpus", "more_corpora", "framenet", "pipeline", "encoder", "vectors", "rules"}
_PATHS |= {"unmarked", "unparsed", "pins", "rename", "texts", "gold_events"}
_LIKE_A_PATH = re.compile(r"[/\\]|\.\w+$")
_LAX = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)


class Lined(dict[str, Any]):
    """A mapping from a YAML file, with the line of each name."""

    lines: dict[str, int]


def converted(name: str, value: Any, kind: Any) -> Any:
    """A value as `kind`, which is one of `WANTED`, or a list of one."""
    outer = get_origin(kind) or kind
    given = os.fspath(value) if isinstance(value, os.PathLike) else value
    if outer is dict and isinstance(given, str):
        given = parsed(given)
    elif outer is list and isinstance(given, str):
        given = as_list(given)
    elif outer is list and isinstance(given, list | tuple):
        given = [os.fspath(item) if isinstance(item, os.PathLike) else item for item in given]
    elif outer is str and given in (None, "null", "~"):
        given = ""
    elif outer in (int, float, str) and isinstance(given, bool):
        given = str(given)  # so that True is not taken for 1
    try:
        if outer is int and isinstance(given, str) and "e" in given.lower():
            given = float(given)
        result = TypeAdapter(kind, config=_LAX).validate_python(given)
    except ValueError:
        advice = f"Give {WANTED[outer]}."
        raise SrllibError(f"{name} has the wrong type", value=value, advice=advice) from None
    if name == "sweep" and outer is dict:
        return {axis: _axis(axis, values) for axis, values in result.items()}
    return result


def with_paths(name: str, value: Any, roots: Sequence[Path] = ()) -> Any:
    """A value with `~` expanded. A path that the current folder lacks is sought under `roots`."""
    if isinstance(value, list):
        return [with_paths(name, item, roots) for item in value]
    if isinstance(value, dict):
        return {key: with_paths(key, item, roots) for key, item in value.items()}
    if not (isinstance(value, str) and (name in _PATHS or _LIKE_A_PATH.search(value))):
        return value
    path = os.path.expanduser(value)
    if path and not os.path.exists(path) and not name.endswith("_file"):  # which is an output
        for root in roots:
            if os.path.exists(root / path):
                log.warning(f"{name} is taken to be {root / path}")
                return str(root / path)
    return path


def _axis(name: str, values: Any) -> list[Any]:
    check_choice("axis of the sweep", name, AXES)
    values = list(values) if isinstance(values, list | tuple | range) else [values]
    if name == "features":
        values = [",".join(map(str, v)) if isinstance(v, list | tuple) else v for v in values]
    if not values:
        raise SrllibError("an axis of the sweep is empty", value=name, advice="Give it a value.")
    return [converted(name, value, AXES[name]) for value in values]


def parsed(text: str) -> Any:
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


class _Loader(yaml.BaseLoader):
    """Reads every value as text, for its parameter's type to decide: YAML takes `no` for false."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):
            raise yaml.MarkedYAMLError(problem="aliases are not read", problem_mark=self.get_mark())
        return super().compose_node(parent, index)

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        mapping = Lined(super().construct_mapping(node, deep))
        mapping.lines = {}
        for key, _ in node.value:
            if key.value in mapping.lines:
                problem = f"{key.value} is set twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            mapping.lines[key.value] = key.start_mark.line + 1
        return mapping
