"""Roles in DEPS, CoNLL-2005 with any of its columns, and columns that the user names."""

import pytest
from corpus_files import CASES
from samples import clauses, expected, found, written

from srlextras.formats.write_back import write_back
from srllib import SrllibError, read_corpus

BAKERS = [
    *((1, 1, "sell", "Bakers", "A0"), (1, 3, "sell", "bread", "A1")),
    *((2, 1, "eat", "Mice", "A0"), (2, 3, "eat", "grain", "A1")),
]
NAMED = {
    "prefixed-columns.conllup": "ID,FORM,LEMMA,UPOS,XPOS,FEATS,HEAD,DEPREL,PRED,ARGHEADS",
    "propbank-br.conll": "ID,FORM,LEMMA,XPOS,FEATS,HEAD,DEPREL,PARSE,PRED,ARGS",
}


def test_roles_in_deps(write):
    text = (CASES / "roles-in-deps.conllu").read_text()
    corpus = read_corpus(write(text.replace("2:PBArg_0", "2:nsubj|2:PBArg_0")))
    assert corpus.gold.tolist() == ["ARG0", "ARG1", "ARGM-TMP"] * 2
    assert corpus.arguments["word"].tolist()[:3] == ["Bakers", "bread", "today"]
    with pytest.raises(SrllibError, match="line 3: this names no token"):
        read_corpus(write(text.replace("2:PBArg_1", "9:PBArg_1")))


@pytest.mark.parametrize("absent", [(), (1,), (3, 4), (1, 6), (4,), (1, 3, 4, 6)])
def test_conll_2005_with_any_of_its_columns(absent, write):
    rows = map(str.split, (CASES / "conll2005-all-columns.conll").read_text().splitlines())
    lines = (" ".join(cell for i, cell in enumerate(row) if i not in absent) for row in rows)
    corpus = read_corpus(write("\n".join(lines)))
    assert found(corpus) == BAKERS
    assert corpus.arguments["deprel"].tolist() == ["SBJ", "OBJ"] * 2
    assert set(corpus.arguments["pos"]) == {"NNS", "NN"}


@pytest.mark.parametrize("name", NAMED)
def test_another_layout_needs_its_columns_named(name, write, tmp_path):
    with pytest.raises(SrllibError, match="--columns"):
        read_corpus(CASES / name)
    write((CASES / name).read_text(), f"folder/{name}")
    write("This folder has a corpus of two sentences, and this one line.", "folder/README")
    corpus = read_corpus(tmp_path / "folder", columns=NAMED[name].split(","))
    assert found(corpus) == BAKERS and "README" in corpus.notes[0]
    write_back(corpus, list("wxyz"), tmp_path / "back")
    assert "".join(read_corpus(tmp_path / "back", columns=NAMED[name]).gold) == "wxyz"


@pytest.mark.parametrize(
    ("layout", "order", "columns"),
    [
        ("conll2009", [10, 8, 1, 4, 13, 14], "deprel,head,word,pos,pred,args"),
        ("conll2009", [1, 0, 2, 4, 5, 8, 10, 12, 14], "FORM,ID,LEMMA,XPOS,_,HEAD,DEPREL,PRED,ARGS"),
        ("conll2005", [2, 5, 1, 0, 6], "PARSE,PRED,XPOS,FORM,ARGS"),
    ],
)
def test_columns_in_any_order(layout, order, columns, write):
    sentences = list(clauses(3, 20))
    text = written(sentences, layout, lambda cells, _: [cells[i] for i in order])
    assert found(read_corpus(write(text), columns=columns)) == expected(sentences)


@pytest.mark.parametrize(
    ("columns", "problem"),
    [
        ("ID,FORM,LEMA", "Did you mean 'LEMMA'"),
        ("ID,FORM,LEMMA,XPOS", "needs HEAD"),
        ("ID,FORM,LEMMA,XPOS,FEATS,HEAD,DEPREL,_,PRED,_", "both PRED and its arguments"),
        ("ID,FORM,LEMMA,XPOS,FEATS,HEAD,DEPREL", "line 1: this row has 10 columns"),
        ("ID,FORM,LEMMA,XPOS,HEAD,DEPREL,_,_,PRED,ARGS", "line 1: the head is out of range"),
    ],
)
def test_wrong_names_are_refused(columns, problem, write):
    with pytest.raises(SrllibError, match="empty"):
        read_corpus(write(""), columns=columns)
    with pytest.raises(SrllibError, match=problem):
        read_corpus(CASES / "propbank-br.conll", columns=columns)
