"""A research workbook for semantic role labelling. `__all__` is the public API."""

import importlib
import time
from typing import TYPE_CHECKING, Any

from srllib import _moved

__version__ = "0.1.0"

_started = time.time()
_moved.install()

if TYPE_CHECKING:
    from srllib.core.bootstrap import share
    from srllib.core.errors import SrllibError
    from srllib.corpus.framenet.frames import Element, Frame, FrameSentence
    from srllib.corpus.framenet.jsonl import read_frames, write_frames
    from srllib.corpus.framenet.release import FrameNet
    from srllib.corpus.framenet.sentence_list import SentenceList
    from srllib.corpus.propbank.arguments.scoring import score_arguments
    from srllib.corpus.propbank.corpus import Corpus
    from srllib.corpus.propbank.loading import read_corpus
    from srllib.experiments.comparison import compare
    from srllib.experiments.sweeps import sweep
    from srllib.induction.baseline import RelationBaseline
    from srllib.induction.models import load_inducer
    from srllib.induction.ordering import OrderingModel
    from srllib.induction.scoring import score_roles
    from srllib.induction.shared.measures import score_role_names
    from srllib.induction.shared.model import SharedModel
    from srllib.induction.split_merge import SplitMerge
    from srllib.maxent.model import MaxEnt
    from srllib.tagging.default import load_tagger
    from srllib.tagging.events.scoring import score_events
    from srllib.tagging.frame_scoring import questions, score_frames
    from srllib.tagging.full.tagger import FullTagger
    from srllib.tagging.paper.atoms import atom
    from srllib.tagging.paper.tagger import PaperTagger
    from srllib.tagging.texts import tag
    from srllib.workbook.parameters import check_parameters

__all__ = [
    "Corpus",
    "Element",
    "Frame",
    "FrameNet",
    "FrameSentence",
    "FullTagger",
    "MaxEnt",
    "OrderingModel",
    "PaperTagger",
    "RelationBaseline",
    "SentenceList",
    "SharedModel",
    "SplitMerge",
    "SrllibError",
    "atom",
    "check_parameters",
    "compare",
    "load_inducer",
    "load_tagger",
    "questions",
    "read_corpus",
    "read_frames",
    "score_arguments",
    "score_events",
    "score_frames",
    "score_role_names",
    "score_roles",
    "share",
    "sweep",
    "tag",
    "write_frames",
]

# Each name is imported on first use, so that `import srllib` loads nothing heavy.
_HOMES = {
    "core.bootstrap": ["share"],
    "core.errors": ["SrllibError"],
    "corpus.framenet.frames": ["Element", "Frame", "FrameSentence"],
    "corpus.framenet.jsonl": ["read_frames", "write_frames"],
    "corpus.framenet.release": ["FrameNet"],
    "corpus.framenet.sentence_list": ["SentenceList"],
    "corpus.propbank.arguments.scoring": ["score_arguments"],
    "corpus.propbank.corpus": ["Corpus"],
    "corpus.propbank.loading": ["read_corpus"],
    "experiments.comparison": ["compare"],
    "experiments.sweeps": ["sweep"],
    "induction.baseline": ["RelationBaseline"],
    "induction.models": ["load_inducer"],
    "induction.ordering": ["OrderingModel"],
    "induction.scoring": ["score_roles"],
    "induction.shared.measures": ["score_role_names"],
    "induction.shared.model": ["SharedModel"],
    "induction.split_merge": ["SplitMerge"],
    "maxent.model": ["MaxEnt"],
    "tagging.default": ["load_tagger"],
    "tagging.events.scoring": ["score_events"],
    "tagging.frame_scoring": ["questions", "score_frames"],
    "tagging.full.tagger": ["FullTagger"],
    "tagging.paper.atoms": ["atom"],
    "tagging.paper.tagger": ["PaperTagger"],
    "tagging.texts": ["tag"],
    "workbook.parameters": ["check_parameters"],
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"srllib.{home}"), name)
    raise AttributeError(f"module 'srllib' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
