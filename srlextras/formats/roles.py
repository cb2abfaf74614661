"""The table of roles as a file: a row for each argument, in the format of its suffix."""

from contextlib import suppress
from pathlib import Path

import pandas as pd

from srlextras.tables.delimited import matching
from srlextras.tables.readers import named_columns, open_table, read_table
from srlextras.tables.writers import write_table
from srllib.core.errors import Skipped, SrllibError, held_notes, log
from srllib.core.streams import StrPath
from srllib.corpus.corpus import Corpus
from srllib.induction.matching import KEY, PLACE, match_roles

COLUMNS = [*KEY, "lemma", "word", "role", "probability", "gold", "start", "end", "text"]


def write_roles(corpus: Corpus, roles: pd.DataFrame, path: StrPath) -> None:
    probability = roles["probability"].round(4)
    table = roles.assign(gold=corpus.gold, probability=probability, **corpus.spans)
    write_table(table[COLUMNS], path)


def has_roles(path: Path, encoding: str) -> bool:
    """Whether a file is a table with a row for each argument."""
    with suppress(SrllibError), held_notes():
        return bool(matching(open_table(path, "role", encoding, True)[0], "argument"))
    return False


def read_roles(
    corpus: Corpus, path: StrPath, encoding: str = "utf-8", skip_bad: bool = False
) -> pd.DataFrame:
    """Any system's roles, in the corpus's order. Every argument must have one."""
    skipped = Skipped(skip_bad)
    table = named_columns(read_table(path, "role", encoding, skipped), [*KEY, "role"], path)
    places = pd.MultiIndex.from_frame(table[PLACE].apply(pd.to_numeric, errors="coerce"))
    is_sound = places.isin(pd.MultiIndex.from_frame(corpus.arguments[PLACE])) & (table.role != "")
    for line, row in table[~is_sound].iterrows():
        problem = "this row names no argument of the corpus, or has no role"
        advice = "Sentences and tokens count from 1; V, R- and C- arguments are left out."
        error = SrllibError(problem, value=" ".join(row), advice=advice)
        skipped.add(error.at(path, int(f"{line}")))
    for note in skipped.report():
        log.warning(note)
    try:
        matched = match_roles(corpus, table.mask(table == "")[is_sound])
    except SrllibError as error:
        raise error.at(path) from None
    return corpus.arguments[KEY].assign(role=pd.Categorical(matched["role"]))
