"""The layouts by name, and telling a file's layout from its content."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from srllib.core.errors import SrllibError
from srllib.core.files import StrPath, read_lines
from srllib.corpus.propbank.layouts import brackets, dependencies, pointers
from srllib.corpus.propbank.layouts.columns import Block, ColumnLayout, read_blocks
from srllib.corpus.propbank.sentences import Sentence

COLUMN_LAYOUTS: dict[str, ColumnLayout] = {
    "conll2005": brackets.CONLL_2005,
    "conll2008": dependencies.Conll2008(),
    "conll2009": dependencies.Conll2009(),
    "conll2012": brackets.CONLL_2012,
    "propbank-release": brackets.PROPBANK_RELEASE,
    "up": dependencies.UniversalPropositions(),
    "up-en": dependencies.UniversalPropositionsEnglish(),
}
# The "propbank" format is two kinds of file.
POINTERS, TREES = "propbank", "trees"
FORMATS = (*COLUMN_LAYOUTS, POINTERS)


def first_lines(path: StrPath, encoding: str) -> list[tuple[int, str]]:
    """The first lines that are neither blank nor comments."""
    lines = ((number, line.strip(" \t")) for number, line in read_lines(path, encoding))
    return list(islice(((n, line) for n, line in lines if line and line[0] != "#"), 40))


def detect_layout(path: StrPath, encoding: str, wanted: str | None = None) -> str | None:
    """The layout that most of the first lines look like, or None. `wanted` narrows the choice."""
    lines = [line for _, line in first_lines(path, encoding)]
    fitting = [
        name
        for name, layout in COLUMN_LAYOUTS.items()
        if wanted in (None, name) and 2 * sum(map(layout.recognises, lines)) >= len(lines) > 0
    ]
    if fitting:
        return fitting[0] if len(fitting) == 1 else _best_reading(path, encoding, fitting)
    if lines and wanted in (None, POINTERS):
        if 2 * sum(bool(pointers.is_instance(line)) for line in lines) >= len(lines):
            return POINTERS
        if pointers.is_tree(lines[0]):
            return TREES
    return None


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
    if not most and "up" in names and "up-en" in names:
        # Neither reads a sentence: choose the one whose error will make sense.
        flagged = any("Y" in line.split()[8:9] for _, line in first_lines(path, encoding))
        return "up" if flagged else "up-en"
    return names[0]


def _readable(name: str, blocks: Iterable[Block]) -> list[Sentence | None]:
    sentences = []
    for block in blocks:
        with suppress(SrllibError):
            sentences.append(COLUMN_LAYOUTS[name].read(block))
    return sentences
