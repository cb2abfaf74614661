"""Corpora whose syntax comes without roles."""

import pytest
from corpus_files import TREEBANK

from srllib.io.treebanks.builder import Builder
from srllib.io.treebanks.files import find_files

pytestmark = pytest.mark.usefixtures("empty_cache", "no_layout_plugins")


def sentences_of(path):
    (part,) = Builder("", find_files(str(path)), None, "utf-8", (), False, None, 1).parts
    return list(part.sentences.values())


def test_ranges_empty_nodes_and_spaces(write):
    sentences = sentences_of(write(TREEBANK))
    texts = [
        "".join(w + " " * s for w, s in zip(x.words, x.spaces, strict=True)) for x in sentences
    ]
    assert texts == ["New York won't. ", "Vino de el mar "]
    assert sentences[1].written == ["Vino", "del", "", "mar"]
    assert (sentences[0].heads, sentences[0].lemma(1)) == ([1, -1, 1, 1], "wo")


@pytest.mark.parametrize(
    "text",
    [
        "1 Ice ice NN NN _ 2 SBJ _ _\n2 melts melt VB VBZ _ 0 ROOT _ _",
        "1 Ice ice NN NN _ 2 SBJ 2 SBJ\n2 melts melt VB VBZ _ 0 ROOT 0 ROOT",
        "1 Ice ice NN NN _ 2 SBJ\n2 melts melt VB VBZ _ 0 ROOT",
        "1 Ice ice NN NN Ice ice NN 2 SBJ\n2 melts melt VBZ VBZ melts melt VBZ 0 ROOT",
        "1 Ice _ ice _ NN _ _ _ 2 _ SBJ\n2 melts _ melt _ VBZ _ _ _ 0 _ ROOT",
        "(ROOT\n  (S (NP (NN Ice))\n     (VP (VBZ melts))))",
    ],
    ids=["X", "X with PHEAD", "X, eight columns", "2008", "2009", "trees"],
)
def test_penn_syntax_without_roles(text, write):
    (sentence,) = sentences_of(write(text))
    assert (sentence.tags, sentence.universal_tags) == (["NN", "VBZ"], ["_", "_"])
    assert (sentence.heads, sentence.relations[0], sentence.predicates) == ([1, -1], "SBJ", [])
