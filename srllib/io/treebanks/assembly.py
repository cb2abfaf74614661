"""From sentences to the tables of a `Corpus`, with the arguments that are given or found."""

from bisect import bisect_right
from collections import Counter
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from srlextras.arguments.finder import Finder, RuleTable
from srlextras.arguments.schemes import raise_light_verbs
from srlextras.arguments.verbs import share_passives, whole_names
from srllib.core import limits
from srllib.core.errors import SrllibError
from srllib.corpus.argument_table import NOT_AN_ARGUMENT, UNLABELLED, with_categories
from srllib.corpus.sentences import ROOT, Sentence
from srllib.corpus.voice import is_passive

_TOKEN_COLUMNS = {
    "word": "words",
    "lemma": "lemmas",
    "tag": "tags",
    "universal_tag": "universal_tags",
    "features": "features",
    "relation": "relations",
}


class Proposition(NamedTuple):
    """A verb's token and lemma, and the token and gold role of each of its arguments."""

    verb: int
    lemma: str
    roles: list[tuple[int, str]]


def moved(propositions: list[Proposition], places: dict[int, int]) -> list[Proposition]:
    """The propositions with each argument on the word that has taken its place."""

    def place(token: int) -> int:
        while token in places:
            token = places[token]
        return token

    return [
        proposition._replace(roles=[(place(t), role) for t, role in proposition.roles])
        for proposition in propositions
    ]


def retokenised(propositions: list[Proposition], old: Sentence, new: Sentence) -> list[Proposition]:
    """The propositions on another tokenisation of the same text, by each word's first character."""
    old_starts, new_starts = (
        list(accumulate((len("".join(word.split())) for word in each.words), initial=0))[:-1]
        for each in (old, new)
    )
    place = [bisect_right(new_starts, start) - 1 for start in old_starts]
    return [
        Proposition(place[verb], new.lemma(place[verb]), [(place[t], role) for t, role in roles])
        for verb, _, roles in propositions
    ]


class Assembly:
    """Gathers sentences into the columns of a `Corpus`."""

    def __init__(self, verb_tags: tuple[str, ...]) -> None:
        self.verb_tags = verb_tags
        self.tokens: dict[str, list[str]] = {name: [] for name in _TOKEN_COLUMNS}
        self.heads: list[int] = []
        self.spaces: list[bool] = []
        self.sentences: list[tuple[str, int, int, str]] = []
        self.predicates: list[tuple[int, int, str, bool]] = []
        self.links: list[tuple[int, int, str]] = []
        self.missed: list[tuple[str, str]] = []
        self.other_tags: Counter[str] = Counter()

    def given_propositions(self, sentence: Sentence) -> list[Proposition]:
        """The marked predicates that are verbs. The others are counted by their tag."""
        propositions = []
        for token, lemma, arguments in sentence.predicates:
            if self._is_verb(sentence, token):
                propositions.append(
                    Proposition(token, lemma, [(a.token, a.role) for a in arguments])
                )
            else:
                self.other_tags[_tag(sentence, token)] += 1
        return propositions

    def found_propositions(
        self, sentence: Sentence, rules: RuleTable, gold: list[Proposition]
    ) -> list[Proposition]:
        """Every verb with what the rules find. `gold` only labels that, and shows the misses."""
        raise_light_verbs(sentence)
        share_passives(sentence)
        finder = Finder(sentence, rules)
        unmatched: dict[int, tuple[str, dict[int, str]]] = {}
        for verb, lemma, labelled in gold:
            unmatched.setdefault(verb, (lemma, {}))[1].update(labelled)
        propositions = []
        for verb in range(len(sentence.words)):
            if self._is_verb(sentence, verb) and finder.is_predicate(verb):
                lemma, roles = unmatched.get(verb, (sentence.lemma(verb), {}))
                otherwise = NOT_AN_ARGUMENT if roles else UNLABELLED
                tokens = sorted(finder.arguments(verb))
                limits.check_limit(
                    "arguments of a predicate", len(tokens), limits.PREDICATE_ARGUMENTS
                )
                propositions.append(
                    Proposition(verb, lemma, [(t, roles.pop(t, otherwise)) for t in tokens])
                )
        self.missed += [(lemma, r) for lemma, roles in unmatched.values() for r in roles.values()]
        return propositions

    def add(
        self, file: str, number: int, sentence: Sentence, propositions: list[Proposition]
    ) -> None:
        start = len(self.heads)
        for verb, lemma, roles in propositions:
            self.links += [(len(self.predicates), start + token, role) for token, role in roles]
            passive = is_passive(sentence, verb)
            self.predicates.append((len(self.sentences), start + verb, lemma, passive))
        self.sentences.append((file, number, start, sentence.sent_id))
        self.heads += [ROOT if head == ROOT else start + head for head in sentence.heads]
        self.spaces += sentence.spaces or [True] * len(sentence.heads)
        for name, attribute in _TOKEN_COLUMNS.items():
            self.tokens[name] += getattr(sentence, attribute)

    def _is_verb(self, sentence: Sentence, token: int) -> bool:
        universal, tag = sentence.universal_tags[token], sentence.tags[token]
        if self.verb_tags:
            return universal.startswith(self.verb_tags) or tag.startswith(self.verb_tags)
        return tag.startswith(("V", "v")) if universal == "_" else universal == "VERB"

    def check(self, source: str, notes: list[str], found: bool) -> None:
        """Refuse a corpus with nothing to learn from, and note the predicates that are left out."""
        if not self.predicates and (found or self.other_tags):
            pairs = zip(self.tokens["universal_tag"], self.tokens["tag"], strict=True)
            tags = self.other_tags or Counter(tag if u == "_" else u for u, tag in pairs)
            problem = f"no {'predicate' if self.other_tags else 'word'} is a verb; their tags are"
            advice = "Name the tags of verbs with --verb-tags."
            seen = " ".join(tag for tag, _ in tags.most_common())
            raise SrllibError(problem, file=source, value=seen, advice=advice)
        if not self.links:
            advice = "Check its trees and the rules." if found else "Try --arguments find."
            advice = " ".join([*notes, advice])
            raise SrllibError("no verb has an argument", file=source, advice=advice)
        if self.other_tags:
            counts = self.other_tags.most_common()
            kinds = ", ".join(f"{n:,} {'untagged' if t == '_' else t}" for t, n in counts[:3])
            verbs = self.verb_tags or ["V" if self.tokens["universal_tag"][0] == "_" else "VERB"]
            notes.append(
                f"Left out {self.other_tags.total():,} predicate(s) that are not tagged as verbs "
                f"({kinds}{', …' if counts[3:] else ''}). "
                f"--verb-tags {','.join([*verbs, *(tag for tag, _ in counts[:3])])} includes these."
            )

    def tables(self) -> dict[str, pd.DataFrame]:
        numbers: dict[str, Any] = {
            "head": np.array(self.heads),
            "space_after": np.array(self.spaces),
        }
        tables = {
            "sentences": pd.DataFrame(
                self.sentences, columns=["file", "number", "start", "sent_id"]
            ),
            "tokens": pd.DataFrame({**self.tokens, **numbers}),
            "predicates": pd.DataFrame(
                self.predicates, columns=["sentence", "token", "lemma", "passive"]
            ),
            "links": pd.DataFrame(self.links, columns=["predicate", "token", "gold"]),
        }
        # Scores group by the annotators' lemmas, so a labelled corpus keeps those.
        if not self.missed and (tables["links"]["gold"] == UNLABELLED).all():
            tables["predicates"]["lemma"] = whole_names(tables["predicates"], tables["tokens"])
        return {name: with_categories(table) for name, table in tables.items()}


def _tag(sentence: Sentence, token: int) -> str:
    universal = sentence.universal_tags[token]
    return sentence.tags[token] if universal == "_" else universal
