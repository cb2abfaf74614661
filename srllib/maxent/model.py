"""A maximum-entropy classifier of plain features, whose training can be followed by the step."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import softmax

from srllib.core.archive import Parts
from srllib.core.errors import SrllibError, check_choice, check_range, log
from srllib.core.model import Model, load, whole
from srllib.core.streams import StrPath
from srllib.maxent.objective import PlainProblem
from srllib.maxent.trainers import TRAINERS, gis_update

Features: TypeAlias = pd.DataFrame | Iterable[Mapping[Hashable, Any]]


@dataclass(eq=False, kw_only=True)
class MaxEnt(Model):
    """A classifier of events, each given as a dict or as a row of a DataFrame.

    Every value is a category, with a weight for each label; a missing value is no feature.
    `trainer` is "lbfgs" or "gis". After `fit`, `weights_` has a row for each feature and value,
    and `history_` has the loss by iteration, from the start.
    """

    kind = "maxent"
    # `step` goes on from the weights as they are, under any settings.
    _adjustable = ("trainer", "iterations", "variance")

    trainer: str = "lbfgs"
    iterations: int = 100
    variance: float = 1.0

    def __post_init__(self) -> None:
        check_choice("trainer", self.trainer, TRAINERS)
        check_range("the number of iterations", self.iterations, 0)
        check_range("the variance", self.variance, 1e-6, 1e6)

    @whole
    def fit(self, features: Features, labels: Iterable[Hashable]) -> Self:
        events, gold = _table(features), _labels(features, labels)
        pairs = [(name, value) for name in events for value in events[name].dropna().unique()]
        if not pairs:
            raise SrllibError("there is no feature to learn from", advice="Give some events.")
        rows = pd.MultiIndex.from_tuples(pairs, names=["feature", "value"])
        columns = pd.Index(pd.Categorical(gold).categories, name="label")
        problem = self._problem(events, gold, rows, columns)
        zeros, train = np.zeros(len(problem.observed)), TRAINERS[self.trainer]
        start = problem.probabilities(zeros)[0]
        weights, losses = train(problem, self.iterations) if self.iterations else (zeros, [])
        self.weights_ = pd.DataFrame(weights.reshape(len(rows), -1), rows, columns)
        self.history_ = pd.DataFrame(enumerate([start, *losses]), columns=["iteration", "loss"])
        return self

    def step(self, features: Features, labels: Iterable[Hashable]) -> pd.DataFrame:
        """Make one GIS update. A row for each weight shows its counts, its value and its update."""
        self._check_fitted()
        before, events, gold = self.weights_, _table(features), _labels(features, labels)
        problem = self._problem(events, gold, before.index, before.columns)
        weights = before.to_numpy().ravel()
        expected = problem.counts(problem.probabilities(weights)[1])
        update = gis_update(problem, weights, expected)
        self.weights_ = before + update.reshape(before.shape)
        loss = problem.probabilities(weights + update)[0]
        latest = pd.DataFrame({"iteration": [len(self.history_)], "loss": [loss]})
        self.history_ = pd.concat([self.history_, latest], ignore_index=True)
        table = before.index.to_frame(index=False).join(before.columns.to_frame(False), how="cross")
        return table.assign(
            observed=problem.observed, expected=expected, weight=weights, update=update
        )

    def predict_proba(self, features: Features) -> pd.DataFrame:
        """A row for each event, and a column for each label. A value never seen adds nothing."""
        self._check_fitted()
        W, events = self.weights_, _table(features)
        if unknown := events.columns.difference(W.index.unique("feature"), sort=False).tolist():
            log.warning(f"These features have no weights, and add nothing: {unknown}")
        X = _indicators(events, W.index)
        return pd.DataFrame(softmax(X @ W.to_numpy(), axis=1), events.index, W.columns)

    def predict(self, features: Features) -> pd.Series:
        return self.predict_proba(features).idxmax(axis=1).rename("label")

    def _problem(
        self, events: pd.DataFrame, gold: pd.Series, pairs: pd.Index, labels: pd.Index
    ) -> PlainProblem:
        if len(gold) != len(events) or not len(events):
            problem = f"there are {len(events):,} events and {len(gold):,} labels"
            raise SrllibError(problem, advice="Give some events, and a label for each.")
        places = labels.get_indexer(gold)
        if (places < 0).any():
            advice = "Give each event a label and, in a step, one that `fit` saw."
            label = gold.tolist()[places.argmin()]
            raise SrllibError(f"the label {label!r} is missing or new", advice=advice)
        return PlainProblem(_indicators(events, pairs), np.eye(len(labels))[places], self.variance)

    def _parts(self) -> Parts:
        return {
            "pairs": list(map(_as_json, self.weights_.index)),
            "labels": list(map(_as_json, self.weights_.columns)),
            "weights": self.weights_.to_numpy(),
            "losses": self.history_["loss"].to_numpy(),
        }

    def _restore(self, parts: Parts) -> None:
        rows = pd.MultiIndex.from_tuples(_from_json(parts["pairs"]), names=["feature", "value"])
        columns = pd.Index(list(_from_json(parts["labels"])), name="label", tupleize_cols=False)
        self.weights_ = pd.DataFrame(parts["weights"], rows, columns)
        self.history_ = pd.DataFrame(enumerate(parts["losses"]), columns=["iteration", "loss"])


def load_maxent(path: StrPath) -> MaxEnt:
    """Read a classifier that `save` wrote."""
    return load(path, {MaxEnt.kind: MaxEnt})


def _as_json(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(map(_as_json, value))
    value = value.item() if isinstance(value, np.number | np.bool_) else value
    if not isinstance(value, str | int | float | None):
        advice = "Use text, numbers, True and False, or tuples of those."
        raise SrllibError("this feature or label cannot be saved", value=value, advice=advice)
    return value


def _from_json(value: Any) -> Any:
    return tuple(map(_from_json, value)) if isinstance(value, list) else value


def _table(features: Features) -> pd.DataFrame:
    if isinstance(features, pd.DataFrame):
        table = features.astype(object)
    else:
        rows = list(features)
        if not all(isinstance(row, Mapping) for row in rows):
            advice = "Give a DataFrame, or a list with a dict for each event."
            raise SrllibError("an event is not a dict of features", value=rows[0], advice=advice)
        table = pd.DataFrame(rows, dtype=object)
    if table.columns.has_duplicates:
        raise SrllibError("two columns have one name", advice="Rename one, or leave it out.")
    for name, column in table.items():
        for value in column.dropna():
            if not isinstance(value, Hashable) or (isinstance(value, float) and value % 1):
                advice = "Values are categories: put a measurement in bins, as pandas.cut does."
                raise SrllibError(f"{name!r} is no category", value=value, advice=advice)
    return table


def _labels(features: Features, labels: Iterable[Hashable]) -> pd.Series:
    """The labels in order. Beside a DataFrame, a Series in another order would be misread."""
    if isinstance(labels, str | Mapping | pd.DataFrame):
        advice = "Give a list or a column, such as table['label']."
        raise SrllibError("these are not labels", value=labels, advice=advice)
    if (
        isinstance(features, pd.DataFrame)
        and isinstance(labels, pd.Series)
        and not features.index.equals(labels.index)
    ):
        advice = "Give them the same index, or give the labels as a list."
        raise SrllibError("the features and the labels have different rows", advice=advice)
    return pd.Series(list(labels))


def _indicators(events: pd.DataFrame, pairs: pd.Index) -> csr_array:
    """X: which of the (feature, value) pairs each event has."""
    numbers = {pair: number for number, pair in enumerate(pairs)}
    cells = [
        (event, numbers[name, value])
        for name, column in events.items()
        for event, value in enumerate(column)
        if (name, value) in numbers
    ]
    places = np.array(cells, int).reshape(-1, 2).T
    return csr_array((np.ones(len(cells)), tuple(places)), (len(events), len(pairs)))
