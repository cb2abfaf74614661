"""Algorithm 1 run forwards: drawing a corpus from a fitted model."""

from itertools import pairwise

import numpy as np
import pandas as pd

from srllib.core.errors import check_range
from srllib.corpus.argument_table import BUILT_IN
from srllib.corpus.corpus import Corpus
from srllib.corpus.sentences import NO_WORD, ROOT
from srllib.induction.em import EmInducer
from srllib.induction.fast.estimation import normalised
from srllib.induction.fast.kernels import CONTINUE, STOP
from srllib.induction.terms import intervals, orderings, primary_roles

_TOKEN_COLUMNS = {"head": "word", "word": "word", "pos": "tag", "deprel": "relation"}


def sample_corpus(model: EmInducer, size: int, seed: int, copies: int) -> Corpus:
    """`size` sentences, each a verb with its arguments. Verbs and voices keep their frequency."""
    check_range("the number of predicates", size, 1)
    check_range("the number of copies", copies, 1)
    random = np.random.default_rng(seed)
    frequency = model._expected_counts().order[:-1].sum(axis=2)
    verb, voice = np.divmod(_draw(frequency.reshape(1, -1), np.zeros(size, int), random), 2)
    sentence, role = _draw_roles(model, verb, voice, random)
    is_verb = role < 0
    tokens = pd.DataFrame({"head": np.where(is_verb, ROOT, np.flatnonzero(is_verb)[sentence])})
    for column in ("word", "lemma", "tag", "universal_tag", "features", "relation"):
        blank = NO_WORD if column == "word" else "_"
        tokens[column] = pd.Categorical.from_codes(np.zeros(len(role), np.int8), [blank])
    added = {}
    for name, vocabulary in model.vocabulary_.items():
        drawn = _draw_values(model, name, verb[sentence], np.maximum(role, 0), random)
        values = pd.Categorical.from_codes(drawn, vocabulary)
        if name in _TOKEN_COLUMNS:
            tokens[_TOKEN_COLUMNS[name]] = values
        elif name not in BUILT_IN:  # the story itself decides those, such as `side`
            added[name] = values[~is_verb]
    names = [f"{v}#{c + 1}" if c else v for c in range(copies) for v in model.verbs_]
    lemma = verb + len(model.verbs_) * random.integers(copies, size=size)
    rows = np.arange(size)
    sentences = {"file": pd.Categorical(["sample"]).repeat(size), "number": rows + 1}
    predicates = {"sentence": rows, "token": np.flatnonzero(is_verb), "passive": voice == 1}
    return Corpus(
        "sample",
        pd.DataFrame({**sentences, "start": np.searchsorted(sentence, rows)}),
        tokens,
        pd.DataFrame({**predicates, "lemma": pd.Categorical.from_codes(lemma, names)}),
        pd.DataFrame({"predicate": sentence[~is_verb], "token": np.flatnonzero(~is_verb)}),
        pd.Series(pd.Categorical.from_codes(role[~is_verb], model.role_names), name="gold"),
    ).assign(**added)


def _draw_roles(
    model: EmInducer, verb: np.ndarray, voice: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Each token's sentence and role, with -1 for the predicate."""
    k = model.primary_roles
    order, stop, secondary = (normalised(model.counts_[i] + model.prior_[i]) for i in range(3))
    chosen = _draw(order.reshape(-1, order.shape[2]), 2 * verb + voice, random)
    paths = np.full((len(orderings(k)), k + 2), -1)
    for path, ordering in zip(paths, orderings(k), strict=True):
        path[: len(ordering) - 1] = [intervals(k).index(pair) for pair in pairwise(ordering)]
    sentence, step = np.nonzero(paths[chosen] >= 0)
    interval = paths[chosen[sentence], step]
    chances = stop[verb[sentence], interval]
    continues = random.random(len(interval)) < chances[:, 0, CONTINUE]
    lengths = continues * random.geometric(chances[:, 1, STOP])
    # Each interval gives its secondary roles, then the anchor that ends it.
    owner = np.repeat(np.arange(len(interval)), lengths + 1)
    rows = (verb[sentence] * len(intervals(k)) + interval)[owner]
    role = k + _draw(secondary.reshape(-1, secondary.shape[2]), rows, random)
    anchors = ["END", "PRED", *primary_roles(k)]
    closing = np.array([anchors.index(anchor) - 2 for _, anchor in intervals(k)])
    role[np.cumsum(lengths + 1) - 1] = closing[interval]
    return sentence[owner][role > -2], role[role > -2]  # -2 is END


def _draw_values(
    model: EmInducer, feature: str, verb: np.ndarray, role: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    where, values = model._feature_slices()[feature], np.zeros(len(verb), int)
    for number, rows in pd.Series(verb).groupby(verb).indices.items():
        weights = model._value_counts(model.counts_, number, where) + model.prior_.values[where].T
        values[rows] = _draw(weights, role[rows], random)
    return values


def _draw(weights: np.ndarray, rows: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A column for each of `rows`, in proportion to that row's weights."""
    ladder = np.cumsum(normalised(weights), axis=1) + np.arange(len(weights))[:, None]
    columns = np.searchsorted(ladder.ravel(), rows + random.random(len(rows)), side="right")
    return np.clip(columns - rows * weights.shape[1], 0, weights.shape[1] - 1)
