"""Applying a table of rules to a dependency tree."""

from collections import defaultdict

from srllib.corpus.propbank.arguments.rule_table import PROPERTIES, RuleTable
from srllib.corpus.propbank.sentences import ROOT, Sentence
from srllib.corpus.propbank.voice import is_passive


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
        return not rules or self.table.rules[_first(rules)].slots != ["no"]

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
            slot = next((slot for slot in self.table.rules[rule].slots if slot not in taken), "no")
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
