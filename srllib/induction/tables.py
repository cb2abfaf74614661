"""A verb's tables, and an iteration of EM, as labelled pandas frames."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from srllib.corpus.argument_table import VOICES
from srllib.corpus.corpus import Corpus
from srllib.induction.terms import intervals, orderings, primary_roles


class Names(NamedTuple):
    """What a model calls its roles and its features' values. The first `k` roles are primary."""

    k: int
    roles: list[str]
    vocabulary: dict[str, list[str]]

    def orderings(self) -> pd.Index:
        return pd.Index([self._joined(" ", o[1:-1]) for o in orderings(self.k)], name="ordering")

    def intervals(self) -> pd.Index:
        return pd.Index([self._joined(" … ", pair) for pair in intervals(self.k)], name="interval")

    def _joined(self, between: str, anchors: tuple[str, ...]) -> str:
        own = dict(zip(primary_roles(self.k), self.roles, strict=False))
        return between.join(own.get(anchor, anchor) for anchor in anchors)


@dataclass(repr=False, eq=False)
class Tables:
    """One verb's probabilities, or the expected counts of the same draws.

    A distribution is a column of `orderings` (one a voice) and of `features[name]` (one a role),
    and a row of `stop` (one for each interval and adjacency) and of `secondary` (one an interval).
    """

    orderings: pd.DataFrame
    stop: pd.DataFrame
    secondary: pd.DataFrame
    features: dict[str, pd.DataFrame]

    @classmethod
    def of(
        cls,
        order: np.ndarray,
        stop: np.ndarray,
        secondary: np.ndarray,
        features: list[np.ndarray],
        names: Names,
    ) -> Self:
        """From arrays that are laid out as `ordering.Theta`'s."""
        roles, spans = pd.Index(names.roles, name="role"), names.intervals()
        draws = pd.MultiIndex.from_product([spans, pd.Index(["first", "later"], name="adjacency")])
        by_feature = zip(names.vocabulary.items(), features, strict=True)
        return cls(
            pd.DataFrame(order.T, names.orderings(), pd.Index(VOICES, name="voice")),
            pd.DataFrame(stop.reshape(-1, 2), draws, ["continue", "stop"]),
            pd.DataFrame(secondary, spans, roles[names.k :]),
            {
                name: pd.DataFrame(table.T, pd.Index(values, name=name), roles)
                for (name, values), table in by_feature
            },
        )

    def __repr__(self) -> str:
        features = "".join(f", features[{name!r}]" for name in self.features)
        return f"<Tables: orderings, stop, secondary{features}>"


@dataclass(repr=False, eq=False)
class Step:
    """One iteration of EM on one verb.

    Its E-step gives each frame's posterior over the `orderings`, each argument's `posteriors` over
    the roles, and the expected `counts`. Its M-step gives the new `distributions`, under which
    the verb's frames have this `log_likelihood` and `objective`.
    """

    iteration: int
    orderings: pd.DataFrame
    posteriors: pd.DataFrame
    counts: Tables
    distributions: Tables
    log_likelihood: float
    objective: float

    def __repr__(self) -> str:
        tables = "orderings, posteriors, counts, distributions"
        return f"<Step {self.iteration}, objective {self.objective:.4f}: {tables}>"


class Labels(NamedTuple):
    """The names of a verb's frames and arguments, as rows, with those of a model's columns."""

    frames: pd.MultiIndex
    arguments: pd.MultiIndex
    names: Names

    @classmethod
    def of(cls, corpus: Corpus, predicates: np.ndarray, names: Names) -> Self:
        """For these rows of `corpus.predicates`."""
        verbs = corpus.predicates.take(predicates)
        sentences = corpus.sentences.take(verbs["sentence"].to_numpy())
        token_id = verbs["token"].to_numpy() - sentences["start"].to_numpy() + 1
        frames = pd.DataFrame({"sentence": sentences["number"].to_numpy(), "predicate": token_id})
        arguments = corpus.arguments[corpus.links["predicate"].isin(predicates)]
        keys = ["sentence", "predicate", "argument", "word"]
        if len(corpus.sentences["file"].unique()) > 1:  # sentences count from 1 in each
            frames.insert(0, "file", sentences["file"].to_numpy())
            keys.insert(0, "file")
        rows = frames, arguments[keys].astype({"word": str})
        return cls._make([*map(pd.MultiIndex.from_frame, rows), names])

    def ordering_posteriors(self, posteriors: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(posteriors, self.frames, self.names.orderings())

    def role_posteriors(self, posteriors: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(posteriors, self.arguments, pd.Index(self.names.roles, name="role"))
