"""The accuracy that the docs report, at full size."""

import pytest

import srllib
from srllib.display.published import ROWS, their_test_set

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("name", "gain"),
    [
        ("ewt/en_ewt-train.conllu.gz", 9),
        ("up-en", 7.5),
        ("wsj-sample", 7.5),
        ("up-de", 2),
        ("up-es", 1.8),
    ],
)
def test_the_shared_model(name, gain, shared_data):
    corpus = srllib.read_corpus(shared_data / name if "/" in name else name)
    rivals = {"baseline": srllib.RelationBaseline(), "split-merge": srllib.SplitMerge()}
    results = srllib.compare(corpus, {"shared": srllib.SharedModel(), **rivals})
    assert results.gain("shared", "baseline").value >= gain
    assert results.gain("shared", "split-merge").low > 0


def test_the_ordering_model(shared_data):
    results = srllib.compare(srllib.read_corpus("up-en"), {"ordering": srllib.OrderingModel()})
    assert results.f1("ordering").value == pytest.approx(81.19, abs=0.005)


def test_the_skeletons(shared_data):
    corpus = srllib.read_corpus("ontonotes-wsj")
    systems = {"base": srllib.RelationBaseline(), "deprel": srllib.OrderingModel(features="deprel")}
    results = srllib.compare(corpus, systems)
    assert len(corpus) == 245_298 and results.f1("base").value == pytest.approx(73.17, abs=0.005)
    assert results.gain("deprel", "base").value == pytest.approx(3.75, abs=0.005)


def test_the_shipped_tagger_by_other_taggers_protocol(framenet):
    split = their_test_set(framenet, framenet.split("fulltext"))
    assert sum(len(sentence.frames) for sentence in split.test) == 6728
    results = srllib.compare(split, {"shipped": srllib.load_tagger()}, part="test")
    assert results.f1("shipped", "SemEval").value == pytest.approx(72.5, abs=0.05)


@pytest.mark.parametrize(
    ("split", "model", "targets"),
    [
        (
            "senseval",
            "paper",
            {"test A, exact span and role": 68, "test A, overlap": 77, "test B": 87},
        ),
        ("senseval", "full", {"test A, overlap": 83, "test B": 91}),
        ("fulltext", "full", {"test A, weighted exact": 72, "frames, given the targets": 88}),
    ],
)
def test_the_taggers(split, model, targets, framenet):
    tagger = srllib.PaperTagger(parser="charniak") if model == "paper" else srllib.FullTagger()
    data = framenet.split(split)
    tagger.fit(data)
    for row, target in targets.items():
        test, measure = ROWS[row]
        results = srllib.compare(data, {model: tagger}, part="test", test=test)
        assert results.f1(model, measure).value >= target, row
