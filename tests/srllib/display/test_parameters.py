from pathlib import Path

import pytest

from srllib import SrllibError
from srllib.display.parameters import check_parameters, in_parameters


def checked(cell):
    namespace = {"Path": Path}
    exec(cell, namespace)
    check_parameters(namespace)
    return namespace[cell.partition(":")[0]]


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("iterations: int = 1e2", 100),
        ("iterations: int = '1e2'", 100),
        ("iterations: int = '10'", 10),
        ("prior: float = '1e-4'", 1e-4),
        ("prior: float = 1", 1.0),
        ("skip_bad: bool = 'False'", False),
        ("framenet: str = 1.7", "1.7"),
        ("corpus: str = Path('a/b')", str(Path("a/b"))),
        ("corpus: str = '~/mine'", str(Path.home() / "mine")),
        ("scheduler: str = None", ""),
        ("frames: list = '[Motion, Theft]'", ["Motion", "Theft"]),
        ("frames: list = 'Motion', 'Theft'", ["Motion", "Theft"]),
        ("scale: float = 2.5", 2.5),
        ("model: str = 'k-means'", "k-means"),
        ("roles: list = ['A0']", ["A0"]),
        ("unheard_of: int = '3'", 3),
        ("unheard_of: list = [1, 'a']", [1, "a"]),
        ("unheard_of: list[int] = '1,2'", [1, 2]),
        ("unheard_of: int = None", None),
        ("unheard_of: set = {1}", {1}),
        ("unheard_of: dict = {1: 0.5}", {1: 0.5}),
        ("seed: int = 1; other = 2; import os; seeds = [seed]", 1),
    ],
)
def test_a_value_takes_its_type(cell, value):
    assert repr(checked(cell)) == repr(value)


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("prior: float = 0,5", r"prior has the wrong type: \(0, 5\). Give a number, such as 0.5"),
        ("prior: float = '0,5'", "such as 0.5"),
        ("iterations: int = 2.5", "whole number"),
        ("iterations: int = None", "whole number"),
        ("frames: list = None", "Give a list"),
        ("iterations: int = True", "whole number"),
        ("iterations: int = '1e999'", "whole number"),
        ("iterations: int = 0", "iterations is out of range"),
        ("model: str = 'bth'; splits: list = []; framenet: str = ''", "Did you mean 'both'"),
        ("skip_bad: bool = 'perhaps'", "True or False"),
    ],
)
def test_a_bad_value_names_its_parameter(cell, message):
    with pytest.raises(SrllibError, match=message):
        checked(cell)


def test_annotations_are_found_in_the_cells_that_ran():
    namespace = {"In": ["", "count: int = '3'  # of things"], "count": "3"}
    check_parameters(namespace)
    assert namespace["count"] == 3


@pytest.mark.parametrize(("name", "advice"), [("iteratons", "'iterations'"), ("epochs", "verb")])
def test_papermill_may_set_only_the_notebooks_own_parameters(name, advice):
    own = "# Parameters\niterations: int = 5\nverb = 'give'"
    check_parameters({"In": ["", own, "# Parameters\nverb = 'buy'\njobs = 1\n", "other = 1"]})
    with pytest.raises(SrllibError, match=f"{name}.*{advice}"):
        check_parameters({"In": ["", own, f"# Parameters\n{name} = 50\n"]})


def test_a_path_may_start_at_the_labs_root(write, tmp_path, monkeypatch):
    monkeypatch.chdir(write("", "notebooks/mine.ipynb").parent)
    corpus = write("", "data/mine.conllu")
    assert checked("corpus: str = 'data'") == str(corpus.parent)
    assert checked("unheard_of: list = ['data/mine.conllu']") == [str(corpus)]
    assert checked("verb: str = 'data'") == "data"
    assert checked("lexicon_file: str = 'data/mine.conllu'") == "data/mine.conllu"
    write("", "notebooks/data/nearer.conllu")
    assert checked("corpus: str = 'data'") == "data"


def test_advice_names_parameters():
    advice = "Give --encoding a name. --skip-bad leaves a--b out."
    assert in_parameters(advice) == "Give `encoding` a name. `skip_bad` leaves a--b out."
