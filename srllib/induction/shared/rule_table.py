"""The declared tables that say which roles an argument may take in the shared model."""

import re
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from srllib.core.errors import SrllibError, check_choice
from srllib.core.files import read_lines
from srllib.corpus.propbank.corpus import Corpus

FOLDER = Path(__file__).with_name("rules")
CONDITIONS = (
    "link",
    "relation",
    "voice",
    "side",
    "transitive",
    "marker",
    "case",
    "word",
    "lemma",
    "tag",
)


class Rule(NamedTuple):
    """`conditions` maps a column of `argument_context` to patterns, any of which may match."""

    conditions: dict[str, list[str]]
    roles: list[str]


def rules_for(corpus: Corpus, choice: str) -> list[Rule]:
    """The rules of a file, of a scheme by name, of the corpus's scheme ("auto"), or "none"."""
    if choice == "auto":
        relations = set(corpus.tokens["relation"].unique())
        penn = relations & {"SBJ", "OBJ"} and "VB" in {t[:2] for t in corpus.tokens["tag"].unique()}
        choice = "ud" if relations & {"nsubj", "obj", "dobj"} else "penn" if penn else "none"
    if choice == "none":
        return []
    path = FOLDER / f"{choice}.txt" if choice in ("ud", "penn") else Path(choice)
    rules = []
    for number, line in read_lines(path):
        try:
            if line.strip() and not line.lstrip().startswith("#"):
                rules.append(_parse(line))
        except SrllibError as error:
            raise error.at(path, number) from None
    if not rules:
        raise SrllibError("the file has no rule", file=path, advice="For none, use --rules none.")
    return rules


def allowed_roles(context: pd.DataFrame, rules: list[Rule]) -> pd.Series:
    """Each argument's roles, joined by spaces. Where no rule fits, its relation is its role."""
    columns = {name: context[name].astype("category").cat for name in CONDITIONS}
    result = context["relation"].str.replace(" ", "_").to_numpy(object)
    for conditions, roles in reversed(rules):
        fits = np.ones(len(context), bool)
        for name, patterns in conditions.items():
            values = columns[name].categories.tolist()
            matching = [any(fnmatchcase(v, pattern) for pattern in patterns) for v in values]
            fits &= np.array(matching)[columns[name].codes]
        result[fits] = " ".join(roles)
    return pd.Series(result)


def _parse(line: str) -> Rule:
    if not re.fullmatch(r"\s*(\w+=\S+\s+)*->(\s+\w[\w:.-]*)+\s*", line):
        advice = "Write a rule like: relation=nsubj voice=passive -> patient"
        raise SrllibError("this is not a rule", value=line, advice=advice)
    left, right = line.rsplit("->", 1)
    conditions = dict(condition.split("=", 1) for condition in left.split())
    for name in conditions:
        check_choice("condition", name, CONDITIONS)
    return Rule({name: text.split("|") for name, text in conditions.items()}, right.split())
