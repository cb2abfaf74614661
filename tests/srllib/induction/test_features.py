"""A user's own columns and subclasses, and models that meet another corpus."""

import copy
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import srllib
from srllib import OrderingModel, RelationBaseline, SharedModel, SplitMerge, SrllibError
from srllib.induction.fast import estimation

both_models = pytest.mark.parametrize("model", [OrderingModel, SharedModel])


def posteriors(model, corpus, values):
    corpus = corpus.assign(mine=values)
    return model(features=["pos", "mine"], iterations=2).fit(corpus).predict_proba(corpus)


@pytest.fixture(scope="module")
def numbers(small_corpus):
    return pd.Series(np.random.default_rng(0).integers(3, size=len(small_corpus)))


@both_models
def test_only_the_categories_of_a_column_matter(model, small_corpus, numbers):
    wanted = posteriors(model, small_corpus, numbers)
    assert not np.allclose(wanted, posteriors(model, small_corpus, numbers > 0), rtol=1e-3, atol=0)
    for values in (
        numbers.map({0: "a", 1: "b", 2: None}),
        numbers.where(numbers > 0),
        numbers.map({0: True, 1: False}).astype("boolean"),
        pd.Categorical(numbers.where(numbers != 1), [2, 7, 0]),
        pd.cut(numbers, 3),
    ):
        assert_frame_equal(posteriors(model, small_corpus, values), wanted, atol=1e-9)


@both_models
def test_a_saved_model_needs_its_column(model, small_corpus, numbers, tmp_path, caplog):
    corpus = small_corpus.assign(distance=numbers)
    model = model(features=["side", "distance"], iterations=2).fit(corpus)
    model.save(tmp_path / "model")
    loaded = srllib.load_inducer(tmp_path / "model")
    for same in (numbers, numbers.astype(float), numbers.astype(str)):
        assert_frame_equal(loaded.predict(corpus.assign(distance=same)), model.predict(corpus))
    with pytest.raises(SrllibError, match="no such column: 'distance'"):
        loaded.predict(small_corpus)
    assert "never seen" not in caplog.text
    loaded.predict(corpus.assign(distance=numbers + 10))
    assert "never seen the distance of 100%" in caplog.text


@pytest.mark.parametrize(
    ("features", "message"),
    [
        ("depreI", "Did you mean 'deprel'"),
        ("deprel,gold", "cannot be a feature: 'gold'"),
        ("head", "would hide the corpus's column: 'head'"),
        ([], "no feature"),
        ([f"f{n}" for n in range(33)], "past the limit"),
    ],
)
def test_bad_features(features, message, small_corpus):
    with pytest.raises(SrllibError, match=message):
        OrderingModel(features=features).fit(small_corpus.assign(head=1))


def test_measurements_get_a_warning(small_corpus, numbers, caplog):
    posteriors(OrderingModel, small_corpus, numbers / 4)
    assert not caplog.text
    posteriors(OrderingModel, small_corpus, np.linspace(0, 1, len(numbers)))
    assert "qcut" in caplog.text


def test_a_sample_has_the_added_column(small_corpus):
    corpus = small_corpus.assign(again=lambda table: table["deprel"])
    model = OrderingModel(features="deprel,side,again", prior=1e-6, iterations=1).fit(corpus)
    drawn = model.sample(200).arguments
    assert (drawn["again"].astype(str) == drawn["deprel"].astype(str)).mean() > 0.99


def test_a_subclass_can_add_a_feature(small_corpus):
    @dataclass(eq=False, kw_only=True)
    class WithLength(OrderingModel):
        def _describe(self, corpus):
            features, start = super()._describe(corpus)
            return features.assign(length=corpus.arguments["word"].str.len()), start

    corpus = small_corpus.assign(length=small_corpus.arguments["word"].str.len())
    wanted = OrderingModel(features="deprel,pos,length", iterations=2).fit(corpus).predict(corpus)
    assert_frame_equal(WithLength(iterations=2).fit(small_corpus).predict(small_corpus), wanted)


@pytest.mark.parametrize(
    "model",
    [RelationBaseline(roles=1), SplitMerge(), OrderingModel(features="pos"), SharedModel()],
    ids=lambda model: model.kind,
)
def test_another_scheme_of_relations_gets_a_warning(model, small_corpus, tmp_path, caplog):
    replace(model).fit(small_corpus).save(tmp_path / "model")
    loaded = srllib.load_inducer(tmp_path / "model")
    loaded.predict(small_corpus)
    assert "never seen" not in caplog.text
    relation = small_corpus.tokens["relation"].cat.rename_categories(str.upper)
    loaded.predict(replace(small_corpus, tokens=small_corpus.tokens.assign(relation=relation)))
    assert "never seen the relation of 100%" in caplog.text


@both_models
def test_an_interrupted_fit_leaves_the_model_as_it_was(model, small_corpus, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    fresh, fitted = model(), model(iterations=1).fit(small_corpus)
    before = copy.copy(vars(fitted))
    monkeypatch.setattr(estimation, "_gathered", interrupt)
    for interrupted in (fresh, fitted):
        with pytest.raises(KeyboardInterrupt):
            interrupted.fit(small_corpus)
    assert not fresh.is_fitted
    assert all(value is before[name] for name, value in vars(fitted).items())
