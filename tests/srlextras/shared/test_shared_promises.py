import pytest
from inducer_promises import *  # noqa: F403
from storage_promises import check_released_model, released_models

import srllib
from srllib import RelationBaseline, SharedModel


@pytest.fixture
def inducer():
    return SharedModel(iterations=3)


@pytest.fixture
def em_class():
    return SharedModel


@released_models("ordering", "shared")
def test_a_released_model_answers_as_it_did(path, tmp_path):
    check_released_model(path, tmp_path)


def test_the_shared_model_beats_its_rivals_and_its_start(wsj):
    def f1(model):
        return srllib.score_roles(wsj, model.fit(wsj).predict(wsj))["f1"]

    shared = f1(SharedModel())
    assert shared > f1(RelationBaseline()) + 6
    assert shared > f1(SharedModel(iterations=0))


def test_a_sweep_takes_the_settings_of_the_models_that_it_names(small_corpus):
    grid = {"corpus": str(small_corpus.origin["files"][0].path), "sharing": False, "prior": 1}
    assert len(srllib.sweep(grid | {"model": ["baseline", "shared"]})) == 2
    with pytest.raises(srllib.SrllibError, match="unknown axis of the sweep: 'sharing'"):
        srllib.sweep(grid)
    with pytest.raises(srllib.SrllibError, match="sharing has the wrong type: 'no'"):
        srllib.sweep(grid | {"model": "shared", "sharing": "no"})
