"""Senseval's answer lines."""

from collections.abc import Iterator

from srllib.corpus.frames import FrameSentence


def senseval_lines(sentence: FrameSentence, number: int) -> Iterator[str]:
    """A line for each frame: its name and ID, then each role with its inclusive offsets."""
    for frame in sentence.frames or []:
        identifier = frame.extra.get("id", sentence.extra.get("id", number))
        answers = [f"{e.role} ({e.start},{e.end - 1})" for e in frame.elements or [] if e.role]
        yield " ".join([f"{frame.name}.{identifier}", *answers]) + "\n"
