"""What every tagger promises. A test module imports these, and has the fixture `tagger`."""

import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from samples import cooking, labels

import srllib
from srllib import Element, Frame, FrameSentence, SrllibError
from srllib.corpus.splits import Inventory, Split
from srllib.experiments import saved

GOLD = list(cooking(1, 20))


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


def test_a_model_holds_only_arrays_and_json(tagger, tmp_path):
    tagger.save(tmp_path / "model")
    names = zipfile.ZipFile(tmp_path / "model").namelist()
    assert {Path(name).suffix for name in names} == {".json", ".npy"}


def test_a_later_notebook_loads_only_the_tagger_that_it_would_have_trained(tagger, tmp_path):
    def split(**changes):
        parts = {"train": list(cooking(0, 20)), "dev": list(cooking(1, 5)), "exemplars": []}
        return Split("mine", Inventory(), (parts | changes).get)

    def is_loaded(tagger, split):
        return saved.load_if_saved(tagger, split, prefix).is_fitted

    fresh, prefix = replace(tagger), str(tmp_path / "out" / "quick")
    assert not is_loaded(fresh, split())
    fitted, asked = saved.fit_and_save(fresh, split(), prefix), srllib.questions(GOLD, "A")
    assert saved.load_if_saved(fresh, split(), prefix).predict(asked) == fitted.predict(asked)

    edited = split()
    edited.train[-1].frames[0].elements[0].role = "Other"
    assert not is_loaded(fresh, edited) and not is_loaded(fresh, split(dev=[]))
    assert not is_loaded(replace(fresh, threshold=0.6), split())
    assert not is_loaded(type("Mine", (type(fresh),), {})(**fresh.settings()), split())
    tagger.save(next(tmp_path.glob("out/*.model")))
    assert not is_loaded(fresh, split())
