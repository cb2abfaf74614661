"""Fitting models and getting their answers, through the cache."""

import copy
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from types import FunctionType, MethodType
from typing import Any

from srllib.core.archive import DAMAGE, read_parts, write_parts
from srllib.core.cache import content_checksum, entry_path, source_checksum
from srllib.core.errors import SrllibError, held_notes, log
from srllib.core.model import Model, load
from srllib.core.parallel import run_tasks
from srllib.experiments.tasks import Task

_SOURCES = [Path(__file__).parents[1]]


class Run:
    """One model on one task. Only what a stock model learns here is cached."""

    def __init__(self, task: Task, model: Any, name: object = "") -> None:
        self.task, self.given, self.name = task, copy.copy(model), name
        self.notes: list[str] = []
        self.is_fitted = isinstance(model, Model) and model.is_fitted
        identity = None if self.is_fitted else _identity(model)
        self.key = identity and [task.content, identity, source_checksum(*_SOURCES)]

    @cached_property
    def model(self) -> Any:
        """The model, fitted now or in an earlier run."""
        if self.is_fitted:
            return self.given
        path = self._entry("taggers") if self.task.fits_are_long else None
        if kept := _read(path, lambda file: load(file, {self.given.kind: type(self.given)})):
            return kept.with_settings(**self.given.runtime_settings())
        model = _fit(self.given, self.task)
        if path:
            model.save(path)
        return model

    def kept_answers(self) -> Any:
        self.notes = (_read(self._entry("notes"), read_parts) or {}).get("notes", [])
        return _read(self._answers_path, lambda file: self.task.matched(self.task.read(file)))

    def keep_notes(self, notes: list[str]) -> None:
        self.notes = notes
        if notes and (path := self._entry("notes")):
            write_parts(path, {"notes": notes})

    def keep(self, answers: Any) -> Any:
        """Store answers, and return them as later runs will get them."""
        answers = self.task.matched(answers)
        if self._answers_path is None:
            return answers
        self.task.write(answers, self._answers_path)
        return self.task.read(self._answers_path)

    @cached_property
    def _answers_path(self) -> Path | None:
        return self._entry("answers", self.task.question)

    def _entry(self, name: str, question: Any = None) -> Path | None:
        return entry_path(name, [self.key, question], "") if self.key else None


def seeded(model: Any, seeds: Sequence[int], name: object) -> list[Any]:
    """A copy of a model for each seed; or the model alone, if no seed can change it."""
    is_ours = isinstance(model, Model)
    if not seeds or (is_ours and model.is_stock and not hasattr(model, "seed")):
        return [model]
    if is_ours and model.is_fitted:
        log.warning(f"{name} is fitted already, so it is used as it is for every seed.")
        return [model]
    copies = [_copied(model) for _ in seeds]
    for each, seed in zip(copies, seeds, strict=True):
        with suppress(AttributeError):  # its slots have no seed
            object.__setattr__(each, "seed", seed)  # a frozen dataclass allows no other way
    return [each.with_settings() for each in copies] if is_ours else copies


def answers_of(task: Task, runs: list[Run], jobs: int | None, scheduler: str | None) -> list[Any]:
    """Each run's answers. Each is stored as it ends, so an interrupted comparison resumes."""
    answers = {run: run.kept_answers() for run in runs}
    missing = [run for run in runs if answers[run] is None]
    # A user's models take turns, since they may share a random generator or any other state.
    spread = [run for run in missing if (run.key or scheduler) and not task.fits_are_long]
    if spread:
        models = [run.given for run in spread]
        where: dict[str, Any] = {"jobs": jobs, "scheduler": scheduler}
        results = run_tasks(_fit_and_ask, models, (task,), threads=True, label="Fitting", **where)
        for run, (result, notes) in zip(spread, results, strict=True):
            run.keep_notes(notes)
            answers[run] = run.keep(result)
    # A model's warnings are part of its answers, so they are given from the cache too.
    for note in dict.fromkeys(note for run in runs for note in run.notes):
        log.warning(note)
    for run in missing:
        if run not in spread:
            with named(run.name):
                answers[run] = run.keep(task.ask(run.model))
    return list(answers.values())


@contextmanager
def named(name: object) -> Iterator[None]:
    """Have an error say which system or corpus it is about."""
    try:
        yield
    except SrllibError as error:
        error.problem = f"{name}: {error.problem}"
        raise


def _copied(model: Any) -> Any:
    try:
        return copy.deepcopy(model)
    except TypeError as error:
        advice = "Have its fit make what can't be copied, such as an open file."
        raise SrllibError(f"the model cannot be copied ({error})", advice=advice) from None


def _fit(model: Any, task: Task) -> Any:
    """A fitted copy. The user's model stays as it is, even if its class's `fit` is interrupted."""
    model = _copied(model)
    fitted = model.fit(task.shown(model))
    return fitted if isinstance(fitted, type(model)) else model


def _fit_and_ask(model: Any, task: Task) -> tuple[Any, list[str]]:
    with held_notes() as notes:
        is_fitted = isinstance(model, Model) and model.is_fitted
        return task.ask(model if is_fitted else _fit(model, task)), notes


def _read(path: Path | None, reader: Callable[[Path], Any]) -> Any:
    """What a cache entry holds; None if it is absent or damaged."""
    if path and path.exists():
        with suppress(*DAMAGE, OSError):
            return reader(path)
    return None


def _identity(model: Any) -> list[Any] | None:
    """All that decides a stock model's answers, or None if a user's code has a part in them.

    No key could hold what such code depends on: a helper, a file, the environment.
    """
    if not isinstance(model, Model):
        return None
    members = [member for owner in (model, *type(model).__mro__) for member in vars(owner).values()]
    functions = [member for member in members if isinstance(member, FunctionType | MethodType)]
    if not model.is_stock or not all(map(_is_ours, functions)):
        return None
    needs = model.depends_on()
    if any(callable(need) or (isinstance(need, Path) and not need.is_file()) for need in needs):
        return None
    contents = [content_checksum([need]) if isinstance(need, Path) else need for need in needs]
    return [model.kind, repr(model.settings()), contents]


def _is_ours(function: Callable[..., Any]) -> bool:
    # `dataclass` and Python itself write a few methods.
    is_generated = function.__name__ in ("_replace", "__annotate__")
    return is_generated or (function.__module__ or "").startswith("srl")
