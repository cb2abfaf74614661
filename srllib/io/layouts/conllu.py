"""CoNLL-U and what is built on it: CoNLL-X and Universal Propositions 1.0."""

import re

from srllib.core.errors import SrllibError
from srllib.core.plugins import PARTS
from srllib.corpus.sentences import EMPTY, Sentence
from srllib.io.layouts.columns import Block, Rows, given, roleset_lemma
from srllib.io.layouts.dependencies import DependencyLayout, is_number, is_range

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
DEPS, MISC = 8, 9
# What --write-back puts in the MISC of a verb whose arguments were found.
VERB_MARK = "SrlVerb="

_UNIVERSAL_TAGS = re.compile(
    "ADJ|ADP|ADV|AUX|[CS]?CONJ|DET|INTJ|NOUN|NUM|PART|PRON|PROPN|PUNCT|SYM|VERB|X"
)
_COMMENT = re.compile(r"#\s*(sent_id|text(?=\s*=))\s*=?\s*(.*?)\s*$")


class ConllU(DependencyLayout):
    """Ten columns, or CoNLL-X's first eight. English Universal Propositions adds more."""

    width = 8
    misc: int | None = MISC

    def fits(self, row: list[str]) -> bool:
        return bool(is_number(row[0]) and is_number(row[6]))

    def token(self, row: list[str]) -> tuple[str, ...]:
        coarse, tag = row[3], given(row[4], row[3])
        # CoNLL-X has the start of the language's own tag where CoNLL-U has the universal one.
        is_own = tag.startswith(coarse) and not _UNIVERSAL_TAGS.fullmatch(coarse)
        return row[1], row[2], tag, "_" if is_own else coarse, row[5], row[6], row[7]

    def read(self, block: Block) -> Sentence | None:
        if sentence := super().read(block):
            sentence.sent_id = comments(block).get("sent_id", "")
        return sentence

    def sentence(self, lines: list[int], rows: Rows) -> Sentence:
        sentence = super().sentence(lines, rows)
        if self.misc is not None:
            sentence.spaces = spaces_after(sentence.words, rows, self.misc)
        return sentence

    def add_predicates(self, sentence: Sentence, rows: Rows) -> None:
        if any(row[DEPS : DEPS + 1] == ["Y"] for row in rows):
            advice = "This is the layout of the other languages: use --format up."
            raise SrllibError("the DEPS column holds a predicate flag", value="Y", advice=advice)
        if len(rows[0]) > len(COLUMNS):
            flagged = any(row[10] == "Y" for row in rows) and all(row[10] in "Y_" for row in rows)
            has_roleset = flagged and len(rows[0]) > 11 + sum(row[10] == "Y" for row in rows)
            self.add_columns(sentence, rows, roleset=10 + has_roleset, flagged=has_roleset)
        elif len(rows[0]) == len(COLUMNS) and any(VERB_MARK in row[MISC] for row in rows):
            PARTS["finder"].read_marks(sentence, [row[MISC] for row in rows])
            sentence.needs_plugin = True


class UniversalPropositions(ConllU):
    """Eight CoNLL-U columns, a predicate flag, a roleset and arguments."""

    width = 10
    misc: int | None = None

    def fits(self, row: list[str]) -> bool:
        return super().fits(row) and row[8] in ("Y", *EMPTY)

    def add_predicates(self, sentence: Sentence, rows: Rows) -> None:
        self.add_columns(sentence, rows, roleset=9, flagged=True)

    def lemma(self, sentence: Sentence, token: int, roleset: str) -> str:
        # The roleset is English in every language, so it is the lemma only of its own forms.
        is_form = sentence.words[token].lower().startswith(roleset_lemma(roleset).rstrip("ey"))
        return super().lemma(sentence, token, roleset if is_form else "_")


def spaces_after(words: list[str], rows: Rows, misc: int) -> list[bool]:
    """Whether a space follows each word. The words of "don't" touch, and those of "del" don't."""
    spaces = [True] * len(words)
    for row in rows:
        touches = misc < len(row) and "SpaceAfter=No" in row[misc]
        if "-" in row[0] and (ends := is_range(row[0])):
            first, last = int(ends[1]) - 1, int(ends[2]) - 1
            spaces[first:last] = [row[1:2] != ["".join(words[first : last + 1])]] * (last - first)
            spaces[last] = not touches
        elif touches and is_number(row[0]):
            spaces[int(row[0]) - 1] = False
    return spaces


def comments(block: Block) -> dict[str, str]:
    """A sentence's `sent_id` and `text`, where it states them."""
    return {found[1]: found[2] for _, line in reversed(block) if (found := _COMMENT.match(line))}
