"""Leads the names that the first release's notebooks import to where they now live."""

import importlib
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# Modules that have gone.
MODULES = {
    "srllib.bootstrap": "srllib.core.bootstrap",
    "srllib.corpus.sentence_list": "srllib.corpus.framenet.sentence_list",
    "srllib.errors": "srllib.core.errors",
    "srllib.induction.experiments": "srllib.legacy.induction",
    "srllib.tagging.analysis": "srllib.legacy.tagging",
    "srllib.tagging.experiments": "srllib.legacy.tagging",
}
# Modules that remain, and where the names that they have lost are.
NAMES = {
    "srllib.display.charts": "srllib.legacy.charts",
    "srllib.display.published": "srllib.legacy.claims",
    "srllib.tagging.default": "srllib.legacy.tagging",
}


def forwarded(module: str) -> Callable[[str], Any]:
    """A `__getattr__` for one of the modules in `NAMES`."""

    def find(name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(importlib.import_module(NAMES[module]), name)

    return find


class _Forwarder:
    """An import hook for `MODULES`."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        return ModuleSpec(name, self) if name in MODULES else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(MODULES[module.__name__])


def install() -> None:
    sys.meta_path.append(_Forwarder())
