"""A paper's claims, each with a verdict that is computed from our interval."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from srllib.core.bootstrap import Estimate
from srllib.core.errors import SrllibError

INDUCTION = "Garg and Henderson"
TAGGING = "Kwon, Fleischman and Hovy"
HOLDS, FAILS, INCONCLUSIVE, UNTESTED = "holds", "does not hold", "inconclusive", "no verdict"
NO_EVIDENCE = "no evidence"


@dataclass(frozen=True)
class Claim:
    """A published claim beside our figure, with at most one test.

    A test names the values that the claim allows: `above` or `below` a figure, at least a figure
    (`reaches`), or `near` (figure, margin). The claim holds if our whole interval is allowed, does
    not hold if none of it is, and is inconclusive otherwise. A score from another corpus takes no
    test, and gets no verdict.

    `untrained` is the same figure before any learning. If that passes the test too, the claim says
    nothing of the model: its verdict is "no evidence". `also` has the figure under other choices
    by name, and each gets a verdict of its own.

    The index keeps the `main` claims in view. `evidence` names the table or chart that has our
    figure, and `basis` says in a few words what that was computed from.
    """

    paper: str
    text: str
    published: str
    ours: Estimate
    corpus: str
    above: float | None = None
    below: float | None = None
    reaches: float | None = None
    near: tuple[float, float] | None = None
    main: bool = False
    evidence: str = ""
    basis: str = ""
    untrained: Estimate | None = None
    also: Mapping[str, Estimate] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if [self.above, self.below, self.reaches, self.near].count(None) < 3:
            advice = "Give one of above, below, reaches and near."
            raise SrllibError("a claim has several tests", value=self.text, advice=advice)

    @property
    def verdict(self) -> str:
        verdict = self._judged(self.ours)[1]
        is_unearned = self.untrained and verdict == self._judged(self.untrained)[1] == HOLDS
        return NO_EVIDENCE if is_unearned else verdict

    def beside(self) -> dict[str, tuple[Estimate, str]]:
        """The figure and the verdict of the untrained model, and under each other choice."""
        others = {**({"untrained": self.untrained} if self.untrained else {}), **self.also}
        return {name: (figure, self._judged(figure)[1]) for name, figure in others.items()}

    def record(self) -> dict[str, Any]:
        """The claim as `results.json` holds it. `cells` are its row in a table of verdicts."""
        cells = [self.text, self.published, self._figure(self.ours), self.corpus]
        cells += [self._judged(self.ours)[0], self.verdict]
        beside = [[name, self._figure(x), verdict] for name, (x, verdict) in self.beside().items()]
        numbers = {
            name: round(float(number), 4) if math.isfinite(number) else None
            for name, number in self.ours._asdict().items()
        }
        marks = {"main": self.main, "evidence": self.evidence, "basis": self.basis}
        names = {"paper": self.paper, "text": self.text, "corpus": self.corpus}
        judged = {"verdict": self.verdict, "cells": cells, "beside": beside}
        return {**names, **judged, **numbers, **marks}

    def _judged(self, ours: Estimate) -> tuple[str, str]:
        """The condition in words, and the verdict."""
        _, low, high = ours
        if self.above is not None:
            condition, holds, fails = f"above {self.above:g}", low > self.above, high <= self.above
        elif self.below is not None:
            condition, holds, fails = f"below {self.below:g}", high < self.below, low >= self.below
        elif self.reaches is not None:
            condition = f"at least {self.reaches:g}"
            holds, fails = low >= self.reaches, high < self.reaches
        elif self.near is not None:
            figure, margin = self.near
            condition = f"within {margin:g} of {figure:g}"
            holds = figure - margin <= low and high <= figure + margin
            fails = high < figure - margin or low > figure + margin
        else:
            return "–", UNTESTED
        if not ours.reliable:
            return condition, INCONCLUSIVE
        return condition, HOLDS if holds else FAILS if fails else INCONCLUSIVE

    def _figure(self, ours: Estimate) -> str:
        """With enough decimals to show on which side of a limit each end of the interval lies."""
        limits = [limit for limit in (self.above, self.below, self.reaches) if limit is not None]
        if self.near:
            limits = [self.near[0] - self.near[1], self.near[0] + self.near[1]]
        gaps = [abs(end - limit) for end in ours[1:] for limit in limits]
        more = sum(any(0 < gap < step for gap in gaps) for step in (0.05, 0.005))
        return estimate_text(ours, 1 + more)


def estimate_text(estimate: Estimate, digits: int) -> str:
    return "–" if math.isnan(estimate.value) else f"{estimate:z.{digits}f}"


def wording(gain: Estimate, margin: float = 0) -> str:
    """A paired difference in words that fit its interval.

    "is level with" needs the whole interval within `margin` of zero: to span zero shows nothing.
    """
    if gain.reliable and gain.low > 0:
        return "leads"
    if gain.reliable and gain.high < 0:
        return "trails"
    is_level = gain.reliable and -margin <= gain.low and gain.high <= margin
    return "is level with" if is_level else "cannot be told apart from"
