"""MaxEnt on plain features."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

import srllib
from srllib import SrllibError
from srllib.maxent.loglinear import FastProblem
from srllib.maxent.model import MaxEnt
from srllib.maxent.objective import PlainProblem

EVENTS = [
    {"pt": "NP", "side": "before"},
    {"pt": "NP", "side": "before", "voice": "passive"},
    {"pt": "NP", "side": "after"},
    {"pt": "PP", "side": "after", "voice": "passive"},
    {"pt": "PP"},
    {"pt": "NP", "side": "before"},
]
ROLES = ["Agent", "Item", "Item", "Agent", "Goal", "Agent"]


@pytest.mark.parametrize("trainer", ["gis", "lbfgs"])
@pytest.mark.parametrize("form", [list, iter, pd.DataFrame])
def test_the_probabilities_are_those_of_scikit_learn(trainer, form):
    X = DictVectorizer().fit_transform(EVENTS).toarray()
    peer = LogisticRegression(C=2, fit_intercept=False, tol=1e-9).fit(X, ROLES)
    model = MaxEnt(trainer=trainer, variance=2, iterations=500).fit(form(EVENTS), ROLES)
    chances = model.predict_proba(form(EVENTS))
    assert list(chances) == list(peer.classes_)
    np.testing.assert_allclose(chances, peer.predict_proba(X), atol=3e-3)
    assert list(model.predict(form(EVENTS))) == list(peer.predict(X))


def test_the_first_step_by_hand():
    model = MaxEnt(iterations=0, variance=1e6).fit(EVENTS, ROLES)
    table = model.step(EVENTS, ROLES).set_index(["feature", "value", "label"])
    # Three events stand before, and two of them are agents. An event has at most three features.
    row = table.loc["side", "before", "Agent"]
    assert list(row) == pytest.approx([2, 1, 0, np.log(2) / 3], rel=1e-4)
    assert model.weights_.loc[("side", "before"), "Agent"] == row["update"]
    assert model.history_["loss"][0] == pytest.approx(6 * np.log(3))


def test_steps_are_the_iterations_of_gis():
    stepped = MaxEnt(iterations=0).fit(EVENTS, ROLES)
    for _ in range(4):
        stepped.step(EVENTS, ROLES)
    fitted = MaxEnt(trainer="gis", iterations=4).fit(EVENTS, ROLES)
    pd.testing.assert_frame_equal(stepped.weights_, fitted.weights_)
    pd.testing.assert_frame_equal(stepped.history_, fitted.history_)
    assert fitted.history_["loss"].is_monotonic_decreasing


def test_values_of_any_kind_and_unseen_ones(caplog):
    table = pd.DataFrame({"order": [0, 1, None], "flag": [True, False, True], "word": list("01a")})
    table = table.set_axis(["x", "y", "z"]).assign(bin=pd.cut([0.1, 0.9, 0.5], 3))
    model = MaxEnt().fit(table, [7, 8, 9])
    assert model.predict(table).to_dict() == {"x": 7, "y": 8, "z": 9}
    assert list(model.predict([{"order": 1}, {"flag": False}, {"word": "a"}])) == [8, 8, 9]
    np.testing.assert_allclose(model.predict_proba([{"word": "new", "wrod": "a"}]), 1 / 3)
    assert "wrod" in caplog.text


@pytest.mark.parametrize(
    ("features", "labels", "message"),
    [
        (EVENTS, ROLES[1:], "6 events and 5 labels"),
        (EVENTS, [None, *ROLES[1:]], "missing"),
        (EVENTS, "Agents", "not labels"),
        ([], [], "no feature"),
        ([["NP"]], ["Agent"], "not a dict"),
        ([{"length": 0.5}], ["Agent"], "bins"),
        ([{"words": ["a"]}], ["Agent"], "no category"),
        (pd.DataFrame(EVENTS)[::-1], pd.Series(ROLES), "different rows"),
    ],
)
def test_bad_input(features, labels, message):
    with pytest.raises(SrllibError, match=message):
        MaxEnt().fit(features, labels)


def test_the_kernels_give_the_numbers_of_the_formulas():
    rng = np.random.default_rng(0)
    features, gold = rng.integers(3, size=(50, 2)) + np.array([0, 3]), rng.integers(4, size=50)
    plain = PlainProblem(csr_array(np.eye(6)[features].sum(axis=1)), np.eye(4)[gold], 0.7)
    fast = FastProblem(features, np.zeros(50, int), gold, [range(4)], 0.7)
    weights = rng.normal(size=24)
    for ours, wanted in zip(fast.loss(weights), plain.loss(weights), strict=True):
        np.testing.assert_allclose(ours, wanted)


def test_a_saved_classifier_answers_and_steps_as_before(tmp_path):
    events = [{"word": "a", "n": 1}, {"word": "1", "n": np.int64(2)}, {"word": ("a", 1), 3: True}]
    labels = [1, 2, 1]
    model = srllib.MaxEnt(iterations=3).fit(events, labels)
    model.save(tmp_path / "model")
    loaded = srllib.load_maxent(tmp_path / "model")
    pd.testing.assert_frame_equal(loaded.predict_proba(events), model.predict_proba(events))
    pd.testing.assert_frame_equal(loaded.step(events, labels), model.step(events, labels))
    pd.testing.assert_frame_equal(loaded.history_, model.history_)
    with pytest.raises(srllib.SrllibError, match="cannot be saved"):
        srllib.MaxEnt().fit([{"a": frozenset()}], [1]).save(tmp_path / "other")


def test_an_unfitted_classifier_neither_steps_nor_answers():
    with pytest.raises(SrllibError, match="not fitted"):
        MaxEnt().step(EVENTS, ROLES)
    with pytest.raises(SrllibError, match="not fitted"):
        MaxEnt().predict(EVENTS)
