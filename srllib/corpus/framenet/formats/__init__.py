"""The formats in which annotators keep frames, apart from our own JSON Lines.

A reader takes numbered lines. For each sentence it yields a line number and a function that
builds the sentence, so that a bad one can be left out and the rest read.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from srllib.corpus.framenet.frames import FrameSentence

Lines = Iterable[tuple[int, str]]
Builders = Iterator[tuple[int, Callable[[], FrameSentence]]]


def blocks(lines: Lines) -> Iterator[list[tuple[int, str]]]:
    """The runs of lines between blank ones."""
    runs = groupby(lines, lambda line: bool(line[1].strip()))
    return (list(run) for is_filled, run in runs if is_filled)
