"""The sentences that the notebooks work through."""

from pathlib import Path

import srllib
from srllib.corpus.corpus import Corpus
from srllib.corpus.frames import Element, Frame, FrameSentence

_ELEMENTS = [
    Element(0, 2, "Agent"),
    Element(83, 100, "Item"),
    Element(101, 125, "Goal"),
    Element(126, 137, "Connector"),
]
# The example of Kwon, Fleischman and Hovy, from FrameNet (CC BY 3.0), with a hand-written tree.
PAPER_SENTENCE = FrameSentence(
    "He fastened the panel from an old radio to the headboard with sticky tape "
    "and tied the driving wheel to Pete 's cardboard box with string",
    [Frame(((78, 82),), "Attaching", "tie.v", _ELEMENTS)],
    """(S (NP (PRP He))
          (VP (VP (VBD fastened)
                  (NP (NP (DT the) (NN panel)) (PP (IN from) (NP (DT an) (JJ old) (NN radio))))
                  (PP (TO to) (NP (DT the) (NN headboard)))
                  (PP (IN with) (NP (JJ sticky) (NN tape))))
              (CC and)
              (VP (VBD tied)
                  (NP (DT the) (VBG driving) (NN wheel))
                  (PP (TO to) (NP (NP (NNP Pete) (POS 's)) (NN cardboard) (NN box)))
                  (PP (IN with) (NP (NN string))))))""",
)


def example_corpus(ud: bool = False) -> Corpus:
    """Two sentences of our own, one of them passive, with CoNLL-2008's relations or with UD's."""
    return srllib.read_corpus(Path(__file__).with_name("example.conllu" if ud else "example.txt"))
