"""Matching and listing the names of a corpus's files."""

import itertools
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any


def listed(names: Iterable[str]) -> str:
    """A count of files, with the first few names."""
    names = list(names)
    return f"{len(names):,} file(s) ({', '.join(names[:3])}{', …' if names[3:] else ''})"


def distinct_names(sources: Sequence[Any]) -> list[str]:
    """For each path, its shortest ending that no other path has."""
    paths = [Path(os.path.abspath(source)).parts for source in sources]

    def name(path: tuple[str, ...]) -> str:
        rivals = [other for other in paths if other != path]
        size = next(n for n in itertools.count(1) if all(r[-n:] != path[-n:] for r in rivals))
        return "/".join(path[-size:])

    return list(map(name, paths))


class NameIndex:
    """Finds files that someone else named from another folder, by the end of their path."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_ending: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for name in names:
            for ending in self._endings(name):
                self._by_ending[ending].append(name)

    def matches(self, name: str) -> list[str]:
        """The files that share the longest ending with `name`."""
        found = next(filter(None, map(self._by_ending.get, self._endings(name))), [])
        return [name] if name in found else found

    @staticmethod
    def _endings(name: str) -> list[tuple[str, ...]]:
        parts = tuple(re.split(r"[/\\]", name.removesuffix(".gz")))
        # OntoNotes writes wsj_0001@0001@wsj@nw@en@on for the file wsj_0001.parse.
        stem = os.path.splitext(parts[-1].partition("@")[0])[0]
        return [*(parts[i:] for i in range(len(parts))), ("", "", stem)]
