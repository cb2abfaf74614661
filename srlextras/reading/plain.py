"""Text as the models know it, with the way back to the characters that the user gave."""

import functools
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from typing import NamedTuple

from srllib.core.errors import require
from srllib.corpus.frames import Span

_INLINE = "a|b|i|u|em|strong|span|mark|font|small|big|sub|sup|code|cite|img"
_BLOCKS = r"p|br|hr|div|li|ul|ol|h\d|tr|td|th|table|blockquote|title|body|html"
_VERBS = "do does did is are was were has have had ca could wo would should must might need ai"
# The character just read follows such a verb. To search for the verbs first would be far slower.
_AFTER_VERB = "|".join(rf"(?<=\b{verb}.)" for verb in _VERBS.split())
_STAND_IN = r"(?!['’]t|(?-i: T))[^\w.-]{1,3}|ʼ|\\u2019|%27"


@functools.lru_cache(1000)
def _decoded(piece: str) -> str:
    return require("ftfy", "text").fix_text(piece, uncurl_quotes=False, fix_character_width=False)


# In order: what to find, and what takes the place of its group or, if it has none, of it all.
_REPAIRS: list[tuple[re.Pattern[str], str | Callable[[str], str]]] = [
    # HTML's entities, and UTF-8 that was read in another encoding.
    (re.compile(r"&(?:amp;)*#?\w+;|[^\x00-\x7f]{2,}|[\x80-\x9f]"), _decoded),
    (re.compile(r"[\xad\u200b\u2060\ufeff]+"), ""),
    (re.compile(rf"(?i)</?(?:{_INLINE})(?:\s[^<>]{{0,500}}=[^<>]{{0,500}})?>|\[/?[biu]\]"), ""),
    (re.compile(rf"(?i)</?(?:{_BLOCKS})(?:\s[^<>]{{0,500}})?/?>"), "\n"),
    # Markdown's links and emphasis.
    (re.compile(r"\[(?=[^][]{1,200}\]\(http)|\]\(http[^\s)]{1,500}\)"), ""),
    (re.compile(r"[*_](?:(?<![\w*@#/].)[*_]{0,2}(?=[^\W_])|(?<=[^\s*_].)[*_]{0,2}(?![\w*]))"), ""),
    # Whatever stands for an apostrophe.
    (re.compile(r"(?i)[´`ʼ‘′‛＇](?<=\w.)(?=(?:s|d|m|ll|re|ve)\b)"), "'"),
    (re.compile(rf"[nN](?=[\Wʼ])(?i:(?:{_AFTER_VERB})({_STAND_IN})t\b)"), "'"),
    (re.compile(rf"['’](?i:(?:{_AFTER_VERB})nt\b)"), "n't"),
]


class Plain(NamedTuple):
    """Character i of `text` stands for the given ones from `starts[i]` up to `ends[i]`."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    def as_given(self, start: int, end: int) -> Span:
        return self.starts[start], self.ends[end - 1]

    def covering(self, start: int, end: int) -> Span:
        """What stands for some given characters. It is empty if they were only markup."""
        return bisect_right(self.ends, start), bisect_left(self.starts, end)

    def tokens(self, given: Sequence[Span] | None) -> tuple[Span, ...] | None:
        spans = (self.covering(*span) for span in given or ())
        return None if given is None else tuple(s for s in spans if self.text[slice(*s)].strip())


def plain_text(text: str) -> Plain:
    """The text with no markup, entity or broken encoding, and with ordinary apostrophes."""
    plain = Plain(text, range(len(text)), range(1, len(text) + 1))
    for pattern, repair in _REPAIRS:
        if pattern.search(plain.text):
            plain = _repaired(plain, pattern, repair)
    return plain


def _repaired(old: Plain, pattern: re.Pattern[str], repair: str | Callable[[str], str]) -> Plain:
    pieces, starts, ends, done = [], list[int](), list[int](), 0
    for found in pattern.finditer(old.text):
        start, end = found.span(pattern.groups)
        new = repair if isinstance(repair, str) else repair(found[0])
        pieces += [old.text[done:start], new]
        is_in_step = len(new) == end - start
        starts += old.starts[done : end if is_in_step else start]
        ends += old.ends[done : end if is_in_step else start]
        if not is_in_step:
            starts += [old.starts[start]] * len(new)
            ends += [old.ends[end - 1]] * len(new)
        done = end
    text = "".join([*pieces, old.text[done:]])
    return Plain(text, [*starts, *old.starts[done:]], [*ends, *old.ends[done:]])
