"""The folder that a study writes. One run holds it at a time, and loses nothing of the user's."""

import json
import os
import shlex
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from filelock import FileLock, Timeout

from srlbook.results import RESULTS, read_results
from srlbook.study import Study
from srllib.core.cache import checksum
from srllib.core.errors import SrllibError

# Which study wrote the folder, and the checksum of each file as it was written.
RECORD = ".written.json"
_ADVICE = "Give another folder with --out, or add --force to replace it."


class Destination:
    """`entries` are the study's earlier results, and `written` its files' checksums, if known."""

    def __init__(self, out: Path, study: Study, force: bool) -> None:
        self.out, self.force, self.study = out, force, _place(study.file, out)
        self.entries: dict[str, Any] = {}
        self.written: dict[str, str | None] = {}
        try:
            earlier = read_results(out / RESULTS)
        except SrllibError:  # a file that we cannot read is not ours
            return
        file = Path(*shlex.split(earlier["command"])[2:3]).expanduser()
        listed = [name for entry in earlier["notebooks"].values() for name in entry["files"]]
        place, self.written = _place(file, out), dict.fromkeys([RESULTS, "index.html", *listed])
        with suppress(OSError, ValueError, TypeError):
            place, self.written = json.loads((out / RECORD).read_bytes())
        is_namesake = (file.name, earlier["title"]) == (study.file.name, study.title)
        if place == self.study or (is_namesake and {*earlier["notebooks"]} <= {*study.notebooks}):
            self.entries = earlier["notebooks"]
        elif not force:
            problem = "this folder holds another study"
            raise SrllibError(problem, file=out, value=earlier["title"], advice=_ADVICE)

    def check(self, names: Iterable[str]) -> None:
        for name in names:
            if not self.force and os.path.lexists(self.out / name) and not self._is_ours(name):
                why = "has been edited" if name in self.written else "it did not write"
                problem = f"the study would replace a file that {why}"
                raise SrllibError(problem, file=self.out / name, advice=f"Move it away. {_ADVICE}")

    def deliver(self, site: Path, results: dict[str, Any]) -> None:
        """Move a site in, and remove the study's files that it no longer has."""
        files = {f.relative_to(site).as_posix(): f for f in sorted(site.rglob("*")) if f.is_file()}
        self.check(files)
        kept = {name for entry in results["notebooks"].values() for name in entry["files"]}
        going = [n for n in self.written if (n in files or n not in kept) and self._is_ours(n)]
        if unsure := [name for name in going if not self.written[name] and not self.force]:
            with ZipFile(self.out / "earlier.zip", "a", ZIP_DEFLATED) as archive:
                for name in unsure:
                    archive.write(self.out / name, name)
            print(f"The earlier files may have edits: see {archive.filename}", file=sys.stderr)
        record = {name: digest for name, digest in self.written.items() if name in kept}
        record |= {name: checksum([file]) for name, file in files.items()}
        for name, file in files.items():
            (self.out / name).parent.mkdir(parents=True, exist_ok=True)
            file.replace(self.out / name)
        (self.out / RECORD).write_text(json.dumps([self.study, record], indent=1) + "\n")
        for name in {*going} - {*files}:
            (self.out / name).unlink()

    def _is_ours(self, name: str) -> bool:
        file = self.out / name
        is_inside = file.is_file() and file.resolve().is_relative_to(self.out.resolve())
        return is_inside and self.written.get(name, "") in (None, checksum([file]))


@contextmanager
def claimed(out: Path, study: Study, force: bool) -> Iterator[Destination]:
    try:
        out.mkdir(parents=True, exist_ok=True)
        with FileLock(out / ".lock", timeout=0):
            try:
                yield Destination(out, study, force)
            finally:
                with suppress(OSError):
                    (out / ".lock").unlink()
                    out.rmdir()  # if the study was refused
    except Timeout:
        advice = "Wait for it, or give another folder with --out."
        raise SrllibError("another run is writing this folder", file=out, advice=advice) from None
    except OSError as error:
        problem = f"cannot write the reports ({error.strerror})"
        raise SrllibError(problem, file=error.filename or out, advice="Check --out.") from None


def _place(file: Path, out: Path) -> str:
    """Where a parameter file lies, seen from its reports, in a form that names no folder."""
    return sha256(os.fsencode(os.path.relpath(file.resolve(), out.resolve()))).hexdigest()[:16]
