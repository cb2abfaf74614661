"""The table of roles as a file: a row for each argument, in the format of its suffix."""

import pandas as pd

from srllib.core.errors import Skipped, SrllibError, log
from srllib.core.streams import StrPath
from srllib.corpus.corpus import Corpus
from srllib.induction.matching import KEY, PLACE, match_roles
from srllib.io.table_writers import write_table
from srllib.io.tables import read_table

COLUMNS = [*KEY, "lemma", "word", "role", "probability", "gold", "start", "end", "text"]


def write_roles(corpus: Corpus, roles: pd.DataFrame, path: StrPath) -> None:
    probability = roles["probability"].round(4)
    table = roles.assign(gold=corpus.gold, probability=probability, **corpus.spans)
    write_table(table[COLUMNS], path)


def read_roles(
    corpus: Corpus, path: StrPath, encoding: str = "utf-8", skip_bad: bool = False
) -> pd.DataFrame:
    """Any system's roles, in the corpus's order. Every argument must have one."""
    skipped = Skipped(skip_bad)
    table = _known_columns(read_table(path, "role", encoding, skipped), path).apply(_unquoted)
    places = pd.MultiIndex.from_frame(table[PLACE].apply(pd.to_numeric, errors="coerce"))
    is_stray = ~places.isin(pd.MultiIndex.from_frame(corpus.arguments[PLACE]))
    is_stray |= table["role"].isna().to_numpy()
    for line, row in table[is_stray].fillna("").iterrows():
        problem = "this row names no argument of the corpus, or has no role"
        advice = "Sentences and tokens count from 1; V, R- and C- arguments are left out."
        error = SrllibError(problem, file=path, value=" ".join(row), advice=advice)
        skipped.add(error.at(path, int(f"{line}")))
    for note in skipped.report():
        log.warning(note)
    try:
        matched = match_roles(corpus, table[~is_stray])
    except SrllibError as error:
        raise error.at(path) from None
    return corpus.arguments[KEY].assign(role=pd.Categorical(matched["role"]))


def _known_columns(table: pd.DataFrame, path: StrPath) -> pd.DataFrame:
    """The columns that are ours, under our names. Each may stand only once."""
    names = _unquoted(pd.Series(table.columns)).str.lower()
    for name in COLUMNS:
        if len(alike := table.columns[names == name]) > 1:
            problem, advice = f"several columns are named {name}", "Rename all but one."
            raise SrllibError(problem, file=path, line=1, value=list(alike), advice=advice)
    if not {*KEY, "role"} <= set(names):
        advice = f"Start with a header that has {', '.join(KEY)} and role."
        value = " ".join(table.columns)
        raise SrllibError("expected a header", file=path, line=1, value=value, advice=advice)
    return table.set_axis(names, axis=1).filter(COLUMNS)


def _unquoted(cells: pd.Series) -> pd.Series:
    # Spreadsheets and R put quotes around fields. A bare " is a word, and opens nothing.
    cells = cells.str.strip()
    inside = cells.str[1:-1].str.replace('""', '"')
    cells = cells.mask(cells.str.fullmatch('".*"'), inside)
    return cells.mask(cells == "")
