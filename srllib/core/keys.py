"""A digest of whatever decides a result: data, settings and code, a notebook's code too.

Users' code is read from the live objects, since a cell has no file and a file may have changed
since it was imported. What cannot be read in full raises `Unkeyable`, and is then not cached.
"""

import dis
import functools
import hashlib
import importlib
import inspect
import os
import re
import site
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from enum import Enum
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

from srllib.core.cache import code_digests, content_checksum
from srllib.core.model import RUNTIME, Model

_PLAIN = (type(None), type(...), bool, int, float, complex, bytes, range, slice, np.generic, Enum)
# Code that calls one of these may depend on anything.
_OPAQUE = {"open", "eval", "exec", "globals", "input", "__import__"}
# An instance's own values show what the first did, and the others decide nothing.
_IDLE_MEMBERS = {"__init__", "__repr__", "__annotate_func__", "_abc_impl"}
_LIBRARY_FOLDERS = (
    sysconfig.get_path("stdlib"),
    *site.getsitepackages(),
    site.getusersitepackages(),
    str(Path(__file__).parents[1]) + os.sep,
    "<frozen",
)


class Unkeyable(Exception):
    """A value whose effect on a result cannot be told."""


def key_of(value: Any) -> str:
    """A SHA-256 that is the same in every process for the same value."""
    digest = hashlib.sha256()
    try:
        for token in _tokens(value, {}):
            digest.update(hashlib.sha256(token.encode(errors="surrogatepass")).digest())
    except (RecursionError, ImportError, OSError, TypeError, ValueError) as error:
        raise Unkeyable(str(error)) from error
    return digest.hexdigest()


def _tokens(value: Any, met: dict[int, tuple[int, Any]]) -> Iterator[str]:
    """The value as a stream of strings. `met` numbers the code met so far, which has cycles."""
    yield type(value).__qualname__
    if isinstance(value, _PLAIN):
        yield repr(value)
    elif isinstance(value, str | os.PathLike):
        yield os.fspath(value)
        if files := _files(value):
            yield content_checksum(files)
    elif isinstance(value, np.ndarray) and value.dtype != object:
        yield f"{value.dtype} {value.shape} {hashlib.sha256(value.tobytes()).hexdigest()}"
    elif isinstance(value, set | frozenset):
        yield from sorted(map(key_of, value))
    elif id(value) in met:
        yield f"again {met[id(value)][0]}"
    else:
        if isinstance(value, type | FunctionType | ModuleType):
            met[id(value)] = len(met), value
        for piece in _pieces(value):
            yield from _tokens(piece, met)
        yield "end"


def _files(name: str | os.PathLike[str]) -> list[Path]:
    """The file that a string or path names, or those of a path's folder."""
    if os.path.isfile(name):
        return [Path(name)]
    return [] if isinstance(name, str) else sorted(filter(Path.is_file, Path(name).rglob("*")))


def _pieces(value: Any) -> list[Any]:
    """The values that make up a larger one."""
    match value:
        case list() | tuple():
            return list(value)
        case Mapping():
            return [*value.items(), getattr(value, "default_factory", None)]
        case np.ndarray():
            return value.tolist()
        case pd.DataFrame():
            return [value.columns, value.index, *(column.array for _, column in value.items())]
        case pd.Series():
            return [value.name, value.index, value.array]
        case pd.Categorical():
            return [value.categories, value.codes]
        case pd.Index() | pd.api.extensions.ExtensionArray():
            is_text = isinstance(value.dtype, pd.StringDtype)
            return [repr(value.tolist()).encode() if is_text else np.asarray(value)]
        case re.Pattern():
            return [value.pattern, value.flags]
        case Model():
            state = {name: v for name, v in vars(value).items() if name not in RUNTIME}
            return [type(value), state, value.depends_on()]
        case ModuleType():
            return _installed(value.__name__) or [_members(value)]
        case type():
            library = _installed(value.__module__)
            if library and not value.__module__.startswith("srllib."):
                return [library, value.__qualname__]
            # Our own classes are read too, since a notebook can replace one of their methods.
            members = _members(value)
            if library:
                members = {name: m for name, m in members.items() if isinstance(m, FunctionType)}
            return [library, value.__qualname__, value.__bases__, members]
        case FunctionType():
            return _function_pieces(value)
        case CodeType():
            counts = value.co_argcount, value.co_kwonlyargcount, value.co_flags
            return [value.co_code, value.co_exceptiontable, value.co_consts, value.co_names, counts]
        case MethodType():
            return [value.__func__, value.__self__]
        case property():
            return [value.fget, value.fset]
        case functools.cached_property():
            return [value.func]
        case functools.partial():
            return [value.func, value.args, value.keywords]
        case np.ufunc() if hasattr(np, value.__name__):
            return [value.__name__]
        case _ if inspect.isbuiltin(value):
            return [value.__qualname__, value.__self__]
        case _ if inspect.ismethoddescriptor(value) and hasattr(value, "__objclass__"):
            return [value.__qualname__]
        case _ if "__wrapped__" in dir(value):
            return [value.__wrapped__]
        case _ if _is_plain_instance(value):
            return [type(value), vars(value)]
    raise Unkeyable(f"it depends on a {type(value).__qualname__}")


def _is_plain_instance(value: Any) -> bool:
    """State in slots, or in a library's base class, would go unseen."""
    classes = type(value).__mro__[:-1]
    hidden = any(_installed(c.__module__) or "__slots__" in vars(c) for c in classes)
    return hasattr(value, "__dict__") and not hidden


def _function_pieces(function: FunctionType) -> list[Any]:
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    if function.__code__.co_filename.startswith(_LIBRARY_FOLDERS):
        home = function.__globals__["__name__"]
        return [_installed(home), function.__code__.co_qualname, cells]
    used: list[Any] = []
    for step in _instructions(function.__code__):
        if step.opname == "IMPORT_NAME":
            used.append(importlib.import_module(step.argval))
        elif step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            if step.argval in _OPAQUE:
                raise Unkeyable(f"its code calls {step.argval}")
            used.append(function.__globals__.get(step.argval))
    defaults = function.__defaults__, function.__kwdefaults__
    return [function.__code__, defaults, cells, used, vars(function)]


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _instructions(inner)


def _members(owner: type | ModuleType) -> dict[str, Any]:
    """What a class or module defines, less Python's own bookkeeping."""
    return {
        name: member
        for name, member in vars(owner).items()
        if name not in _IDLE_MEMBERS and (not name.startswith("__") or inspect.isfunction(member))
    }


def _installed(module: str) -> list[Any]:
    """What identifies a module of srllib or of an installed library. Empty for a user's own."""
    package = module.partition(".")[0]
    if package == "srllib":
        return [module, sorted(code_digests(module).values())]
    file = getattr(sys.modules.get(package), "__file__", None) or ""
    if package in sys.builtin_module_names:
        return [module, sys.version]
    if package != "__main__" and file.startswith(_LIBRARY_FOLDERS):
        # Installing a package again gives its files a new time, whether or not its version is new.
        return [module, os.stat(file).st_mtime_ns]
    return []
