import itertools

import pytest
import spacy
from samples import cooking, labels

import srllib
from srlextras.full.atoms import Text
from srlextras.full.syntax import analyse
from srlextras.full.unit_index import UnitIndex
from srllib import Frame, FrameSentence, FullTagger, SrllibError
from srllib.corpus.splits import Inventory

AWKWARD = (
    "🎂 Zoë said “hello”.  She baked\r\nthe   cake yesterday.\n\n\n<p>*x*</p>\n\n!!! ... ???\n\n"
)
AWKWARD += (
    "No verb here.\n\n" + "very " * 300 + "long.\n\n" + "!" * 30_000 + "\n\nHe painted the wall."
)


def test_from_text_to_frames(full_tagger):
    gold = list(cooking(2, 10))
    assert labels(full_tagger.predict(srllib.questions(gold, "text"))) == labels(gold)


def test_offsets_point_at_the_users_characters(full_tagger):
    result = srllib.tag(["", AWKWARD], full_tagger)
    for sentence in result:
        assert sentence.extra["document"] == 1
        assert AWKWARD[sentence.extra["start"] :].startswith(sentence.text)
    assert "".join("".join(s.text for s in result).split()) == "".join(AWKWARD.split())
    table = result.to_pandas()
    assert list(table["text"]) == ["She", "the   cake", "yesterday", "He", "the wall"]
    assert sum(sentence.frames == [] for sentence in result) == len(result) - 2


def test_no_frame_at_all_is_explained(full_tagger, caplog):
    assert srllib.tag("Ganz ohne Rahmen.", full_tagger)[0].frames == []
    assert "not English" in caplog.text


def test_a_word_outside_the_lexicon_gets_a_frame(full_tagger):
    (sentence,) = full_tagger.predict(
        [FrameSentence("She roasted the cake .", [Frame(((4, 11),))])]
    )
    frame = sentence.frames[0]
    assert frame.name in ("Baking", "Decorating") and frame.lu is None
    assert [(e.start, e.end) for e in frame.elements] == [(0, 3), (12, 20)]


def test_units_in_one_piece_and_in_several():
    units = {"A": ["give up.v", "hot dog.n", "can't stand.v", "bank_((river)).n"]}
    index = UnitIndex(Inventory({"A": {}}, units), [])
    texts = ["She gave the hot dogs up.", "I can't stand banks.", "He gave it to me up there."]
    text = Text(analyse(list(map(FrameSentence, texts)), "en_core_web_sm", None))
    assert [
        [" ".join(text.string("word", token) for token in match) for match in dict.fromkeys(found)]
        for found in (index.matches(text, n) for n in range(3))
    ] == [["gave up", "hot dogs"], ["ca n't stand", "banks"], []]


def test_on_framenet_threads_change_nothing_and_spans_never_overlap(framenet):
    split = framenet.split("senseval", ["Attaching", "Theft"])
    asked = srllib.questions(split.dev, "A")
    one, two = (FullTagger(encoder="none", jobs=n).fit(split).predict(asked) for n in (1, 2))
    assert one == two
    assert srllib.score_frames(split.dev, one).loc["exact span and role", "f1"] > 60
    for frame in (frame for sentence in one for frame in sentence.frames):
        assert all(a.end <= b.start for a, b in itertools.pairwise(frame.elements))


def test_the_spacy_component(full_tagger, tmp_path):
    full_tagger.save(tmp_path / "model")
    nlp = spacy.blank("en")
    nlp.add_pipe("srllib", config={"model": str(tmp_path / "model")})
    doc = nlp("It rained. She baked the pie.")
    (frame,) = doc._.frames
    spans = [doc.char_span(e["start"], e["end"]).text for e in frame["elements"]]
    assert (frame["frame"], spans) == ("Baking", ["She", "the pie"])
    assert doc.to_bytes()


@pytest.mark.parametrize(
    ("setting", "advice"), [("pipeline", "no spaCy pipeline"), ("encoder", "hold")]
)
def test_a_missing_model_says_how_to_get_it(setting, advice, tmp_path):
    with pytest.raises(SrllibError, match=advice):
        FullTagger(**{"encoder": "none", setting: tmp_path}).fit(list(cooking(0, 3)))
