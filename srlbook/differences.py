"""What differs between two runs of a study, or of one notebook."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat

from srlbook.outputs import CHART, INTERVAL, claim_name, gathered
from srlbook.results import read_results
from srlbook.shipped import notebook_named
from srllib.core.errors import SrllibError
from srllib.io.opener import read_pieces

_ABSENT = "absent"


@dataclass
class Differences:
    """Lines that say what differs. `causes` are parameters, data and versions."""

    count: int = 0
    unmatched: list[str] = field(default_factory=list)
    verdicts: list[str] = field(default_factory=list)
    figures: list[str] = field(default_factory=list)
    causes: list[str] = field(default_factory=list)


def differences(old: Path, new: Path, tolerance: float, only: Sequence[str] = ()) -> Differences:
    """Compare runs' folders, results files or executed notebooks."""
    old_run, new_run = _run(old), _run(new)
    before, after = old_run["notebooks"], new_run["notebooks"]
    if "versions" not in new_run:
        before, after = _narrowed(before, after, old)
    elif "versions" not in old_run:
        after, before = _narrowed(after, before, new)
    found = Differences()
    if "versions" in old_run and "versions" in new_run:
        found.causes += _changes("version of ", old_run["versions"], new_run["versions"])
    names = list(before | after)
    for name in dict.fromkeys([notebook_named(wanted, names) for wanted in only] or names):
        if name in before and name in after:
            _compare(name, before[name], after[name], tolerance, found)
        else:
            found.unmatched.append(f"{name}: only in {old if name in before else new}")
    if not found.count and not found.unmatched:
        advice = "Give runs whose notebooks show tables, charts or claims through srllib.display."
        raise SrllibError("there is no figure to compare", advice=advice)
    return found


def _compare(name: str, old: Any, new: Any, tolerance: float, found: Differences) -> None:
    unshared = (CHART, INTERVAL) if None in (old["findings"], new["findings"]) else ()
    before, after = (
        {key: value for key, value in entry["figures"].items() if not key.startswith(unshared)}
        for entry in (old, new)
    )
    found.count += len(before | after)
    found.figures += _changes(f"{name} / ", before, after, tolerance)
    found.verdicts += _changes(f"{name} / ", _verdicts(old), _verdicts(new))
    # Of a notebook that checks no parameters, papermill records only those that it was given.
    shared = old["parameters"].keys() & new["parameters"].keys()
    settings = [{key: entry["parameters"][key] for key in sorted(shared)} for entry in (old, new)]
    found.causes += _changes(f"parameter {name} / ", settings[0], settings[1])
    found.causes += _changes(f"data {name} / ", old["data"], new["data"])
    if old["commits"] and new["commits"]:
        found.causes += _changes(f"commit {name} / ", old["commits"], new["commits"])


def _verdicts(entry: dict[str, Any]) -> dict[str, str]:
    verdicts, repeats = {}, Counter[str]()
    for claim in entry["claims"]:
        text, verdict = claim_name(claim, entry["claims"]), claim["cells"][-1]
        repeats[text] += 1
        verdicts[text if repeats[text] == 1 else f"{text} ({repeats[text]})"] = verdict
    return verdicts


def _run(path: Path) -> dict[str, Any]:
    """A run's results. Those of an executed notebook have no versions."""
    if path.suffix != ".ipynb":
        return read_results(path)
    text = "".join(piece for _, piece in read_pieces(path, "utf-8"))
    try:
        notebook = nbformat.v4.to_notebook_json(json.loads(text))
        run = notebook.metadata.get("papermill", {})
        code = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
        has_failed = any(o.output_type == "error" for cell in code for o in cell.outputs)
        is_finished = all(cell.execution_count for cell in code) and not has_failed
        entry = gathered(notebook, {})
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        advice = "Give a notebook that papermill or JupyterLab saved."
        raise SrllibError("this is not a notebook", file=path, advice=advice) from None
    if not is_finished:
        advice = "Run all its cells without an error, and save it."
        raise SrllibError("this notebook did not run to its end", file=path, advice=advice)
    entry["parameters"] = dict(run.get("parameters", {})) | entry["parameters"]
    return {"notebooks": {Path(run.get("input_path") or path).stem: entry}}


def _narrowed(entries: dict[str, Any], notebook: dict[str, Any], path: Path) -> tuple[Any, Any]:
    """Of a run's entries, the one with a notebook's name or title; and that notebook, so named."""
    ((name, entry),) = notebook.items()
    titled = [other for other in entries if entries[other]["title"] == entry["title"]]
    if name not in entries and not titled:
        advice = f"It has: {', '.join(entries) or 'none'}."
        raise SrllibError("the run lacks this notebook", file=path, value=name, advice=advice)
    name = name if name in entries else titled[0]
    return {name: entries[name]}, {name: entry}


def _changes(label: str, before: Any, after: Any, tolerance: float = 0) -> list[str]:
    lines = []
    for name in before | after:
        a, b = before.get(name, _ABSENT), after.get(name, _ABSENT)
        numbers = isinstance(a, int | float) and isinstance(b, int | float)
        if not (abs(a - b) <= tolerance + 1e-12 if numbers else a == b):
            lines.append(f"{label}{name}: {a} → {b}")
    return lines
