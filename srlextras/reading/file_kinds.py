"""What a file of texts holds. Its suffix says so, and only a pipe or a `.txt` is looked into."""

import re
from pathlib import Path

from srlextras.jsonl import is_array
from srlextras.tables.delimited import find_header
from srlextras.tables.readers import format_of
from srlextras.tables.writers import suffix_of
from srllib.core.errors import SrllibError
from srllib.io.opener import opening_lines

_OTHER_SUFFIX = re.compile(
    r"x?html?|xml|rtf|docx?|odt|epub|pdf|tex|srt|vtt|xls[mb]?|ods|zip|tar|tgz|7z|rar|zst|props?"
)
_OTHER_OPENING = re.compile(
    r"""\s*+(?:
        <\?xml | <!(?i:doctype) | <\w[^<>]*>\s*<\w | %PDF | \{\\rtf
      | \{\s*\n                                                # one JSON object
      | \(\s*(?:[A-Z]+\s*)?\([(A-Z] | .{0,200}\s\([A-Z(\d]+\*  # a tree, or its bits in a column
      | 1(?:\t[^\t\n]*){13}\t(?:O|[BIS]-\S+)\r?\n               # open-SESAME
    )""",
    re.VERBOSE,
)
_CONLL_ROW = re.compile(r"\s*(#.*\s+)*+1(-\d+)?\t[^\t]+(\t[^\t\n]*){6}")


def kind_of(path: Path, text_column: str | None, encoding: str) -> str:
    """One of prose, table, jsonl and conllu."""
    advice = "Save its text in UTF-8, as plain text, CSV, .xlsx or JSON. Unpack an archive first."
    if _OTHER_SUFFIX.fullmatch(suffix := suffix_of(path)):
        raise SrllibError(f"srllib reads no text from .{suffix} files", advice=advice)
    if (format := format_of(path)) in ("parquet", "xlsx"):
        return "table"
    sample = opening_lines(path, encoding)
    if _OTHER_OPENING.match(opening := "".join(line for _, line in sample)):
        raise SrllibError("this is neither prose nor a table", value=opening[:40], advice=advice)
    if format:
        return "jsonl" if format == "jsonl" and not is_array(path, encoding) else "table"
    if suffix == "conllu" or _CONLL_ROW.match(opening):
        return "conllu"
    if "conll" in suffix and sample:
        raise SrllibError("these columns are not CoNLL-U's", advice=advice)
    header = find_header(sample, "text")
    # In prose, a comma stands before a space or a quotation mark, or within a number.
    is_tight = all(cell[:1].isalpha() for cell in header.cells)
    has_tabs = header.dialect["delimiter"] == "\t" and all(header.cells)
    signs = header.is_named + (is_tight or has_tabs) + (header.fitting >= 1 / 2)
    return "table" if text_column or (len(header.cells) > 1 and signs >= 2) else "prose"
