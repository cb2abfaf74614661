"""FrameNet's annotated sentences, and the two train, dev and test splits."""

import json
import zlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from srllib.core.errors import SrllibError, as_list, check_choice
from srllib.core.streams import StrPath
from srllib.corpus.frames import FrameSentence
from srllib.corpus.splits import Inventory, Split
from srllib.io.downloads import nltk_package
from srllib.io.frames.framenet_xml import read_tables, sentence_from_sets

SPLITS = ("senseval", "fulltext")
RELEASES = {"1.5": "corpora/framenet_v15", "1.7": "corpora/framenet_v17"}
NAMES = json.loads(Path(__file__).with_name("framenet-splits.json").read_bytes())


class FrameNet:
    """A FrameNet release: "1.7", "1.5", or the path of its folder."""

    def __init__(self, source: StrPath = "1.7", *, jobs: int | None = None) -> None:
        folder = nltk_package(RELEASES[f"{source}"]) if f"{source}" in RELEASES else Path(source)
        self._tables, self.checksum = read_tables(folder, jobs)

    @cached_property
    def inventory(self) -> Inventory:
        inventory = Inventory(relations=self._tables["relations"].to_numpy().tolist())
        for frame, role, *kind in self._tables["roles"].to_numpy().tolist():
            inventory.roles.setdefault(frame, {})[role] = kind
        for frame, lu in self._tables["units"].to_numpy().tolist():
            inventory.units.setdefault(frame, []).append(lu)
        return inventory

    def to_pandas(self) -> pd.DataFrame:
        """A row for each element and each piece of a target (which has an empty role)."""
        sentences, sets, spans = (self._tables[name] for name in ("sentences", "sets", "spans"))
        set_rows = np.repeat(sets.index, sets["spans"])
        sentence_rows = np.repeat(sentences.index, sentences["sets"])[set_rows]
        parts = [
            sentences[["document", "id", "text"]].take(sentence_rows),
            sets[["frame", "lu", "annotated"]].take(set_rows),
            spans.assign(annotation_set=set_rows),
        ]
        return pd.concat([part.reset_index(drop=True) for part in parts], axis=1)

    def split(self, name: str, frames: Sequence[str] = ()) -> Split:
        """The `senseval` or `fulltext` split, on its usual frames or on `frames` alone."""
        check_choice("split", name, SPLITS)
        frames = as_list(frames)
        for frame in frames:
            check_choice("frame", frame, self.inventory.roles)
        usual = NAMES["senseval_frames"] if name == "senseval" else self.inventory.roles
        inventory = self.inventory.only(sorted(set(frames or usual) & set(self.inventory.roles)))
        table = self._tables["sentences"]
        text, in_document = table["text"], table["document"] != ""
        annotated = np.repeat(table.index, table["sets"])[self._tables["sets"]["annotated"]]
        # lu/ repeats the annotations of the full text.
        exemplar = ~in_document & ~text.isin(set(text[in_document & table.index.isin(annotated)]))
        if name == "senseval":
            bucket = np.array([zlib.crc32(sentence.encode()) % 8 for sentence in text.tolist()])
            rows = [exemplar & (bucket > 2), exemplar & (bucket == 2), exemplar & (bucket < 2)]
            rows.append(exemplar & False)
        else:
            dev, test = (table["document"].isin(NAMES[f"fulltext_{p}"]) for p in ("dev", "test"))
            held_out = text.isin(set(text[dev | test]))
            rows = [in_document & ~held_out, dev, test, exemplar & ~held_out]
        parts = dict(zip(("train", "dev", "test", "exemplars"), rows, strict=True))

        def build(part: str) -> list[FrameSentence]:
            return self._sentences(np.flatnonzero(parts[part]), inventory)

        sets = self._tables["sets"]
        wanted = sets["annotated"] & sets["frame"].isin(list(inventory.roles))
        if not parts["train"].to_numpy()[np.repeat(table.index, table["sets"])[wanted]].any():
            advice = "Choose other frames, or the other split."
            problem = f"the {name} split has no training sentence for these frames"
            raise SrllibError(problem, value=", ".join(frames), advice=advice)
        return Split(name, inventory, build)

    @cached_property
    def _lists(self) -> list[dict[str, list[Any]]]:
        tables = (self._tables[name] for name in ("sentences", "sets", "spans"))
        return [{name: column.tolist() for name, column in table.items()} for table in tables]

    def _sentences(self, rows: np.ndarray, inventory: Inventory) -> list[FrameSentence]:
        """The sentences of these rows that have an annotated frame of the inventory."""
        sentences, sets, spans = self._lists
        first_set = np.cumsum([0, *sentences["sets"]]).tolist()
        first_span = np.cumsum([0, *sets["spans"]]).tolist()
        labels = list(zip(spans["role"], spans["start"], spans["end"], strict=True))

        def sentence_at(row: int) -> FrameSentence:
            wanted = [
                (frame, sets["lu"][i], sets["annotated"][i], labels[slice(*first_span[i : i + 2])])
                for i in range(first_set[row], first_set[row + 1])
                if (frame := sets["frame"][i]) in inventory.roles
            ]
            return sentence_from_sets(sentences["text"][row], sentences["id"][row], wanted)

        return [sentence for sentence in map(sentence_at, rows.tolist()) if sentence.frames]
