"""A researcher's own model in `compare`: no gold roles, seeds, several corpora, other measures."""

import gc
import pickle
import random
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest
import samples
from sklearn.metrics import homogeneity_completeness_v_measure

import srllib
from srllib import SrllibError


class Mine:
    """A cluster for each relation, with a random fifth of the arguments in one more."""

    seed = 0

    def fit(self, corpus):
        random.seed(self.seed)
        return self

    def predict(self, corpus):
        return [name if random.random() > 0.2 else "x" for name in corpus.to_pandas()["deprel"]]


def reachable_text(start):
    """Every string among the objects that can be reached from one."""
    found, seen, waiting = set(), {}, [start]
    while waiting:
        item = waiting.pop()
        if id(item) in seen or callable(item) or type(item).__name__ == "module":
            continue
        seen[id(item)] = item
        if isinstance(item, str):
            found.add(str(item))
        elif isinstance(item, pd.Index | np.ndarray | pd.api.extensions.ExtensionArray):
            found |= set(map(str, np.ravel(np.asarray(item, object))))
        waiting += gc.get_referents(item)
    return found


def corpora_with_gold(corpus):
    table = corpus.to_pandas()
    yield corpus
    yield srllib.Corpus.from_pandas(table[table["lemma"] == table["lemma"][0]])
    yield srllib.Corpus.from_pandas(table.assign(file="a file with no trees"))
    yield corpus.assign(answer=table["gold"], length=table["end"] - table["start"])
    yield replace(corpus, missed=table[["lemma", "gold"]][:3])


@pytest.mark.parametrize("base", [object, srllib.RelationBaseline])
def test_a_model_that_looks_for_gold_roles_finds_none(base, small_corpus):
    roles, shown = set(small_corpus.gold), []

    class Spy(base):
        def fit(self, corpus):
            shown.append(corpus)
            return self

        def predict(self, corpus):
            shown.append(corpus)
            return corpus.to_pandas()["deprel"]

    for corpus in corpora_with_gold(small_corpus):
        assert roles & reachable_text(corpus)
        assert srllib.compare(corpus, {"spy": Spy()}).f1("spy").value > 0
    assert len(shown) == 10 and "length" in shown[6].to_pandas()
    for corpus in shown:
        assert not corpus.has_gold and not corpus.origin["files"]
        assert not roles & reachable_text([corpus, corpus.to_pandas()])
        assert not any(role.encode() in pickle.dumps(corpus.to_pandas()) for role in roles)


def test_asking_for_gold_roles_gets_a_warning(small_corpus, caplog):
    class Oracle(Mine):
        def predict(self, corpus):
            return corpus.to_pandas()["gold"]

    assert srllib.compare(small_corpus, {"x": Oracle()}).f1("x").value < 100
    assert "which is blank" in caplog.text
    told = srllib.OrderingModel(features=["answer"], iterations=2)
    srllib.compare(small_corpus.assign(answer=small_corpus.gold), {"x": told})
    assert "The column answer is the gold roles" in caplog.text


def test_a_model_cannot_spoil_the_corpus_of_the_next(small_corpus):
    class Vandal(Mine):
        def fit(self, corpus):
            corpus.tokens["relation"] = pd.Categorical(["x"] * len(corpus.tokens))
            return super().fit(corpus)

    result = srllib.compare(small_corpus, {"first": Vandal(), "second": Mine()})
    assert result.answers("first").equals(result.answers("second"))


@pytest.mark.parametrize(
    "form",
    [list, np.asarray, pd.Categorical, lambda r: r[::-1], lambda r: r.to_frame("role")[::-1]],
)
def test_the_forms_of_an_answer(form, wsj):
    class Relations(Mine):
        def predict(self, corpus):
            return form(corpus.to_pandas()["deprel"])

    wanted = srllib.score_roles(wsj, wsj.to_pandas().assign(role=lambda table: table["deprel"]))
    assert srllib.compare(wsj, {"x": Relations()}).f1("x").value == pytest.approx(wanted["f1"])


@pytest.mark.parametrize("answer", [None, "one", ["A"], np.zeros((3, 3))], ids=str)
def test_a_broken_answer_names_its_corpus_and_system(answer, small_corpus):
    class Broken(Mine):
        def predict(self, corpus):
            return answer

    with pytest.raises(SrllibError, match=r"^small: mine: "):
        srllib.compare({"small": small_corpus}, {"mine": Broken()})


def test_several_corpora_and_seeds(small_corpus, wsj):
    corpora, mine = {"small": small_corpus, "wsj": wsj}, Mine()
    result = srllib.compare(
        corpora, {"baseline": srllib.RelationBaseline(), "mine": mine}, seeds=[3, 4, 5]
    )
    table = result.table(over="baseline")
    assert table.index.names == ["corpus", "system"] and mine.seed == 0
    for name, corpus in corpora.items():
        scores = []
        for seed in (3, 4, 5):
            mine.seed = seed
            scores.append(srllib.score_roles(corpus, mine.fit(corpus).predict(corpus))["f1"])
        assert table.loc[(name, "mine"), "F1"] == pytest.approx(np.mean(scores))
        assert table.loc[(name, "mine"), "sd"] == pytest.approx(np.std(scores, ddof=1))
        assert srllib.score_roles(corpus, result[name].answers("mine", 5))["f1"] == scores[2]
        alone = srllib.compare(corpus, {"baseline": srllib.RelationBaseline()}).table()
        assert list(alone) == ["purity", "collocation", "F1", "low", "high"]
        row = table.loc[(name, "baseline"), [*alone, "sd"]]
        np.testing.assert_array_equal(row, [*alone.iloc[0], 0])


def test_seeds_reach_stock_and_frozen_models(small_corpus):
    @dataclass(frozen=True)
    class Frozen(Mine):
        seed: int = 0

    ordering = srllib.OrderingModel(iterations=2)
    systems = {1: ordering, 2: ordering.with_settings(start="random"), 3: Frozen()}
    result = srllib.compare(small_corpus, systems, seeds=range(2))
    assert list(result.table(over=1)["sd"] > 0) == [False, True, True]
    assert result.model(2, seed=1).seed == 1 and result._repr_html_()
    with pytest.raises(SrllibError, match="unknown system"):
        result.gain(4, 1)


@pytest.mark.parametrize("seeds", [3, [], [0, 0], ["a"], [0.5]], ids=str)
def test_bad_seeds(seeds, small_corpus):
    with pytest.raises(SrllibError, match="list of seeds"):
        srllib.compare(small_corpus, {"x": Mine()}, seeds=seeds)


@pytest.mark.parametrize("argument", ["seed", "random_state"])
def test_a_generator_made_in_the_constructor_gets_each_seed(argument, small_corpus):
    class Early:
        def __init__(self, clusters=2, seed=0):
            self.clusters, self.rng = clusters, np.random.default_rng(seed)

        def fit(self, corpus):
            return self

        def predict(self, corpus):
            return self.rng.integers(self.clusters, size=len(corpus))

    class Renamed(Early):
        def __init__(self, clusters=2, random_state=0):
            super().__init__(clusters, random_state)

    kind = Early if argument == "seed" else Renamed
    result = srllib.compare(small_corpus, {"x": kind(5)}, seeds=[3, 4])
    for seed in (3, 4):
        assert list(result.answers("x", seed)["role"]) == list(kind(5, seed).predict(small_corpus))


def test_a_model_that_cannot_be_made_again_is_refused(small_corpus):
    class Forgetful(Mine):
        def __init__(self, k, seed=0):
            self.clusters, self.rng = k, np.random.default_rng(seed)

    class Doubling(Mine):
        def __init__(self, k, seed=0):
            self.k = 2 * k

    for model, cause in ((Forgetful(3), "seeded again"), (Doubling(3), "changes its arguments")):
        with pytest.raises(SrllibError, match=cause):
            srllib.compare(small_corpus, {"x": model}, seeds=[0, 1])


def test_a_tagger_of_ones_own_sees_no_test_frame():
    parts = {part: list(samples.cooking(0, 25)) for part in ("train", "dev", "test")}
    split = srllib.corpus.splits.Split("mine", srllib.corpus.splits.Inventory(), parts.get)

    class Silent:
        def fit(self, split):
            assert split.train[0].frames and not any(sentence.frames for sentence in split.test)

        def predict(self, sentences):
            return sentences

    result = srllib.compare(split, {"x": Silent()}, part="test")
    assert set(result.errors("x")["outcome"]) == {"identification"}


def b_cubed(gold, roles):
    same_gold, same_role = (np.equal.outer(each, each) for each in (gold, roles))
    both = (same_gold & same_role).sum(axis=1)
    return (both / same_role.sum(axis=1)).mean(), (both / same_gold.sum(axis=1)).mean()


@pytest.mark.parametrize(
    ("measure", "peer"), [("b-cubed", b_cubed), ("v-measure", homogeneity_completeness_v_measure)]
)
def test_a_measure_equals_its_peers(measure, peer, wsj):
    table = wsj.to_pandas().assign(role=lambda table: table["deprel"])
    sides = np.zeros(2)
    for _, rows in table.groupby("lemma"):
        codes = (pd.factorize(rows[column])[0] for column in ("gold", "role"))
        sides += 100 * np.array(peer(*codes)[:2]) * len(rows) / len(table)
    wanted = pytest.approx([*sides, 2 * sides.prod() / sides.sum()])
    assert list(srllib.score_roles(wsj, table, measure=measure)) == wanted
    assert list(srllib.compare(wsj, {"x": table}, measure=measure).table().iloc[0, :3]) == wanted
    assert list(srllib.compare(wsj, {"x": table}).table(measure=measure).iloc[0, :3]) == wanted


def test_false_and_missed_arguments_earn_nothing():
    rows = {"sentence": range(4), "lemma": "eat", "side": "left", "deprel": "nsubj"}
    corpus = srllib.Corpus.from_pandas(pd.DataFrame(rows).assign(gold=["A0", "A0", "A1", "none"]))
    corpus = replace(corpus, missed=pd.DataFrame({"lemma": ["eat", "run"], "gold": "A0"}))
    scores = {
        m: srllib.score_roles(corpus, list("aabb"), measure=m) for m in ("b-cubed", "v-measure")
    }
    assert list(scores["b-cubed"][:2]) == pytest.approx([100 * 2.5 / 4, 100 * (4 / 3 + 1) / 5])
    assert list(scores["v-measure"][:2]) == pytest.approx([100 * 3 / 4, 100 * 3 / 5])


@pytest.mark.parametrize(
    ("grid", "cause"),
    [
        ({"seed": range(10**9)}, "limit of 10,000"),
        ({"seed": range(200), "roles": list(range(3, 200))}, "limit of 10,000"),
        ({"primary_roles": [2, 7]}, "out of range"),
        ({"primary_roles": ["two"]}, "wrong type"),
        ({"iterations": [2.5]}, "wrong type"),
        ({"features": [5]}, "wrong type"),
        ({"engine": ["quick"]}, "unknown engine"),
        ({"corpus": [None]}, "wrong type"),
        ({"model": [["ordering"]]}, "unknown model"),
        ({"seed": []}, "empty"),
        ({"seeds": [1]}, "Did you mean 'seed'"),
        (["seed"], "expected a grid"),
    ],
    ids=str,
)
def test_a_bad_grid_is_refused_before_any_work(grid, cause, monkeypatch):
    monkeypatch.setattr("srllib.experiments.sweeps.compare", None)
    with pytest.raises(SrllibError, match=cause):
        srllib.sweep(grid)
