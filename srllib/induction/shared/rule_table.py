"""The declared tables that say which roles an argument may take in the shared model."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from fnmatch import translate
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from srllib.core.errors import SrllibError, check_choice, log
from srllib.core.files import read_lines
from srllib.corpus.propbank.corpus import Corpus

FOLDER = Path(__file__).with_name("rules")
SHIPPED = ("auto", "ud", "penn", "none")
CONDITIONS = (
    "verb",
    "function",
    "complement",
    "link",
    "relation",
    "voice",
    "side",
    "transitive",
    "marker",
    "case",
    "word",
    "lemma",
    "tag",
    "universal_tag",
)
NO_RULE = -1


class Rule(NamedTuple):
    """`conditions` maps a column of `argument_context` to patterns, any of which may match.

    `line` is its place in the user's own table, and 0 for a rule that is shipped.
    """

    conditions: dict[str, list[str]]
    roles: list[str]
    line: int = 0

    def __str__(self) -> str:
        conditions = [f"{name}={'|'.join(values)}" for name, values in self.conditions.items()]
        return " ".join([*conditions, "->", *self.roles])


def rules_for(corpus: Corpus, table: str | Sequence[str]) -> list[Rule]:
    """The rules of a shipped table by its name, of a file, or of a list of lines."""
    if table in SHIPPED:
        return _shipped(corpus, str(table))
    file = table if isinstance(table, str) else None
    rules = []
    for number, line in _statements(read_lines(file) if file else enumerate(table, 1)):
        try:
            match line.split():
                case ["include", name]:
                    check_choice("table", name, SHIPPED)
                    rules += _shipped(corpus, name)
                case _:
                    rules.append(_parse(line)._replace(line=number))
        except SrllibError as error:
            error.file, error.line = file, number
            raise
    if not rules:
        raise SrllibError("the table has no rule", file=file, advice="For none, use --rules none.")
    return rules


def deciding_rules(context: pd.DataFrame, rules: list[Rule]) -> np.ndarray:
    """For each argument, the number of the first rule that fits it, or NO_RULE."""
    deciding = np.full(len(context), NO_RULE)
    for number, fits in enumerate(_fits(context, rules)):
        deciding[fits & (deciding == NO_RULE)] = number
    return deciding


def allowed_roles(context: pd.DataFrame, rules: list[Rule]) -> pd.Series:
    """Each argument's roles, joined by spaces. Where no rule fits, its relation is its role."""
    roles = pd.Series([" ".join(rule.roles) for rule in rules], dtype="str")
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
        causes = list(_lemmas_that_are_verbs(rule, context))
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
    names = {name for rule in rules for name in rule.conditions}
    columns = {name: pd.factorize(context[name]) for name in names}
    for rule in rules:
        fits = np.ones(len(context), bool)
        for name, patterns in rule.conditions.items():
            codes, values = columns[name]
            fits &= _matching(values, patterns)[codes]
        yield fits


def _matching(values: pd.Index, patterns: list[str]) -> np.ndarray:
    expression = re.compile("|".join(map(translate, patterns)))
    return np.array([bool(expression.match(value)) for value in values.tolist()], bool)


def _why_nothing_fits(rule: Rule, context: pd.DataFrame) -> str:
    for name, patterns in rule.conditions.items():
        values = pd.Index(context[name].unique())
        if not _matching(values, patterns).any():
            nearest = get_close_matches(patterns[0].lower(), values.tolist(), n=1)
            hint = "".join(f" (the nearest is {value})" for value in nearest)
            return f"no argument has {name}={'|'.join(patterns)}{hint}"
    return "no argument meets all of its conditions"


def _lemmas_that_are_verbs(rule: Rule, context: pd.DataFrame) -> Iterator[str]:
    for lemma in rule.conditions.get("lemma", []) if "verb" not in rule.conditions else []:
        if (context["verb"] == lemma).sum() > (context["lemma"] == lemma).sum():
            yield f"lemma= is the argument's own word: for the verb, write verb={lemma}."


def _shipped(corpus: Corpus, name: str) -> list[Rule]:
    if name == "auto":
        relations = set(corpus.tokens["relation"].unique())
        penn = relations & {"SBJ", "OBJ"} and "VB" in {t[:2] for t in corpus.tokens["tag"].unique()}
        name = "ud" if relations & {"nsubj", "obj", "dobj"} else "penn" if penn else "none"
    if name == "none":
        return []
    return [_parse(line) for _, line in _statements(read_lines(FOLDER / f"{name}.txt"))]


def _statements(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """The numbered lines that are neither empty nor comments."""
    return ((number, line) for number, line in lines if line.strip()[:1] not in ("", "#"))


def _parse(line: str) -> Rule:
    if not re.fullmatch(r"\s*(\w+=\S+\s+)*->(\s+\w[\w:.-]*)+\s*", line):
        advice = "Write a rule like: relation=nsubj voice=passive -> patient"
        raise SrllibError("this is not a rule", value=line, advice=advice)
    left, right = line.rsplit("->", 1)
    conditions = dict(condition.split("=", 1) for condition in left.split())
    for name in conditions:
        check_choice("condition", name, CONDITIONS)
    return Rule({name: text.split("|") for name, text in conditions.items()}, right.split())
