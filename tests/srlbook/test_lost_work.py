"""No command and no `save` destroys a file unasked."""

import os

import pandas as pd
import pytest
from samples import FIXTURES, cooking

import srllib
from srlextras.output_checks import keeping_edits
from srlextras.tables import write_table

CORPUS = FIXTURES / "cases/corrections/plain.conllu"
INDUCE = ["induce", CORPUS, "--model", "baseline"]
FLAGS = [("induce", flag) for flag in ("--out", "--write-back", "--save", "--lexicon")]
FLAGS += [("tag", flag) for flag in ("--out", "--events", "--senseval")] + [("train", "--save")]


@pytest.mark.parametrize(("command", "flag"), FLAGS)
def test_an_output_that_exists_is_refused_before_the_work(command, flag, cli, write, tmp_path):
    (link := tmp_path / "link").symlink_to(mine := write("my pins", "mine"))
    for output in (mine, link):
        status, _, error = cli(command, write("Go."), "--pipeline", "absent", flag, output)
        assert status == 2 and "exists already" in error and "--force" in error
    assert mine.read_text() == "my pins"


@pytest.mark.parametrize("flag", ["--out", "--write-back", "--save"])
def test_force_replaces_any_file_but_an_input(flag, cli, write):
    assert cli(*INDUCE, flag, mine := write("old", "mine"), "--force")[0] == 0
    assert mine.read_bytes() != b"old"
    treebank = write(CORPUS.read_text(), "gold.conllu")
    assert "overwrite an input" in cli("induce", treebank, flag, treebank, "--force")[2]


def test_devices_need_no_force(cli):
    status, output, _ = cli(*INDUCE, "--save", os.devnull, "--out", "-")
    assert status == 0 and output.startswith("file\tsentence")


def test_a_model_replaces_only_a_model(small_corpus, write):
    model = srllib.RelationBaseline().fit(small_corpus)
    with pytest.raises(srllib.SrllibError, match="no saved model"):
        model.save(gold := write(CORPUS.read_text(), "gold.model"))
    assert gold.read_text() == CORPUS.read_text()
    model.save(file := write("", "empty"))
    model.save(write(file.read_bytes()[:100], "empty"))
    assert srllib.load_inducer(file).is_fitted


@pytest.mark.parametrize("content", ["1\tGo\t_", '{"text": "Go", "role": "a"}', b"PK\x03\x04\xff"])
def test_frames_replace_only_frames(content, write, tmp_path):
    gold = list(cooking(0, 2))
    with pytest.raises(srllib.SrllibError, match="no JSON Lines of frames"):
        srllib.write_frames(gold, write(content, "mine.jsonl"))
    asked = srllib.questions(gold, "text")
    for sentences in (gold, gold[:1], asked, asked):
        srllib.write_frames(iter(sentences), tmp_path / "ours.jsonl")
        assert len(srllib.read_frames(tmp_path / "ours.jsonl")) == len(sentences)


def test_an_edited_file_is_kept_and_an_unedited_one_is_replaced(tmp_path, monkeypatch):
    def save(role, overwrite=False):
        with keeping_edits(file, overwrite):
            write_table(pd.DataFrame({"role": [role]}), file)

    file = tmp_path / "roles.tsv"
    save("a")
    save("b")
    monkeypatch.setenv("SRLLIB_CACHE", str(tmp_path / "another machine"))
    save("b")
    file.write_text("role\nmine\n")
    with pytest.raises(srllib.SrllibError, match="edited"):
        save("b")
    assert file.read_text() == "role\nmine\n"
    save("c", overwrite=True)
    assert file.read_text() == "role\nc\n"
