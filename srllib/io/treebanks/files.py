"""From the names and paths that a user gives to the files to read, each with its layout."""

import os
from pathlib import Path
from typing import NamedTuple

from srllib.core.errors import SrllibError, check_choice, given_name, log
from srllib.core.streams import is_pipe, rereadable
from srllib.corpus.file_names import listed
from srllib.io.downloads import CORPUS_NAMES, named_corpus
from srllib.io.folders import files_under, is_archive, members
from srllib.io.layouts import registry
from srllib.io.layouts.columns import first_rows
from srllib.io.layouts.detection import detect_layout, is_annotated

# To detect the layout of each of its many files would take a sixth of the time to read them.
_LAYOUTS = {"ontonotes-wsj": "propbank-release"}


class CorpusFile(NamedTuple):
    """`name` is the file in results. `origin` is "file", "folder" or the corpus's name."""

    path: Path
    name: str
    origin: str
    layout: str = ""
    columns: tuple[str, ...] = ()  # their names, if the user gave them


def find_files(source: str) -> list[CorpusFile]:
    """The files of a path or of a named corpus."""
    if source in CORPUS_NAMES and os.path.exists(source):
        log.warning(f"Reading ./{source}, and not the published corpus of that name.")
    if os.path.isdir(source) or is_archive(source):
        if not (paths := files_under(source) if os.path.isdir(source) else members(source)):
            advice = "Give one that holds corpus files."
            raise SrllibError("the folder or archive is empty", file=source, advice=advice)
        return [CorpusFile(path, given_name(path), "folder") for path in paths]
    if os.path.isfile(source) or is_pipe(source):
        return [CorpusFile(rereadable(source), source, "file")]
    try:
        check_choice("corpus", source, CORPUS_NAMES)
    except SrllibError as error:
        advice = f"Give the path of a file or folder, or a corpus's name. {error.advice}"
        raise SrllibError("no such file, folder or corpus", value=source, advice=advice) from None
    return [CorpusFile(path, path.name, source) for path in named_corpus(source)]


def with_layouts(
    files: list[CorpusFile], wanted: str | None, encoding: str, notes: list[str]
) -> list[CorpusFile]:
    """The files that hold a corpus. Only a folder may have others beside them."""
    wanted = registry.ALIASES.get(wanted or "", wanted)
    files = [file._replace(layout=_layout(file, wanted, encoding)) for file in files]
    others = [file for file in files if not file.layout]
    for file in others:
        if file.origin != "folder" or others == files:
            problem = "the file is empty, or in no known layout"
            advice = f"Give one of {', '.join(registry.FORMATS)}, or name its --columns."
            raise SrllibError(problem, file=file.path, advice=advice)
    if others:
        cause = f"not in --format {wanted}" if wanted else "in no known layout"
        notes.append(f"Left out {listed(file.name for file in others)}: empty, or {cause}.")
    return [file for file in files if file.layout]


def _layout(file: CorpusFile, wanted: str | None, encoding: str) -> str:
    if file.columns:
        return registry.NAMED if first_rows(file.path, encoding, checked=False) else ""
    if file.origin in _LAYOUTS and not wanted:
        return _LAYOUTS[file.origin]
    try:
        layout = detect_layout(file.path, encoding, wanted)
    except SrllibError:
        if file.origin != "folder" or is_annotated(file.path, encoding):
            raise
        return ""  # a PDF, say
    if layout or file.origin == "folder" or wanted in (None, registry.POINTERS):
        return layout
    # The reader of the layout that --format names can say best what is wrong with the file.
    return f"{wanted}" if first_rows(file.path, encoding) else ""
