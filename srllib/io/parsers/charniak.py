"""Trees from the first stage of Charniak's parser, cached a sentence at a time."""

import re
import sys
import unicodedata
from collections.abc import Sequence

from srllib.core.cache import cached_each, source_checksum
from srllib.core.errors import SrllibError, require
from srllib.corpus.frames import Span
from srllib.corpus.trees import BRACKETS
from srllib.io.downloads import nltk_package
from srllib.io.parsers import charniak_worker

LONGEST_SENTENCE = 398  # the parser's own limit, in tokens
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
_MARKS = {"“": "``", "‘": "`", "”": "''", "’": "'", "—": "--", "–": "--", "£": "#", "€": "$"}


def charniak_trees(
    sentences: Sequence[Sequence[str]],
    overparsing: int,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> list[str]:
    """A bracketed tree for each list of ASCII tokens, or "" where parsing fails."""
    lines = [" ".join(tokens) for tokens in sentences if 0 < len(tokens) <= LONGEST_SENTENCE]
    trees = cached_each(
        "charniak",
        [overparsing, source_checksum(charniak_worker.__file__)],
        lines,
        _parse_batch,
        (overparsing,),
        batch=5,  # few, so that no core idles long at the end
        jobs=jobs,
        scheduler=scheduler,
        threads=True,
    )
    found = dict(zip(lines, trees, strict=True))
    return [found.get(" ".join(tokens), b"").decode() for tokens in sentences]


def _parse_batch(lines: list[str], overparsing: int) -> list[bytes]:
    require("bllipparser", "charniak")
    model = nltk_package("models/bllip_wsj_no_aux") / "parser"
    # -P keeps the script's neighbours from shadowing other modules.
    command = (sys.executable, "-P", charniak_worker.__file__, str(model), str(overparsing))
    try:
        return charniak_worker.ask(command, lines)
    except ChildProcessError as error:
        advice = "Check the parser's model and the free memory, then run again to resume."
        raise SrllibError(str(error), file=model, advice=advice) from None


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
        words.append(BRACKETS.get(word, word) or "X")
    return words
