"""Layouts with a tree and spans in brackets: CoNLL-2005, CoNLL-2012 and propbank-release."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from srllib.core.errors import SrllibError
from srllib.corpus.propbank.conversion import highest_token, to_dependencies
from srllib.corpus.propbank.layouts.columns import EMPTY, ColumnLayout, Rows, argument_columns
from srllib.corpus.propbank.sentences import Argument, Cell, Sentence
from srllib.corpus.trees import parse_tree

NO_WORD = "[WORD]"

# CoNLL-2004 and some CoNLL-2005 files repeat the label before the closing bracket.
_is_brackets = re.compile(r"(?:\([^()*]+)*\*(?:[^()*]*\))*").fullmatch
_OPENING = re.compile(r"\(([^()*]+)")


@dataclass(frozen=True)
class BracketLayout(ColumnLayout):
    """The tag and the parse bit follow the `word` column. `marker` is filled for a predicate."""

    word: int
    lemma: int
    marker: int
    first_argument: int
    entity: int | None = None
    columns_after_arguments: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "width", self.first_argument + self.columns_after_arguments)

    def fits(self, row: list[str]) -> bool:
        last = len(row) - self.columns_after_arguments
        brackets = [row[self.word + 2], *row[self.first_argument : last]]
        brackets += [] if self.entity is None else [row[self.entity]]
        return "*" not in row[self.marker] and all(map(_is_brackets, brackets))

    def sentence(self, lines: list[int], rows: Rows) -> Sentence:
        self.check_widths(lines, rows)
        words = [row[self.word] for row in rows]
        if 0 < words.count(NO_WORD) < len(words):
            raise SrllibError(
                "the skeleton and its words don't line up: only some rows have a word",
                line=lines[words.index(NO_WORD)],
                value=NO_WORD,
                advice="Put the words back into the skeleton again, or use the bare skeleton.",
            )
        sentence = self._syntax(lines, rows, words)
        predicates = [i for i, row in enumerate(rows) if row[self.marker] not in EMPTY]
        last = len(rows[0]) - self.columns_after_arguments
        columns = argument_columns(rows, self.first_argument, last, len(predicates))
        for token, column in zip(predicates, columns, strict=True):
            arguments = [
                Argument(highest_token(sentence, tokens), label, cell)
                for label, tokens, cell in _spans(lines, rows, column)
            ]
            sentence.add_predicate(token, sentence.lemmas[token], arguments)
        return sentence

    def _syntax(self, lines: list[int], rows: Rows, words: list[str]) -> Sentence:
        tag, bit = self.word + 1, self.word + 2
        for _ in _spans(lines, rows, bit):  # to name the line of a bad bracket
            pass
        # Words and tags may be brackets themselves, so they are put in afterwards.
        tree = parse_tree("".join(row[bit].replace("*", " (_ _)") for row in rows))
        for leaf, row in zip(tree.leaves(), rows, strict=True):
            leaf.label, leaf.word = row[tag], row[self.word]
        sentence, _ = to_dependencies(tree)
        if len(sentence.words) != len(words):
            advice = "Remove the rows of empty elements: this layout has none."
            raise SrllibError("a row is not a word", value="-NONE-", advice=advice)
        for i, row in enumerate(rows):
            if row[self.lemma] not in EMPTY:
                sentence.lemmas[i] = row[self.lemma]
        return sentence


CONLL_2005 = BracketLayout(word=0, entity=3, lemma=5, marker=5, first_argument=6)
CONLL_2012 = BracketLayout(
    word=3, lemma=6, marker=7, entity=10, first_argument=11, columns_after_arguments=1
)
PROPBANK_RELEASE = BracketLayout(word=3, lemma=6, marker=7, first_argument=8)


def _spans(lines: list[int], rows: Rows, column: int) -> Iterator[tuple[str, range, Cell]]:
    """Each bracketed span of a column: its label, its tokens and the label's place."""
    advice = f"Balance the brackets of column {column + 1}, with one * on each row."
    opened: list[tuple[str, int, Cell]] = []
    for i, row in enumerate(rows):
        text = row[column]
        if text == "*":
            continue
        if not _is_brackets(text):
            raise SrllibError("expected brackets and a *", line=lines[i], value=text, advice=advice)
        opened += [(m[1], i, Cell(lines[i], column, *m.span(1))) for m in _OPENING.finditer(text)]
        for _ in range(text.count(")")):
            if not opened:
                problem = "this bracket closes nothing"
                raise SrllibError(problem, line=lines[i], value=text, advice=advice)
            label, start, cell = opened.pop()
            yield label, range(start, i + 1), cell
    if opened:
        label, _, cell = opened[-1]
        raise SrllibError("unclosed bracket", line=cell.line, value=f"({label}", advice=advice)
