"""A sentence with its dependency tree and propositions, as every role reader returns it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from srllib.core import limits
from srllib.core.errors import SrllibError

ROOT = -1


class Cell(NamedTuple):
    """Where a label stands in its file: the line, the field, and the characters of the field."""

    line: int
    field: int
    start: int
    end: int


class Argument(NamedTuple):
    token: int
    role: str
    cell: Cell


class Predicate(NamedTuple):
    token: int
    lemma: str
    arguments: list[Argument]


@dataclass(slots=True)
class Sentence:
    """Tokens count from 0. `universal_tags` and `features` hold "_" where a layout has none."""

    words: list[str]
    lemmas: list[str]
    tags: list[str]
    universal_tags: list[str]
    features: list[str]
    heads: list[int]
    relations: list[str]
    predicates: list[Predicate] = field(default_factory=list)

    def add_predicate(self, token: int, lemma: str, labelled: list[Argument]) -> None:
        """Keep what the protocol scores: not the verb itself, nor R- and C- arguments."""
        arguments = [
            argument
            for argument in labelled
            if argument.token != token
            and argument.role != "V"
            and not argument.role.startswith(("R-", "C-"))
        ]
        self.predicates.append(Predicate(token, lemma.lower(), sorted(arguments)))
        count = sum(len(predicate.arguments) for predicate in self.predicates)
        limits.check_limit("arguments in a sentence", count, limits.SENTENCE_ARGUMENTS)
        limits.check_limit("arguments of a predicate", len(arguments), limits.PREDICATE_ARGUMENTS)


def check_acyclic(heads: list[int], lines: list[int]) -> None:
    """Refuse heads that never reach the root, or only by too long a way."""
    depths = {ROOT: 0}
    for token in range(len(heads)):
        path: dict[int, None] = {}
        while token not in depths:
            if token in path:
                advice = "Correct the HEAD column so that every token leads to 0."
                problem = "this head is part of a cycle"
                raise SrllibError(problem, line=lines[token], value=heads[token] + 1, advice=advice)
            path[token] = None
            token = heads[token]
        for below in reversed(path):
            depths[below] = depths[heads[below]] + 1
    limits.check_limit("levels in a tree", max(depths.values()), limits.TREE_DEPTH)
