"""`results.json`: every figure of a study, with what is needed to make it again."""

import json
import platform
import subprocess
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field

from srlextras.full.encoder import REVISIONS
from srllib import __version__
from srllib.core.errors import SrllibError
from srllib.display.claims import UNTESTED
from srllib.io.opener import open_bytes

RESULTS = "results.json"
RESULTS_FORMAT = 1
PACKAGES = ["numpy", "scipy", "pandas", "numba", "spacy", "en_core_web_sm", "onnxruntime"]
PACKAGES += ["bllipparser", "altair", "papermill"]


def _upgraded(claim: dict[str, Any]) -> dict[str, Any]:
    """srllib 0.1 stored a claim's text and verdict only as the ends of its row."""
    text, *middle, verdict = map(str, claim.get("cells", []))
    verdict = UNTESTED if verdict == "cannot be tested here" else verdict
    missing = {"paper": "", "text": text, "verdict": verdict}
    return missing | claim | {"cells": [text, *middle, verdict]}


class Entry(BaseModel, extra="allow"):
    """One notebook's results. Format 1 may lack any field that has a default."""

    title: str = ""
    question: str = ""
    part: str = ""
    command: str = ""
    commits: dict[str, str] = {}
    parameters: dict[str, Any]
    seeds: dict[str, Any] = {}
    data: dict[str, Any] = {}
    figures: dict[str, int | float | None]
    timings: dict[str, Any] = {}
    claims: list[Annotated[dict[str, Any], AfterValidator(_upgraded)]] = []
    # None in results that hold no findings, and no figures of charts and intervals either.
    findings: list[dict[str, Any]] | None = None
    headlines: list[dict[str, Any]] = []
    pictures: list[dict[str, Any]] = []
    files: list[str] = []


class _Results(BaseModel, extra="allow"):
    format: Annotated[int, Field(le=RESULTS_FORMAT)]
    title: str = ""
    command: str = ""
    versions: dict[str, Any]
    notebooks: dict[str, Entry]


def new_results(title: str) -> dict[str, Any]:
    versions = {"srllib": __version__, "python": platform.python_version()}
    for package in PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            versions[package] = metadata.version(package)
    return {"format": RESULTS_FORMAT, "title": title, "versions": versions | REVISIONS}


def read_results(path: Path) -> dict[str, Any]:
    """The results in a run's folder, or in a file."""
    file = path / RESULTS if path.is_dir() else path
    with open_bytes(file) as stream, suppress(ValueError, RecursionError):
        return _Results.model_validate(json.load(stream)).model_dump()
    advice = "Give what `srllib run` wrote. If a newer srllib wrote it, upgrade."
    raise SrllibError("these are not results that this srllib can read", file=file, advice=advice)


def commits(notebook: Path, parameter_file: Path) -> dict[str, str]:
    """The commit of srllib, and those of the study's files if git holds them elsewhere."""
    ours = _commit(Path(__file__)) or _installed_commit()
    theirs = {"notebook": _commit(notebook), "parameter file": _commit(parameter_file)}
    others = {name: commit for name, commit in theirs.items() if commit not in ("", ours)}
    return {"srllib": ours or f"none recorded (release {__version__})", **others}


def _commit(file: Path) -> str:
    def git(*arguments: str) -> str:
        command = ["git", "-C", str(file.resolve().parent), *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()

    with suppress(OSError, subprocess.CalledProcessError):
        git("ls-files", "--error-unmatch", file.resolve().name)
        sources = [f":/*.{suffix}" for suffix in ("py", "ipynb", "yaml")]
        is_changed = bool(git("status", "--porcelain", "--untracked-files=no", "--", *sources))
        return git("rev-parse", "--short=12", "HEAD") + ", with changes" * is_changed
    return ""


def _installed_commit() -> str:
    """What pip recorded, if it installed srllib from a git URL (PEP 610)."""
    with suppress(metadata.PackageNotFoundError, KeyError):
        origin = metadata.distribution("srllib").read_text("direct_url.json") or "{}"
        return json.loads(origin)["vcs_info"]["commit_id"][:12]
    return ""
