"""A researcher's own templates and atoms."""

import pickle
import re
import zipfile

import cloudpickle
import pytest
from samples import FIXTURES, cooking, labels

import srllib
from srllib import PaperTagger, SrllibError
from srllib.corpus.example import PAPER_SENTENCE
from srllib.tagging import atoms
from srllib.tagging.atoms import atom
from srllib.tagging.sequence_classifier import _hashed

TRAIN, GOLD = list(cooking(0, 40)), list(cooking(1, 10))
ASKED = srllib.questions(GOLD, "A")
STOCK = PaperTagger(parser="spacy")


@pytest.fixture(autouse=True)
def no_atom_is_defined(monkeypatch):
    monkeypatch.setattr(atoms, "_defined", {})


def define_first_word(case=str.lower):
    @atom
    def first_word(segment):
        return case(segment.words[0])

    return first_word


def with_first_word():
    templates = [("first_word", "frame"), ("first_word_-1",)]
    return PaperTagger(parser="spacy", role_templates=templates)


def test_the_templates_decide_the_answers_and_are_saved(tmp_path):
    blind = STOCK.with_settings(role_templates=["frame"]).fit(TRAIN)
    blind.save(tmp_path / "model")
    loaded = srllib.load_tagger(tmp_path / "model")
    assert loaded.role_templates == [("frame",)]
    assert loaded.predict(ASKED) == blind.predict(ASKED)
    assert labels(blind.predict(ASKED)) != labels(GOLD)
    assert labels(STOCK.with_settings().fit(TRAIN).predict(ASKED)) == labels(GOLD)


def test_a_model_of_the_first_format_has_the_papers_templates_and_rules():
    old = srllib.load_tagger(FIXTURES / "format-1/paper.model")
    assert (old.parser, old.voice_rule) == ("charniak", "words")
    assert old.role_templates == STOCK.role_templates
    assert old.identification_templates == STOCK.identification_templates


def test_an_atom_is_learned_from_and_travels_to_a_worker():
    define_first_word()
    sent = cloudpickle.dumps(with_first_word())
    atoms._defined.clear()
    tagger = pickle.loads(sent).fit(TRAIN)
    (answer, *_) = answers = tagger.predict(ASKED)
    assert labels(answers) == labels(GOLD)
    reasons = tagger.explain(answer, answer.frames[0], answer.frames[0].elements[1])
    assert set(reasons["value"]) == {
        f"the, {answer.frames[0].name}",
        answer.text.split()[0].lower(),
    }


def test_what_an_atom_sees():
    @atom
    def view(s):
        return s.text, *s.words, *s.tags, s.start, s.node.parent.label, s.lf, *s.target_spans[0]

    tagger = PaperTagger(parser="spacy", role_templates=["view"])
    _, (roles,) = tagger.training_items([PAPER_SENTENCE])
    assert roles.atoms[3]["view"] == "with string with string IN NN 126 VP other 78 82"


def test_loading_needs_the_same_atom(tmp_path):
    define_first_word()
    tagger = with_first_word().fit(TRAIN)
    tagger.save(tmp_path / "model")
    atoms._defined.clear()
    with pytest.raises(SrllibError, match="unknown atom: 'first_word'"):
        srllib.load_tagger(tmp_path / "model")
    define_first_word(str.upper)
    with pytest.raises(SrllibError, match=r"differs .*'first_word'"):
        srllib.load_tagger(tmp_path / "model")
    assert labels(tagger.with_settings(threshold=0.5).predict(ASKED)) == labels(GOLD)
    define_first_word(str.casefold)
    assert srllib.load_tagger(tmp_path / "model").predict(ASKED) == tagger.predict(ASKED)


def test_a_saved_model_holds_no_word_of_its_training_sentences(tmp_path):
    @atom
    def whole(segment):
        return segment.sentence

    text = "Zelda told the nurse about zymosis ."
    elements = [srllib.Element(0, 5, "Speaker"), srllib.Element(11, 20, "Addressee")]
    frame = srllib.Frame(((6, 10),), "Telling", "tell.v", elements)
    templates = [("whole",), ("head_-1", "head", "head_1")]
    tagger = PaperTagger(identification_templates=templates, role_templates=templates)
    tagger.fit([srllib.FrameSentence(text, [frame])]).save(tmp_path / "model")
    with zipfile.ZipFile(tmp_path / "model") as model:
        assert not re.search(
            b"(?i)zelda|told|nurse|zymosis", b"".join(map(model.read, model.namelist()))
        )
    # In the order of their first use, the hashes of single words would spell the sentence.
    assert all(hashes.is_monotonic_increasing for hashes in tagger.identifier_.vocabulary)


def test_the_hash_of_a_feature_never_changes():
    assert list(_hashed(["foo"])) == [3600424527151052760]


def test_an_atom_may_fail_on_sentences_that_are_not_its_users(tmp_path):
    lengths = {sentence.text: len(sentence.text) for sentence in TRAIN}

    @atom
    def length(segment):
        return lengths[segment.sentence]

    PaperTagger(role_templates=["length"]).fit(TRAIN).save(tmp_path / "model")
    assert srllib.load_tagger(tmp_path / "model").is_fitted


def test_templates_changed_after_fitting_are_refused(tmp_path):
    tagger = PaperTagger(parser="spacy").fit(TRAIN)
    tagger.role_templates.reverse()
    for use in (lambda: tagger.predict(ASKED), lambda: tagger.save(tmp_path / "model")):
        with pytest.raises(SrllibError, match="changed after fitting"):
            use()


@pytest.mark.parametrize(
    ("templates", "message"),
    [
        ([("pth", "voice")], "unknown atom: 'pth'.*path"),
        ([("pt_x",)], "unknown atom: 'pt_x'"),
        ([("pt", "r")], "label in role_templates: 'r'"),
        ([("pt", "r_1")], "r_-1, r_-2, r_-3"),
        ([("pt", "r_-4")], "r_-1, r_-2, r_-3"),
        ([("pt", "c_-1")], "r_-1, r_-2, r_-3"),
        ([()], "no template"),
        ([("pt", len)], "no template"),
        ("pt", "not a list"),
        ([], "no feature is left"),
        ([("frame", "r_-1")], "no feature is left"),
    ],
)
def test_bad_templates(templates, message):
    with pytest.raises(SrllibError, match=message):
        PaperTagger(parser="spacy", role_templates=templates).fit(TRAIN)


def test_bad_atoms():
    def head(segment): ...

    @atom
    def fails(segment):
        return segment.lemma

    @atom
    def unordered(segment):
        return set(segment.words)

    for function in (head, lambda segment: 1):
        with pytest.raises(SrllibError, match="cannot have this name"):
            atom(function)
    for name, message in (("fails", "'fails' failed.*words, tags"), ("unordered", "no plain")):
        with pytest.raises(SrllibError, match=message):
            PaperTagger(parser="spacy", role_templates=[name]).fit(TRAIN)
