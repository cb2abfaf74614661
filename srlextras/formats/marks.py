"""Roles in CoNLL-U's own ten columns.

Found arguments are in their verb's MISC, as SrlVerb=sing|SrlRoles=1:agent,3:theme. The Finnish
PropBank has a role in its word's DEPS, as 2:PBArg_0, and PBSENSE=sell.1 in the verb's MISC.
"""

import re

from srlextras.formats.passives import share_passives
from srllib.core.errors import SrllibError
from srllib.corpus.sentences import Argument, Cell, Sentence
from srllib.io.layouts.columns import Rows
from srllib.io.layouts.conllu import DEPS, MISC, ROLE_IN_DEPS, SENSE_MARK, VERB_MARK
from srllib.io.layouts.penn import highest_token

ROLES_MARK = "SrlRoles="
_MARKED_ROLES = re.compile(rf"(?:^|\|){ROLES_MARK}([^|]*)")
_MARKED_ROLE = re.compile(r"(?P<first>\d{1,9})(?P<last>):(?P<role>.+)")


def read_marks(sentence: Sentence, rows: Rows) -> None:
    """Add the predicates that are marked in these rows, one for each token."""
    if not any(VERB_MARK in row[MISC] for row in rows):
        return _read_deps(sentence, rows)
    for token, row in enumerate(rows):
        if VERB_MARK in (misc := row[MISC]):
            arguments = []
            if roles := _MARKED_ROLES.search(misc):
                place = Cell(sentence.lines[token], MISC, *roles.span(1))
                arguments = listed_arguments(sentence, roles[1], place, ",", _MARKED_ROLE)
            lemma = misc.partition(VERB_MARK)[2].partition("|")[0]
            sentence.add_predicate(token, lemma or sentence.lemmas[token], arguments)
    share_passives(sentence)  # as when these arguments were found


def _read_deps(sentence: Sentence, rows: Rows) -> None:
    by_verb = {i: list[Argument]() for i, row in enumerate(rows) if SENSE_MARK in row[MISC]}
    for token, (line, row) in enumerate(zip(sentence.lines, rows, strict=True)):
        for match in ROLE_IN_DEPS.finditer(row[DEPS]):
            if not 0 < int(match[1]) <= len(rows):
                advice = f"Give the verb's ID, from 1 to {len(rows)}."
                raise SrllibError("this names no token", line=line, value=match[0], advice=advice)
            role = "".join(match.groups()[2:]).upper().replace("_", "-")  # ARG0, ARGM-TMP
            argument = Argument(token, role, Cell(line, DEPS, *match.span(2)))
            by_verb.setdefault(int(match[1]) - 1, []).append(argument)
    for verb in sorted(by_verb):
        sentence.add_predicate(verb, sentence.lemmas[verb], by_verb[verb])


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
