"""The figures that the two papers and their rivals published."""

import copy

import pandas as pd

from srllib.corpus.frames import Frame, FrameSentence
from srllib.corpus.sentence_list import SentenceList
from srllib.corpus.splits import Split
from srllib.io.frames.framenet import NAMES, FrameNet
from srllib.tagging.paper import PaperTagger

# Garg and Henderson's tables, on CoNLL-2008. Split-merge is Lang and Lapata's own figure.
TABLE_1 = pd.DataFrame.from_dict(
    {
        "baseline": (81.6, 78.1, 79.8),
        "deprel": (82.3, 78.6, 80.4),
        "deprel, head": (82.7, 77.2, 79.9),
        "deprel, pos": (83.5, 78.5, 80.9),
        "deprel, pos, head": (83.2, 77.1, 80.0),
        "split-merge": (88.7, 73.0, 80.1),
    },
    "index",
    columns=["purity", "collocation", "F1"],
)
TABLE_2 = pd.DataFrame.from_dict(
    {
        "baseline": (81.6, 78.1, 79.8),
        "K = 0": (81.67, 78.07, 79.83),
        "K = 1": (82.91, 78.99, 80.90),
        "K = 2": (83.54, 78.47, 80.93),
        "K = 3": (83.68, 78.23, 80.87),
        "K = 4": (83.72, 78.08, 80.80),
    },
    "index",
    columns=["purity", "collocation", "F1"],
)

# The rows of a table of taggers: the test, and the measure that it is read by.
ROWS = {
    "test A, overlap": ("A", "overlap"),
    "test A, exact span": ("A", "exact span"),
    "test A, exact span and role": ("A", "exact span and role"),
    "test A, weighted exact": ("A", "weighted exact"),
    "test A, SemEval": ("A", "SemEval"),
    "test B": ("B", "overlap"),
    "frames, given the targets": ("targets", "frames"),
    "targets, from text": ("text", "targets"),
    "targets and frames, from text": ("text", "frames"),
    "elements, from text (weighted exact)": ("text", "weighted exact"),
}
# At Senseval-3, on FrameNet 1.1. The winner is UTDMorarescu. F1 is computed here.
SENSEVAL = pd.DataFrame(
    [
        ("test A, overlap", "the paper", 80.2, 65.4),
        ("test A, exact span", "the paper", 80.3, 66.1),
        ("test A, exact span and role", "the paper", 71.1, 58.5),
        ("test B", "the paper", 86.7, 85.8),
        ("test A, overlap", "the task's winner", 89.9, 77.2),
        ("test B", "the task's winner", 94.6, 90.7),
    ],
    columns=["measure", "system", "precision", "recall"],
).eval("F1 = 2 * precision * recall / (precision + recall)")
# On the test documents of FrameNet 1.7, as `their_test_set` has them.
FULL_TEXT = pd.DataFrame(
    [
        ("test A, SemEval", "SEMAFOR with exemplars (pyfn's replication)", 63.3),
        ("test A, SemEval", "open-SESAME", 61.4),
        ("test A, SemEval", "frame-semantic-transformer, by its own scorer", 75.0),
        ("frames, given the targets", "open-SESAME", 86.6),
        ("frames, given the targets", "frame-semantic-transformer, by its own scorer", 89.0),
    ],
    columns=["measure", "system", "F1"],
)


def label(tagger: PaperTagger) -> str:
    """A row's name: "reproduced" for the paper's settings, and else what differs from them."""
    paper = PaperTagger(
        trainer="gis", threshold=0.5, parser=tagger.parser, pipeline=tagger.pipeline
    )
    changes = []
    for name, value in tagger.settings().items():
        if name == "without":
            changes += [f"no {group}" for group in value]
        elif value != getattr(paper, name):
            said = f"other {name}" if isinstance(value, list) else f"{name} {value}"
            changes.append("L-BFGS" if value == "lbfgs" else said.replace("_", " "))
    name = f"variant: {', '.join(changes)}" if changes else "reproduced"
    return name if tagger.parser == "charniak" else f"{name} (spaCy's parse)"


def their_test_set(release: FrameNet, fulltext: Split) -> Split:
    """The split as the systems of `FULL_TEXT` have it, with its test documents' unannotated sets.

    Those have a frame and no elements, so any element that a tagger gives them is wrong.
    """
    table = release.to_pandas().query("~annotated and role == ''")
    table = table[table["document"].isin(NAMES["fulltext_test"])]
    table = table[table["frame"].isin(fulltext.inventory.roles)]
    sentences = {sentence.extra["id"]: sentence for sentence in copy.deepcopy(fulltext.test)}
    for _, pieces in table.groupby("annotation_set"):
        first = pieces.iloc[0]
        target = tuple(sorted(zip(pieces["start"].tolist(), pieces["end"].tolist(), strict=True)))
        sentence = sentences.setdefault(first["id"], FrameSentence(first["text"], []))
        sentence.frames = [*(sentence.frames or []), Frame(target, first["frame"], first["lu"], [])]
    theirs = copy.copy(fulltext)
    theirs.test = SentenceList(sentences.values())
    return theirs
