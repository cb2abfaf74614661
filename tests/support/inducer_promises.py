"""What every inducer promises. A test module imports these, and says which models they are of.

Its fixture `inducer` is a model, and `em_class` is the class of one that is fitted by EM.
"""

import copy
import functools
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from enumeration import enumerated
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import srllib
from srllib import SrllibError
from srllib.induction import ordering
from srllib.induction.fast import estimation

assert_same = functools.partial(assert_frame_equal, check_exact=True)


def test_gold_roles_change_nothing(inducer, wsj):
    blind = replace(wsj, gold=pd.Series(pd.Categorical(["ARG"] * len(wsj))))
    assert_same(replace(inducer).fit(wsj).predict(wsj), replace(inducer).fit(blind).predict(blind))


def test_a_loaded_model_predicts_as_before(inducer, small_corpus, wsj, tmp_path):
    model = replace(inducer).fit(small_corpus)
    model.save(tmp_path / "model")
    for corpus in (small_corpus, wsj):  # the second is all unseen verbs and values
        roles = srllib.load_inducer(tmp_path / "model").predict(corpus)
        assert_same(roles, model.predict(corpus))
        assert roles["probability"].between(0, 1).all()


def test_another_scheme_of_relations_gets_a_warning(inducer, small_corpus, tmp_path, caplog):
    replace(inducer).fit(small_corpus).save(tmp_path / "model")
    loaded = srllib.load_inducer(tmp_path / "model")
    loaded.predict(small_corpus)
    assert "never seen" not in caplog.text
    relation = small_corpus.tokens["relation"].cat.rename_categories(str.upper)
    loaded.predict(replace(small_corpus, tokens=small_corpus.tokens.assign(relation=relation)))
    assert "never seen the relation of 100%" in caplog.text


def test_threads_change_nothing(em_class, wsj):
    one, two = (em_class(iterations=3, jobs=jobs).fit(wsj) for jobs in (1, 3))
    assert_same(one.predict(wsj), two.predict(wsj))
    assert_same(one.history_, two.history_)


def posteriors(em_class, corpus, values):
    corpus = corpus.assign(mine=values)
    return em_class(features=["pos", "mine"], iterations=2).fit(corpus).predict_proba(corpus)


@pytest.fixture(scope="module")
def numbers(small_corpus):
    return pd.Series(np.random.default_rng(0).integers(3, size=len(small_corpus)))


def test_only_the_categories_of_a_column_matter(em_class, small_corpus, numbers):
    wanted = posteriors(em_class, small_corpus, numbers)
    assert not np.allclose(
        wanted, posteriors(em_class, small_corpus, numbers > 0), rtol=1e-3, atol=0
    )
    for values in (
        numbers.map({0: "a", 1: "b", 2: None}),
        numbers.where(numbers > 0),
        numbers.map({0: True, 1: False}).astype("boolean"),
        pd.Categorical(numbers.where(numbers != 1), [2, 7, 0]),
        pd.cut(numbers, 3),
    ):
        assert_frame_equal(posteriors(em_class, small_corpus, values), wanted, atol=1e-9)


def test_a_saved_model_needs_its_column(em_class, small_corpus, numbers, tmp_path, caplog):
    corpus = small_corpus.assign(distance=numbers)
    model = em_class(features=["side", "distance"], iterations=2).fit(corpus)
    model.save(tmp_path / "model")
    loaded = srllib.load_inducer(tmp_path / "model")
    for same in (numbers, numbers.astype(float), numbers.astype(str)):
        assert_frame_equal(loaded.predict(corpus.assign(distance=same)), model.predict(corpus))
    with pytest.raises(SrllibError, match="no such column: 'distance'"):
        loaded.predict(small_corpus)
    assert "never seen" not in caplog.text
    loaded.predict(corpus.assign(distance=numbers + 10))
    assert "never seen the distance of 100%" in caplog.text


def test_measurements_get_a_warning(em_class, small_corpus, numbers, caplog):
    posteriors(em_class, small_corpus, numbers / 4)
    assert "qcut" not in caplog.text
    posteriors(em_class, small_corpus, np.linspace(0, 1, len(numbers)))
    assert "qcut" in caplog.text


def test_an_interrupted_fit_leaves_the_model_as_it_was(em_class, small_corpus, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    fresh, fitted = em_class(), em_class(iterations=1).fit(small_corpus)
    before = copy.copy(vars(fitted))
    monkeypatch.setattr(estimation, "_gathered", interrupt)
    for interrupted in (fresh, fitted):
        with pytest.raises(KeyboardInterrupt):
            interrupted.fit(small_corpus)
    assert not fresh.is_fitted
    assert all(value is before[name] for name, value in vars(fitted).items())


def test_a_model_answers_by_the_distributions_that_it_shows(em_class, tangled):
    model = em_class(roles=4, iterations=2, features=["pos", "side"]).fit(tangled)
    likelihoods, posteriors = model.log_likelihood(tangled), model.predict_proba(tangled)
    roles, lasting = model.predict(tangled)["role"].cat.codes, model._observe(tangled).lasting
    for predicate, frame in tangled.arguments.groupby(tangled.links["predicate"]):
        shown = model.distributions(frame["lemma"].iloc[0])
        stop = shown.stop.to_numpy().reshape(-1, 2, 2)
        theta = ordering.Theta(shown.orderings.to_numpy().T, stop, shown.secondary.to_numpy(), [])
        emitted = lasting.table[lasting.row[frame.index]]
        for name, table in shown.features.items():
            emitted *= table.loc[frame[name]].to_numpy()
        left, voice = (frame["side"] == "left").sum(), int(frame["voice"].iloc[0] == "passive")
        chances, wanted, _ = enumerated(theta, emitted, left, voice, 2)
        assert likelihoods[predicate] == pytest.approx(np.log(sum(chances.values())))
        assert_allclose(posteriors.loc[frame.index], wanted, atol=1e-9)
        assert chances[tuple(roles[frame.index])] == pytest.approx(max(chances.values()), abs=0)
