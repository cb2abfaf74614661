import itertools
import signal
import threading
import time

import numpy as np
import pytest

from srlextras.full.dependency_spans import candidate_spans, forest
from srlextras.full.spans import kernels
from srlextras.full.spans.groups import joined, make_groups
from srlextras.full.spans.labellings import choose, marginals
from srlextras.full.spans.model import GROUPS_WORTH_COMPILING, SpanModel, Training
from srlextras.full.spans.packing import packed, unpacked

START, END = np.array([[2, 2, 3, 4, 6], [3, 5, 5, 7, 7]], np.int32)
SPANS = np.column_stack([0 * START, START, END])
KEYS = np.array([[0, 2], [1, 2], [3, -1]])


def labellings(scores):
    """Each labelling without overlap, with its weight. Label -1 is none."""
    for labels in itertools.product(range(-1, scores.shape[1]), repeat=len(START)):
        rows = [row for row, label in enumerate(labels) if label >= 0]
        if all(END[a] <= START[b] for a, b in itertools.pairwise(rows)):
            yield labels, np.exp(sum(scores[row, labels[row]] for row in rows))


@pytest.fixture
def example():
    rng = np.random.default_rng(0)
    features, slots = rng.integers(1, 2**32, (5, 3)), rng.integers(-1, 4, (5, 2))
    gold = np.array([1, -1, 2, -1, -1])
    groups = make_groups(
        np.zeros(5, int), [[0, 1, 2]], features, slots, spans=(START, END), gold=gold
    )
    model = SpanModel(KEYS, np.array([4, 2, 4, 0]), 6)
    for array in model.weights[2:]:
        array[:] = rng.normal(0, 0.3, len(array))
    return model, groups, rng.integers(-2, 3, (4, 2)).astype(np.int8)


def test_marginals_equal_enumeration():
    scores = np.random.default_rng(1).normal(size=(5, 2))
    wanted, total = np.zeros((5, 3)), 0
    for labels, weight in labellings(scores):
        wanted[range(5), labels] += weight
        total += weight
    wanted = wanted[:, :2] / total
    np.testing.assert_allclose(kernels.marginals(START, END, scores), wanted)
    # Groups 0 and 2 share their tokens and a padded table, and group 1 is empty.
    spans = np.vstack([SPANS, SPANS + np.array([2, 0, 0])])
    padded = np.pad(np.vstack([scores, scores]), [(0, 0), (0, 1)], constant_values=-np.inf)
    np.testing.assert_allclose(marginals(spans, padded)[:, :2], np.vstack([wanted, wanted]))


def test_a_step_follows_the_numerical_gradient(example):
    model, groups, vectors = example

    def loss():
        weights = dict(labellings(model.scores(groups, vectors)))
        return np.log(sum(weights.values()) / weights[tuple(groups.gold)])

    slopes = []
    for array in model.weights[2:]:
        for i, kept in enumerate(array.copy()):
            array[i] = kept + 0.01
            above, array[i] = loss(), kept - 0.01
            slopes.append((above - loss()) / 0.02)
            array[i] = kept
    before = np.concatenate(model.weights[2:])
    # Huge sums of squares turn AdaGrad into plain descent.
    squares = model.weights._replace(hashed=np.full(64, 1e12, "f"), dense=np.full(5, 1e12, "f"))
    steps = np.array([0]), np.array([1]), (1e6, 1e6, 0.0, 0.0)
    kernels.descend(groups, vectors, model.weights, squares, *steps)
    np.testing.assert_allclose(before - np.concatenate(model.weights[2:]), slopes, atol=1e-3)


def test_contributions_add_up_to_the_score(example):
    model, groups, vectors = example
    sums = [model.contributions(groups, vectors, label).sum() for label in range(3)]
    np.testing.assert_allclose(sums, model.scores(groups, vectors)[0], atol=1e-5)


@pytest.mark.parametrize("width", [0, 24])
@pytest.mark.parametrize("is_rounded", [False, True])
def test_many_groups_get_the_very_scores_that_each_gets_alone(width, is_rounded):
    rng = np.random.default_rng(0)
    model = SpanModel(KEYS, np.array([2, 1, 2, 0]) * width, 10)
    for array in model.weights[2:]:
        array[:] = rng.normal(0, 0.3, len(array)).astype(np.float16)
    if is_rounded:
        model.round([0.01, 1e-4])
    vectors, pieces = rng.integers(-127, 128, (9, width)).astype(np.int8), []
    for rows, labels in rng.integers(4, size=(GROUPS_WORTH_COMPILING, 2)):
        features = rng.integers(2**32, size=(rows, 5)) * (rng.random((rows, 5)) < 0.8)
        choice, slots = [rng.permutation(3)[:labels]], rng.integers(-1, 9, (rows, 2))
        pieces.append(make_groups(np.zeros(rows, int), choice, features, slots, offset=-3.0))
    alone = [model.scores(piece, vectors) for piece in pieces]
    padded = [np.pad(s, [(0, 0), (0, 3 - s.shape[1])], constant_values=-np.inf) for s in alone]
    np.testing.assert_array_equal(model.scores(joined(pieces), vectors), np.vstack(padded))


@pytest.mark.parametrize(("penalty", "labels"), [(0.0, [0, 0]), (2.0, [0, 1])])
def test_choices_never_overlap_and_shun_repeats(penalty, labels):
    scores = np.full((5, 2), -9.0)
    scores[0], scores[1], scores[4] = [9, 0], [4, 0], [3, 2.5]
    chosen = choose(SPANS, scores, np.array([[penalty, 0.0]]), 0.3)
    assert [(row, label) for row, label, _ in chosen] == list(zip([0, 4], labels, strict=True))


@pytest.mark.parametrize("values", [[], [0] * 9, [0, 1, -1, 127, -128, 128, 0, 32767, -32767]])
def test_packing_loses_nothing(values):
    assert unpacked(packed(np.array(values, np.int16))).tolist() == values


def test_packing_comes_near_the_entropy():
    values = np.rint(np.random.default_rng(0).laplace(0, 0.3, 500_000)).astype(np.int16)
    shares = np.unique(values, return_counts=True)[1] / len(values)
    assert 8 * len(packed(values)) < 1.2 * len(values) * -(shares @ np.log2(shares))


def test_a_rounded_model_scores_nearly_the_same_and_is_restored_exactly(example):
    model, groups, vectors = example
    exact = model.scores(groups, vectors)
    model.round([0.01, 0.002])
    rounded = model.scores(groups, vectors)
    assert 0 < np.abs(rounded - exact).max() < 0.04
    assert (SpanModel.restore(model.parts("m"), "m").scores(groups, vectors) == rounded).all()


def test_a_long_sentence_has_no_more_spans_for_a_target_and_keeps_its_far_subject():
    def spans(size):
        """A long phrase stands between the subject and the verb, which is last."""
        head, verb = np.arange(size) + 1, size - 1
        head[[0, verb]] = verb
        head[1 : verb - 1] = verb - 1
        trees = forest(head, np.array([0, size]), np.zeros(size, bool))
        return candidate_spans(trees, np.array([[verb, verb, size]])).tolist()

    assert len(spans(400)) == len(spans(100)) and [0, 0, 1] in spans(400)
    assert max(end - start for _, start, end in spans(2000)) <= 400


@pytest.fixture
def interruptible():
    """A shell's background job starts with interrupts ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_an_interrupt_stops_the_other_runs_of_a_fit(example, monkeypatch, interruptible):
    model, groups, vectors = example
    calls = itertools.count()

    def descend(*arguments):
        if next(calls) == 20:  # by now the main thread waits for the runs
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        time.sleep(0.01)

    monkeypatch.setattr(kernels, "descend", descend)
    monkeypatch.setattr("srlextras.full.spans.model._STEPS_AT_ONCE", 1)
    with pytest.raises(KeyboardInterrupt):
        model.fit(groups, vectors, np.array([False]), Training(passes=1000), 0, 2, "")
    assert next(calls) < 1000
