"""The habits that all models share: settings as fields, learned state, saving and showing."""

import copy
import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Concatenate, ParamSpec, Self, TypeVar

from srllib.core import markup, places
from srllib.core.archive import DAMAGE, Parts, load_model, save_model
from srllib.core.errors import SrllibError
from srllib.core.streams import StrPath

# These say where the work is done, not what it gives, and are not saved.
RUNTIME = ("jobs", "scheduler")


@dataclass(eq=False)
class Model(ABC):
    """A model's fields are its settings. What it learns has names that end in `_`."""

    kind: ClassVar[str]
    # The settings that decide nothing in a fit, and so may be changed after one.
    _adjustable: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def _parts(self) -> Parts:
        """The learned state, as arrays and JSON."""

    @abstractmethod
    def _restore(self, parts: Parts) -> None:
        """The inverse of `_parts`."""

    def settings(self) -> dict[str, Any]:
        return {f.name: getattr(self, f.name) for f in fields(self) if f.name not in RUNTIME}

    def runtime_settings(self) -> dict[str, Any]:
        return {f.name: getattr(self, f.name) for f in fields(self) if f.name in RUNTIME}

    def adjustable_settings(self) -> dict[str, Any]:
        """Those to give a loaded copy, since a file doesn't say where the model's tools lie."""
        return {name: getattr(self, name) for name in self._adjustable}

    def with_settings(self, **changes: Any) -> Self:
        """A copy with other settings, which shares what this one has learned.

        If they would have changed the fit, the copy needs one of its own.
        """
        for name in changes.keys() - {field.name for field in fields(self)}:
            problem = f"the {self.kind} model has no such setting"
            raise SrllibError(problem, value=name, advice="Leave it out, or choose another model.")
        changed = copy.copy(self)
        if self.is_fitted:  # a subclass's own `fit` may have made no note
            changed._note_settings()
        vars(changed).update(changes)
        changed.__post_init__()
        return changed

    def __post_init__(self) -> None:  # noqa: B027
        """Check the settings."""

    @classmethod
    def upgrade(cls, settings: dict[str, Any]) -> dict[str, Any]:
        """Saved settings, completed so that a model of an earlier release answers as it did."""
        return settings

    def save(self, path: StrPath) -> None:
        """Write the fitted model as one file, which replaces only a saved model."""
        self._check_fitted()
        parts = {"settings": self.settings(), **self._parts()}
        if type(self) is not self._stock_class():
            parts["subclass"] = type(self).__qualname__
        save_model(path, self.kind, places.with_paths(parts, places.hidden))

    @classmethod
    def _stock_class(cls) -> Any:
        """The class that brought in this one's `kind`: a model of srllib's, or a plugin's."""
        kind = getattr(cls, "kind", "")
        return next((c for c in reversed(cls.__mro__) if vars(c).get("kind") == kind), Model)

    @property
    def is_fitted(self) -> bool:
        """Whether it has learned anything, and did so with the settings that it has now."""
        return self._has_state() and not self._changed_since_fit()

    def _has_state(self) -> bool:
        return any(name.endswith("_") for name in vars(self))

    def _fit_settings(self) -> dict[str, Any]:
        return {name: v for name, v in self.settings().items() if name not in self._adjustable}

    def _note_settings(self) -> None:
        # A list is copied, so that a change in place is noticed too.
        settings = self._fit_settings().items()
        self.fitted_with_ = {name: v[:] if isinstance(v, list) else v for name, v in settings}

    def _changed_since_fit(self) -> list[str]:
        now, then = self._fit_settings(), getattr(self, "fitted_with_", {})
        return [name for name in then if not _is_same(then[name], now[name])]

    def _check_fitted(self) -> None:
        if not self._has_state():
            raise SrllibError("the model is not fitted", advice="Call fit first, or load a model.")
        # Only its author knows whether a subclass's own setting bears on the fit.
        changed = self._changed_since_fit()
        if names := [f.name for f in fields(self._stock_class()) if f.name in changed]:
            problem = "settings were changed after fitting"
            raise SrllibError(problem, value=", ".join(names), advice="Call fit again.")

    def _repr_html_(self) -> str:
        state = "fitted" if self.is_fitted else "not fitted"
        table = markup.table(["setting", "value"], self.settings().items())
        return markup.Html(f"<b>{type(self).__name__}</b> ({state}){table}", "")._repr_html_()


def is_self_contained(model: Any) -> bool:
    """Whether its class says that its settings and the data alone decide its answers.

    A class says so with `_self_contained = True`. A subclass has code of its own, which may draw
    on a global random generator, so it does not inherit that.
    """
    return vars(type(model)).get("_self_contained", False)


M = TypeVar("M", bound=Model)
P = ParamSpec("P")


def whole(fit: Callable[Concatenate[M, P], M]) -> Callable[Concatenate[M, P], M]:
    """Make a `fit` learn on a copy, so that an error or an interrupt leaves the model as it was."""

    @functools.wraps(fit)
    def fit_a_copy(model: M, /, *args: P.args, **kwargs: P.kwargs) -> M:
        draft = copy.copy(model)
        draft.__dict__ = {name: v for name, v in vars(model).items() if not name.endswith("_")}
        fit(draft, *args, **kwargs)
        draft._note_settings()
        model.__dict__ = vars(draft)
        return model

    return fit_a_copy


def load(path: StrPath, by_kind: Mapping[str, type[M]]) -> M:
    """Read a saved model of one of these kinds."""
    kind, parts = load_model(path, by_kind)
    try:
        model_class, parts = by_kind[kind], places.with_paths(parts, places.found)
        if name := parts.pop("subclass", None):
            model_class = _subclass(model_class, name)
        model = model_class(**model_class.upgrade(parts.pop("settings")))
        model._restore(parts)
        model._note_settings()
    except SrllibError as error:
        raise error.at(path) from None
    except (*DAMAGE, AttributeError) as error:
        problem = f"the saved model is incomplete or inconsistent ({error})"
        raise SrllibError(problem, file=path, advice="Save the model again.") from None
    return model


def _subclass(stock: type[M], name: str) -> type[M]:
    """The latest definition of a user's class. A file holds no code, so it must exist already."""
    classes = [stock]
    for known in classes:
        classes += known.__subclasses__()
    for known in reversed(classes[1:]):
        if known.__qualname__ == name:
            return known
    advice = "Define or import that class before you load the model."
    raise SrllibError("the model is of a class that is not defined here", value=name, advice=advice)


def _is_same(old: Any, new: Any) -> bool:
    """Two of a user's objects, such as arrays, count as the same only if they are one."""
    is_plain = isinstance(old, str | int | float | list | tuple | dict)
    return old is new or (is_plain and repr(old) == repr(new))
