"""Released models answer as they did. Never make their fixtures again: they stand for users'."""

import json

import pytest
import released
from samples import FIXTURES, cooking, labels

import srllib
from srllib.corpus.example import example_corpus


def released_models(*kinds):
    """Run a test with the `path` of each released model of these kinds."""
    paths = [path for path in FIXTURES.glob("format-*/*.model") if path.stem.startswith(kinds)]
    return pytest.mark.parametrize("path", sorted(paths), ids=lambda p: f"{p.parent.name}/{p.stem}")


def check_released_model(path, tmp_path):
    """In every test, both as it was stored and after it is saved again."""
    recorded = json.loads(path.with_name(released.RECORD).read_text())[path.name]
    is_tagger = "roles" not in recorded
    model = (srllib.load_tagger if is_tagger else srllib.load_inducer)(path)
    model.save(tmp_path / path.name)
    for answers in (released.answers(path), released.answers(tmp_path / path.name)):
        assert answers.keys() == recorded.keys()
        for test, rows in recorded.items():
            names, chances = zip(*answers[test], strict=True)
            assert list(names) == [name for name, _ in rows], test
            assert list(chances) == pytest.approx([chance for _, chance in rows], abs=1e-4), test

    # The first two formats have an earlier record too.
    first = path.with_name("answers.json")
    if first.exists() and (wanted := json.loads(first.read_text()).get(path.stem)):
        if is_tagger:
            gold = list(cooking(1, 3))
            answers = model.predict(srllib.questions(gold, "A"))
            assert labels(answers) == labels(gold)
        table = answers.to_pandas() if is_tagger else model.predict(example_corpus())
        assert list(table["role"]) == wanted["role"]
        assert list(table["probability"]) == pytest.approx(wanted["probability"], abs=1e-3)
