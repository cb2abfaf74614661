"""What an executed notebook showed, as its entry in `results.json`."""

import json
import re
from collections.abc import Container, Iterable, Iterator
from typing import Any

import pandas as pd

from srlbook.results import Entry
from srllib.core.bootstrap import SEED
from srllib.display.show import VEGA_LITE, tabulated

# How the names of a chart's figures, and of the ends of a claim's interval, begin.
CHART, INTERVAL = "chart / ", "interval / "


def marked_outputs(notebook: Any) -> Iterator[tuple[Any, dict[str, Any]]]:
    """Each output that `display.show` made, with its details.

    A table, a chart or a set of claims gains a `kind`, and an `anchor` that no other has.
    A chart gains the table of its numbers.
    """
    anchors: set[str] = set()
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    tables = {output.get("metadata", {}).get("srllib", {}).get("table") for output in outputs}
    for cell in notebook.cells:
        is_timed = False
        for output in cell.get("outputs", []):
            if not (details := dict(output.get("metadata", {}).get("srllib", {}))):
                continue
            is_timed |= details.get("role") == "timing"
            if "chart" in details:
                spec = output["data"][VEGA_LITE]
                details |= _chart_table(spec) | {"spec": spec, "role": "timing" * is_timed}
                details["caption"] = spec.get("description", "")
                details["has_namesake"] = details["chart"] in tables
            if kind := next((key for key in ("table", "chart", "claims") if key in details), ""):
                name = "all" if kind == "claims" else re.sub(r"\W+", "-", details[kind])
                anchors.add(anchor := _unused(f"{kind}-{name}", anchors, "{}-{}"))
                details |= {"kind": kind, "anchor": anchor}
                details.setdefault("columns", details.get("header"))
            yield output, details


def gathered(notebook: Any, parameters: dict[str, Any]) -> dict[str, Any]:
    """A notebook's entry in the results."""
    text = next((cell.source for cell in notebook.cells if cell.cell_type == "markdown"), "")
    title, _, rest = text.partition("\n\n")
    question = rest.partition("\n\n")[0].replace("*", "")
    blank = Entry(title=title.lstrip("# "), question=question, parameters=parameters, figures={})
    entry: dict[str, Any] = blank.model_dump() | {"findings": []}
    outputs = [details for _, details in marked_outputs(notebook)]
    for details in outputs:
        entry["data"] |= details.get("data", {})
        entry["parameters"] = details.get("parameters", {}) | entry["parameters"]
        for claim in linked_claims(details, outputs):
            entry["claims"].append(claim)
            _add(entry["figures"], _claim_figures(claim, entry["claims"]))
        if "rows" in details:
            _add(entry["timings" if details["role"] == "timing" else "figures"], _figures(details))
        if "finding" in details:
            entry["findings"].append(details)
        elif details.get("role") == "headline":
            entry["headlines"].append(details)
        elif "chart" in details and details.get("paper"):
            entry["pictures"].append(details)
    entry["seeds"] = {name: value for name, value in entry["parameters"].items() if "seed" in name}
    entry["seeds"]["bootstrap"] = SEED
    return json.loads(json.dumps(entry))


def linked_claims(details: dict[str, Any], outputs: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """An output's claims, each with its own row's `anchor`, and any that its evidence has."""
    return [
        claim | {"anchor": f"{details['anchor']}-row-{row}", "shown_at": _evidence(claim, outputs)}
        for row, claim in enumerate(details.get("claims", []), 1)
    ]


def claim_name(claim: dict[str, Any], claims: list[dict[str, Any]]) -> str:
    """A claim's text, and its corpus too unless that is the first on which it was tested."""
    text, corpus = claim["cells"][0], claim.get("corpus")
    first = next(other for other in claims if other["cells"][0] == text)
    return text if corpus == first.get("corpus") else f"{text} / {corpus}"


def _evidence(claim: dict[str, Any], outputs: list[dict[str, Any]]) -> str:
    """The anchor of the table or chart that a claim names, if it shows that very interval."""
    ours = [claim.get(end) for end in ("value", "low", "high")]
    for output in outputs:
        if "rows" in output and output[output["kind"]] == claim.get("evidence"):
            for row in output["rows"]:
                if any(row[start : start + 3] == ours for start in range(len(row))):
                    return output["anchor"]
    return ""


def _chart_table(spec: dict[str, Any]) -> dict[str, Any]:
    """A chart's data, with the columns that name a row first."""
    datasets = [pd.DataFrame(rows) for rows in spec.get("datasets", {}).values()]
    # A single value is a line of reference, and `order` only stacks bars.
    datasets = [data for data in datasets if data.size > 1] or datasets or [pd.DataFrame()]
    data = pd.concat(datasets, ignore_index=True).drop(columns="order", errors="ignore")
    numbers = list(data.select_dtypes("number"))
    keys = [column for column in data if column not in numbers]
    while len(numbers) > 1 and (not keys or data[keys].astype(str).duplicated().any()):
        keys.append(numbers.pop(0))
    floats = data[numbers].select_dtypes(float).abs()
    digits = 3 if (floats.round(2) != floats).any(axis=None) and floats.max(axis=None) < 2 else 2
    return tabulated(data[[*keys, *numbers]], digits, len(keys))


def _figures(table: dict[str, Any]) -> Iterator[tuple[str, float]]:
    """Each number of a table or chart, named by that, its row and its column."""
    keys = table["keys"]
    name = CHART + table["chart"] if "chart" in table else table["table"]
    for row in table["rows"]:
        for column, value in list(zip(table["columns"], row, strict=True))[keys:]:
            if type(value) in (int, float):
                yield " / ".join(map(str, [name, *row[:keys], column])), value


def _claim_figures(claim: dict[str, Any], claims: list[Any]) -> Iterator[tuple[str, float]]:
    text = claim_name(claim, claims)
    yield f"claim / {text}", claim["value"]
    for end in ("low", "high"):
        if end in claim:
            yield f"{INTERVAL}{text} / {end}", claim[end]


def _add(figures: dict[str, float], more: Iterable[tuple[str, float]]) -> None:
    for name, value in more:
        figures[_unused(name, figures, "{} ({})")] = value


def _unused(name: str, taken: Container[str], numbered: str) -> str:
    number, result = 1, name
    while result in taken:
        number += 1
        result = numbered.format(name, number)
    return result
