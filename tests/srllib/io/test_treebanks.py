"""Corpora whose syntax comes without roles."""

import pytest
from corpus_files import STANDOFF, TREEBANK, tabbed
from samples import found

from srllib import SrllibError, read_corpus
from srllib.io.treebanks.builder import Builder
from srllib.io.treebanks.files import find_files

pytestmark = pytest.mark.usefixtures("empty_cache")


def sentences_of(path):
    (part,) = Builder("", find_files(str(path)), None, "utf-8", (), False, None, 1).parts
    return list(part.sentences.values())


def test_ranges_empty_nodes_and_spaces(write):
    sentences = sentences_of(write(TREEBANK))
    texts = [
        "".join(w + " " * s for w, s in zip(x.words, x.spaces, strict=True)) for x in sentences
    ]
    assert texts == ["New York won't. ", "Vino de el mar "]
    assert (sentences[0].heads, sentences[0].lemma(1)) == ([1, -1, 1, 1], "wo")


@pytest.mark.parametrize(
    "text",
    [
        "1 Ice ice NN NN _ 2 SBJ _ _\n2 melts melt VB VBZ _ 0 ROOT _ _",
        "1 Ice ice NN NN _ 2 SBJ 2 SBJ\n2 melts melt VB VBZ _ 0 ROOT 0 ROOT",
        "1 Ice ice NN NN _ 2 SBJ\n2 melts melt VB VBZ _ 0 ROOT",
        "1 Ice ice NN NN Ice ice NN 2 SBJ\n2 melts melt VBZ VBZ melts melt VBZ 0 ROOT",
        "1 Ice _ ice _ NN _ _ _ 2 _ SBJ\n2 melts _ melt _ VBZ _ _ _ 0 _ ROOT",
        "# global.columns = ID FORM XPOS HEAD DEPREL\n1 Ice NN 2 SBJ\n2 melts VBZ 0 ROOT",
        "(ROOT\n  (S (NP (NN Ice))\n     (VP (VBZ melts))))",
    ],
    ids=["X", "X with PHEAD", "X, eight columns", "2008", "2009", "Plus", "trees"],
)
def test_penn_syntax_without_roles(text, write):
    (sentence,) = sentences_of(write(text))
    assert (sentence.tags, sentence.universal_tags) == (["NN", "VBZ"], ["_", "_"])
    assert (sentence.heads, sentence.relations[0], sentence.predicates) == ([1, -1], "SBJ", [])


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
