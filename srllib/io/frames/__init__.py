"""FrameNet's releases and their XML."""

from collections.abc import Callable, Iterator

from srllib.corpus.frames import FrameSentence

# For each sentence, its line and a function that builds it, so that a bad one can be left out.
Builders = Iterator[tuple[int, Callable[[], FrameSentence]]]
