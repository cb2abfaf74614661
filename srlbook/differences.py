"""What differs between two runs of a study, or of one notebook."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from srlbook.outputs import CHART, INTERVAL, gathered, marked_outputs, named_claims, unused
from srlbook.results import read_results
from srlbook.shipped import notebook_named, read_notebook
from srllib.core.errors import SrllibError

KEY = ["kind", "notebook", "name"]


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
    tidy = _rows(before, shared, runs[0]["versions"]), _rows(after, shared, runs[1]["versions"])
    rows = pd.merge(*tidy, how="outer", on=KEY, suffixes=("_old", "_new"), indicator="side")
    partial = [
        name for name in shared if None in (before[name]["findings"], after[name]["findings"])
    ]
    rows = rows[~(rows.notebook.isin(partial) & rows.name.str.startswith((CHART, INTERVAL)))]
    is_shared, is_figure = rows.side == "both", rows.kind == "figure"
    if not is_figure.any() and not unmatched:
        advice = "Give runs whose notebooks show tables, charts or claims through srllib.display."
        raise SrllibError("there is no figure to compare", advice=advice)

    gaps = (rows.value_old[is_figure].astype(float) - rows.value_new[is_figure].astype(float)).abs()
    is_close = (gaps <= tolerance + 1e-12).reindex(rows.index, fill_value=False)
    differs = (rows.value_old.map(repr) != rows.value_new.map(repr)) & ~is_close | ~is_shared
    figures, lone = (
        _lines(rows[differs & is_figure & is_shared]),
        _lines(rows[is_figure & ~is_shared]),
    )
    verdicts = _lines(rows[differs & (rows.kind == "verdict")])
    # A notebook alone records no versions, and may record only the parameters that it was given.
    is_cause = (rows.kind == "data") | is_shared & rows.kind.isin(
        ["parameter", "commit", "version"]
    )
    causes = _lines(rows[differs & is_cause], has_kind=True)
    count = (is_figure & is_shared).sum()
    if count and not figures:
        print(f"All {count:,} figures that both runs have agree within {tolerance:g}.")
    for heading, lines in {
        f"{len(figures):,} of {count:,} figures differ by more than {tolerance:g}:": figures,
        f"{len(lone):,} figure(s) are in one run only:": lone,
        f"{len(verdicts):,} verdict(s) differ:": verdicts,
        "These notebooks were not compared (--only picks the others):": unmatched,
        "The runs differ in:": causes,
    }.items():
        if lines:
            print(heading, *lines, sep="\n  ")
    if (figures or verdicts) and not causes:
        print("The parameters, data and versions that both runs record are the same.")
    return bool(figures or lone or verdicts or unmatched)


def _rows(entries: dict[str, Any], notebooks: list[str], versions: dict[str, Any]) -> pd.DataFrame:
    """A row for each figure, verdict, parameter, checksum, commit and version of a run."""
    rows = [("version", "", name, value) for name, value in versions.items()]
    for notebook, entry in ((notebook, entries[notebook]) for notebook in notebooks):
        verdicts: dict[str, str] = {}
        for name, claim in named_claims(entry["claims"]):
            verdicts[unused(name, verdicts)] = claim["verdict"]
        parts = {"figure": entry["figures"], "verdict": verdicts, "data": entry["data"]}
        parts |= {"parameter": entry["parameters"], "commit": entry["commits"]}
        rows += [(kind, notebook, *pair) for kind in parts for pair in parts[kind].items()]
    return pd.DataFrame(rows, columns=[*KEY, "value"], dtype=object)


def _lines(rows: pd.DataFrame, has_kind: bool = False) -> list[str]:
    lines = []
    for kind, notebook, name, old, new, side in rows.itertuples(index=False):
        old, new = (
            "absent" if side == "right_only" else old,
            "absent" if side == "left_only" else new,
        )
        label = f"{kind} " * has_kind + (f"{notebook} / {name}" if notebook else f"of {name}")
        lines.append(f"{label}: {old} → {new}")
    return lines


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
