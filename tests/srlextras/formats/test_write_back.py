"""A corpus's own files again, with other roles in them."""

import gzip
import io
import sys

import pytest
from corpus_files import CASES, POINTERS, STANDOFF, TREEBANK, TREES, spans_of_two
from samples import LAYOUTS, clauses, found, written

from srlextras.formats.write_back import write_back
from srllib import SrllibError, read_corpus

pytestmark = pytest.mark.usefixtures("empty_cache")
SENTENCES = list(clauses(1, 12))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_write_back_changes_only_the_labels(layout, write, tmp_path):
    def saved(sentences):
        return ("# a comment\n" + written(sentences, layout)).replace("\n", "\t\r\n").encode()

    corpus = read_corpus(write(saved(SENTENCES)))
    write_back(corpus, ["X" + role for role in corpus.gold], tmp_path / "out")
    renamed = [[[*r[:6], r[6] if r[6] == "V" else "X" + r[6]] for r in rows] for rows in SENTENCES]
    assert (tmp_path / "out").read_bytes() == saved(renamed)


def test_pointers(write, tmp_path):
    corpus = read_corpus(write(TREES, "one.mrg"), write(POINTERS, "prop.txt"))
    write_back(corpus, ["a", "b", "c", "d"], tmp_path / "out")
    assert (tmp_path / "out").read_text().split()[7:10] == ["0:1*4:0-a", "5:1-b", "7:1-c"]


def test_found_roles_go_into_the_treebanks_own_lines(write, tmp_path):
    corpus = read_corpus(write(TREEBANK, "data/source"))
    write_back(corpus, corpus.arguments["deprel"], tmp_path / "data/induced")
    marked = TREEBANK.replace("=will", "=will|SrlVerb=wo|SrlRoles=1:nsubj,3:advmod")
    marked = marked.replace("root\t_\t_", "root\t_\tSrlVerb=venir|SrlRoles=4:obl")
    assert (tmp_path / "data/induced").read_text() == marked
    assert read_corpus(tmp_path / "data/induced").spans.equals(corpus.spans)


@pytest.mark.parametrize("layout", ["conllu", "up-en", "up", "conll2009", "conll2012"])
def test_found_roles_are_conllu_that_we_and_others_read(layout, write, tmp_path):
    corpus = read_corpus(write(written(list(clauses(0, 9)), layout)), arguments="find")
    roles = [f"role:{i % 3}" for i in range(len(corpus))]
    write_back(corpus, roles, tmp_path / "out")
    again = read_corpus(tmp_path / "out")
    assert list(again.gold) == roles
    assert [row[:4] for row in found(again)] == [row[:4] for row in found(corpus)]
    text = (tmp_path / "out").read_text()
    assert {line.count("\t") for line in text.splitlines() if line[:1].isdigit()} == {9}
    verbs = [sentence[1] for sentence in pytest.importorskip("conllu").parse(text)]
    assert [verb["misc"]["SrlVerb"] for verb in verbs] == [verb["form"] for verb in verbs]


def test_roles_found_in_raw_text_are_conllu(write, tmp_path):
    corpus = read_corpus(write("Kim didn't break\nthe  vase.\n\nIt fell."))
    write_back(corpus, corpus.arguments["deprel"], tmp_path / "out")
    assert "# text = Kim didn't break the vase.\n" in (tmp_path / "out").read_text()
    assert read_corpus(tmp_path / "out").spans.equals(corpus.spans)


def test_two_pointer_files_into_one_tree_add_up(write, tmp_path):
    write("(S (NP (NN Kim)) (VP (VP (VBD ran)) (CC and) (VP (VBD fell))))", "data/t.mrg")
    write(first := "t.mrg 0 3 gold fall.01 vp--a 0:1-ARG1 3:0-rel\n", "data/a.prop")
    write(second := "t.mrg 0 1 gold run.01 vp--a 1:0-rel 0:1-ARG0\n", "data/b.prop")
    write_back(read_corpus(tmp_path / "data"), ["x", "y"], tmp_path / "out")
    lines = (tmp_path / "out").read_text().splitlines(keepends=True)
    assert lines == [first.replace("ARG1", "y"), "\n", second.replace("ARG0", "x")]


def test_a_corpus_from_a_pipe(monkeypatch, tmp_path):
    text = written(list(clauses(0, 200)), "conll2009")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    corpus = read_corpus("-")
    write_back(corpus, corpus.gold, tmp_path / "out")
    assert (len(corpus.predicates), (tmp_path / "out").read_text()) == (200, text)


def test_conll2005_in_its_own_folders(write, tmp_path):
    for part in ("props", "words", "synt.cha"):
        content = gzip.compress((CASES / f"separate/a.{part}").read_bytes())
        write(content, f"data/train/{part}/train.02.{part}.gz")
    write("NNS B-NP (S*\nVBP B-VP *\nNNS B-NP *)\n", "data/train/synt.upc/train.02.synt.upc")
    write_back(read_corpus(tmp_path / "data"), ["x", "y"], tmp_path / "out")
    assert (tmp_path / "out").read_text() == "- (x*)\nsing (V*)\n- (y*)\n\n"
    assert [row[3:] for row in found(read_corpus(tmp_path / "data"))] == [
        ("Birds", "A0"),
        ("songs", "A1"),
    ]
    write(b"Birds\nsing\n", "data/train/words/train.02.words.gz")
    with pytest.raises(SrllibError, match="don't line up"):
        read_corpus(tmp_path / "data", skip_bad=True)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "notation",
    [
        "B-A0 I-A0 B-V B-A1 O",
        "B-A0 E-A0 S-V S-A1 O",
        "I-A0 I-A0 O I-A1 _",
        "(A0* *) (V) (A1) *",
    ],
)
def test_every_notation_in_every_layout(layout, notation, write, tmp_path):
    sentences, edit = spans_of_two(notation)
    text = written(sentences, layout, edit)
    corpus = read_corpus(write(text))
    assert found(corpus) == [(1, 2, "eat", "dogs", "A0"), (1, 4, "eat", "it", "A1")]
    write_back(corpus, ["x", "y z"], tmp_path / "out")
    assert (tmp_path / "out").read_text() == text.replace("A0", "x").replace("A1", "y_z")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_cell_with_two_roles_is_two_arguments(layout, write, tmp_path):
    corpus = read_corpus(write(written(SENTENCES[:1], layout).replace("A0", "ACT|PAT")))
    assert [row[1::3] for row in found(corpus)[:2]] == [(1, "ACT"), (1, "PAT")]
    write_back(corpus, corpus.gold.astype(str) + "2", tmp_path / "out")
    assert "ACT2|PAT2" in (tmp_path / "out").read_text()


def test_stand_off_roles(write, tmp_path):
    corpus = read_corpus(write(TREEBANK), write(STANDOFF, "roles.conllup"))
    write_back(corpus, ["source"], tmp_path / "out")
    assert (tmp_path / "out").read_text() == STANDOFF.replace("A3", "source")
