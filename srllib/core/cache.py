"""Derived data, kept under `$SRLLIB_CACHE` and keyed by content, settings and code."""

import ast
import functools
import hashlib
import json
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import platformdirs

from srllib import _started
from srllib.core.archive import DAMAGE, Parts, read_parts, write_parts
from srllib.core.errors import SrllibError
from srllib.core.files import checksum
from srllib.core.parallel import progress, run_tasks


def cache_folder() -> Path:
    return Path(os.environ.get("SRLLIB_CACHE") or platformdirs.user_cache_dir("srllib"))


def entry_path(name: str, key: Any, module: str, suffix: str = ".zip") -> Path:
    """Where the result of the code in `module` is kept, for the JSON value `key`."""
    text = json.dumps([key, sorted(code_digests(module).items())], sort_keys=True)
    return cache_folder() / name / (hashlib.sha256(text.encode()).hexdigest()[:32] + suffix)


def cached(name: str, key: Any, build: Callable[[], Parts]) -> Parts:
    """The parts that `build` returns, built only when no sound entry exists.

    `key` must hold every setting, and a checksum of every input. The code of `build`'s module,
    and of what that imports, is added to it.
    """
    path = entry_path(name, key, build.__module__)
    with suppress(*DAMAGE, OSError):
        return read_parts(path)
    write_parts(path, build())
    # Reading it back gives the first run the very types that later runs get.
    return read_parts(path)


def content_checksum(paths: Sequence[Path]) -> str:
    """`checksum(paths)`, without reading the files again while none has been touched."""
    stats = [(s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for s in map(os.stat, paths)]
    # Small files are quick to read, and can change twice within one tick of the file clock.
    if sum(size for _, size, *_ in stats) < 50_000_000:
        return checksum(paths)
    key = [list(map(str, paths)), stats]
    return cached("checksums", key, lambda: {"sha256": checksum(paths)})["sha256"]


def cached_each(
    name: str,
    key: Any,
    items: Sequence[str],
    work: Callable[..., list[bytes]],
    shared: tuple[Any, ...] = (),
    *,
    batch: int = 100,
    jobs: int | None = None,
    scheduler: str | None = None,
    threads: bool = False,
) -> list[bytes]:
    """One result for each item, from `work(batch of items, *shared)`.

    Each batch is stored as it ends, so an interrupted run resumes, and runs over different
    items share what they have in common.
    """
    with _database(entry_path(name, key, work.__module__, ".sqlite")) as database:
        found = {}
        for item in items:
            with suppress(zlib.error):
                for (blob,) in database.execute("SELECT result FROM r WHERE item = ?", [item]):
                    found[item] = zlib.decompress(blob)
        missing = [item for item in dict.fromkeys(items) if item not in found]
        batches = [missing[start : start + batch] for start in range(0, len(missing), batch)]
        scheduler = scheduler if batches else None
        results = run_tasks(work, batches, shared, jobs=jobs, scheduler=scheduler, threads=threads)
        with progress(label=name, total=len(missing), unit=" sentences") as bar:
            for done, blobs in zip(batches, results, strict=True):
                found.update(zip(done, blobs, strict=True))
                with database:
                    # Level 0 compresses nothing, but adds a checksum.
                    rows = zip(done, (zlib.compress(blob, 0) for blob in blobs), strict=True)
                    database.executemany("REPLACE INTO r VALUES (?, ?)", rows)
                bar.update(len(done))
    return [found[item] for item in items]


@contextmanager
def _database(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not _is_sound(path):
            path.unlink(missing_ok=True)
        with closing(sqlite3.connect(path, timeout=120)) as database:
            database.execute("CREATE TABLE IF NOT EXISTS r (item TEXT PRIMARY KEY, result BLOB)")
            yield database
    except (sqlite3.Error, PermissionError, NotADirectoryError) as error:
        advice = "Free some space, or point SRLLIB_CACHE at a folder that you can write to."
        raise SrllibError(f"cannot use the cache ({error})", file=path, advice=advice) from None


def _is_sound(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path, timeout=120)) as database:
            return database.execute("PRAGMA quick_check").fetchone() == ("ok",)
    except sqlite3.OperationalError:
        raise  # locked or unreadable, which is no reason to delete it
    except sqlite3.DatabaseError:
        return False


def code_digests(module: str) -> dict[str, str]:
    """A digest of one of our modules, and of each that it imports, at any remove.

    Comments and layout don't count, nor does the plumbing in `core`.
    """
    digests: dict[str, str] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        path = Path(__file__).parents[2].joinpath(*name.split(".")).with_suffix(".py")
        if name not in digests and not name.startswith("srllib.core.") and path.is_file():
            digests[name], imported = _read_module(path, path.stat().st_mtime)
            waiting += imported
    return digests


@functools.cache
def _read_module(path: Path, modified: float) -> tuple[str, list[str]]:
    """The digest of a source file, and the names that it imports from srllib."""
    tree = ast.parse(path.read_bytes())
    digest = hashlib.sha256(ast.unparse(tree).encode()).hexdigest()
    if _started < modified <= time.time():
        # This process may be running the code from before the edit, so no other may reuse its work.
        digest += f"{_started} {modified}"
    imported = []
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("srllib."):
            imported += [f"{node.module}", *(f"{node.module}.{n.name}" for n in node.names)]
    return digest, imported
