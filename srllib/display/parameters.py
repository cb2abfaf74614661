"""Checking a notebook's parameters from inside it, as `srllib run` does before it starts."""

import json
import logging
import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, get_origin

import psutil
from IPython import get_ipython
from IPython.display import display

from srllib.core.errors import SrllibError, log
from srllib.display.checks import NEVER_NONE, check_value, in_parameters
from srllib.display.values import WANTED, converted, with_paths
from srllib.io.downloads import CORPUS_NAMES


def check_parameters(namespace: dict[str, Any]) -> None:
    """Convert and check the parameters in a notebook's `globals()`, and record them.

    A parameter is a name annotated as `int`, `float`, `bool`, `str`, `list` or `dict`. From this
    call on, srllib's errors are short and name parameters, and a module that lies beside the
    notebook can be imported.
    """
    if shell := get_ipython():
        shell.set_custom_exc((SrllibError,), _show_briefly)
        log.addFilter(_reword)
        _import_beside_papermills_notebook()
    # JupyterLab starts a kernel in the notebook's folder, and copies paths from its own root.
    roots = Path.cwd().parents if any(Path.cwd().glob("*.ipynb")) else ()
    kinds = {
        name: kind
        for name, kind in _annotations(namespace).items()
        if (get_origin(kind) or kind) in WANTED and name in namespace
    }
    unset = [name for name, kind in kinds.items() if namespace[name] is None and kind is not str]
    values = {
        name: with_paths(name, converted(name, namespace[name], kind), roots)
        for name, kind in kinds.items()
        if name not in unset or name in NEVER_NONE
    }
    for name in values:
        check_value(name, values)
    namespace.update(values)
    if shell:
        details = {"parameters": json.loads(json.dumps(values, default=str))}
        absent = [n for n in ("corpus", "pins", "rename", "texts") if _is_absent(values.get(n))]
        doubts = [f"{name} is None." for name in unset] + [f"{n} names no file." for n in absent]
        verdict = " ".join(doubts) or "The parameters are sound."
        display({"text/plain": verdict}, raw=True, metadata={"srllib": details})


def _is_absent(path: Any) -> bool:
    return bool(path) and path not in CORPUS_NAMES and not os.path.exists(str(path))


def _annotations(namespace: dict[str, Any]) -> dict[str, Any]:
    """Python 3.14 keeps no `__annotations__` in a namespace, so the cells that ran are read too."""
    kinds = {kind.__name__: kind for kind in WANTED}
    lines = re.findall(r"^(\w+) *: *(\w+) *=", "\n".join(namespace.get("In", [])), re.MULTILINE)
    written = {name: kinds[kind] for name, kind in lines if kind in kinds}
    return written | namespace.get("__annotations__", {})


def _show_briefly(shell: Any, kind: type, error: Any, traceback: Any, tb_offset: Any = 0) -> None:
    error.advice = in_parameters(error.advice)
    error._render_traceback_ = lambda: [f"SrllibError: {error}"]
    shell.showtraceback((kind, error, traceback))


def _reword(record: logging.LogRecord) -> bool:
    record.msg, record.args = in_parameters(record.getMessage()), ()
    return True


def _import_beside_papermills_notebook() -> None:
    """papermill runs in its caller's folder, and only its command line tells of the notebook's."""
    with suppress(psutil.Error, StopIteration):
        launcher = psutil.Process(os.getppid())
        words = launcher.cmdline()
        if any(Path(word).stem == "papermill" for word in words):
            notebook = next(word for word in words if word.endswith(".ipynb"))
            sys.path.insert(0, str(Path(launcher.cwd(), notebook).parent))
