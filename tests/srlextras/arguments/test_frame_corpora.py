"""Frame-annotated sentences as a corpus."""

from dataclasses import replace

import pandas as pd
import pytest
from samples import found

import srllib
from srlextras.formats.write_back import write_back
from srllib import Element, Frame, FrameSentence, SrllibError, read_corpus


def framed(text, *frames):
    """Each frame is (target, lexical unit, {role: phrase})."""

    def span(phrase):
        return text.index(phrase), text.index(phrase) + len(phrase)

    return FrameSentence(
        text,
        [
            Frame((span(target),), "F", lu, [Element(*span(p), role) for role, p in roles.items()])
            for target, lu, roles in frames
        ],
    )


SENTENCES = [
    framed(
        "The old sailor tied the boat to a post.",
        ("tied", "tie.v", {"Agent": "The old sailor", "Item": "the boat", "Goal": "to a post"}),
        ("boat", "boat.n", {"Vehicle": "boat"}),
    ),
    FrameSentence("Nobody annotated this.", []),
    framed(
        "The rope was given up by the crew.",
        ("given up", "give up.v", {"Theme": "The rope", "Donor": "by the crew", "Means": "given"}),
    ),
    framed("She buttered the bread.", ("buttered", None, {"Agent": "She"}), ("bread", None, {})),
]
ROLES = [
    *((1, 3, "tie", "sailor", "Agent"), (1, 6, "tie", "boat", "Item")),
    *((1, 9, "tie", "post", "Goal"), (3, 2, "give", "rope", "Theme")),
    *((3, 8, "give", "crew", "Donor"), (4, 1, "butter", "She", "Agent")),
]


def test_an_elements_head_is_the_argument_and_its_role_is_gold(caplog):
    corpus = read_corpus(SENTENCES)
    assert found(corpus) == ROLES and corpus.has_gold and not caplog.text
    assert corpus.arguments["deprel"].tolist()[2:5] == ["obl", "nsubj:pass", "obl:agent"]
    assert corpus.predicates["passive"].tolist() == [False, True, False]
    assert corpus.notes == [
        "Left out 2 frame(s) whose target is no verb.",
        "Left out 1 element(s) that are the verb itself.",
    ]


@pytest.mark.parametrize("options", [{}, {"arguments": "given"}])
def test_a_file_of_frames_gives_the_same(options, tmp_path):
    srllib.write_frames(SENTENCES, tmp_path / "frames.jsonl")
    corpus = read_corpus(tmp_path / "frames.jsonl", **options)
    assert found(corpus) == ROLES
    write_back(corpus, corpus.gold, tmp_path / "out.conllu")
    assert found(read_corpus(tmp_path / "out.conllu")) == ROLES


def test_roles_change_nothing_but_the_gold_and_the_checksum():
    def renamed(frame):
        return replace(frame, elements=[replace(e, role=e.role[::-1]) for e in frame.elements])

    ours = read_corpus(SENTENCES)
    theirs = read_corpus(replace(s, frames=list(map(renamed, s.frames))) for s in SENTENCES)
    assert theirs.gold[0] == "tnegA" and ours.checksum != theirs.checksum
    for table in ("sentences", "tokens", "predicates", "links"):
        pd.testing.assert_frame_equal(getattr(ours, table), getattr(theirs, table))


def test_found_arguments_are_scored_against_the_elements():
    scores = srllib.score_arguments(read_corpus(SENTENCES, arguments="find"))
    assert (scores["recall"], scores["precision"]) == pytest.approx((100, 600 / 7))  # and "bread"


def test_no_annotation_is_lost_in_silence(tmp_path, caplog):
    srllib.write_frames(SENTENCES, tmp_path / "frames.jsonl")
    with pytest.raises(SrllibError, match="has frames"):
        read_corpus(tmp_path / "frames.jsonl", text_column="text")
    target = FrameSentence("She left.", [Frame(((4, 8),))])
    assert found(read_corpus([*SENTENCES, target, FrameSentence("", [])])) == ROLES
    assert "1 frame(s) that give no target or no list of elements" in caplog.text
    assert not read_corpus(target).has_gold and "read as text" in caplog.text
    with pytest.raises(SrllibError, match="sentence 5: offsets outside"):
        read_corpus([*SENTENCES, replace(target, text="She")])
