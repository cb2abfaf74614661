"""The layout of a corpus file, told from its first rows. Plugins are asked if none here fits."""

import re
from contextlib import suppress
from itertools import islice

from srllib.core.errors import SrllibError
from srllib.core.plugins import LAYOUTS
from srllib.core.streams import StrPath
from srllib.io.layouts import pointers
from srllib.io.layouts.columns import first_rows, is_roleset, read_blocks
from srllib.io.layouts.conllu import COLUMNS
from srllib.io.layouts.registry import COLUMN_LAYOUTS, CONLLU, FOREIGN, PLUGGED_IN, POINTERS, TREES
from srllib.io.opener import plain_name, read_lines

_TABLES = (".csv", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx")
# A note in brackets, as in (Applause), is no tree.
_TREE = re.compile(r"\*x\*|\(\s*([A-Z][A-Z\d=-]*\s*)?\(\s*[(A-Z]")
# A table's rows may have numbers where a corpus has IDs and heads, but it starts with names.
_is_header_of_texts = re.compile(r"(?!.*\b(?i:head|deprel)\b)[^\d(*]+\t[^(*]+").fullmatch
# Two rows that would pass for CoNLL-U: Universal Propositions 2's, and a target of open-SESAME.
has_listed_roles = re.compile(r".*\t[A-Z][\w-]*:\d+\S*\t[A-Z][\w-]*:\d+-\d+\S*$").match
_has_lexical_unit = re.compile(r"([^\t]*\t){12}[^\t]+\.[a-z]+\t").match


def is_annotated(path: StrPath, encoding: str = "utf-8") -> bool:
    """Whether a file holds annotation and not text, even in a layout that no reader takes."""
    lines = []
    with suppress(SrllibError):  # the reader of text will say what is wrong
        lines = [line for _, line in first_rows(path, encoding, checked=False)]
    if not lines or plain_name(path).endswith(_TABLES):
        return False
    layouts = _candidates(path, encoding, lines, None)
    if _is_header_of_texts(lines[0]):
        return any(name in PLUGGED_IN for name in layouts)
    if layouts == [TREES]:
        return bool(_TREE.match(" ".join(lines)))
    # Prose, too, can have numbers as its first and seventh words.
    is_chance = layouts == [CONLLU] and not re.search("[\t_]", "".join(lines))
    return bool(layouts) and not is_chance


def detect_layout(path: StrPath, encoding: str, wanted: str | None = None) -> str:
    """The layout that most of the first lines look like, or "". `wanted` narrows the choice."""
    lines = [line for _, line in first_rows(path, encoding)]
    layouts = _candidates(path, encoding, lines, wanted) if lines else []
    if not wanted and CONLLU in layouts and COLUMN_LAYOUTS["up"].share(lines) >= 0.5:
        return "up" if _has_flag_for_deps(path, encoding) else CONLLU
    if layouts[1:]:
        advice = f"Choose one with --format {' or --format '.join(layouts)}."
        raise SrllibError("several layouts fit", file=path, value=", ".join(layouts), advice=advice)
    return next(iter(layouts), "")


def declared_columns(path: StrPath, encoding: str) -> list[str]:
    """The columns that the header of CoNLL-U Plus names, unless they are just CoNLL-U's."""
    for _, line in islice(read_lines(path, encoding, checked=False), 10):
        if header := re.match(r"\s*#\s*global\.columns\s*=(.*)", line):
            return [] if tuple(header[1].split()) == COLUMNS else header[1].split()
    return []


def _candidates(path: StrPath, encoding: str, lines: list[str], wanted: str | None) -> list[str]:
    def plugins(names: list[str]) -> list[str]:
        asked = (name for name in names if name in LAYOUTS and wanted in (None, name))
        return [name for name in asked if LAYOUTS[name].recognises(path, encoding, lines)]

    is_lookalike = any(has_listed_roles(line) or _has_lexical_unit(line) for line in lines)
    own = [] if is_lookalike or declared_columns(path, encoding) else _own(lines, wanted)
    return own or plugins(PLUGGED_IN) or plugins([FOREIGN])


def _own(lines: list[str], wanted: str | None) -> list[str]:
    """The built-in layouts that the most lines fit, if half of them do."""
    shares = {n: layout.share(lines) for n, layout in COLUMN_LAYOUTS.items() if wanted in (None, n)}
    if (most := max(shares.values(), default=0)) >= 0.5:
        return [name for name, share in shares.items() if share == most]
    if wanted not in (None, POINTERS):
        return []
    if 2 * sum(bool(pointers.is_instance(line)) for line in lines) >= len(lines):
        return [POINTERS]
    return [TREES] if pointers.is_tree(lines[0]) else []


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
