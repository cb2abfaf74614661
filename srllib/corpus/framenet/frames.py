"""Sentences with frames and their elements. Offsets count characters, with the end exclusive.

None means "not given": a tagger predicts it. `extra` keeps the keys that srllib doesn't know.
"""

from dataclasses import dataclass, field
from typing import Any

Span = tuple[int, int]


@dataclass(slots=True)
class Element:
    start: int
    end: int
    role: str | None = None
    probability: float | None = None
    extra: dict[str, Any] = field(default_factory=dict)


@dataclass(slots=True)
class Frame:
    target: tuple[Span, ...]
    name: str | None = None
    lu: str | None = None
    elements: list[Element] | None = None
    probability: float | None = None
    extra: dict[str, Any] = field(default_factory=dict)


@dataclass(slots=True)
class FrameSentence:
    """`tokens` holds the spans of a text that is already tokenised, and is not saved."""

    text: str
    frames: list[Frame] | None = None
    tree: str | None = None
    extra: dict[str, Any] = field(default_factory=dict)
    tokens: tuple[Span, ...] | None = None
