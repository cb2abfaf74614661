"""A damaged corpus may pass for text, or for a treebank whose arguments are to be found."""

import random

import pytest
from corpus_files import POINTERS, TREES
from samples import LAYOUTS, clauses, written

from srllib import SrllibError, read_corpus

pytestmark = pytest.mark.usefixtures("empty_cache")
SENTENCES = list(clauses(1, 12))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_must_be_named(encoding, write):
    path = write(written(SENTENCES, "up").replace("today", "café").encode(encoding))
    with pytest.raises(SrllibError, match="--encoding"):
        read_corpus(path)
    assert "café" in set(read_corpus(path, encoding=encoding).arguments["word"])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_mutated_file_gives_a_corpus_or_our_error(layout, write):
    rng, refused = random.Random(0), 0
    for _ in range(25):
        text = list(written(SENTENCES[:3], layout))
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text))
            text[at : at + rng.choice([0, 1, 9])] = rng.choice(["", *"\t\n()*_-9²#Y", "\n\n"])
        try:
            assert len(read_corpus(write("".join(text)))) > 0
        except SrllibError as error:
            refused += 1
            assert error.file and error.advice
    assert 0 < refused < 25


def test_mutations_give_a_corpus_or_our_error(write):
    rng, refused = random.Random(0), 0
    for _ in range(60):
        texts = [list(TREES), list(POINTERS)]
        text = rng.choice(texts)
        text[rng.randrange(len(text))] = rng.choice(["", *"()\n 9:*-"])
        try:
            read_corpus(write("".join(texts[0]), "one.mrg"), write("".join(texts[1]), "prop.txt"))
        except SrllibError:
            refused += 1
    assert 0 < refused < 60
