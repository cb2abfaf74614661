"""Two systems that differ in only one way never share a cache entry."""

import subprocess
import sys
import threading
import types
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
import samples

import srllib
from srllib.core.keys import Unkeyable, key_of
from srllib.corpus.framenet.inventory import Inventory
from srllib.corpus.framenet.release import Split

# As in a notebook: no file holds the source, and every version has the same name.
CELL = """
import numpy as np, srllib
GROUPS = {groups}
def group(rows): return rows % GROUPS {shift}
class Mine(srllib.RelationBaseline):
    def predict(self, corpus):
        return super().predict(corpus).assign(role=group(np.arange(len(corpus))){tail})
"""


def cell(groups=2, shift="", tail=""):
    names = {"__name__": "__main__"}
    exec(CELL.format(groups=groups, shift=shift, tail=tail), names)
    return names["Mine"]()


def direct(corpus, model):
    return srllib.score_roles(corpus, model.with_settings().fit(corpus).predict(corpus))["f1"]


def assert_told_apart(*pairs):
    """Each (corpus, model) gets its own true score, from a cold cache and from a warm one."""
    truth = [direct(*pair) for pair in pairs]
    assert len(set(truth)) == len(pairs)
    for _ in range(2):
        scores = [srllib.compare(corpus, {"x": model}).f1("x").value for corpus, model in pairs]
        assert scores == pytest.approx(truth)


@pytest.mark.parametrize("change", [{"groups": 3}, {"shift": "* 0"}, {"tail": " * 0"}])
def test_a_notebooks_class_with_its_functions_and_constants(change, small_corpus, empty_cache):
    stock = srllib.RelationBaseline()
    assert_told_apart(*((small_corpus, model) for model in (stock, cell(), cell(**change))))


def test_a_method_replaced_in_a_notebook(small_corpus, empty_cache, monkeypatch):
    def f1():
        return srllib.compare(small_corpus, {"x": srllib.RelationBaseline()}).f1("x").value

    stock = f1()
    with monkeypatch.context() as patch:
        lumped = lambda self, corpus: corpus.arguments.assign(role=1)  # noqa: E731
        patch.setattr(srllib.RelationBaseline, "predict", lumped)
        assert f1() < stock
    assert f1() == stock


def test_settings(small_corpus, empty_cache):
    assert_told_apart(*((small_corpus, srllib.RelationBaseline(roles=n)) for n in (2, 21)))


def test_the_content_of_an_added_column(small_corpus, empty_cache):
    model = srllib.OrderingModel(features=["mine"], iterations=5, start="random")
    rows = np.arange(len(small_corpus))
    assert_told_apart(*((small_corpus.assign(mine=v), model) for v in (rows % 2, rows % 7)))


def test_the_content_of_a_corpus(write, empty_cache):
    files = (samples.written(list(samples.clauses(seed, 40)), "up-en") for seed in (1, 2))
    corpora = [srllib.read_corpus(write(content)) for content in files]
    assert_told_apart(*((corpus, srllib.RelationBaseline(roles=2)) for corpus in corpora))


def test_the_content_of_a_split(empty_cache):
    parts = {"train": list(samples.cooking(0, 30)), "dev": list(samples.cooking(1, 20))}
    split = Split("mine", Inventory(), [], lambda part: parts.get(part, []))
    systems = {"x": srllib.PaperTagger(iterations=20)}
    before = srllib.compare(split, systems).f1("x").value
    for sentence in split.train:
        for element in sentence.frames[0].elements:
            element.role = "Other"
    assert srllib.compare(split, systems).f1("x").value == 0 < before


def test_an_equal_system_is_not_fitted_again(small_corpus, empty_cache, monkeypatch):
    first = srllib.compare(small_corpus, {"x": cell()}).answers("x")
    monkeypatch.setattr("srllib.experiments.runs._fit", None)
    pd.testing.assert_frame_equal(srllib.compare(small_corpus, {"y": cell()}).answers("y"), first)


def test_what_has_no_key_is_not_cached(small_corpus, empty_cache):
    model = cell()
    model.lock = types.SimpleNamespace()
    assert srllib.compare(small_corpus, {"x": model}).f1("x").value == direct(small_corpus, model)
    assert not (empty_cache / "answers").exists()


@pytest.mark.parametrize("value", [threading.Lock(), np.random.default_rng(), lambda n: eval(n)])
def test_values_with_no_key(value):
    with pytest.raises(Unkeyable):
        key_of(value)


@dataclass
class Options:
    size: int


def test_unlike_values_have_unlike_keys(write):
    def closure(n):
        return lambda: n

    module, edited = types.ModuleType("beside"), types.ModuleType("beside")
    module.size, edited.size = 1, 2
    values = [
        1,
        1.0,
        "1",
        True,
        [1],
        (1,),
        [[1], 1],
        [[1, 1]],
        {1: 1},
        {1},
        None,
        Options(1),
        Options(2),
    ]
    values += [closure(1), closure(2), lambda n=1: n, lambda n=2: n, module, edited, np.log, np.exp]
    values += [
        pd.Series([1]),
        pd.Series(["1"]),
        pd.Series([1], [1]),
        pd.Series([1], dtype=object)[:0],
    ]
    values += [pd.DataFrame({"a": [1]}), pd.DataFrame({"b": [1]}), pd.Categorical(["a", "b"])]
    assert len(set(map(key_of, values))) == len(values)
    assert key_of(str(write("one"))) != key_of(str(write("two")))


def test_a_key_is_the_same_in_another_process():
    code = CELL.format(groups=2, shift="", tail="")
    code += "from srllib.core.keys import key_of; print(key_of(Mine()))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == key_of(
        cell()
    )
