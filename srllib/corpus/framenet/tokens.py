"""Treebank tokens with character offsets, and the leaves of a given tree laid over its text."""

import re
import unicodedata

from srllib.core.errors import SrllibError
from srllib.corpus.framenet.frames import Span
from srllib.corpus.trees import Tree

_CLITIC = r"(?:n['’]t|['’](?:s|re|ve|ll|d|m))\b"
_TOKEN = re.compile(
    rf"""
      {_CLITIC} | `` | '' | -{{2,}} | \.{{2,}}
    | \w+?(?=n['’]t\b)
    | \w[\w\u0300-\u036f]*                                   # a word,
      (?: (?: [-./&@] | (?<=\d)[,:](?=\d) | (?!{_CLITIC})['’] ) \w[\w\u0300-\u036f]* )*
      (?: \.(?!\.) (?=.*\w) | (?<=\.\w)\. )?                 # with an abbreviation's stop
    | \S
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)

_BRACKETS = {"(": "-LRB-", ")": "-RRB-", "[": "-LSB-", "]": "-RSB-", "{": "-LCB-", "}": "-RCB-"}
_MARKS = {"“": "``", "‘": "`", "”": "''", "’": "'", "—": "--", "–": "--", "£": "#", "€": "$"}
_QUOTES = ('"', "“", "”", "``", "''", "`", "'", "‘", "’")


def tokenize(text: str) -> list[Span]:
    return [match.span() for match in _TOKEN.finditer(text)]


def treebank_words(text: str, spans: list[Span]) -> list[str]:
    """The tokens as the Penn Treebank spells them: in ASCII, with its quotation marks."""
    words, quoting = [], False
    for start, end in spans:
        word = "".join(_MARKS.get(character, character) for character in text[start:end])
        if word == '"':
            word = "''" if quoting or end >= spans[-1][1] - 2 else "``"
        quoting = word in ("`", "``") or (quoting and word != "''")
        word = unicodedata.normalize("NFKD", word)
        word = "".join(character for character in word if "!" <= character <= "~")
        words.append(_BRACKETS.get(word, word) or "X")
    return words


def align_leaves(tree: Tree, text: str) -> list[Span]:
    """Where each leaf stands in `text`. An empty element (-NONE-) gets an empty span."""
    spans, position = [], 0
    for leaf in tree.leaves():
        word = leaf.word or ""
        if leaf.label == "-NONE-":
            spans.append((position, position))
            continue
        while text[position : position + 1].isspace():
            position += 1
        plain = re.sub(r"\\([/*])", r"\1", word)
        for bracket, name in _BRACKETS.items():
            plain = plain.replace(name, bracket)
        spellings = (word, plain, *(_QUOTES if word in _QUOTES else ()))
        found = next((s for s in spellings if text.startswith(s, position)), None)
        if found is None:
            advice = f"The text there reads {text[position : position + 20]!r}. Fix the tree."
            raise SrllibError("a word of the tree is not in the text", value=word, advice=advice)
        spans.append((position, position + len(found)))
        position += len(found)
    if rest := text[position:].strip():
        advice = "Give the tree of the whole text, or leave `tree` out."
        raise SrllibError("the tree ends before the text does", value=rest, advice=advice)
    return spans
