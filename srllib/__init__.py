"""Two papers on semantic role labelling, as a small library. `__all__` is the public API."""

import importlib
from typing import Any

from srllib.core.plugins import NAMES

__version__ = "0.2.0"

# Each name is imported on first use, so that `import srllib` loads nothing heavy.
_HOMES = {
    "Corpus": "corpus.corpus",
    "Element": "corpus.frames",
    "Frame": "corpus.frames",
    "FrameNet": "io.frames.framenet",
    "FrameSentence": "corpus.frames",
    "MaxEnt": "maxent.model",
    "OrderingModel": "induction.ordering",
    "PaperTagger": "tagging.paper",
    "RelationBaseline": "induction.baseline",
    "SentenceList": "corpus.sentence_list",
    "SplitMerge": "induction.split_merge",
    "SrllibError": "core.errors",
    "atom": "tagging.atoms",
    "check_parameters": "display.parameters",
    "compare": "experiments.comparison",
    "load_inducer": "induction.inducer",
    "load_maxent": "maxent.model",
    "load_tagger": "tagging.tagger",
    "questions": "tagging.frame_scoring",
    "read_corpus": "io.corpora",
    "score_frames": "tagging.frame_scoring",
    "score_roles": "induction.scores",
    "share": "core.bootstrap",
    "sweep": "experiments.sweeps",
}

__all__ = sorted([*_HOMES, *NAMES])


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(importlib.import_module(f"srllib.{_HOMES[name]}"), name)
    if name in NAMES:
        return NAMES[name]
    raise AttributeError(f"module 'srllib' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
