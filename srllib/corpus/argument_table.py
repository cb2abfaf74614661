"""Between the tables of a `Corpus` and one table with a row for each argument."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from srllib.core import limits
from srllib.core.errors import SrllibError, check_choice, log
from srllib.corpus.sentences import NO_WORD, ROOT

VOICES = ["active", "passive"]
SIDES = ["left", "right"]
# In place of a gold role: nobody labelled this verb, or its annotators saw no argument here.
UNLABELLED = "_"
NOT_AN_ARGUMENT = "none"
VERB_KEY = ["file", "sentence", "predicate"]
KEY = [*VERB_KEY, "argument"]
SPAN_COLUMNS = ["start", "end", "text"]
_TEXT_COLUMNS = ["file", "lemma", "word", "voice", "side", "deprel", "pos", "gold"]
BUILT_IN = {*KEY, *_TEXT_COLUMNS, *SPAN_COLUMNS, "bare_verbs"}

_DEFAULTS = {"file": "table", "word": NO_WORD, "voice": "active", "pos": "_", "gold": UNLABELLED}
_TOKEN_COLUMNS = {"word": "word", "pos": "tag", "deprel": "relation"}
_LOST_WORDS = "pandas reads words like None as missing, unless keep_default_na=False."
_LOST_TREES = (
    "Split-merge and the shared model will see no preposition, case or control, and the ordering "
    "model needs the column bare_verbs. If it came from a corpus, give that as source."
)


@dataclass(repr=False, eq=False)
class Tables:
    """The fields of a `Corpus`, which describes them."""

    name: str
    sentences: pd.DataFrame
    tokens: pd.DataFrame
    predicates: pd.DataFrame
    links: pd.DataFrame
    gold: pd.Series
    checksum: str = ""
    origin: dict[str, Any] = field(default_factory=dict)
    added: pd.DataFrame = field(default_factory=pd.DataFrame)
    missed: pd.DataFrame | None = None
    notes: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.links)

    @cached_property
    def arguments(self) -> pd.DataFrame:
        """A row for each argument, without its gold role. Token IDs count from 1."""
        verbs = self.predicates.take(self.links["predicate"].to_numpy())
        sentences = self.sentences.take(verbs["sentence"].to_numpy())
        token, verb = self.links["token"].to_numpy(), verbs["token"].to_numpy()
        words, start = self.tokens.take(token), sentences["start"].to_numpy()
        columns = {
            "file": sentences["file"].array,
            "sentence": sentences["number"].to_numpy(),
            "predicate": verb - start + 1,
            "argument": token - start + 1,
            "lemma": verbs["lemma"].array,
            "word": words["word"].array,
            "voice": pd.Categorical.from_codes(verbs["passive"].astype(np.int8), VOICES),
            "side": pd.Categorical.from_codes((token > verb).astype(np.int8), SIDES),
            "deprel": words["relation"].array.remove_unused_categories(),
            "pos": words["tag"].array.remove_unused_categories(),
        }
        return pd.DataFrame({**columns, **self.added})


class Source(str):
    """A corpus in a table's `attrs`, which pandas copies at each step and saves as JSON."""

    corpus: Tables

    def __new__(cls, corpus: Tables) -> Self:
        source = super().__new__(cls, f"{corpus.name} {corpus.checksum}")
        source.corpus = corpus
        return source

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Source, (self.corpus,)


def bare_verbs(corpus: Tables) -> pd.Series:
    """The verbs that have no argument, and so no row, as "rain/active; eat/passive" on the next.

    The ordering model counts them, since PRED alone is an ordering too.
    """
    owner = corpus.links["predicate"].to_numpy()
    bare = corpus.predicates[~corpus.predicates.index.isin(owner)]
    names = bare["lemma"].astype(str) + np.where(bare["passive"], "/passive", "/active")
    next_row = np.minimum(np.searchsorted(owner, bare.index), len(owner) - 1)
    return names.groupby(next_row).agg("; ".join).reindex(corpus.links.index, fill_value="")


def corpus_fields(
    table: pd.DataFrame, source: Tables | None
) -> tuple[dict[str, Any], dict[str, pd.Series]]:
    """The fields of the table's corpus, and the columns that are the user's own."""
    remembered = getattr(getattr(table, "attrs", {}).get("corpus"), "corpus", None)
    columns, table = getattr(table, "columns", []), _checked(table)
    fields: dict[str, Any] = {}
    cause = "comes without its trees"
    if trees := source or remembered:
        try:
            table, fields = _on_trees(table, trees)
        except SrllibError as error:
            if source:
                raise
            cause = f"does not fit its trees ({error.problem})"
    if not fields:
        table, fields = _without_trees(table)
        if remembered or "argument" in columns:  # with no token IDs, it had no trees to lose
            log.warning(f"The table {cause}. {_LOST_TREES}")
    return fields, {name: table[name] for name in _own_columns(table)}


def _own_columns(table: pd.DataFrame) -> list[Any]:
    # to_csv writes the index as a column with no name.
    return [name for name in table if name not in BUILT_IN and name != "Unnamed: 0"]


def _has_same_columns(table: pd.DataFrame, source: Tables) -> bool:
    """Whether the user's own columns are the source's."""
    names = _own_columns(table)
    return names == list(source.added) and all(table[n].equals(source.added[n]) for n in names)


def _checked(table: pd.DataFrame) -> pd.DataFrame:
    """The table with every built-in column that a corpus needs, in a plain type."""
    advice = "Give a row for each argument, with sentence, predicate, argument, lemma and deprel."
    if not isinstance(table, pd.DataFrame) or table.empty:
        raise SrllibError("expected a DataFrame with rows", advice=advice)
    table = table.reset_index(drop=True).rename(columns=str)
    if table.columns.has_duplicates:
        name = table.columns[table.columns.duplicated()][0]
        raise SrllibError("two columns have one name", value=name, advice="Drop one.")
    positions = ["side"] if "side" in table and "argument" not in table else KEY[2:]
    if absent := [
        name for name in ("sentence", *positions, "lemma", "deprel") if name not in table
    ]:
        raise SrllibError("the table lacks", value=", ".join(absent), advice=advice)
    table = table.assign(**{name: v for name, v in _DEFAULTS.items() if name not in table})
    table = table.astype({name: "str" for name in _TEXT_COLUMNS if name in table})
    for name, choices in {"voice": VOICES, "side": SIDES}.items():
        for value in table[name].unique() if name in table else []:
            check_choice(name, value, choices)
    if "argument" not in table:
        table = _numbered_by_side(table)
    for name in KEY[1:]:
        numbers = pd.to_numeric(table[name], errors="coerce").astype(float)
        is_bad = ~(numbers >= (name != "sentence")) | (numbers % 1 != 0)
        _refuse(table, is_bad, name, "is no whole number that counts from 1")
        table[name] = numbers.astype(int)
    limits.check_limit("tokens in a sentence", table[KEY[2:]].max().max(), limits.SENTENCE_TOKENS)
    _refuse(table, table["argument"] == table["predicate"], "argument", "is the verb itself")
    if "side" in table:
        disagrees = (table["side"] == "right") != (table["argument"] > table["predicate"])
        _refuse(table, disagrees, "side", "disagrees with predicate and argument")
    return table


def _numbered_by_side(table: pd.DataFrame) -> pd.DataFrame:
    """Token IDs for a table that gives only each argument's side, in the order of its rows."""
    keys = [table[name] for name in (*VERB_KEY, "lemma") if name in table]
    verb = table.groupby(keys, sort=False, dropna=False).ngroup()
    slots = pd.concat([table.assign(verb=verb), table.assign(verb=verb, side="middle")])
    slots = slots[(slots["side"] != "middle") | ~slots.duplicated(["verb", "side"])]
    slots = slots.sort_values(["verb", "side"], kind="stable")  # left, middle, right
    ids, is_verb = slots.groupby(["file", "sentence"]).cumcount() + 1, slots["side"] == "middle"
    return table.assign(predicate=ids[is_verb].to_numpy()[verb], argument=ids[~is_verb])


def _on_trees(table: pd.DataFrame, source: Tables) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The source, with the table's rows alone and with the values that the table has edited."""
    known = source.arguments.assign(gold=source.gold).astype(dict.fromkeys(_TEXT_COLUMNS, "str"))
    # A token can be two arguments of one verb.
    ours, theirs = (
        each[KEY].assign(repeat=each.sort_values("gold", kind="stable").groupby(KEY).cumcount())
        for each in (table, known)
    )
    rows = pd.MultiIndex.from_frame(theirs).get_indexer(pd.MultiIndex.from_frame(ours))
    _refuse(table, rows < 0, "argument", f"is not in {source.name}, or is given twice")
    table = table.set_axis(rows).sort_index()
    table = table.fillna(known[_TEXT_COLUMNS])
    links, tokens, predicates = source.links.loc[table.index], source.tokens, source.predicates
    for name, column in _TOKEN_COLUMNS.items():
        if (table[name] != _DEFAULTS.get(name)).any():
            tokens = _edited(tokens, column, links["token"], table[name])
    if not tokens["word"].equals(source.tokens["word"]):
        tokens = tokens.drop(columns="written", errors="ignore")
    predicates = _edited(predicates, "lemma", links["predicate"], table["lemma"])
    predicates = _edited(predicates, "passive", links["predicate"], table["voice"] == "passive")
    is_whole, missed = len(table) == len(source), source.missed
    if missed is not None and not is_whole:
        missed = missed[missed["lemma"].isin(table["lemma"])].reset_index(drop=True)
    if not is_whole:
        is_kept = predicates.index.isin(links["predicate"])
        is_bare = ~predicates.index.isin(source.links["predicate"])
        is_kept |= is_bare & predicates["sentence"].isin(predicates["sentence"][is_kept]).to_numpy()
        links = links.assign(predicate=(np.cumsum(is_kept) - 1)[links["predicate"]])
        predicates = predicates[is_kept].reset_index(drop=True)
        predicates["lemma"] = predicates["lemma"].cat.remove_unused_categories()
    table = table.reset_index(drop=True)
    is_same = is_whole and tokens is source.tokens and predicates is source.predicates
    is_same = is_same and table["gold"].equals(known["gold"]) and _has_same_columns(table, source)
    return table, {
        "name": source.name,
        "sentences": source.sentences,
        "tokens": tokens,
        "predicates": predicates,
        "links": links.reset_index(drop=True),
        "gold": table["gold"].astype("category"),
        "checksum": source.checksum if is_same else _checksum(table, source.checksum),
        "origin": source.origin if is_whole else {},
        "missed": missed,
        "notes": source.notes if is_whole else [],
    }


def _edited(frame: pd.DataFrame, column: str, rows: pd.Series, values: pd.Series) -> pd.DataFrame:
    cells = frame[column].to_numpy(copy=True)
    if (cells[rows] == values).all():
        return frame
    cells[rows] = values
    if (cells[rows] != values).any():
        advice = "Give the new values a column of their own."
        raise SrllibError(f"rows of one word differ in {values.name}", advice=advice)
    return frame.assign(**{column: cells if cells.dtype == bool else pd.Categorical(cells)})


def _without_trees(table: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Each verb is a sentence of its own, and its arguments are its only dependents."""
    if lost := table["word"].isna().sum():
        log.warning(f"The table lacks {lost:,} word(s). {_LOST_WORDS}")
    table = table.fillna({"word": NO_WORD})
    for name in ("file", "lemma", "deprel", "pos", "gold"):
        _refuse(table, table[name].isna() | (table[name] == ""), name, "is empty", _LOST_WORDS)
    if repeats := table.duplicated(KEY).sum():
        log.warning(f"{repeats:,} row(s) repeat the key of another, and join its verb's frame.")
    owner = table.groupby(VERB_KEY, sort=False).ngroup()
    if not (owner * limits.SENTENCE_TOKENS + table["argument"]).is_monotonic_increasing:
        table = table.sort_values(KEY, ignore_index=True)
        owner = table.groupby(VERB_KEY, sort=False).ngroup()
    limits.check_limit(
        "arguments of a predicate", owner.value_counts().max(), limits.PREDICATE_ARGUMENTS
    )
    verbs = table.loc[~owner.duplicated(), [*VERB_KEY, "lemma", "voice"]]
    for name in ("lemma", "voice"):
        differs = table[name] != verbs[name].to_numpy()[owner]
        _refuse(table, differs, name, "differs from that of the verb's first row")
    verbs = pd.concat([verbs, _listed_verbs(table)], ignore_index=True)

    lengths = verbs["predicate"].to_numpy(copy=True)
    np.maximum.at(lengths, owner, table["argument"])
    start = np.cumsum(lengths) - lengths
    verb = start + verbs["predicate"].to_numpy() - 1
    token = start[owner] + table["argument"] - 1
    tokens = pd.DataFrame({"head": np.repeat(verb, lengths), "word": NO_WORD})
    tokens[["lemma", "tag", "universal_tag", "features", "relation"]] = "_"
    tokens.loc[verb, "head"] = ROOT
    if (table["word"] != NO_WORD).any():
        tokens["word"] = "…"
        tokens.loc[verb, "word"] = verbs["lemma"].to_numpy()
    for name, column in _TOKEN_COLUMNS.items():
        tokens = _edited(tokens, column, token, table[name])
    links = pd.DataFrame({"predicate": owner, "token": token})
    if set(SPAN_COLUMNS) <= set(table):
        links[SPAN_COLUMNS] = table[SPAN_COLUMNS]
    else:
        links = links.assign(start=table["argument"], end=table["argument"], text=table["word"])
    predicates = {"sentence": verbs.index, "token": verb, "lemma": verbs["lemma"]}
    sentences = {"file": verbs["file"], "number": verbs["sentence"], "start": start}
    return table, {
        "name": "table",
        "sentences": with_categories(pd.DataFrame(sentences)),
        "tokens": with_categories(tokens),
        "predicates": with_categories(
            pd.DataFrame({**predicates, "passive": verbs["voice"] == "passive"})
        ),
        "links": links,
        "gold": table["gold"].astype("category"),
        "checksum": _checksum(table),
    }


def _listed_verbs(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each verb in `bare_verbs`."""
    listed = table.get("bare_verbs", pd.Series()).astype("str").str.split("; ").explode()
    listed = listed[listed.fillna("") != ""].astype("str")
    verbs = listed.str.extract(r"^(?P<lemma>.+)/(?P<voice>active|passive)$")
    is_bad = table.index.isin(verbs.index[verbs["lemma"].isna()])
    _refuse(table, is_bad, "bare_verbs", "is not like rain/active; eat/passive")
    return verbs.join(table[["file", "sentence"]]).assign(predicate=1)


def with_categories(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.astype(dict.fromkeys(frame.select_dtypes("str"), "category"))


def _refuse(table: pd.DataFrame, is_bad: Any, column: str, problem: str, advice: str = "") -> None:
    """Refuse the first bad row, if there is one."""
    if is_bad.any():
        row = table[is_bad].iloc[0].to_dict()
        problem = f"in sentence {row['sentence']}, {column} {problem}"
        raise SrllibError(problem, value=row[column], advice=f"Correct the row. {advice}")


def _checksum(table: pd.DataFrame, of_trees: str = "") -> str:
    cells = table.drop(columns="Unnamed: 0", errors="ignore").sort_index(axis=1).astype("str")
    hashes = pd.util.hash_pandas_object(cells, index=False).to_numpy().tobytes()
    return hashlib.sha256(f"{of_trees} {list(cells)}".encode() + hashes).hexdigest()
