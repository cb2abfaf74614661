"""Derived data, kept under `$SRLLIB_CACHE` and keyed by content and settings."""

import hashlib
import json
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import platformdirs

from srllib.core.archive import DAMAGE, Parts, read_parts, write_parts
from srllib.core.errors import SrllibError
from srllib.core.parallel import progress, run_tasks
from srllib.core.streams import StrPath

_started = time.time()


def cache_folder() -> Path:
    return Path(os.environ.get("SRLLIB_CACHE") or platformdirs.user_cache_dir("srllib"))


def _entry_path(name: str, key: Any, suffix: str = ".zip") -> Path:
    """Where the entry for the JSON value `key` is kept."""
    text = json.dumps(key, sort_keys=True)
    return cache_folder() / name / (hashlib.sha256(text.encode()).hexdigest()[:32] + suffix)


def cached(name: str, key: Any, build: Callable[[], Parts]) -> Parts:
    """The parts that `build` returns, built only when no sound entry exists.

    `key` must hold every setting, a checksum of every input, and a `source_checksum`.
    """
    path = _entry_path(name, key)
    with suppress(*DAMAGE, OSError):
        return read_parts(path)
    write_parts(path, build())
    # Reading it back gives the first run the very types that later runs get.
    return read_parts(path)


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
    with _database(_entry_path(name, key, ".sqlite")) as database:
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


def checksum(paths: Iterable[StrPath]) -> str:
    """A SHA-256 of the files' contents, in order."""
    digest = hashlib.sha256()
    for path in paths:
        with open(path, "rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()


def content_checksum(paths: Sequence[Path]) -> str:
    """`checksum(paths)`, without reading the files again while none has been touched."""
    # Small files are quick to read, and can change twice within one tick of the file clock.
    if sum(map(os.path.getsize, paths)) < 50_000_000:
        return checksum(paths)
    return cached("checksums", stamps(paths), lambda: {"sha256": checksum(paths)})["sha256"]


def stamps(paths: Sequence[Path]) -> tuple[Any, ...]:
    """A value that changes when one of the files does, and is found without reading them."""
    stats = zip(map(str, paths), map(os.stat, paths), strict=True)
    return tuple((name, s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for name, s in stats)


def source_checksum(*sources: StrPath) -> str:
    """Of the files or folders of code that make an entry, which an upgrade must not reuse."""
    found = (file for source in map(Path, sources) for file in (source, *source.rglob("*")))
    files = sorted(file for file in found if file.suffix in (".py", ".txt", ".html"))
    edits = [when for when in map(os.path.getmtime, files) if _started < when <= time.time()]
    # This process may be running the code from before an edit, so no other may reuse its work.
    return checksum(files) + (f" {_started} {edits}" if edits else "")
