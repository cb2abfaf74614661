"""Reading induced roles against gold ones, and reading a fitted model's tables."""

import itertools

import numpy as np
import pandas as pd

from srllib.core.bootstrap import Estimate, share
from srllib.core.plugins import PARTS
from srllib.corpus.argument_table import NOT_AN_ARGUMENT, UNLABELLED, VOICES
from srllib.corpus.corpus import Corpus
from srllib.induction.em import EmInducer
from srllib.induction.matching import match_roles
from srllib.induction.scores import measures, overlaps

CORE = r"A(?:RG)?[0-5A]"
FEW = 3
FREQUENCY_BANDS = {"1–5": 5, "6–20": 20, "21–100": 100, "101–500": 500, "over 500": float("inf")}


def mapped_roles(corpus: Corpus, roles: pd.DataFrame) -> pd.DataFrame:
    """The gold arguments, each with the gold role that is commonest in its cluster (`mapped`)."""
    table = (
        corpus.to_pandas()
        .assign(role=match_roles(corpus, roles)["role"].array)
        .astype({"gold": str})
    )
    table = table[~table["gold"].isin([UNLABELLED, NOT_AN_ARGUMENT])]
    counts = table.groupby(["lemma", "role", "gold"]).size().sort_values(kind="stable")
    best = counts.reset_index().groupby(["lemma", "role"])["gold"].last().rename("mapped")
    table = table.join(best, on=["lemma", "role"])
    bands = _frequency_bands(corpus).reindex(table["lemma"]).array
    return table.assign(wrong=table["gold"] != table["mapped"], occurrences=bands)


def by_frequency(corpus: Corpus, roles: pd.DataFrame) -> pd.DataFrame:
    """F1 within bands of verbs, by how often they occur."""
    bands = overlaps(corpus, roles).groupby(_frequency_bands(corpus).rename("occurrences"))
    return pd.DataFrame({"verbs": bands.size(), "F1": measures(bands.sum())["f1"]}).reset_index()


def _frequency_bands(corpus: Corpus) -> pd.Series:
    counts = corpus.predicates["lemma"].value_counts()
    return pd.cut(counts, [0, *FREQUENCY_BANDS.values()], labels=list(FREQUENCY_BANDS))


def split_sentences(corpus: Corpus, share: float, seed: int = 0) -> tuple[Corpus, Corpus]:
    """A random `share` of the sentences, and the rest. A larger share takes in a smaller one."""
    table = corpus.to_pandas()
    sentence = table.groupby(["file", "sentence"]).ngroup()
    turns = np.random.default_rng(seed).permutation(sentence.max() + 1)
    is_drawn = turns[sentence] < np.clip(round(share * len(turns)), 1, len(turns) - 1)
    return Corpus.from_pandas(table[is_drawn]), Corpus.from_pandas(table[~is_drawn])


def has_propbank_roles(corpus: Corpus) -> bool:
    """Whether nearly all gold roles have PropBank's names, which tell the core ones."""
    gold = corpus.gold[~corpus.gold.isin([UNLABELLED, NOT_AN_ARGUMENT])].astype(str)
    return bool(gold.str.fullmatch(rf"{CORE}|A(?:RG)?M(?:-.+)?").mean() > 0.9)


def has_vectors(corpus: Corpus, vectors: str | None = None) -> bool:
    """Whether most of the corpus's arguments have a word vector."""
    rows = PARTS["vectors"].read_vectors(vectors or None).rows(corpus.arguments["word"])
    return bool((rows >= 0).mean() > 0.5)


def error_rates(mapped: pd.DataFrame, by: str, most: int = 12) -> pd.DataFrame:
    """The percentage of arguments outside their cluster's majority, in the largest groups."""
    table = mapped.groupby(by)["wrong"].agg(arguments="size", errors="sum")
    table = table[table.index.isin(table.nlargest(most, "arguments").index)]
    return table.assign(rate=100 * table["errors"] / table["arguments"]).reset_index()


def confusions(mapped: pd.DataFrame, most: int = 10) -> pd.DataFrame:
    """How often each common gold role is wrongly in a cluster of another."""
    common = mapped["gold"].value_counts().sort_index().nlargest(most).index
    wrong = mapped[mapped["wrong"] & mapped["gold"].isin(common) & mapped["mapped"].isin(common)]
    return wrong.groupby(["gold", "mapped"]).size().rename("arguments").reset_index()


def core_shares(mapped: pd.DataFrame) -> dict[tuple[str, str], Estimate]:
    """The percentage of primary and secondary roles that map to core roles, counted two ways."""
    result = {}
    tables = {"clusters": mapped.drop_duplicates(["lemma", "role"]), "arguments": mapped}
    for kind, (unit, table) in itertools.product(("primary", "secondary"), tables.items()):
        own = table[table["role"].str.startswith(kind[0].upper())]
        result[kind, unit] = share(own["mapped"].str.fullmatch(CORE), own["lemma"])
    return result


def interval_facts(corpus: Corpus) -> dict[str, Estimate]:
    """With the gold core roles as anchors, the percentages that the paper's intuitions need."""
    table = corpus.arguments[["lemma", "side"]].assign(role=corpus.gold.astype(str))
    table["frame"], is_left = corpus.links["predicate"], table["side"] == "left"
    verbs = table.drop_duplicates("frame")
    start, pred, end = (verbs.assign(role=mark) for mark in ("START", "PRED", "END"))
    rows = pd.concat([start, table[is_left], pred, table[~is_left], end])
    rows = rows.sort_values("frame", kind="stable").set_index("lemma")
    is_anchor = rows["role"].str.fullmatch(f"{CORE}|START|PRED|END")
    anchors = rows["role"].where(is_anchor)
    seen = rows.assign(interval=anchors.ffill() + " " + anchors.bfill())[~is_anchor]
    repeats = table.duplicated(["frame", "role"]) & table["role"].str.fullmatch("A(?:RG)?[01]")
    flags = {
        "empty": is_anchor.shift(fill_value=False)[is_anchor & (anchors != "START")],
        "repeats": repeats.groupby(table["frame"]).any().set_axis(verbs["lemma"]),
        "few roles": _among_commonest(seen, "interval", "role"),
        "few intervals": _among_commonest(seen, "role", "interval"),
    }
    return {name: share(own, own.index) for name, own in flags.items()}


def _among_commonest(seen: pd.DataFrame, group: str, value: str) -> pd.Series:
    counts = seen.groupby([group, value]).size()
    rank = counts.groupby(group).rank(method="first", ascending=False).rename("rank")
    return seen.join(rank, on=[group, value])["rank"] <= FEW


def learned_tables(model: EmInducer, verb: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A verb's likeliest orderings in each voice, and its most used intervals."""
    learned = model.distributions(verb)
    likeliest = {voice: _largest(learned.orderings[voice], 4) for voice in VOICES}
    uses = model.expected_counts(verb).stop.xs("first", level="adjacency").sum(axis=1)
    columns = {
        "uses": uses,
        "P(empty)": learned.stop.xs("first", level="adjacency")["stop"],
        "likeliest secondary role": learned.secondary.round(6).idxmax(axis=1),
    }
    return (
        pd.concat(likeliest, names=["voice", "ordering"]).reset_index(name="probability"),
        pd.DataFrame(columns).loc[_largest(uses, 6).index].reset_index(names="interval"),
    )


def _largest(values: pd.Series, count: int) -> pd.Series:
    # Rounding keeps near ties in one order on every machine.
    return values.round(6).sort_values(ascending=False, kind="stable").head(count)
