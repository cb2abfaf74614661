"""Roles and verbs in other languages than English, and what is said of their limits."""

import pytest
from samples import FIXTURES
from treebank import conllu

import srllib
from srlextras.arguments.languages import language_of
from srllib import SharedModel

CASES = FIXTURES / "cases"
OUR_ROLES = {"agent", "patient", "oblique", "adverbial", "discourse", "modal", "negation", "time"}
OUR_ROLES |= {"place", "manner", "cause", "purpose", "source", "direction", "extent", "subject"}


def frames(path):
    """Each use of a verb, as "verb voice word/role…"."""
    corpus = srllib.read_corpus(path)
    table = corpus.arguments.assign(role=SharedModel().fit(corpus).predict(corpus)["role"])
    return [
        " ".join([verb, voice, *map("{}/{}".format, rows["word"], rows["role"])])
        for (_, _, verb, voice), rows in table.groupby(["sentence", "predicate", "lemma", "voice"])
    ]


EXPECTED = {
    "negation-adverb.conllu": [
        "erosi active Anek/agent ez/negation ogia/patient",
        "jan active Mikelek/agent sagarra/patient",
    ],
    "negation-auxiliary.conllu": ["食べる active 猫/agent 魚/patient ない/negation"],
    "french.conllu": [
        "dormir active Marie/subject ne/negation pas/negation cuisine/place",
        "donner active Paul/agent livre/patient Marie/oblique",
        "donner active Paul/agent lui/oblique livre/patient",
        "mourir active Paul/subject",
    ],
    "korean.conllu": [
        "먹 active 아이가/agent 학교에서/place 밥을/patient",
        "먹 active 농부가/agent 숟가락으로/manner 죽을/patient",
    ],
    "light-verbs.conllu": [
        "साफ़_करना active लड़की/agent कमरा/patient",
        "बंद_करना active किसान/agent दरवाज़ा/patient",
    ],
    "conjoined-passive.conllu": ["build passive house/patient", "sell passive house/patient"],
    "asterisk.conllup": ["leave active Ann/subject"],
}


@pytest.mark.parametrize("name", EXPECTED)
def test_the_cases(name, caplog):
    assert frames(CASES / "treebanks" / name) == EXPECTED[name]
    assert "No table of rules" not in caplog.text


@pytest.mark.parametrize(
    ("name", "expected"),
    [("german-dative", [["schicken", "dative"]]), ("till", []), ("participles", [])],
)
def test_the_cases_of_alternations(name, expected):
    corpus = srllib.read_corpus(CASES / "treebanks" / f"{name}.conllu")
    table = SharedModel().fit(corpus).lexicon(corpus).alternations()
    assert table[["verb", "alternation"]].to_numpy().tolist() == expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("zu/2/advmod/PART/Polarity=Neg va/0/root", "va active zu/negation"),
        ("zu/2/advmod/ADV/Degree=Pos|Polarity=Neg va/0/root", "va active zu/adverbial"),
        ("ki/2/aux/AUX/Mood=Pot va/0/root", "va active ki/modal"),
        ("lo/2/obl/NOUN/Case=Ine va/0/root", "va active lo/place"),
        ("lo/2/obl/NOUN/Case=Ela va/0/root", "va active lo/source"),
        ("lo/2/obl/NOUN/Case=Ins va/0/root", "va active lo/manner"),
        ("lo/2/obl:tmod va/0/root", "va active lo/time"),
        ("lo/2/obl:odd va/0/root", "va active lo/oblique"),
        ("lo/3/nsubj mi/3/compound:lvc va/0/root", "mi_va active lo/subject"),
        ("lo/2/nsubj mi/0/root/NOUN va/2/compound:lvc/VERB", "mi_va active lo/subject"),
        ("han/2/nsubj/PRON ge/0/root upp/2/compound:prt/ADV", "ge_upp active han/subject"),
        (
            "er/2/nsubj/PRON hören/0/root auf/2/compound:prt der/1/det/DET",
            "aufhören active er/subject",
        ),
        ("she/2/nsubj/PRON give/0/root up/2/compound:prt", "give active she/agent"),
    ],
)
def test_what_ud_marks_needs_no_word(sentence, expected, write):
    assert frames(write(conllu([sentence]), "a.conllu")) == [expected]


def test_a_conjunct_with_its_own_auxiliary_keeps_its_voice(write):
    start = "it/3/nsubj:pass was/3/aux:pass/AUX built/0/root/VERB/VerbForm=Part"
    line = f"{start} has/5/aux/AUX sold/3/conj/VERB/VerbForm=Part"
    corpus = srllib.read_corpus(write(conllu([line]), "a.conllu"))
    assert corpus.predicates["passive"].tolist() == [True, False]


def test_tigers_passives_perfects_and_particles(write):
    rows = [
        "1 es es PRON PPER _ 2 sb",
        "2 wurde werden AUX VAFIN _ 0 ROOT",
        "3 gebaut bauen VERB VVPP _ 2 oc",
        "4 und und CCONJ KON _ 3 cd",
        "5 verkauft verkaufen VERB VVPP _ 4 cj",
        "6 und und CCONJ KON _ 2 cd",
        "7 hat haben AUX VAFIN _ 6 cj",
        "8 gehalten halten VERB VVPP _ 7 oc",
        "",
        "1 sie sie PRON PPER _ 2 sb",
        "2 hört hören VERB VVFIN _ 0 ROOT",
        "3 auf auf ADP PTKVZ _ 2 svp",
    ]
    text = "".join("\t".join([*row.split(), "_", "_"] if row else []) + "\n" for row in rows)
    verbs = srllib.read_corpus(write(text, "a.conllu")).predicates
    expected = {"bauen": True, "verkaufen": True, "halten": False, "aufhören": False}
    assert dict(zip(verbs["lemma"], verbs["passive"], strict=True)) == expected


@pytest.mark.parametrize(
    ("file", "language"),
    [
        ("ud/ar_pud-ud-test", "Arabic"),
        ("ud/de_gsd-ud-dev", "German"),
        ("ud/fa_seraji-ud-test", "Persian"),
        ("ud/tr_pud-ud-test", "Turkish"),
        ("latvian/lv-up-test", ""),
    ],
)
def test_real_treebanks_get_their_language_and_our_roles(file, language, shared_data):
    corpus = srllib.read_corpus(shared_data / f"{file}.conllu.gz")
    assert language_of(corpus.tokens) == language
    assert set(SharedModel().fit(corpus).predict(corpus)["role"]) <= OUR_ROLES


def test_two_words_for_a_role_get_a_warning(small_corpus, caplog):
    SharedModel(rules=CASES / "corrections" / "rule-two-words.txt", iterations=0).fit(small_corpus)
    assert "“thing” is a second role that nothing else uses" in caplog.text


def test_a_table_without_its_trees_is_still_english(wsj):
    table = wsj.to_pandas()
    table.attrs = {}
    assert language_of(srllib.Corpus.from_pandas(table).tokens) == "English"
