"""`sweep`: role inducers over a grid of corpora, settings and seeds."""

import inspect
import itertools
import math
import os
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import pandas as pd

from srllib.core import limits
from srllib.core.errors import SrllibError, check_choice
from srllib.core.plugins import INDUCERS
from srllib.corpus.file_names import distinct_names
from srllib.experiments.comparison import compare
from srllib.induction.baseline import RelationBaseline
from srllib.induction.inducer import Inducer, make_inducer
from srllib.io.corpora import read_corpus


def sweep(
    grid: Mapping[str, Any],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    **reading: Any,
) -> pd.DataFrame:
    """A row for each combination of the grid's values, with its scores and gain over the baseline.

    The grid's keys are `corpus`, `model` and the models' settings. `reading` is for `read_corpus`.
    """
    for name in reading:
        check_choice("option", name, list(inspect.signature(read_corpus).parameters)[1:])
    points = grid_points(grid)
    sources = list(dict.fromkeys(point["corpus"] for point in points))
    runs = {f"run {n}": (point, inducer_at(point)) for n, point in enumerate(points, 1)}
    rows, checksums = {}, {}
    for source, name in zip(sources, distinct_names(sources), strict=True):
        corpus = read_corpus(source, **reading)
        models = {run: model for run, (point, model) in runs.items() if point["corpus"] == source}
        systems = {"baseline": RelationBaseline(), **models}
        scores = compare(corpus, systems, jobs=jobs, scheduler=scheduler).table(over="baseline")
        checksums[name] = corpus.checksum
        for run in models:
            settings = {key: _as_cell(value) for key, value in runs[run][0].items()}
            rows[run] = settings | {"corpus": name} | scores.loc[run].to_dict()
    table = pd.DataFrame([rows[run] for run in runs])
    table.attrs.update(checksums=checksums, axes=list(points[0]))
    return table


def grid_points(grid: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Every combination of the grid's values. It is for the models to check their settings."""
    if not isinstance(grid, Mapping):
        advice = 'Give a dictionary, such as {"primary_roles": [0, 1, 2]}.'
        raise SrllibError("expected a grid", value=grid, advice=advice)
    axes: dict[str, Any] = {"corpus": ["wsj-sample"], "model": ["ordering"]}
    for name, values in grid.items():
        values = values.tolist() if getattr(values, "ndim", 0) == 1 else values
        axes[name] = values if isinstance(values, list | tuple | range) else [values]
        if not axes[name]:
            raise SrllibError("an axis is empty", value=name, advice="Give it a value.")
    limits.check_limit("runs in a sweep", math.prod(map(len, axes.values())), limits.SWEEP_RUNS)
    if not all(isinstance(source, str | os.PathLike) for source in axes["corpus"]):
        raise SrllibError("corpus has the wrong type", advice="Give names or paths.")
    # A study gives every sweep the settings of the paper's model.
    settings = [name for model in ["ordering", *axes["model"]] for name in _settings_of(model)]
    for name in axes:
        check_choice("axis of the sweep", name, dict.fromkeys(["corpus", "model", *settings]))
    return [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]


def inducer_at(point: dict[str, Any]) -> Inducer:
    """The model at a point of a grid. It passes over the settings that only other models have."""
    own = point.keys() & _settings_of(point["model"])
    return make_inducer(point["model"], **{name: point[name] for name in own})


def _settings_of(model: str) -> list[str]:
    check_choice("model", model, INDUCERS)
    return [field.name for field in fields(INDUCERS[model])]


def _as_cell(value: Any) -> Any:
    return ",".join(map(str, value)) if isinstance(value, list) else value
