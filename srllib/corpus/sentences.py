"""A sentence with its dependency tree and propositions, as every role reader returns it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from srllib.core import limits
from srllib.core.errors import SrllibError

ROOT = -1
NO_WORD = "[WORD]"
# The ways in which a cell says nothing.
EMPTY = ("_", "-", " ")


class Cell(NamedTuple):
    """Where a label stands in its file: the line, the field, and the characters of the field."""

    line: int
    field: int
    start: int
    end: int


class Argument(NamedTuple):
    token: int
    role: str
    cell: Cell = Cell(0, 0, 0, 0)  # an argument that was found has no label in a file
    repeats: tuple[Cell, ...] = ()  # the label's other places, such as the I- tags of a span


class Predicate(NamedTuple):
    token: int
    lemma: str
    arguments: list[Argument]


@dataclass(slots=True)
class Sentence:
    """Tokens count from 0. `universal_tags` and `features` hold "_" where a layout has none.

    `spaces` says whether a space follows each token, and `lines` where it stands in its file.
    `written` is the words, but for a contraction: "au" and "" stand for "à" and "le". Each is empty
    where that is unknown. `remarks` are for the user, with a count before them.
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
    written: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    document: str = ""  # its ID, in a layout that has one
    sent_id: str = ""
    needs_plugin: bool = False  # whether one read a part of it

    def lemma(self, token: int) -> str:
        """A token's lemma in lower case, or its word where it has none."""
        return (self.words if self.lemmas[token] in EMPTY else self.lemmas)[token].lower()

    def children(self, token: int) -> list[int]:
        return [child for child, head in enumerate(self.heads) if head == token]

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
