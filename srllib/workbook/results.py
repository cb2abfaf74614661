"""`results.json`: every figure of a study, with what is needed to make it again."""

import json
import platform
from collections.abc import Iterator
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from srllib import __version__
from srllib.core.errors import SrllibError
from srllib.core.files import read_pieces

RESULTS = "results.json"
RESULTS_FORMAT = 1
PACKAGES = ["numpy", "scipy", "pandas", "numba", "spacy", "en_core_web_sm", "onnxruntime"]
PACKAGES += ["bllipparser", "altair", "papermill"]
SECTIONS = ("parameters", "seeds", "data", "figures", "timings")


def new_results(title: str) -> dict[str, Any]:
    versions = {"srllib": __version__, "python": platform.python_version()}
    for package in PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            versions[package] = metadata.version(package)
    return {"format": RESULTS_FORMAT, "title": title, "versions": versions}


def read_results(path: Path) -> dict[str, Any]:
    """The results in a run's folder, or in a file."""
    file = path / RESULTS if path.is_dir() else path
    text = "".join(piece for _, piece in read_pieces(file, "utf-8"))
    with suppress(ValueError, KeyError, TypeError, AttributeError, RecursionError):
        results = json.loads(text)
        newer = results["format"] > RESULTS_FORMAT
        parts = (own[name] for own in results["notebooks"].values() for name in SECTIONS)
        if not newer and all(isinstance(part, dict) for part in [*parts, results["versions"]]):
            return results
    advice = "Give what `srllib run` wrote. If a newer srllib wrote it, upgrade."
    raise SrllibError("these are not results that this srllib can read", file=file, advice=advice)


def marked_outputs(notebook: Any) -> Iterator[tuple[Any, dict[str, Any]]]:
    """Each output that `display.show` made, with its details."""
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if details := output.get("metadata", {}).get("srllib"):
                yield output, details


def gathered(notebook: Any, parameters: dict[str, Any]) -> dict[str, Any]:
    """A notebook's entry in the results."""
    text = next((cell.source for cell in notebook.cells if cell.cell_type == "markdown"), "")
    title, _, rest = text.partition("\n\n")
    question = rest.partition("\n\n")[0]
    entry: dict[str, Any] = {"title": title.lstrip("# "), "question": question.replace("*", "")}
    entry |= {name: {} for name in SECTIONS} | {"claims": [], "headlines": []}
    entry["parameters"] = parameters
    entry["seeds"] = {name: value for name, value in parameters.items() if "seed" in name}
    for _, details in marked_outputs(notebook):
        entry["data"] |= details.get("data", {})
        for claim in details.get("claims", []):
            entry["claims"].append(claim)
            entry["figures"][f"claim / {claim['cells'][0]}"] = claim["value"]
        if "table" in details:
            entry["timings" if details["role"] == "timing" else "figures"] |= _figures(details)
            if details["role"] == "headline":
                shown = ("caption", "header", "cells", "numeric")
                entry["headlines"].append({name: details[name] for name in shown})
    return entry


def _figures(table: dict[str, Any]) -> dict[str, float]:
    """Each number of a table, named by its table, row and column."""
    keys, figures = table["keys"], {}
    for row in table["rows"]:
        for column, value in list(zip(table["columns"], row, strict=True))[keys:]:
            if type(value) in (int, float):
                figures[" / ".join(map(str, [table["table"], *row[:keys], column]))] = value
    return figures
