"""What the shared model learns beyond its rules, and how a linguist corrects it."""

import numpy as np
import pandas as pd
import pytest
from treebank import conllu, sentences

import srllib
from srlextras.context import argument_context
from srllib import OrderingModel, RelationBaseline, SharedModel, SplitMerge, SrllibError


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("treebank") / "small.conllu"
    path.write_text(conllu(sentences()))
    return srllib.read_corpus(path)


def roles_of(model, corpus, query):
    table = argument_context(corpus).assign(role=model.predict(corpus)["role"].astype(str))
    return set(table.query(query)["role"])


def lone(verb):
    return f"verb == '{verb}' and function == 'subject' and complement == '-'"


def saved(model, tmp_path):
    model.save(tmp_path / "model")
    return srllib.load_inducer(tmp_path / "model")


def test_lone_subjects_that_look_like_objects_are_patients(corpus, tmp_path):
    model = saved(SharedModel().fit(corpus), tmp_path)
    for verb, role in {"break": "patient", "fall": "patient", "eat": "agent"}.items():
        assert roles_of(model, corpus, lone(verb)) == {role}
    assert roles_of(model, corpus, "function == 'subject' and complement == 'object'") == {"agent"}
    assert roles_of(SharedModel(iterations=0).fit(corpus), corpus, lone("fall")) == {"agent"}


def test_a_corpus_of_one_clause_gets_a_role(write):
    corpus = srllib.read_corpus(write(conllu(["birds/2/nsubj sing/0/root"]), "a.conllu"))
    assert list(SharedModel().fit(corpus).predict(corpus)["role"]) == ["agent"]


def test_an_argument_from_another_clause_fills_the_free_place(write):
    treebank = [
        "book/0/root/NOUN Kim/3/nsubj read/1/acl:relcl/VERB",
        "girl/0/root/NOUN who/3/nsubj/PRON/PronType=Rel read/1/acl:relcl/VERB it/3/obj",
        "Kim/2/nsubj try/0/root to/4/mark read/2/xcomp/VERB",
    ]
    context = argument_context(srllib.read_corpus(write(conllu(treebank), "a.conllu")))
    found = context.query("verb == 'read'")[["word", "function", "complement"]].to_numpy().tolist()
    assert found == [
        ["book", "object", "object"],
        ["kim", "subject", "object"],
        ["girl", "subject", "object"],
        ["it", "object", "object"],
        ["kim", "subject", "-"],
    ]


def test_the_measures_of_names_by_hand(write):
    clauses = [
        ("fall", "ARG1"),
        ("die", "ARG1"),
        ("melt", "ARG1"),
        ("sing", "ARG0"),
        ("be", "ARG1"),
    ]
    text = "".join(
        f"1\tit\tit\tPRON\tPRP\t_\t2\tnsubj\t_\t_\t_\t{gold}\n"
        f"2\t{verb}\t{verb}\tVERB\tVB\t_\t0\troot\t_\t_\t{verb}.01\tV\n\n"
        for verb, gold in clauses
    )
    roles = pd.DataFrame({"role": ["patient", "agent", "agent", "patient", "patient"]})
    scores = srllib.score_role_names(srllib.read_corpus(write(text)), roles)
    assert list(scores) == pytest.approx([80, 50, 100 / 3])


def test_learning_names_more_roles_rightly_than_the_rules(wsj):
    start, fitted = (
        srllib.score_role_names(wsj, SharedModel(iterations=n).fit(wsj).predict(wsj))
        for n in (0, 5)
    )
    assert fitted["one_name"] > start["one_name"] + 1
    assert fitted["patient_recall"] > 40 > start["patient_recall"]


def test_rules_can_replace_the_shipped_ones(corpus, write):
    model = SharedModel(rules=write("# mine\nside=left -> before\n-> after\n"), iterations=0)
    roles = model.fit(corpus).predict(corpus)["role"]
    assert list(roles == "before") == list(corpus.arguments["side"] == "left")
    with pytest.raises(SrllibError, match=r"line 1.*'side'"):
        SharedModel(rules=write("sied=left -> before\n")).fit(corpus)


def test_a_rule_for_one_verb_adds_to_the_shipped_ones(corpus, write, tmp_path, caplog):
    file = write("verb=cut marker=with -> instrument\ninclude auto\n", "mine.txt")
    model = SharedModel(rules=file).fit(corpus)
    file.unlink()
    before, after = (m.predict(corpus) for m in (SharedModel().fit(corpus), saved(model, tmp_path)))
    changed = after[after["role"].astype(str) != before["role"].astype(str)]
    assert set(zip(changed["word"], changed["role"], strict=True)) == {("knife", "instrument")}
    assert "rule on line" not in caplog.text


def test_lines_and_a_file_of_rules_both_apply(corpus, write):
    file = write("\ufeffverb=cut marker=with -> instrument\r\ninclude auto\r\n", "my rules.txt")
    model = SharedModel(rules=["verb=eat function=object -> food", file], iterations=0).fit(corpus)
    assert roles_of(model, corpus, "word == 'knife'") == {"instrument"}
    assert roles_of(model, corpus, "verb == 'eat'") == {"agent", "food"}


@pytest.mark.parametrize(
    ("rules", "report"),
    [
        (["lemma=break -> x", "include auto"], "write verb=break"),
        (["verb=braek -> x", "include auto"], "no argument has verb=braek (the nearest is break)"),
        (["verb=fall function=object -> x", "include auto"], "meets all of its conditions"),
        (["include auto", "verb=fall -> x"], "line 2, “verb=fall -> x”. It never fires: earlier"),
        (["verb=fall -> x"], "include auto"),
    ],
)
def test_rules_that_do_nothing_are_reported(rules, report, corpus, caplog):
    SharedModel(rules=rules, iterations=0).fit(corpus)
    assert report in caplog.text


def test_a_rare_role_of_the_user_is_not_crowded_out(corpus):
    model = SharedModel(rules=["verb=cut marker=with -> instrument", "include ud"], roles=4)
    assert roles_of(model.fit(corpus), corpus, "word == 'knife'") == {"instrument"}


@pytest.mark.parametrize("model", [RelationBaseline, SplitMerge, OrderingModel, SharedModel])
def test_roles_are_renamed_and_merged(model, corpus, write, tmp_path):
    before = model().fit(corpus).predict(corpus)
    first, second = before["role"].value_counts().index[:2]
    file = write(f"verb,role,name\neat,{first},खानेवाला\n,{first},{second}\n", "names.csv")
    renamed = model(rename=file).fit(corpus)
    file.unlink()
    wanted = before["role"].astype(str).replace(first, second)
    wanted[(before["lemma"] == "eat") & (before["role"] == first)] = "खानेवाला"
    assert list(saved(renamed, tmp_path).predict(corpus)["role"]) == list(wanted)


def test_merged_roles_add_up_their_probabilities(corpus):
    model = OrderingModel(iterations=2, start="random").fit(corpus)
    merged = model.with_settings(rename={"P1": "core", "P2": "core"})
    before, after = model.predict_proba(corpus), merged.predict_proba(corpus)
    np.testing.assert_allclose(after["core"], before["P1"] + before["P2"])
    assert "P1" not in after
    roles = merged.predict(corpus)
    np.testing.assert_allclose(
        roles["probability"], [*map(after.at.__getitem__, roles["role"].items())]
    )


def test_pins_correct_a_verb_and_no_other(corpus, tmp_path, write):
    before = SharedModel().fit(corpus).predict(corpus)
    pins = before[before["word"] == "knife"].head(3).assign(role="instrument")
    model = saved(SharedModel(pins=pins).fit(corpus), tmp_path)
    after = model.predict(corpus)
    changed = after["role"].astype(str) != before["role"].astype(str)
    assert list(changed) == list(before["word"] == "knife")
    assert set(after.loc[changed, "role"]) == {"instrument"}

    # The first pin's place holds another argument here.
    lines = ["x/0/root/NOUN"] * (pins["sentence"].iloc[0] - 1)
    lines.append("cook/2/nsubj wash/0/root cup/2/obj with/5/case care/2/obl")
    other = srllib.read_corpus(write(conllu(lines), "small.conllu"))
    assert "instrument" not in set(model.predict(other)["role"])


@pytest.mark.parametrize(("model", "role"), [(OrderingModel, "P2"), (SharedModel, "patient")])
@pytest.mark.parametrize("iterations", [0, 5])
def test_pins_hold_against_the_model_and_take_new_names(model, role, iterations, corpus):
    pins = corpus.arguments.head(2).assign(role="theme")  # the same primary role twice in a frame
    fitted = model(pins=pins, rename={role: "theme"}, iterations=iterations).fit(corpus)
    assert list(fitted.predict(corpus)["role"][:2]) == ["theme", "theme"]
    assert list(fitted.predict_proba(corpus)["theme"][:2]) == [1, 1]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"rename": {"agnet": "actor"}}, "Did you mean 'agent'"),
        ({"rename": {"agent": "the doer"}}, "one word"),
        ({"rename": [{"role": "agent", "name": n} for n in "ab"]}, "another name"),
        ({"rename": [{"old": "agent", "new": "actor"}]}, "role, name"),
        ({"pins": [{"sentence": 1, "predicate": 2, "argument": 9, "role": "x"}]}, "no argument"),
        (
            {"pins": [{"sentence": "a", "predicate": 2, "argument": 1, "role": "x"}]},
            "whole numbers",
        ),
        (
            {"pins": [{"sentence": 1, "predicate": 2, "argument": 1, "lemma": "eat", "role": "x"}]},
            "no argument",
        ),
    ],
)
def test_bad_corrections_are_refused(settings, message, corpus):
    with pytest.raises(SrllibError, match=message):
        SharedModel(iterations=0, **settings).fit(corpus).predict(corpus)
