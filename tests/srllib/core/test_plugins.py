"""A researcher's own package adds a model through an entry point."""

import pytest

import srllib
from srllib.core import plugins

MODULE = """
from dataclasses import dataclass

import srllib


@dataclass(eq=False, kw_only=True)
class Sides(srllib.RelationBaseline):
    kind = "sides"
    column: str = "side"

    def predict(self, corpus):
        return super().predict(corpus).assign(role=corpus.arguments[self.column])
"""
ENTRY_POINTS = """[srllib.plugins]
inducer.sides = outside_sides:Sides
inducer.broken = no_such_module:Model
"""


@pytest.fixture
def sides(write, tmp_path, monkeypatch):
    write(MODULE, "site/outside_sides.py")
    write("Name: outside\nVersion: 1\n", "site/outside-1.dist-info/METADATA")
    write(ENTRY_POINTS, "site/outside-1.dist-info/entry_points.txt")
    monkeypatch.syspath_prepend(tmp_path / "site")
    plugins._registered.cache_clear()
    yield plugins.INDUCERS["sides"]
    plugins._registered.cache_clear()


def test_it_saves_and_loads(sides, small_corpus, tmp_path):
    sides(column="pos").fit(small_corpus).save(tmp_path / "model")
    loaded = srllib.load_inducer(tmp_path / "model")
    assert type(loaded) is sides and set(loaded.predict(small_corpus)["role"]) == {"NN", "RB"}
    loaded.column = "side"
    with pytest.raises(srllib.SrllibError, match="changed after fitting: 'column'"):
        loaded.predict(small_corpus)


def test_a_sweep_runs_it_and_imports_no_model_that_it_does_not_name(sides, small_corpus):
    path = str(small_corpus.origin["files"][0].path)
    table = srllib.sweep({"corpus": path, "model": "sides", "column": ["side", "deprel"]})
    assert table["F1"][0] < table["F1"][1] == 100
