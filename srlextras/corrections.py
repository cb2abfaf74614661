"""A linguist's corrections: new names for roles, and roles that she pins on some arguments.

Both are settings of a model, held as lists of plain rows so that they are saved with it.
"""

import os
import re
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from srlextras.context import NONE, argument_context
from srlextras.tables.readers import named_columns, read_table
from srllib.core.errors import SrllibError, check_choice, log
from srllib.corpus.corpus import Corpus
from srllib.corpus.file_names import NameIndex
from srllib.induction.inducer import Table
from srllib.induction.matching import KEY, PLACE

Row = dict[str, Any]
# A named tuple by which argument a has the weights `table[row[a]]`.
Weights = TypeVar("Weights", bound=Any)

# One word in any script, less what the corpus layouts use as punctuation.
ROLE_NAME = re.compile(r"\w[^\s|()*]*")
# For the verb's other arguments of the same form, a pinned role starts from this weight beside
# their likeliest role, and each pin multiplies its odds.
PINNED_ROLE_WEIGHT = 0.3
ODDS_PER_PIN = 10.0
LEAST_WEIGHT = 1e-30


def rename_rows(rename: Table | Mapping[str, str]) -> list[Row]:
    """Rows of `role`, new `name` and `verb`, which is empty where the name is for every verb."""
    if isinstance(rename, Mapping):
        rename = [{"role": role, "name": name} for role, name in rename.items()]
    rows = _read_rows(rename, ["verb", "role"], "name", optional=["verb"], only=True)
    return [row | {"verb": row["verb"].lower()} for row in rows]


def pin_rows(pins: Table) -> list[Row]:
    """Rows of a table of roles: an argument's key, perhaps its verb and word, and its `role`."""
    return _read_rows(pins, [*KEY, "lemma", "word"], "role", optional=["file", "lemma", "word"])


def new_names(
    roles: list[str], verbs: pd.Series, rename: list[Row]
) -> tuple[list[str], np.ndarray]:
    """The names after renaming, and [arguments, roles]: the place of each role's among them."""
    verb_of, distinct = pd.factorize(verbs)
    table = pd.DataFrame([roles] * (len(distinct) + 1), ["", *distinct], roles, dtype=object)
    for row in sorted(rename, key=lambda row: row["verb"]):  # so that a verb's own names win
        check_choice("role to rename", row["role"], roles)
        is_meant = table.index == row["verb"] if row["verb"] else slice(None)
        table.loc[is_meant, row["role"]] = row["name"]
    places, names = pd.factorize(table.to_numpy().ravel())
    return names.tolist(), places.reshape(table.shape)[verb_of + 1]


def renamed(roles: pd.Categorical, verbs: pd.Series, rename: list[Row]) -> pd.Categorical:
    for verb in sorted({row["verb"] for row in rename} - {"", *verbs.unique()}):
        log.warning(f"This corpus has no verb “{verb}”, so the names for its roles are not used.")
    names, places = new_names(roles.categories.tolist(), verbs, rename)
    return pd.Categorical.from_codes(places[np.arange(len(roles)), roles.codes], pd.Index(names))


def merged(posteriors: np.ndarray, places: np.ndarray) -> np.ndarray:
    """[arguments, new names]: the posteriors of roles that have the same name add up."""
    sums = np.zeros((len(posteriors), places.max() + 1))
    np.add.at(sums, (np.arange(len(sums))[:, None], places), posteriors)
    return sums


def placed_pins(corpus: Corpus, start: pd.Series, pins: list[Row]) -> pd.DataFrame:
    """The pinned arguments of the corpus that a model learns from. Every pin must find its own."""
    table = pd.DataFrame(pins).astype(dict.fromkeys(PLACE, int))
    table["file"] = _files_named(table["file"], corpus)
    arguments = _identities(corpus).assign(form=_forms(corpus, start)).drop_duplicates(KEY)
    placed = table.merge(arguments, "left", on=KEY, suffixes=(" given", ""))
    # Spreadsheets spoil words such as 007, so a pin is out of place only if its verb differs too.
    verb, word = (placed[f"{name} given"].str.lower() for name in ("lemma", "word"))
    is_stray = placed["form"].isna() | ((verb != "") & (verb != placed["lemma"]))
    is_stray |= word.str.isalpha() & (word != placed["word"].str.lower())
    if is_stray.any():
        problem = f"{is_stray.sum():,} pin(s) name no argument of this corpus; the first"
        advice = "Copy the rows from the table of roles of this corpus, read with the same options."
        first = {name: value for name, value in pins[is_stray.argmax()].items() if value}
        raise SrllibError(problem, value=first, advice=advice)
    return placed[[*arguments.columns, "role"]]


def model_roles(pinned: pd.DataFrame, rename: list[Row], roles: list[str]) -> pd.Series:
    """The model's own name for each pinned role, which a pin may give by its new name."""
    rename = [row for row in rename if row["role"] in roles]
    names, places = new_names(roles, pinned["lemma"], rename)
    is_named = np.array(names)[places] == pinned["role"].to_numpy(str)[:, None]
    return pinned["role"].mask(is_named.any(axis=1), np.array(roles)[is_named.argmax(axis=1)])


def pinned_roles(corpus: Corpus, pinned: pd.DataFrame, roles: list[str]) -> np.ndarray:
    """The number of each argument's pinned role, or -1. Another corpus has none of the pins."""
    pinned = pinned.assign(file=_files_named(pinned["file"], corpus))
    on = list(arguments := _identities(corpus))
    found = arguments.merge(pinned.drop_duplicates(on), "left", on=on)
    return pd.Index(roles).get_indexer(pd.Index(found["role"]))


def pinned_weights(
    corpus: Corpus, start: pd.Series, pinned: pd.DataFrame, roles: list[str], weights: Weights
) -> Weights:
    """Each argument's `weights` over the roles, drawn toward those that are pinned."""
    counts = pd.crosstab(pinned["form"], pinned["role"]).reindex(columns=roles, fill_value=0)
    form = counts.index.get_indexer(pd.Index(_forms(corpus, start)))
    row, table, alike = weights.row.copy(), weights.table, form >= 0
    pins, before = counts.to_numpy()[form[alike]], table[row[alike]]
    before = before / before.max(axis=1, keepdims=True)
    after = np.where(pins > 0, before.clip(PINNED_ROLE_WEIGHT), before)
    after = after * ODDS_PER_PIN ** (pins - pins.max(axis=1, keepdims=True)).clip(-12)
    role = pinned_roles(corpus, pinned, roles)[alike]
    after[role >= 0] = np.eye(len(roles))[role[role >= 0]]
    row[alike] = len(table) + np.arange(len(after))
    return weights._replace(row=row, table=np.vstack([table, after.clip(LEAST_WEIGHT)]))


def _identities(corpus: Corpus) -> pd.DataFrame:
    names = dict.fromkeys(["file", "lemma", "word"], str)
    return corpus.arguments[[*KEY, "lemma", "word"]].astype(names)


def _forms(corpus: Corpus, start: pd.Series) -> pd.Series:
    """What arguments must have in common for a pin on one to bear on the others."""
    context = argument_context(corpus)
    core = context["function"] + " " + context["voice"] + " " + context["complement"]
    other = context["marker"].where(context["marker"] != NONE, context["lemma"])
    form = core.where(context["function"] != NONE, other)
    return context["verb"] + " " + form + " " + start.astype(str)


def _files_named(names: pd.Series, corpus: Corpus) -> list[str]:
    """The corpus's name for each of these files. Its only file may have been renamed, or piped."""
    index = NameIndex(files := corpus.arguments["file"].astype(str).unique().tolist())
    matches = (files if len(files) == 1 else index.matches(name) for name in names)
    return [found[0] if len(found) == 1 else "" for found in matches]


def _read_rows(
    table: Table, keys: list[str], target: str, optional: list[str], only: bool = False
) -> list[Row]:
    """The rows that give a role's name in `target`. Each combination of `keys` may have one.

    With `only`, no other column is allowed: one that was meant to narrow a row would not.
    """
    file = table if isinstance(table, str | os.PathLike) else None
    known = [*keys, target]
    cells = read_table(file, "role") if file else pd.DataFrame(table).convert_dtypes()
    cells = named_columns(cells, [name for name in known if name not in optional], file)
    for name in cells.columns.difference(known) if only else []:
        is_index = name in ("", "column_1", "unnamed: 0") and cells[name].str.isdigit().all()
        if not is_index:
            advice = f"The columns are: {', '.join(known)}. Rename it, or take it out."
            raise SrllibError("unknown column", file=file, value=name, advice=advice)
    cells = cells.reindex(columns=known, fill_value="")
    # pandas writes 3.0 once a column has had a gap.
    cells = cells.replace(dict.fromkeys(PLACE, r"[.,]0{1,2}$"), "", regex=True)
    rows = cells[cells[target] != ""].drop_duplicates()
    if rows.empty:
        raise SrllibError(f"no row has a {target}", file=file, advice="Fill in at least one.")
    numbers = rows.filter(PLACE).map(lambda cell: bool(re.fullmatch(r"[0-9]{1,9}", cell)))
    is_word = rows[target].map(ROLE_NAME.fullmatch).notna()
    faults = {
        "a role's name is one word, such as moved-thing": ~is_word,
        "sentence, predicate and argument are whole numbers": ~numbers.all(axis=1),
        f"an earlier row gives the same thing another {target}": rows.duplicated(keys),
    }
    for problem, is_faulty in faults.items():
        if is_faulty.any():
            line = int(rows.index[is_faulty][0]) if file else None
            value = " ".join(filter(None, rows[is_faulty].iloc[0]))
            raise SrllibError(problem, file=file, line=line, value=value, advice="Correct the row.")
    return rows.to_dict("records")
