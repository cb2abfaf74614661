"""The layout of a corpus file, told from its first rows."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path

from srllib.core.errors import SrllibError
from srllib.core.streams import StrPath
from srllib.corpus.sentences import EMPTY, Sentence
from srllib.io.layouts import pointers, registry
from srllib.io.layouts.columns import Block, first_rows, is_roleset, read_blocks
from srllib.io.layouts.foreign import foreign_format, unreadable_columns
from srllib.io.layouts.registry import COLUMN_LAYOUTS, CONLLU
from srllib.io.opener import plain_name

_TABLES = (".csv", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx")
# A note in brackets, as in (Applause), is no tree.
_TREE = re.compile(r"\*x\*|\(\s*([A-Z][A-Z\d=-]*\s*)?\(\s*[(A-Z]")
# A table's rows may have numbers where a corpus has IDs and heads, but it starts with names.
_is_header_of_texts = re.compile(r"(?!.*\b(?i:head|deprel)\b)[^\d(*]+\t[^(*]+").fullmatch


def is_annotated(path: StrPath, encoding: str = "utf-8") -> bool:
    """Whether a file holds annotation and not text, even in a layout that no reader takes."""
    lines = []
    with suppress(SrllibError):  # the reader of text will say what is wrong
        lines = [line for _, line in first_rows(path, encoding, checked=False)]
    if not lines or plain_name(path).endswith(_TABLES):
        return False
    layouts = _candidates(path, encoding, lines, None)
    if layouts != [registry.PROPS] and _is_header_of_texts(lines[0]):
        return False
    if layouts == [registry.TREES]:
        return bool(_TREE.match(" ".join(lines)))
    # Prose, too, can have numbers as its first and seventh words.
    is_chance = layouts == [CONLLU] and not re.search("[\t_]", "".join(lines))
    return bool((layouts and not is_chance) or foreign_format(lines) or unreadable_columns(lines))


def detect_layout(path: StrPath, encoding: str, wanted: str | None = None) -> str | None:
    """The layout that most of the first lines look like, or None. `wanted` narrows the choice."""
    lines = [line for _, line in first_rows(path, encoding)]
    if not lines or foreign_format(lines):
        return None
    layouts = _candidates(path, encoding, lines, registry.ALIASES.get(wanted or "", wanted))
    if "up" in layouts and CONLLU in layouts:
        layouts.remove(CONLLU if _has_flag_for_deps(path, encoding) else "up")
    return _best_reading(path, encoding, layouts) if layouts[1:] else next(iter(layouts), None)


def no_layout(path: StrPath, encoding: str) -> SrllibError:
    """The error for a file that fits no layout."""
    advice = f"Give a corpus in one of these layouts: {', '.join(registry.FORMATS)}."
    if not (numbered := first_rows(path, encoding)):
        return SrllibError("the file is empty", file=path, advice=advice)
    lines = [line for _, line in numbered]
    error = foreign_format(lines) or unreadable_columns(lines)
    error = error or SrllibError("expected the columns of a corpus", value=lines[0], advice=advice)
    return error.at(path, numbered[0][0])


def _candidates(path: StrPath, encoding: str, lines: list[str], wanted: str | None) -> list[str]:
    if names := registry.column_names(path, encoding, lines):
        if "HEAD" in names:
            return [registry.PLUS]
        return [registry.STANDOFF] if any(name.startswith("UP:PRED") for name in names) else []
    allowed = CONLLU if wanted == registry.PLUS else wanted  # the treebank of a stand-off file
    if fitting := [
        name
        for name, layout in COLUMN_LAYOUTS.items()
        if allowed in (None, name) and 2 * sum(map(layout.recognises, lines)) >= len(lines)
    ]:
        return fitting
    if wanted in (None, registry.POINTERS):
        if 2 * sum(bool(pointers.is_instance(line)) for line in lines) >= len(lines):
            return [registry.POINTERS]
        if pointers.is_tree(lines[0]):
            return [registry.TREES]
    part = registry.CONLL_2005_PART.search(Path(path).name)
    if part and wanted in (None, "conll2005") and _fits_its_name(part[1].lower(), lines):
        return [part[1].lower()]
    return []


def _fits_its_name(part: str, lines: list[str]) -> bool:
    """Whether a .props, .words or .synt file holds that part of CoNLL-2005."""
    rows = [line.split() or ["_"] for line in lines]
    if part == registry.PROPS:
        return 2 * sum(row[0] in EMPTY for row in rows) >= len(rows) or "(V" in "".join(lines)
    if part == registry.WORDS:
        return all(len(row) == 1 for row in rows)
    return len(rows[0]) == 2 and rows[0][1].startswith("(")


def _has_flag_for_deps(path: StrPath, encoding: str) -> bool:
    """Whether the ninth and tenth columns mark predicates, where CoNLL-U has DEPS and MISC."""
    for block in read_blocks(path, encoding):
        for row in COLUMN_LAYOUTS[CONLLU].rows(block)[1]:
            if len(row) >= 10 and row[0].isdigit():
                if row[8] == "Y" or (is_roleset(row[9]) and len(row) > 10):
                    return True
                if "=" in row[9] or ":" in row[8] or any(map(is_roleset, row[10:12])):
                    return False
    return False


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
