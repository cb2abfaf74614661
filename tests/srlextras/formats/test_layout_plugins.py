"""The layouts that neither paper needs, and the interface through which they are read."""

import shutil

import pytest
from corpus_files import CASES, SAVED, STANDOFF, TREEBANK, tabbed
from samples import LAYOUTS, PAPER_LAYOUTS, clauses, expected, found, written

from srllib import SrllibError, read_corpus
from srllib.core.plugins import Plugins
from srllib.io.layouts.detection import is_annotated

pytestmark = pytest.mark.usefixtures("empty_cache")
SENTENCES = list(clauses(2, 8))
BIRDS = [("sing", "Birds", "ARG0"), ("sing", "songs", "ARG1")]
BIRDS_2005 = [("sing", "Birds", "A0"), ("sing", "songs", "A1")]


def roles_of(*sources, **options):
    return [row[2:] for row in found(read_corpus(*sources, **options))]


@pytest.mark.parametrize("layout", PAPER_LAYOUTS)
def test_a_layout_of_the_papers_loads_no_plugin(layout, write, monkeypatch):
    monkeypatch.setattr(Plugins, "__getitem__", lambda _, name: pytest.fail(f"loaded {name}"))
    assert found(read_corpus(write(written(SENTENCES, layout)))) == expected(SENTENCES)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_naming_the_layout_changes_nothing(layout, write):
    corpus = read_corpus(write(written(SENTENCES, layout)), format=layout)
    assert found(corpus) == expected(SENTENCES)


@pytest.mark.parametrize("layout", ["conll2005", "conll2012"])
@pytest.mark.parametrize("way", SAVED)
def test_ways_of_saving_change_nothing(layout, way, write):
    assert found(read_corpus(write(SAVED[way](written(SENTENCES, layout))))) == expected(SENTENCES)


def test_conll2012_with_underscores_is_not_propbank_release(write):
    text = written(SENTENCES, "conll2012", lambda row, _: [*row[:8], "_", "_", *row[10:-1], "_"])
    assert found(read_corpus(write(text))) == expected(SENTENCES)


@pytest.mark.parametrize(
    ("name", "count"), [("conll2005_trial.txt", 51), ("conll2012_example.gold_conll", 15)]
)
def test_real_samples(name, count, shared_data):
    assert len(read_corpus(shared_data / "formats" / name)) == count


@pytest.mark.parametrize(
    ("name", "roles", "note"),
    [
        ("gold-and-auto", [("sing", "Mara", "ARG0"), BIRDS[1]], "v4_auto_conll): the same"),
        ("entities.conll12", [("sing", "Mara", "ARG0"), ("sing", "Bach", "ARG1")], ""),
        ("no-star.conll12", [("sing", "Mara", "ARG0"), ("sing", "Bach", "ARG1")], ""),
        ("separate", BIRDS_2005, ""),
        ("flat-tree.conll12", [("sing", "Mara", "ARG0"), BIRDS[1]], "no syntax"),
    ],
)
def test_a_case_is_read(name, roles, note, caplog):
    assert roles_of(CASES / name) == roles and note in caplog.text


def test_a_foreign_file_is_passed_over_only_in_a_folder(write, caplog):
    corpus = write(written(SENTENCES, "up"), "data/corpus")
    frames = shutil.copy(CASES / "frames-bio.conll", corpus.parent)
    assert found(read_corpus(corpus.parent)) == expected(SENTENCES)
    assert "open-SESAME" in caplog.text
    with pytest.raises(SrllibError, match="open-SESAME"):
        read_corpus(corpus, frames)


def test_conllu_plus_with_columns_of_its_own(write):
    text = "# global.columns = ID FORM XPOS HEAD DEPREL\n1 Ice NN 2 SBJ\n2 melts VBZ 0 ROOT"
    table = read_corpus(write(text)).arguments[["lemma", "word", "deprel", "pos"]]
    assert table.to_numpy().tolist() == [["melts", "Ice", "SBJ", "NN"]]


def test_stand_off_roles_under_their_format(write):
    corpus = read_corpus(write(TREEBANK), write(STANDOFF, "roles.conllup"), format="conllup")
    assert found(corpus) == [(2, 4, "venir", "mar", "A3")]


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
        ("#FORMAT=WebAnno TSV 3.2\n1-1\t0-3\tIce\t_\n1-2\t4-9\tmelts\tMelting", "WebAnno"),
        ("#SDP 2015\n1\tIce\tice\tNN\t-\t-\t_\tARG1\n2\tmelts\tmelt\tVBZ\t+\t+\tv\t_", "SDP"),
        ("# ::snt Ice melts\n(m / melt-01\n    :ARG1 (i / ice))", "AMR"),
    ],
    ids=range(12),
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


@pytest.mark.parametrize(
    ("layout", "cut"),
    [("conll2005", [3]), ("conll2005", [4]), ("conll2005", [3, 4]), ("conll2012", [12])],
)
def test_optional_columns(layout, cut, write):
    text = written(SENTENCES, layout, lambda row, _: [c for i, c in enumerate(row) if i not in cut])
    assert found(read_corpus(write(text))) == expected(SENTENCES)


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


def test_conll2005_file_by_file():
    assert roles_of(*(CASES / "separate").iterdir()) == BIRDS_2005


def test_stand_off_roles_find_their_treebank(write, tmp_path):
    write(TREEBANK.replace("mar", "sur"), "data/ud/es-ud-dev.conllu")
    write(TREEBANK, "data/ud/es-ud-test.conllu")
    write(STANDOFF, "data/up/es-up-test.conllup")
    corpus = read_corpus(tmp_path / "data", arguments="given")
    assert found(corpus) == [(2, 4, "venir", "mar", "A3")]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("= b", "= c", "no such sentence"),
        ("4\t_\t_\t_\n", "", "3 tokens"),
        (":4", ":5", "no token"),
    ],
)
def test_stand_off_roles_for_another_treebank(old, new, cause, write):
    with pytest.raises(SrllibError, match=cause) as caught:
        read_corpus(write(TREEBANK), write(STANDOFF.replace(old, new), "roles.conllup"))
    assert caught.value.file.endswith("roles.conllup")


@pytest.mark.parametrize("has_header", [True, False])
def test_universal_propositions_merged_with_their_treebank(has_header, write):
    names = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC UP:PRED UP:ARGHEADS UP:ARGSPANS"
    rows = (
        "1 Eis Eis NOUN _ _ 2 nsubj _ _ _ _ _\n2 taut tauen VERB _ _ 0 root _ _ thaw.01 A1:1 A1:1-1"
    )
    text = f"# global.columns = {names}\n" * has_header + tabbed(rows)
    assert found(read_corpus(write(text))) == [(1, 1, "tauen", "Eis", "A1")]
