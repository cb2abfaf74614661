"""The annotators' arguments on the parser's syntax."""

import pytest

from srllib import SrllibError, read_corpus

# The tree is flat and wrong, spaCy would part "Tom's", and the lemma is not the parser's.
ROWS = [
    ("Tom's", "Tom", "X", 5, "_", "_"),
    ("bread", "bread", "X", 5, "_", "ARG1"),
    ("was", "be", "X", 5, "_", "_"),
    ("not", "not", "X", 5, "_", "_"),
    ("eaten", "devour", "VERB", 0, "devour.01", "V"),
    ("by", "by", "X", 5, "_", "_"),
    ("dogs", "dog", "X", 5, "_", "ARG0"),
]


def treebank(columns):
    rows = (
        [n, word, lemma, tag, "_", "_", head, "dep" if head else "root", "_", "_", *labels][
            :columns
        ]
        for n, (word, lemma, tag, head, *labels) in enumerate(ROWS, 1)
    )
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def test_the_arguments_stay_and_the_syntax_is_new(write):
    path = write(treebank(12), "a.conllu")
    corpus = read_corpus(path, reparse=True, arguments="given")
    columns = ["argument", "lemma", "voice", "deprel", "pos", "gold"]
    assert corpus.to_pandas()[columns].to_numpy().tolist() == [
        [2, "devour", "passive", "nsubj:pass", "NN", "ARG1"],
        [7, "devour", "passive", "obl:agent", "NNS", "ARG0"],
    ]
    assert corpus.missed is None and len(read_corpus(path, reparse=True)) == 3


def test_there_must_be_arguments_to_keep(write):
    with pytest.raises(SrllibError, match="no verb has an argument"):
        read_corpus(write(treebank(10), "a.conllu"), reparse=True, arguments="given")
