"""`sweep`: role inducers over a grid of corpora, settings and seeds."""

import inspect
import itertools
import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import fields
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import pandas as pd

from srllib.core import limits
from srllib.core.errors import SrllibError, check_choice
from srllib.core.plugins import INDUCERS
from srllib.experiments.comparison import compare
from srllib.induction.baseline import RelationBaseline
from srllib.induction.inducer import Inducer, make_inducer

# What a value of a grid must be, by the type of its setting's default.
_KINDS: dict[type, tuple[Any, str]] = {
    bool: (Integral, "True or False"),
    int: (Integral, "whole numbers"),
    float: (Real, "numbers"),
    str: (str | os.PathLike, "names or paths"),
    type(None): (str | os.PathLike | None, "names or paths"),
    tuple: (str | os.PathLike | list | tuple | Mapping | pd.DataFrame, "names, or lists of them"),
}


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
    from srllib.io.corpora import read_corpus

    for name in reading:
        check_choice("option", name, list(inspect.signature(read_corpus).parameters)[1:])
    points = grid_points(grid)
    inducers = list(map(inducer_at, points))
    sources = list(dict.fromkeys(point["corpus"] for point in points))
    rows, checksums = {}, {}
    for source, name in zip(sources, distinct_names(sources), strict=True):
        corpus = read_corpus(source, **reading)
        here = {n: point for n, point in enumerate(points) if point["corpus"] == source}
        models: dict[Any, Inducer] = {n: inducers[n] for n in here}
        result = compare(
            corpus, {"baseline": RelationBaseline(), **models}, jobs=jobs, scheduler=scheduler
        )
        scores, checksums[name] = result.table(over="baseline"), corpus.checksum
        for n, point in here.items():
            settings = {
                key: ",".join(map(str, v)) if isinstance(v, list) else v for key, v in point.items()
            }
            rows[n] = settings | {"corpus": name} | scores.loc[n].to_dict()
    table = pd.DataFrame([rows[n] for n in sorted(rows)])
    table.attrs.update(checksums=checksums, axes=list(points[0]))
    return table


def grid_points(grid: Mapping[str, Any]) -> list[dict[str, Any]]:
    if not isinstance(grid, Mapping):
        advice = 'Give a dictionary, such as {"primary_roles": [0, 1, 2]}.'
        raise SrllibError("expected a grid", value=grid, advice=advice)
    axes: dict[str, Any] = {"corpus": ["wsj-sample"], "model": ["ordering"]}
    for name, values in grid.items():
        is_axis = isinstance(values, list | tuple | range) or getattr(values, "ndim", 0) == 1
        axes[name] = values if is_axis else [values]
        if not len(axes[name]):
            raise SrllibError(
                "an axis of the sweep is empty", value=name, advice="Give it a value."
            )
    limits.check_limit("runs in a sweep", math.prod(map(len, axes.values())), limits.SWEEP_RUNS)
    axes = {name: v.tolist() if hasattr(v, "tolist") else v for name, v in axes.items()}
    return [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]


def inducer_at(point: dict[str, Any]) -> Inducer:
    """The model at a point of a grid. It passes over the settings that only other models have."""
    check_choice("model", point["model"], INDUCERS)
    defaults = {field.name: field.default for model in INDUCERS.values() for field in fields(model)}
    defaults |= {"corpus": "", "model": "", "jobs": 0, "rules": ()}
    for name, value in point.items():
        check_choice("axis of the sweep", name, defaults)
        kind, wanted = _KINDS.get(type(defaults[name]), (object, ""))
        if not isinstance(value, kind):
            raise SrllibError(f"{name} has the wrong type", value=value, advice=f"Give {wanted}.")
    own = point.keys() & {field.name for field in fields(INDUCERS[point["model"]])}
    return make_inducer(point["model"], **{name: point[name] for name in own})


def distinct_names(sources: Sequence[Any]) -> list[str]:
    """For each path, its shortest ending that no other path has."""
    paths = [Path(os.path.abspath(source)).parts for source in sources]

    def name(path: tuple[str, ...]) -> str:
        rivals = [other for other in paths if other != path]
        size = next(n for n in itertools.count(1) if all(r[-n:] != path[-n:] for r in rivals))
        return "/".join(path[-size:])

    return list(map(name, paths))
