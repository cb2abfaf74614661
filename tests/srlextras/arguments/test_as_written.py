"""A treebank's sentences are quoted as they were written, and its language can be named."""

import lxml.html
import numpy as np
import pandas as pd
import pytest
from corpus_files import CASES, TREEBANK
from treebank import conllu, sentences

import srllib
from srlextras.arguments.languages import language_of
from srllib import SrllibError, read_corpus
from srllib.corpus.phrases import phrase_texts

GERMAN = ["der/2/det/DET Hund/3/nsubj schläft/0/root in/6/case dem/6/det/DET Haus/3/obl"] * 12


def test_the_lexicon_quotes_contractions(tmp_path):
    corpus = read_corpus(CASES / "contractions.conllu")
    lexicon = srllib.SharedModel(iterations=1).fit(corpus).lexicon(corpus)
    lexicon.save(tmp_path / "verbs.html")
    assert corpus.spans["text"][2] == "au voisin"
    assert (lexicon.uses() == "Anne donne le livre au voisin.").any(axis=None)
    page = lxml.html.parse(tmp_path / "verbs.html").getroot().text_content()
    assert "au voisin" in page and "à le" not in page


def test_a_part_of_a_contraction_is_its_own_word(write):
    tokens = read_corpus(write(TREEBANK.replace("Gloss=will", "CorrectSpaceAfter=No"))).tokens
    ends = np.array([(0, 3), (1, 1), (4, 7), (4, 5), (5, 6), (6, 6), (6, 7)]).T
    texts = ["New York won't.", "wo", "Vino del mar", "Vino de", "del", "el", "el mar"]
    assert phrase_texts(tokens, *ends) == texts


def test_correct_space_after_is_about_a_space_that_is_there(write):
    text = conllu(["Ann/2/nsubj left/0/root"]).replace("_\n", "CorrectSpaceAfter=No\n", 1)
    assert read_corpus(write(text)).tokens["space_after"].all()


@pytest.mark.parametrize("is_tagged", [False, True])
def test_a_few_german_sentences_do_not_decide_the_language(is_tagged, wsj, write):
    english = read_corpus(write(conllu(sentences()), "english")) if is_tagged else wsj
    german = read_corpus(write(conllu(GERMAN), "german")).tokens
    assert language_of(german) == "German"
    assert language_of(pd.concat([german, english.tokens], ignore_index=True)) == "English"


def test_a_named_language_replaces_the_guess(write):
    path = write(conllu(["er/2/nsubj/PRON hören/0/root auf/2/compound:prt der/1/det/DET"]))
    for language, verb in [(None, "aufhören"), ("english", "hören"), ("lv", "hören_auf")]:
        assert read_corpus(path, language=language).predicates["lemma"].tolist() == [verb]
    assert srllib.SharedModel().fit(read_corpus(path, language="no")).language_.startswith("Danish")
    with pytest.raises(SrllibError, match="unknown language"):
        read_corpus(path, language="Germn")


def test_text_that_is_not_english_gives_no_arguments(caplog):
    german = "Die Regierung hat die neuen Gesetze gestern im Parlament beschlossen."
    table = pd.DataFrame({"text": [german, "Rebels seized the town"]})
    assert set(read_corpus(table).arguments["sentence"]) == {2}
    assert "Left out 1 sentence(s) that are not English" in caplog.text
    assert len(read_corpus(table, language="en").sentences) == 2
    for options in ({}, {"language": "de"}):
        with pytest.raises(SrllibError, match="--pipeline"):
            read_corpus(table[:1], **options)
