"""`compare` scores the code, the data and the settings as they are now."""

import random
import threading

import pytest

import srllib
from srllib.induction import baseline


def direct(corpus, model):
    return srllib.score_roles(corpus, model.with_settings().fit(corpus).predict(corpus))["f1"]


def test_a_patched_function_leaves_no_trace(wsj, empty_cache, monkeypatch):
    def f1():
        return srllib.compare(wsj, {"x": srllib.RelationBaseline()}).f1("x").value

    stock = baseline.most_frequent
    with monkeypatch.context() as patch:
        patch.setattr(baseline, "most_frequent", lambda values, count: stock(values, 1))
        assert f1() == pytest.approx(72.4, abs=0.05)
    assert f1() == pytest.approx(direct(wsj, srllib.RelationBaseline()))
    assert not empty_cache.exists()


def test_the_model_of_a_result_is_the_one_that_answered(small_corpus):
    class Unseeded:
        def fit(self, corpus):
            self.roles = random.choices("ab", k=len(corpus))

        def predict(self, corpus):
            return self.roles

    result = srllib.compare(small_corpus, {"x": Unseeded(), "gold": small_corpus.gold})
    assert result.model("x").roles == list(result.answers("x")["role"])
    with pytest.raises(srllib.SrllibError, match="has no model: 'gold'"):
        result.model("gold")


def test_a_model_with_a_kind_of_its_own_runs_for_each_seed_in_turn(small_corpus):
    fits = []

    class Mine(srllib.RelationBaseline):
        kind = "mine"

        def fit(self, corpus):
            fits.append((self.seed, threading.current_thread()))
            return super().fit(corpus)

    srllib.compare(small_corpus, {"x": Mine()}, seeds=[4, 5], jobs=2)
    assert fits == [(seed, threading.main_thread()) for seed in (4, 5)]


def test_a_fit_does_not_outlive_its_settings(small_corpus):
    fitted = srllib.RelationBaseline().fit(small_corpus)
    copied, changed = fitted.with_settings(roles=2), fitted.with_settings()
    changed.roles = 2
    truth = direct(small_corpus, srllib.RelationBaseline(roles=2))
    assert truth != direct(small_corpus, fitted)
    for model in (copied, changed):
        assert not model.is_fitted
        assert srllib.compare(small_corpus, {"x": model}).f1("x").value == pytest.approx(truth)
        with pytest.raises(srllib.SrllibError, match="changed after fitting: 'roles'"):
            model.predict(small_corpus)
    assert fitted.with_settings(roles=21).is_fitted


@pytest.mark.parametrize("column", ["deprel", "pos", "word", "lemma", "gold", "voice", "mine"])
def test_an_edited_corpus_has_another_checksum(column, small_corpus):
    table = small_corpus.to_pandas()
    assert srllib.Corpus.from_pandas(table).checksum == small_corpus.checksum
    edited = srllib.Corpus.from_pandas(table.assign(**{column: "passive"}))
    assert edited.checksum != small_corpus.checksum


def test_errors_are_of_the_arguments_that_are_scored(small_corpus):
    table = small_corpus.to_pandas().astype({"gold": str})
    table.loc[:9, "gold"], table.loc[10:19, "gold"] = "_", "none"
    result = srllib.compare(srllib.Corpus.from_pandas(table), {"x": srllib.RelationBaseline()})
    errors = result.errors("x")
    assert len(errors) == len(table) - 20 == result.counts("x")["gold"].sum()
    assert (~errors["wrong"]).sum() == result.counts("x")["pure"].sum()


def test_a_warning_of_several_fits_is_given_once(small_corpus, caplog):
    corpus = small_corpus.assign(size=lambda table: table.index / 7)
    model = srllib.OrderingModel(features=["size"], iterations=1, start="random")
    srllib.compare(corpus, {"x": model}, seeds=[0, 1, 2], jobs=2)
    assert caplog.text.count("qcut") == 1
