"""Events as rows, after the user's own columns."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from srlextras.events.model import Event
from srlextras.events.roles import ROLES
from srllib.core.errors import log
from srllib.corpus.frames import Frame, FrameSentence
from srllib.corpus.passage import Passage
from srllib.corpus.sentence_list import free_names

DTYPES = {"document": "int64", "sentence": "int64"}
DTYPES |= {"verb": "str", "verb_start": "int64", "verb_end": "int64"}
DTYPES |= {"frame": "str", "probability": "float64"}
for _role in ROLES:
    DTYPES |= {_role: "str", f"{_role}_start": "Int64", f"{_role}_end": "Int64"}
DTYPES |= {"negated": "bool", "modal": "str", "verb_status": "str", "verb_governor": "str"}
DTYPES |= dict.fromkeys(["verb_particle", "actor_head", "undergoer_head", "oblique"], "str")

# pandas' strings are copies. Past this many characters, a column's rows share Python's instead.
COPIED_CHARACTERS = 50_000_000


class EventRow(NamedTuple):
    """The user's own cells, and ours."""

    own: dict[str, Any]
    event: Event


class EventColumns:
    """Makes tables that all have the same columns: the user's, with their `dtypes`, then ours."""

    def __init__(self, dtypes: Mapping[str, Any]) -> None:
        self.dtypes, self.names = dtypes, free_names(dtypes, DTYPES)
        if changes := [f"{old} is {new}" for old, new in self.names.items() if old != new]:
            log.warning(f"The events have columns of the same names, so your {', '.join(changes)}.")

    def table(self, rows: Sequence[EventRow]) -> pd.DataFrame:
        columns = {}
        for name, dtype in self.dtypes.items():
            values = [row.own.get(name) for row in rows]
            characters = sum(len(value) for value in values if isinstance(value, str))
            is_large = characters > COPIED_CHARACTERS
            columns[self.names[name]] = pd.Series(values, dtype=object if is_large else dtype)
        for name, dtype in DTYPES.items():
            columns[name] = pd.Series([row.event.get(name) for row in rows], dtype=dtype)
        return pd.DataFrame(columns)


def event_rows(
    events: Sequence[Event],
    passages: Sequence[Passage],
    sentences: Sequence[FrameSentence],
    first: int,
) -> Iterator[EventRow]:
    """`first` is the ordinal of the first of the sentences."""
    frames_at = list(map(_frames_by_character, sentences))
    for event in events:
        number = event["sentence"]
        passage, at = passages[number], frames_at[number]
        cells: Event = {"document": passage.document, "sentence": first + number}
        verb = range(event["verb_start"] - passage.start, event["verb_end"] - passage.start)
        if frame := next(filter(None, map(at.get, verb)), None):
            cells |= {"frame": frame.name, "probability": frame.probability}
        yield EventRow(passage.columns, event | cells)


def _frames_by_character(sentence: FrameSentence) -> dict[int, Frame]:
    """The frame of a noun that is spelt like a verb, or that holds it, is not the verb's."""
    frames = [frame for frame in sentence.frames or [] if not (frame.lu or "").endswith(".n")]
    return {at: frame for frame in frames[::-1] for piece in frame.target for at in range(*piece)}
