"""Events as rows, after the user's own columns."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from srlextras.events.model import Event
from srlextras.events.roles import ROLES
from srllib.core.errors import log
from srllib.core.parallel import batched_by_cost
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
DTYPES |= {"actor_heads": "str", "undergoer_heads": "str"}

# A longer cell of the user's stands once. Repeated for each verb, it would grow with its square.
LONGEST_REPEATED = 1000
LONG_CELLS = f"A cell of over {LONGEST_REPEATED:,} characters is only in its document's first row."
# Tables are written this many characters at a time, and our columns take about 500 a row.
TABLE_CHARACTERS, ROW_CHARACTERS = 2_000_000, 500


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

    def tables(self, rows: Iterable[EventRow]) -> Iterator[pd.DataFrame]:
        """One table or more, each small enough to hold."""

        def characters(row: EventRow) -> int:
            return ROW_CHARACTERS + sum(map(_length, row.own.values()))

        chunks = batched_by_cost(self._with_long_cells_once(rows), characters, TABLE_CHARACTERS)
        return map(self._table, chain([next(chunks, [])], chunks))

    def table(self, rows: Iterable[EventRow]) -> pd.DataFrame:
        return self._table(list(self._with_long_cells_once(rows)))

    def _with_long_cells_once(self, rows: Iterable[EventRow]) -> Iterator[EventRow]:
        document, short, is_noted = None, dict[str, Any](), False
        for own, event in rows:
            if event["document"] == document:
                yield EventRow(short, event)
                continue
            document, own = event["document"], {name: own.get(name) for name in self.dtypes}
            if len(short := short_cells(own)) < len(own) and not is_noted:
                log.warning(LONG_CELLS)
                is_noted = True
            yield EventRow(own, event)

    def _table(self, rows: Sequence[EventRow]) -> pd.DataFrame:
        columns = {
            self.names[name]: pd.Series([row.own.get(name) for row in rows], dtype=dtype)
            for name, dtype in self.dtypes.items()
        }
        for name, dtype in DTYPES.items():
            columns[name] = pd.Series([row.event.get(name) for row in rows], dtype=dtype)
        return pd.DataFrame(columns)


def short_cells(cells: dict[str, Any]) -> dict[str, Any]:
    return {name: cell for name, cell in cells.items() if _length(cell) <= LONGEST_REPEATED}


def _length(cell: Any) -> int:
    if isinstance(cell, dict | list | np.ndarray):
        return sum(
            1 + _length(part) for part in (cell.values() if isinstance(cell, dict) else cell)
        )
    return len(cell) if isinstance(cell, str | bytes) else 1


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
