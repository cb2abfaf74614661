"""A batch's sentences as one string, since a list's item has its subject in another sentence."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np

from srlextras.full.syntax import Tokens
from srllib.corpus.passage import Passage


class Page:
    """In `text`, a line end parts two sentences, and a form feed two documents."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
        joints = ["\n" if a.document == b.document else "\f" for a, b in pairwise(passages)]
        parts = [p.text + joint for p, joint in zip(passages, [*joints, "\f"], strict=False)]
        self.text = "".join(parts)
        self.starts = list(accumulate(map(len, parts), initial=0))

    def placed(self, tokens: Tokens) -> Tokens:
        """The sentences' tokens, with their offsets in `text`."""
        shifts = np.repeat(self.starts[:-1], np.diff(tokens.first))
        return replace(tokens, start=tokens.start + shifts, end=tokens.end + shifts)

    def sentence(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def clipped(self, start: int, end: int, head: int) -> tuple[str, int, int]:
        """What lies between two offsets in the sentence of a third, with the user's own offsets."""
        sentence = self.sentence(head)
        passage, shift = self.passages[sentence], self.starts[sentence]
        start, end = max(int(start) - shift, 0), min(int(end) - shift, len(passage.text))
        return passage.text[start:end], passage.start + start, passage.start + end
