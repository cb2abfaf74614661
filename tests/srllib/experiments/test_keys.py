"""Two systems that differ in only one way never share a cache entry."""

import os

import numpy as np
import pandas as pd
import pytest
import samples
import spacy

import srllib
from srllib.corpus.splits import Inventory, Split

# As in a notebook: no file holds the source, and every version has the same name.
CELL = """
import numpy as np, srllib
GROUPS = {groups}
def group(rows): return rows % GROUPS {shift}
class Mine(srllib.RelationBaseline):
    def predict(self, corpus):
        return super().predict(corpus).assign(role=group(np.arange(len(corpus))){tail})
"""


def cell(groups=2, shift="", tail=""):
    names = {"__name__": "__main__"}
    exec(CELL.format(groups=groups, shift=shift, tail=tail), names)
    return names["Mine"]()


def direct(corpus, model):
    return srllib.score_roles(corpus, model.with_settings().fit(corpus).predict(corpus))["f1"]


def assert_told_apart(*pairs):
    """Each (corpus, model) gets its own true score, from a cold cache and from a warm one."""
    truth = [direct(*pair) for pair in pairs]
    assert len(set(truth)) == len(pairs)
    for _ in range(2):
        scores = [srllib.compare(corpus, {"x": model}).f1("x").value for corpus, model in pairs]
        assert scores == pytest.approx(truth)


@pytest.mark.parametrize("change", [{"groups": 3}, {"shift": "* 0"}, {"tail": " * 0"}])
def test_a_notebooks_class_with_its_functions_and_constants(change, small_corpus, empty_cache):
    stock = srllib.RelationBaseline()
    assert_told_apart(*((small_corpus, model) for model in (stock, cell(), cell(**change))))


def test_a_method_replaced_in_a_notebook(small_corpus, empty_cache, monkeypatch):
    def f1():
        return srllib.compare(small_corpus, {"x": srllib.RelationBaseline()}).f1("x").value

    stock = f1()
    with monkeypatch.context() as patch:
        lumped = lambda self, corpus: corpus.arguments.assign(role=1)  # noqa: E731
        patch.setattr(srllib.RelationBaseline, "predict", lumped)
        assert f1() < stock
    assert f1() == stock


def test_settings(small_corpus, empty_cache):
    assert_told_apart(*((small_corpus, srllib.RelationBaseline(roles=n)) for n in (2, 21)))


def test_the_content_of_an_added_column(small_corpus, empty_cache):
    model = srllib.OrderingModel(features=["mine"], iterations=5, start="random")
    rows = np.arange(len(small_corpus))
    assert_told_apart(*((small_corpus.assign(mine=v), model) for v in (rows % 2, rows % 7)))


def test_the_content_of_a_corpus(write, empty_cache):
    files = (samples.written(list(samples.clauses(seed, 40)), "up-en") for seed in (1, 2))
    corpora = [srllib.read_corpus(write(content)) for content in files]
    assert_told_apart(*((corpus, srllib.RelationBaseline(roles=2)) for corpus in corpora))


def test_the_content_of_a_split(empty_cache):
    parts = {"train": list(samples.cooking(0, 30)), "dev": list(samples.cooking(1, 20))}
    split = Split("mine", Inventory(), [], lambda part: parts.get(part, []))
    systems = {"x": srllib.PaperTagger(iterations=20)}
    before = srllib.compare(split, systems).f1("x").value
    for sentence in split.train:
        for element in sentence.frames[0].elements:
            element.role = "Other"
    assert srllib.compare(split, systems).f1("x").value == 0 < before


def test_an_equal_stock_system_is_not_fitted_again(small_corpus, empty_cache, monkeypatch):
    def answers():
        models = [srllib.OrderingModel(iterations=2), srllib.SharedModel(), srllib.SplitMerge()]
        result = srllib.compare(small_corpus, {model.kind: model for model in models})
        return pd.concat(map(result.answers, result.systems))

    first = answers()
    monkeypatch.setattr("srllib.experiments.runs._fit", None)
    pd.testing.assert_frame_equal(answers(), first)


def test_a_users_class_is_never_cached(small_corpus, empty_cache, monkeypatch):
    class Mine(srllib.RelationBaseline):
        def predict(self, corpus):
            groups = int(os.environ["GROUPS"])
            return super().predict(corpus).assign(role=np.arange(len(corpus)) % groups)

    for groups in "12":
        monkeypatch.setenv("GROUPS", groups)
        score = srllib.compare(small_corpus, {"x": Mine()}).f1("x").value
        assert score == pytest.approx(direct(small_corpus, Mine()))
    assert not (empty_cache / "answers").exists()


def test_the_content_of_a_file_of_rules(small_corpus, empty_cache, write):
    scores = set()
    for rules in ("-> one", "side=left -> one\n-> other"):
        model = srllib.SharedModel(rules=write(rules, "rules.txt"), iterations=0)
        scores.add(score := srllib.compare(small_corpus, {"x": model}).f1("x").value)
        assert score == pytest.approx(direct(small_corpus, model))
    assert len(scores) == 2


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
    assert fitted.with_settings(roles=21, rename={"nsubj": "doer"}).is_fitted


def test_a_taggers_fit_outlives_only_what_it_did_not_learn(full_tagger):
    assert full_tagger.with_settings(threshold=0.9, without=["repeat-penalty"]).is_fitted
    assert not full_tagger.with_settings(without=["sharing"]).is_fitted


@pytest.mark.parametrize("column", ["deprel", "pos", "word", "lemma", "gold", "voice", "mine"])
def test_an_edited_corpus_has_another_checksum(column, small_corpus):
    table = small_corpus.to_pandas()
    assert srllib.Corpus.from_pandas(table).checksum == small_corpus.checksum
    edited = srllib.Corpus.from_pandas(table.assign(**{column: "passive"}))
    assert edited.checksum != small_corpus.checksum


def test_a_pipeline_that_is_retrained_in_its_folder(tmp_path, empty_cache):
    def verbs():
        texts = pd.DataFrame({"text": ["Ann sold the farm."]})
        return set(srllib.read_corpus(texts, pipeline=tmp_path / "mine").arguments["lemma"])

    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    nlp.to_disk(tmp_path / "mine")
    assert verbs() == {"sell"}
    nlp.get_pipe("attribute_ruler").add([[{"ORTH": "sold"}]], {"LEMMA": "vend"})
    nlp.to_disk(tmp_path / "mine")
    assert verbs() == {"vend"}


def test_errors_are_of_the_arguments_that_are_scored(small_corpus):
    table = small_corpus.to_pandas().astype({"gold": str})
    table.loc[:9, "gold"], table.loc[10:19, "gold"] = "_", "none"
    result = srllib.compare(srllib.Corpus.from_pandas(table), {"x": srllib.RelationBaseline()})
    errors = result.errors("x")
    assert len(errors) == len(table) - 20 == result.counts("x")["gold"].sum()
    assert (~errors["wrong"]).sum() == result.counts("x")["pure"].sum()


def test_a_models_warnings_come_from_the_cache_too(small_corpus, empty_cache, caplog):
    model = srllib.SharedModel(rules=["verb=unheard -> one", "include auto"], iterations=0)
    for _ in range(2):
        caplog.clear()
        srllib.compare(small_corpus, {"x": model})
        assert caplog.text.count("It never fires") == 1
