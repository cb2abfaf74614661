"""A maximum-entropy classifier of sequences, whose templates may read the earlier labels."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from srllib.core.archive import Parts
from srllib.maxent.search import Path, n_best
from srllib.maxent.trainers import TRAINERS
from srllib.maxent.weights import Weights
from srllib.tagging.templates import Template, names_in, split_atom

_OUTSIDE = "∅"  # before the first item, or after the last


class Items(NamedTuple):
    """One sequence: the atoms of each item, and the labels that are known."""

    frame: str
    atoms: list[dict[str, str]]
    labels: list[str | None]


class SequenceClassifier:
    """`choices[frame]` lists the labels of a frame's items. `label_atom` names them in templates.

    A feature is one value of one template. Features are numbered template by template. The
    vocabulary has the values' hashes, sorted, so that a saved model quotes no training sentence.
    """

    def __init__(
        self, templates: list[Template], label_atom: str, choices: Mapping[str, list[str]]
    ) -> None:
        self.templates, self.label_atom, self.choices = templates, label_atom, choices
        names = sorted({label for labels in choices.values() for label in labels})
        self._label_ids = {frame: np.searchsorted(names, choices[frame]) for frame in choices}
        # How many labels back each template reads.
        self._depths = [
            max(-offset if name == label_atom else 0 for name, offset in map(split_atom, template))
            for template in templates
        ]

    def events(
        self, sequences: Sequence[Items]
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[list[int]]]:
        """Learn the vocabulary, and return the first four arguments of a `FastProblem`."""
        columns = self._columns(sequences)
        values = (pd.Series(_hashed(_joined(map(columns.get, t)))) for t in self.templates)
        codes, self.vocabulary = zip(*(v.factorize(sort=True) for v in values), strict=True)
        groups: dict[tuple[int, ...], int] = {}
        group, gold = [], []
        for frame, _, labels in sequences:
            group += [groups.setdefault(tuple(self._label_ids[frame]), len(groups))] * len(labels)
            gold += [self.choices[frame].index(f"{label}") for label in labels]
        features = np.column_stack(codes) + np.cumsum([0, *map(len, self.vocabulary[:-1])])
        return features, np.array(group), np.array(gold), list(map(list, groups))

    def fit(
        self,
        sequences: Sequence[Items],
        trainer: str,
        iterations: int,
        variance: float,
        jobs: int | None,
    ) -> list[float]:
        """Learn the weights, and return the loss by iteration."""
        from srllib.maxent.loglinear import FastProblem  # numba is slow to import

        with FastProblem(*self.events(sequences), variance, jobs) as problem:
            weights, losses = TRAINERS[trainer](problem, iterations)
        self.weights = problem.fitted(weights.astype(np.float32))
        return losses

    def search(
        self, sequences: Sequence[Items], n: int = 1, bonus: Mapping[str, float] | None = None
    ) -> list[list[Path]]:
        """Each sequence's `n` best paths that keep its known labels."""
        columns = self._columns(sequences)
        static_features, contexts = [], {}
        for number, template in enumerate(self.templates):
            if self._depths[number]:
                fixed = [atom for atom in template if split_atom(atom)[0] != self.label_atom]
                contexts[number] = columns[fixed].to_numpy()
            else:
                static_features.append(self._features(number, _joined(map(columns.get, template))))
        features = np.column_stack(static_features)
        history_scores = functools.lru_cache(64)(self._history_scores)
        first = np.cumsum([0, *(len(items.atoms) for items in sequences)])

        def paths_of(frame: str, known_labels: list[str | None], start: int) -> list[Path]:
            choices, end = self.choices[frame], start + len(known_labels)
            static = self.weights.scores(features[start:end], self._label_ids[frame])

            @functools.lru_cache(8)
            def scores(position: int) -> np.ndarray:
                earlier, table = min(position, max(self._depths)), static[position].astype(float)
                for template, context in contexts.items():
                    values = tuple(context[start + position])
                    table = table + history_scores(frame, template, earlier, values)
                return np.broadcast_to(table, [len(choices)] * (earlier + 1))

            extra = [(bonus or {}).get(label, 0.0) for label in choices]
            allowed = [[known in (None, label) for label in choices] for known in known_labels]
            return n_best(scores, np.where(allowed, extra, -np.inf), n)

        results = [[Path([], [], 0.0)] for _ in sequences]
        # Frame by frame, so that the scores of its histories are used while they are cached.
        for i in sorted(np.flatnonzero(np.diff(first)).tolist(), key=lambda i: sequences[i].frame):
            results[i] = paths_of(sequences[i].frame, sequences[i].labels, first[i])
        return results

    def contributions(self, items: Items, position: int) -> pd.DataFrame:
        """What each template adds to an item's label, above the mean of its other choices."""
        atoms = self._columns([items]).iloc[position]
        values = [_joined(atoms[atom] for atom in template) for template in self.templates]
        features = np.array([self._features(i, [value]) for i, value in enumerate(values)])
        scores = self.weights.scores(features, self._label_ids[items.frame])
        chosen = self.choices[items.frame].index(f"{items.labels[position]}")
        table = {
            "feature": list(map(" + ".join, self.templates)),
            "value": [value.replace("\t", ", ") for value in values],
            "weight": scores[:, chosen] - scores.mean(axis=1),
        }
        return pd.DataFrame(table).sort_values("weight", ascending=False, ignore_index=True)

    def parts(self, name: str) -> Parts:
        parts = {f"hashes-{n}": hashes.to_numpy() for n, hashes in enumerate(self.vocabulary)}
        parts |= self.weights._asdict()
        return {f"{name}/{key}": part for key, part in parts.items()}

    def restore(self, parts: Parts, name: str) -> None:
        # Earlier releases saved the values themselves.
        for n, values in enumerate(parts.get(f"{name}/vocabulary", [])):
            parts[f"{name}/hashes-{n}"] = _hashed(values)
        hashes = (parts[f"{name}/hashes-{n}"] for n in range(len(self.templates)))
        self.vocabulary = tuple(map(pd.Index, hashes))
        self.weights = Weights._make(parts[f"{name}/{key}"] for key in Weights._fields)

    def _columns(self, sequences: Sequence[Items]) -> pd.DataFrame:
        """A row for each item, and a column for each atom of the templates, such as "pt_-1"."""
        owner = pd.Series(np.repeat(range(len(sequences)), [len(s.atoms) for s in sequences]))
        unshifted = {}
        for name in names_in(self.templates):
            if name == self.label_atom:
                values = [label for items in sequences for label in items.labels]
            else:
                values = [atoms[name] for items in sequences for atoms in items.atoms]
            unshifted[name] = pd.Series(values, dtype="str")
        columns = {}
        for atom in set().union(*self.templates):
            name, offset = split_atom(atom)
            same_sequence = owner.shift(-offset) == owner
            columns[atom] = unshifted[name].shift(-offset).where(same_sequence, _OUTSIDE)
        return pd.DataFrame(columns)

    def _features(self, template: int, values: Any) -> np.ndarray:
        """The features that are these values of a template, with -1 for one never seen."""
        places = self.vocabulary[template].get_indexer(_hashed(values))
        return np.where(places < 0, -1, places + sum(map(len, self.vocabulary[:template])))

    def _history_scores(
        self, frame: str, template: int, earlier: int, context: tuple[str, ...]
    ) -> np.ndarray:
        """A template's scores after every choice of the `earlier` labels: [..., previous, this].

        `context` has the values of its other atoms.
        """
        labels, others = np.array(self.choices[frame], object), iter(context)

        def values_of(atom: str) -> Any:
            name, offset = split_atom(atom)
            if name != self.label_atom:
                return next(others)
            return labels.reshape(-1, *[1] * (-offset - 1)) if -offset <= earlier else _OUTSIDE

        values = np.array(_joined(map(values_of, self.templates[template])), object)
        features = self._features(template, values.ravel())
        scores, trained = np.zeros((len(features), len(labels))), features >= 0
        scores[trained] = self.weights.scores(features[trained, None], self._label_ids[frame])
        return scores.reshape(*values.shape, len(labels))


def _joined(atoms: Iterable[Any]) -> Any:
    """A template's value: those of its atoms, with tabs between. They may be whole columns."""
    return functools.reduce(lambda left, right: left + "\t" + right, atoms)


def _hashed(values: Any) -> np.ndarray:
    """64 bits for each string, which are the same on every machine."""
    codes, distinct = pd.Index(values, dtype="str").factorize()
    return pd.util.hash_array(distinct.to_numpy(object), categorize=False)[codes]
