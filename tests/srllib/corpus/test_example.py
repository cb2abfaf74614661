"""The sentences that the notebooks work through."""

from srllib.corpus.example import PAPER_SENTENCE, example_corpus


def test_the_two_schemes_give_the_same_phrases_and_roles():
    conll, ud = example_corpus().to_pandas(), example_corpus(ud=True).to_pandas()
    columns = ["lemma", "text", "voice", "side", "gold"]
    assert conll[columns].to_numpy().tolist() == ud[columns].to_numpy().tolist()
    assert list(conll["deprel"][-2:]) == ["SBJ", "LGS"]
    assert list(ud["deprel"][-2:]) == ["nsubj:pass", "obl"]


def test_the_papers_sentence_has_the_papers_elements():
    text, (frame,) = PAPER_SENTENCE.text, PAPER_SENTENCE.frames
    assert text[slice(*frame.target[0])] == "tied"
    phrases = [text[element.start : element.end] for element in frame.elements]
    assert phrases == ["He", "the driving wheel", "to Pete 's cardboard box", "with string"]
