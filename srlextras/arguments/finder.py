"""Applying a table of rules to a dependency tree. `rules/ud.txt` explains the tables."""

import functools
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from srlextras.arguments.languages import with_words
from srlextras.rules import Condition, Grammar, Rule
from srllib.core.errors import SrllibError, check_choice
from srllib.corpus.sentences import ROOT, Sentence
from srllib.corpus.voice import is_passive

SHIPPED = ("ud", "penn", "any")
LINKS = ("self", "dependent", "head", "inherited")
PROPERTIES = ("relation", "tag", "upos", "lemma", "feature", "has", "marker", "voice")
CONDITIONS = (
    *("link", "side", "slot"),
    *(f"{owner}{name}" for owner in ("", "verb.", "head.") for name in PROPERTIES),
)
GRAMMAR = Grammar(
    Path(__file__).with_name("rules"), CONDITIONS, "link=dependent relation=nsubj -> subject"
)


class RuleTable:
    """Rules in their order. A set of rules is an integer, in which bit n stands for rule n."""

    def __init__(self, rules: list[Rule]) -> None:
        self.rules = rules = with_words(rules, None)
        self.conditions: dict[str, list[tuple[int, Condition]]] = {}
        for number, rule in enumerate(rules):
            # A rule is about arguments, unless it says that it is about the verb itself.
            implied = [] if rule.patterns("link") else [Condition("link", ["self"], negated=True)]
            for condition in [*rule.conditions, *implied]:
                self.conditions.setdefault(condition.name, []).append((1 << number, condition))
        self.allowing = functools.lru_cache(100_000)(self._allowing)

    def _allowing(self, name: str, values: tuple[str, ...]) -> int:
        """The rules that have no objection to these values of a property."""
        conditions = self.conditions.get(name, [])
        return ~sum({bit for bit, condition in conditions if not condition.holds(*values)})


def own_rules(lines: Iterable[tuple[int, str]], file: str) -> list[Rule]:
    """The rules in the numbered lines of a user's file."""
    rules = GRAMMAR.parse(lines, GRAMMAR.shipped, file)
    if not rules:
        advice = f"Write one, or choose a shipped table: {', '.join(SHIPPED)}."
        raise SrllibError("the file has no rule", file=file, advice=advice)
    for rule in rules:
        try:
            for link in (p for c in rule.conditions if c.name == "link" for p in c.patterns):
                check_choice("link", link, LINKS)
        except SrllibError as error:
            raise error.at(file, rule.line) from None
    return rules


class Finder:
    """The arguments of one sentence's verbs, by its syntax alone."""

    def __init__(self, sentence: Sentence, table: RuleTable) -> None:
        self.sentence, self.table = sentence, table
        self.children: dict[int, list[int]] = defaultdict(list)
        for token, head in enumerate(sentence.heads):
            self.children[head].append(token)
        self._slots: dict[int, dict[int, str]] = {ROOT: {}}
        self._allowed: dict[tuple[str, int], int] = {}

    def is_predicate(self, verb: int) -> bool:
        """False for a verb that a `link=self` rule leaves out, such as an auxiliary."""
        rules = self._about_verb(verb) & self._about("", verb) & self._link("self")
        return not rules or self.table.rules[_first(rules)].outcomes != ["no"]

    def arguments(self, verb: int) -> dict[int, str]:
        """The token of each argument, and the slot that it fills, such as "subject"."""
        unsolved, token = [], verb
        while token not in self._slots:  # a verb may inherit from any word above it
            unsolved.append(token)
            token = self.sentence.heads[token]
        for token in reversed(unsolved):
            self._slots[token] = self._fill_slots(token)
        return {token: slot for token, slot in self._slots[verb].items() if slot != "pass_on"}

    def _fill_slots(self, verb: int) -> dict[int, str]:
        head = self.sentence.heads[verb]
        candidates = [(child, "dependent", "-") for child in self.children[verb]]
        if head != ROOT:
            candidates.append((head, "head", "-"))
            candidates += [(t, "inherited", s) for t, s in self._slots[head].items() if t != verb]
        matches, verb_rules = [], self._about_verb(verb)
        for token, link, slot in candidates:
            rules = verb_rules & self._link(link) & self.table.allowing("slot", (slot,))
            rules &= self.table.allowing("side", ("left" if token < verb else "right",))
            if rules := rules and rules & self._about("", token):
                matches.append((link != "dependent", _first(rules), abs(token - verb), token))
        filled: dict[int, str] = {}
        for is_borrowed, rule, _, token in sorted(matches):
            taken = set(filled.values()) - {"other"} if is_borrowed else set()
            slot = next(
                (slot for slot in self.table.rules[rule].outcomes if slot not in taken), "no"
            )
            if slot != "no":
                filled[token] = slot
        return filled

    def _link(self, link: str) -> int:
        return self.table.allowing("link", (link,))

    def _about_verb(self, verb: int) -> int:
        return self._about("verb.", verb) & self._about("head.", self.sentence.heads[verb])

    def _about(self, owner: str, token: int) -> int:
        """The rules whose conditions on one of their three words are met by this token."""
        if (owner, token) not in self._allowed:
            rules = (1 << len(self.table.rules)) - 1
            for name in PROPERTIES:
                if owner + name in self.table.conditions:
                    rules &= self.table.allowing(owner + name, self._values(name, token))
            self._allowed[owner, token] = rules
        return self._allowed[owner, token]

    def _values(self, name: str, token: int) -> tuple[str, ...]:
        sentence, relations = self.sentence, self.sentence.relations
        if token == ROOT:
            return ()
        match name:
            case "relation":
                return (relations[token],)
            case "tag":
                return (sentence.tags[token],)
            case "upos":
                return (sentence.universal_tags[token],)
            case "lemma":
                return (sentence.lemma(token),)
            case "feature":
                return tuple(sentence.features[token].split("|"))
            case "has":
                kinds = {(relations[c], sentence.universal_tags[c]) for c in self.children[token]}
                return tuple(sorted(name for kind in kinds for name in (kind[0], "/".join(kind))))
            case "marker":
                markers = (c for c in self.children[token] if relations[c] in ("case", "mark"))
                return tuple(map(sentence.lemma, markers)) or ("-",)
        return ("passive" if is_passive(sentence, token) else "active",)


def _first(rules: int) -> int:
    """The number of the lowest bit that is set."""
    return (rules & -rules).bit_length() - 1
