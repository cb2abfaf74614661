"""Which uses of a verb count for an alternation, and the sentences behind each count."""

import lxml.etree
import pandas as pd
import pytest
from treebank import conllu, sentences

import srllib
from srllib import SharedModel, SrllibError
from srllib.io.downloads import nltk_package

TRANSITIVE = "she/2/nsubj/PRON eat/0/root soup/2/obj"


def lexicon_of(path, **settings):
    corpus = srllib.read_corpus(path)
    return SharedModel(**settings).fit(corpus).lexicon(corpus)


def test_uses_give_exactly_the_counts(wsj):
    lexicon = SharedModel(iterations=2).fit(wsj).lexicon(wsj)
    counts = {}
    for row in lexicon.alternations().to_dict("records"):
        counts[row["verb"], row["form"]] = row["count"]
        counts[row["verb"], row["other_form"]] = row["other_count"]
    uses = lexicon.uses()
    assert uses.groupby(["verb", "form"]).size().to_dict() == counts
    assert lexicon["sell"].uses().equals(uses.query("verb == 'sell'").reset_index(drop=True))


def test_a_use_says_where_it_stands(write):
    lines = ["x/0/root/NOUN", TRANSITIVE, "now/3/advmod we/3/nsubj/PRON eat/0/root"]
    path = write(
        "".join(f"# sent_id = 00{n}\n{conllu([s])}" for n, s in enumerate(lines)), "a.conllu"
    )
    uses = lexicon_of(path, iterations=0).uses()
    assert list(uses) == ["file", "sentence", "sent_id", "predicate", "verb", "form", "text"]
    assert uses.to_numpy().tolist() == [
        [str(path), 2, "001", 2, "eat", "transitive", "she eat soup"],
        [str(path), 3, "002", 3, "eat", "agent subject", "now we eat"],
    ]


@pytest.mark.parametrize(
    ("sentence", "is_dropped"),
    [
        ("we/2/nsubj eat/0/root", True),
        ("man/0/root/NOUN who/3/nsubj/PRON/PronType=Rel eat/1/acl:relcl/VERB", True),
        ("we/2/nsubj cook/0/root it/2/obj and/5/cc/CCONJ eat/2/conj/VERB", True),
        ("we/2/nsubj eat/0/root it/4/nsubj rains/2/ccomp/VERB", False),
        ("soup/0/root/NOUN we/3/nsubj eat/1/acl:relcl/VERB", False),
        ("soup/0/root/NOUN we/3/nsubj try/1/acl:relcl/VERB eat/3/xcomp/VERB", False),
        ("what/3/obj/PRON/PronType=Int you/3/nsubj say/0/root we/5/nsubj eat/3/ccomp/VERB", False),
        ("we/2/nsubj cook/0/root and/4/cc/CCONJ eat/2/conj/VERB soup/2/obj", False),
        ("we/2/nsubj eat/0/root and/4/cc/CCONJ like/2/conj/VERB soup/4/obj", False),
        ("wir/3/nsubj soup/3/obj cook/0/root und/5/cc/CCONJ eat/3/conj/VERB", False),
        ("it/2/nsubj rains/0/root we/4/nsubj eat/2/parataxis/VERB", False),
    ],
)
def test_an_object_that_stands_elsewhere_is_not_dropped(sentence, is_dropped, write):
    lexicon = lexicon_of(write(conllu([TRANSITIVE, sentence]), "a.conllu"), iterations=0)
    assert list(lexicon["eat"].alternations()["alternation"]) == ["object drop"] * is_dropped


@pytest.mark.parametrize(
    "rule",
    [
        "verb=break function=object -> broken",
        "verb=break function=subject complement=- -> broken",
        "function=object -> theme",
        "function=subject complement=object -> doer",
        "verb=eat function=subject complement=- -> eater",
    ],
)
def test_new_names_from_a_rule_keep_the_alternations(rule, write):
    path = write(conllu(sentences()), "a.conllu")
    before, after = (
        lexicon_of(path, rules=rules).alternations().query("verb in ['break', 'eat']")
        for rules in ("auto", [rule, "include auto"])
    )
    assert list(after["alternation"]) == list(before["alternation"]) == ["causative", "object drop"]


@pytest.mark.parametrize("name", ["verbs.html", "verbs.csv", "verbs.parquet"])
def test_a_lexicon_replaces_only_a_lexicon(name, write, tmp_path):
    path, rules = write(conllu(sentences()), "a.conllu"), write("include auto\n", "rules.txt")
    lexicon, other = lexicon_of(path, rules=rules, iterations=0), write("verb,role\na,b\n", name)
    for file in (path, rules):
        with pytest.raises(SrllibError, match="overwrite an input"):
            lexicon.save(file)
    with pytest.raises(SrllibError, match="another kind"):
        lexicon.save(other)
    assert other.read_text() == "verb,role\na,b\n"
    other.unlink()
    for overwrite in (True, False):
        lexicon.save(other, overwrite=overwrite)
        lexicon.save(tmp_path / "uses.csv", uses=True, overwrite=overwrite)
    assert len(pd.read_csv(tmp_path / "uses.csv")) == len(lexicon.uses())


@pytest.mark.parametrize("name", ["verbs.html", "verbs.csv"])
def test_an_edited_lexicon_is_kept(name, small_corpus, tmp_path):
    lexicon, file = (
        srllib.RelationBaseline().fit(small_corpus).lexicon(small_corpus),
        tmp_path / name,
    )
    lexicon.save(file)
    lexicon["eat"].save(file, overwrite=False)
    file.write_bytes(edited := file.read_bytes().replace(b"nsubj", b"mine"))
    with pytest.raises(SrllibError, match="edited"):
        lexicon.save(file, overwrite=False)
    assert file.read_bytes() == edited


def test_a_loaded_model_is_fitted_again_without_its_rules_file(write, tmp_path):
    corpus = srllib.read_corpus(write(conllu(sentences()), "a.conllu"))
    file = write("verb=cut marker=@means -> instrument\ninclude auto\n", "mine.txt")
    model = SharedModel(rules=file).fit(corpus)
    model.save(tmp_path / "model")
    file.unlink()
    again = srllib.load_inducer(tmp_path / "model").fit(corpus).predict(corpus)
    assert again.equals(model.predict(corpus))
    assert "instrument" in set(again["role"])


def verbnet_members(element, frames=()):
    """Each verb, and whether its class lets an object's role stand as the only subject."""
    frames = [
        *frames,
        *(list(f.iterchildren("*")) for f in element.iterfind("FRAMES/FRAME/SYNTAX")),
    ]
    shapes = [(" ".join(part.tag for part in frame), frame) for frame in frames]
    lone = {f[0].get("value") for s, f in shapes if s == "NP VERB" or s.startswith("NP VERB PREP")}
    is_causative = any(
        f[0].get("value") != f[2].get("value") in lone
        for shape, f in shapes
        if shape.startswith("NP VERB NP") and f[2].find("SYNRESTRS/SYNRESTR[@Value='+']") is None
    )
    yield from ((member.get("name"), is_causative) for member in element.iterfind("MEMBERS/MEMBER"))
    for subclass in element.iterfind("SUBCLASSES/VNSUBCLASS"):
        yield from verbnet_members(subclass, frames)


@pytest.mark.slow
def test_causatives_against_verbnet(shared_data):
    files = sorted(nltk_package("corpora/verbnet3").glob("*.xml"))
    members = [pair for file in files for pair in verbnet_members(lxml.etree.parse(file).getroot())]
    lexicon = lexicon_of(shared_data / "ewt" / "en_ewt-train.conllu.gz")
    uses = lexicon.corpus.predicates["lemma"].value_counts()
    frequent = set(uses.index[uses >= 20]) & {verb for verb, _ in members}
    gold = frequent & {verb for verb, is_causative in members if is_causative}
    found = frequent & set(lexicon.alternations().query("alternation == 'causative'")["verb"])
    assert len(found & gold) / len(found) >= 0.65
    assert len(found & gold) / len(gold) >= 0.42
