"""A paper's claims, each with a verdict that is computed from our figure."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from srllib.core import markup
from srllib.core.bootstrap import Estimate

INDUCTION = "Garg and Henderson"
TAGGING = "Kwon, Fleischman and Hovy"
HOLDS, FAILS, UNTESTED = "holds", "does not hold", "cannot be tested here"
HEADER = ["claim", "published", "ours (95% interval)", "our corpus", "holds if", "verdict"]


@dataclass(frozen=True)
class Claim:
    """Give at most one test. With none, the published figure needs data that we don't have.

    `above` and `below` ask that our whole interval lies on that side. `reaches` asks that it is
    not wholly under a figure, and `near` that it comes within (figure, margin).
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

    def test(self) -> tuple[str, bool | None]:
        """The condition in words, and whether it is met."""
        _, low, high = self.ours
        if self.above is not None:
            return f"all above {self.above:g}", low > self.above
        if self.below is not None:
            return f"all below {self.below:g}", high < self.below
        if self.reaches is not None:
            return f"reaches {self.reaches:g}", high >= self.reaches
        if self.near is not None:
            figure, margin = self.near
            return f"within {margin:g} of {figure:g}", low - margin <= figure <= high + margin
        return "–", None

    @property
    def verdict(self) -> str:
        met = self.test()[1]
        return UNTESTED if met is None or math.isnan(self.ours.low) else HOLDS if met else FAILS

    def record(self) -> dict[str, Any]:
        known = not math.isnan(self.ours.low)
        ours = f"{self.ours:z.1f}" if known else "–"
        cells = [self.text, self.published, ours, self.corpus, self.test()[0], self.verdict]
        value = round(self.ours.value, 4) if known else None
        return {"paper": self.paper, "cells": cells, "value": value}


def scorecard(records: Sequence[dict[str, Any]]) -> str:
    marks = {HOLDS: "✓", FAILS: "✗", UNTESTED: "○"}
    rows = [[*r["cells"][:-1], f"{marks[r['cells'][-1]]}\u00a0{r['cells'][-1]}"] for r in records]
    return f'<div class="scorecard">{markup.table(HEADER, rows)}</div>'


def wording(gain: Estimate) -> str:
    """A paired difference in words that fit its interval: "leads", "trails" or "is level with"."""
    return "leads" if gain.low > 0 else "trails" if gain.high < 0 else "is level with"
