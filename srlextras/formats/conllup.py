"""CoNLL-U Plus, and Universal Propositions 2.0 in it: merged with its treebank, or stand-off."""

import re
from dataclasses import dataclass
from functools import partial

from srlextras.formats.named_columns import NamedColumns
from srlextras.formats.plus_columns import UP_COLUMNS, ConllUPlus
from srllib.core.errors import Skipped, SrllibError
from srllib.core.streams import StrPath
from srllib.corpus.sentences import Sentence
from srllib.io.layouts.columns import Block, first_rows, read_blocks
from srllib.io.layouts.conllu import COLUMNS, ConllU, comments
from srllib.io.layouts.dependencies import token_rows
from srllib.io.layouts.detection import declared_columns, has_listed_roles
from srllib.io.layouts.registry import CONLLU
from srllib.io.treebanks.documents import ColumnDocument, Document, Readers
from srllib.io.treebanks.files import CorpusFile

_is_of_other_roles = re.compile(r"(?!UP:).*(PRED|ARG|SRL|ROLE)").match


@dataclass
class StandOff(Document):
    """A treebank. Its companion has the roles, in `layout`, under the same sentence IDs."""

    layout: ConllUPlus

    @property
    def labels(self) -> CorpusFile:
        return self.companions[0]

    def fields(self, line: str) -> list[str]:
        return self.layout.fields(line)

    def readers(self, encoding: str, skipped: Skipped) -> Readers:
        roles = _sentence_blocks(self.labels, encoding)
        for name, block in _sentence_blocks(self.file, encoding).items():
            yield block[0][0], partial(self._annotated, block, roles.pop(name, []))
        for name, block in roles.items():
            problem, advice = (
                f"{self.file.name} has no such sentence",
                "Give the matching treebank.",
            )
            error = SrllibError(problem, value=name, advice=advice)
            skipped.add(error.at(self.labels.path, block[0][0]))

    def _annotated(self, block: Block, roles: Block) -> Sentence | None:
        sentence = ConllU().read(block)
        if not (sentence and roles):
            return sentence
        try:
            lines, rows = token_rows(*self.layout.rows(roles))
            if len(rows) != (length := len(sentence.words)):
                problem = f"this sentence has {len(rows)} tokens, and {length} in the treebank"
                raise SrllibError(problem, advice="Give the release that it was made for (UD 2.9).")
            self.layout.check_widths(lines, rows)
            sentence.predicates.clear()
            self.layout.annotate(sentence, lines, rows)
        except SrllibError as error:
            raise error.at(self.labels.path, roles[0][0]) from None
        return sentence


def recognises(path: StrPath, encoding: str, lines: list[str]) -> bool:
    names = _columns(path, encoding)
    # Plain CoNLL-U counts too, since it is the treebank of a stand-off file.
    return "HEAD" in names or _is_stand_off(names) or (not names and _is_plain(lines))


def documents(files: list[CorpusFile], encoding: str, notes: list[str]) -> list[Document]:
    if files[0].columns:
        named = NamedColumns(files[0].columns)
        return [ColumnDocument(file, named) for file in files if _belongs(file, named, encoding)]
    names = {file: _columns(file.path, encoding) for file in files if file.layout == "conllup"}
    plain = [file._replace(layout=CONLLU) for file in names if not names[file]]
    treebanks = [*plain, *(file for file in files if file.layout == CONLLU)]
    found: list[Document] = []
    for file in filter(names.get, names):
        layout = ConllUPlus(names[file])
        if roles := [name for name in names[file] if _is_of_other_roles(name)]:
            notes.append(f"{file.name}: {', '.join(roles)} is read only if --columns names it.")
        if _is_stand_off(names[file]):
            labels = (file._replace(layout="standoff"),)
            found.append(StandOff(_treebank(file, treebanks, encoding), layout, companions=labels))
        else:
            found.append(ColumnDocument(file, layout))
    annotated = {document.file for document in found}
    return [*found, *(ColumnDocument(file, ConllU()) for file in plain if file not in annotated)]


def _belongs(file: CorpusFile, layout: NamedColumns, encoding: str) -> bool:
    """Whether a file is to be read. A folder may hold others, such as its README."""
    lines = [line for _, line in first_rows(file.path, encoding, checked=False)]
    return file.origin != "folder" or (bool(lines) and layout.share(lines) >= 0.5)


def _columns(path: StrPath, encoding: str) -> list[str]:
    """The names of the columns, or none for plain CoNLL-U. A merged file may have no header."""
    if names := declared_columns(path, encoding):
        return names
    for _, line in first_rows(path, encoding, checked=False):
        if has_listed_roles(line):
            return [*COLUMNS[: line.count("\t") - 2], *UP_COLUMNS]
    return []


def _is_stand_off(names: list[str]) -> bool:
    return "HEAD" not in names and any(name.startswith("UP:PRED") for name in names)


def _is_plain(lines: list[str]) -> bool:
    return ConllU().share(lines) >= 0.5 and len(ConllU().fields(lines[0])) <= len(COLUMNS)


def _treebank(file: CorpusFile, treebanks: list[CorpusFile], encoding: str) -> CorpusFile:
    """The treebank of a stand-off file: by name, or by sentence IDs."""
    name = re.sub(r"-up-(.*)\.conllup.*", r"-ud-\1.conllu", file.path.name)
    treebanks = [each for each in treebanks if each.path.name.startswith(name)] or treebanks
    if len(treebanks) > 1:
        wanted = _sentence_blocks(file, encoding).keys()
        treebanks = [t for t in treebanks if wanted <= _sentence_blocks(t, encoding).keys()]
    if len(treebanks) != 1:
        problem = "this is Universal Propositions 2.0, which has no words or syntax of its own"
        advice = "Give with it the one .conllu file of the treebank that it annotates."
        raise SrllibError(problem, file=file.path, advice=advice)
    return treebanks[0]


def _sentence_blocks(file: CorpusFile, encoding: str) -> dict[str, Block]:
    """The sentences of a CoNLL-U file, by their `sent_id` or else their ordinal."""
    blocks: dict[str, Block] = {}
    for block in read_blocks(file.path, encoding):
        if block[-1][1][0] != "#":
            name = comments(block).get("sent_id", str(len(blocks) + 1))
            blocks[name if name not in blocks else f"{name} ({len(blocks) + 1})"] = block
    return blocks
