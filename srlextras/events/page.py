"""A batch's sentences as the models read them, and the way back to the user's own characters."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np

from srlextras.events.words import WORDS
from srlextras.full.syntax import Tokens
from srlextras.reading.plain import plain_text
from srllib.corpus.frames import FrameSentence
from srllib.corpus.passage import Passage

# A word with its contraction, but no part of an address, a hashtag or an initialism.
_WORD = re.compile(r"(?<![\w@#/])(?<!\w\.)(?!https?:|RT @)[^\W\d_]+(?:['’][^\W\d_]+)?(?!\w|\.\w)")
# Capitals that are no acronym: three words in a row, a contraction, or a long inflected word.
_STRESSED = re.compile(r"\b(?:[A-Z'’]+(?: [A-Z'’]+){2,}|[A-Z]+N['’]?T|[A-Z]{3,}(?:ED|ING))\b")


class Page:
    """`text` joins the sentences, since a list's item has its subject in another sentence.

    There a line end parts two sentences, and a form feed two documents. A sentence that isn't
    English is empty.
    """

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
        self.plain = [plain_text("" if each.is_foreign else each.text) for each in passages]
        self.sentences = [
            FrameSentence(_in_plain_case(plain.text), tokens=plain.tokens(passage.tokens))
            for passage, plain in zip(passages, self.plain, strict=True)
        ]
        joints = ["\n" if a.document == b.document else "\f" for a, b in pairwise(passages)]
        parts = [s.text + joint for s, joint in zip(self.sentences, [*joints, "\f"], strict=False)]
        self.text = "".join(parts)
        self.starts = list(accumulate(map(len, parts), initial=0))

    def placed(self, tokens: Tokens) -> Tokens:
        """The tokens of `sentences`, with their offsets in `text`."""
        shifts = np.repeat(self.starts[:-1], np.diff(tokens.first))
        return replace(tokens, start=tokens.start + shifts, end=tokens.end + shifts)

    def as_given(self, tokens: Tokens) -> Tokens:
        """The tokens of `sentences`, with their offsets in the passages."""
        starts, ends = tokens.start.copy(), tokens.end.copy()
        for plain, (first, after) in zip(self.plain, pairwise(tokens.first), strict=True):
            for token in range(first, after):
                starts[token], ends[token] = plain.as_given(starts[token], ends[token])
        return replace(tokens, start=starts, end=ends)

    def offset(self, sentence: int, given: int) -> int:
        """Where a passage's character stands in `text`."""
        return self.starts[sentence] + self.plain[sentence].covering(given, given)[0]

    def sentence(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def clipped(self, start: int, end: int, head: int) -> tuple[str, int, int]:
        """What lies between two offsets in the sentence of a third, as the user gave it."""
        sentence = self.sentence(head)
        passage, plain, shift = self.passages[sentence], self.plain[sentence], self.starts[sentence]
        start, end = plain.as_given(max(start - shift, 0), min(end - shift, len(plain.text)))
        return passage.text[start:end], passage.start + start, passage.start + end


def _in_plain_case(sentence: str) -> str:
    """With a headline's capitals, and those of shouting or stress, in lower case."""
    words = [word for word in _WORD.findall(sentence) if word not in WORDS["small words"]]
    is_title = len(words) > 1 and all(word[0].isupper() for word in words)
    if not is_title and not any(word.isupper() and word != "I" for word in words):
        return sentence
    is_shouted = is_title and all(map(str.isupper, words))

    def lowered(found: re.Match[str]) -> str:
        word = found[0]
        # Among words with one capital, a word with more is an acronym.
        is_plain = is_shouted or word.lower() in WORDS["stressed"]
        is_plain = is_plain or (is_title and word[1:] == word[1:].lower())
        is_plain = is_plain and word != "I" and len(word.lower()) == len(word)
        return word.lower() if is_plain else word

    plain = _STRESSED.sub(lambda found: found[0].lower(), _WORD.sub(lowered, sentence))
    first = next(at for at, character in enumerate(sentence) if character.isalpha())
    return sentence[: first + 1] + plain[first + 1 :]
