"""What the model has no evidence for is withheld from every output."""

import lxml.html
import pandas as pd
import pytest
from samples import FIXTURES
from treebank import FOODS, PEOPLE, THINGS, conllu, sentences

import srllib
from srlextras.explorers.widgets import VerbExplorer
from srllib import OrderingModel, SharedModel

LOCATIVE = "zqcook/2/nsubj zqsleep/0/root zqjanuary/2/obl/NOUN/Case=Loc"
GUESSES = {"causative", "object drop"}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    """A treebank in a language that has neither vectors nor word lists."""
    path = tmp_path_factory.mktemp("treebank") / "foreign.conllu"
    path.write_text(conllu([*sentences(lambda word: "zq" + word), LOCATIVE]))
    return path


@pytest.fixture(scope="module")
def foreign(path):
    return srllib.read_corpus(path)


def roles_of(model, corpus, verb):
    return set(model.predict(corpus).query("lemma == @verb")["role"])


def alternations(model, corpus):
    return model.lexicon(corpus).alternations().set_index("verb")["alternation"].to_dict()


@pytest.mark.parametrize("iterations", [0, 5])
def test_every_output_withholds_and_names_the_option(iterations, foreign, tmp_path, caplog):
    SharedModel(iterations=iterations).fit(foreign).save(tmp_path / "model")
    assert "--transfer" in caplog.text
    model = srllib.load_inducer(tmp_path / "model")
    assert roles_of(model, foreign, "zqfall") == {"subject"}
    assert roles_of(model, foreign, "zqbreak") == {"agent", "patient", "subject"}
    assert roles_of(model, foreign, "zqsleep") == {"subject", "oblique"}
    unmeasured = dict.fromkeys(["zqbreak", "zqeat", "zqopen"], "not measured")
    assert alternations(model, foreign) == unmeasured

    lexicon = model.lexicon(foreign)
    lexicon.save(tmp_path / "verbs.csv")
    lexicon.save(tmp_path / "verbs.html")
    table, uses = pd.read_csv(tmp_path / "verbs.csv"), lexicon.uses()
    assert set(table["alternations"].dropna()) == {"not measured"}
    assert uses["form"].value_counts().to_dict() == {"transitive": 36, "lone subject": 36}
    page = lxml.html.parse(tmp_path / "verbs.html")
    assert set(page.xpath("//@data-alternations")) == {"", "not measured"}
    notes = [*table["note"], *uses.query("form == 'lone subject'")["note"]]
    notes += [*lexicon.alternations()["note"], page.xpath("string(//p[@role='note'])")]
    assert all("not measured" in note and "--transfer" in note for note in notes)


def test_the_explorer_withholds_too(path):
    view = VerbExplorer([str(path)]).view(str(path), "shared", 2, "zqbreak").content
    assert "subject PRED" in view and "--transfer" in view and "Object drop" not in view


def test_a_model_of_another_language_withholds(foreign, small_corpus):
    model = SharedModel(iterations=2).fit(small_corpus)
    assert "subject" not in set(model.predict(small_corpus)["role"])
    assert roles_of(model, foreign, "zqsleep") == {"subject", "oblique"}


def test_vectors_of_the_language_measure_it(foreign, write):
    kinds = {"1 0 0": PEOPLE, "0 1 0": THINGS, "0 0 1": FOODS}
    lines = [f"zq{word} {vector}\n" for vector, words in kinds.items() for word in words]
    model = SharedModel(vectors=write(f"{len(lines)} 3\n{''.join(lines)}", "v.txt")).fit(foreign)
    assert roles_of(model, foreign, "zqfall") == {"patient"}
    found = alternations(model, foreign)
    assert (found["zqbreak"], found["zqeat"]) == ("causative", "object drop")
    another = srllib.read_corpus(write(conllu(sentences(lambda word: "xj" + word)), "b.conllu"))
    assert roles_of(model, another, "xjfall") == {"subject"}


def test_a_pin_or_a_rule_settles_a_verb(foreign):
    roles = SharedModel(iterations=0).fit(foreign).predict(foreign)
    pins = roles.query("lemma == 'zqbreak' and role == 'subject'").head(3).assign(role="patient")
    rules = ["verb=zqeat function=subject -> agent", "include auto"]
    model = SharedModel(pins=pins, rules=rules, rename={"subject": "S"}).fit(foreign)
    expected = {"zqbreak": "causative", "zqeat": "object drop", "zqopen": "not measured"}
    assert alternations(model, foreign) == expected
    assert roles_of(model, foreign, "zqfall") == {"S"}


@pytest.mark.parametrize("model", [OrderingModel(iterations=2), SharedModel(rules="none")])
def test_roles_without_names_find_no_causative(model, write):
    corpus = srllib.read_corpus(write(conllu(sentences()), "a.conllu"))
    found = alternations(model.fit(corpus), corpus)
    assert found["break"] == found["eat"] == "not measured" and found["give"] == "dative"


def test_the_lexicon_of_a_released_model_withholds(foreign):
    model = srllib.load_inducer(FIXTURES / "format-2" / "shared.model")
    assert set(model.lexicon(foreign)["zqfall"].to_pandas()["role"]) == {"subject"}
    assert not GUESSES & set(alternations(model, foreign).values())
