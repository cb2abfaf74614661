"""Sentences with frames, as a table and as a drawing."""

from collections.abc import Collection, Sequence

import pandas as pd

from srllib.core import markup
from srllib.corpus.frames import Frame, FrameSentence

SENTENCES_DRAWN = 10
DTYPES = {"sentence": "int64", "frame": "str", "target": "str", "frame_probability": "float64"}
DTYPES |= {"role": "str", "start": "Int64", "end": "Int64", "text": "str", "probability": "float64"}


class SentenceList(list[FrameSentence]):
    """A list of sentences that draws itself in a notebook."""

    def to_pandas(self) -> pd.DataFrame:
        """A row for each element, and for each frame that has none. `sentence` is its index.

        The sentence's own keys, such as its `id`, follow the element's columns.
        """
        return element_table(self)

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


def element_table(sentences: Sequence[FrameSentence], first: int = 0) -> pd.DataFrame:
    """`SentenceList.to_pandas`, for sentences that are numbered from `first`."""
    rows, extras = [], []
    for number, sentence in enumerate(sentences, first):
        for frame in sentence.frames or []:
            target = " ".join(sentence.text[start:end] for start, end in frame.target)
            elements: list[tuple[object, ...]] = [
                (e.role, e.start, e.end, sentence.text[e.start : e.end], e.probability)
                for e in frame.elements or []
            ]
            for element in elements or [(None,) * 5]:
                rows.append((number, frame.name, target, frame.probability, *element))
                extras.append(sentence.extra)
    table = pd.DataFrame(rows, columns=list(DTYPES)).astype(DTYPES)
    keys = dict.fromkeys(key for sentence in sentences for key in sentence.extra)
    keys.pop("unannotated", None)
    names = free_names(keys, DTYPES)
    if "start" in keys and "sentence_start" not in keys:
        names["start"] = "sentence_start"
    for key, name in names.items():
        values = [extra.get(key) for extra in extras]
        # With a gap among them, whole numbers must not become floats, which would round long ids.
        table[name] = pd.Series(values, dtype=object if any(v is None for v in values) else None)
    return table


def drawn_frame(text: str, frame: Frame, heading: str = "") -> str:
    """HTML of a sentence with one frame's target in bold, and its elements labelled."""
    spans = [(e.start, e.end, e.role or "?") for e in frame.elements or []]
    name = markup.escape(f"{heading} {frame.name or '?'}".strip())
    drawing = markup.labelled_text(text, spans, frame.target)
    return f'<div style="margin:.6em 0"><small><b>{name}</b></small>{drawing}</div>'


def free_names(columns: Collection[str], ours: Collection[str]) -> dict[str, str]:
    """The name of each of the user's columns beside ours: on a clash, `time` is `input_time`."""
    names: dict[str, str] = {}
    for column in columns:
        name = column
        while name in ours or (name != column and (name in columns or name in names.values())):
            name = f"input_{name}"
        names[column] = name
    return names
