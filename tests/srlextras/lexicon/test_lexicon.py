"""The lexicon, and the command that writes it."""

import json
import shutil
import tarfile

import lxml.html
import pandas as pd
import pytest
from samples import clauses, written
from treebank import conllu, sentences

import srllib
from srllib import SharedModel, SrllibError

HOSTILE = "<img+src=x+onerror=alert(1)>\"'$&"


@pytest.fixture(scope="module")
def treebank(tmp_path_factory):
    path = tmp_path_factory.mktemp("treebank") / "small.conllu"
    hostile = f"{HOSTILE}/2/nsubj {HOSTILE}/0/root"
    reflexive = "girl/2/nsubj wash/0/root herself/2/obj/PRON/Reflex=Yes"
    path.write_text(conllu([*sentences(), hostile, reflexive]))
    return path


@pytest.fixture(scope="module")
def lexicon(treebank):
    corpus = srllib.read_corpus(treebank)
    return SharedModel().fit(corpus).lexicon(corpus)


def test_an_entry(lexicon):
    table = lexicon["break"].to_pandas().set_index("role")
    assert table["arguments"].to_dict() == {"patient": 24, "agent": 12}
    assert table.loc["agent", "relations"] == "nsubj"
    orderings = lexicon["break"].orderings().set_index("ordering")["frames"]
    assert orderings.to_dict() == {"agent PRED patient": 12, "patient PRED": 12}
    assert "knife" in lexicon["cut"].view().content
    assert "knife" not in lexicon["cut"].view(words=False).content


def test_the_alternations_are_those_that_the_corpus_was_given(lexicon):
    table = lexicon.alternations().set_index(["verb", "alternation"])
    assert table["other_count"].to_dict() == {
        ("break", "causative"): 12,
        ("open", "causative"): 12,
        ("eat", "object drop"): 12,
        ("give", "dative"): 12,
        ("send", "dative"): 12,
        ("wash", "reflexive"): 1,
    }
    dative = table.loc[("give", "dative")]
    assert " to " in dative["other_example"]
    assert " give " in dative["example"]
    assert " to " not in dative["example"]


def test_similar_verbs(lexicon):
    for verb, nearest in {"give": "send", "break": "open"}.items():
        assert lexicon.similar(verb)["verb"][0] == nearest
        assert lexicon[verb].similar(verb, 1)["verb"].tolist() == [nearest]
    assert lexicon.similar("give")["similarity"].is_monotonic_decreasing
    assert "give" not in set(lexicon.similar("give", 100)["verb"])


def test_an_unknown_verb_is_refused_with_near_ones(lexicon):
    for look_up in (lexicon.__getitem__, lexicon.similar):
        with pytest.raises(SrllibError, match="Did you mean 'give'"):
            look_up("giv")
    assert "giv" not in lexicon


def test_the_page_has_every_verb_as_text_and_loads_nothing(lexicon, tmp_path):
    lexicon.save(tmp_path / "verbs.html")
    page = lxml.html.parse(tmp_path / "verbs.html")
    assert page.xpath("//summary/b/text()") == page.xpath("//@data-verb") == lexicon.verbs
    assert HOSTILE in lexicon.verbs
    assert not page.xpath("//img | //@src | //@href")


@pytest.mark.slow
def test_the_page_can_be_searched(lexicon, tmp_path):
    from playwright.sync_api import sync_playwright

    lexicon.save(tmp_path / "verbs.html")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 390, "height": 800})
        page.goto((tmp_path / "verbs.html").as_uri())
        shown = page.locator("summary b:visible")
        page.select_option("#alternation", "dative")
        assert shown.all_inner_texts() == ["give", "send"]
        page.fill("#query", "Send")
        assert shown.all_inner_texts() == ["send"]
        assert page.locator("table:visible").count() == 2
        assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_from_a_treebank_to_a_corrected_lexicon(treebank, cli, write, tmp_path):
    roles, verbs, model = (tmp_path / name for name in ("roles.csv", "verbs.csv", "model"))
    assert cli("induce", treebank, "--model", "shared", "--out", roles)[0] == 0
    table = pd.read_csv(roles)
    assert set(table.query("word == 'knife'")["text"]) == {"with knife"}
    table["role"] = table["word"].map({"knife": "instrument"})  # the other rows are left blank
    table.to_csv(roles, index=False)
    corrections = ["--pins", roles, "--rename", write("role\tname\nagent\tactor\n", "a.tsv")]
    assert cli("induce", treebank, "--model", "shared", *corrections, "--save", model)[0] == 0
    more = write("role,name\npatient,theme\n", "b.csv")
    assert cli("induce", treebank, "--load", model, "--rename", more, "--lexicon", verbs)[0] == 0
    entries = pd.read_csv(verbs).set_index("verb")
    assert set(entries.loc["cut", "role"]) == {"actor", "theme", "instrument"}
    assert set(entries.loc["open", "alternations"]) == {"causative"}


def test_found_arguments_are_scored(cli, write):
    file = write(written(list(clauses(0, 20)), "up-en"))
    given, found = (
        json.loads(cli("induce", file, "--model", "baseline", "--json", "--arguments", source)[1])
        for source in ("given", "find")
    )
    assert "identification" not in given
    assert found["identification"] == {"precision": 100, "recall": 100, "f1": 100}


def test_a_table_on_standard_output_stands_alone(treebank, cli):
    _, output, errors = cli("induce", treebank, "--model", "baseline", "--lexicon", "-")
    assert {line.count("\t") for line in output.splitlines()} == {9}
    assert "predicates" in errors


def test_no_output_replaces_an_input(treebank, cli, write, tmp_path):
    archive, names = tmp_path / "c.tar", write("role,name\nP1,agent\n", "names.csv")
    with tarfile.open(archive, "w") as tar:
        tar.add(treebank, treebank.name)
    for file in (archive, names):
        content = file.read_bytes()
        status, _, errors = cli("induce", archive, "--rename", names, "--lexicon", file)
        assert (status, file.read_bytes()) == (2, content)
        assert "overwrite an input" in errors


def test_outputs_are_written_together_or_not_at_all(treebank, cli, write):
    earlier = write("earlier", "roles.tsv")
    outputs = ["--force", "--out", earlier, "--lexicon", write("", "file") / "verbs.html"]
    assert cli("induce", treebank, "--model", "baseline", *outputs)[0] == 2
    assert earlier.read_text() == "earlier"
