"""Finding arguments in trees and text that mark none."""

import random

import pandas as pd
import pytest

from srlextras.arguments import schemes
from srlextras.arguments.scores import score_arguments
from srllib import SrllibError, read_corpus
from srllib.corpus.sentences import Sentence
from srllib.io.corpora import SPACY_RELATIONS
from srllib.io.layouts.dependencies import check_acyclic


def conllu(*sentences):
    """Each token is word/UPOS/head/relation, then perhaps /features and /XPOS."""
    lines = []
    for sentence in sentences:
        for number, token in enumerate(sentence.split(), 1):
            word, upos, head, relation, features, tag = [*token.split("/"), "_", "_"][:6]
            cells = [str(number), word, word.lower(), upos, tag, features, head, relation, "_", "_"]
            lines.append("\t".join(cells))
        lines.append("")
    return "\n".join(lines) + "\n"


def labelled(text, *columns):
    """One sentence with a verb at each "V", and a column of roles for each."""
    cells = list(zip(*map(str.split, columns), strict=True))
    return "".join(
        "\t".join([line, "v.01" if "V" in roles else "_", *roles]) + "\n"
        for line, roles in zip(text.strip().split("\n"), cells, strict=True)
    )


def frames(corpus):
    table = corpus.arguments.astype(str)
    return table.groupby("lemma")["word"].agg(" ".join).to_dict()


def tree(text):
    words, tags, heads, relations = map(
        list, zip(*(t.split("/") for t in text.split()), strict=True)
    )
    lemmas = [{"is": "be", "wurde": "werden"}.get(word, word) for word in words]
    heads = [int(head) - 1 for head in heads]
    return Sentence(words, lemmas, tags, ["_"] * len(words), ["_"] * len(words), heads, relations)


@pytest.fixture
def read(tmp_path):
    def read(text, name="input.conllu", **options):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return read_corpus(tmp_path / name, **options)

    return read


CONTROL = "I/PRON/2/nsubj asked/VERB/0/root her/PRON/2/obj to/PART/5/mark go/VERB/2/xcomp"
TREES = {
    "object control": (CONTROL, {"asked": "I her go", "go": "her"}),
    "a relative clause over subject control": (
        "books/NOUN/0/root that/PRON/6/obj/PronType=Rel I/PRON/4/nsubj want/VERB/1/acl:relcl "
        "to/PART/6/mark read/VERB/4/xcomp",
        {"want": "I read", "read": "books I"},
    ),
    "a noun's complement is no relative clause": (
        "fact/NOUN/0/root that/SCONJ/4/mark I/PRON/4/nsubj left/VERB/1/acl",
        {"left": "I"},
    ),
    "coordination": (
        "I/PRON/4/nsubj will/AUX/4/aux/_/MD not/PART/4/advmod read/VERB/0/root or/CCONJ/6/cc "
        "sign/VERB/4/conj it/PRON/4/obj",
        {"read": "I will not it", "sign": "I will not it"},
    ),
    "German in UD 1, with a modal": (
        "Mann/NOUN/0/root der/PRON/4/nsubj/PronType=Rel Brot/NOUN/4/dobj "
        "essen/VERB/1/acl/VerbForm=Inf will/AUX/4/aux",
        {"essen": "Mann Brot will"},
    ),
    "Finnish in UD 1, where a copula is a verb and a negation too": (
        "Talo/NOUN/4/nsubj:cop ei/VERB/4/neg ole/VERB/4/cop iso/ADJ/0/root",
        {"ole": "Talo ei iso"},
    ),
    "Spanish, with a subject left unsaid": (
        "Ana/PROPN/2/nsubj cantó/VERB/0/root/Person=3 y/CCONJ/4/cc "
        "bailé/VERB/2/conj/Person=1 tango/NOUN/4/obj",
        {"cantó": "Ana", "bailé": "tango"},
    ),
    "Chinese": (
        "我/PRON/2/nsubj 买/VERB/4/acl:relcl 的/PART/2/mark:rel 书/NOUN/0/root",
        {"买": "我 书"},
    ),
    "Penn-style": (
        "He/_/2/SBJ/_/PRP will/_/0/ROOT/_/MD have/_/2/VC/_/VB tried/_/3/VC/_/VBN "
        "to/_/4/OPRD/_/TO sell/_/5/IM/_/VB it/_/6/OBJ/_/PRP",
        {"tried": "He will to", "sell": "He it"},
    ),
    "spaCy's English": (
        "He/PRON/2/nsubj/_/PRP sat/VERB/0/ROOT/_/VBD on/ADP/2/prep/_/IN it/PRON/3/pobj/_/PRP",
        {"sat": "He it"},
    ),
}


@pytest.mark.parametrize("name", TREES)
def test_the_rules_find(name, read):
    text, expected = TREES[name]
    corpus = read(conllu(text))
    assert frames(corpus) == expected
    assert not corpus.has_gold
    assert f"Found {len(corpus)} arguments" in corpus.notes[0]


@pytest.mark.parametrize(
    ("scheme", "before", "after"),
    [
        (
            schemes.CLEAR,
            "ran/VBD/0/ROOT out/IN/1/prep of/IN/2/prep cups/NNS/3/pobj of/IN/4/prep tea/NN/5/pobj",
            "0/root 4/case 4/case 1/obl 6/case 4/nmod",
        ),
        (
            schemes.CLEAR,
            "he/PRP/2/nsubj is/VBZ/0/ROOT glad/JJ/2/acomp after/IN/2/prep eating/VBG/4/pcomp",
            "3/nsubj 3/cop 0/root 5/mark 3/advcl",
        ),
        (schemes.CLEAR, "let/VB/0/ROOT me/PRP/3/nsubj go/VB/1/ccomp", "0/root 1/obj 1/xcomp"),
        (
            schemes.TIGER,
            "es/PPER/2/sb wurde/VAFIN/0/ROOT von/APPR/6/sbp dem/ART/5/nk Mann/NN/3/nk "
            "gebaut/VVPP/2/oc und/KON/6/cd verkauft/VVPP/7/cj",
            "6/nsubj 6/aux:pass 5/case 5/det 6/obl:agent 0/root 8/cc 6/conj",
        ),
    ],
)
def test_conversion_gives_the_tree_of_the_ud_guidelines(scheme, before, after):
    sentence = tree(before)
    schemes.to_ud(sentence, scheme)
    links = zip(sentence.heads, sentence.relations, strict=True)
    assert " ".join(f"{head + 1}/{relation}" for head, relation in links) == after


@pytest.mark.parametrize(
    ("scheme", "relations", "tags"),
    [
        (schemes.CLEAR, "prep pobj pcomp attr expl ccomp nsubj cc conj dative", "VB VBN IN NN"),
        (schemes.TIGER, "oc nk pd cd cj sb mo", "VAFIN VVPP APPR NN"),
    ],
)
def test_conversion_keeps_any_tree_a_tree(scheme, relations, tags):
    draw = random.Random(0)
    for _ in range(500):
        order = draw.sample(range(1, 11), 10)
        heads = {t: draw.choice(order[:i] or [0]) for i, t in enumerate(order)}
        tokens = [
            f"{draw.choice(['is', 'x'])}/{draw.choice(tags.split())}/{heads[t]}/"
            + draw.choice(relations.split())
            for t in range(1, 11)
        ]
        sentence = tree(" ".join(tokens))
        schemes.to_ud(sentence, scheme)
        check_acyclic(sentence.heads, list(range(10)))
        assert sentence.heads.count(-1) == 1


def test_given_arguments_keep_their_tokens_when_spacys_relations_are_converted(read):
    corpus = read(labelled(conllu(TREES["spaCy's English"][0]), "ARG0 V ARG1 _"))
    table = corpus.to_pandas()[["argument", "deprel", "text"]]
    assert table.to_numpy().tolist() == [[1, "nsubj", "He"], [3, "obl", "on it"]]


def test_an_unknown_scheme_gets_a_warning(read, caplog):
    corpus = read(conllu("Pes/NOUN/2/Sb spí/VERB/0/Pred doma/ADV/2/Adv ./PUNCT/2/AuxK"))
    assert frames(corpus) == {"spí": "Pes doma"}
    assert "unknown scheme" in caplog.text


def test_gold_scores_what_is_found_and_never_changes_it(read):
    # Of the three that the rules give "asked", one is wrong; "to" is missed; "go" has no labels.
    text = labelled(conllu(CONTROL), "ARG0 V ARG2 ARG1 _")
    corpus = read(text, arguments="find")
    assert frames(corpus) == frames(read(conllu(CONTROL)))
    assert list(corpus.gold) == ["ARG0", "ARG2", "none", "_"]
    assert corpus.missed.to_numpy().tolist() == [["asked", "ARG1"]]
    assert score_arguments(corpus).tolist() == pytest.approx([200 / 3] * 3)
    with pytest.raises(SrllibError, match="--arguments find"):
        score_arguments(read(text))


def test_given_refuses_a_treebank_that_marks_nothing(read):
    with pytest.raises(SrllibError, match="no verb has an argument"):
        read(conllu(CONTROL), arguments="given")


def test_a_users_rules_replace_or_precede_the_shipped_ones(read, tmp_path):
    rules = tmp_path / "rules.txt"
    rules.write_text("link=dependent relation=obj -> object\n")
    assert frames(read(conllu(CONTROL), argument_rules=rules)) == {"asked": "her"}
    rules.write_text("# mine\nrelation=xcomp -> no\ninclude ud\n")
    assert frames(read(conllu(CONTROL), argument_rules=rules)) == {"asked": "I her", "go": "her"}


@pytest.mark.parametrize(
    ("line", "message"),
    [("nsubj", "not a rule"), ("deprel=obj -> x", "condition"), ("link=child -> x", "link")],
)
def test_a_bad_rule_is_refused_with_its_line(line, message, read, tmp_path):
    (tmp_path / "rules.txt").write_text(f"\n{line}\n")
    with pytest.raises(SrllibError, match=f"line 2.*{message}"):
        read(conllu(CONTROL), argument_rules=tmp_path / "rules.txt")


@pytest.mark.parametrize(
    "sentence",
    [
        "ev/NOUN/2/nsubj yaptırıldı/VERB/0/root/Voice=CauPass",
        "本/NOUN/2/nsubj 読ま/VERB/0/root れる/AUX/2/aux",
        "it/_/3/nsubjpass/_/PRP was/_/3/auxpass/_/VBD sold/_/0/root/_/VBN",
    ],
)
def test_passives_of_other_treebanks(sentence, read):
    active = "I/_/3/nsubj/_/PRP have/_/3/aux/_/VBP sold/_/0/root/_/VBN"
    assert list(read(conllu(sentence, active)).predicates["passive"]) == [True, False]


def test_prose_a_table_and_a_folder_give_the_same_arguments(read, tmp_path):
    texts = ["Mara gave the book to her brother.", "The window was broken by Tom's dog."]
    (tmp_path / "folder").mkdir()
    corpora = [
        read(" ".join(texts), "folder/prose.txt"),
        read("\n".join(["id,body", *(f"1,{t}" for t in texts)]), "t.csv", text_column="body"),
        read_corpus(tmp_path / "folder"),
        read_corpus(pd.DataFrame({"text": texts})),
    ]
    for corpus in corpora:
        assert corpus.to_pandas()[["sentence", "lemma", "deprel", "text"]].to_numpy().tolist() == [
            [1, "give", "nsubj", "Mara"],
            [1, "give", "obj", "the book"],
            [1, "give", "obl", "to her brother"],
            [2, "break", "nsubj:pass", "The window"],
            [2, "break", "obl:agent", "by Tom's dog"],
        ]


def test_reparsing_carries_the_gold_roles_over_to_other_tokens(read):
    # The treebank's tree is flat, and spaCy parts its first token.
    text = conllu("Tom's/X/3/dep dog/X/3/dep ate/VERB/0/root bread/X/3/dep")
    corpus = read(labelled(text, "_ ARG0 V ARG1"), reparse=True)
    table = corpus.to_pandas()[["argument", "deprel", "gold"]]
    assert table.to_numpy().tolist() == [[3, "nsubj", "ARG0"], [5, "obj", "ARG1"]]


def test_a_pipeline_needs_a_parser(read, tmp_path):
    pytest.importorskip("spacy").blank("de").to_disk(tmp_path / "blank")
    with pytest.raises(SrllibError, match="no dependency parser"):
        read("Der Hund schläft.", "a.txt", pipeline=tmp_path / "blank")


@pytest.mark.slow
def test_the_target_on_the_english_test_file(shared_data):
    path = shared_data / "UP-1.0/UP_English-EWT/en_ewt-up-test.conllu"
    assert score_arguments(read_corpus(path, arguments="find"))["f1"] >= 95


def test_the_library_knows_when_relations_may_need_converting():
    only_spacy = schemes._RELATIONS[schemes.CLEAR] - schemes._RELATIONS[schemes.UD]
    assert set(SPACY_RELATIONS.split()) == only_spacy
