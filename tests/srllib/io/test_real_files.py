"""Files as other tools write them, and folders as they are distributed."""

import gzip
import io
import json
import lzma
import random
import shutil
import sys
from pathlib import Path

import pytest
from samples import FIXTURES, LAYOUTS, clauses, expected, found, written

from srlextras.formats.write_back import write_back
from srllib import SrllibError, read_corpus
from srllib.io.detector import is_annotated

pytestmark = pytest.mark.usefixtures("empty_cache")
CASES = FIXTURES / "cases" / "corpora"
SENTENCES = list(clauses(2, 8))
BIRDS = [("sing", "Birds", "ARG0"), ("sing", "songs", "ARG1")]
BIRDS_2005 = [("sing", "Birds", "A0"), ("sing", "songs", "A1")]


def roles_of(*sources, **options):
    return [row[2:] for row in found(read_corpus(*sources, **options))]


@pytest.mark.parametrize(
    ("name", "roles", "note"),
    [
        ("blank-split.conll08", [*BIRDS_2005, ("melt", "Ice", "A1")], ""),
        ("bio.conllu", BIRDS, ""),
        ("gold-and-auto", [("sing", "Mara", "ARG0"), BIRDS[1]], "v4_auto_conll): the same"),
        ("release-with-trees", BIRDS, "read once"),
        ("release", [("sing", "[WORD]", "ARG0"), ("sing", "[WORD]", "ARG1")], "no such trees"),
        ("entities.conll12", [("sing", "Mara", "ARG0"), ("sing", "Bach", "ARG1")], ""),
        ("no-star.conll12", [("sing", "Mara", "ARG0"), ("sing", "Bach", "ARG1")], ""),
        ("space-word.conllu", BIRDS, ""),
        ("separate", BIRDS_2005, ""),
        ("auxiliary.conllu", BIRDS, "--verb-tags"),
        ("flat-tree.conll12", [("sing", "Mara", "ARG0"), BIRDS[1]], "no syntax"),
    ],
)
def test_a_case_is_read(name, roles, note, caplog):
    assert roles_of(CASES / name) == roles and note in caplog.text


@pytest.mark.parametrize(
    ("name", "f1"),
    [("good.conllu", 66.67), ("no-lemma.conll09", 66.67), ("blank-split.conll08", 100)],
)
def test_a_case_is_scored(name, f1, cli):
    _, out, _ = cli("induce", CASES / name, "--model", "baseline", "--json")
    assert json.loads(out)["f1"] == pytest.approx(f1, abs=0.01)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ((CASES / "no-heads.conll09").read_text(), "parse is missing"),
        ((CASES / "standoff.conllup").read_text(), "Universal Propositions 2.0.*treebank"),
        ((CASES / "frames-bio.conll").read_text(), "open-SESAME.*srllib train"),
        ("1\tIce\tice\tNOUN\t_\t_\t_\t_\t_\t_\n2\tmelts\tmelt\tVERB\t_\t_\t_\t_\t_\t_", "parse is"),
        ("d 0 0 Ice NN - - - - - * (A1*) -\nd 0 1 melts VBZ - melt 01 - - * (V*) -", "parse is"),
        ("d 0 0 Ice NN * - - - - * (A1*) -\nd 0 1 melts VBZ * melt 01 - - * (V*) -", "parse is"),
        ("Ice - (A1*)\nmelts melt (V*)", "parse is missing"),
        ("1 Ice melts ||| B-ARG1 B-V", "parse is missing"),
        ("wsj/00/wsj_0001.mrg 0 4 director 01 4:0-rel 0:1-ARG0", "NomBank"),
        ("#SDP 2015\n1\tIce\tice\tNN\t-\t-\t_\tARG1\n2\tmelts\tmelt\tVBZ\t+\t+\tv\t_", "SDP"),
        ("# ::snt Ice melts\n(m / melt-01\n    :ARG1 (i / ice))", "AMR"),
    ],
    ids=range(11),
)
def test_a_known_format_is_named_even_when_bad_sentences_are_skipped(content, cause, write):
    with pytest.raises(SrllibError, match=cause):
        read_corpus(write(content), skip_bad=True)


@pytest.mark.parametrize(
    "text",
    [
        "(See below.) 5 * 3 is fifteen.\n",
        "# Notes\n* one _ blank\n* two\n\nO brave new world\n",
        "id\ttext\ta\tb\tc\td\tlikes\tday\n" + "1\tIce melts.\ta\tb\tc\td\t0\tMon\n" * 3,
        "1 In the beginning there were 3 things to say.\n2 And so on.\n",
    ],
    ids=range(4),
)
def test_text_is_no_corpus(text, write):
    assert not is_annotated(write(text, "words.txt"))


# The columns of the word and of the lemma. CoNLL-2005's lemma is its only mark of a predicate.
WORD = {"conll2005": [0], "conll2008": [1, 5], "conll2012": [3], "propbank-release": [3]}
LEMMA = {"conll2008": [2, 6], "conll2009": [2, 3], "propbank-release": [6], "up": [2], "up-en": [2]}


def replacing(changes, only_verbs=False):
    def edit(cells, is_verb):
        applies = is_verb or not only_verbs
        return [changes[i](c) if applies and i in changes else c for i, c in enumerate(cells)]

    return edit


@pytest.mark.parametrize("layout", LEMMA)
@pytest.mark.parametrize("blank", ["_", "-", ""])
def test_the_roleset_stands_in_for_a_blank_lemma(layout, blank, write):
    inflected = {column: lambda word: word + "ing" for column in WORD.get(layout, [1])}
    edit = replacing(inflected | dict.fromkeys(LEMMA[layout], lambda _: blank), only_verbs=True)
    assert found(read_corpus(write(written(SENTENCES, layout, edit)))) == expected(SENTENCES)


@pytest.mark.parametrize(
    ("layout", "twins"),
    [
        ("conll2008", [(1, 5), (2, 6), (3, 4, 7)]),
        ("conll2009", [(2, 3), (4, 5), (8, 9), (10, 11), (12, 13)]),
        ("up", [(3, 4), (8, 9)]),
    ],
)
def test_any_one_of_twin_columns_will_do(layout, twins, write):
    rng = random.Random(0)
    sentences = [[[w, "VERB" if t == "VBP" else t, *r] for w, t, *r in s] for s in SENTENCES]
    for _ in range(5):
        blanked = [i for twin in twins for i in rng.sample(twin, len(twin) - 1)]
        edit = replacing(dict.fromkeys(blanked, lambda _: "_"))
        text = written(sentences, layout, edit)
        assert found(read_corpus(write(text))) == expected(sentences)


def spans_of_two(notation):
    """Sentences whose arguments have a determiner, with labels in another notation."""
    rows = [
        ["The", "DT", 2, "det", "NMOD", "(TOP(S(NP*", "_"],
        ["dogs", "NN", 3, "nsubj", "SBJ", "*)", "A0"],
        ["eat", "VBP", 0, "root", "ROOT", "(VP*", "V"],
        ["it", "NN", 3, "obj", "OBJ", "(NP*))", "A1"],
        [".", ".", 3, "punct", "P", "*))", "_"],
    ]
    labels = iter(notation.split())

    def edit(cells, is_verb):
        place = -2 if cells[-1] == "-" else -1
        cells[place] = next(labels)
        return cells

    return [rows], edit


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


@pytest.mark.parametrize(
    ("layout", "cut"),
    [("conll2005", [3]), ("conll2005", [4]), ("conll2005", [3, 4]), ("conll2012", [12])],
)
def test_optional_columns(layout, cut, write):
    text = written(SENTENCES, layout, lambda row, _: [c for i, c in enumerate(row) if i not in cut])
    assert found(read_corpus(write(text))) == expected(SENTENCES)


def test_a_flag_after_ten_columns(write):
    text = written(SENTENCES, "up-en", lambda row, verb: [*row[:10], "_Y"[verb], *row[10:]])
    assert found(read_corpus(write(text))) == expected(SENTENCES)


@pytest.mark.parametrize(
    ("columns", "lemma"),
    [("liken like.01", "like"), ("give give_up.08", "give"), ("stamp rubber_stamp.01", "stamp")],
)
def test_the_verb_is_neither_the_frame_file_nor_the_roleset(columns, lemma, write):
    skeleton = (CASES / "release/a.gold_skel").read_text().replace("sing sing.01", columns)
    pointers = (CASES / "release/a.prop").read_text()
    pointers = pointers.replace("sing-v sing.01", columns.replace(" ", "-v "))
    trees = CASES / "release-with-trees/a.parse"
    assert roles_of(write(skeleton))[0][0] == roles_of(trees, write(pointers))[0][0] == lemma


def test_an_english_roleset_is_not_a_german_lemma(write, caplog):
    text = "1 Eis _ NOUN _ _ 2 nsubj _ _ A1\n2 schmilzt _ VERB _ _ 0 root Y melt.01 _"
    assert roles_of(write(text)) == [("schmilzt", "Eis", "A1")]
    assert "1 predicate(s) have no lemma" in caplog.text


def test_chinese_has_no_lemmas_and_labels_of_its_own(write):
    text = """\
d 0 0 小 JJ (TOP(IP(NP* - - - - * (ARG0* -
d 0 1 鸟 NN *) - - - - * *) -
d 0 2 唱 VV (VP* - 01 - - * (V*) -
d 0 3 歌 NN (NP*)))) - - - - * (ARG1*) -
"""
    table = read_corpus(write(text)).arguments[["lemma", "word", "deprel"]]
    assert table.to_numpy().tolist() == [["唱", "鸟", "SBJ"], ["唱", "歌", "OBJ"]]
    with pytest.raises(SrllibError, match="neither a word nor a lemma"):
        read_corpus(write(text.translate(dict.fromkeys(map(ord, "小鸟唱歌"), "[WORD]"))))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_copies_and_induced_roles_beside_their_source_are_read_once(layout, write, caplog):
    texts = written(SENTENCES[:3], layout), written(SENTENCES[3:], layout)
    folder = write(texts[0], "data/m").parent
    write(texts[1], "data/n")
    corpus = read_corpus(folder)
    write_back(corpus, corpus.arguments["deprel"], folder / "a-joined")
    write_back(one := read_corpus(folder / "n"), ["P1"] * len(one), folder / "b-one")
    write(gzip.compress(texts[0].encode()), "data/m.gz")
    write(lzma.compress(texts[1].encode()), "data/n.xz")
    write(b"%PDF\0\xff", "data/manual.pdf")
    assert read_corpus(folder).to_pandas().equals(corpus.to_pandas())
    assert all(name in caplog.text for name in ("a-joined", "b-one", "m.gz", "n.xz", "manual"))


def test_pointers_and_trees_that_are_there_twice(tmp_path, caplog):
    folder = shutil.copytree(CASES / "release-with-trees", tmp_path / "data")
    (folder / "a.gold_skel").unlink()
    write_back(read_corpus(folder), ["P1", "P2"], folder / "a-induced.prop")
    (folder / "a.parse.gz").write_bytes(gzip.compress((folder / "a.parse").read_bytes()))
    assert roles_of(folder) == BIRDS and "a-induced.prop" in caplog.text


def test_conll2005_file_by_file():
    assert roles_of(*(CASES / "separate").iterdir()) == BIRDS_2005


def test_conll2005_in_its_own_folders(write, tmp_path):
    for part in ("props", "words", "synt.cha"):
        content = gzip.compress((CASES / f"separate/a.{part}").read_bytes())
        write(content, f"data/train/{part}/train.02.{part}.gz")
    write("NNS B-NP (S*\nVBP B-VP *\nNNS B-NP *)\n", "data/train/synt.upc/train.02.synt.upc")
    write_back(read_corpus(tmp_path / "data"), ["x", "y"], tmp_path / "out")
    assert (tmp_path / "out").read_text() == "- (x*)\nsing (V*)\n- (y*)\n\n"
    assert roles_of(tmp_path / "data") == BIRDS_2005
    write(b"Birds\nsing\n", "data/train/words/train.02.words.gz")
    with pytest.raises(SrllibError, match="don't line up"):
        read_corpus(tmp_path / "data", skip_bad=True)


def test_a_local_folder_goes_before_a_published_corpus(write, tmp_path, monkeypatch):
    write(written(SENTENCES, "up-en"), "up-en/mine.conllu")
    monkeypatch.chdir(tmp_path)
    assert found(read_corpus("up-en")) == expected(SENTENCES)


def test_a_bad_tree_does_not_move_the_later_ones(write):
    tree = "( (S\n  (NP (NN {}){})\n  (VP (VBZ runs))) )\n"
    trees = tree.format("a", "))))") + tree.format("b", "") + tree.format("c", "")
    pointers = "".join(f"t.mrg {i} 1 gold run.01 vn--a 0:1-ARG0 1:0-rel\n" for i in range(3))
    corpus = read_corpus(write(trees, "t.mrg"), write(pointers), skip_bad=True)
    assert [row[::3] for row in found(corpus)] == [(2, "b"), (3, "c")]


def test_skipping_does_not_make_a_foreign_file_pass(write):
    foreign = written(list(clauses(0, 12)), "up", lambda cells, _: [*cells, "extra"])
    with pytest.raises(SrllibError, match="most of its sentences are bad"):
        read_corpus(write(foreign + written(SENTENCES[:1], "up")), skip_bad=True)


def test_a_corpus_from_a_pipe(monkeypatch, tmp_path):
    text = written(list(clauses(0, 200)), "conll2009")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    corpus = read_corpus("-")
    write_back(corpus, corpus.gold, tmp_path / "out")
    assert (len(corpus.predicates), (tmp_path / "out").read_text()) == (200, text)


@pytest.mark.parametrize("option", ["--out", "--write-back", "--save"])
def test_an_archive_is_not_overwritten(option, cli, tmp_path):
    archive = Path(shutil.make_archive(tmp_path / "c", "tar", CASES / "separate"))
    before = archive.read_bytes()
    status, _, error = cli("induce", archive, "--model", "baseline", option, archive)
    assert status == 2 and "overwrite" in error and archive.read_bytes() == before


def test_gold_goes_before_a_systems_labels_under_any_name(write):
    write(written(SENTENCES, "up").replace("A1", "A2"), "data/dev.auto.conllu")
    folder = write(written(SENTENCES, "up"), "data/dev.conllu").parent
    assert found(read_corpus(folder)) == expected(SENTENCES)


def test_two_documents_may_have_the_same_sentences(write):
    text = written(SENTENCES, "propbank-release")
    write(text, "data/a")
    assert len(read_corpus(write(text.replace("doc", "other"), "data/b").parent).predicates) == 16


def test_two_pointer_files_into_one_tree_add_up(write, tmp_path):
    write("(S (NP (NN Kim)) (VP (VP (VBD ran)) (CC and) (VP (VBD fell))))", "data/t.mrg")
    write(first := "t.mrg 0 3 gold fall.01 vp--a 0:1-ARG1 3:0-rel\n", "data/a.prop")
    write(second := "t.mrg 0 1 gold run.01 vp--a 1:0-rel 0:1-ARG0\n", "data/b.prop")
    write_back(read_corpus(tmp_path / "data"), ["x", "y"], tmp_path / "out")
    lines = (tmp_path / "out").read_text().splitlines(keepends=True)
    assert lines == [first.replace("ARG1", "y"), "\n", second.replace("ARG0", "x")]
