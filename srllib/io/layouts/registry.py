"""The layouts by name."""

import re
from itertools import islice

from srllib.core.streams import StrPath
from srllib.io.layouts import brackets, conllu, dependencies
from srllib.io.layouts.columns import ColumnLayout, first_rows
from srllib.io.opener import read_lines

CONLLU, PLUS = "conllu", "conllup"
COLUMN_LAYOUTS: dict[str, ColumnLayout] = {
    "conll2005": brackets.Conll2005(),
    "conll2008": dependencies.Conll2008(),
    "conll2009": dependencies.Conll2009(),
    "conll2012": brackets.Conll2012(),
    "propbank-release": brackets.PropbankRelease(),
    "up": conllu.UniversalPropositions(),
    CONLLU: conllu.ConllU(),
}
ALIASES = {"up-en": CONLLU, "conllx": CONLLU}
# Three formats come as several kinds of file.
POINTERS, TREES = "propbank", "trees"
PROPS, WORDS, SYNTAX = "props", "words", "synt"
STANDOFF = "standoff"
FORMATS = (*COLUMN_LAYOUTS, *ALIASES, PLUS, POINTERS)

# The names of CoNLL-2005's files: train.02.props.gz, train.02.words.gz, train.02.synt.cha.gz
CONLL_2005_PART = re.compile(r"(?i)\.(props|words|synt)(\.(cha|col2h?|wsj))?(?![a-z])")
_has_up_roles = re.compile(r".*\t[A-Z][\w-]*:\d+\S*\t[A-Z][\w-]*:\d+-\d+\S*$").match


def column_layout(name: str, path: StrPath, encoding: str) -> ColumnLayout:
    """The reader of a file in the layout `name`."""
    if name in (PLUS, STANDOFF):
        lines = [line for _, line in first_rows(path, encoding)]
        names = column_names(path, encoding, lines) or [*conllu.COLUMNS, *conllu.UP_COLUMNS]
        return conllu.ConllUPlus(names)
    return brackets.Conll2005Props() if name == PROPS else COLUMN_LAYOUTS[name]


def column_names(path: StrPath, encoding: str, lines: list[str]) -> list[str]:
    """The columns of a CoNLL-U Plus file, unless they are just CoNLL-U's."""
    for _, line in islice(read_lines(path, encoding, checked=False), 10):
        if header := re.match(r"\s*#\s*global\.columns\s*=(.*)", line):
            return [] if tuple(header[1].split()) == conllu.COLUMNS else header[1].split()
    for line in filter(_has_up_roles, lines):
        return [*conllu.COLUMNS[: line.count("\t") - 2], *conllu.UP_COLUMNS]
    return []
