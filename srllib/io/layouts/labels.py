"""A predicate's column of arguments: labels on head words, spans in brackets, or BIO tags."""

import re
from functools import lru_cache

from srllib.core import limits
from srllib.core.errors import SrllibError
from srllib.corpus.sentences import EMPTY, Argument, Cell, Sentence
from srllib.io.layouts.columns import Rows
from srllib.io.layouts.penn import highest_token

# CoNLL-2004 and some CoNLL-2005 files repeat the label before the closing bracket.
# A bracket around one word needs no star.
is_brackets = re.compile(r"(?:\([^()* ]+)*\*(?:[^()* ]*\))*|(?:\([^()* ]+)+\)+").fullmatch
is_bio_tag = re.compile(r"[BIESLU]-\S+").fullmatch
_OPENING = re.compile(r"\(([^()*]+)")


def argument_columns(rows: Rows, first: int, last: int, predicates: int) -> range:
    """The columns from `first` up to `last`, checked to be one for each predicate."""
    columns = range(first, last)
    # Several releases give a sentence with no predicate one empty column.
    if not predicates and len(columns) == 1 and all(row[first] in "_-*O" for row in rows):
        return range(0)
    if len(columns) != predicates:
        raise SrllibError(
            f"the sentence has {predicates} predicate(s), but another number of argument columns",
            value=len(columns),
            advice="Give each predicate one argument column.",
        )
    return columns


def read_arguments(
    sentence: Sentence, lines: list[int], rows: Rows, column: int, on_heads: bool
) -> list[Argument]:
    """A column's arguments, each on its highest word. `on_heads` allows bare labels."""
    cells = [row[column] for row in rows]
    texts = set(cells)
    is_full = texts.isdisjoint(EMPTY)
    # O is a role in some schemes, but there most cells are blank.
    if texts == {"O"} or any(map(is_bio_tag, texts)):
        return _tagged_arguments(sentence, lines, cells, column)
    if not on_heads or any(map(is_brackets, texts)):
        spans = bracketed_spans(lines, cells)
    else:
        blank = (*EMPTY, "O") if is_full else EMPTY
        spans = [(text, i, i + 1, 0) for i, text in enumerate(cells) if text not in blank]
    arguments = []
    for text, first, end, offset in spans:
        token = highest_token(sentence, range(first, end))
        for label in text.split("|"):  # ACT|PAT is two arguments
            if label:
                cell = Cell(lines[first], column, offset, offset + len(label))
                arguments.append(Argument(token, label, cell))
            offset += len(label) + 1
    return arguments


def bracketed_spans(lines: list[int], cells: list[str]) -> list[tuple[str, int, int, int]]:
    """In the order of closing, each one's label, first row, end row and offset in its cell."""
    advice = "Balance the brackets of this column, with one * on each row."
    spans = []
    opened: list[tuple[str, int, int]] = []
    for i, text in enumerate(cells):
        if text == "*" or text in EMPTY:
            continue
        if not (brackets := _brackets(text)):
            raise SrllibError("expected brackets and a *", line=lines[i], value=text, advice=advice)
        for label, offset in brackets[0]:
            opened.append((label, i, offset))
        if len(opened) >= limits.TREE_DEPTH:
            limits.check_limit("levels in a tree", len(opened) + 1, limits.TREE_DEPTH)
        if brackets[1] > len(opened):
            problem = "this bracket closes nothing"
            raise SrllibError(problem, line=lines[i], value=text, advice=advice)
        for _ in range(brackets[1]):
            label, first, offset = opened.pop()
            spans.append((label, first, i + 1, offset))
    if opened:
        label, first, _ = opened[-1]
        raise SrllibError("unclosed bracket", line=lines[first], value=f"({label}", advice=advice)
    return spans


@lru_cache(10_000)
def _brackets(cell: str) -> tuple[list[tuple[str, int]], int] | None:
    """The label and offset of each bracket that a sound cell opens, and how many it closes."""
    if not is_brackets(cell):
        return None
    return [(match[1], match.start(1)) for match in _OPENING.finditer(cell)], cell.count(")")


def _tagged_arguments(
    sentence: Sentence, lines: list[int], texts: list[str], column: int
) -> list[Argument]:
    spans: list[tuple[str, dict[int, Cell]]] = []  # each label, and its place on each token
    for i, text in enumerate(texts):
        if text != "O" and text not in EMPTY:
            start = 2 if is_bio_tag(text) else 0
            follows = spans and spans[-1][0] == text[start:] and i - 1 in spans[-1][1]
            if not (follows and text[:2] in ("I-", "E-", "L-")):
                spans.append((text[start:], {}))
            spans[-1][1][i] = Cell(lines[i], column, start, len(text))
    arguments = []
    for label, places in spans:
        first, *rest = places.values()
        arguments.append(Argument(highest_token(sentence, list(places)), label, first, tuple(rest)))
    return arguments
