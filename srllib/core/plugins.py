"""The one way from the library to what stands above it: the entry points of `srllib.plugins`.

An entry point is named `section.name`. A package adds an inducer with this in its `pyproject.toml`:

    [project.entry-points."srllib.plugins"]
    "inducer.mine" = "my_package:MyModel"
"""

import functools
from collections.abc import Iterator, Mapping
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from srllib.core.errors import check_choice


class Plugins(Mapping[str, Any]):
    """One section's plugins by name. Each is imported when it is first asked for."""

    def __init__(self, section: str) -> None:
        self.section = section

    def __getitem__(self, name: str) -> Any:
        check_choice(self.section, name, self)
        return _registered(self.section)[name].load()

    def __contains__(self, name: object) -> bool:
        return name in _registered(self.section)

    def __iter__(self) -> Iterator[str]:
        return iter(_registered(self.section))

    def __len__(self) -> int:
        return len(_registered(self.section))


@functools.cache
def _registered(section: str) -> dict[str, EntryPoint]:
    points = entry_points(group="srllib.plugins")
    prefix = f"{section}."
    return {p.name.removeprefix(prefix): p for p in points if p.name.startswith(prefix)}


# Models by their `kind`.
INDUCERS = Plugins("inducer")
TAGGERS = Plugins("tagger")
# Readers of annotated frames by their format.
FRAME_FORMATS = Plugins("frames")
# Readers of treebanks by their format: see `io/treebanks/documents.py`.
LAYOUTS = Plugins("layout")
# What `srllib` offers under its own name, such as `srllib.tag`.
NAMES = Plugins("name")
# What a model or a reader is handed from above, such as its parser or the argument finder.
PARTS = Plugins("part")
