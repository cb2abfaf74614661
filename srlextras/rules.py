"""The grammar of every table of rules: `name=a|b* other!=c -> outcome…`, or `include TABLE`."""

import functools
import re
from collections.abc import Callable, Iterable, Sequence
from fnmatch import translate
from pathlib import Path
from typing import NamedTuple

import numpy as np

from srllib.core.errors import SrllibError, check_choice

_RULE = re.compile(r"\s*([\w.]+!?=\S+\s+)*->(\s+\w[\w:.-]*)+\s*")


class Condition(NamedTuple):
    """It holds if a value matches any of the shell `patterns` or, `negated`, if none does."""

    name: str
    patterns: list[str]
    negated: bool = False

    def holds(self, *values: str) -> bool:
        return any(map(_matcher(*self.patterns), values)) != self.negated

    def holds_of_each(self, values: Iterable[str]) -> np.ndarray:
        fits = _matcher(*self.patterns)
        return np.array([bool(fits(value)) for value in values], bool) != self.negated

    def __str__(self) -> str:
        return f"{self.name}{'!=' if self.negated else '='}{'|'.join(self.patterns)}"


@functools.cache
def _matcher(*patterns: str) -> Callable[[str], object]:
    words = {pattern for pattern in patterns if not set("*?[") & set(pattern)}
    wild = re.compile("|".join(map(translate, set(patterns) - words)) or "(?!)")
    return lambda value: value in words or wild.match(value)


class Rule(NamedTuple):
    """`line` is its place in the user's own table, and 0 for a rule that is shipped."""

    conditions: list[Condition]
    outcomes: list[str]
    line: int = 0

    def patterns(self, name: str) -> list[str]:
        """Those that its conditions ask of one property."""
        return [p for c in self.conditions if c.name == name and not c.negated for p in c.patterns]

    def __str__(self) -> str:
        return " ".join([*map(str, self.conditions), "->", *self.outcomes])


class Grammar(NamedTuple):
    """A kind of table: the `folder` of the shipped ones, and the properties that its rules test."""

    folder: Path
    properties: Sequence[str]
    example: str

    def shipped(self, name: str) -> list[Rule]:
        check_choice("table", name, sorted(file.stem for file in self.folder.iterdir()))
        lines = (self.folder / f"{name}.txt").read_text("utf-8").splitlines()
        return [rule._replace(line=0) for rule in self.parse(enumerate(lines, 1), self.shipped)]

    def parse(
        self,
        lines: Iterable[tuple[int, str]],
        included: Callable[[str], list[Rule]],
        file: str | None = None,
    ) -> list[Rule]:
        """The rules of numbered lines. `included` gives those of another table."""
        rules = []
        for number, line in lines:
            try:
                match line.split():
                    case ["include", name]:
                        rules += included(name)
                    case [first, *_] if not first.startswith("#"):
                        rules.append(self._rule(line, number))
            except SrllibError as error:
                error.file, error.line = file, number
                raise
        return rules

    def _rule(self, line: str, number: int) -> Rule:
        if not _RULE.fullmatch(line):
            advice = f"Write a rule like: {self.example}"
            raise SrllibError("this is not a rule", value=line, advice=advice)
        left, right = line.rsplit("->", 1)
        conditions = []
        for name, negation, patterns in re.findall(r"([\w.]+)(!?)=(\S+)", left):
            check_choice("condition", name, self.properties)
            conditions.append(Condition(name, patterns.split("|"), bool(negation)))
        return Rule(conditions, right.split(), number)
