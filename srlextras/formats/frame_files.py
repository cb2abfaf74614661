"""Reading the sentences of a file or folder of frames, whatever their format.

A package adds a format with the entry point `frames.NAME`, which names a module that has:

    NAME                     what to call the format in advice
    recognises(lines)        whether a file with these first lines is of the format
    read(path, encoding)     the file's `Builders`
    current_versions(files)  optionally, those files of a folder that no other supersedes
"""

import itertools
import json
import os
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from srlextras import jsonl
from srllib.core.errors import Skipped, SrllibError, given_name, log
from srllib.core.plugins import FRAME_FORMATS
from srllib.core.streams import StrPath, plain_name, rereadable
from srllib.corpus.file_names import listed
from srllib.corpus.frames import FrameSentence
from srllib.corpus.sentence_list import SentenceList
from srllib.io.folders import files_under, is_archive, members
from srllib.io.frames import framenet_xml
from srllib.io.opener import opening_lines

Check = Callable[[FrameSentence], None]

_SUFFIXES = (".json", ".xml", ".tsv", ".conll", ".conll09")
_FRAMENET_ROOT = re.compile(r"(?s)(?>\s|<!--.*?-->|<[?!].*?>)*<(\w+:)?(fullTextAnnotation|lexUnit)")
_FRAMENET = SimpleNamespace(
    NAME="FrameNet's XML, of fulltext/ or lu/",
    recognises=lambda lines: _FRAMENET_ROOT.match("".join(lines)),
    read=framenet_xml.read_file,
)


def read_frames(path: StrPath, *, encoding: str = "utf-8", skip_bad: bool = False) -> SentenceList:
    """The sentences of a file, a folder or an archive. `skip_bad` counts and leaves out bad ones.

    A file holds JSON Lines, FrameNet's XML, open-SESAME's columns or WebAnno TSV 3.
    """
    return SentenceList(stream_frames(path, encoding, skip_bad))


def stream_frames(
    path: StrPath, encoding: str, skip_bad: bool, check: Check = lambda sentence: None
) -> Iterator[FrameSentence]:
    """Each sound sentence of a file, a folder or an archive. `check` may refuse more."""

    def checked(build: Callable[[], FrameSentence]) -> FrameSentence:
        sentence = build()
        if reader is not jsonl:  # another format's sentence is held to the rules of our own
            sentence = jsonl.sentence_of(json.loads(jsonl.json_line(sentence)))
        check(sentence)
        return sentence

    skipped, is_empty = Skipped(skip_bad), True
    for file in _frame_files(path, encoding):
        try:
            if not (reader := _format_of(file, encoding)):
                raise SrllibError("this is in no known format of frames", advice=_advice())
            for line, build in reader.read(file, encoding):
                if sentence := skipped.attempt(partial(checked, build), file, line):
                    is_empty = False
                    yield sentence
        except SrllibError as error:
            raise error.at(file) from None
    for note in skipped.report():
        log.warning(note)
    if is_empty:
        advice = 'Give a sentence a line, such as {"text": "She left."}'
        raise SrllibError("the file has no sentence", file=path, advice=advice)


def has_frames(path: StrPath, encoding: str) -> bool:
    """Whether a file, or any file of a folder or an archive, seems to hold frames."""
    is_xml = plain_name(path).endswith(".xml")  # which no corpus is, so the advice is about frames
    return is_xml or any(holds_frames(file, encoding) for file in _files(path))


def holds_frames(file: Path, encoding: str) -> Any:
    """The format in which this file of a folder is read with the folder, or None."""
    try:
        return _format_of(file, encoding)
    except SrllibError:  # if its name promises frames, reading it will say what is wrong
        return jsonl if plain_name(file).endswith(_SUFFIXES) else None


def _files(path: StrPath) -> list[Path]:
    if os.path.isdir(path):
        return files_under(path)
    return members(path) if is_archive(path) else [rereadable(path)]


def _frame_files(path: StrPath, encoding: str) -> list[Path]:
    files = _files(path)
    if not (os.path.isdir(path) or is_archive(path)):
        return files
    readers = [holds_frames(file, encoding) for file in files]
    wanted = list(itertools.compress(files, readers))
    for choose in {getattr(reader, "current_versions", list) for reader in readers}:
        wanted = choose(wanted)
    if not wanted:
        raise SrllibError("there is no file of frames here", file=path, advice=_advice())
    if others := sorted(map(given_name, set(files) - set(wanted))):
        log.warning(f"Left out {listed(others)}: no frames, or a project's earlier version.")
    return wanted


def _format_of(path: Path, encoding: str) -> Any:
    """Other suffixes don't settle it, since many tools write .xml, .tsv and .conll files."""
    if plain_name(path).endswith((".jsonl", ".ndjson")):
        return jsonl
    lines = [line for _, line in opening_lines(path, encoding) if line.strip()]
    return next((each for each in _formats() if each.recognises(lines)), None) if lines else jsonl


def _formats() -> Iterator[Any]:
    """Ours come first, so that reading them imports no plugin."""
    return itertools.chain([jsonl, _FRAMENET], FRAME_FORMATS.values())


def _advice() -> str:
    return f"Give {'; or '.join(each.NAME for each in _formats())}. See docs/formats.md."
