"""A corpus's own files again, with new labels for its arguments."""

from collections import defaultdict
from collections.abc import Callable, Iterable

import pandas as pd

from srllib.core.errors import Skipped, SrllibError
from srllib.core.files import StrPath, check_outputs, checksum, read_lines, write_text
from srllib.corpus.propbank.corpus import Corpus
from srllib.corpus.propbank.finding import CorpusFile, with_layouts
from srllib.corpus.propbank.layouts.detection import COLUMN_LAYOUTS, POINTERS, TREES
from srllib.corpus.propbank.reading import documents, read_sentences
from srllib.corpus.propbank.sentences import Cell

Edits = dict[int, list[tuple[Cell, str]]]


def write_back(corpus: Corpus, roles: Iterable[str], path: StrPath) -> None:
    """Write the corpus's files, one after another, with each argument's label replaced.

    Everything else stays as it was, including the labels that the protocol leaves out.
    """
    sources = [file.path for file in corpus.origin.get("files", [])]
    check_outputs([path], sources)
    if not sources or checksum(sources) != corpus.checksum:
        advice = "Read the corpus from its files again."
        raise SrllibError("the corpus's files are gone or have changed", advice=advice)
    encoding = corpus.origin["encoding"]
    files = with_layouts(corpus.origin["files"], corpus.origin["format"], encoding, [])
    labelled = [file for file in files if file.layout != TREES]
    if len(layouts := {file.layout for file in labelled}) > 1:
        advice = "Write back one layout at a time."
        problem = "one file cannot hold several layouts"
        raise SrllibError(problem, file=path, value=", ".join(sorted(layouts)), advice=advice)
    edits = _edits(corpus, files, roles)
    with write_text(path, encoding) as output:
        line = "\n"
        for file in labelled:
            if line.strip():  # the previous file's last sentence needs closing
                output.write("\n" if line.endswith("\n") else "\n\n")
            split = str.split if file.layout == POINTERS else COLUMN_LAYOUTS[file.layout].fields
            for number, line in read_lines(file.path, encoding, keep_ends=True):
                output.write(_edited(line, split, edits[f"{file.path}"].get(number, [])))


def _edits(corpus: Corpus, files: list[CorpusFile], roles: Iterable[str]) -> dict[str, Edits]:
    """The new labels, by file and line."""
    new = defaultdict(list)
    keys = corpus.arguments[["file", "sentence", "predicate"]].itertuples(index=False, name=None)
    for key, role in zip(keys, pd.Series(roles).tolist(), strict=True):
        new[key].append(role)
    edits: dict[str, Edits] = defaultdict(lambda: defaultdict(list))
    encoding, skipped = corpus.origin["encoding"], Skipped(skip_bad=True)
    for document in documents(files, encoding, skipped, []):
        # A file of trees has its labels in the pointer file.
        owners = {instance.line: instance.file for instance in document.instances}
        for number, sentence in read_sentences(document, encoding, skipped):
            for token, _, arguments in sentence.predicates:
                waiting = new.get((document.file.name, number, token + 1), [])
                for _, _, cell in arguments if waiting else []:
                    owner = owners.get(cell.line, f"{document.file.path}")
                    edits[owner][cell.line].append((cell, waiting.pop(0)))
    return edits


def _edited(line: str, split: Callable[[str], list[str]], edits: list[tuple[Cell, str]]) -> str:
    if not edits:
        return line
    starts, position = [], 0
    for field in split(line.strip(" \t\r\n")):
        starts.append(line.index(field, position))
        position = starts[-1] + len(field)
    for cell, role in sorted(edits, reverse=True):
        line = (
            line[: starts[cell.field] + cell.start] + role + line[starts[cell.field] + cell.end :]
        )
    return line
