"""Finding FrameNet's lexical units in parsed text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from srlextras.full.atoms import Text
from srllib.corpus.splits import Inventory

LONGEST_GAP = 8
_PIECE = re.compile(r"n't|'s|\w+?(?=n't)|\w+|\S")


class UnitIndex:
    """Units by the phrases that spell them. `units[n]` is (frame, lexical unit).

    `spellings` holds the further (phrase, unit's number) pairs that training showed.
    """

    def __init__(self, inventory: Inventory, spellings: Sequence[Sequence[str | int]]) -> None:
        # A frame with no unit gets a nameless one, so that it can still be chosen.
        self.units = [(f, lu) for f in inventory.roles for lu in inventory.units.get(f) or [""]]
        self.number = {unit: n for n, unit in enumerate(self.units)}
        self.spellings = [(f"{phrase}", int(n)) for phrase, n in spellings]
        self.by_name: dict[str, list[int]] = defaultdict(list)
        self.by_phrase: dict[str, list[int]] = defaultdict(list)
        for n, (_, lu) in enumerate(self.units):
            self.by_name[lu].append(n)
        listed = [(spelling(lu), n) for n, (_, lu) in enumerate(self.units)]
        for phrase, n in listed + self.spellings:
            if n not in self.by_phrase[phrase]:
                self.by_phrase[phrase].append(n)
        self.by_phrase.pop("", None)
        words = [phrase.split() for phrase in self.by_phrase]
        self._prefixes = {" ".join(own[:n]) for own in words for n in range(1, len(own))}

    def matches(self, text: Text, sentence: int) -> Iterator[tuple[int, ...]]:
        """Every run of tokens that spells a phrase, and every verb with its parted particle."""
        first, last = text.tokens.first[sentence : sentence + 2].tolist()
        forms = [
            dict.fromkeys([text.string("lemma", token), text.string("word", token)])
            for token in range(first, last)
        ]
        heads = (text.tokens.head[first:last] - first).tolist()
        for start in range(len(forms)):
            growing: list[tuple[tuple[int, ...], str]] = [((start,), form) for form in forms[start]]
            for tokens, phrase in growing:
                if phrase in self.by_phrase:
                    yield tuple(first + token for token in tokens)
                if phrase in self._prefixes:
                    near = range(tokens[-1] + 1, min(len(forms), tokens[-1] + LONGEST_GAP))
                    for token in near:
                        if token == near[0] or heads[token] == start:
                            growing += [((*tokens, token), f"{phrase} {f}") for f in forms[token]]

    def lookup(self, text: Text, tokens: Sequence[int]) -> tuple[str, list[int]]:
        """The phrase of some tokens, and the units that their lemmas or words spell."""
        lemmas = [text.string("lemma", token) for token in tokens]
        words = [text.string("word", token) for token in tokens]
        phrase = " ".join(lemmas)
        units = self.by_phrase.get(phrase, [])
        if words != lemmas:
            others = words, [*lemmas[:1], *words[1:]], [*words[:-1], *lemmas[-1:]]
            more = [n for forms in others for n in self.by_phrase.get(" ".join(forms), [])]
            units = list(dict.fromkeys(units + more))
        return phrase, units


def spelling(lu: str) -> str:
    """ "give up" for "give up.v". FrameNet puts glosses and optional words in brackets."""
    name = re.sub(r"\(+[^)]*\)+|\[[^]]*\]|_", " ", lu.rpartition(".")[0] or lu)
    return " ".join(_PIECE.findall(name.lower()))
