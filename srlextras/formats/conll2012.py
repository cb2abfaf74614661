"""The layout of CoNLL-2012, which is that of OntoNotes."""

from srlextras.formats.conll2005 import is_like_a_span
from srllib.core.streams import StrPath
from srllib.io.layouts import labels
from srllib.io.layouts.brackets import BracketLayout
from srllib.io.layouts.columns import Rows
from srllib.io.treebanks.documents import ColumnDocument, Document
from srllib.io.treebanks.files import CorpusFile


class Conll2012(BracketLayout):
    word, width = 3, 11

    def columns(self, rows: Rows) -> tuple[int, int, int]:
        has_coreference = not any("*" in row[-1] or labels.is_bio_tag(row[-1]) for row in rows)
        return 7, 11, len(rows[0]) - has_coreference

    def lemma(self, row: list[str], marker: int) -> str:
        return row[6]

    def fits(self, row: list[str]) -> bool:
        return super().fits(row) and not is_like_a_span(row[8])


def recognises(path: StrPath, encoding: str, lines: list[str]) -> bool:
    return Conll2012().share(lines) >= 0.5


def documents(files: list[CorpusFile], encoding: str, notes: list[str]) -> list[Document]:
    return [ColumnDocument(file, Conll2012()) for file in files if file.layout == "conll2012"]
