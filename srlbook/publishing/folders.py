"""Keeping the folders of the machine that ran a study out of what it publishes."""

import os
import re
import sys
from pathlib import Path
from tempfile import gettempdir
from typing import Any

from srllib.core.cache import cache_folder
from srllib.io.downloads import data_folder


def without_local_folders(value: Any, given: list[str]) -> Any:
    """A copy of a notebook or of JSON, in which each such folder has a name that holds anywhere.

    A path among the `given` texts keeps only its last name, unless it lies in a named folder.
    """
    named = {Path.cwd(): ".", Path(sys.prefix): "$PREFIX"}
    named |= {cache_folder(): "$SRLLIB_CACHE", data_folder(): "$SRLLIB_DATA"}
    others = [Path(text).parent for text in given if os.path.isabs(text)]
    others += [Path(gettempdir()), Path(__file__).parents[2]]
    outside = (f for f in others if os.path.isdir(f) and not any(map(f.is_relative_to, named)))
    folders = dict.fromkeys(outside, "…") | {Path.home(): "~"} | named
    names = {str(f.absolute()): name for f, name in folders.items() if f.absolute().name}
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![\w./\\-])(?:{longest_first})(?![\w-]|\.\w)")

    def renamed(part: Any) -> Any:
        if isinstance(part, str):
            return pattern.sub(lambda folder: names[folder[0]], part)
        if isinstance(part, dict):
            return type(part)({renamed(key): renamed(item) for key, item in part.items()})
        return list(map(renamed, part)) if isinstance(part, list) else part

    return renamed(value)
