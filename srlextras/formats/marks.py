"""Found arguments as CoNLL-U holds them in a verb's MISC: SrlVerb=sing|SrlRoles=1:agent,3:theme."""

import re

from srlextras.formats.passives import share_passives
from srllib.core.errors import SrllibError
from srllib.corpus.sentences import Argument, Cell, Sentence
from srllib.io.layouts.conllu import MISC, VERB_MARK
from srllib.io.layouts.penn import highest_token

ROLES_MARK = "SrlRoles="
_MARKED_ROLES = re.compile(rf"(?:^|\|){ROLES_MARK}([^|]*)")
_MARKED_ROLE = re.compile(r"(?P<first>\d{1,9})(?P<last>):(?P<role>.+)")


def read_marks(sentence: Sentence, cells: list[str]) -> None:
    """Add the predicates that are marked in these cells, one for each token."""
    for token, misc in enumerate(cells):
        if VERB_MARK in misc:
            arguments = []
            if roles := _MARKED_ROLES.search(misc):
                place = Cell(sentence.lines[token], MISC, *roles.span(1))
                arguments = listed_arguments(sentence, roles[1], place, ",", _MARKED_ROLE)
            lemma = misc.partition(VERB_MARK)[2].partition("|")[0]
            sentence.add_predicate(token, lemma or sentence.lemmas[token], arguments)
    share_passives(sentence)  # as when these arguments were found


def listed_arguments(
    sentence: Sentence, text: str, place: Cell, separator: str, pattern: re.Pattern[str]
) -> list[Argument]:
    """The arguments of a list in one cell, where each names its tokens by their IDs."""
    arguments, start = [], place.start
    for item in text.split(separator):
        match = pattern.fullmatch(item)
        tokens = match and range(int(match["first"]) - 1, int(match["last"] or match["first"]))
        if not (match and tokens and tokens.start >= 0 and tokens.stop <= len(sentence.words)):
            advice = f"Give a role with token IDs from 1 to {len(sentence.words)}."
            raise SrllibError("this names no token", line=place.line, value=item, advice=advice)
        cell = place._replace(start=start + match.start("role"), end=start + match.end("role"))
        arguments.append(Argument(highest_token(sentence, tokens), match["role"], cell))
        start += len(item) + 1
    return arguments
