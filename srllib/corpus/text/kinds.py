"""What kind of input a file is, told from its content before its name."""

import csv
import itertools
import re
from contextlib import closing
from pathlib import Path

from srllib.core.errors import SrllibError
from srllib.core.files import open_bytes, read_pieces
from srllib.corpus.framenet.jsonl import is_jsonl

DELIMITERS = ",\t;|"
LINES_LOOKED_AT = 50

_AS_TEXT = "Save its text as a plain .txt file in UTF-8."
_AS_CSV = "Save it as CSV UTF-8, with a header and a column of texts."
_ZIP = rb"PK\x03\x04.*"
_BINARY = [
    (rb"\s*%PDF-", "a PDF file", "Extract its text first, with pdftotext for example."),
    (rb"\{\\rtf", "an RTF document", _AS_TEXT),
    (_ZIP + rb"word/", "a Word document", _AS_TEXT),
    (_ZIP + rb"xl/", "an Excel workbook", _AS_CSV),
    (_ZIP + rb"opendocument\.spreadsheet", "an OpenDocument spreadsheet", _AS_CSV),
    (_ZIP + rb"opendocument\.text", "an OpenDocument text", _AS_TEXT),
    (_ZIP + rb"epub\+zip", "an EPUB book", _AS_TEXT),
    (_ZIP, "a zip archive", "Unpack it, and give its folder."),
    (rb"\xd0\xcf\x11\xe0", "an old Word or Excel file", "Save it as plain text or as CSV UTF-8."),
    (rb".{257}ustar|\xfd7zXZ|BZh\d1AY|\x28\xb5\x2f\xfd", "an archive", "Unpack it first."),
    (rb"ARROW1|<stata_dta>|\$FL[23]|RD[AX]\d", "a Feather, Stata, SPSS or R table", _AS_CSV),
]
_HTML_TAG = "html|head|body|meta|title|div|article|section|main|table|h[1-6]|p|ul|script|span"
_MARKED_UP = [
    (rf"(<[?!][^>]*>\s*)*<(!doctype html|{_HTML_TAG})[\s>]", "an HTML page", _AS_TEXT),
    (r"<\?xml|<([\w:]+)[^<>]*>(\s*<\w|.*</\1>)", "an XML file", _AS_TEXT),
    (r"(%[^\n]*\n\s*)*\\documentclass", "a LaTeX document", _AS_TEXT),
    (r"WEBVTT|\d+\s+[\d:,.]+ --> ", "a file of subtitles", _AS_TEXT),
    (r"\(\s*(ROOT|TOP)?\s*\((?-i:[A-Z]+)[-\w]*\s*\(", "a file of bracketed trees", _AS_TEXT),
    (r"#FORMAT=WebAnno", "a WebAnno export", "`srllib train` reads it. Tag its plain text."),
    (
        r'\[\s*(\{\s*"|"[^\n]*"\s*[,\]])|\{[ \t]*[\r\n]\s*"',
        "one JSON document, not JSON Lines",
        'Write an object a line, as pandas does with to_json(orient="records", lines=True).',
    ),
]
_CONLL_ROW = re.compile(r"1(-\d+)?\t[^\t]+(\t[^\t]*){6}")
_COLUMN_NAME = re.compile(r"(?:[^\W\d][\w.-]*(?: [\w.-]+){0,2})?")


def kind_of(path: Path, encoding: str, has_text_column: bool = False) -> str:
    """One of prose, table, parquet, jsonl and conllu. Anything else is refused by name."""
    with open_bytes(path) as stream:
        first_bytes = stream.read(2**16)
    if first_bytes.startswith(b"PAR1"):
        return "parquet"
    for signature, name, advice in _BINARY:
        if re.match(signature, first_bytes, re.DOTALL):
            raise SrllibError(f"this is {name}", file=path, advice=advice)
    lines = first_lines(path, encoding)
    opening = "".join(lines).lstrip()[:5000]
    for pattern, name, advice in _MARKED_UP:
        if re.match(pattern, opening, re.DOTALL | re.IGNORECASE):
            raise SrllibError(f"this is {name}", file=path, advice=advice)
    name = path.name.lower().removesuffix(".gz")
    if is_jsonl(path) or re.match(r'\{\s*"[^"\n]*"\s*:', opening):
        return "jsonl"
    if name.endswith((".csv", ".tsv", ".tab")):
        return "table"
    first_row = next((line for line in lines if not line.startswith("#")), "")
    if name.endswith(".conllu") or _CONLL_ROW.match(first_row):
        return "conllu"
    return "table" if has_text_column or _looks_tabular(lines) else "prose"


def first_lines(path: Path, encoding: str) -> list[str]:
    """The file's first lines that are not blank."""
    with closing(read_pieces(path, encoding)) as pieces:  # type: ignore[type-var]
        filled = (line for _, line in pieces if line.strip())
        return list(itertools.islice(filled, LINES_LOOKED_AT))


def _looks_tabular(lines: list[str]) -> bool:
    """Does a row of names head rows of its own width? In prose, a space follows a comma."""
    for delimiter in DELIMITERS:
        header, *rows = list(csv.reader((line[:2000] for line in lines), delimiter=delimiter)) or [
            []
        ]
        if len(header) < 2 or not rows:
            continue
        are_names = any(header[1:]) and all(map(_COLUMN_NAME.fullmatch, header))
        is_even = len(rows) > 1 and all(len(r) == len(header) and r[0].strip() for r in rows)
        if are_names and (is_even or "text" in map(str.lower, header)):
            return True
        if delimiter == "\t" and is_even:
            return True
    return False
