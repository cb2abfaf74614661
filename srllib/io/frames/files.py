"""Reading the sentences of a file or folder of frames, whatever their format."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from srlextras.formats import sesame, webanno
from srllib.core.errors import Skipped, SrllibError, given_name, log
from srllib.core.streams import StrPath, rereadable
from srllib.corpus.file_names import listed
from srllib.corpus.frames import FrameSentence
from srllib.corpus.sentence_list import SentenceList
from srllib.io import kinds
from srllib.io.detector import kind_of
from srllib.io.folders import files_under, is_archive, members
from srllib.io.frames import Builders, framenet_xml
from srllib.io.frames.jsonl import json_line, sentence_of_line
from srllib.io.opener import opening_lines, plain_name, read_lines

Check = Callable[[FrameSentence], None]

_FORMATS = "Give JSON Lines, FrameNet's XML, open-SESAME's columns or WebAnno TSV 3."
_READERS = {
    kinds.FRAMENET: lambda path, encoding: framenet_xml.read_file(read_lines(path, encoding)),
    kinds.WEBANNO: webanno.read,
    kinds.SESAME: lambda path, encoding: sesame.read(read_lines(path, encoding)),
}


def read_frames(path: StrPath, *, encoding: str = "utf-8", skip_bad: bool = False) -> SentenceList:
    """The sentences of a file, a folder or an archive. `skip_bad` counts and leaves out bad ones.

    A file holds JSON Lines, FrameNet's XML, open-SESAME's columns or WebAnno TSV 3.
    """
    return SentenceList(stream_frames(path, encoding, skip_bad))


def holds_frames(file: Path, encoding: str) -> bool:
    """Is this file of a folder read with the folder?"""
    with suppress(SrllibError):
        return kind_of(file, encoding) in (*_READERS, kinds.JSONL)
    # Its reader will say what is wrong.
    return plain_name(file).endswith((".jsonl", ".ndjson", ".json", ".xml", ".conll", ".tsv"))


def stream_frames(
    path: StrPath, encoding: str, skip_bad: bool, check: Check = lambda sentence: None
) -> Iterator[FrameSentence]:
    """Each sound sentence of a file, a folder or an archive. `check` may refuse more."""
    skipped, is_empty = Skipped(skip_bad), True
    for file in _frame_files(path, encoding):
        for _, sentence in numbered_frames(file, encoding, skipped, check):
            is_empty = False
            yield sentence
    for note in skipped.report():
        log.warning(note)
    if is_empty:
        advice = 'Give a sentence a line, such as {"text": "She left."}'
        raise SrllibError("the file has no sentence", file=path, advice=advice)


def numbered_frames(
    path: Path, encoding: str, skipped: Skipped, check: Check
) -> Iterator[tuple[int, FrameSentence]]:
    """Each sound sentence of a file, with its place from 0. The bad ones keep their places."""

    def checked(build: Callable[[], FrameSentence]) -> FrameSentence:
        check(sentence := build())
        return sentence

    try:
        for ordinal, (line, build) in enumerate(_builders(path, encoding)):
            if sentence := skipped.attempt(partial(checked, build), path, line):
                yield ordinal, sentence
    except SrllibError as error:
        raise error.at(path) from None


def _frame_files(path: StrPath, encoding: str) -> list[Path]:
    if not (os.path.isdir(path) or is_archive(path)):
        return [rereadable(path)]
    files = files_under(path) if os.path.isdir(path) else members(path)
    wanted = [file for file in files if not _is_superseded(file) and holds_frames(file, encoding)]
    if not wanted:
        exports = any(file.suffix in (".xmi", ".zip", ".ser") for file in files)
        advice = kinds.XMI.advice if exports else _FORMATS
        raise SrllibError("there is no file of frames here", file=path, advice=advice)
    if others := sorted(map(given_name, set(files) - set(wanted))):
        log.warning(f"Left out {listed(others)}: no frames, or a project's earlier version.")
    documents = Counter(f.parent.name for f in wanted if f.parent.parent.name == "annotation")
    if shared := [name for name, annotators in documents.items() if annotators > 1]:
        log.warning(f"Each annotator's version is read of {listed(shared)}: none is curated.")
    return wanted


def _is_superseded(file: Path) -> bool:
    """An exported project has source/DOCUMENT, annotation/DOCUMENT/USER and curation/DOCUMENT/…"""
    document, section = file.parent, file.parent.parent
    if section.name == "annotation":
        return file.stem == "INITIAL_CAS" or (section.parent / "curation" / document.name).is_dir()
    return document.name == "source" and (section / "annotation" / file.name).is_dir()


def _as_ours(build: Callable[[], FrameSentence]) -> FrameSentence:
    """Another format's sentence, held to the rules of our own."""
    return sentence_of_line(json_line(build()))


def _builders(path: Path, encoding: str) -> Builders:
    kind = kind_of(path, encoding)
    if kind in _READERS:
        return ((n, partial(_as_ours, build)) for n, build in _READERS[kind](path, encoding))
    if kind in (kinds.XMI, kinds.UNLINKED):
        raise kind.refusal(path)
    if kind != kinds.JSONL:
        if kind.advice and not kind.is_annotated:
            raise kind.refusal(path, _FORMATS)
        rows = [line for _, line in opening_lines(path, encoding) if line.strip()]
        if foreign := kinds.foreign_format([row for row in rows if row[0] != "#"]):
            raise SrllibError(foreign.problem, advice=_FORMATS)
        # JSON Lines whose first line is bad may look like anything.
        if rows and not any(row.lstrip().startswith("{") for row in rows):
            raise kind.refusal(path, _FORMATS)
    lines = read_lines(path, encoding, checked=False)
    return ((n, partial(sentence_of_line, line, encoding)) for n, line in lines if line.strip())
