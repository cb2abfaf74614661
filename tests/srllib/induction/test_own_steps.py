"""The two engines of EM, and a changed E-step or M-step."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import samples
from numpy.testing import assert_allclose

import srllib
from srllib import OrderingModel, SrllibError
from srllib.induction import ordering

SETTINGS = {"iterations": 3, "roles": 5}


class Same(OrderingModel):
    def e_step(self, theta, frames, emissions):
        return super().e_step(theta, frames, emissions)


class Sharp(OrderingModel):
    def m_step(self, counts):
        return super().m_step(counts.map(np.square))


@pytest.fixture(scope="module")
def corpus(small_corpus):
    return srllib.Corpus.from_pandas(small_corpus.to_pandas().query("sentence <= 40"))


def test_only_the_plain_engine_runs_the_plain_code(corpus, monkeypatch):
    sharp, m_step = Sharp(**SETTINGS).fit(corpus), ordering.m_step
    stock = OrderingModel(**SETTINGS).fit(corpus)
    monkeypatch.setattr(ordering, "m_step", lambda c, *prior: m_step(c.map(np.square), *prior))
    assert_allclose(OrderingModel(**SETTINGS).fit(corpus).history_, stock.history_)
    assert_allclose(OrderingModel(engine="plain", **SETTINGS).fit(corpus).history_, sharp.history_)


def test_a_replaced_method_runs_as_a_subclasss_does(corpus, monkeypatch):
    sharp, m_step = Sharp(**SETTINGS).fit(corpus), OrderingModel.m_step
    monkeypatch.setattr(OrderingModel, "m_step", lambda self, c: m_step(self, c.map(np.square)))
    assert_allclose(OrderingModel(**SETTINGS).fit(corpus).history_, sharp.history_)


def test_the_engine_is_saved_and_belongs_to_the_fit(corpus, tmp_path):
    OrderingModel(engine="plain", **SETTINGS).fit(corpus).save(tmp_path / "model")
    loaded = srllib.load_inducer(tmp_path / "model")
    assert loaded.engine == "plain" and not loaded.with_settings(engine="fast").is_fitted


@pytest.mark.parametrize("start", ["baseline", "random"])
def test_both_engines_give_one_fit(start, corpus, small_corpus, caplog):
    fast = OrderingModel(start=start, **SETTINGS).fit(corpus)
    plain = OrderingModel(engine="plain", start=start, **SETTINGS).fit(corpus)
    assert "plain code" not in caplog.text
    assert Same(start=start, **SETTINGS).fit(corpus).history_.equals(plain.history_)
    assert "plain code" in caplog.text
    unseen_verb = srllib.Corpus.from_pandas(corpus.to_pandas().assign(lemma="other"))
    assert_allclose(plain.history_, fast.history_)
    for each in (corpus, small_corpus, unseen_verb):
        assert_allclose(plain.predict_proba(each), fast.predict_proba(each), atol=1e-9)
    pd.testing.assert_frame_equal(plain.predict(corpus), fast.predict(corpus))
    assert plain.sample(50).to_pandas().equals(fast.sample(50).to_pandas())


def test_a_subclasss_tables_are_shown_used_and_saved(corpus, tmp_path):
    model, stock = Sharp(**SETTINGS).fit(corpus), OrderingModel(**SETTINGS).fit(corpus)
    assert not np.allclose(model.predict_proba(corpus), stock.predict_proba(corpus), atol=0.01)
    assert model.log_likelihood(corpus).sum() == pytest.approx(model.history_.iloc[-1, 0])
    model.save(tmp_path / "sharp.model")
    verb = model.verbs_[0]
    *_, last = model.steps(corpus, verb)
    for each in (model, srllib.load_inducer(tmp_path / "sharp.model")):
        counts = each.expected_counts(verb).features["deprel"]
        assert_allclose(counts, last.counts.features["deprel"])
        squares = counts**2 + 0.1
        assert_allclose(each.distributions(verb).features["deprel"], squares / squares.sum())


def test_an_impossible_frame_is_refused(corpus):
    class Nothing(OrderingModel):
        def m_step(self, counts):
            return counts.map(np.zeros_like)

    with np.errstate(all="ignore"), pytest.raises(SrllibError, match="no probability"):
        Nothing(**SETTINGS).fit(corpus)


EDITED = """
import json, sys, srllib
corpus = srllib.read_corpus(sys.argv[1])
for engine in ("fast", "plain"):
    model = srllib.OrderingModel(engine=engine, iterations=3, roles=5).fit(corpus)
    names = list(model.distributions(model.verbs_[0]).orderings.index)
    print(json.dumps([names, model.history_.to_numpy().tolist()]))
"""


def test_an_edit_of_the_orderings_reaches_both_engines(tmp_path, write):
    path = write(samples.written(list(samples.clauses(0, 30)), "up-en"), "small.conllu")
    # numba finds its compiled kernels in the copy, since that keeps their files' times.
    shutil.copytree(Path(srllib.__file__).parent, tmp_path / "srllib")
    file = tmp_path / "srllib/induction/terms.py"
    allowed = 'if "PRED" in sequence'
    never_p2_first = f'{allowed} and sequence[0] != "P2"'
    file.write_text(file.read_text("utf-8").replace(allowed, never_p2_first), "utf-8")
    output = subprocess.check_output([sys.executable, "-c", EDITED, path], cwd=tmp_path)
    (names, fast), (plain_names, plain) = map(json.loads, output.splitlines())
    assert names == plain_names and len(names) == 8 and "P2 PRED" not in names
    assert_allclose(fast, plain)
    assert not np.allclose(fast, OrderingModel(**SETTINGS).fit(srllib.read_corpus(path)).history_)
