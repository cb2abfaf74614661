"""Voice in both parsers' trees. The sentences are made up and model-labelled; * marks the verb."""

import re

import pytest

from srllib import Frame, FrameSentence
from srllib.corpus.sentences import ROOT, Sentence
from srllib.corpus.voice import is_passive
from srllib.io.parsers.constituency_trees import parses
from srllib.tagging.features import describe

ACTIVE = """
    He's *tied the boat.
    He’s *tied the boat to a post.
    She's already *tied it.
    He's *tied up the boat.
    He'd *tied the boat.
    She's *said that he left.
    He's *gone home.
    He's *decided to leave.
    He's never *stolen anything.
    Has he *tied the boat?
    Has the man *tied the boat?
    Did he *tie the boat?
    Who *tied the boat?
    He *tied the boat.
    He is *tying the boat.
    He has rowed home and *tied the boat.
    He was tired and *tied the boat.
    All he did was *tie the boat.
    Having *tied the boat, he left.
    He got to *tie the boat.
    John's brother *tied the boat.
    What has he *stolen?
    What's he *stolen?
    The boat that he's *tied is mine.
"""
PASSIVE = """
    Was the boat *tied?
    Was the boat *tied to the post?
    Why wasn't the old boat *tied up?
    Is it *tied?
    Where were the jewels *stolen?
    Has the boat been *tied?
    It's *tied to the post.
    It’s *tied.
    It's been *tied.
    He's *expected to leave.
    The price *agreed by both sides was high.
    It's *washed every day.
    It's *said that he left.
    They're *tied together.
    The boat was *tied.
    The boat was very often *tied there.
    The boat was, of course, *tied to the post.
    The boat was at once *tied up.
    He was gagged and *tied.
    He was seized, gagged and *tied to a chair.
    The boat was pulled ashore and then *tied to a post.
    The boat got *tied to a post.
    He's got *robbed.
    Did it get *stolen?
    The boat *tied to the post sank.
    I saw a boat *tied to a post.
    *Tied to a post, the boat was safe.
    He has arrived, *tied to a chair.
    He had the boat *tied to a post.
    He was *given a book.
    The boat is being *tied.
    It will be *cut tomorrow.
    The boat *tied by Ann sank.
"""


def voices(lines, parser, rule="tree"):
    sentences = []
    for line in map(str.strip, lines.strip().splitlines()):
        start, end = re.search(r"\*\w+", line).span()
        sentences.append(
            FrameSentence(line.replace("*", ""), [Frame(((start, end - 1),), "F", "x.v")])
        )
    for sentence, parse in zip(
        sentences, parses(sentences, parser, 4, "en_core_web_sm", 1), strict=True
    ):
        (frame,) = sentence.frames
        yield sentence.text, describe(parse, frame, parse.segments(frame.target), rule)[0]["voice"]


@pytest.mark.parametrize("parser", ["spacy", "charniak"])
@pytest.mark.parametrize(
    ("lines", "right"), [(ACTIVE, "active"), (PASSIVE, "passive")], ids=["active", "passive"]
)
def test_voice(parser, lines, right):
    if parser == "charniak":
        pytest.importorskip("bllipparser", reason="Charniak's parser needs a compiler")
    assert [text for text, voice in voices(lines, parser) if voice != right] == []


def test_the_rule_of_earlier_models_reads_only_the_words_before_the_verb():
    lines = "He's *tied the boat.\nWas the boat *tied?\nIt was not *tied."
    assert [voice for _, voice in voices(lines, "spacy", "words")] == [
        "passive",
        "active",
        "passive",
    ]


@pytest.mark.parametrize(
    ("verb", "relation", "passive"),
    [("tied", "OBJ", False), ("tied", "LOC", True), ("gone", "LOC", False)],
)
def test_s_in_a_penn_dependency_tree(verb, relation, passive):
    words, blank = ["He", "'s", verb, "that"], ["_"] * 4
    sentence = Sentence(
        words=words,
        lemmas=words,
        tags=["PRP", "VBZ", "VBN", "DT"],
        universal_tags=blank,
        features=blank,
        heads=[1, ROOT, 1, 2],
        relations=["SBJ", "ROOT", "VC", relation],
    )
    assert is_passive(sentence, 2) is passive
