"""Errors that name the layouts from which no roles can be induced."""

import re

from srllib.core.errors import SrllibError
from srllib.core.streams import StrPath
from srllib.corpus.file_names import listed
from srllib.io.layouts.columns import first_rows, no_parse
from srllib.io.layouts.registry import FOREIGN
from srllib.io.treebanks.documents import Document
from srllib.io.treebanks.files import CorpusFile

_AS_TEXT = "Give its sentences as text, or parse them into CoNLL-U."

# A pattern for most of a file's first lines, what the file is then, and what to do.
_FORMATS = [
    (
        r"\d+(\t[^\t]*){5}\t\d+(\t[^\t]*){5}\t(_|[^\t]+\.[a-z]+)\t[^\t]+\t(O|[BIS]-\S+)\s*$",
        "open-SESAME's layout, which has frames",
        "`srllib train` reads it.",
    ),
    (r"\d+-\d+\t\d+-\d+\t", "a WebAnno export, which has frames", "`srllib train` reads it."),
    (
        r"\S+ \d+ \d+ \S+ \d\d \d+:\d+\S*-\S",
        "NomBank's pointers, whose predicates are nouns",
        "Give PropBank's pointers, or CoNLL-2008, which has both.",
    ),
    (
        r"\d+(\t[^\t]+){3}\t[-+]\t[-+](\t|$)",
        "the layout of SDP, which has graphs and no syntax",
        _AS_TEXT,
    ),
    (r"(:[\w-]+ )?\(\w+ / \S|:(ARG|op)\d ", "AMR, which has graphs and no syntax", _AS_TEXT),
    (
        r"\d+ .* \|\|\| (O|B-\S+)( |$)",
        "a predicate a line with BIO tags, and the parse is missing",
        "Give the CoNLL-2005 or CoNLL-2012 files that it was made from.",
    ),
    (
        r"(\S+\s+){1,4}(O|[BI]-[A-Z]\S*)\s*$",
        "a word a line with BIO tags, and the parse is missing",
        _AS_TEXT,
    ),
]
_HAS_NO_HEAD = r"\d+(\s+\S+){5}(\s+_){3}(\s|$)|\d+(\s+\S+){7}\s+_\s+_(\s+\S+){2}"
_HAS_NO_TREE = (
    r"\S+\s+\d+\s+\d+\s+\S+\s+\S+\s+[-_]\s+\S+\s+(-|\d)|(\S+\s+){1,2}((\([^\s*]+)?\*\)*\s*)+$"
)
# Blank cells or parse bits, which prose and tables of texts don't have line after line.
_HAS_COLUMNS = r"\d[\d.-]*\s(.*\s)?_(\s|$)|(\S+\s+)+(\(\S+)?\*\)*(\s|$)"


def recognises(path: StrPath, encoding: str, lines: list[str]) -> bool:
    return _refusal(lines) is not None


def documents(files: list[CorpusFile], encoding: str, notes: list[str]) -> list[Document]:
    """There are none. Only a folder that has a corpus too may hold such a file."""
    foreign = [file for file in files if file.layout == FOREIGN]
    file = min(foreign, key=lambda file: file.origin == "folder")
    numbered = first_rows(file.path, encoding)
    error = _refusal([line for _, line in numbered])
    assert error
    if file.origin != "folder" or foreign == files:
        raise error.at(file.path, numbered[0][0])
    names = listed(each.name for each in foreign)
    notes.append(f"Left out {names} of annotation. {error.at(file.path, numbered[0][0])}")
    return []


def _refusal(lines: list[str]) -> SrllibError | None:
    """The error for a file with these first lines, if they are annotation."""
    for pattern, name, advice in _FORMATS:
        if _most_match(pattern, lines):
            return SrllibError(f"this is {name}", advice=advice)
    if _most_match(_HAS_NO_HEAD, lines):
        return no_parse("the HEAD column is blank")
    if _most_match(_HAS_NO_TREE, lines):
        return no_parse("no column holds parse bits")
    if len(lines) > 1 and _most_match(_HAS_COLUMNS, lines):
        advice = "Name its columns with --columns. If it is in a layout of ours, give --format."
        return SrllibError("expected the columns of a corpus", value=lines[0], advice=advice)
    return None


def _most_match(pattern: str, lines: list[str]) -> bool:
    # No row is this long, and prose that is would only cost time.
    return 2 * sum(bool(re.match(pattern, line[:2000])) for line in lines) > len(lines)
