"""What a file holds, told from its content before its name."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path

from srlextras.formats import sesame, webanno
from srllib.core.errors import SrllibError
from srllib.core.streams import StrPath
from srllib.corpus.sentences import EMPTY, Sentence
from srllib.io import delimited, kinds
from srllib.io.kinds import Kind
from srllib.io.layouts import pointers, registry
from srllib.io.layouts.columns import Block, first_rows, is_roleset, read_blocks
from srllib.io.opener import open_bytes, opening_lines, plain_name, read_lines

_CONLL_ROW = re.compile(r"1(-\d+)?\t[^\t]+(\t[^\t]*){6}")
_XML = re.compile(r"<\?xml|<([\w:]+)[^<>]*>(\s*<\w|.*</\1>)", re.DOTALL | re.IGNORECASE)
# A note in brackets, as in (Applause), is no tree.
_TREE = re.compile(r"\*x\*|\(\s*([A-Z][A-Z\d=-]*\s*)?\(\s*[(A-Z]")
# A table's rows may have numbers where a corpus has IDs and heads, but it starts with names.
_is_header_of_texts = re.compile(r"(?!.*\b(?i:head|deprel)\b)[^\d(*]+\t[^(*]+").fullmatch


def kind_of(path: StrPath, encoding: str = "utf-8") -> Kind:
    """The kind of a file that can be read more than once. `detect_layout` says more of a corpus."""
    with open_bytes(path) as stream:
        first_bytes = stream.read(2**16)
    if first_bytes.startswith(b"PAR1"):
        return kinds.PARQUET
    for signature, name, advice in kinds.BINARY:
        if re.match(signature, first_bytes, re.DOTALL):
            return Kind(name, advice)
    try:
        sample = opening_lines(path, encoding)
    except SrllibError:
        # Columns show in Latin-1 whatever their encoding is, and their reader will ask for it.
        if not _holds_annotation(path, "latin-1"):
            raise
        return _annotated_kind([line for _, line in first_rows(path, "latin-1")])
    lines = [line for _, line in sample if line.strip()]
    opening = "".join(lines).lstrip()[:5000]
    for pattern, name, advice in kinds.MARKED_UP:
        if re.match(pattern, opening, re.DOTALL | re.IGNORECASE):
            return Kind(name, advice)
    if _XML.match(opening):
        root = re.search(r"<(?:\w+:)?(\w+)", re.sub("(?s)<!--.*?-->", "", opening))
        return kinds.XML_ROOTS.get(root[1] if root else "", kinds.XML)
    if opening.startswith(webanno.HEADER):
        return kinds.WEBANNO if any(map(webanno.has_links, lines)) else kinds.UNLINKED
    if lines and sesame.is_row(lines[0]):
        return kinds.SESAME
    if re.match(r'\{\s*"[^"\n]*"\s*:', opening):
        return kinds.JSONL
    has_bad_byte = re.search("[\udc80-\udcff]", "".join(lines))
    if _holds_annotation(path, "latin-1" if has_bad_byte else encoding):
        return _annotated_kind(lines)
    if is_jsonl(path):
        return kinds.JSONL
    if plain_name(path).endswith((".csv", ".tsv", ".tab")):
        return kinds.TABLE
    first_row = next((line for line in lines if not line.startswith("#")), "")
    if plain_name(path).endswith(".conllu") or _CONLL_ROW.match(first_row):
        return kinds.TOKENS
    return kinds.TABLE if _looks_tabular(sample) else kinds.PROSE


def is_annotated(path: StrPath, encoding: str = "utf-8") -> bool:
    """Whether a file is for the readers of treebanks. One that can't be read is not."""
    with suppress(SrllibError):
        return kind_of(path, encoding).is_annotated
    return False


def is_jsonl(path: StrPath) -> bool:
    """Whether a file's name says so."""
    return plain_name(path).endswith((".jsonl", ".ndjson", ".json"))


def _annotated_kind(lines: list[str]) -> Kind:
    first_row = next((line for line in lines if not line.startswith("#")), None)
    if first_row is None or _CONLL_ROW.match(first_row):
        return kinds.TREEBANK
    return kinds.TREES if first_row.lstrip().startswith(("(", "*x*")) else kinds.COLUMNS


def _holds_annotation(path: StrPath, encoding: str) -> bool:
    try:
        lines = [line for _, line in first_rows(path, encoding)]
    except SrllibError:  # no row is as long as a line of prose may be
        return False
    try:
        layout = detect_layout(path, encoding)
    except SrllibError:  # several layouts fit, or a later line is bad
        return True
    if layout != registry.PROPS and lines and _is_header_of_texts(lines[0]):
        return False
    if layout == registry.TREES:
        return bool(_TREE.match(" ".join(lines)))
    # Prose, too, can have numbers as its first and seventh words.
    is_chance = layout == registry.CONLLU and not re.search("[\t_]", "".join(lines))
    if is_chance or not layout:
        return bool(kinds.foreign_format(lines) or kinds.unreadable_columns(lines))
    return True


def _looks_tabular(sample: list[tuple[int, str]]) -> bool:
    """Does a row of names head rows of its own width?"""
    header = delimited.find_header(sample, None)
    if not header or len(header.cells) < 2 or not any(row[0].strip() for row in header.rows):
        return False
    mark, line = re.escape(header.dialect["delimiter"]), dict(sample)[header.line]
    # In prose, a comma stands before a space or a closing quote, or within a number.
    is_tight = re.search(rf'{mark}"?[^\W\d]|(?<!\d){mark}\d', line)
    tight_rows = sum(bool(re.search(rf"{mark}\S", text)) for n, text in sample if n > header.line)
    is_like_names = is_tight and tight_rows >= len(header.rows)
    is_named = delimited.matching(header.cells, None)
    if header.fitting < 2 / 3:
        return bool(is_like_names and is_named)
    is_numbered = all(row[0].isdigit() for row in header.rows) and not header.cells[0].isdigit()
    has_tabs = header.dialect["delimiter"] == "\t" and len(header.rows) > 1
    is_sentence = re.search(r"[.!。]\s*$", line)
    return bool(is_named or has_tabs or ((is_like_names or is_numbered) and not is_sentence))


def detect_layout(path: StrPath, encoding: str, wanted: str | None = None) -> str | None:
    """The layout that most of the first lines look like, or None. `wanted` narrows the choice."""
    lines = [line for _, line in first_rows(path, encoding)]
    wanted = registry.ALIASES.get(wanted or "", wanted)
    if not lines or kinds.foreign_format(lines):
        return None
    if names := registry.column_names(path, encoding, lines):
        if "HEAD" in names:
            return registry.PLUS
        return registry.STANDOFF if any(name.startswith("UP:PRED") for name in names) else None
    allowed = (
        registry.CONLLU if wanted == registry.PLUS else wanted
    )  # the treebank of a stand-off file
    fitting = [
        name
        for name, layout in registry.COLUMN_LAYOUTS.items()
        if allowed in (None, name) and 2 * sum(map(layout.recognises, lines)) >= len(lines)
    ]
    if "up" in fitting and registry.CONLLU in fitting:
        fitting.remove(registry.CONLLU if _has_flag_for_deps(path, encoding) else "up")
    if fitting:
        return fitting[0] if len(fitting) == 1 else _best_reading(path, encoding, fitting)
    if wanted in (None, registry.POINTERS):
        if 2 * sum(bool(pointers.is_instance(line)) for line in lines) >= len(lines):
            return registry.POINTERS
        if pointers.is_tree(lines[0]):
            return registry.TREES
    return _conll_2005_part(Path(path).name, lines) if wanted in (None, "conll2005") else None


def _has_flag_for_deps(path: StrPath, encoding: str) -> bool:
    """Whether the ninth and tenth columns mark predicates, where CoNLL-U has DEPS and MISC."""
    for _, line in read_lines(path, encoding):
        row = registry.COLUMN_LAYOUTS[registry.CONLLU].fields(line.strip(" \t"))
        if len(row) >= 10 and row[0].isdigit():
            if row[8] == "Y" or (is_roleset(row[9]) and len(row) > 10):
                return True
            if "=" in row[9] or ":" in row[8] or any(map(is_roleset, row[10:12])):
                return False
    return False


def _conll_2005_part(name: str, lines: list[str]) -> str | None:
    part, rows = registry.CONLL_2005_PART.search(name), [line.split() for line in lines]
    fitting = {
        registry.PROPS: 2 * sum(row[0] in EMPTY for row in rows if row) >= len(rows)
        or "(V" in "".join(lines),
        registry.WORDS: all(len(row) <= 1 for row in rows),
        registry.SYNTAX: len(rows[0]) == 2 and rows[0][1].startswith("("),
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
            sentences.append(registry.COLUMN_LAYOUTS[name].read(block))
    return sentences
