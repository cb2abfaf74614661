"""What the saved models in a folder answer. A release records this once, beside its own models.

Run `python tests/released.py FOLDER` with that release's srllib. It calls nothing that the first
release lacks.
"""

import json
import sys
from pathlib import Path

from samples import cooking

import srllib
from srllib.corpus.example import example_corpus

RECORD = "all-answers.json"
# Far from what the taggers learned from, so that their probabilities are far from 1.
TEXTS = ["Yesterday the old cook baked a pie for us .", "The wall was painted by two boys ."]


def answers(path):
    """A model's answers in each test that it can take, as lists of plain rows."""
    if not path.stem.startswith(("paper", "full")):
        roles = srllib.load_inducer(path).predict(example_corpus())
        return {"roles": roles[["role", "probability"]].to_numpy().tolist()}
    tagger, gold = srllib.load_tagger(path), list(cooking(1, 4))
    tests = {"paper": ["A", "B"], "full": ["A", "B", "targets", "text"]}
    asked = {test: srllib.questions(gold, test) for test in tests[path.stem.split("-")[0]]}
    if not path.stem.startswith("paper"):
        asked["new text"] = [srllib.FrameSentence(text) for text in TEXTS]
    return {test: list(_rows(tagger.predict(sentences))) for test, sentences in asked.items()}


def _rows(sentences):
    for number, sentence in enumerate(sentences):
        for frame in sentence.frames:
            yield [f"{number} {frame.target} {frame.name}", frame.probability]
            yield from ([f"{e.start} {e.end} {e.role}", e.probability] for e in frame.elements)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    record = {path.name: answers(path) for path in sorted(folder.glob("*.model"))}
    with open(folder / RECORD, "x") as file:
        json.dump(record, file)
