import pytest
from corpus_files import POINTERS, TREES
from samples import found

from srllib import SrllibError, read_corpus

pytestmark = pytest.mark.usefixtures("empty_cache")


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


def test_a_pointer_to_no_node(write):
    with pytest.raises(SrllibError, match="no node") as caught:
        read_corpus(write(TREES, "one.mrg"), write(POINTERS.replace("2:1*", "2:9*"), "prop.txt"))
    assert (caught.value.line, caught.value.value) == (2, "2:9")


def test_the_sample_has_every_instance(wsj):
    assert len(wsj.predicates) == 9353
