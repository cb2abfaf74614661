"""Leads the first release's module names, which its notebooks import, to where they now live."""

import importlib
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType
from typing import Any

# Modules that have gone.
MODULES = {
    "archive": "core.archive",
    "bootstrap": "core.bootstrap",
    "cache": "core.cache",
    "corpus.bracket_layouts": "corpus.propbank.layouts.brackets",
    "corpus.columns": "corpus.propbank.layouts.columns",
    "corpus.conversion": "corpus.propbank.conversion",
    "corpus.corpus": "corpus.propbank.corpus",
    "corpus.dependency_layouts": "corpus.propbank.layouts.dependencies",
    "corpus.finding": "corpus.propbank.finding",
    "corpus.framenet_xml": "corpus.framenet.xml_tables",
    "corpus.frames": "corpus.framenet.frames",
    "corpus.inventory": "corpus.framenet.inventory",
    "corpus.jsonl": "corpus.framenet.jsonl",
    "corpus.layouts": "corpus.propbank.layouts.detection",
    "corpus.loading": "corpus.propbank.loading",
    "corpus.pointers": "corpus.propbank.layouts.pointers",
    "corpus.reading": "corpus.propbank.reading",
    "corpus.sentence_list": "corpus.framenet.sentence_list",
    "corpus.sentences": "corpus.propbank.sentences",
    "corpus.tokens": "corpus.framenet.tokens",
    "corpus.voice": "corpus.propbank.voice",
    "corpus.write_back": "corpus.propbank.write_back",
    "errors": "core.errors",
    "files": "core.files",
    "induction.batches": "induction.fast.batches",
    "induction.context": "induction.shared.context",
    "induction.estimation": "induction.fast.estimation",
    "induction.experiments": "legacy.induction",
    "induction.kernels": "induction.fast.kernels",
    "induction.orderings": "induction.fast.automata",
    "induction.rule_table": "induction.shared.rule_table",
    "induction.vectors": "induction.shared.vectors",
    "limits": "core.limits",
    "markup": "core.markup",
    "maxent.span_kernels": "tagging.full.spans.kernels",
    "maxent.span_model": "tagging.full.spans.model",
    "model": "core.model",
    "parallel": "core.parallel",
    "tagging.analysis": "legacy.tagging",
    "tagging.atoms": "tagging.full.atoms",
    "tagging.charniak": "tagging.paper.charniak",
    "tagging.charniak_worker": "tagging.paper.charniak_worker",
    "tagging.dependency_spans": "tagging.full.dependency_spans",
    "tagging.element_model": "tagging.full.element_model",
    "tagging.encoder": "tagging.full.encoder",
    "tagging.experiments": "legacy.tagging",
    "tagging.frame_model": "tagging.full.frame_model",
    "tagging.full_templates": "tagging.full.templates",
    "tagging.paper_templates": "tagging.paper.templates",
    "tagging.plain_text": "corpus.text.prose",
    "tagging.schedule": "tagging.full.spans.schedule",
    "tagging.segments": "tagging.paper.segments",
    "tagging.sequence_classifier": "tagging.paper.sequence_classifier",
    "tagging.spacy_parser": "corpus.text.spacy_parser",
    "tagging.syntax": "tagging.full.syntax",
    "tagging.unit_index": "tagging.full.unit_index",
}
# Modules that remain, and where the names that they have lost are.
NAMES = {
    "corpus.framenet": "corpus.framenet.release",
    "display.charts": "legacy.charts",
    "display.published": "legacy.claims",
    "induction.shared": "induction.shared.model",
    "tagging.default": "legacy.tagging",
    "tagging.full": "tagging.full.tagger",
    "tagging.paper": "tagging.paper.tagger",
}


def forwarded(module: str) -> Callable[[str], Any]:
    """A `__getattr__` for one of the modules in `NAMES`."""

    def find(name: str) -> Any:
        # Python asks a package for a submodule before it imports it.
        is_package = "__path__" in vars(sys.modules[module])
        if name.startswith("_") or (is_package and find_spec(f"{module}.{name}")):
            raise AttributeError(name)
        return getattr(_home(module, NAMES), name)

    return find


def _home(module: str, table: dict[str, str]) -> ModuleType:
    return importlib.import_module("srllib." + table[module.removeprefix("srllib.")])


class _Forwarder:
    """An import hook for `MODULES`."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        has_moved = name.startswith("srllib.") and name.removeprefix("srllib.") in MODULES
        return ModuleSpec(name, self) if has_moved else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = _home(module.__name__, MODULES)


def install() -> None:
    sys.meta_path.append(_Forwarder())
