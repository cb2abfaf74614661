"""`Corpus.assign`, and the way from a corpus to a table and back."""

import pickle

import numpy as np
import pandas as pd
import pytest
from corpus_tables import assert_same_fit, through_csv, write

from srllib import OrderingModel, RelationBaseline, SplitMerge, SrllibError
from srllib.corpus.corpus import Corpus
from srllib.io.corpora import read_corpus


@pytest.fixture
def corpus(tmp_path):
    return read_corpus(write(tmp_path / "a.conllu"))


def test_a_list_of_paths_is_read_as_the_paths(tmp_path):
    paths = [write(tmp_path / name) for name in ("a.conllu", "b.conllu")]
    pd.testing.assert_frame_equal(read_corpus(paths).to_pandas(), read_corpus(*paths).to_pandas())


def test_each_argument_has_its_span_and_text(corpus):
    table = corpus.to_pandas()
    assert list(table["text"]) == ["The baker", "None", "Bread", "to us", "on Monday", "a bird"]
    assert list(table["start"]) == [1, 4, 1, 4, 6, 1]
    assert list(table["end"]) == [2, 4, 1, 5, 7, 2]


def test_assign_gives_a_new_corpus_and_matches_a_series_by_its_index(corpus):
    table = corpus.to_pandas()
    distance = table.argument - table.predicate
    more = corpus.assign(distance=distance[::-1], far=lambda t: t.distance.abs() > 1)
    assert list(more.arguments["distance"]) == [-1, 1, -2, 2, 4, -2]
    assert list(more.to_pandas()["far"]) == [False, False, True, True, True, True]
    assert "distance" not in corpus.arguments


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"mine": [1, 2]}, "each of 6 arguments"),
        ({"mine": pd.Series(range(6), index=range(1, 7))}, "index of mine"),
        ({"mine": pd.Series(range(6), index=[0, 0, 1, 2, 3, 4])}, "index of mine"),
        ({"mine": np.zeros((6, 2))}, "not a Series"),
        ({"mine": [[1]] * 6}, "holds lists"),
        ({"deprel": range(6)}, "built in"),
        ({"gold": range(6)}, "built in"),
    ],
)
def test_assign_refuses_what_would_be_wrong(corpus, columns, message):
    with pytest.raises(SrllibError, match=message):
        corpus.assign(**columns)


@pytest.mark.parametrize(
    "model",
    [RelationBaseline(), OrderingModel(), SplitMerge()],
    ids=lambda model: model.kind,
)
def test_a_table_gives_the_fit_of_its_corpus(corpus, model, caplog):
    table = corpus.to_pandas().sample(frac=1, random_state=0, ignore_index=True)
    assert_same_fit(model, corpus, Corpus.from_pandas(pickle.loads(pickle.dumps(table))))
    assert_same_fit(model, corpus, Corpus.from_pandas(through_csv(table), source=corpus))
    assert "trees" not in caplog.text


def test_a_saved_table_keeps_the_verbs_without_arguments_and_says_what_it_lost(corpus, caplog):
    table = corpus.assign(mine=range(6)).to_pandas().sample(frac=1, random_state=0)
    again = Corpus.from_pandas(through_csv(table))
    assert_same_fit(OrderingModel(), corpus, again)
    assert again.added.to_dict("list") == {"mine": list(range(6))}
    assert "without its trees" in caplog.text
    assert "keep_default_na" in caplog.text


def test_edits_and_dropped_rows_count(corpus):
    table = corpus.to_pandas().query("lemma == 'sell'").drop(columns="gold")
    again = Corpus.from_pandas(table.assign(deprel=table.deprel.str[:4], lemma="vend"))
    assert list(again.arguments["deprel"]) == ["nsub", "obj", "nsub", "obl", "obl"]
    assert list(again.predicates["lemma"]) == ["vend", "vend"]
    assert not again.has_gold


def test_a_table_typed_by_hand_needs_only_sides(caplog):
    rows = [(1, "eat", "obj", "right"), (1, "eat", "nsubj", "left"), (2, "run", "nsubj", "left")]
    table = pd.DataFrame(rows, columns=["sentence", "lemma", "deprel", "side"])
    corpus = Corpus.from_pandas(table)
    assert not caplog.text
    assert list(corpus.arguments["deprel"]) == ["nsubj", "obj", "nsubj"]
    assert list(OrderingModel().fit(corpus).predict(corpus)["role"]) == ["P1", "P2", "P1"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: t.drop(columns="deprel"), "lacks: 'deprel'"),
        (lambda t: t.assign(voice="middle"), "unknown voice"),
        (lambda t: t.assign(argument=t.argument + 0.5), "no whole number"),
        (lambda t: t.assign(side="left"), "side disagrees"),
        (lambda t: t.assign(lemma=list("abcdef")), "lemma differs"),
        (lambda t: t.assign(gold=t.gold.where(t.index > 0)), "gold is empty"),
        (lambda t: t[:0], "with rows"),
    ],
)
def test_a_bad_table_is_refused(corpus, change, message):
    with pytest.raises(SrllibError, match=message):
        Corpus.from_pandas(change(through_csv(corpus.to_pandas())))
