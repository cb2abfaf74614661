"""A lexicon as HTML: some entries for a notebook, or all on one page that needs no network."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import numpy as np
import pandas as pd

from srlextras.lexicon.examples import sentence_ends
from srllib.core import markup
from srllib.corpus.corpus import Corpus

ORDERINGS_SHOWN = 3

_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)


class Contents(NamedTuple):
    """The tables of some verbs, and how many `examples` to show of each verb in each voice."""

    corpus: Corpus
    arguments: pd.DataFrame
    verbs: list[str]
    roles: pd.DataFrame
    orderings: pd.DataFrame
    alternations: pd.DataFrame
    similar: pd.Series
    examples: int
    cautions: Sequence[str]


def render(template: str, contents: Contents) -> str:
    by_voice = contents.orderings.groupby(["verb", "voice"])
    return _templates.get_template(template).render(
        corpus=contents.corpus,
        verbs=contents.verbs,
        cautions=contents.cautions,
        uses=contents.orderings.groupby("verb")["frames"].sum().to_dict(),
        role_columns=list(contents.roles.columns[1:]),
        roles=_rows_by_verb(contents.roles),
        orderings=_rows_by_verb(by_voice.head(ORDERINGS_SHOWN).drop(columns="predicate")),
        examples=_rows_by_verb(by_voice.head(contents.examples)),
        alternations=_rows_by_verb(contents.alternations),
        alternation_names=sorted(set(contents.alternations["alternation"])),
        similar=contents.similar.to_dict(),
        table=markup.table,
        sentence=_labelled_sentences(contents.corpus, contents.arguments),
    )


def _rows_by_verb(table: pd.DataFrame) -> dict[str, list[Any]]:
    rows = defaultdict(list)
    values = table.drop(columns="verb").astype(object).itertuples(index=False)
    for verb, row in zip(table["verb"].tolist(), values, strict=True):
        rows[verb].append(row)
    return rows


def _labelled_sentences(corpus: Corpus, arguments: pd.DataFrame) -> Callable[[int], str]:
    """A function from a predicate to its sentence, in which each argument's phrase has its role."""
    words = corpus.tokens["word"].to_numpy(object)
    spaced = np.where(corpus.tokens.get("space_after", True), words + " ", words)
    firsts, lasts = sentence_ends(corpus, np.arange(len(corpus.predicates)))
    verbs, predicates = corpus.predicates["token"].to_numpy(), arguments["predicate"].to_numpy()
    phrases = corpus.spans.loc[arguments.index, ["start", "end"]].to_numpy() - 1
    if "text" in corpus.links:  # a corpus from a table holds only the head words
        phrases[:] = (arguments["token"].to_numpy() - firsts[predicates])[:, None]
    roles = arguments["role"].tolist()

    def labelled(predicate: int) -> str:
        first, last = firsts[predicate], lasts[predicate]
        tokens = spaced[first : last + 1].tolist()
        starts = [0, *itertools.accumulate(map(len, tokens))]

        def characters(start: int, end: int) -> tuple[int, int]:
            return starts[start], starts[end] + len(words[first + end])

        rows = range(*np.searchsorted(predicates, [predicate, predicate + 1]))
        labels = [(*characters(*phrases[row]), roles[row]) for row in rows]
        verb = verbs[predicate] - first
        return markup.labelled_text("".join(tokens).rstrip(), labels, [characters(verb, verb)])

    return labelled
