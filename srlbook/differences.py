"""What differs between two runs of a study, or of one notebook."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from srlbook.outputs import CHART, INTERVAL, gathered, marked_outputs, named_claims, unused
from srlbook.results import read_results
from srlbook.shipped import notebook_named, read_notebook
from srllib.core.errors import SrllibError


def print_differences(old: Path, new: Path, tolerance: float, only: Sequence[str] = ()) -> bool:
    """Compare runs' folders, results files or executed notebooks, and say whether they differ."""
    runs = _run(old), _run(new)
    before, after = (run["notebooks"] for run in runs)
    if new.suffix == ".ipynb":
        before, after = _narrowed(before, after, old)
    elif old.suffix == ".ipynb":
        after, before = _narrowed(after, before, new)
    names = {notebook_named(name, before | after) for name in only} or {*before, *after}
    shared = sorted(names & before.keys() & after.keys())
    unmatched = [f"{n}: only in {old if n in before else new}" for n in sorted(names - {*shared})]
    tidy = _rows(before, after, shared, runs[0]), _rows(after, before, shared, runs[1])
    rows = pd.merge(*tidy, how="outer", on=["kind", "name"], indicator="side")
    if not (rows.kind == "figure").any() and not unmatched:
        advice = "Give runs whose notebooks show tables, charts or claims through srllib.display."
        raise SrllibError("there is no figure to compare", advice=advice)
    count = len(rows.query("kind == 'figure' and side == 'both'"))
    is_close = (rows.number_x - rows.number_y).abs() <= tolerance + 1e-12
    changed = rows[(rows.text_x != rows.text_y) & ~is_close]

    def lines(condition: str) -> list[str]:
        found = changed.query(condition)[["name", "text_x", "text_y"]].fillna("absent")
        return ["{}: {} → {}".format(*row) for row in found.itertuples(index=False)]

    figures = lines("kind == 'figure' and side == 'both'")
    lone = lines("kind == 'figure' and side != 'both'")
    verdicts = lines("kind == 'verdict'")
    # A notebook alone records no versions, and may record only the parameters that it was given.
    causes = lines("kind == 'data' or kind == 'setting' and side == 'both'")
    if count and not figures:
        print(f"All {count:,} figures {'that both have ' * bool(lone)}agree within {tolerance:g}.")
    _list(f"{len(figures):,} of {count:,} figures differ by more than {tolerance:g}:", figures)
    _list(f"{len(lone):,} figure(s) are in one run only:", lone)
    _list(f"{len(verdicts):,} verdict(s) differ:", verdicts)
    _list("These notebooks were not compared (--only picks the others):", unmatched)
    _list("The runs differ in:", causes)
    if (figures or verdicts) and not causes:
        print("The parameters, data and versions that both runs record are the same.")
    return bool(figures or lone or verdicts or unmatched)


def _rows(entries: Any, others: Any, notebooks: list[str], run: dict[str, Any]) -> pd.DataFrame:
    """A row for each figure, verdict, checksum and setting of a run's notebooks."""
    rows = [("setting", f"version of {name}", value) for name, value in run["versions"].items()]
    for notebook in notebooks:
        entry, verdicts = entries[notebook], dict[str, str]()
        for name, claim in named_claims(entry["claims"]):
            verdicts[unused(name, verdicts)] = claim["verdict"]
        lacking = (CHART, INTERVAL) * (None in (entry["findings"], others[notebook]["findings"]))
        figures = {name: v for name, v in entry["figures"].items() if not name.startswith(lacking)}
        for kind, label, values in [
            ("figure", notebook, figures),
            ("verdict", notebook, verdicts),
            ("data", f"data {notebook}", entry["data"]),
            ("setting", f"parameter {notebook}", entry["parameters"]),
            ("setting", f"commit {notebook}", entry["commits"]),
        ]:
            rows += [(kind, f"{label} / {name}", value) for name, value in values.items()]
    table = pd.DataFrame(rows, columns=["kind", "name", "value"], dtype=object)
    texts = [v if isinstance(v, str) else json.dumps(v, sort_keys=True) for v in table.value]
    numbers = table.value.where(table.kind == "figure").astype(float)
    return table.assign(text=pd.Series(texts, dtype=object), number=numbers)


def _list(heading: str, lines: list[str]) -> None:
    if lines:
        print(heading, *lines, sep="\n  ")


def _run(path: Path) -> dict[str, Any]:
    if path.suffix != ".ipynb":
        return read_results(path)
    notebook = read_notebook(path)
    code = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
    has_failed = any(output.output_type == "error" for cell in code for output in cell.outputs)
    if has_failed or not all(cell.execution_count for cell in code):
        advice = "Run all its cells without an error, and save it."
        raise SrllibError("this notebook did not run to its end", file=path, advice=advice)
    run, entry = notebook.metadata.get("papermill", {}), gathered(notebook, {})
    entry["parameters"] = dict(run.get("parameters", {})) | entry["parameters"]
    if any("chart" in shown and "rows" not in shown for _, shown in marked_outputs(notebook)):
        entry["findings"] = None  # srllib 0.1 ran it, and recorded no figures with its charts
    return {"versions": {}, "notebooks": {Path(run.get("input_path") or path).stem: entry}}


def _narrowed(entries: dict[str, Any], notebook: dict[str, Any], path: Path) -> tuple[Any, Any]:
    """Of a run's entries, the one with a notebook's name or title; and that notebook, so named."""
    ((name, entry),) = notebook.items()
    titled = (other for other in entries if entries[other]["title"] == entry["title"])
    if (name := name if name in entries else next(titled, name)) not in entries:
        advice = f"It has: {', '.join(entries) or 'none'}."
        raise SrllibError("the run lacks this notebook", file=path, value=name, advice=advice)
    return {name: entries[name]}, {name: entry}
