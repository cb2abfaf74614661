"""Every input of text, as one stream of passages."""

import itertools
import os
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

import pandas as pd

from srlextras.reading.advice import with_advice
from srlextras.reading.prose import paragraphs
from srllib.core import limits
from srllib.core.errors import Skipped, SrllibError, check_choice, log
from srllib.core.streams import StrPath, rereadable
from srllib.corpus.passage import Passage
from srllib.corpus.sentence_list import free_names
from srllib.io import kinds, tables
from srllib.io.detector import kind_of
from srllib.io.folders import files_under
from srllib.io.frames.files import Check, numbered_frames
from srllib.io.frames.jsonl import check_text
from srllib.io.layouts import conllu
from srllib.io.layouts.columns import Block
from srllib.io.opener import blocks, check_decoded, read_lines, read_pieces

SPLITS = ("sentences", "lines", "none")

Passages = Iterable[Passage]

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


@dataclass
class Texts:
    """Files, folders, `-`, frames and lists of strings, with the options that say how to read them.

    `split` is "sentences" unless the input shows its sentences itself, as JSON Lines and CoNLL-U
    do. In tokenised text, a line end also ends a sentence.
    """

    sources: Sequence[StrPath | pd.DataFrame | list[str]]
    text_column: str | None = None
    split: str | None = None
    tokenized: bool = False
    encoding: str = "utf-8"
    skip_bad: bool = False

    def __post_init__(self) -> None:
        check_choice("way to split", self.split or "sentences", SPLITS)
        self._skipped = Skipped(self.skip_bad)
        self._inputs = list(self._open_all())
        self._blank_rows: Counter[str] = Counter()

    @property
    def files(self) -> list[Path]:
        return [given.path for given in self._inputs if given.path]

    @property
    def size(self) -> int:
        """The bytes of the files."""
        return sum(path.stat().st_size for path in self.files)

    @property
    def kinds(self) -> set[str]:
        """Those of prose, table, jsonl and conllu that are among the inputs."""
        return {given.kind for given in self._inputs}

    @property
    def is_one_text(self) -> bool:
        """Is it a single file of prose, whose sentences need no number of a document?"""
        return self._is_one_input and self.kinds == {"prose"} and bool(self.files)

    @property
    def text_columns(self) -> set[str]:
        return {given.text_column for given in self._inputs}

    @cached_property
    def dtypes(self) -> dict[str, Any]:
        """The user's own columns over all inputs, each with a pandas type that holds its values."""
        merged: dict[str, Any] = {}
        for given in self._inputs:
            for name, dtype in given.dtypes().items():
                merged[name] = dtype if merged.get(name, dtype) == dtype else object
        return merged if self._is_one_input else {self._file_column: "str"} | merged

    def passages(self, pipeline: str, check: Check | None = None) -> Iterator[Passage]:
        """Paragraphs, and sentences where they are known. `check` may refuse a line of JSON."""
        check = check or (lambda sentence: None)
        # Reading costs little beside what follows, so a bad last row is met before the work.
        deque(self._numbered(check), maxlen=0)
        for note in self._skipped.report():
            log.warning(note)
        for column, count in self._blank_rows.items():
            log.warning(f"{count:,} row(s) have no text in {column!r}, and give no sentence.")
        yield from with_advice(self._numbered(check), pipeline)

    @cached_property
    def _is_one_input(self) -> bool:
        first, *others = self.sources
        return not others and not (isinstance(first, str | os.PathLike) and os.path.isdir(first))

    @cached_property
    def _file_column(self) -> str:
        taken = {name for given in self._inputs for name in given.dtypes()}
        return free_names(["file"], taken)["file"]

    def _open_all(self) -> Iterator["_Input"]:
        for source in self.sources:
            if isinstance(source, pd.DataFrame):
                yield self._table_input(tables.frame_table(source), None, "")
            elif isinstance(source, list):
                yield self._strings_input(source)
            elif not os.path.isdir(source):
                yield self._open(rereadable(source), os.fspath(source))
            else:
                for path in files_under(Path(source)):
                    opening = partial(self._open, path, path.relative_to(source).as_posix())
                    if given := self._skipped.attempt(opening, path):
                        yield given

    def _open(self, path: Path, name: str) -> "_Input":
        encoding, column = self.encoding, self.text_column
        try:
            kind = kind_of(path, encoding)
            if kind == kinds.PROSE and not column:
                return _Input("prose", path, name, dict, lambda _: [self._prose(path)])
            if kind in (kinds.TOKENS, kinds.TREEBANK):
                return self._conllu_input(path, name)
            if kind == kinds.JSONL and not column and self.split in (None, "none"):
                return self._frames_input(path, name)
            if kind == kinds.COLUMNS and column:  # the user knows better
                kind = kinds.TABLE
            return self._table_input(tables.open_table(path, kind, column, encoding), path, name)
        except SrllibError as error:
            raise error.at(path) from None

    def _numbered(self, check: Check) -> Iterator[Passage]:
        numbers, is_empty = itertools.count(), True
        for given in self._inputs:
            origin = {} if self._is_one_input else {self._file_column: given.name}
            for document, number in zip(given.documents(check), numbers, strict=False):
                for passage in document:
                    passage.document, passage.file = number, given.name
                    passage.columns = origin | passage.columns
                    if self.tokenized and passage.tokens is None:
                        passage.tokens = [word.span() for word in re.finditer(r"\S+", passage.text)]
                    is_empty = False
                    yield passage
        paths = [source for source in self.sources if isinstance(source, str | os.PathLike)]
        if is_empty and paths:
            advice = " ".join(["Check the path.", *self._skipped.report()])
            raise SrllibError("the file has no text", file=paths[0], advice=advice)

    def _conllu_input(self, path: Path, name: str) -> "_Input":
        def document(block: Block) -> Passages:
            written = self._skipped.attempt(partial(conllu.as_written, block), path, block[0][0])
            if not written:
                return []
            text, tokens = written
            columns = {"sent_id": conllu.comments(block).get("sent_id"), "text": text}
            return [Passage(text, 0, True, tokens, columns=columns, text_column="text")]

        def documents(check: Check) -> Iterator[Passages]:
            for block in blocks(read_lines(path, self.encoding)):
                if not all(line.startswith("#") for _, line in block):
                    yield document(block)

        return _Input("conllu", path, name, lambda: {"sent_id": "str", "text": "str"}, documents)

    def _prose(self, path: Path) -> Passages:
        def pieces() -> Iterator[str]:
            for number, piece in read_pieces(path, self.encoding, checked=False):
                try:
                    check_decoded(piece, self.encoding)
                except SrllibError as error:
                    self._skipped.add(error.at(path, number))
                    piece = "\n" * len(piece)  # so that the later offsets hold
                yield piece

        return self._passages_of(pieces(), path)

    def _strings_input(self, strings: list[str]) -> "_Input":
        def document(number: int, text: str) -> Passages:
            if not isinstance(text, str):
                raise SrllibError(f"text {number} is no string", value=text, advice="Give strings.")
            return self._passages_of(_LINE.findall(text), None)

        return _Input("prose", None, "", dict, lambda _: map(document, itertools.count(), strings))

    def _frames_input(self, path: Path, name: str) -> "_Input":
        def documents(check: Check) -> Iterator[Passages]:
            expected = 0
            for ordinal, line in numbered_frames(path, self.encoding, self._skipped, check):
                yield from [[]] * (ordinal - expected)  # the bad lines keep their places
                expected = ordinal + 1
                columns = line.extra | {"text": line.text}
                yield [Passage(line.text, 0, True, given=line, columns=columns, text_column="text")]

        def dtypes() -> dict[str, Any]:
            found = tables.jsonl_dtypes(path, self.encoding)
            return {key: dtype for key, dtype in found.items() if key not in ("frames", "tree")}

        return _Input("jsonl", path, name, cache(dtypes), documents)

    def _table_input(self, table: tables.Table, path: Path | None, name: str) -> "_Input":
        text_column = table.text_column(self.text_column)

        def document(line: int, row: tables.Row | None) -> Passages:
            if row is None:
                return
            cell = row.get(text_column)
            if pd.isna(cell) is True or (isinstance(cell, str) and not cell.strip()):
                self._blank_rows[text_column] += 1
            elif isinstance(cell, str):
                for passage in self._passages_of(_LINE.findall(cell), path, line):
                    passage.columns, passage.text_column = row, text_column
                    yield passage
            else:
                problem = f"row {line} of {text_column!r} is no string"
                advice = "Give strings, or name another column with --text-column."
                self._skipped.add(SrllibError(problem, file=path, value=cell, advice=advice))

        def documents(check: Check) -> Iterator[Passages]:
            return itertools.starmap(document, table.rows(self._skipped))

        return _Input("table", path, name, table.dtypes, documents, text_column)

    def _passages_of(self, lines: Iterable[str], path: Path | None, row: int = 0) -> Passages:
        """The passages of one file or cell, which comes a line at a time."""
        is_sentence = self.split in ("lines", "none")
        if self.split == "none":
            stretches: Iterable[tuple[int, str]] = [(0, _whole(lines))]
        elif self.split == "lines" or (self.tokenized and not self.split):
            stretches = _with_offsets(lines)
        else:
            stretches = paragraphs(lines)
        for number, (start, stretch) in enumerate(stretches, 1):
            if not (text := stretch.strip()):
                continue
            try:
                _check_passage(text, is_sentence)
            except SrllibError as error:
                line = row or (number if self.split == "lines" else None)
                self._skipped.add(error.at(path, line) if path else error)
            else:
                yield Passage(text, start + stretch.index(text[0]), is_sentence)


@dataclass
class _Input:
    kind: str
    path: Path | None
    name: str
    dtypes: Callable[[], dict[str, Any]]
    documents: Callable[[Check], Iterable[Passages]]
    text_column: str = "text"


def _with_offsets(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    offset = 0
    for line in lines:
        yield offset, line
        offset += len(line)


def _whole(lines: Iterable[str]) -> str:
    """All the lines, or enough of them to be refused as one sentence."""
    text = ""
    for line in lines:
        text += line
        if len(text) > limits.LINE_CHARACTERS:
            break
    return text


def _check_passage(text: str, is_sentence: bool) -> None:
    step = len(text) if is_sentence else limits.SENTENCE_TOKENS
    for start in range(0, len(text), step):
        check_text(text[start : start + step])
