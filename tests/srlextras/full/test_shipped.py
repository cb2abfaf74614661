import subprocess
import sys

import pytest
from samples import cooking

import srllib
from srlextras.full import shipped


@pytest.fixture(scope="module")
def tagger():
    return srllib.load_tagger()


def frames_of(text, tagger):
    (sentence,) = tagger.predict([srllib.FrameSentence(text)], cache=False)
    return {
        text[slice(*f.target[0])]: (f.name, {e.role: text[e.start : e.end] for e in f.elements})
        for f in sentence.frames
    }


def test_the_file_is_small():
    assert shipped.FILE.stat().st_size <= 15_000_000


@pytest.mark.parametrize(
    ("text", "word", "frame", "filler"),
    [
        ("The driver left the town.", "left", "Departing", "the town"),
        ("The boy threw a stone and broke the window.", "threw", "Cause_motion", "a stone"),
        ("The boy threw a stone and broke the window.", "broke", "Cause_to_fragment", "The boy"),
        ("The company ﬁred the driver.", "ﬁred", "Firing", "the driver"),
        ("She bought a “café”.", "bought", "Commerce_buy", "a “café”"),
        ("The board turned the offer down.", "turned", "Respond_to_proposal", "the offer"),
    ],
)
def test_plain_verbs_get_their_frames(text, word, frame, filler, tagger):
    name, elements = frames_of(text, tagger)[word]
    assert name == frame and filler in elements.values()


def test_a_stranded_preposition_gives_its_role_away(tagger):
    _, elements = frames_of("Lost keys were searched for.", tagger)["searched"]
    assert elements == {"Phenomenon": "Lost keys"}


def test_a_name_gets_no_frame_but_a_day_does(tagger):
    found = frames_of("Mr Winter came on Monday.", tagger)
    assert "Winter" not in found and "Monday" in found


def test_another_spacy_model_is_warned_of(tagger, caplog):
    other = tagger.with_settings()
    other.trained_with_ = tagger.trained_with_ | {"pipeline": "en_core_web_sm 0.0.1"}
    frames_of("She left.", other)
    assert "trained with the spaCy model en_core_web_sm 0.0.1" in caplog.text


@pytest.mark.slow
def test_its_score_on_the_test_documents(tagger, framenet):
    split = framenet.split("fulltext")
    answers = tagger.predict(srllib.questions(split.test, "A"))
    assert srllib.score_frames(split.test, answers, split.inventory).loc["SemEval", "f1"] >= 73.5


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's count of memory")
def test_the_longest_sentences_fit_in_two_gigabytes():
    # ru_maxrss would count the memory of this process too, which a child inherits.
    code = """import srllib
text = "the man sold a farm and " * 333
verbs = [srllib.Frame(((start, start + 4),)) for start in range(8, len(text), 24 * 16)]
answers = srllib.load_tagger().predict([srllib.FrameSentence(text, verbs)] * 4, cache=False)
assert answers[3].frames[-1].elements
print(open("/proc/self/status").read().partition("VmHWM:")[2].split()[0])"""
    assert int(subprocess.check_output([sys.executable, "-c", code])) < 2_000_000


def test_a_model_that_knows_a_name_with_outer_spaces_still_answers():
    sentences = list(cooking(0, 20))
    for frame in (frame for sentence in sentences for frame in sentence.frames):
        frame.name += " "
    old = srllib.FullTagger(encoder="none", jobs=1).fit(sentences)
    for test in ("A", "text"):
        answers = old.predict(srllib.questions(sentences, test))
        assert [len(f.elements) for s in answers for f in s.frames] == [
            len(f.elements) for s in sentences for f in s.frames
        ]


def test_a_first_short_text_imports_no_compiler():
    code = (
        "import sys, srllib; assert srllib.tag('She ran.')[0].frames; print('numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
