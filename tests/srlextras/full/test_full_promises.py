import pytest
from storage_promises import check_released_model, released_models
from tagger_promises import *  # noqa: F403


@pytest.fixture
def tagger(full_tagger):
    return full_tagger


@released_models("full")
def test_a_released_model_answers_as_it_did(path, tmp_path):
    check_released_model(path, tmp_path)


def test_a_taggers_fit_outlives_only_what_it_did_not_learn(full_tagger):
    assert full_tagger.with_settings(threshold=0.9, without=["repeat-penalty"]).is_fitted
    assert not full_tagger.with_settings(without=["sharing"]).is_fitted
