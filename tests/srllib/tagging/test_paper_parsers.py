"""The parser as a setting, and the phrases that are derived from spaCy's parse."""

import random
from dataclasses import replace

import pytest
from samples import cooking, labels

import srllib
from srllib import Frame, FrameSentence, PaperTagger, SrllibError
from srllib.corpus.trees import parse_tree
from srllib.io.parsers import constituency_trees as parsing
from srllib.io.parsers.phrase_structure import bracketed

UNPARSED = [replace(sentence, tree=None) for sentence in cooking(0, 40)]


def tree_of(parse):
    """From words written as word/tag/head/relation."""
    words, tags, heads, relations = zip(*(word.split("/") for word in parse.split()), strict=True)
    return bracketed(words, tags, list(map(int, heads)), relations)


@pytest.mark.parametrize(
    ("parse", "tree"),
    [
        (
            "It/PRP/2/nsubjpass was/VBD/2/auxpass tied/VBN/2/ROOT with/IN/2/prep rope/NN/3/pobj",
            "(S (NP (PRP It)) (VP (VBD was) (VP (VBN tied) (PP (IN with) (NP (NN rope))))))",
        ),
        (
            "He/PRP/1/nsubj sat/VBD/1/ROOT and/CC/1/cc ate/VBD/1/conj ././1/punct",
            "(S (S (NP (PRP He)) (VP (VP (VBD sat)) (CC and) (VP (VBD ate)))) (. .))",
        ),
        (
            "men/NNS/0/ROOT of/IN/0/prep Kent/NNP/1/pobj who/WP/4/nsubj left/VBD/0/relcl",
            "(NP (NP (NP (NNS men)) (PP (IN of) (NP (NNP Kent)))) "
            "(SBAR (WHNP (WP who)) (S (VP (VBD left)))))",
        ),
        (
            "Al/NNP/4/poss 's/POS/0/case big/JJ/4/amod toy/NN/4/compound box/NN/4/ROOT",
            "(NP (NP (NNP Al) (POS 's)) (JJ big) (NML (NN toy) (NN box)))",
        ),
    ],
)
def test_phrases_from_dependencies(parse, tree):
    assert tree_of(parse) == f"(S1 {tree})"


def test_any_parse_keeps_its_words_in_order():
    rng = random.Random(0)
    tags = ["VBD", "NN", "JJ", "IN", "WP", "RB", ",", "-LRB-", "MD"]
    relations = ["nsubj", "aux", "conj", "cc", "punct", "mark", "relcl", "amod", "compound", "case"]
    for _ in range(500):
        order = rng.sample(range(size := rng.randint(1, 14)), size)
        heads = {word: rng.choice(order[: max(i, 1)]) for i, word in enumerate(order)}
        words = [f"w{i}" for i in range(size)]
        parse = rng.choices(tags, k=size), map(heads.get, range(size))
        tree = bracketed(words, parse[0], list(parse[1]), rng.choices(relations, k=size))
        assert [leaf.word for leaf in parse_tree(tree).leaves()] == words


def test_the_stand_in_tags_sentences_without_trees_and_is_saved(tmp_path, caplog):
    PaperTagger(parser="spacy", jobs=1).fit(UNPARSED).save(tmp_path / "model")
    tagger = srllib.load_tagger(tmp_path / "model").with_settings(jobs=1)
    assert tagger.parser == "spacy"
    assert labels(tagger.predict(srllib.questions(UNPARSED, "A"))) == labels(UNPARSED)
    odd = ["baked :-) (a)b \u00a0 蛋糕 \n", "baked" + " the" * 2001]
    asked = [FrameSentence(text, [Frame(((0, 5),), "Baking")]) for text in odd]
    assert tagger.predict(asked)[1].frames[0].elements == []
    assert "1 frame(s) got no roles" in caplog.text


def test_the_default_is_spacys_whatever_is_installed(monkeypatch):
    assert PaperTagger().parser == PaperTagger(parser=None).parser == "spacy"
    monkeypatch.setattr(parsing, "find_spec", lambda name: None)
    with pytest.raises(SrllibError, match="Charniak's parser is missing"):
        PaperTagger(parser="charniak").fit(UNPARSED)
    with pytest.raises(SrllibError, match="charniak, spacy"):
        PaperTagger(parser="stanford")
