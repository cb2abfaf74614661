"""Lining up any system's table of roles with a corpus's arguments, or refusing it."""

from typing import Any

import numpy as np
import pandas as pd

from srllib.core.errors import SrllibError, log
from srllib.corpus.corpus import Corpus
from srllib.corpus.file_names import NameIndex

PLACE = ["sentence", "predicate", "argument"]
KEY = ["file", *PLACE]
# Spreadsheets and pandas spoil a few words, such as 007 and NA. Another corpus differs in most.
SPOILT_WORDS = 0.2


def match_roles(corpus: Corpus, roles: Any) -> pd.DataFrame:
    """The table's rows in the corpus's order, when it has exactly one role for each argument.

    Rows are matched by their key columns. A table without them is matched by its row numbers,
    and so is a Series, an array or a list of roles.
    """
    if isinstance(roles, list | tuple | range) or getattr(roles, "ndim", 0) == 1:
        roles = corpus.assign(role=roles).added[["role"]]
    if not isinstance(roles, pd.DataFrame) or list(roles.columns).count("role") != 1:
        advice = f"Give a role for each argument, or a table of {', '.join(KEY)} and role."
        raise SrllibError("expected one column named role", advice=advice)
    if roles.filter(KEY).equals(corpus.arguments[KEY]):
        pass  # as `predict` gives them, which spares the search
    elif set(PLACE) <= set(roles.columns):
        roles = roles.iloc[_rows_by_key(corpus, roles)]
    elif len(roles) != len(corpus):
        advice = "Give the result of predict for this corpus."
        problem = f"expected a role for each of {len(corpus):,} arguments"
        raise SrllibError(problem, value=len(roles), advice=advice)
    elif set(roles.index) == set(range(len(corpus))):
        roles = roles.sort_index()
    roles = roles.reset_index(drop=True)
    _check_same_words(corpus, roles)
    if (blank := roles["role"].isna() | (roles["role"].astype(str).str.strip() == "")).any():
        raise _about(corpus.arguments[blank], "argument(s) have no role", "Give each a role.")
    return roles


def _rows_by_key(corpus: Corpus, roles: pd.DataFrame) -> np.ndarray:
    keys = roles[PLACE].apply(pd.to_numeric, errors="coerce").assign(file=_files(corpus, roles))
    rows = _unique_index(keys).get_indexer(_unique_index(corpus.arguments))
    advice = "Sentences and tokens count from 1; V, R- and C- arguments are left out."
    if len(extra := np.setdiff1d(np.arange(len(roles)), rows)):
        problem = "row(s) name no argument of the corpus, or repeat one"
        raise _about(roles.iloc[extra], problem, advice)
    if (rows < 0).any():
        raise _about(corpus.arguments[rows < 0], "argument(s) have no row", "Give each a role.")
    return rows


def _files(corpus: Corpus, roles: pd.DataFrame) -> pd.Series | str:
    """The corpus's name for each row's file, which the table may give by another path."""
    files = corpus.arguments["file"].astype(str).unique().tolist()
    if "file" not in roles:
        if len(files) > 1:
            advice = "The corpus has several files, so add the column file."
            raise SrllibError("the table does not say which file a row is from", advice=advice)
        return files[0]
    index, given = NameIndex(files), roles["file"].astype(str).fillna("")
    matches = {name: [name] if name in files else index.matches(name) for name in given.unique()}
    if len(files) == len(matches) == 1:  # one file may have been renamed
        if not any(matches.values()) and "word" not in roles:
            log.warning(f"The roles name the file {given.iloc[0]!r}, and not {files[0]!r}.")
        return files[0]
    return given.map({name: found[0] if len(found) == 1 else "" for name, found in matches.items()})


def _unique_index(table: pd.DataFrame) -> pd.MultiIndex:
    # One word can be two arguments of a verb.
    keys = table[KEY].astype({"file": str, **dict.fromkeys(PLACE, float)}).fillna(-1)
    return pd.MultiIndex.from_frame(keys.assign(repeat=keys.groupby(KEY).cumcount().to_numpy()))


def _check_same_words(corpus: Corpus, roles: pd.DataFrame) -> None:
    for column in (name for name in ("word", "lemma", *PLACE) if name in roles):
        if (theirs := roles[column]).equals(ours := corpus.arguments[column]):
            continue
        if column in PLACE:
            differs = pd.to_numeric(theirs, errors="coerce") != ours
        else:
            differs = theirs.astype(str).str.lower() != ours.astype(str).str.lower()
            differs &= theirs.notna() & (theirs != "_")  # a blank cell says nothing
        if differs.mean() > (0 if column in PLACE else SPOILT_WORDS):
            row = differs.idxmax()
            problem = f"{differs.sum():,} row(s) have another {column} than the corpus, such as"
            advice = f"The corpus has '{ours[row]}' there. Give the roles of this corpus."
            raise SrllibError(problem, value=str(theirs[row]), advice=advice)


def _about(rows: pd.DataFrame, problem: str, advice: str) -> SrllibError:
    first = rows.filter(KEY).head(1).to_dict("records")[0]
    return SrllibError(f"{len(rows):,} {problem}; the first", value=first, advice=advice)
