import tarfile

import pytest
from corpus_files import SAVED
from samples import PAPER_LAYOUTS, clauses, expected, found, written

from srllib import SrllibError, read_corpus

pytestmark = pytest.mark.usefixtures("empty_cache", "no_layout_plugins")
SENTENCES = list(clauses(1, 12))


@pytest.mark.parametrize("layout", PAPER_LAYOUTS)
@pytest.mark.parametrize("seed", range(3))
def test_what_is_written_is_read_back(layout, seed, write):
    sentences = list(clauses(seed, 20))
    assert found(read_corpus(write(written(sentences, layout)))) == expected(sentences)


@pytest.mark.parametrize("layout", PAPER_LAYOUTS)
@pytest.mark.parametrize("way", SAVED)
def test_ways_of_saving_change_nothing(layout, way, write):
    assert found(read_corpus(write(SAVED[way](written(SENTENCES, layout))))) == expected(SENTENCES)


def up(*rows):
    """Rows of "id word UPOS head relation flag label…" in the layout of Universal Propositions."""
    lines = []
    for i, word, upos, head, relation, flag, *labels in map(str.split, rows):
        sense = f"{word}.01" if flag == "Y" else "_"
        lines.append(
            "\t".join([i, word, word, upos, "_", "_", head, relation, flag, sense, *labels])
        )
    return "\n".join(lines) + "\n\n"


GOOD = up("1 Kim NOUN 2 nsubj _ A0", "2 runs VERB 0 root Y _")


def test_valid_oddities(write):
    no_predicate = up("1 Hello INTJ 0 root _")
    first_token = up("1 eat VERB 0 root Y _", "2 it PRON 1 obj _ A1")
    no_argument = up("1 rains VERB 0 root Y _")
    ranged = up(
        "1-2 del _ _ _ _ _", "1 de ADP 3 obl _ R-A0", "2 el DET 3 obj _ A2", "3 va VERB 0 root Y _"
    )
    corpus = read_corpus(write(no_predicate + first_token + no_argument + ranged))
    assert found(corpus) == [(2, 2, "eat", "it", "A1"), (4, 2, "va", "el", "A2")]
    assert len(corpus.predicates) == 3


@pytest.mark.parametrize(
    ("rows", "line", "cause"),
    [
        (["1 a NOUN 2 nsubj _ A0 A1", "2 b VERB 0 root Y _ _"], 4, "argument columns"),
        (["1 a VERB 2 nsubj Y A0", "2 b VERB 0 root Y _"], 4, "argument columns"),
        (["1 a NOUN 2 nsubj _ A0", "2 b VERB 0 root Y"], 5, "columns where"),
        (["1 a NOUN 7 nsubj _ A0", "2 b VERB 0 root Y _"], 4, "out of range"),
        (["1 a NOUN 2 nsubj _ A0", "2 b VERB 1 root Y _"], 4, "cycle"),
        (["1-9 a _ _ _ _ _", "1 a NOUN 2 nsubj _ A0", "2 b VERB 0 root Y _"], 4, "broken range"),
    ],
)
def test_a_bad_sentence_is_placed_or_counted(rows, line, cause, write, caplog):
    path = write(GOOD + up(*rows) + GOOD)
    with pytest.raises(SrllibError, match=cause) as caught:
        read_corpus(path)
    assert (caught.value.file, caught.value.line) == (str(path), line)
    for _ in ("read", "cached"):
        caplog.clear()
        assert list(read_corpus(path, skip_bad=True).arguments["sentence"]) == [1, 3]
        assert "Left out 1 bad sentence" in caplog.text and cause in caplog.text


BRACKETS = """\
d 0 0 The    DT  (TOP(S(NP(NP* -    -       (ARG0*
d 0 1 man    NN  *)            -    -       *)
d 0 2 who    WP  (WHNP*))      -    -       (R-ARG0*)
d 0 3 gave   VBD (VP*          give give.01 (V*)
d 0 4 books  NNS (NP(NP*)      -    -       (ARG1*
d 0 5 today  NN  (NP*))        -    -       (ARGM-TMP*))
d 0 6 away   RB  (ADVP*))))    -    -       (C-ARG1*)
"""


def test_continued_referring_and_nested_arguments(write):
    rows = [row[3:] for row in found(read_corpus(write(BRACKETS)))]
    assert rows == [("man", "ARG0"), ("books", "ARG1"), ("today", "ARGM-TMP")]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("(C-ARG1*)", "(C-ARG1*", "unclosed bracket"), ("away", "[WORD]", "don't line up")],
)
def test_bad_brackets_and_half_filled_skeletons(old, new, cause, write):
    with pytest.raises(SrllibError, match=cause) as caught:
        read_corpus(write(BRACKETS.replace(old, new)))
    assert caught.value.line == 7


def test_conll2008_reads_the_split_forms(write):
    text = """\
1 Half-baked half-baked JJ JJ Half half RB 3 ADV _ AM-MNR
2 _ _ _ _ - - HYPH 1 HYPH _ _
3 _ _ _ _ baked bake VBN 4 NMOD bake.01 _
4 ideas idea NNS NNS ideas idea NNS 0 ROOT _ A1
"""
    corpus = read_corpus(write(text))
    assert found(corpus) == [(1, 1, "bake", "Half", "AM-MNR"), (1, 4, "bake", "ideas", "A1")]


@pytest.mark.parametrize("text", ["", "\n \n", "Just a line of plain text.\nAnd another one.\n"])
def test_a_file_that_is_no_corpus(text, write):
    with pytest.raises(SrllibError) as caught:
        read_corpus(write(text), arguments="given")
    assert caught.value.file.endswith("corpus.txt")


def test_folders_archives_and_repeats(write, tmp_path, caplog):
    (tmp_path / "data").mkdir()
    with pytest.raises(SrllibError, match="empty"):
        read_corpus(tmp_path / "data")
    first = write(GOOD, "data/a/b/one")
    write(GOOD * 2, "data/two")
    write("Notes on the corpus.", "data/README")
    assert len(read_corpus(tmp_path / "data", first)) == 3
    assert "given twice" in caplog.text and "README" in caplog.text
    with tarfile.open(tmp_path / "data.tar.xz", "w:xz") as archive:
        archive.add(tmp_path / "data", "data")
    assert len(read_corpus(tmp_path / "data.tar.xz")) == 3
    with pytest.raises(SrllibError, match="cannot unpack"):
        read_corpus(write((tmp_path / "data.tar.xz").read_bytes()[:99], "cut.tar.xz"))


def test_no_verb_lists_the_tags(write):
    path = write(GOOD.replace("VERB", "ZEIT"))
    with pytest.raises(SrllibError, match=r"ZEIT.*--verb-tags"):
        read_corpus(path)
    assert len(read_corpus(path, verb_tags=["ZE"])) == 1


@pytest.mark.parametrize(
    "text",
    [
        "x" * 1_000_001,
        up(*(f"{i} a NOUN 0 root _" for i in range(1, 2002))),
        up(*(f"{i} a NOUN {i - 1} dep _" for i in range(1, 302))),
    ],
    ids=["line", "tokens", "depth"],
)
def test_limits(text, write):
    with pytest.raises(SrllibError, match="past the limit"):
        read_corpus(write(text), arguments="given")


def test_a_changed_file_is_read_again(write):
    assert found(read_corpus(write(GOOD)))[0][3] == "Kim"
    assert found(read_corpus(write(GOOD.replace("Kim", "Sam"))))[0][3] == "Sam"


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("conll2008_trial.conll", 5),
        ("conll2009_english_trial.txt", 98),
        ("conll2009_german_trial_head.txt", 36),
        ("ewt_propbank3.gold_conll", 1246),
    ],
)
def test_real_samples(name, count, shared_data):
    assert len(read_corpus(shared_data / "formats" / name)) == count
