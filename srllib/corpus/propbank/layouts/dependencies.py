"""Layouts with a head and a relation on each row: CoNLL-2008, -2009, Universal Propositions."""

import re
from abc import abstractmethod

from srllib.core.errors import SrllibError
from srllib.corpus.propbank.layouts.columns import EMPTY, ColumnLayout, Rows, argument_columns
from srllib.corpus.propbank.sentences import Argument, Cell, Sentence, check_acyclic

_is_number = re.compile(r"[0-9]{1,9}").fullmatch
_is_empty_node = re.compile(r"[0-9]+\.[0-9]+").fullmatch
_is_range = re.compile(r"([0-9]{1,9})-([0-9]{1,9})").fullmatch


class DependencyLayout(ColumnLayout):
    first_argument: int

    @abstractmethod
    def token(self, row: list[str]) -> tuple[str, ...]:
        """The word, lemma, tag, universal tag, features, head and relation."""

    @abstractmethod
    def is_predicate(self, row: list[str]) -> bool: ...

    def fields(self, line: str) -> list[str]:
        # Where tabs part the columns, a word may hold a space.
        row = [field.strip(" ") for field in line.split("\t")] if " " in line else line.split("\t")
        return row if len(row) >= self.width and all(row) else super().fields(line)

    def sentence(self, lines: list[int], rows: Rows) -> Sentence:
        lines, rows = _token_rows(lines, rows)
        self.check_widths(lines, rows)
        *columns, heads, relations = map(list, zip(*map(self.token, rows), strict=True))
        for line, head in zip(lines, heads, strict=True):
            if not _is_number(head) or int(head) > len(rows):
                advice = f"Give one from 0 to {len(rows)}, or remove a blank line in the sentence."
                raise SrllibError("the head is out of range", line=line, value=head, advice=advice)
        words, lemmas, tags, universal_tags, features = columns
        parents = [int(head) - 1 for head in heads]
        check_acyclic(parents, lines)
        sentence = Sentence(words, lemmas, tags, universal_tags, features, parents, relations)
        predicates = [i for i, row in enumerate(rows) if self.is_predicate(row)]
        first = min(self.first_argument, len(rows[0]))
        labelled = argument_columns(rows, first, len(rows[0]), len(predicates))
        for token, column in zip(predicates, labelled, strict=True):
            arguments = [
                Argument(i, row[column], Cell(lines[i], column, 0, len(row[column])))
                for i, row in enumerate(rows)
                if row[column] not in EMPTY
            ]
            sentence.add_predicate(token, _given(lemmas[token], words[token]), arguments)
        return sentence


class Conll2008(DependencyLayout):
    width = first_argument = 11

    def fits(self, row: list[str]) -> bool:
        return bool(_is_number(row[0]) and _is_number(row[8]) and not _is_number(row[9]))

    def token(self, row: list[str]) -> tuple[str, ...]:
        # A hyphenated word is split over several rows, and those are the tokens.
        return row[5], row[6], _given(row[3], row[7]), "_", "_", row[8], row[9]

    def is_predicate(self, row: list[str]) -> bool:
        return row[10] not in EMPTY


class Conll2009(DependencyLayout):
    width = first_argument = 14

    def fits(self, row: list[str]) -> bool:
        head = _given(row[8], row[9])
        return bool(_is_number(row[0]) and _is_number(head)) and row[12] in ("Y", "_")

    def token(self, row: list[str]) -> tuple[str, ...]:
        # Each gold column has a predicted twin on its right.
        lemma, tag, features, head, relation = (_given(*row[i : i + 2]) for i in range(2, 12, 2))
        return row[1], lemma, tag, "_", features, head, relation

    def is_predicate(self, row: list[str]) -> bool:
        return row[12] == "Y" or row[13] not in EMPTY


class UniversalPropositions(DependencyLayout):
    """Eight CoNLL-U columns, a predicate flag and a roleset."""

    width = first_argument = 10

    def fits(self, row: list[str]) -> bool:
        return bool(_is_number(row[0]) and _is_number(row[6])) and row[8] in ("Y", "_")

    def token(self, row: list[str]) -> tuple[str, ...]:
        return row[1], row[2], _given(row[4], row[3]), row[3], row[5], row[6], row[7]

    def is_predicate(self, row: list[str]) -> bool:
        return row[8] == "Y"


class UniversalPropositionsEnglish(UniversalPropositions):
    """All ten CoNLL-U columns and a roleset, which is empty in sentences marked `no-up`."""

    first_argument = 11

    def fits(self, row: list[str]) -> bool:
        return bool(_is_number(row[0]) and _is_number(row[6]))

    def is_predicate(self, row: list[str]) -> bool:
        if row[8] == "Y":
            advice = "This is the layout of the other languages: use --format up."
            raise SrllibError("the DEPS column holds a predicate flag", value="Y", advice=advice)
        return len(row) > 10 and row[10] not in EMPTY


def _given(value: str, otherwise: str) -> str:
    return otherwise if value == "_" else value


def _token_rows(lines: list[int], rows: Rows) -> tuple[list[int], Rows]:
    """Check the IDs, and leave out CoNLL-U's range rows and empty nodes."""
    kept: list[int] = []
    length = sum(row[0].isdigit() for row in rows)
    for i, (identifier, *_) in enumerate(rows):
        expected = len(kept) + 1
        if identifier == str(expected):
            kept.append(i)
        elif "-" in identifier:
            ends = _is_range(identifier)
            if not ends or not expected == int(ends[1]) < int(ends[2]) <= length:
                advice = f"A range here runs from {expected} to a later token of the sentence."
                raise SrllibError("broken range", line=lines[i], value=identifier, advice=advice)
        elif not (_is_empty_node(identifier) and length):
            advice = "Number the tokens from 1, with blank lines only between sentences."
            problem = f"expected token {expected}"
            raise SrllibError(problem, line=lines[i], value=identifier, advice=advice)
    return [lines[i] for i in kept], [rows[i] for i in kept]
