"""From the names and paths that a user gives to the files to read, each with its layout."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from srllib.core.cache import cache_folder
from srllib.core.errors import SrllibError, check_choice
from srllib.core.files import StrPath, checksum, identity
from srllib.corpus.propbank.layouts.columns import read_blocks
from srllib.corpus.propbank.layouts.detection import FORMATS, POINTERS, detect_layout, first_lines
from srllib.corpus.sources import CORPUS_NAMES, named_corpus, unpacked


class CorpusFile(NamedTuple):
    """`name` is the file in results. `origin` is "file", "folder" or the corpus's name."""

    path: Path
    name: str
    origin: str
    layout: str = ""


def find_files(sources: Sequence[StrPath], notes: list[str]) -> list[CorpusFile]:
    """Every file of `sources`, once."""
    files: dict[object, CorpusFile] = {}
    for source in sources:
        for file in _expand(os.fspath(source)):
            if files.setdefault(identity(file.path), file) is not file:
                notes.append(f"{file.name} was given twice, and is read once.")
    return list(files.values())


def with_layouts(
    files: list[CorpusFile], wanted: str | None, encoding: str, notes: list[str]
) -> list[CorpusFile]:
    """The files that hold a corpus. Only a folder may have others beside them."""
    found, others = [], []
    for file in files:
        layout = detect_layout(file.path, encoding, wanted)
        if not layout and file.origin != "folder":
            # With --format, the reader can say better what is wrong.
            if not (wanted and wanted != POINTERS and first_lines(file.path, encoding)):
                raise _no_layout(file.path, encoding)
            layout = wanted
        if layout:
            found.append(file._replace(layout=layout))
        else:
            others.append(file)
    if not found:
        raise _no_layout(others[0].path, encoding)
    if others:
        notes.append(f"Left out {listed(f.name for f in others)}: empty, or in no known layout.")
    return _without_filled_skeletons(found, encoding, notes)


def listed(names: Iterable[str]) -> str:
    """A count of files, with the first few names."""
    names = list(names)
    return f"{len(names):,} file(s) ({', '.join(names[:3])}{', …' * (len(names) > 3)})"


class NameIndex:
    """Finds files that someone else named from another folder, by the end of their path."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_ending: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for name in names:
            for ending in self._endings(name):
                self._by_ending[ending].append(name)

    def matches(self, name: str) -> list[str]:
        """The files that share the longest ending with `name`."""
        found = next(filter(None, map(self._by_ending.get, self._endings(name))), [])
        return [name] if name in found else found

    @staticmethod
    def _endings(name: str) -> list[tuple[str, ...]]:
        parts = tuple(re.split(r"[/\\]", name.removesuffix(".gz")))
        # OntoNotes writes wsj_0001@0001@wsj@nw@en@on for the file wsj_0001.parse.
        stem = os.path.splitext(parts[-1].partition("@")[0])[0]
        return [*(parts[i:] for i in range(len(parts))), ("", "", stem)]


def _expand(source: str) -> Iterator[CorpusFile]:
    if source in CORPUS_NAMES:
        yield from (CorpusFile(path, path.name, source) for path in named_corpus(source))
    elif os.path.isdir(source):
        paths = sorted(_walk(source))
        if not paths:
            advice = "Give a folder that holds corpus files."
            raise SrllibError("the folder is empty", file=source, advice=advice)
        yield from (CorpusFile(path, str(path), "folder") for path in paths)
    elif os.path.isfile(source) and re.search(r"\.(tar(\.(gz|xz|bz2))?|tgz)$", source):
        folder = unpacked(Path(source), cache_folder() / "archives" / checksum([source]))
        if not (paths := sorted(_walk(f"{folder}"))):
            raise SrllibError("the archive is empty", file=source, advice="Give corpus files.")
        yield from (CorpusFile(p, f"{source}/{p.relative_to(folder)}", "folder") for p in paths)
    elif os.path.isfile(source):
        yield CorpusFile(Path(source), source, "file")
    else:
        advice = "Give the path of a file or folder, or a corpus's name."
        try:
            check_choice("corpus", source, CORPUS_NAMES)
        except SrllibError as error:
            advice += f" {error.advice}"
        raise SrllibError("no such file, folder or corpus", value=source, advice=advice)


def _walk(folder: str) -> Iterator[Path]:
    """The files at any depth, less hidden ones such as .git and .DS_Store."""
    seen = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        if identity(parent) in seen:
            folders.clear()
            continue
        seen.add(identity(parent))
        folders[:] = sorted(name for name in folders if name[0] != ".")
        yield from (Path(parent, name) for name in names if name[0] != ".")


def _no_layout(path: Path, encoding: str) -> SrllibError:
    advice = f"Give a corpus in one of these layouts: {', '.join(FORMATS)}."
    for line, text in first_lines(path, encoding):
        problem = "expected the columns of a corpus"
        advice += " For plain text, use `srllib tag`."
        return SrllibError(problem, file=path, line=line, value=text, advice=advice)
    return SrllibError("the file is empty", file=path, advice=advice)


def _without_filled_skeletons(
    files: list[CorpusFile], encoding: str, notes: list[str]
) -> list[CorpusFile]:
    """Putting words back leaves `x.gold_conll` beside `x.gold_skel`: count its sentences once."""
    paths, filled = {file.path for file in files}, []
    for file in files:
        twin = file.path.with_name(re.sub(r"_skel(\.gz)?$", r"_conll\1", file.path.name))
        if twin != file.path and twin in paths:
            _check_lined_up(file.path, twin, encoding)
            filled.append(file)
    if filled:
        notes.append(f"Left out {listed(f.name for f in filled)}: skeletons read with their words.")
    return [file for file in files if file not in filled]


def _check_lined_up(skeleton: Path, words: Path, encoding: str) -> None:
    bare, full = (
        [rows for block in read_blocks(path, encoding) if (rows := _row_lines(block))]
        for path in (skeleton, words)
    )
    if list(map(len, bare)) != list(map(len, full)):
        rows = full[-1]
        with suppress(StopIteration):
            rows = next(b for a, b in zip(bare, full, strict=False) if len(a) != len(b))
        problem = "the words don't line up with their skeleton"
        advice = "Put the words back into the skeleton again, or give only one of the two files."
        raise SrllibError(problem, file=words, line=rows[0], value=skeleton.name, advice=advice)


def _row_lines(block: list[tuple[int, str]]) -> list[int]:
    return [number for number, line in block if line[0] != "#"]
