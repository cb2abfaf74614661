"""The declared tables that say which roles an argument may take in the shared model."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from srlextras.context import argument_context
from srlextras.rules import Condition, Grammar, Rule
from srllib.core.errors import SrllibError, check_choice, log
from srllib.corpus.corpus import Corpus

FOLDER = Path(__file__).with_name("rules")
SHIPPED = ("auto", "ud", "penn", "none")
NO_RULE = -1
EXAMPLE = "relation=nsubj voice=passive -> patient"


def rules_for(corpus: Corpus, table: str | Sequence[str], file: str | None = None) -> list[Rule]:
    """The rules of a shipped table by its name, or of a list of lines, which a `file` had."""
    grammar = Grammar(FOLDER, list(argument_context(corpus)), EXAMPLE)
    if isinstance(table, str):
        return _shipped(grammar, corpus, table)
    rules = grammar.parse(enumerate(table, 1), partial(_shipped, grammar, corpus), file)
    if not rules:
        raise SrllibError("the table has no rule", file=file, advice="For none, use --rules none.")
    return rules


def lines_of(rules: list[Rule]) -> list[str]:
    """The table of a model from formats 1 and 2, which kept its rules but not their lines."""
    has_own = any(rule.line for rule in rules)
    return list(dict.fromkeys(str(r) if r.line or not has_own else "include auto" for r in rules))


def saved_rule(conditions: Any, roles: list[str], line: int = 0) -> Rule:
    """A rule from a model's file. Formats 1 and 2 map each property to its patterns."""
    listed = conditions.items() if isinstance(conditions, dict) else conditions
    return Rule([Condition(*condition) for condition in listed], roles, line)


def deciding_rules(context: pd.DataFrame, rules: list[Rule]) -> np.ndarray:
    """For each argument, the number of the first rule that fits it, or NO_RULE."""
    deciding = np.full(len(context), NO_RULE)
    for number, fits in enumerate(_fits(context, rules)):
        deciding[fits & (deciding == NO_RULE)] = number
    return deciding


def allowed_roles(context: pd.DataFrame, rules: list[Rule]) -> pd.Series:
    """Each argument's roles, joined by spaces. Where no rule fits, its relation is its role."""
    roles = pd.Series([" ".join(rule.outcomes) for rule in rules], dtype="str")
    of_rule = roles.reindex(deciding_rules(context, rules)).reset_index(drop=True)
    return of_rule.fillna(context["relation"].str.replace(" ", "_"))


def report_idle_rules(context: pd.DataFrame, rules: list[Rule]) -> None:
    """Warn of those of the user's own rules that don't do what they seem to."""
    if not any(rule.line for rule in rules):
        return
    deciding = deciding_rules(context, rules)
    for number, (rule, fits) in enumerate(zip(rules, _fits(context, rules), strict=True)):
        if not rule.line:
            continue
        causes = [*_lemmas_that_are_verbs(rule, context), *_stray_roles(rule, rules)]
        if not fits.any():
            causes.insert(0, f"It never fires: {_why_nothing_fits(rule, context)}.")
        elif number not in deciding:
            earlier = rules[deciding[fits][0]]
            causes.insert(0, f"It never fires: earlier rules come first, such as “{earlier}”.")
        if causes:
            log.warning(f"The rule on line {rule.line}, “{rule}”. {' '.join(causes)}")
    if (unfit := np.mean(deciding == NO_RULE)) > 0.5 and all(rule.line for rule in rules):
        advice = "To add your rules to the shipped ones, end them with the line: include auto"
        log.warning(f"No rule fits {unfit:.0%} of the arguments. {advice}")


def _fits(context: pd.DataFrame, rules: list[Rule]) -> Iterator[np.ndarray]:
    """For each rule, the arguments that meet its conditions."""
    names = {condition.name for rule in rules for condition in rule.conditions}
    columns = {name: pd.factorize(context[name]) for name in names}
    for rule in rules:
        fits = np.ones(len(context), bool)
        for condition in rule.conditions:
            codes, values = columns[condition.name]
            fits &= condition.holds_of_each(values.tolist())[codes]
        yield fits


def _why_nothing_fits(rule: Rule, context: pd.DataFrame) -> str:
    for condition in rule.conditions:
        values = context[condition.name].unique().tolist()
        if not condition.holds_of_each(values).any():
            nearest = get_close_matches(condition.patterns[0].lower(), values, n=1)
            hint = "".join(f" (the nearest is {value})" for value in nearest)
            return f"no argument has {condition}{hint}"
    return "no argument meets all of its conditions"


def _lemmas_that_are_verbs(rule: Rule, context: pd.DataFrame) -> Iterator[str]:
    for lemma in [] if rule.patterns("verb") else rule.patterns("lemma"):
        if (context["verb"] == lemma).sum() > (context["lemma"] == lemma).sum():
            yield f"lemma= is the argument's own word: for the verb, write verb={lemma}."


def _stray_roles(rule: Rule, rules: list[Rule]) -> Iterator[str]:
    elsewhere = {role for other in rules if other is not rule for role in other.outcomes}
    for role in rule.outcomes[1:]:
        if role not in elsewhere:
            joined = "-".join(rule.outcomes)
            yield f"“{role}” is a second role that nothing else uses. Did you mean {joined}?"


def _shipped(grammar: Grammar, corpus: Corpus, name: str) -> list[Rule]:
    check_choice("table", name, SHIPPED)
    if name == "auto":
        relations = {relation.partition(":")[0] for relation in corpus.tokens["relation"].unique()}
        penn = relations & {"SBJ", "OBJ"} and "VB" in {t[:2] for t in corpus.tokens["tag"].unique()}
        is_ud = relations & {"nsubj", "nsubjpass", "dobj", "obj", "iobj", "obl", "advmod", "aux"}
        name = "ud" if is_ud else "penn" if penn else "none"
    return [] if name == "none" else grammar.shipped(name)
