import pytest

from srllib import Element, Frame, FrameSentence, SrllibError, score_frames
from srllib.corpus.splits import Inventory
from srllib.tagging.frame_scoring import senseval_extras, sentence_counts
from srllib.tagging.outcomes import reliability

TEXT = "x" * 40
INVENTORY = Inventory({"F": {"A": ["Core", ""], "B": ["Peripheral", ""], "C": ["Core", ""]}})


def sentence(*elements, name="F", **extra):
    frame = Frame(((0, 2),), name, None, [Element(*element) for element in elements])
    return FrameSentence(TEXT, [frame], extra=extra)


def test_a_worked_example():
    gold = [sentence((2, 6, "A"), (10, 20, "B"), (20, 25, "C"))]
    answers = [sentence((2, 6, "A"), (10, 12, "B"), (14, 19, "B"), (20, 25, "B"))]
    table = score_frames(gold, answers, INVENTORY)[["precision", "recall"]]
    assert list(table.loc["overlap"]) == pytest.approx([50, 200 / 3])
    assert list(table.loc["exact span"]) == pytest.approx([50, 200 / 3])
    assert list(table.loc["exact span and role"]) == pytest.approx([25, 100 / 3])
    assert list(table.loc["weighted exact"]) == pytest.approx([40, 40])
    extras = senseval_extras(sentence_counts(gold, answers).sum())
    assert extras == pytest.approx({"overlap": 100 * 1.5 / 4, "attempted": 400 / 3})


def test_touching_spans_and_wrong_frames_earn_nothing():
    gold = [sentence((2, 6, "A"))]
    assert score_frames(gold, [sentence((6, 9, "A"))]).loc["overlap", "f1"] == 0
    f1 = score_frames(gold, [sentence((2, 6, "A"), name="G")])["f1"]
    assert (f1["targets"], f1["frames"], f1["exact span"]) == (100, 0, 0)


def test_answers_on_unannotated_targets_are_ignored():
    answer = sentence()
    answer.frames += [Frame(((4, 6),), "F", None, []), Frame(((8, 9),), "F", None, [])]
    table = score_frames([sentence(unannotated=[[[4, 6]]])], [answer])
    assert list(table.loc["targets"][:2]) == [50, 100]


@pytest.mark.parametrize("answers", [[], [FrameSentence("other", [])]])
def test_the_sentences_must_be_the_same(answers):
    with pytest.raises(SrllibError):
        score_frames([sentence()], answers)


def test_semeval_counts_a_role_of_several_spans_once_and_whole():
    gold = [sentence((2, 6, "A"), (8, 9, "A"), (10, 20, "B"), (20, 25, "C"))]
    table = score_frames(gold, [sentence((2, 6, "A"), (10, 20, "B"))], INVENTORY)
    assert list(table.loc["SemEval"][:2]) == pytest.approx([100 * 0.5 / 1.5, 100 * 0.5 / 2.5])
    assert list(table.loc["weighted exact"][:2]) == pytest.approx([100, 100 * 1.5 / 3.5])


@pytest.mark.parametrize("gold", [sentence((2, 6)), sentence(name=None), FrameSentence(TEXT)])
def test_gold_must_be_complete(gold):
    with pytest.raises(SrllibError, match="gold sentence 1"):
        score_frames([gold], [gold])


def test_reliability_counts_a_frame_on_an_unmarked_word_as_wrong():
    gold = [sentence(unannotated=[[[6, 8]]])]
    marked, unmarked, unjudged = (Frame(((n, n + 2),), "F", None, [], 0.55) for n in (0, 3, 6))
    table = reliability(gold, [FrameSentence(TEXT, [marked, unmarked, unjudged])], "frames")
    assert table.to_numpy().tolist() == [pytest.approx([55, 50, 2])]


def test_scores_by_frame():
    def sentence(role):
        frames = [
            Frame(((0, 1),), "One", elements=[Element(2, 3, "A"), Element(4, 5, role)]),
            Frame(((2, 3),), "Two", elements=[Element(4, 5, "A")]),
        ]
        return [FrameSentence("a b c", frames)]

    table = score_frames(sentence("B"), sentence("C"), by_frame="exact span and role")
    assert table[["f1", "elements"]].to_dict("list") == {"f1": [50, 100], "elements": [2, 1]}
    assert list(table.index) == ["One", "Two"]
