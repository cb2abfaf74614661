"""Rules for where FrameNet's annotation is a poor guide to what a reader expects.

Its documents leave a third of the lexicon's words unmarked, and mark parts of names. Its
elements end inside quotation marks, and a stranded preposition is one.
"""

from collections.abc import Sequence
from typing import NamedTuple

from srlextras.full.atoms import Text

# These often only support a noun ("take a walk"), so the finder judges them alone.
LIGHT_VERBS = {"be", "have", "do", "make", "take", "give", "get", "go", "come", "put", "hold"}
_CLOSING = {"“": "”", "‘": "’", "(": ")", "[": "]", "«": "»", '"': '"'}
_MARKS = {*_CLOSING, *_CLOSING.values()}


class Found(NamedTuple):
    """An element, from token `start` up to token `end`."""

    start: int
    end: int
    role: str
    chance: float


def is_name(text: Text, token: int) -> bool:
    """Is this the head of a proper noun with no article, like "Mr Winter" but not "on Monday"?"""
    if text.string("tag", token) != "NNP" or not text.tokens.is_capitalised[token]:
        return False
    relation, previous = text.string("relation", token), text.links["previous"][token]
    is_surname = (
        previous >= 0
        and text.string("tag", previous) == "NNP"
        and text.trees.head[previous] == token
    )
    stands_alone = relation != "compound" and text.links["determiner"][token] < 0
    return stands_alone and (is_surname or relation in ("nsubj", "nsubjpass", "dobj", "dative"))


def is_plain_verb(text: Text, token: int) -> bool:
    """Is this a full verb that heads a clause?"""
    return (
        text.string("tag", token).startswith("VB")
        and text.string("lemma", token) not in LIGHT_VERBS
        and text.string("relation", token) not in ("aux", "auxpass", "amod", "compound", "prep")
    )


def tidied(text: Text, head: int, elements: Sequence[Found]) -> list[Found]:
    """The elements of the target `head`, with no bare preposition and no half of a quotation."""
    stranded = [e for e in elements if _is_stranded(text, head, e)]
    kept = [e for e in elements if e not in stranded]
    if stranded and all(e.role != stranded[0].role for e in kept):
        # In "the keys were searched for", the preposition's role is that of the keys.
        is_relative = text.string("relation", head) == "relcl"
        is_passive = text.columns["voice"][head] > 0
        moved = text.links["parent" if is_relative else "subject"][head]
        for i, e in enumerate(kept):
            if (is_relative or is_passive) and e.start <= moved < e.end:
                kept[i] = e._replace(
                    role=stranded[0].role, chance=min(e.chance, stranded[0].chance)
                )
    for i, e in enumerate(kept):
        low = kept[i - 1].end if i else text.trees.low[head]
        high = kept[i + 1].start if i + 1 < len(kept) else text.trees.high[head]
        kept[i] = _closed(text, e, low, high)
    return kept


def _is_stranded(text: Text, head: int, element: Found) -> bool:
    token = element.start
    is_bare = element.end == token + 1 == text.trees.right[token] and token != head
    return is_bare and text.string("relation", token) == "prep"


def _closed(text: Text, element: Found, low: int, high: int) -> Found:
    """The element, with the other half of a pair of marks if that is beside it and free."""
    start, end = element[:2]
    words = [text.string("word", token) for token in range(start, end)]
    if _MARKS.isdisjoint(words):
        return element
    for opening, closing in _CLOSING.items():
        excess = words.count(opening) - words.count(closing)
        if not (words.count(opening) % 2 if opening == closing else excess):
            continue
        # A comma or a stop may stand before the closing mark.
        after = end + bool(end < high and text.trees.is_mark[end])
        if excess >= 0 and after < high and text.string("word", after) == closing:
            end = after + 1
        elif excess <= 0 and start > low and text.string("word", start - 1) == opening:
            start -= 1
    return element._replace(start=start, end=end)
