"""The layouts by name, and telling a file's layout from its content."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path

from srllib.core.errors import SrllibError
from srllib.core.files import StrPath, read_lines
from srllib.corpus.propbank.layouts import brackets, conllu, dependencies, foreign, pointers
from srllib.corpus.propbank.layouts.columns import Block, ColumnLayout, read_blocks
from srllib.corpus.propbank.sentences import EMPTY, Sentence, is_roleset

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


def first_lines(path: StrPath, encoding: str) -> list[tuple[int, str]]:
    """The first lines that are neither blank nor comments."""
    lines = ((number, line.strip(" \t")) for number, line in read_lines(path, encoding))
    return list(islice(((n, line) for n, line in lines if line and line[0] != "#"), 40))


def column_layout(name: str, path: StrPath, encoding: str) -> ColumnLayout:
    """The reader of a file in the layout `name`."""
    if name in (PLUS, STANDOFF):
        lines = [line for _, line in first_lines(path, encoding)]
        names = _column_names(path, encoding, lines) or [*conllu.COLUMNS, *conllu.UP_COLUMNS]
        return conllu.ConllUPlus(names)
    return brackets.Conll2005Props() if name == PROPS else COLUMN_LAYOUTS[name]


def detect_layout(path: StrPath, encoding: str, wanted: str | None = None) -> str | None:
    """The layout that most of the first lines look like, or None. `wanted` narrows the choice."""
    lines = [line for _, line in first_lines(path, encoding)]
    wanted = ALIASES.get(wanted or "", wanted)
    if not lines or foreign.foreign_format(lines):
        return None
    if names := _column_names(path, encoding, lines):
        if "HEAD" in names:
            return PLUS
        return STANDOFF if any(name.startswith("UP:PRED") for name in names) else None
    allowed = CONLLU if wanted == PLUS else wanted  # the treebank of a stand-off file
    fitting = [
        name
        for name, layout in COLUMN_LAYOUTS.items()
        if allowed in (None, name) and 2 * sum(map(layout.recognises, lines)) >= len(lines)
    ]
    if "up" in fitting and CONLLU in fitting:
        fitting.remove(CONLLU if _has_flag_for_deps(path, encoding) else "up")
    if fitting:
        return fitting[0] if len(fitting) == 1 else _best_reading(path, encoding, fitting)
    if wanted in (None, POINTERS):
        if 2 * sum(bool(pointers.is_instance(line)) for line in lines) >= len(lines):
            return POINTERS
        if pointers.is_tree(lines[0]):
            return TREES
    return _conll_2005_part(Path(path).name, lines) if wanted in (None, "conll2005") else None


def _column_names(path: StrPath, encoding: str, lines: list[str]) -> list[str]:
    """The columns of a CoNLL-U Plus file, unless they are just CoNLL-U's."""
    for _, line in islice(read_lines(path, encoding), 10):
        if header := re.match(r"\s*#\s*global\.columns\s*=(.*)", line):
            return [] if tuple(header[1].split()) == conllu.COLUMNS else header[1].split()
    for line in filter(_has_up_roles, lines):
        return [*conllu.COLUMNS[: line.count("\t") - 2], *conllu.UP_COLUMNS]
    return []


def _has_flag_for_deps(path: StrPath, encoding: str) -> bool:
    """Whether the ninth and tenth columns mark predicates, where CoNLL-U has DEPS and MISC."""
    for _, line in read_lines(path, encoding):
        row = COLUMN_LAYOUTS[CONLLU].fields(line.strip(" \t"))
        if len(row) >= 10 and row[0].isdigit():
            if row[8] == "Y" or (is_roleset(row[9]) and len(row) > 10):
                return True
            if "=" in row[9] or ":" in row[8] or any(map(is_roleset, row[10:12])):
                return False
    return False


def _conll_2005_part(name: str, lines: list[str]) -> str | None:
    part, rows = CONLL_2005_PART.search(name), [line.split() for line in lines]
    fitting = {
        PROPS: 2 * sum(row[0] in EMPTY for row in rows if row) >= len(rows)
        or "(V" in "".join(lines),
        WORDS: all(len(row) <= 1 for row in rows),
        SYNTAX: len(rows[0]) == 2 and rows[0][1].startswith("("),
    }
    return part[1].lower() if part and fitting[part[1].lower()] else None


def _best_reading(path: StrPath, encoding: str, names: list[str]) -> str:
    """Of layouts whose rows look alike, the one that can read the most sentences."""
    for sample in (20, None):
        readings = {
            name: _readable(name, islice(read_blocks(path, encoding), sample)) for name in names
        }
        most = max(map(len, readings.values()))
        names = [name for name in names if len(readings[name]) == most]
        if len(names) == 1:
            break
    if any(readings[name] != readings[names[0]] for name in names):
        advice = f"Choose one with --format {' or --format '.join(names)}."
        raise SrllibError("several layouts fit", file=path, value=", ".join(names), advice=advice)
    # Where none reads a sentence, the later and stricter layout gives the error that makes sense.
    return names[-1]


def _readable(name: str, blocks: Iterable[Block]) -> list[Sentence | None]:
    sentences = []
    for block in blocks:
        with suppress(SrllibError):
            sentences.append(COLUMN_LAYOUTS[name].read(block))
    return sentences
