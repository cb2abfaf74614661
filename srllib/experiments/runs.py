"""Fitting models and getting their answers, through the cache."""

import copy
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from srllib.core.archive import DAMAGE
from srllib.core.cache import entry_path
from srllib.core.errors import log
from srllib.core.keys import Unkeyable, key_of
from srllib.core.model import Model, load
from srllib.core.parallel import run_tasks
from srllib.experiments.tasks import FrameTask, Task


class Run:
    """One model on one task. A model that is already fitted is used as it is, and never cached."""

    def __init__(self, task: Task, model: Model) -> None:
        self.task, self.given = task, copy.copy(model)
        self.key = None if model.is_fitted else self._key()

    @cached_property
    def model(self) -> Any:
        """The model, fitted now or in an earlier run."""
        if self.given.is_fitted:
            return self.given
        # A user's class may learn something that `save` knows nothing of.
        path = self._entry("taggers") if self.task.fits_are_long and self.given.is_stock else None
        if kept := _read(path, lambda file: load(file, [type(self.given)])):
            return kept.with_settings(**self.given.runtime_settings())
        model = _fit(self.given, self.task)
        if path:
            model.save(path)
        return model

    def kept_answers(self) -> Any:
        return _read(self._answers_path, lambda file: self.task.matched(self.task.read(file)))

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
        # The key has all the code that matters, so that no edit of the harness costs a fit.
        return entry_path(name, [self.key, key_of(question)], "", "") if self.key else None

    def _key(self) -> str | None:
        try:
            return key_of([self.task.content, self.given])
        except Unkeyable as reason:
            log.info(f"{type(self.given).__name__} is not cached: {reason}.")
            return None


def fitted(tagger: Model, split: Any) -> Any:
    """A tagger that was fitted on the split, now or in an earlier run."""
    part = "dev" if split.dev else "test"
    return Run(FrameTask(split, part), tagger).model


def answers_of(task: Task, runs: list[Run], jobs: int | None, scheduler: str | None) -> list[Any]:
    """Each run's answers. Each is stored as it ends, so an interrupted comparison resumes."""
    answers = {run: run.kept_answers() for run in runs}
    missing = [run for run in runs if answers[run] is None]
    results: Iterator[Any]
    if task.fits_are_long or not missing:
        results = (task.ask(run.model) for run in missing)
    else:
        models = [run.given for run in missing]
        where: dict[str, Any] = {"jobs": jobs, "scheduler": scheduler}
        results = run_tasks(_fit_and_ask, models, (task,), threads=True, label="Fitting", **where)
    for run, result in zip(missing, results, strict=True):
        answers[run] = run.keep(result)
    return list(answers.values())


def _fit(model: Any, task: Task) -> Any:
    """A fitted copy. The user's model stays as it is, even if its class's `fit` is interrupted."""
    model = copy.deepcopy(model)
    model.fit(task.data)
    return model


def _fit_and_ask(model: Model, task: Task) -> Any:
    return task.ask(model if model.is_fitted else _fit(model, task))


def _read(path: Path | None, reader: Callable[[Path], Any]) -> Any:
    """What a cache entry holds; None if it is absent or damaged."""
    if path and path.exists():
        with suppress(*DAMAGE, OSError):
            return reader(path)
    return None
