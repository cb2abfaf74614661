"""Sentences with frames, as a table and as a drawing."""

import pandas as pd

from srllib.core import markup
from srllib.corpus.framenet.frames import Frame, FrameSentence

SENTENCES_DRAWN = 10
COLUMNS = ["sentence", "frame", "target", "frame_probability"]
COLUMNS += ["role", "start", "end", "text", "probability"]


class SentenceList(list[FrameSentence]):
    """A list of sentences that draws itself in a notebook."""

    def to_pandas(self) -> pd.DataFrame:
        """A row for each element, and for each frame that has none. `sentence` is its index."""
        rows = []
        for number, sentence in enumerate(self):
            for frame in sentence.frames or []:
                target = " ".join(sentence.text[start:end] for start, end in frame.target)
                elements: list[tuple[object, ...]] = [
                    (e.role, e.start, e.end, sentence.text[e.start : e.end], e.probability)
                    for e in frame.elements or []
                ]
                first = number, frame.name, target, frame.probability
                rows += [(*first, *element) for element in elements or [(None,) * 5]]
        return pd.DataFrame(rows, columns=COLUMNS).astype({"start": "Int64", "end": "Int64"})

    def __repr__(self) -> str:
        frames = sum(len(sentence.frames or []) for sentence in self)
        return f"<{len(self):,} sentence(s) with {frames:,} frame(s)>"

    def _repr_html_(self) -> str:
        parts = []
        for sentence in self[:SENTENCES_DRAWN]:
            parts += [drawn_frame(sentence.text, frame) for frame in sentence.frames or []]
            if not sentence.frames:
                parts.append(f"<p>{markup.escape(sentence.text)} <i>(no frame)</i></p>")
        if len(self) > SENTENCES_DRAWN:
            parts.append(f"<p><i>and {len(self) - SENTENCES_DRAWN:,} more sentence(s)</i></p>")
        return markup.Html("".join(parts), "")._repr_html_()


def drawn_frame(text: str, frame: Frame, heading: str = "") -> str:
    """HTML of a sentence with one frame's target in bold, and its elements labelled."""
    spans = [(e.start, e.end, e.role or "?") for e in frame.elements or []]
    name = markup.escape(f"{heading} {frame.name or '?'}".strip())
    drawing = markup.labelled_text(text, spans, frame.target)
    return f'<div style="margin:.6em 0"><small><b>{name}</b></small>{drawing}</div>'
