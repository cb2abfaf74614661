"""What the lexicon's templates are filled with."""

import itertools
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from srlextras.lexicon.examples import sentence_ends
from srllib.core import markup
from srllib.corpus.corpus import Corpus
from srllib.corpus.phrases import written_tokens
from srllib.display.templating import environment

TEMPLATES = environment(Path(__file__).with_name("templates"))


def rows_by_verb(table: pd.DataFrame) -> dict[str, list[Any]]:
    rows = defaultdict(list)
    values = table.drop(columns="verb").astype(object).itertuples(index=False)
    for verb, row in zip(table["verb"].tolist(), values, strict=True):
        rows[verb].append(row)
    return rows


def labelled_sentences(corpus: Corpus, arguments: pd.DataFrame) -> Callable[[int], str]:
    """A function from a predicate to its sentence, in which each argument's phrase has its role."""
    written = written_tokens(corpus.tokens)
    firsts, lasts = sentence_ends(corpus, np.arange(len(corpus.predicates)))
    verbs, predicates = corpus.predicates["token"].to_numpy(), arguments["predicate"].to_numpy()
    phrases = corpus.spans.loc[arguments.index, ["start", "end"]].to_numpy() - 1
    if "text" in corpus.links:  # a corpus from a table holds only the head words
        phrases[:] = (arguments["token"].to_numpy() - firsts[predicates])[:, None]
    roles = arguments["role"].tolist()

    def labelled(predicate: int) -> str:
        first, last = firsts[predicate], lasts[predicate]
        tokens = written[first : last + 1]
        starts = [0, *itertools.accumulate(map(len, tokens))]

        def characters(start: int, end: int) -> tuple[int, int]:
            # The later words of a contraction have no text, and stand for all of it.
            start, end = (starts.index(starts[token + 1]) - 1 for token in (start, end))
            return starts[start], starts[end] + len(tokens[end].removesuffix(" "))

        rows = range(*np.searchsorted(predicates, [predicate, predicate + 1]))
        labels = [(*characters(*phrases[row]), roles[row]) for row in rows]
        verb = verbs[predicate] - first
        return markup.labelled_text("".join(tokens).rstrip(), labels, [characters(verb, verb)])

    return labelled
