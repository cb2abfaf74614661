import functools
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from inducer_promises import *  # noqa: F403

import srllib
from srllib import OrderingModel, RelationBaseline, SplitMerge, SrllibError
from srllib.induction.fast import estimation

assert_same = functools.partial(pd.testing.assert_frame_equal, check_exact=True)
MODELS = [
    RelationBaseline(),
    RelationBaseline(roles=1),
    SplitMerge(),
    OrderingModel(iterations=3),
    OrderingModel(iterations=1, features="pos"),
    OrderingModel(iterations=2, features="deprel,head", start="random", primary_roles=1),
]


@pytest.fixture(params=MODELS, ids=lambda model: model.kind)
def inducer(request):
    return request.param


@pytest.fixture
def em_class():
    return OrderingModel


def test_the_processor_changes_nothing(wsj, tmp_path):
    fit = "import srllib; srllib.OrderingModel().fit(srllib.read_corpus('wsj-sample')).save('m')"
    plain = {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", fit], cwd=tmp_path, env=os.environ | plain, check=True)
    theirs = srllib.load_inducer(tmp_path / "m")
    assert_same(theirs.predict(wsj), OrderingModel().fit(wsj).predict(wsj))


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"primary_roles": 0},
        {"primary_roles": 4},
        {"prior": 0},
        {"start": "random"},
        {"features": "deprel,head"},
    ],
    ids=str,
)
def test_the_objective_never_falls(settings, wsj):
    objective = OrderingModel(iterations=6, **settings).fit(wsj).history_["objective"]
    assert len(objective) == 6
    assert (np.diff(objective) > 0).all()


def test_only_a_random_start_depends_on_the_seed(small_corpus):
    def objective(**settings):
        return OrderingModel(iterations=1, **settings).fit(small_corpus).history_["objective"][1]

    assert objective(seed=1) == objective(seed=2)
    assert objective(start="random", seed=1) == objective(start="random", seed=1)
    assert objective(start="random", seed=1) != objective(start="random", seed=2)


def test_parameters_are_recovered_from_a_sample(small_corpus):
    truth = OrderingModel(roles=3, iterations=10, prior=0.01).fit(small_corpus)
    sample = truth.sample(20_000, seed=1)
    learned = OrderingModel(roles=3, iterations=10, prior=0.01).fit(sample)
    assert srllib.score_roles(sample, learned.predict(sample))["f1"] > 99
    for verb in truth.verbs_:
        ours, theirs = (model.distributions(verb).orderings["active"] for model in (learned, truth))
        assert list(ours.nlargest(2).index) == ["P1 PRED P2", "P1 PRED"]
        np.testing.assert_allclose(ours, theirs, atol=0.02)


def test_with_no_iterations_the_posteriors_are_the_starts(small_corpus):
    model = OrderingModel(iterations=0, prior=50).fit(small_corpus)  # an M-step would blur them
    posteriors, roles = model.predict_proba(small_corpus), model.predict(small_corpus)["role"]
    assert list(posteriors.idxmax(axis=1)) == list(roles)
    assert posteriors.max(axis=1).min() > 0.99
    np.testing.assert_allclose(model.distributions("sell").orderings, 1 / 11)


def test_a_long_fit_goes_on_where_each_round_ends(small_corpus, monkeypatch):
    at_once = OrderingModel(iterations=7).fit(small_corpus)
    monkeypatch.setattr(estimation, "ITERATIONS_AT_ONCE", 3)
    in_rounds = OrderingModel(iterations=7).fit(small_corpus)
    assert_same(in_rounds.history_, at_once.history_)
    assert_same(in_rounds.predict(small_corpus), at_once.predict(small_corpus))


def test_a_primary_role_never_repeats(wsj):
    roles = OrderingModel(iterations=2).fit(wsj).predict(wsj).assign(frame=wsj.links["predicate"])
    primary = roles[roles["role"].isin(["P1", "P2"])]
    assert len(primary) > 10_000
    assert not primary.duplicated(["frame", "role"]).any()


@pytest.mark.parametrize(
    "settings",
    [{"primary_roles": 7}, {"roles": 2}, {"roles": 10**9}, {"prior": -1}],
)
def test_bad_settings(settings):
    with pytest.raises(SrllibError):
        OrderingModel(**settings)


@pytest.mark.parametrize(
    ("name", "arguments", "scores"),
    [
        ("up-en", 12_447, [81.55, 79.16, 80.33]),
        ("up-de", 6_050, [84.33, 87.29, 85.78]),
        ("up-es", 18_432, [80.35, 81.98, 81.16]),
        ("ewt/en_ewt-train.conllu.gz", 53_161, [78.20, 77.09, 77.64]),
    ],
)
def test_the_baseline_has_the_known_figures(name, arguments, scores, shared_data):
    corpus = srllib.read_corpus(shared_data / name if "/" in name else name)
    assert len(corpus) == arguments
    ours = srllib.score_roles(corpus, RelationBaseline().fit(corpus).predict(corpus))
    assert list(ours) == pytest.approx(scores, abs=0.005)
