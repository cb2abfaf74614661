"""What every role inducer has in common."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from numbers import Real
from typing import Any, Self, TypeAlias, cast

import numpy as np
import pandas as pd

from srllib.core.errors import SrllibError, check_choice, log
from srllib.core.model import Model, load
from srllib.core.plugins import INDUCERS, PARTS
from srllib.core.streams import StrPath
from srllib.corpus.corpus import Corpus
from srllib.induction.features import codes, vocabulary

ARGUMENT_COLUMNS = ["file", "sentence", "predicate", "argument", "lemma", "word"]
# A user's corrections, which neither paper has: a file, a data frame, or the rows of either.
Table: TypeAlias = StrPath | pd.DataFrame | Sequence[dict[str, Any]]


@dataclass(eq=False)
class Inducer(Model):
    """`rename` gives roles new names in the answers, and merges those that get the same one."""

    _adjustable = ("rename",)

    rename: Table | Mapping[str, str] = field(default=(), kw_only=True)

    def __post_init__(self) -> None:
        # Text such as "no" would pass for True, and 2.5 for a count.
        for name, kind in ((each.name, each.type) for each in fields(self._stock_class())):
            if kind in (int, bool) and (value := getattr(self, name)) is not None:
                if not isinstance(value, Real | np.bool_) or float(value) % 1:
                    advice = "Give a whole number." if kind is int else "Give True or False."
                    raise SrllibError(f"{name} has the wrong type", value=value, advice=advice)
                setattr(self, name, cast(type, kind)(value))
        self.rename = self._renaming()

    @abstractmethod
    def fit(self, corpus: Corpus) -> Self:
        """Learn from the corpus's syntax. Its gold roles are never read."""

    @abstractmethod
    def _label(self, corpus: Corpus) -> tuple[pd.Categorical, np.ndarray]:
        """Each argument's role, and the probability of that role."""

    def predict(self, corpus: Corpus) -> pd.DataFrame:
        """A row for each argument, with its induced `role` and that role's `probability`."""
        self._check_ready_for(corpus)
        roles, probabilities = self._label(corpus)
        if rename := self._renaming():
            roles = PARTS["corrections"].renamed(roles, corpus.arguments["lemma"], rename)
        return corpus.arguments[ARGUMENT_COLUMNS].assign(role=roles, probability=probabilities)

    def lexicon(self, corpus: Corpus) -> Any:
        """Each verb's roles, their typical relations and words, its orderings and examples."""
        return PARTS["lexicon"].of(corpus, self.predict(corpus)["role"])

    def _renaming(self) -> list[dict[str, Any]]:
        return PARTS["corrections"].rename_rows(self.rename) if is_given(self.rename) else []

    def _note_relations(self, corpus: Corpus) -> None:
        self.known_relations_ = vocabulary(corpus.arguments["deprel"])

    def _check_ready_for(self, corpus: Corpus) -> None:
        self._check_fitted()
        if known := getattr(self, "known_relations_", None):
            warn_if_mostly_new(corpus.arguments["deprel"], known, "relation", corpus)


def is_given(table: Table | Mapping[str, str]) -> bool:
    return isinstance(table, pd.DataFrame) or bool(table)


def load_inducer(path: StrPath) -> Inducer:
    """Read a role inducer that `save` wrote."""
    return load(path, INDUCERS)


def make_inducer(model: str, jobs: int | None = None, **settings: Any) -> Inducer:
    """An inducer by name. It must have every one of `settings`."""
    check_choice("model", model, INDUCERS)
    default = INDUCERS[model]()
    workers = {"jobs": jobs} if "jobs" in default.runtime_settings() else {}
    try:
        return default.with_settings(**settings | workers)
    except TypeError as error:
        problem = f"a setting has the wrong type ({error})"
        raise SrllibError(problem, value=settings, advice="Correct its value.") from None


def warn_if_mostly_new(values: pd.Series, known: list[str], what: str, corpus: Corpus) -> None:
    """Roles mean little on a corpus that is annotated in another scheme than the training one."""
    is_new = codes(values, known) < 0
    if is_new.sum() > len(is_new) / 2:
        examples = ", ".join(map(str, values[is_new].astype(object).value_counts().index[:3]))
        log.warning(
            f"{corpus.name}: The model has never seen the {what} of {is_new.mean():.0%} of the "
            f"arguments ({examples}), so its roles for them mean little. "
            "Fit it on a corpus like this one."
        )
