"""A maximum-entropy classifier of sequences, whose templates may read the earlier labels."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from srllib.core.archive import Parts
from srllib.maxent.loglinear import Problem, Weights
from srllib.maxent.search import Path, n_best
from srllib.tagging.paper.templates import Template, split_atom

_OUTSIDE = "∅"  # before the first item, or after the last


class Items(NamedTuple):
    """One sequence: the atoms of each item, and the labels that are known."""

    frame: str
    atoms: list[dict[str, str]]
    labels: list[str | None]


class SequenceClassifier:
    """`choices[frame]` lists the labels of a frame's items. `label_atom` names them in templates.

    A template that reads earlier labels may read the frame beside them, and nothing else.
    """

    def __init__(
        self, templates: list[Template], label_atom: str, choices: Mapping[str, list[str]]
    ) -> None:
        self.templates, self.label_atom, self.choices = templates, label_atom, choices
        names = sorted({label for own in choices.values() for label in own})
        self._label_ids = {frame: np.searchsorted(names, own) for frame, own in choices.items()}
        self._depths = [
            max(-offset * (name == label_atom) for name, offset in map(split_atom, template))
            for template in templates
        ]

    def events(
        self, sequences: Sequence[Items]
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[list[int]]]:
        """Learn the vocabulary, and return the first four arguments of a `Problem`."""
        values = self._values(sequences, self.templates)
        codes, self.vocabulary = zip(*map(pd.factorize, values), strict=True)
        self._first = np.cumsum([0, *map(len, self.vocabulary)])
        groups: dict[tuple[int, ...], int] = {}
        group, gold = [], []
        for frame, _, labels in sequences:
            group += [groups.setdefault(tuple(self._label_ids[frame]), len(groups))] * len(labels)
            gold += [self.choices[frame].index(f"{label}") for label in labels]
        features = np.column_stack(codes) + self._first[:-1]
        return features, np.array(group), np.array(gold), list(map(list, groups))

    def keep(self, problem: Problem, weights: np.ndarray) -> None:
        self.weights = problem.fitted(weights.astype(np.float32))

    def search(
        self, sequences: Sequence[Items], n: int = 1, bonus: Mapping[str, float] | None = None
    ) -> list[list[Path]]:
        """Each sequence's `n` best paths that keep its known labels."""
        static = [i for i, depth in enumerate(self._depths) if not depth]
        values = self._values(sequences, [self.templates[i] for i in static])
        features = np.column_stack(list(map(self._features, static, values)))
        first = np.cumsum([0, *(len(items.atoms) for items in sequences)])
        frames = pd.Series([items.frame for items in sequences], dtype=object)
        results: list[list[Path]] = [[Path([], [], 0.0)] for _ in sequences]
        for frame, numbers in frames.groupby(frames).indices.items():
            choices, longest = self.choices[frame], np.diff(first)[numbers].max()
            history = list(self._history(frame, longest - 1))
            extra = np.array([(bonus or {}).get(label, 0.0) for label in choices])
            for i in filter(lambda i: sequences[i].atoms, numbers):
                own = self.weights.scores(features[first[i] : first[i + 1]], self._label_ids[frame])
                barred = [[k not in (None, c) for c in choices] for k in sequences[i].labels]
                results[i] = n_best(own, history, np.where(barred, -np.inf, extra), n)
        return results

    def contributions(self, items: Items, position: int) -> pd.DataFrame:
        """What each template adds to an item's label, above the mean of its other choices."""
        values = [column[position] for column in self._values([items], self.templates)]
        features = np.array([self._features(i, pd.Series([v])) for i, v in enumerate(values)])
        scores = self.weights.scores(features, self._label_ids[items.frame])
        own = scores[:, self.choices[items.frame].index(f"{items.labels[position]}")]
        table = {
            "feature": list(map(" + ".join, self.templates)),
            "value": [value.replace("\t", ", ") for value in values],
            "weight": own - scores.mean(axis=1),
        }
        return pd.DataFrame(table).sort_values("weight", ascending=False, ignore_index=True)

    def parts(self, name: str) -> Parts:
        parts = {"vocabulary": [own.tolist() for own in self.vocabulary], **self.weights._asdict()}
        return {f"{name}/{key}": part for key, part in parts.items()}

    def restore(self, parts: Parts, name: str) -> None:
        self.vocabulary = tuple(pd.Index(own, dtype="str") for own in parts[f"{name}/vocabulary"])
        self._first = np.cumsum([0, *map(len, self.vocabulary)])
        self.weights = Weights._make(parts[f"{name}/{key}"] for key in Weights._fields)

    def _values(self, sequences: Sequence[Items], templates: list[Template]) -> list[pd.Series]:
        """For each template, every item's value: its atoms' values, joined by tabs."""
        owner = pd.Series(np.repeat(range(len(sequences)), [len(s.atoms) for s in sequences]))
        columns: dict[str, pd.Series] = {}
        for name in {split_atom(atom)[0] for template in templates for atom in template}:
            if name == self.label_atom:
                values = [label for items in sequences for label in items.labels]
            else:
                values = [atoms[name] for items in sequences for atoms in items.atoms]
            columns[name] = pd.Series(values, dtype="str")

        def column(atom: str) -> pd.Series:
            name, offset = split_atom(atom)
            return columns[name].shift(-offset).where(owner.shift(-offset) == owner, _OUTSIDE)

        return [sum(("\t" + column(atom) for atom in t[1:]), column(t[0])) for t in templates]

    def _features(self, template: int, values: pd.Series) -> np.ndarray:
        places = self.vocabulary[template].get_indexer(values)
        return np.where(places < 0, -1, places + self._first[template])

    def _history(self, frame: str, most: int) -> Iterator[np.ndarray]:
        """The tables that `n_best` takes, for up to `most` earlier labels."""
        labels, ids = self.choices[frame], self._label_ids[frame]
        for known in range(min(max(self._depths), max(most, 0)) + 1):
            table = np.zeros([len(labels)] * (known + 1))
            for template, depth in enumerate(self._depths):
                if depth:
                    read = min(depth, known)
                    values = ["\t".join([frame, *[_OUTSIDE] * (depth - read)])]
                    for _ in range(read):
                        values = [f"{value}\t{label}" for value in values for label in labels]
                    features = self._features(template, pd.Series(values, dtype="str"))
                    scores = np.zeros((len(values), len(labels)))
                    scores[features >= 0] = self.weights.scores(features[features >= 0, None], ids)
                    table += scores.reshape([len(labels)] * (read + 1))
            yield table
