"""Keeping the user's absolute paths out of saved models.

A model holds `NAME#CHECKSUM` instead. The cache notes the path, so this machine finds it again.
"""

import json
import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from srllib.core.archive import Parts
from srllib.core.cache import cache_folder, content_checksum

_PATH_SETTINGS = ("pipeline", "encoder", "vectors", "rules")
is_stand_in = re.compile(r".*#[0-9a-f]{16}").fullmatch


def with_paths(parts: Parts, change: Callable[[str], str]) -> Parts:
    """A model's parts, with each path that its settings or its pins name changed throughout."""
    settings = parts["settings"]
    names = [*map(settings.get, _PATH_SETTINGS), *parts.get("pinned", {}).get("file", [])]
    names += [pin.get("file") for pin in settings.get("pins") or []]
    for old in {name for name in names if isinstance(name, str)}:
        if (new := change(old)) != old:
            texts = {name: json.dumps(part) for name, part in parts.items() if type(part) is dict}
            swap = json.dumps(old), json.dumps(new)
            parts = parts | {name: json.loads(text.replace(*swap)) for name, text in texts.items()}
    return parts


def hidden(path: str) -> str:
    if not os.path.isabs(path):
        return path
    name = _stand_in(Path(path))
    with suppress(OSError):  # a cache that cannot be written must not cost the user a model
        (notes := cache_folder() / "places").mkdir(parents=True, exist_ok=True)
        (notes / name).write_bytes(os.fsencode(path))
    return name


def found(name: str) -> str:
    """The path behind a stand-in, if this machine has noted it and its files are unchanged."""
    if is_stand_in(name) and (note := cache_folder() / "places" / Path(name).name).is_file():
        return path if _stand_in(Path(path := os.fsdecode(note.read_bytes()))) == name else name
    return name


def _stand_in(path: Path) -> str:
    files = sorted(file for file in (path, *path.rglob("*")) if file.is_file())
    return f"{path.name}#{content_checksum(files)[:16]}"
