"""A changed E-step or M-step changes the fit, and the stock ones run as kernels."""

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


def test_the_stock_model_uses_the_kernels():
    """After an edit that the kernels still equal, put the new checksum in `KERNELS_EQUAL`."""
    assert OrderingModel()._code_checksum() == ordering.KERNELS_EQUAL


@pytest.mark.parametrize("start", ["baseline", "random"])
def test_steps_that_change_nothing_give_the_kernels_fit(start, corpus, small_corpus, caplog):
    fast = OrderingModel(start=start, **SETTINGS).fit(corpus)
    assert "plain code" not in caplog.text
    plain = Same(start=start, **SETTINGS).fit(corpus)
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


def test_a_patched_step_is_not_answered_from_the_cache(corpus, empty_cache, monkeypatch):
    def chances(model):
        return list(srllib.compare(corpus, {"x": model}).answers("x")["probability"])

    stock, sharp, m_step = (
        chances(OrderingModel(**SETTINGS)),
        chances(Sharp(**SETTINGS)),
        ordering.m_step,
    )
    monkeypatch.setattr(
        ordering, "m_step", lambda counts, prior: m_step(counts.map(np.square), prior)
    )
    assert chances(OrderingModel(**SETTINGS)) == sharp != stock


def test_an_impossible_frame_is_refused(corpus):
    class Nothing(OrderingModel):
        def m_step(self, counts):
            return counts.map(np.zeros_like)

    with np.errstate(all="ignore"), pytest.raises(SrllibError, match="no probability"):
        Nothing(**SETTINGS).fit(corpus)


def test_an_edit_of_the_file_changes_the_fit(tmp_path, write):
    path = write(samples.written(list(samples.clauses(0, 30)), "up-en"), "small.conllu")
    skipped = shutil.ignore_patterns("*.model", "__pycache__")
    shutil.copytree(Path(srllib.__file__).parent, tmp_path / "srllib", ignore=skipped)
    file = tmp_path / "srllib/induction/ordering.py"
    file.write_text(file.read_text("utf-8").replace("table + prior", "table + 10 * prior"), "utf-8")
    fit = f"srllib.OrderingModel(iterations=2).fit(srllib.read_corpus({str(path)!r}))"
    program = f"import srllib; print({fit}.history_.iloc[-1, 0])"
    edited = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path)
    wanted = OrderingModel(iterations=2, prior=1).fit(srllib.read_corpus(path)).history_
    assert float(edited) == pytest.approx(wanted.iloc[-1, 0])
