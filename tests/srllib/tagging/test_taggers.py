"""What both taggers promise."""

from dataclasses import replace

import pytest
from samples import cooking, labels

import srllib
from srllib import Element, Frame, FrameSentence, SrllibError

GOLD = list(cooking(1, 20))


@pytest.fixture(params=["paper_tagger", "full_tagger"])
def tagger(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize("test", "AB")
def test_it_learns_frames_of_our_own(tagger, test):
    asked = srllib.questions(GOLD, test)
    answers = tagger.predict(asked, cache=False)
    assert labels(answers) == labels(GOLD)
    assert all(0.5 < e.probability <= 1 for s in answers for e in s.frames[0].elements)
    assert asked == srllib.questions(GOLD, test)


def test_what_is_given_is_kept(tagger):
    sentence = next(s for s in GOLD if s.frames[0].name == "Baking")
    first, second, *_ = sentence.frames[0].elements
    given = [replace(second, role=None, extra={"mine": 1}), replace(first, role="Time")]
    frames = [replace(sentence.frames[0], elements=own) for own in (given, [])]
    (answer,) = tagger.predict([replace(sentence, frames=frames, extra={"id": 3})], cache=False)
    dish, time = answer.frames[0].elements
    assert (dish.role, dish.extra, time) == ("Dish", {"mine": 1}, given[1])
    assert (answer.frames[1].elements, answer.extra) == ([], {"id": 3})


def test_a_loaded_model_predicts_as_before(tagger, tmp_path):
    tagger.save(tmp_path / "model")
    asked = srllib.questions(GOLD, "A")
    assert srllib.load_tagger(tmp_path / "model").predict(asked) == tagger.predict(asked)


@pytest.mark.parametrize(
    ("frame", "role", "nearest"), [("Bakeing", "Cook", "'Baking'"), ("Baking", "Cok", "'Cook'")]
)
def test_unknown_names_get_suggestions(tagger, frame, role, nearest):
    sentence = FrameSentence("She baked", [Frame(((4, 9),), frame, None, [Element(0, 3, role)])])
    with pytest.raises(SrllibError, match=f"Did you mean {nearest}"):
        tagger.predict([sentence])


def test_nothing_to_tag(tagger):
    assert tagger.predict([]) == []
    assert tagger.predict([FrameSentence("", [])])[0].frames == []


def test_explanations_favour_the_chosen_role(tagger):
    (sentence,) = tagger.predict(srllib.questions(GOLD[:1], "A"))
    frame = sentence.frames[0]
    table = tagger.explain(sentence, frame, frame.elements[0])
    assert table["weight"].is_monotonic_decreasing and table["weight"].sum() > 1
    assert table["value"].str.contains("before").any()


def test_training_needs_whole_annotations(tagger):
    with pytest.raises(SrllibError, match="'role'"):
        replace(tagger).fit(srllib.questions(GOLD, "B"))
