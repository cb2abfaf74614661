"""How well the rules found the arguments that annotators marked."""

import pandas as pd

from srllib.core.errors import SrllibError
from srllib.corpus.argument_table import NOT_AN_ARGUMENT, UNLABELLED
from srllib.corpus.corpus import Corpus


def score_arguments(corpus: Corpus) -> pd.Series:
    """Precision, recall and F1 of (verb, head word) pairs, over the verbs with a gold argument."""
    if corpus.missed is None:
        advice = "Read a labelled corpus with --arguments find."
        raise SrllibError(
            "no arguments were found beside gold ones", value=corpus.name, advice=advice
        )
    found = (corpus.gold != UNLABELLED).sum()
    right = found - (corpus.gold == NOT_AN_ARGUMENT).sum()
    gold = right + len(corpus.missed)
    scores = {"precision": right / max(found, 1), "recall": right / gold}
    return 100 * pd.Series({**scores, "f1": 2 * right / (found + gold)})
