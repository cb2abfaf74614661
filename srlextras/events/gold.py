"""The verbs and roles of an English Universal Propositions file, by their place in its text."""

from collections.abc import Iterator
from typing import NamedTuple

from srllib.core.errors import SrllibError
from srllib.core.streams import StrPath
from srllib.corpus.frames import Span
from srllib.corpus.sentences import Sentence
from srllib.io.layouts.columns import read_blocks
from srllib.io.layouts.conllu import ConllU, as_written


class GoldSentence(NamedTuple):
    """`spans` has the characters in `text` of each word of the `tree`."""

    text: str
    tree: Sentence
    spans: list[Span]

    def verbs(self) -> Iterator[tuple[int, dict[int, str]]]:
        """Each verb that has a roleset, with the role of each head word."""
        for verb, _, arguments in self.tree.predicates:
            if self.tree.universal_tags[verb] == "VERB":
                yield verb, {a.token: a.role for a in arguments if a.role.startswith("ARG")}

    def holds(self, span: Span, word: int) -> bool:
        return span[0] <= self.spans[word][0] < span[1]

    def is_right(self, span: Span, word: int, verb: int, roles: dict[int, str]) -> bool:
        """Does the span hold this role's head word, and neither the verb nor another role's?"""
        others = [verb, *(other for other, role in roles.items() if role != roles[word])]
        return self.holds(span, word) and not any(self.holds(span, other) for other in others)


def read_gold(path: StrPath) -> list[GoldSentence]:
    sentences = []
    for block in read_blocks(path, "utf-8"):
        try:
            if not (tree := ConllU().read(block)):
                continue
            text, spans = as_written(block)
            if len(spans) != len(tree.words):
                raise SrllibError("this sentence's words don't spell its text")
        except SrllibError as error:
            error.advice = "Give a file in the layout of the English Universal Propositions 1.0."
            raise error.at(path, block[0][0]) from None
        sentences.append(GoldSentence(text, tree, spans))
    return sentences
