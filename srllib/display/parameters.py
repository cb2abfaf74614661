"""A notebook's parameters as their types, whether they came as YAML, from `-p` or from a cell."""

import ast
import json
import logging
import os
import re
import typing
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import fields
from itertools import pairwise
from pathlib import Path
from typing import Any, get_args, get_origin

import yaml
from IPython import get_ipython
from IPython.display import display
from pydantic import ConfigDict, TypeAdapter

from srllib.core.errors import SrllibError, as_list, check_choice, check_range, log
from srllib.core.plugins import INDUCERS

WANTED = {
    int: "a whole number",
    float: "a number, such as 0.5",
    bool: "True or False",
    str: "one word or path",
    list: "a list such as [a, b]",
    dict: "names with their values",
}
_LAX = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False, arbitrary_types_allowed=True)
_LEAST = {"em_iterations": 2, "em_prior": 0, "gis_variance": 1e-6}
_LEAST |= dict.fromkeys(["iterations", "gis_iterations", "restarts", "repeats", "top_actors"], 1)
_PATHS = {"corpus", "more_corpora", "framenet", "pipeline", "encoder", "vectors", "rules"}
_PATHS |= {"unmarked", "unparsed", "pins", "rename", "texts", "gold_events"}


def check_parameters(namespace: dict[str, Any]) -> None:
    """Convert and check the parameters in a notebook's `globals()`, and record them.

    A parameter is a name annotated as `int`, `float`, `bool`, `str`, `list` or `dict`. From this
    call on, srllib's errors are short and name parameters.
    """
    if shell := get_ipython():
        shell.set_custom_exc((SrllibError,), _show_briefly)
        log.addFilter(_reword)
    # Python 3.14 keeps no `__annotations__` in a namespace, but IPython has the cells that ran.
    kinds = namespace.get("__annotations__") or annotations(namespace.get("In", []))
    names = [n for n in namespace if (get_origin(kinds.get(n)) or kinds.get(n)) in [*WANTED]]
    _check_injected(namespace.get("In", []))
    # JupyterLab starts a kernel in the notebook's folder, and copies paths from its own root.
    roots = Path.cwd().parents if any(Path.cwd().glob("*.ipynb")) else ()
    values = {name: converted(name, namespace[name], kinds[name], roots) for name in names}
    if values.keys() >= {"model", "splits", "framenet"}:
        check_choice("model", values["model"], ("both", "paper", "full"))
    namespace.update(values)
    if shell:
        details = {"parameters": json.loads(json.dumps(values, default=str))}
        display({"text/plain": "The parameters are sound."}, raw=True, metadata={"srllib": details})


def _check_injected(cells: Sequence[str]) -> None:
    """papermill only warns of a name that the notebook lacks, and sets it in a cell of its own."""
    known = ["jobs", "scheduler"]  # which any study may set
    for before, cell in pairwise(cells):
        if cell.startswith("# Parameters\n") and annotations([before]) and not annotations([cell]):
            for name in _assigned(cell):
                check_choice("parameter", name, [*dict.fromkeys(_assigned(before) + known)])


def _assigned(cell: str) -> list[str]:
    names = (node for node in ast.walk(ast.parse(cell)) if isinstance(node, ast.Name))
    return [name.id for name in names if isinstance(name.ctx, ast.Store)]


def annotations(cells: Sequence[str]) -> dict[str, Any]:
    """The names that these cells annotate with types that are built in or from `typing`."""
    kinds = {}
    for cell in cells:
        with suppress(SyntaxError):
            for line in (line for line in ast.parse(cell).body if isinstance(line, ast.AnnAssign)):
                with suppress(NameError):
                    kind = eval(ast.unparse(line.annotation), {}, vars(typing))
                    kinds[ast.unparse(line.target)] = kind
    return kinds


def converted(name: str, value: Any, kind: Any, roots: Sequence[Path] = ()) -> Any:
    """A value as `kind`. A path that the current folder lacks is sought under `roots`."""
    outer, given = get_origin(kind) or kind, _with_paths(name, value, roots)
    if outer is str and given in (None, "null", "~"):
        return ""
    if type(None) in get_args(kind) and given in ("", "null", "~"):
        return None
    if given is None and outer not in (list, dict) and name not in _LEAST:
        return None
    try:
        if outer in (list, tuple, set) and isinstance(given, str):
            given = _with_paths(name, as_list(value), roots)
        elif outer is dict and isinstance(given, str):
            given = _with_paths(name, yaml.load(value, yaml.BaseLoader), roots)
        elif outer in (int, float, str) and isinstance(given, bool):
            given = str(given)  # so that True is not taken for 1
        elif outer is int and isinstance(given, str) and "e" in given.lower():
            given = float(given)
        result = TypeAdapter(kind, config=_LAX).validate_python(given)
    except (ValueError, yaml.YAMLError):
        advice = f"Give {WANTED.get(outer, kind)}."
        raise SrllibError(f"{name} has the wrong type", value=value, advice=advice) from None
    if name in _LEAST and outer in (int, float):
        check_range(name, result, _LEAST[name])
    return _grid(result) if name == "sweep" and outer is dict else result


def _grid(axes: dict[str, Any]) -> dict[str, list[Any]]:
    """A sweep's axes as lists, with numbers where the models' settings are numbers."""
    lists = {name: v if isinstance(v, list | tuple | range) else [v] for name, v in axes.items()}
    models = [INDUCERS[name] for name in INDUCERS if name in ["ordering", *lists.get("model", [])]]
    defaults = {field.name: field.default for model in models for field in fields(model)}
    kinds = {name: type(v) for name, v in defaults.items() if isinstance(v, int | float)}
    return {n: [converted(n, v, kinds[n]) if n in kinds else v for v in lists[n]] for n in lists}


def _with_paths(name: str, value: Any, roots: Sequence[Path]) -> Any:
    if isinstance(value, list):
        return [_with_paths(name, item, roots) for item in value]
    if isinstance(value, dict):
        return {key: _with_paths(str(key), item, roots) for key, item in value.items()}
    path = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(path, str) or path in ("", "~"):
        return path
    if name in _PATHS or re.search(r"[/\\]|\.[^\W\d]\w*$", path):
        path = os.path.expanduser(path)
        is_sought = not os.path.exists(path) and not name.endswith("_file")  # which is an output
        for root in (root for root in roots if is_sought and os.path.exists(root / path)):
            log.warning(f"{name} is taken to be {root / path}")
            return str(root / path)
    return path


def in_parameters(text: str) -> str:
    """A message in which each flag, such as `--verb-tags`, is spelt as its parameter."""
    return re.sub(r"(?<!\S)--([a-z][a-z-]*)", lambda flag: f"`{flag[1].replace('-', '_')}`", text)


def _show_briefly(shell: Any, kind: type, error: Any, traceback: Any, tb_offset: Any = 0) -> None:
    error.advice = in_parameters(error.advice)
    error._render_traceback_ = lambda: [f"SrllibError: {error}"]
    shell.showtraceback((kind, error, traceback))


def _reword(record: logging.LogRecord) -> bool:
    record.msg, record.args = in_parameters(record.getMessage()), ()
    return True
