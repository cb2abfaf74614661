"""The verbs and roles of an English Universal Propositions file, by their place in its text."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from srllib.core.errors import SrllibError
from srllib.core.files import StrPath, read_lines
from srllib.corpus.framenet.frames import Span
from srllib.corpus.text.conllu import aligned

ID, FORM, LEMMA, UPOS, HEAD, RELATION, ROLESET, ROLES = 0, 1, 2, 3, 6, 7, 10, 11


class GoldSentence(NamedTuple):
    """`rows` has each word's columns, and `spans` its characters in `text`."""

    text: str
    rows: list[list[str]]
    spans: list[Span]

    def verbs(self) -> Iterator[tuple[int, dict[int, str]]]:
        """Each verb that has a roleset, with the role of each head word, R- and C- aside."""
        predicates = [n for n, row in enumerate(self.rows) if "." in "".join(row[ROLESET:ROLES])]
        for column, verb in enumerate(predicates, ROLES):
            labels = {n: row[column] for n, row in enumerate(self.rows) if n != verb}
            if self.rows[verb][UPOS] == "VERB":
                yield verb, {n: label for n, label in labels.items() if label.startswith("ARG")}

    def holds(self, span: Span, word: int) -> bool:
        return span[0] <= self.spans[word][0] < span[1]

    def is_right(self, span: Span, word: int, verb: int, roles: dict[int, str]) -> bool:
        """Does the span hold this role's head word, and neither the verb nor another role's?"""
        others = [verb, *(other for other, role in roles.items() if role != roles[word])]
        return self.holds(span, word) and not any(self.holds(span, other) for other in others)


def read_gold(path: StrPath) -> list[GoldSentence]:
    sentences = []
    for is_blank, group in itertools.groupby(read_lines(path), lambda pair: not pair[1].strip()):
        if is_blank:
            continue
        numbers, lines = zip(*group, strict=True)
        text = next((line[9:].strip() for line in lines if line.startswith("# text = ")), "")
        rows = [line.split("\t") for line in lines if line.partition("\t")[ID].isdigit()]
        try:
            sentence = GoldSentence(text, rows, aligned([row[FORM] for row in rows], text))
            is_sound = list(sentence.verbs()) is not None and len(sentence.spans) == len(rows)
        except IndexError:
            is_sound = False
        if not is_sound:
            problem = "this sentence's words don't fit its `# text`, or it lacks a column of roles"
            advice = "Give a file in the layout of the English Universal Propositions 1.0."
            raise SrllibError(problem, file=path, line=numbers[0], advice=advice)
        sentences.append(sentence)
    return sentences
