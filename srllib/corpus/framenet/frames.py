"""Sentences with frames and their elements. Offsets count characters, with the end exclusive.

None means "not given": a tagger predicts it. `extra` keeps the keys that srllib doesn't know.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

Span = tuple[int, int]
# An annotation set of FrameNet: frame, lexical unit, whether it is annotated, and labelled spans.
AnnotationSet = tuple[str, str, bool, list[tuple[str, int, int]]]
# The label of a piece of a target.
TARGET = ""


@dataclass(slots=True)
class Element:
    start: int
    end: int
    role: str | None = None
    probability: float | None = None
    extra: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.role = self.role and self.role.strip()


@dataclass(slots=True)
class Frame:
    target: tuple[Span, ...]
    name: str | None = None
    lu: str | None = None
    elements: list[Element] | None = None
    probability: float | None = None
    extra: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.name = self.name and self.name.strip()


@dataclass(slots=True)
class FrameSentence:
    """`tokens` holds the spans of a text that is already tokenised, and is not saved."""

    text: str
    frames: list[Frame] | None = None
    tree: str | None = None
    extra: dict[str, Any] = field(default_factory=dict)
    tokens: tuple[Span, ...] | None = None


def sentence_from_sets(
    text: str, identifier: str | None, sets: Iterable[AnnotationSet]
) -> FrameSentence:
    frames, unannotated = [], []
    for name, lu, is_annotated, labels in sets:
        spans = sorted((start, end, role) for role, start, end in labels)
        # FrameNet has a few pieces of targets beyond the end of their text.
        target = tuple(span[:2] for span in spans if span[2] == TARGET and span[0] < len(text))
        if is_annotated:
            elements = [Element(*span) for span in spans if span[2] != TARGET]
            frames.append(Frame(target, name, lu, elements))
        else:
            unannotated.append(list(map(list, target)))
    extra = {"id": identifier, "unannotated": unannotated}
    return FrameSentence(text, frames, extra={key: value for key, value in extra.items() if value})
