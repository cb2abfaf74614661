"""The rows of CoNLL-U Plus."""

import re
from collections.abc import Sequence

from srlextras.formats.marks import listed_arguments
from srllib.corpus.sentences import EMPTY, Argument, Cell, Sentence
from srllib.io.layouts.columns import Rows
from srllib.io.layouts.conllu import COLUMNS, NO_MISC, UniversalPropositions
from srllib.io.layouts.dependencies import is_number

UP_COLUMNS = ("UP:PRED", "UP:ARGHEADS", "UP:ARGSPANS")
_UP_ROLE = re.compile(r"(?P<role>.+):(?P<first>\d{1,9})(?:-(?P<last>\d{1,9}))?")


class ConllUPlus(UniversalPropositions):
    """The columns that `# global.columns` names. Universal Propositions 2 has a verb's arguments
    in its own row, as A0:1|A1:3 for the heads and A0:1-1|A1:3-4 for the spans."""

    def __init__(self, names: Sequence[str]) -> None:
        names = [name.replace("UP:PREDS", "UP:PRED") for name in names]
        self.places = {name: place for place, name in enumerate(names)}
        self.width, self.misc = len(names), self.places.get("MISC", NO_MISC)

    def fits(self, row: list[str]) -> bool:
        return bool(is_number(row[0])) and len(row) == self.width

    def token(self, row: list[str]) -> tuple[str, ...]:
        return super().token([self._cell(row, name) for name in COLUMNS])

    def add_predicates(self, sentence: Sentence, rows: Rows) -> None:
        self.annotate(sentence, sentence.lines, rows)

    def annotate(self, sentence: Sentence, lines: list[int], rows: Rows) -> None:
        """Add the propositions of rows that may come from another file than the sentence."""
        for token, (line, row) in enumerate(zip(lines, rows, strict=True)):
            if (roleset := self._cell(row, "UP:PRED")) in EMPTY:
                continue
            heads, spans = (self._arguments(sentence, line, row, name) for name in UP_COLUMNS[1:])
            if [head.role for head in heads] == [span.role for span in spans]:
                heads = [h._replace(repeats=(s.cell,)) for h, s in zip(heads, spans, strict=True)]
            sentence.add_predicate(token, self.lemma(sentence, token, roleset), heads or spans)

    def _cell(self, row: list[str], name: str) -> str:
        cell = row[self.places[name]] if name in self.places else "_"
        # In a project's own columns, the format has * for "none" and _ for "not annotated".
        return "_" if cell == "*" and name not in COLUMNS else cell

    def _arguments(
        self, sentence: Sentence, line: int, row: list[str], name: str
    ) -> list[Argument]:
        if (text := self._cell(row, name)) in EMPTY:
            return []
        place = Cell(line, self.places[name], 0, len(text))
        return listed_arguments(sentence, text, place, "|", _UP_ROLE)
