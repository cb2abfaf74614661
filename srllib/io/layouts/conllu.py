"""CoNLL-U and what is built on it: CoNLL-X and Universal Propositions 1.0."""

import re
import sys

from srllib.core.errors import SrllibError
from srllib.core.plugins import PARTS
from srllib.corpus.sentences import EMPTY, Sentence
from srllib.io.layouts.columns import Block, Rows, given, roleset_lemma
from srllib.io.layouts.dependencies import DependencyLayout, is_number, is_range

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
DEPS, MISC, NO_MISC = 8, 9, sys.maxsize
# What --write-back puts in the MISC of a verb whose arguments were found.
VERB_MARK = "SrlVerb="
# The Finnish PropBank has 2:PBArg_0 or 2:PBArgM_tmp in an argument's DEPS.
ROLE_IN_DEPS = re.compile(r"(?<![^|])(\d{1,9}):((?:PB)?(A(?:RG|rg)?)[-_:]?(\d|M\b|M_)([^|]*))")
SENSE_MARK = "PBSENSE="

_UNIVERSAL_TAGS = re.compile(
    "ADJ|ADP|ADV|AUX|[CS]?CONJ|DET|INTJ|NOUN|NUM|PART|PRON|PROPN|PUNCT|SYM|VERB|X"
)
_COMMENT = re.compile(r"#\s*(sent_id|text(?=\s*=))\s*=?\s*(.*?)\s*$")


class ConllU(DependencyLayout):
    """Ten columns, or CoNLL-X's first eight. English Universal Propositions adds more."""

    width = 8
    misc = MISC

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
        sentence.written, sentence.spaces = spelling(sentence.words, rows, self.misc)
        return sentence

    def add_predicates(self, sentence: Sentence, rows: Rows) -> None:
        if any(row[DEPS : DEPS + 1] == ["Y"] for row in rows):
            advice = "This is the layout of the other languages: use --format up."
            raise SrllibError("the DEPS column holds a predicate flag", value="Y", advice=advice)
        if len(rows[0]) > len(COLUMNS):
            flagged = any(row[10] == "Y" for row in rows) and all(row[10] in "Y_" for row in rows)
            has_roleset = flagged and len(rows[0]) > 11 + sum(row[10] == "Y" for row in rows)
            self.add_columns(sentence, rows, roleset=10 + has_roleset, flagged=has_roleset)
        elif len(rows[0]) == len(COLUMNS) and any(map(_is_marked, rows)):
            PARTS["finder"].read_marks(sentence, rows)
            sentence.needs_plugin = True


class UniversalPropositions(ConllU):
    """Eight CoNLL-U columns, a predicate flag, a roleset and arguments."""

    width = 10
    misc = NO_MISC

    def fits(self, row: list[str]) -> bool:
        return super().fits(row) and row[8] in ("Y", *EMPTY)

    def add_predicates(self, sentence: Sentence, rows: Rows) -> None:
        self.add_columns(sentence, rows, roleset=9, flagged=True)

    def lemma(self, sentence: Sentence, token: int, roleset: str) -> str:
        # The roleset is English in every language, so it is the lemma only of its own forms.
        is_form = sentence.words[token].lower().startswith(roleset_lemma(roleset).rstrip("ey"))
        return super().lemma(sentence, token, roleset if is_form else "_")


def _is_marked(row: list[str]) -> bool:
    return VERB_MARK in row[MISC] or SENSE_MARK in row[MISC] or bool(ROLE_IN_DEPS.search(row[DEPS]))


def spelling(words: list[str], rows: Rows, misc: int) -> tuple[list[str], list[bool]]:
    """A sentence's `written` and `spaces`. The words of "don't" touch; "del" replaces its words."""
    written, spaces = list(words), [True] * len(words)
    for row in rows:
        touches = misc < len(row) and "SpaceAfter=No" in row[misc].split("|")
        if "-" in row[0] and (ends := is_range(row[0])):
            first, last = int(ends[1]) - 1, int(ends[2]) - 1
            if row[1:2] == ["".join(words[first : last + 1])]:
                spaces[first:last] = [False] * (last - first)
            elif row[1:] and row[1] not in EMPTY:
                written[first : last + 1] = [row[1], *[""] * (last - first)]
            spaces[last] = not touches
        elif touches and is_number(row[0]):
            spaces[int(row[0]) - 1] = False
    return written, spaces


def comments(block: Block) -> dict[str, str]:
    """A sentence's `sent_id` and `text`, where it states them."""
    return {found[1]: found[2] for _, line in reversed(block) if (found := _COMMENT.match(line))}
