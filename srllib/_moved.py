"""Forwards the names that the first release's notebooks import, and that have since moved."""

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

MODULES = {
    "srllib.bootstrap": "srllib.core.bootstrap",
    "srllib.corpus.sentence_list": "srllib.corpus.framenet.sentence_list",
}


class _Forwarder:
    """An import hook that gives an old module's name the names of its new home."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        return ModuleSpec(name, self) if name in MODULES else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(MODULES[module.__name__])


def install() -> None:
    sys.meta_path.append(_Forwarder())
