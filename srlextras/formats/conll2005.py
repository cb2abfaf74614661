"""CoNLL-2005, as one file or as the .props, .synt and .words files of each section."""

import os
import re
from functools import partial
from itertools import zip_longest
from pathlib import Path
from statistics import mode

from srllib.core.errors import Skipped, SrllibError
from srllib.core.streams import StrPath
from srllib.corpus.sentences import EMPTY, NO_WORD
from srllib.io.layouts.brackets import BracketLayout
from srllib.io.layouts.columns import Rows, first_rows, read_blocks, split_fields
from srllib.io.layouts.labels import is_brackets
from srllib.io.treebanks.documents import ColumnDocument, Document, Readers
from srllib.io.treebanks.files import CorpusFile

PROPS, WORDS, SYNTAX = "props", "words", "synt"
# As in train.02.props.gz, train.02.words.gz and train.02.synt.cha.gz
_PART = re.compile(r"(?i)\.(props|words|synt)(\.(cha|col2h?|wsj))?(?![a-z])")
is_like_a_span = re.compile(r".*[(*)]|[BIESLU]-[A-Z]|O$").match


class Conll2005(BracketLayout):
    """Any of the entity, the chunk, the clause and the sense may be absent."""

    word, width = 0, 4

    def columns(self, rows: Rows) -> tuple[int, int, int]:
        first = _tag_column(rows) + 2
        candidates = range(first, min(first + 5, len(rows[0])))
        lemma = mode(
            max((i for i in candidates if not is_like_a_span(row[i])), default=3) for row in rows
        )
        return lemma, lemma + 1, len(rows[0])

    def fits(self, row: list[str]) -> bool:
        return bool(is_brackets(row[_tag_column([row]) + 1])) and super().fits(row)

    def syntax(self, rows: Rows) -> tuple[int, int]:
        tag, lemma = _tag_column(rows), self.columns(rows)[0]
        # The parse has a bracket for each chunk and for each clause, so it has the most.
        counts = {i: sum(row[i].count("(") for row in rows) for i in range(tag + 1, lemma)}
        return tag, max(counts, key=counts.__getitem__, default=tag + 1)


def _tag_column(rows: Rows) -> int:
    """The entity stands before the tag, or after the parse."""
    return 1 + all("*" in row[1] for row in rows)


class Conll2005Props(BracketLayout):
    """A row of a .props file, and after it those of the .words and .synt files."""

    word, width = -3, 4

    def columns(self, rows: Rows) -> tuple[int, int, int]:
        return 0, 1, len(rows[0]) - 3


class Section(Document):
    """A .props file. Its companions are the words, if they are given, and the syntax."""

    def readers(self, encoding: str, skipped: Skipped) -> Readers:
        files = [self.file, *self.companions]
        no_word = [] if self.companions[1:] else [NO_WORD]
        for blocks in zip_longest(*(read_blocks(f.path, encoding) for f in files), fillvalue=[]):
            lines = [number for number, _ in blocks[0]]
            # Past a row too many or too few, nothing can be trusted.
            for file, block in zip(files, blocks, strict=True):
                if len(block) != len(lines):
                    problem = f"its rows don't line up with those of {file.name}"
                    advice = "Give files with the same sentences and tokens."
                    line = next(iter(lines), None)
                    raise SrllibError(problem, file=self.file.path, line=line, advice=advice)
            rows = [
                split_fields(" ".join([roles, *no_word, *(text for _, text in others)]))
                for (_, roles), *others in zip(*blocks, strict=True)
            ]
            yield lines[0], partial(Conll2005Props().sentence, lines, rows)


def recognises(path: StrPath, encoding: str, lines: list[str]) -> bool:
    return Conll2005().share(lines) >= 0.5 or bool(_part(path, lines))


def documents(files: list[CorpusFile], encoding: str, notes: list[str]) -> list[Document]:
    parts = {
        file: _part(file.path, [line for _, line in first_rows(file.path, encoding)])
        for file in files
        if file.layout == "conll2005"
    }
    found: list[Document] = [ColumnDocument(file, Conll2005()) for file in parts if not parts[file]]
    for props in (file for file in parts if parts[file] == PROPS):
        words, syntax = (
            _nearest(props, [f for f in parts if parts[f] == p]) for p in (WORDS, SYNTAX)
        )
        if not syntax:
            problem = "this is CoNLL-2005's file of labels, and the parse is missing"
            advice = "Give the .synt.cha and .words files of the same name too, or their folder."
            raise SrllibError(problem, file=props.path, advice=advice)
        note = "Some .props files have no .words file, and are read without their words."
        if not words and note not in notes:
            notes.append(note)
        found.append(Section(props._replace(layout=PROPS), companions=(*words, *syntax)))
    return found


def _part(path: StrPath, lines: list[str]) -> str:
    """Which of a section's files this is by its name, if its lines agree; otherwise ""."""
    if not (named := _PART.search(Path(path).name)) or Conll2005().share(lines) >= 0.5:
        return ""
    rows, part = [line.split() or ["_"] for line in lines], named[1].lower()
    agrees = {
        PROPS: 2 * sum(row[0] in EMPTY for row in rows) >= len(rows) or "(V" in "".join(lines),
        WORDS: all(len(row) == 1 for row in rows),
        SYNTAX: len(rows[0]) == 2 and rows[0][1].startswith("("),
    }
    return part if agrees[part] else ""


def _nearest(props: CorpusFile, files: list[CorpusFile]) -> list[CorpusFile]:
    """The nearest file of the same section, if there is one. Gold trees go before a parser's."""

    def section(file: CorpusFile) -> str:
        return _PART.sub("", file.path.name.removesuffix(".gz"))

    def preference(file: CorpusFile) -> tuple[int, bool, str]:
        shared = os.path.commonprefix([file.path.parent.parts, props.path.parent.parts])
        return -len(shared), bool(re.search(r"synt\.c", file.path.name)), file.name

    return sorted((file for file in files if section(file) == section(props)), key=preference)[:1]
