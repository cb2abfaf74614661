"""The declared tables that say which words are a verb's arguments. `rules/ud.txt` explains them."""

import functools
import re
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from srllib.core.errors import SrllibError, check_choice
from srllib.core.files import StrPath, read_lines

FOLDER = Path(__file__).with_name("rules")
SHIPPED = ("ud", "penn", "any")
LINKS = ("self", "dependent", "head", "inherited")
PROPERTIES = ("relation", "tag", "upos", "lemma", "feature", "has", "marker", "voice")
CONDITIONS = (
    *("link", "side", "slot"),
    *(f"{owner}{name}" for owner in ("", "verb.", "head.") for name in PROPERTIES),
)


class Condition(NamedTuple):
    name: str
    patterns: list[str]
    negated: bool

    def holds(self, values: tuple[str, ...]) -> bool:
        fits = any(fnmatchcase(value, pattern) for value in values for pattern in self.patterns)
        return fits != self.negated


class Rule(NamedTuple):
    conditions: list[Condition]
    slots: list[str]


class RuleTable:
    """Rules in their order. A set of rules is an integer, in which bit n stands for rule n."""

    def __init__(self, rules: list[Rule]) -> None:
        self.rules = rules
        self.conditions: dict[str, list[tuple[int, Condition]]] = {}
        for number, rule in enumerate(rules):
            for condition in rule.conditions:
                self.conditions.setdefault(condition.name, []).append((1 << number, condition))
        self.allowing = functools.lru_cache(100_000)(self._allowing)

    def _allowing(self, name: str, values: tuple[str, ...]) -> int:
        """The rules that have no objection to these values of a property."""
        conditions = self.conditions.get(name, [])
        return ~sum({bit for bit, condition in conditions if not condition.holds(values)})


def read_rules(choice: StrPath) -> RuleTable:
    """A shipped table by its name, or the table in a file."""
    rules = _rules_in(FOLDER / f"{choice}.txt" if choice in SHIPPED else Path(choice))
    if not rules:
        advice = f"Write one, or choose a shipped table: {', '.join(SHIPPED)}."
        raise SrllibError("the file has no rule", file=choice, advice=advice)
    return RuleTable(rules)


def _rules_in(path: Path) -> list[Rule]:
    rules = []
    for number, line in read_lines(path):
        try:
            match line.split():
                case ["include", name]:
                    check_choice("table", name, SHIPPED)
                    rules += _rules_in(FOLDER / f"{name}.txt")
                case [first, *_] if not first.startswith("#"):
                    rules.append(_parse(line))
        except SrllibError as error:
            raise error.at(path, number) from None
    return rules


def _parse(line: str) -> Rule:
    if not re.fullmatch(r"\s*([\w.]+!?=\S+\s+)+->(\s+\w+)+\s*", line):
        advice = "Write a rule like: link=dependent relation=nsubj -> subject"
        raise SrllibError("this is not a rule", value=line, advice=advice)
    left, right = line.rsplit("->", 1)
    conditions = []
    for name, negation, patterns in re.findall(r"([\w.]+)(!?)=(\S+)", left):
        check_choice("condition", name, CONDITIONS)
        conditions.append(Condition(name, patterns.split("|"), bool(negation)))
        for link in patterns.split("|") if name == "link" else []:
            check_choice("link", link, LINKS)
    if all(condition.name != "link" or condition.negated for condition in conditions):
        conditions.append(Condition("link", ["self"], negated=True))
    return Rule(conditions, right.split())
