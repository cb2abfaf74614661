"""Fitting many inducers, side by side and through the cache, as the notebooks do."""

import copy
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import pandas as pd

from srllib.core.archive import Parts
from srllib.core.bootstrap import Estimate
from srllib.core.cache import cached_many, content_checksum
from srllib.corpus.propbank.corpus import Corpus
from srllib.corpus.propbank.loading import read_corpus
from srllib.induction.baseline import RelationBaseline
from srllib.induction.inducer import Inducer
from srllib.induction.models import INDUCERS, make_inducer
from srllib.induction.scoring import f1_estimate, overlaps, totals
from srllib.induction.shared import rule_table
from srllib.induction.shared.vectors import read_vectors

FREQUENCY_BANDS = {"1–5": 5, "6–20": 20, "21–100": 100, "101–500": 500, "over 500": float("inf")}


@dataclass
class Comparison:
    """Named inducers' results on one corpus. Each result has `roles` and `history`."""

    corpus: Corpus
    results: dict[str, Parts]

    def __post_init__(self) -> None:
        self.overlaps = {name: overlaps(self.corpus, self.roles(name)) for name in self.results}

    def roles(self, name: str) -> pd.DataFrame:
        return self.results[name]["roles"]

    def history(self, name: str) -> pd.DataFrame:
        """By iteration; `rise` is the objective's since the first, for 1,000 arguments."""
        history = self.results[name]["history"]
        rise = history["objective"] - history["objective"].iloc[0]
        return history.assign(rise=1000 * rise / len(self.corpus))

    def f1(self, name: str) -> Estimate:
        return f1_estimate(self.overlaps[name])

    def gain(self, name: str, over: str = "baseline") -> Estimate:
        """The lead in F1, with a paired interval. It is NaN if either model was not run."""
        if not {name, over} <= self.results.keys():
            return Estimate._make([float("nan")] * 3)
        return f1_estimate(self.overlaps[name], self.overlaps[over])

    def table(self, over: str = "baseline") -> pd.DataFrame:
        """A row for each model: its scores, and its gain with the ends of that one's interval."""
        scores = pd.DataFrame({name: totals(table) for name, table in self.overlaps.items()}).T
        scores[["gain", "low", "high"]] = [self.gain(name, over) for name in self.results]
        return scores.rename(columns={"f1": "F1"}).rename_axis("model").reset_index()

    def by_frequency(self, names: Sequence[str]) -> pd.DataFrame:
        """F1 within bands of verbs, by how often they occur."""
        band = frequency_bands(self.corpus)
        rows = [
            (name, label, len(own), totals(own)["f1"])
            for name in names
            for label, own in self.overlaps[name].groupby(band)
        ]
        return pd.DataFrame(rows, columns=["model", "occurrences", "verbs", "F1"])


def compare(corpus: Corpus, models: Mapping[str, Inducer], **workers: Any) -> Comparison:
    """Fit the baseline and these models. `workers` are `jobs` and `scheduler`."""
    models = {"baseline": RelationBaseline(), **models}
    results = fit_all([corpus], [(0, model) for model in models.values()], **workers)
    return Comparison(corpus, dict(zip(models, results, strict=True)))


def sweep(
    grid: Mapping[str, Sequence[Any]], reading: dict[str, Any], **workers: Any
) -> pd.DataFrame:
    """A row for each combination of the grid's values, with its scores and gain.

    The grid's keys are `corpus`, `model` and the models' settings.
    """
    points = grid_points(grid)
    names = list(dict.fromkeys(point["corpus"] for point in points))
    corpora = [read_corpus(name, **reading) for name in names]
    tasks = [(names.index(point["corpus"]), inducer_at(point)) for point in points]
    baselines = [(n, RelationBaseline()) for n in range(len(names))]
    results = fit_all(corpora, [*baselines, *tasks], **workers)
    rows = []
    for point, (n, _), result in zip(points, tasks, results[len(names) :], strict=True):
        table = Comparison(corpora[n], {"baseline": results[n], "own": result}).table()
        shown = {key: ",".join(v) if isinstance(v, list) else v for key, v in point.items()}
        rows.append(shown | {"corpus": corpora[n].name} | table.iloc[1, 1:].to_dict())
    table = pd.DataFrame(rows)
    table.attrs["checksums"] = {corpus.name: corpus.checksum for corpus in corpora}
    return table


def sweep_summary(table: pd.DataFrame, axes: list[str]) -> pd.DataFrame:
    """A row for each corpus and setting of a sweep, with its seeds taken together."""
    varied = [a for a in axes if a not in ("corpus", "seed") and table[a].nunique() > 1]
    rows = table[varied or ["model"]].to_dict("records")
    setting = [", ".join(f"{name} {value}" for name, value in row.items()) for row in rows]
    groups = table.assign(setting=setting).groupby(["corpus", "setting"], sort=False)
    return groups.agg({"gain": "mean", "low": "min", "high": "max"}).reset_index()


def grid_points(grid: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    axes = {name: v if isinstance(v, list | tuple) else [v] for name, v in grid.items()}
    axes = {"corpus": ["wsj-sample"], "model": ["ordering"], **axes}
    return [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]


def inducer_at(point: dict[str, Any]) -> Inducer:
    """The model at a point of a grid. It passes over the settings that only other models have."""
    known = {kind: {field.name for field in fields(model)} for kind, model in INDUCERS.items()}
    others = set().union(*known.values()) - known.get(point["model"], set())
    return make_inducer(**{k: v for k, v in point.items() if k != "corpus" and k not in others})


def fit_all(corpora: list[Corpus], tasks: list[tuple[int, Inducer]], **workers: Any) -> list[Parts]:
    """The result of each (corpus's number, model). Finished fits are never repeated."""
    keys = [[corpora[n].origin["key"], m.kind, m.settings(), _files(m)] for n, m in tasks]
    return cached_many("fits", keys, _fit, tasks, (corpora,), threads=True, **workers)


def frequency_bands(corpus: Corpus) -> pd.Series:
    """For each verb, the band of its number of occurrences."""
    counts = corpus.predicates["lemma"].value_counts()
    return pd.cut(counts, [0, *FREQUENCY_BANDS.values()], labels=list(FREQUENCY_BANDS))


def has_vectors(corpus: Corpus, vectors: str | None) -> bool:
    """Whether most of the corpus's arguments have a word vector."""
    return bool((read_vectors(vectors or None).rows(corpus.arguments["word"]) >= 0).mean() > 0.5)


def _fit(task: tuple[int, Inducer], corpora: list[Corpus]) -> Parts:
    corpus, model = corpora[task[0]], copy.copy(task[1])
    roles = model.fit(corpus).predict(corpus)[["role", "probability"]]
    return {"roles": roles, "history": getattr(model, "history_", pd.DataFrame()).reset_index()}


def _files(model: Inducer) -> str:
    """A checksum of the files that the model's settings may name."""
    named = [Path(model.settings().get(name) or "") for name in ("vectors", "rules")]
    return content_checksum([*filter(Path.is_file, named), *sorted(rule_table.FOLDER.iterdir())])
