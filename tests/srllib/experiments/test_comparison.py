import numpy as np
import pandas as pd
import pytest
import samples

import srllib
from srllib import SrllibError
from srllib.core.bootstrap import share
from srllib.corpus.splits import Inventory, Split
from srllib.induction.analysis import split_sentences


@pytest.fixture
def split():
    seeds = {"train": 0, "dev": 1, "test": 2}
    parts = {part: list(samples.cooking(seed, 25)) for part, seed in seeds.items()}
    return Split("mine", Inventory(), lambda part: parts.get(part, []))


@pytest.fixture(scope="module")
def roles(wsj):
    return srllib.RelationBaseline().fit(wsj).predict(wsj)


def test_models_and_answers_side_by_side(wsj, roles, tmp_path):
    roles.sample(frac=1, random_state=0).to_csv(tmp_path / "theirs.csv", index=False)
    mine = srllib.RelationBaseline(roles=2)
    systems = {"mine": mine, "base": srllib.RelationBaseline()}
    result = srllib.compare(wsj, systems | {"theirs": pd.read_csv(tmp_path / "theirs.csv")})
    table = result.table(over="base")
    assert list(table.loc["theirs", ["purity", "collocation", "F1"]]) == pytest.approx(
        list(srllib.score_roles(wsj, roles))
    )
    assert result.gain("theirs", "base") == (0, 0, 0)
    value, low, high = result.gain("mine", "base")
    assert low < value == pytest.approx(table["F1"]["mine"] - table["F1"]["base"])
    assert value < high < 0
    assert not mine.is_fitted and result.model("mine").is_fitted
    with pytest.raises(SrllibError, match="Did you mean 'mine'"):
        result.gain("mien", "base")


def test_a_fitted_model_is_used_as_it_is(wsj, small_corpus):
    other = srllib.RelationBaseline().fit(small_corpus)
    wanted = srllib.score_roles(wsj, other.predict(wsj))["f1"]
    assert srllib.compare(wsj, {"x": other}).f1("x").value == pytest.approx(wanted)


@pytest.mark.parametrize(
    "change",
    [
        lambda t: t.sort_values("word").reset_index(drop=True),
        lambda t: t.sort_values("word")[["role"]],
        lambda t: t[::-1].assign(file="elsewhere/" + t["file"].astype(str)),
        lambda t: t[::-1].astype({"sentence": str, "argument": float}),
    ],
)
def test_the_order_of_rows_changes_no_score(change, wsj, roles):
    assert srllib.score_roles(wsj, change(roles))["f1"] == pytest.approx(83.07, abs=0.005)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda t: t.assign(role=["A", *[None] * (len(t) - 1)]), "have no role"),
        (lambda t: t.assign(role=t["role"].astype(str).mask(t.index == 5, " ")), "have no role"),
        (lambda t: t[1:], "have no row"),
        (lambda t: pd.concat([t[:1], t[:-1]]), "or repeat one"),
        (lambda t: t.assign(argument=t["argument"] - 1), "name no argument"),
        (lambda t: t.assign(word="other"), "another word"),
        (lambda t: t.drop(columns="file"), "which file"),
        (lambda t: t[["argument", "role"]][::-1].reset_index(drop=True), "another argument"),
        (lambda t: t.drop(columns="role"), "named role"),
    ],
)
def test_a_broken_answer_gets_no_score(change, cause, wsj, roles):
    with pytest.raises(SrllibError, match=cause):
        srllib.score_roles(wsj, change(roles))


def test_taggers_on_dev_unless_told_otherwise(split):
    silent = [srllib.FrameSentence(sentence.text, []) for sentence in split.dev]
    systems = {"paper": srllib.PaperTagger(iterations=20), "gold": split.dev, "none": silent}
    result = srllib.compare(split, systems)
    direct = srllib.score_frames(
        split.dev, result.model("paper").predict(srllib.questions(split.dev, "A"))
    )
    assert list(result.table()["F1"]) == [
        pytest.approx(direct["f1"]["exact span and role"]),
        100,
        0,
    ]
    assert set(result.errors("gold")["outcome"]) == {"correct"}
    assert set(result.errors("none")["outcome"]) == {"identification"}
    with pytest.raises(SrllibError, match="gold: sentence 1 is not the gold one"):
        srllib.compare(split, systems, part="test")


def test_an_interrupted_fit_leaves_nothing(split, monkeypatch):
    tagger, fit = srllib.PaperTagger(iterations=20), srllib.PaperTagger._fit

    def interrupted(self, data):
        fit(self, data)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(srllib.PaperTagger, "_fit", interrupted)
        for call in (lambda: tagger.fit(split), lambda: srllib.compare(split, {"x": tagger})):
            with pytest.raises(KeyboardInterrupt):
                call()
    assert not tagger.is_fitted
    assert srllib.compare(split, {"x": tagger}).f1("x").value > 90


def test_a_sweep_keeps_corpora_of_one_name_apart(write, empty_cache):
    files = [
        write(samples.written(list(samples.clauses(seed, 30)), "up-en"), f"{language}/train.conllu")
        for seed, language in enumerate(["english", "german"])
    ]
    table = srllib.sweep({"corpus": files, "model": "baseline", "roles": [2, 3]})
    assert list(table["corpus"]) == ["english/train.conllu"] * 2 + ["german/train.conllu"] * 2
    corpus = srllib.read_corpus(files[1])
    direct = srllib.score_roles(
        corpus, srllib.RelationBaseline(roles=2).fit(corpus).predict(corpus)
    )
    assert table["F1"][2] == pytest.approx(direct["f1"])


def test_too_few_groups_give_no_reliable_interval():
    flags = pd.Series(np.arange(200) % 3 == 0)
    assert share(flags, flags.index % 20).reliable
    assert f"{share(flags, flags.index % 2)}" == "33.5 (too little data)"


def test_gains_charts_and_claims_agree_with_the_table(wsj, small_corpus):
    systems = {n: srllib.RelationBaseline(roles=n) for n in (21, 2, 3)}
    results = srllib.compare({"wsj": wsj, "small": small_corpus}, systems)
    table = results["wsj"].table()
    gains = results.gains(over=21).loc["wsj", 2]
    assert list(gains.index) == ["purity", "collocation", "F1"]
    for score, gain in gains.items():
        assert gain.value == pytest.approx(table[score][2] - table[score][21])
    assert "gain_low" not in results.table(over=21)._repr_html_()
    drawn = results.plot(over=21).layer[0].data
    assert drawn["gain in F1"][0] == round(gains["F1"].value, 2)
    (claim,) = results["wsj"].claim("Purer", 21, 2, score="purity", also={"reversed": (2, 21)})
    assert (claim.verdict, claim.record()["beside"][0][2]) == ("holds", "does not hold")
    claim, _ = results.claim("Purer", 21, 2, score="purity", untrained=3)
    assert claim.verdict == "no evidence"


def test_other_settings_give_the_scores_of_a_direct_fit(small_corpus):
    systems = {"baseline": srllib.RelationBaseline(), "model": srllib.OrderingModel(iterations=2)}
    result = srllib.compare({"small": small_corpus}, lambda corpus: systems, seeds=[3, 4])
    direct = [srllib.OrderingModel(iterations=2, start="random", seed=n) for n in (3, 4)]
    f1s = [
        srllib.score_roles(small_corpus, m.fit(small_corpus).predict(small_corpus)) for m in direct
    ]
    gain = np.mean([each["f1"] for each in f1s]) - result["small"].f1("baseline").value
    (claim,) = result.claim("Better", "model", "baseline", also={"random": {"start": "random"}})
    assert claim.also["random"].value == pytest.approx(gain) != claim.ours.value
    first, second = (result["small"].under(start="random") for _ in range(2))
    assert first.model("model") is second.model("model") is not result["small"].model("model")
    assert result.only("model")["small"].systems == ["model"] and not result.only("absent")
    with pytest.raises(SrllibError, match="Did you mean 'start'"):
        result.under(strat="random")
    with pytest.raises(SrllibError, match="fitted already"):
        srllib.compare(small_corpus, {"x": direct[0]}).under(prior=1)


def test_models_learn_from_train_and_see_none_of_its_roles(small_corpus):
    class Spy(srllib.OrderingModel):
        def fit(self, corpus):
            seen.append((len(corpus), corpus.has_gold))
            return super().fit(corpus)

    seen, (train, test) = [], split_sentences(small_corpus, 0.8)
    sentences = [set(part.arguments["sentence"]) for part in (train, test)]
    assert not sentences[0] & sentences[1] and len(train) + len(test) == len(small_corpus)
    result = srllib.compare(test, {"x": Spy(iterations=2)}, train=train)
    direct = srllib.OrderingModel(iterations=2).fit(train).predict(test)
    pd.testing.assert_frame_equal(result.answers("x"), direct)
    assert seen == [(len(train), False)]
