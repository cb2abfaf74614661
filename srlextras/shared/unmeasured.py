"""What the shared model cannot tell in a corpus, and the neutral roles that it gives there."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from srlextras.context import NONE
from srlextras.rules import Rule
from srlextras.shared.rule_table import deciding_rules

SUBJECT = "subject"


class Unmeasured(NamedTuple):
    """Telling `subjects` apart needs the language's vectors, and `adverbials` its word lists."""

    subjects: bool
    adverbials: bool

    def neutral_roles(self, context: pd.DataFrame, rules: list[Rule]) -> pd.Series:
        """For each argument whose rule leaves such a choice, the role that makes none; else ""."""
        of_rule = pd.Series(map(self._neutral_role, rules), dtype="str")
        roles = of_rule.reindex(deciding_rules(context, rules), fill_value="")
        roles = roles.set_axis(context.index)
        return roles.where((roles == SUBJECT) | (context["function"] == NONE), "")

    def _neutral_role(self, rule: Rule) -> str:
        if rule.outcomes == ["agent", "patient"]:
            return SUBJECT if self.subjects else ""
        choices = rule.outcomes if self.adverbials and not rule.line else []
        return next((role for role in choices if role in ("oblique", "adverbial")), "")

    def notes(self) -> Iterator[str]:
        if self.subjects:
            yield (
                "Whether a subject with no object is an agent or a patient is not measured, nor is "
                "the causative or object drop: the model has no word vectors of this language. "
                "Fit it on this corpus with --vectors or --transfer to measure them."
            )
        if self.adverbials:
            yield (
                "Time, place, manner, negation and the like are not measured unless the treebank "
                "marks them: the model has no word list of this language. Fit it on this corpus "
                "with --transfer to measure the first three, or with --language if the guess of "
                "the language is wrong."
            )
