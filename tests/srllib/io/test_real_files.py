"""Files as other tools write them, and folders as they are distributed."""

import gzip
import random
import re
import shutil

import pytest
from corpus_files import CASES
from samples import PAPER_LAYOUTS, clauses, expected, found, written

from srllib import SrllibError, read_corpus

pytestmark = pytest.mark.usefixtures("empty_cache", "no_layout_plugins")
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
        ("release-with-trees", BIRDS, "read once"),
        ("release", [("sing", "[WORD]", "ARG0"), ("sing", "[WORD]", "ARG1")], "no such trees"),
        ("space-word.conllu", BIRDS, ""),
    ],
)
def test_a_case_is_read(name, roles, note, caplog):
    assert roles_of(CASES / name) == roles and note in caplog.text


def test_what_the_protocol_leaves_out_is_noted_without_a_warning(caplog):
    for _ in ("read", "cached"):
        corpus = read_corpus(CASES / "auxiliary.conllu")
        assert [row[2:] for row in found(corpus)] == BIRDS
        routine, warning = corpus.notes
        assert "not tagged as verbs" in routine and routine not in caplog.text
        assert "no passive" in warning and warning in caplog.text


# The columns of the word and of the lemma.
WORD = {"conll2008": [1, 5], "propbank-release": [3]}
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


def test_two_documents_may_have_the_same_sentences(write):
    text = written(SENTENCES, "propbank-release")
    write(text, "data/a")
    assert len(read_corpus(write(text.replace("doc", "other"), "data/b").parent).predicates) == 16


@pytest.mark.parametrize("layout", PAPER_LAYOUTS)
@pytest.mark.parametrize("repeat", ["m.gz", "relabelled", "joined"])
def test_files_with_the_same_sentences_are_named(layout, repeat, write):
    first, second = written(SENTENCES[:3], layout), written(SENTENCES[3:], layout)
    folder = write(first, "data/m").parent
    write(second, "data/n")
    write(b"%PDF\0\xff", "data/manual.pdf")
    assert len(read_corpus(folder)) == len(expected(SENTENCES))
    contents = {
        "m.gz": gzip.compress(first.encode()),
        "relabelled": first.replace("A0", "P1"),
        "joined": first + second,
    }
    path = write(contents[repeat], f"data/{repeat}")
    with pytest.raises(SrllibError, match="the same sentences") as caught:
        read_corpus(folder, skip_bad=True)
    assert {str(path), str(folder / "m")} <= set(re.findall(r"/[^\s:,)]+", str(caught.value)))


def test_files_may_share_some_of_their_sentences(write):
    write(written(SENTENCES[:5], "up"), "data/a")
    assert len(read_corpus(write(written(SENTENCES[:3], "up"), "data/b").parent).predicates) == 8


def test_a_proposition_in_two_pointer_files(tmp_path):
    folder = shutil.copytree(CASES / "release-with-trees", tmp_path / "data")
    shutil.copy(folder / "a.prop", folder / "b.prop")
    with pytest.raises(SrllibError, match=r"b\.prop.*the same proposition.*a\.prop"):
        read_corpus(folder)


def test_a_skeleton_and_its_words(write):
    words = written(SENTENCES, "propbank-release")
    skeleton = re.sub(r"(?m)^(doc\t0\t\d+\t)\S+", r"\1[WORD]", words)
    folder = write(skeleton, "data/a.gold_skel").parent
    filled = write(words, "data/a.gold_conll")
    assert found(read_corpus(folder)) == expected(SENTENCES)
    with pytest.raises(SrllibError, match="the same sentences"):
        read_corpus(filled, write(skeleton, "elsewhere/a.gold_skel"))
