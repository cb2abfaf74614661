"""A stretch of the user's text, and where it came from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from srllib.corpus.frames import FrameSentence, Span

# The spaCy pipeline that parses passages, unless another is named.
DEFAULT_PIPELINE = "en_core_web_sm"


@dataclass(slots=True)
class Passage:
    """A paragraph or, once `is_sentence`, a sentence.

    `document` counts rows, JSON lines, CoNLL-U sentences and files of prose from 0. `start` is the
    passage's offset in its cell or file, and `tokens` are offsets in the passage, where the user
    has tokenised it. `columns` are the user's own, the whole text under `text_column` included.
    `given` is the line of JSON that it was read from, with any frames. A sentence `is_foreign` if
    an English pipeline is to read it, and it is in another language.
    """

    text: str
    start: int = 0
    is_sentence: bool = False
    tokens: Sequence[Span] | None = None
    given: FrameSentence | None = None
    document: int = 0
    columns: dict[str, Any] = field(default_factory=dict)
    text_column: str | None = None
    file: str = ""
    is_foreign: bool = False

    def cost(self) -> int:
        """Its characters, with a little for being a passage at all and for the row it holds."""
        held = sum(len(value) for value in self.columns.values() if isinstance(value, str | bytes))
        return len(self.text) + 20 + held // 1000
