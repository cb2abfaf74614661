import json
import socket
import subprocess
import sys

import pytest
from samples import clauses, cooking, expected, labels, written

import srllib

SENTENCES = list(clauses(0, 40))


@pytest.fixture
def corpus(write):
    return write(written(SENTENCES, "conll2009"))


def test_import_and_help_load_nothing_heavy():
    code = """import sys, srllib, srlbook.cli
assert srlbook.cli.main(["--help"]) == srlbook.cli.main(["induce", "-h"]) == 0
print(sorted({"numba", "spacy", "altair", "pandas"} & set(sys.modules)))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).endswith("[]\n")


def test_the_version_and_a_misused_command(cli):
    assert cli("--version") == (0, f"srllib {srllib.__version__}\n", "")
    for words in (
        [],
        ["indce"],
        ["induce"],
        ["induce", "a", "--roles", "x"],
        ["run", "a", "-p", "b"],
    ):
        status, out, error = cli(*words)
        assert (status, out) == (2, "") and "Error: " in error


def test_every_public_name_resolves():
    assert all(getattr(srllib, name).__name__ == name for name in srllib.__all__)


@pytest.mark.parametrize("model", ["baseline", "ordering", "split-merge", "shared"])
def test_induce_save_load_and_score_agree(model, corpus, cli, tmp_path):
    files = "--save", tmp_path / "model", "--out", tmp_path / "roles.tsv"
    status, out, _ = cli("induce", corpus, "--model", model, "--json", *files)
    assert (status, json.loads(out)["arguments"]) == (0, len(expected(SENTENCES)))
    assert cli("induce", corpus, "--load", tmp_path / "model", "--json")[1] == out
    assert cli("score", corpus, tmp_path / "roles.tsv", "--json")[1] == out
    header = (tmp_path / "roles.tsv").read_text().splitlines()[0]
    columns = "file sentence predicate argument lemma word role probability gold start end text"
    assert header == columns.replace(" ", "\t")


def test_another_systems_roles(corpus, cli, write):
    rows = [f"corpus.txt\t{s}\t2\t{a}\tx{gold}\r\n" for s, a, _, _, gold in expected(SENTENCES)]
    header = "\ufefffile\tsentence\tpredicate\targument\trole\r\n"
    path = write(header + "".join(rows[::-1]), "roles.tsv")
    assert json.loads(cli("score", corpus, path, "--json")[1])["f1"] == 100
    status, _, error = cli("score", corpus, write(header + "".join(rows[1:]), "roles.tsv"))
    assert status == 2 and "1 argument(s) have no row" in error


def test_the_gain_over_a_second_system(corpus, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, roles in (("mine.tsv", 21), ("theirs.tsv", 1)):
        cli("induce", corpus, "--model", "baseline", "--roles", roles, "--out", name)
    mine = json.loads(cli("score", corpus, "mine.tsv", "--against", "theirs.tsv", "--json")[1])
    theirs = json.loads(cli("score", corpus, "theirs.tsv", "--json")[1])
    (gain,) = mine["gain"].values()
    assert 0 < gain["value"] == pytest.approx(mine["f1"] - theirs["f1"])

    gold = list(cooking(1, 5))
    srllib.write_frames(gold, "gold.jsonl")
    srllib.write_frames(srllib.questions(gold, "A"), "blank.jsonl")
    _, out, _ = cli("score", "gold.jsonl", "gold.jsonl", "--against", "blank.jsonl", "--json")
    assert json.loads(out)["gain"]["exact_span_and_role"]["value"] == 100


def test_a_corpus_with_no_real_labels(write, cli, tmp_path):
    blank = [[[*row[:6], row[6] if row[6] == "V" else "ARG"] for row in s] for s in SENTENCES]
    _, out, _ = cli(
        "induce", write(written(blank, "up")), "--json", "--write-back", tmp_path / "out"
    )
    assert json.loads(out)["f1"] is None
    assert {"P1", "P2"} <= set(srllib.read_corpus(tmp_path / "out").gold)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--out", "CORPUS"], "overwrite"),
        (["--write-back", "CORPUS"], "overwrite"),
        (["--primary-roles", "40"], "out of range"),
        (["--features", "deprl"], "'deprel'"),
        (["--load", "CORPUS", "--iterations", "3"], "--iterations"),
        (["--model", "baseline", "--prior", "1"], "no such setting"),
        (["--model", "orderin"], "Did you mean 'ordering'"),
        (["--start", "randm"], "'random'"),
    ],
)
def test_errors_have_no_traceback(options, cause, corpus, cli):
    before = corpus.read_bytes()
    status, _, error = cli("induce", corpus, *(corpus if o == "CORPUS" else o for o in options))
    assert status == 2 and cause in error and "Traceback" not in error
    assert corpus.read_bytes() == before


def test_a_scheduler_that_does_not_answer(corpus, cli, monkeypatch):
    monkeypatch.setattr("srllib.core.parallel.CONNECT_SECONDS", 1)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        assert "no Dask scheduler answers" in cli("induce", corpus, "--scheduler", address)[2]


@pytest.mark.parametrize("model", [["paper"], ["full", "--encoder", "none"]])
def test_train_tag_and_score(model, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gold = list(cooking(1, 5))
    srllib.write_frames(cooking(0, 40), "train.jsonl")
    srllib.write_frames(gold, "gold.jsonl")
    srllib.write_frames(srllib.questions(gold, "A"), "asked.jsonl")
    assert cli("train", "train.jsonl", "--save", "model", "--model", *model)[0] == 0
    cli("tag", "asked.jsonl", "--load", "model", "--out", "out.jsonl", "--senseval", "answers")
    assert labels(srllib.read_frames("out.jsonl")) == labels(gold)
    assert (tmp_path / "answers").read_text().startswith("Baking.1 Cook (0,3) Dish (11,18)")
    scores = json.loads(cli("score", "gold.jsonl", "out.jsonl", "--json")[1])
    assert scores["exact_span_and_role"]["f1"] == 100


def test_plain_text(full_tagger, cli, write, tmp_path):
    full_tagger.save(tmp_path / "model")
    text = "Café 🎂.\r\n\r\nShe baked\r\nthe pie."
    _, out, _ = cli("tag", write("\ufeff" + text, "notes.txt"), "--load", tmp_path / "model")
    first, second = map(json.loads, out.splitlines())
    assert first == {"text": "Café 🎂.", "frames": [], "start": 0}
    assert text[second["start"] :] == second["text"]
    assert [e["text"] for e in second["frames"][0]["elements"]] == ["She", "the pie"]


def test_a_bad_line_leaves_the_old_output(paper_tagger, cli, write, tmp_path):
    paper_tagger.save(tmp_path / "model")
    line = '{"text": "She baked", "frames": [{"frame": "Bakin", "target": [[4, 9]]}]}'
    old = write("old", "out.jsonl")
    flags = ["--load", tmp_path / "model", "--out", old, "--force"]
    _, _, error = cli("tag", write(line, "in.jsonl"), *flags)
    assert "in.jsonl, line 1: unknown frame: 'Bakin'. Did you mean 'Baking'?" in error
    assert old.read_text() == "old"
