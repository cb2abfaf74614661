"""Layouts with a tree and spans in brackets, and propbank-release among them."""

from abc import abstractmethod

from srllib.core.errors import SrllibError
from srllib.corpus.sentences import EMPTY, NO_WORD, Sentence
from srllib.io.layouts import labels
from srllib.io.layouts.columns import ColumnLayout, Rows, given, no_parse, roleset_lemma
from srllib.io.layouts.penn import EMPTY_ELEMENT, from_phrases


class BracketLayout(ColumnLayout):
    word: int

    def syntax(self, rows: Rows) -> tuple[int, int]:
        """The columns of the tags and of the parse bits."""
        return self.word + 1, self.word + 2

    @abstractmethod
    def columns(self, rows: Rows) -> tuple[int, int, int]:
        """The column that is filled for a predicate, and where the arguments start and end."""

    def lemma(self, row: list[str], marker: int) -> str:
        return row[marker]

    def fits(self, row: list[str]) -> bool:
        marker, first, last = self.columns([row])
        tag, bit = (row[column] for column in self.syntax([row]))
        is_plain = " " not in tag + row[marker] and "*" not in tag + row[marker]
        return is_plain and bool(labels.is_brackets(bit)) and all(map(_is_span, row[first:last]))

    def sentence(self, lines: list[int], rows: Rows) -> Sentence:
        self.check_widths(lines, rows)
        sentence = self._tree(lines, rows)
        sentence.document = rows[0][0] if self.word > 0 else ""
        marker, first, last = self.columns(rows)
        lemmas = [self.lemma(row, marker) for row in rows]
        for token, lemma in enumerate(lemmas):
            if lemma not in EMPTY:
                sentence.lemmas[token] = lemma
        predicates = [i for i, row in enumerate(rows) if row[marker] not in EMPTY]
        columns = labels.argument_columns(rows, first, last, len(predicates))
        for token, column in zip(predicates, columns, strict=True):
            arguments = labels.read_arguments(sentence, lines, rows, column, on_heads=False)
            sentence.add_predicate(token, lemmas[token], arguments)
        return sentence

    def _tree(self, lines: list[int], rows: Rows) -> Sentence:
        words, tags, bits = ([row[i] for row in rows] for i in (self.word, *self.syntax(rows)))
        if 0 < words.count(NO_WORD) < len(words):
            raise SrllibError(
                "the skeleton and its words don't line up: only some rows have a word",
                line=lines[words.index(NO_WORD)],
                value=NO_WORD,
                advice="Put the words back into the skeleton again, or use the bare skeleton.",
            )
        phrases = [span[:3] for span in labels.bracketed_spans(lines, bits)]
        if len(rows) > 1 and not phrases:
            raise no_parse("the parse bits hold no bracket")
        if phrases and phrases[-1][1:] != (0, len(rows)):
            advice = "Put one pair of brackets around it, or a blank line between sentences."
            raise SrllibError("the parse bits make several trees where one belongs", advice=advice)
        if EMPTY_ELEMENT in tags:
            advice = "Remove the rows of empty elements: this layout has none."
            raise SrllibError("a row is not a word", value=EMPTY_ELEMENT, advice=advice)
        return from_phrases(words, tags, phrases)[0]


class PropbankRelease(BracketLayout):
    word, width = 3, 8

    def fits(self, row: list[str]) -> bool:
        # CoNLL-2012 has its sense and speaker where the arguments start, and often no value.
        return super().fits(row) and row[8:10] != ["_", "_"]

    def columns(self, rows: Rows) -> tuple[int, int, int]:
        return 7, 8, len(rows[0])

    def lemma(self, row: list[str], marker: int) -> str:
        # The frame file is named after any word of the family: "liked" is in liken.
        frame_file, roleset = row[6:8]
        if roleset in EMPTY:
            return frame_file
        return given(roleset_lemma(roleset, frame_file), frame_file)


def _is_span(cell: str) -> bool:
    return cell in ("*", "_", "O") or bool(labels.is_brackets(cell) or labels.is_bio_tag(cell))
