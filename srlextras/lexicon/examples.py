"""Choosing the sentences that illustrate an entry."""

import numpy as np
import pandas as pd

from srlextras.context import in_frame
from srllib.corpus.corpus import Corpus
from srllib.corpus.phrases import phrase_texts

# Long enough to be a sentence, and short enough to be read at a glance and parsed well.
IDEAL_TOKENS = 8
# An example whose verb has no subject of its own is as hard to read as one this much longer.
NO_SUBJECT_TOKENS = 12


def difficulty(corpus: Corpus, arguments: pd.DataFrame) -> np.ndarray:
    """For each argument, how poor an example its predicate would be."""
    first, last = sentence_ends(corpus, arguments["predicate"].to_numpy())
    is_subject = (arguments["function"] == "subject") & (arguments["link"] == "dependent")
    has_no_subject = ~in_frame(corpus, is_subject)
    return np.abs(last + 1 - first - IDEAL_TOKENS) + NO_SUBJECT_TOKENS * has_no_subject


def tally(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """The `count` of each group of frames or arguments, and the `predicate` of its best example."""
    groups = rows.sort_values("difficulty", kind="stable").groupby(keys)["predicate"]
    return groups.agg(count="size", predicate="first")


def sentence_ends(corpus: Corpus, predicates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first and last token of each predicate's sentence."""
    starts = np.append(corpus.sentences["start"], len(corpus.tokens))
    sentence = corpus.predicates["sentence"].to_numpy()[predicates]
    return starts[sentence], starts[sentence + 1] - 1


def sentence_texts(corpus: Corpus, predicates: pd.Series) -> list[str]:
    if not corpus.has_words:
        return [""] * len(predicates)
    return phrase_texts(corpus.tokens, *sentence_ends(corpus, predicates.to_numpy(int)))
