"""The word lists of each language, and telling which language a corpus is in."""

import configparser
import functools
import math
import re
from collections import Counter
from pathlib import Path

import pandas as pd

from srlextras.rules import Condition, Rule
from srllib.core.errors import SrllibError

TABLE = Path(__file__).with_name("words") / "languages.txt"
ENGLISH, UNKNOWN = "English", ""
_FUNCTION_TAGS = ["ADP", "AUX", "CCONJ", "CONJ", "DET", "PART", "PRON", "SCONJ"]
# The share of a corpus's function words that a language must list or, with no tags, of all words.
LEAST_SHARE, LEAST_UNTAGGED_SHARE = 0.5, 0.15
FORMS_COMPARED = 300
# Each stretch of a corpus has a vote, so that a few foreign sentences decide nothing.
STRETCHES, LEAST_STRETCH = 5, 100


@functools.cache
def _languages() -> dict[str, dict[str, list[str]]]:
    table = configparser.ConfigParser()
    table.read(TABLE, "utf-8")
    return {
        language: {name: words.split() for name, words in table[language].items()}
        for language in table.sections()
    }


def words_of(language: str | None, name: str) -> list[str]:
    """The patterns of one list. For the language None, those of all languages."""
    tables = (table for known, table in _languages().items() if language in (known, None))
    return [word for table in tables for word in table.get(name, [])]


def language_named(given: str) -> str:
    """The name of a language's word lists, from its name or code. UNKNOWN, if it has none."""
    names = {
        alias.lower(): language
        for language, lists in _languages().items()
        for alias in (language, *language.split(" or "), *lists.get("code", []))
    }
    if given.lower() in names or re.fullmatch("[a-z]{2,3}", given):
        return names.get(given.lower(), UNKNOWN)
    advice = f"Give its ISO 639 code, such as lv, or one of: {', '.join(_languages())}."
    raise SrllibError("unknown language", value=given, advice=advice)


def language_of(tokens: pd.DataFrame) -> str:
    """The language that was named, or else that of most of the corpus's stretches."""
    if "language" in tokens:
        return tokens["language"].iloc[0]
    size = max(math.ceil(len(tokens) / STRETCHES), LEAST_STRETCH)
    votes = Counter[str]()
    for start in range(0, len(tokens), size):
        stretch = tokens.iloc[start : start + size]
        votes[_guess(stretch)] += len(stretch)
    return votes.most_common(1)[0][0]


def _guess(tokens: pd.DataFrame) -> str:
    """The language that lists the most of these tokens' function words, or UNKNOWN."""
    is_function, least = tokens["universal_tag"].isin(_FUNCTION_TAGS), LEAST_SHARE
    if not is_function.any() or (tokens["universal_tag"] == "_").mean() > 0.5:
        is_function, least = tokens["word"].map(str.isalpha).astype(bool), LEAST_UNTAGGED_SHARE
    counts = tokens[is_function].groupby(["word", "lemma"], observed=True).size()
    known = {UNKNOWN: least * counts.sum()}
    counts = counts.nlargest(FORMS_COMPARED)
    forms = [counts.index.get_level_values(name).str.lower() for name in ("word", "lemma")]
    for language, lists in _languages().items():
        is_listed = Condition("word", [w for name in lists if name != "code" for w in lists[name]])
        word, lemma = map(is_listed.holds_of_each, forms)
        known[language] = counts[word | lemma].sum()
    return max(known, key=known.__getitem__)


def with_words(rules: list[Rule], language: str | None) -> list[Rule]:
    """The rules with each `@list` spelled out. A list that the language lacks matches nothing."""
    lists = {f"@{name}": words_of(language, name) for name in _languages()[ENGLISH]}

    def spelled(condition: Condition) -> Condition:
        patterns = [word for each in condition.patterns for word in lists.get(each) or [each]]
        return condition._replace(patterns=patterns)

    return [rule._replace(conditions=list(map(spelled, rule.conditions))) for rule in rules]
