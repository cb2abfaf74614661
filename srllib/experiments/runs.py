"""Fitting a copy of each model, and asking it for its answers."""

import copy
import inspect
import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np

from srllib.core.errors import SrllibError, held_notes, log
from srllib.core.model import Model, is_self_contained
from srllib.core.parallel import run_tasks
from srllib.experiments.tasks import RoleTask, Task

Settings = dict[str, Any]
SEEDS = {"seed", "random_state"}
_GENERATORS = (np.random.Generator, np.random.RandomState, random.Random)
_CLONING = "Have its constructor take seed, and keep each other argument as it is, under its name."


class Run(NamedTuple):
    """A system's fitted model and its answers. Answers from elsewhere have no model."""

    name: Any
    model: Any
    answers: Any = None


@dataclass(eq=False)
class System:
    """A system as it was `given`, with a run for every seed, or one if no seed can change it."""

    given: Any
    runs: list[Run]
    counts: dict[Any, list[Any]] = field(default_factory=dict)
    estimates: dict[Any, Any] = field(default_factory=dict)
    variants: dict[str, "System"] = field(default_factory=dict)

    @classmethod
    def of(cls, name: Any, given: Any, task: Task, seeds: Sequence[int], where: Settings) -> Self:
        with named(name):
            if isinstance(given, Model | type) and not isinstance(given, task.model_class):
                advice = "Give an inducer for a corpus, or a tagger for a split, made with ()."
                raise SrllibError("this is no model for this data", advice=advice)
            if isinstance(given, Model):
                known = given.runtime_settings()
                given = given.with_settings(**{n: v for n, v in where.items() if v and n in known})
            if all(callable(getattr(given, method, None)) for method in ("fit", "predict")):
                return cls(given, _seeded(name, given, seeds))
            return cls(given, [Run(name, None, task.matched(given))])

    def settings(self) -> Settings:
        return self.given.settings() if isinstance(self.given, Model) else {}

    def variant(self, settings: Settings, seeds: Sequence[int]) -> "System":
        """The system with those of the settings that it has, not yet fitted."""
        own, name = self.settings(), self.runs[0].name
        if not (changes := {n: v for n, v in sorted(settings.items()) if own.get(n, v) != v}):
            return self
        if repr(changes) not in self.variants:
            model = self.given.with_settings(**changes)
            if _is_fitted(self.given) and not _is_fitted(model):  # it learned from other data
                advice = "Give compare the model before its fit, and the data as train."
                raise SrllibError(f"{name} is fitted already", advice=advice)
            self.variants[repr(changes)] = System(model, _seeded(name, model, seeds))
        return self.variants[repr(changes)]


def _seeded(name: Any, model: Any, seeds: Sequence[int]) -> list[Run]:
    uses_seed = not is_self_contained(model) or getattr(model, "_uses_seed", hasattr(model, "seed"))
    if seeds and uses_seed:
        if not _is_fitted(model):
            return [Run(name, _with_seed(_copied(model), seed)) for seed in seeds]
        log.warning(f"{name} is fitted already, so it is used as it is for every seed.")
    return [Run(name, model)]


def _with_seed(model: Any, seed: int) -> Any:
    """Run its constructor again, as scikit-learn's `clone` does: that may make its generator."""
    names = inspect.signature(type(model)).parameters.keys()
    kept = {name: getattr(model, name) for name in names - SEEDS if hasattr(model, name)}
    if names & SEEDS and kept.keys() == names - SEEDS:
        model.__init__(**kept, **dict.fromkeys(names & SEEDS, seed))
        if any(_is_changed(value, getattr(model, name)) for name, value in kept.items()):
            raise SrllibError("the model's constructor changes its arguments", advice=_CLONING)
    elif any(isinstance(part, _GENERATORS) for part in getattr(model, "__dict__", {}).values()):
        raise SrllibError("the model's generator cannot be seeded again", advice=_CLONING)
    with suppress(AttributeError):  # its slots have no seed
        object.__setattr__(model, "seed", seed)  # a frozen dataclass allows no other way
    return model


def _is_changed(given: Any, kept: Any) -> bool:
    return isinstance(given, str | int | float | list | tuple) and repr(given) != repr(kept)


def answer(systems: Iterable[System], task: Task, jobs: int | None, scheduler: str | None) -> None:
    """Run the systems that have no answers yet. Those that run side by side warn only once."""
    waiting = [system for system in systems if system.runs[0].answers is None]
    runs = [run for system in waiting for run in system.runs]
    # One tagger uses every core, and a user's models may share a random generator: they take turns.
    spread = [n for n, run in enumerate(runs) if scheduler or is_self_contained(run.model)]
    done = {}
    if spread and isinstance(task, RoleTask):
        where: dict[str, Any] = {"jobs": jobs, "scheduler": scheduler, "threads": True}
        sent = [runs[n] for n in spread]
        results = list(run_tasks(_with_notes, sent, (task,), label="Fitting", **where))
        for note in dict.fromkeys(note for _, notes in results for note in notes):
            log.warning(note)
        done = {n: run for n, (run, _) in zip(spread, results, strict=True)}
    answered = (done.get(n) or _answer(run, task) for n, run in enumerate(runs))
    for system in waiting:
        system.runs = [next(answered) for _ in system.runs]


@contextmanager
def named(name: object) -> Iterator[None]:
    """Have an error say which system or corpus it is about."""
    try:
        yield
    except SrllibError as error:
        error.problem = f"{name}: {error.problem}"
        raise


def _answer(run: Run, task: Task) -> Run:
    with named(run.name):
        if not _is_fitted(model := run.model):
            model = _copied(model)
            fitted = model.fit(task.shown(model))
            model = fitted if isinstance(fitted, type(model)) else model
        return Run(run.name, model, task.ask(model))


def _with_notes(run: Run, task: Task) -> tuple[Run, list[str]]:
    """The warnings come back with the answers, since a cluster's worker has a log of its own."""
    with held_notes() as notes:
        return _answer(run, task), notes


def _is_fitted(model: Any) -> bool:
    return isinstance(model, Model) and model.is_fitted


def _copied(model: Any) -> Any:
    try:
        return copy.deepcopy(model)
    except TypeError as error:
        advice = "Have its fit make what can't be copied, such as an open file."
        raise SrllibError(f"the model cannot be copied ({error})", advice=advice) from None
