"""Lists whose items have verbs, as a sentence for each item."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise

from srlextras.full.syntax import Tokens

# A bullet or "2." opens a line or follows a colon or semicolon. "(b)" may stand anywhere.
MARKER = re.compile(
    r"(?:(?:^|(?<=[:;\f\r]))[ \t]*(?:[-–*•·▪●]|\d\d?\.|[a-z]\.)"
    r"|(?<!\S)(?:•|\(?(?:\d\d?|[a-zA-Z]|[ivx]{2,4})\)))(?!\S)",
    re.MULTILINE,
)
LONGEST_LEAD_IN = 60

_JOINTS = (",", ";", ":", ".", "and", "or", "-", "–", "—")
_OPEN_ENDS = {"to", "not", "n't", "never", "by", "from", "for", "of", "has", "have", "had"}
_OPEN_ENDS |= {"shall", "must", "will", "may", "should", "can", "could", "would", "please"}


def list_readings(
    tokens: Tokens, text: str, plain: dict[int, str], lemmas: dict[str, str]
) -> dict[int, list[dict[int, str]]]:
    """What to parse in place of each sentence of a list. `plain` has the tokens' spellings."""
    first, tags = tokens.first.tolist(), tokens.strings["tag"]

    def spelt(part: range) -> dict[int, str]:
        reading = {token: plain[token] for token in part if token in plain}
        while reading and next(reversed(reading.values())).lower() in _JOINTS:
            reading.popitem()
        return reading

    readings: dict[int, list[dict[int, str]]] = {}
    for parts in _lists(tokens, text):
        lead_in, *items = map(spelt, parts)
        if not lead_in or len(items) < 2 or not all(items):
            continue
        openers = {next(iter(item)): next(iter(item.values())).lower() for item in items}
        verbs = [word for t, word in openers.items() if word in lemmas or tags[t][:2] == "VB"]
        last_words = [word.lower() for word in lead_in.values() if not word.endswith("ly")][-1:]
        is_open = not _OPEN_ENDS.isdisjoint(last_words)
        if len(verbs) < (1 if is_open else len(items) / 2):
            continue
        # "The charity:" is the subject of "built", but "Tasks:" is not that of "build".
        is_subject = not any(tags[token][:2] == "VB" and token < parts[0][-2] for token in lead_in)
        is_subject &= all(lemmas.get(word) != word and word[-3:] != "ing" for word in verbs)
        stop = {parts[-1][-1]: "."} if plain.get(parts[-1][-1]) == "." else {}
        if is_open or is_subject:
            lead_in = dict(list(lead_in.items())[-LONGEST_LEAD_IN:])
            items = [lead_in | item | {t: openers[t] for t in [min(item)]} | stop for item in items]
        else:
            items = [lead_in, *items]
        opening, closing = (bisect_right(first, t) - 1 for t in (parts[0][0], parts[-1][-1]))
        readings |= {sentence: [] for sentence in range(opening, closing + 1)}
        readings[opening] = items
    return readings


def _lists(tokens: Tokens, text: str) -> Iterator[list[range]]:
    """The tokens of each list's lead-in and items. No item outlasts its sentence."""
    starts, first = tokens.start.tolist(), tokens.first.tolist()
    markers = [[bisect_left(starts, at) for at in found.span()] for found in MARKER.finditer(text)]
    parts: list[range] = []
    for (marker, after), (following, _) in pairwise([*markers, [len(starts)] * 2]):
        if not 0 < marker < after < following or "\f" in text[starts[marker - 1] : starts[after]]:
            yield from filter(None, [parts])
            parts = []
            continue
        parts = parts or [range(first[bisect_right(first, marker - 1) - 1], marker)]
        end = first[bisect_right(first, after)]
        parts.append(range(after, min(end, following)))
        if end < following or following == len(starts):
            yield parts
            parts = []
