"""Layouts with a head and a relation on each row, and CoNLL-2008 and -2009 among them."""

import re
from abc import abstractmethod

from srllib.core import limits
from srllib.core.errors import SrllibError
from srllib.corpus.sentences import EMPTY, ROOT, Sentence
from srllib.io.layouts.columns import ColumnLayout, Rows, given, no_parse, roleset_lemma
from srllib.io.layouts.labels import argument_columns, read_arguments

is_number = re.compile(r"[0-9]{1,9}").fullmatch
is_range = re.compile(r"([0-9]{1,9})-([0-9]{1,9})").fullmatch
_is_empty_node = re.compile(r"[0-9]+\.[0-9]+").fullmatch


class DependencyLayout(ColumnLayout):
    @abstractmethod
    def token(self, row: list[str]) -> tuple[str, ...]:
        """The word, lemma, tag, universal tag, features, head and relation."""

    @abstractmethod
    def add_predicates(self, sentence: Sentence, rows: Rows) -> None:
        """Read the propositions from the rows of the sentence's tokens."""

    def sentence(self, lines: list[int], rows: Rows) -> Sentence:
        lines, rows = token_rows(lines, rows)
        self.check_widths(lines, rows)
        *columns, heads, relations = map(list, zip(*map(self.token, rows), strict=True))
        if all(head in EMPTY for head in heads):
            raise no_parse("the HEAD column is blank")
        for line, head in zip(lines, heads, strict=True):
            if not is_number(head) or int(head) > len(rows):
                advice = f"Give one from 0 to {len(rows)}, or remove a blank line in the sentence."
                raise SrllibError("the head is out of range", line=line, value=head, advice=advice)
        words, lemmas, tags, universal_tags, features = columns
        parents = [int(head) - 1 for head in heads]
        check_acyclic(parents, lines)
        sentence = Sentence(words, lemmas, tags, universal_tags, features, parents, relations)
        sentence.lines = lines
        self.add_predicates(sentence, rows)
        return sentence

    def add_columns(self, sentence: Sentence, rows: Rows, roleset: int, flagged: bool) -> None:
        """Read a `roleset` column, with Y before it if `flagged`, and the arguments after it."""
        rolesets = [row[roleset] if roleset < len(row) else "_" for row in rows]
        flags = [flagged and row[roleset - 1 : roleset] == ["Y"] for row in rows]
        predicates = [i for i, flag in enumerate(flags) if flag or rolesets[i] not in EMPTY]
        columns = argument_columns(rows, roleset + 1, len(rows[0]), len(predicates))
        for token, column in zip(predicates, columns, strict=True):
            arguments = read_arguments(sentence, sentence.lines, rows, column, on_heads=True)
            sentence.add_predicate(token, self.lemma(sentence, token, rolesets[token]), arguments)

    def lemma(self, sentence: Sentence, token: int, roleset: str) -> str:
        lemma = sentence.lemmas[token]
        return roleset_lemma(roleset) if lemma in EMPTY else lemma


class Conll2008(DependencyLayout):
    width = 10

    def fits(self, row: list[str]) -> bool:
        # CoNLL-X has a head in the same place, but another two columns before it.
        has_one_head = is_number(row[8]) and not is_number(row[9]) and not is_number(row[6])
        return bool(is_number(row[0]) and has_one_head) and row[9] not in EMPTY

    def token(self, row: list[str]) -> tuple[str, ...]:
        # A hyphenated word is split over several rows, and those are the tokens.
        word, lemma = given(row[5], row[1]), given(row[6], row[2])
        return word, lemma, given(row[3], row[7], row[4]), "_", "_", row[8], row[9]

    def add_predicates(self, sentence: Sentence, rows: Rows) -> None:
        self.add_columns(sentence, rows, roleset=10, flagged=False)


class Conll2009(DependencyLayout):
    width = 12

    def fits(self, row: list[str]) -> bool:
        heads = [cell for cell in row[8:10] if cell not in EMPTY]
        has_flag = len(row) == 12 or row[12] in ("Y", *EMPTY)
        return bool(heads) and all(map(is_number, [row[0], *heads])) and has_flag

    def token(self, row: list[str]) -> tuple[str, ...]:
        # Each gold column has a predicted twin on its right. Some tools write - for no value.
        twins = zip(row[2:12:2], row[3:12:2], strict=True)
        lemma, tag, features, head, relation = (
            predicted if gold in EMPTY else gold for gold, predicted in twins
        )
        return row[1], lemma, tag, "_", features, head, relation

    def add_predicates(self, sentence: Sentence, rows: Rows) -> None:
        self.add_columns(sentence, rows, roleset=13, flagged=True)


def token_rows(lines: list[int], rows: Rows) -> tuple[list[int], Rows]:
    """Check the IDs, and leave out CoNLL-U's range rows and empty nodes."""
    kept: list[int] = []
    length = sum(row[0].isdigit() for row in rows)
    for i, row in enumerate(rows):
        identifier, expected = row[0], len(kept) + 1
        if identifier == str(expected):
            kept.append(i)
        elif "-" in identifier:
            ends = is_range(identifier)
            if not ends or not expected == int(ends[1]) < int(ends[2]) <= length:
                advice = f"A range here runs from {expected} to a later token of the sentence."
                raise SrllibError("broken range", line=lines[i], value=identifier, advice=advice)
        elif not (_is_empty_node(identifier) and length):
            advice = "Number the tokens from 1, with blank lines only between sentences."
            problem = f"expected token {expected}"
            raise SrllibError(problem, line=lines[i], value=identifier, advice=advice)
    return [lines[i] for i in kept], [rows[i] for i in kept]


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
