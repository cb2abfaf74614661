"""A sentence with its dependency tree and propositions, as every role reader returns it."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from srllib.core import limits
from srllib.core.errors import SrllibError

ROOT = -1
NO_WORD = "[WORD]"
# The ways in which a cell says nothing.
EMPTY = ("_", "-", " ")

is_roleset = re.compile(r"([^=|]+)\.(?:\w?\d+|[A-Z]{2}|[xyz]{2})").fullmatch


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
    repeats: tuple[Cell, ...] = ()  # the label's other places, such as the I- tags of a span


class Predicate(NamedTuple):
    token: int
    lemma: str
    arguments: list[Argument]


@dataclass(slots=True)
class Sentence:
    """Tokens count from 0. `universal_tags` and `features` hold "_" where a layout has none.

    `spaces` says whether a space follows each token, and `lines` where it stands in its file.
    Either is empty where that is unknown. `remarks` are for the user, with a count before them.
    """

    words: list[str]
    lemmas: list[str]
    tags: list[str]
    universal_tags: list[str]
    features: list[str]
    heads: list[int]
    relations: list[str]
    predicates: list[Predicate] = field(default_factory=list)
    spaces: list[bool] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    document: str = ""  # its ID, in a layout that has one

    def lemma(self, token: int) -> str:
        """A token's lemma in lower case, or its word where it has none."""
        return (self.words if self.lemmas[token] in EMPTY else self.lemmas)[token].lower()

    def add_predicate(self, token: int, lemma: str, labelled: list[Argument]) -> None:
        """Keep what the protocol scores: not the verb itself, nor R- and C- arguments."""
        if lemma not in EMPTY:
            self.lemmas[token] = lemma
        elif self.words[token] in (NO_WORD, "_"):
            advice = "Fill in one of the two, since arguments are grouped by their verb."
            problem = f"the predicate at token {token + 1} has neither a word nor a lemma"
            raise SrllibError(problem, advice=advice)
        else:
            lemma = self.words[token]
            self.remarks.append("predicate(s) have no lemma, so each form is a verb of its own.")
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


def roleset_lemma(roleset: str, frame_file: str = "") -> str:
    """The verb of a roleset, or "_": give for give_up.08, and stamp for rubber_stamp.01."""
    words = match[1].split("_") if (match := is_roleset(roleset)) else [""]
    return (frame_file if frame_file in words else words[0]) or "_"


def given(*cells: str) -> str:
    """The first cell that is filled."""
    for cell in cells:
        if cell != "_":
            return cell
    return "_"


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
