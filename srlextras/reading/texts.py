"""Every input of text, as one stream of passages."""

import itertools
import os
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from io import StringIO
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from srlextras.formats import conllu
from srlextras.formats.frame_files import Check
from srlextras.jsonl import check_length, check_whole, sentence_of
from srlextras.reading.file_kinds import kind_of
from srlextras.reading.prose import paragraphs
from srlextras.tables.delimited import matching
from srlextras.tables.readers import Rows, open_table
from srllib.core import limits
from srllib.core.errors import Skipped, SrllibError, check_choice, log
from srllib.core.streams import StrPath, rereadable
from srllib.corpus.passage import Passage
from srllib.corpus.sentence_list import free_names
from srllib.io.folders import files_under
from srllib.io.opener import blocks, check_decoded, read_lines, read_pieces

SPLITS = ("sentences", "lines", "none")

# The passages of each row, line of JSON, CoNLL-U sentence or file of prose.
Documents = Iterator[Iterable[Passage]]


class _Input(NamedTuple):
    kind: str
    dtypes: dict[str, Any]
    documents: Callable[[], Documents]
    text_column: str = "text"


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
        self._skipped, self._blank_rows = Skipped(self.skip_bad), Counter[str]()
        self._paths = [source for source in self.sources if isinstance(source, str | os.PathLike)]
        self.files: list[Path] = []
        self._inputs = list(self._open_all())
        self.size = sum(path.stat().st_size for path in self.files)
        self.kinds = {given.kind for _, given in self._inputs}
        self.text_columns = {given.text_column for _, given in self._inputs}
        # The user's own columns over all inputs, each with a pandas type that holds its values.
        self.dtypes: dict[str, Any] = {}
        for _, given in self._inputs:
            for name, dtype in given.dtypes.items():
                self.dtypes[name] = dtype if self.dtypes.get(name, dtype) == dtype else object
        is_many = len(self.sources) > 1 or any(map(os.path.isdir, self._paths))
        self._file_column = [free_names(["file"], self.dtypes)["file"]] if is_many else []
        self.dtypes = dict.fromkeys(self._file_column, "str") | self.dtypes
        # The sentences of a single file of prose need no number of a document.
        self.is_one_text = not is_many and self.kinds == {"prose"} and bool(self.files)

    def passages(self, check: Check | None = None) -> Iterator[Passage]:
        """Paragraphs, and sentences where they are known. `check` may refuse a line of JSON."""
        self._check = check or (lambda sentence: None)
        # Reading costs little beside what follows, so a bad last row is met before the work.
        if not deque(self._numbered(), maxlen=1) and self._paths:
            advice = " ".join(["Check the path.", *self._skipped.report()])
            raise SrllibError("the file has no text", file=self._paths[0], advice=advice)
        for note in self._skipped.report():
            log.warning(note)
        for column, count in self._blank_rows.items():
            log.warning(f"{count:,} row(s) have no text in {column!r}.")
        yield from self._numbered()

    def _numbered(self) -> Iterator[Passage]:
        documents = ((name, each) for name, given in self._inputs for each in given.documents())
        for number, (name, document) in enumerate(documents):
            for passage in document:
                passage.document, passage.file = number, name
                passage.columns = dict.fromkeys(self._file_column, name) | passage.columns
                if self.tokenized and passage.tokens is None:
                    passage.tokens = [word.span() for word in re.finditer(r"\S+", passage.text)]
                yield passage

    def _open_all(self) -> Iterator[tuple[str, _Input]]:
        for source in self.sources:
            if isinstance(source, pd.DataFrame):
                yield "", self._open_table(source)
            elif isinstance(source, list):
                yield "", _Input("prose", {}, partial(self._strings, source))
            elif not os.path.isdir(source):
                yield os.fspath(source), self._open_file(rereadable(source))
            else:
                for path in files_under(source):
                    if given := self._skipped.attempt(partial(self._open_file, path), path):
                        yield path.relative_to(source).as_posix(), given

    def _open_file(self, path: Path) -> _Input:
        self.files.append(path)
        try:
            kind = kind_of(path, self.text_column, self.encoding)
            if kind == "prose":
                return _Input(kind, {}, lambda: iter([self._passages_of(self._pieces(path), path)]))
            if kind == "conllu":
                return _Input(kind, {"sent_id": "str", "text": "str"}, partial(self._conllu, path))
            if kind == "jsonl" and not self.text_column and self.split in (None, "none"):
                dtypes, rows = open_table(path, "text", self.encoding, self.skip_bad)
                own = {key: dtype for key, dtype in dtypes.items() if key not in ("frames", "tree")}
                if "text" in own or not dtypes:
                    return _Input(kind, own, lambda: self._json_lines(rows(self._skipped), path))
            return self._open_table(path)
        except SrllibError as error:
            raise error.at(path) from None

    def _open_table(self, source: Path | pd.DataFrame) -> _Input:
        wanted, path = self.text_column or "text", source if isinstance(source, Path) else None
        dtypes, rows = open_table(source, wanted, self.encoding, self.skip_bad)
        if len(found := matching(dtypes, wanted)) != 1:
            names = " ".join(", ".join(dtypes).split())[:400] or "none"
            advice = f"Name the column of texts with --text-column. The header has: {names}."
            raise SrllibError("the table has no such column", value=wanted, advice=advice)
        (column,) = found
        return _Input(
            "table", dtypes, lambda: self._cells(rows(self._skipped), column, path), column
        )

    def _cells(self, rows: Rows, column: str, path: Path | None) -> Documents:
        for line, row in rows:
            cell = (row or {}).get(column)
            if isinstance(cell, str) and cell.strip():
                lines = StringIO(cell, newline="")
                yield self._passages_of(lines, path, line, columns=row, text_column=column)
                continue
            if row is not None and _is_blank(cell):
                self._blank_rows[column] += 1
            elif row:
                problem = f"row {line} of {column!r} is no string"
                advice = "Give strings, or name another column with --text-column."
                self._skipped.add(SrllibError(problem, file=path, value=cell, advice=advice))
            yield []

    def _strings(self, strings: list[str]) -> Documents:
        for number, text in enumerate(strings):
            if not isinstance(text, str) and not _is_blank(text):
                raise SrllibError(f"text {number} is no string", value=text, advice="Give strings.")
            yield self._passages_of(StringIO("" if _is_blank(text) else text, newline=""), None)

    def _conllu(self, path: Path) -> Documents:
        for block in blocks(read_lines(path, self.encoding)):
            if all(line.startswith("#") for _, line in block):
                continue
            written = self._skipped.attempt(partial(conllu.as_written, block), path, block[0][0])
            text, tokens = written or ("", [])
            row = {"sent_id": conllu.comments(block).get("sent_id"), "text": text}
            yield [Passage(text, 0, True, tokens, columns=row, text_column="text")] if text else []

    def _json_lines(self, rows: Rows, path: Path) -> Documents:
        def passage(row: dict[str, Any]) -> Passage:
            self._check(given := sentence_of(row))
            columns = given.extra | {"text": given.text}
            return Passage(given.text, 0, True, given=given, columns=columns, text_column="text")

        for line, row in rows:
            # A line with no text stays, so that the output has a line for each line.
            if row is not None and _is_blank(text := row.get("text")):
                row["text"] = text if isinstance(text, str) else ""
                self._blank_rows["text"] += 1
            found = row and self._skipped.attempt(partial(passage, row), path, line)
            yield [found] if found else []

    def _pieces(self, path: Path) -> Iterator[str]:
        for number, piece in read_pieces(path, self.encoding, checked=False):
            try:
                check_decoded(piece, self.encoding)
            except SrllibError as error:
                self._skipped.add(error.at(path, number))
                piece = "\n" * len(piece)  # so that the later offsets hold
            yield piece

    def _passages_of(
        self, lines: Iterable[str], path: Path | None, row: int = 0, **origin: Any
    ) -> Iterator[Passage]:
        """The passages of one file or cell, which comes a line at a time."""
        is_sentence = self.split in ("lines", "none")
        if self.split == "none":
            stretches: Iterable[tuple[int, str]] = [(0, _whole(lines))]
        elif self.split == "lines" or (self.tokenized and not self.split):
            lines, again = itertools.tee(lines)
            stretches = zip(itertools.accumulate(map(len, again), initial=0), lines, strict=False)
        else:
            stretches = paragraphs(lines)
        for number, (start, stretch) in enumerate(stretches, 1):
            if not (text := stretch.strip()):
                continue
            try:
                check_whole(text)
                if is_sentence:
                    check_length(text)
            except SrllibError as error:
                line = row or (number if self.split == "lines" else None)
                self._skipped.add(error.at(path, line) if path else error)
            else:
                yield Passage(text, start + stretch.index(text[0]), is_sentence, **origin)


def _is_blank(cell: Any) -> bool:
    return not cell.strip() if isinstance(cell, str) else pd.isna(cell) is True


def _whole(lines: Iterable[str]) -> str:
    """All the lines, or enough of them to be refused as one sentence."""
    text = ""
    for line in lines:
        if len(text := text + line) > limits.LINE_CHARACTERS:
            break
    return text
