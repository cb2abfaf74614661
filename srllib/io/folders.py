"""The files of a folder, and of an archive once it is unpacked."""

import json
import os
import re
import tarfile
import tempfile
from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile

from srllib.core import limits
from srllib.core.cache import cache_folder, checksum
from srllib.core.errors import SrllibError, log
from srllib.core.streams import Copy, StrPath, read_errors_named

LISTING = ".srllib-listing.json"
# .git, .DS_Store, the locks of office programs, and what macOS adds to a zip.
_HIDDEN = (".", "~$", "__MACOSX")


def files_under(folder: StrPath, visited: set[Path] | None = None) -> list[Path]:
    """The files at any depth, in order, less hidden ones and those that systems leave about.

    `rglob` would pass over linked and unreadable folders in silence.
    """
    visited, files = visited or set(), []
    visited.add(Path(folder).resolve())
    with read_errors_named(folder):
        for path in sorted(p for p in Path(folder).iterdir() if not p.name.startswith(_HIDDEN)):
            if path.is_file():
                files.append(path)
            elif not path.is_dir():
                log.warning(f"Left out {path}: a broken link, or no ordinary file.")
            elif path.resolve() not in visited:
                files += files_under(path, visited)
    return files


def is_archive(path: StrPath) -> bool:
    has_suffix = re.search(r"(?i)\.(tar(\.(gz|xz|bz2))?|tgz|zip)$", os.fspath(path))
    return bool(has_suffix) and os.path.isfile(path)


def members(archive: StrPath) -> list[Path]:
    """An archive's files, unpacked in the cache. Errors call each by its place in the archive."""
    with read_errors_named(archive):
        folder = unpacked(Path(archive), cache_folder() / "archives" / checksum([archive]))
    return [Copy(path).of(f"{archive}/{name}") for name, path in _by_name(folder).items()]


def unpacked(archive: Path, folder: Path, inner: str = "") -> Path:
    """`folder`, holding an archive's folder `inner`. It is made again if a file of it changes."""
    if is_intact(folder):
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            (content := Path(scratch, "new", inner)).mkdir(parents=True)
            _extract(archive, Path(scratch, "new"))
            (content / LISTING).write_text(json.dumps(_listing(content), sort_keys=True))
            if not is_intact(folder):  # another run may have been quicker
                with suppress(FileNotFoundError):
                    folder.rename(Path(scratch, "old"))
                content.rename(folder)
    except Exception as error:  # each decompressor has a class of its own
        if not is_intact(folder):
            problem, advice = f"cannot unpack this ({error})", "Check the free space and the file."
            raise SrllibError(problem, file=archive, advice=advice) from None
    return folder


def _extract(archive: Path, folder: Path) -> None:
    """As `shutil.unpack_archive`, which has no limit."""
    if archive.suffix.lower() == ".zip":
        with ZipFile(archive) as zipped:
            size = sum(member.file_size for member in zipped.infolist())
            limits.check_limit("unpacked bytes in an archive", size, limits.ARCHIVE_BYTES)
            zipped.extractall(folder)
        return
    size = 0
    with tarfile.open(archive) as packed:
        for member in filter(tarfile.TarInfo.isfile, packed):
            size += member.size
            limits.check_limit("unpacked bytes in an archive", size, limits.ARCHIVE_BYTES)
            packed.extract(member, folder, filter="data")


def is_intact(folder: Path) -> bool:
    with suppress(OSError, ValueError):
        return json.loads((folder / LISTING).read_text()) == _listing(folder)
    return False


def _listing(folder: Path) -> dict[str, list[int]]:
    stats = {name: path.stat() for name, path in _by_name(folder).items()}
    return {name: [status.st_size, status.st_mtime_ns] for name, status in stats.items()}


def _by_name(folder: Path) -> dict[str, Path]:
    return {"/".join(path.parts[len(folder.parts) :]): path for path in files_under(folder)}
