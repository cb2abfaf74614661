import random

import pytest
from samples import found

from srlextras.formats.write_back import write_back
from srllib import SrllibError, read_corpus

pytestmark = pytest.mark.usefixtures("empty_cache")

TREES = """\
( (S (NP-SBJ-1 (DT The) (NN vase))
     (VP (VBD was) (VP (VBN broken) (NP (-NONE- *-1))
         (PP (IN by) (NP-LGS (NNP Kim))) (NP-TMP (NN today))))) )
( (NP (NP (DT the) (NN dog))
      (SBAR (WHNP-2 (WDT that)) (S (NP-SBJ (-NONE- *T*-2)) (VP (VBD barked))))) )
"""
POINTERS = """\
wsj/00/one.mrg 0 3 gold break.01 p---p 3:0-rel 0:1*4:0-ARG1 5:1-ARG0-by 7:1-ARGM-TMP
wsj/00/one.mrg 1 4 gold bark.01 vp--a 2:1*0:1*3:0-ARG0 4:0-rel
"""


def test_traces_function_tags_and_voice(write):
    corpus = read_corpus(write(TREES, "one.mrg"), write(POINTERS, "prop.txt"))
    assert [row[2:] for row in found(corpus)] == [
        ("break", "vase", "ARG1"),
        ("break", "by", "ARG0"),
        ("break", "today", "ARGM-TMP"),
        ("bark", "dog", "ARG0"),
    ]
    assert list(corpus.arguments["deprel"][:3]) == ["SBJ", "LGS", "TMP"]
    assert list(corpus.predicates["passive"]) == [True, False]


def test_write_back(write, tmp_path):
    corpus = read_corpus(write(TREES, "one.mrg"), write(POINTERS, "prop.txt"))
    write_back(corpus, ["a", "b", "c", "d"], tmp_path / "out")
    assert (tmp_path / "out").read_text().split()[7:10] == ["0:1*4:0-a", "5:1-b", "7:1-c"]


def test_a_pointer_to_no_node(write):
    with pytest.raises(SrllibError, match="no node") as caught:
        read_corpus(write(TREES, "one.mrg"), write(POINTERS.replace("2:1*", "2:9*"), "prop.txt"))
    assert (caught.value.line, caught.value.value) == (2, "2:9")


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


def test_the_sample_has_every_instance(wsj):
    assert len(wsj.predicates) == 9353
