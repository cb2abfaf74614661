"""What an executed notebook showed, as its entry in `results.json`."""

import re
from collections.abc import Container, Iterator
from typing import Any

from srlbook.results import Entry
from srllib.core.bootstrap import SEED
from srllib.display.show import VEGA_LITE

# How the names of a chart's figures, and of the ends of a claim's interval, begin.
CHART, INTERVAL = "chart / ", "interval / "
# A score in a sentence, with its interval if it has one.
FIGURE = re.compile(r"(?<![\w.-])(?<!FrameNet )([-+]?\d+\.\d+(?: \(\S+ to \S+?\))?)(?!\.?\d)")
_KINDS = ("table", "chart", "claims", "finding")


def marked_outputs(notebook: Any) -> Iterator[tuple[Any, dict[str, Any]]]:
    """Each output that `display.show` made, with its details.

    A table, a chart, a finding or a set of claims gains a `kind`, and an `anchor` of its own.
    """
    anchors: set[str] = set()
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    tables = {output.get("metadata", {}).get("srllib", {}).get("table") for output in outputs}
    for cell in notebook.cells:
        role = ""
        for output in cell.get("outputs", []):
            details = dict(output.get("metadata", {}).get("srllib", {}))
            if details.get("role") == "timing":
                role = "timing"  # and so are the charts that follow it in its cell
            if "chart" in details:
                details |= {"spec": output["data"][VEGA_LITE], "role": role}
                details["has_namesake"] = details["chart"] in tables
            if kind := next((key for key in _KINDS if key in details), ""):
                name = re.sub(r"\W+", "-", details[kind]) if kind in _KINDS[:2] else "all"
                anchors.add(anchor := unused(f"{kind}-{name}", anchors, "{}-{}"))
                details |= {"kind": kind, "anchor": anchor}
                details.setdefault("columns", details.get("header"))
            if details:
                yield output, details


def gathered(notebook: Any, parameters: dict[str, Any]) -> dict[str, Any]:
    """A notebook's entry in the results."""
    text = next((cell.source for cell in notebook.cells if cell.cell_type == "markdown"), "")
    title, _, rest = text.partition("\n\n")
    outputs = [details for _, details in marked_outputs(notebook)]
    entry = Entry(
        title=title.lstrip("# "),
        question=rest.partition("\n\n")[0].replace("*", ""),
        part=notebook.metadata.get("srllib", {}).get("part", ""),
        parameters={k: v for o in outputs for k, v in o.get("parameters", {}).items()} | parameters,
        data={name: digest for o in outputs for name, digest in o.get("data", {}).items()},
        figures={},
        claims=[claim for details in outputs for claim in linked_claims(details, outputs)],
        findings=[_located(details, outputs) for details in outputs if "finding" in details],
        headlines=[details for details in outputs if details.get("role") == "headline"],
        pictures=[details for details in outputs if "chart" in details and details.get("paper")],
    ).model_dump(mode="json", fallback=str)
    for table in (details for details in outputs if "rows" in details):
        figures = entry["timings" if table["role"] == "timing" else "figures"]
        name, keys = CHART + table["chart"] if "chart" in table else table["table"], table["keys"]
        for row in table["rows"]:
            for column, value in zip(table["columns"][keys:], row[keys:], strict=True):
                if type(value) in (int, float):
                    label = " / ".join(map(str, [name, *row[:keys], column]))
                    figures[unused(label, figures)] = value
    for name, claim in named_claims(entry["claims"]):
        ends = {f"{INTERVAL}{name} / {end}": claim[end] for end in ("low", "high") if end in claim}
        for label, value in {f"claim / {name}": claim["value"], **ends}.items():
            entry["figures"][unused(label, entry["figures"])] = value
    seeds = {name: value for name, value in entry["parameters"].items() if "seed" in name}
    return entry | {"seeds": seeds | {"bootstrap": SEED}}


def linked_claims(details: dict[str, Any], outputs: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """An output's claims, each with its own row's `anchor`, and any that its evidence has."""
    return [
        claim | {"anchor": f"{details['anchor']}-row-{row}", "shown_at": _evidence(claim, outputs)}
        for row, claim in enumerate(details.get("claims", []), 1)
    ]


def named_claims(claims: list[dict[str, Any]]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each claim by its text, and its corpus too unless that is the first to test it."""
    first: dict[str, Any] = {}
    for claim in claims:
        text, corpus = claim["text"], claim.get("corpus")
        yield text if first.setdefault(text, corpus) == corpus else f"{text} / {corpus}", claim


def unused(name: str, taken: Container[str], numbered: str = "{} ({})") -> str:
    number, result = 1, name
    while result in taken:
        result = numbered.format(name, number := number + 1)
    return result


def _evidence(claim: dict[str, Any], outputs: list[dict[str, Any]]) -> str:
    """The anchor of the table or chart that a claim names, if it shows that very interval."""
    ours = [claim.get(end) for end in ("value", "low", "high")]
    for output in outputs:
        if "rows" in output and output[output["kind"]] == claim.get("evidence"):
            for row in output["rows"]:
                if any(row[start : start + 3] == ours for start in range(len(row))):
                    return output["anchor"]
    return ""


def _located(finding: dict[str, Any], outputs: list[dict[str, Any]]) -> dict[str, Any]:
    """A finding, with the anchor of the nearest output that shows each of its figures."""
    place, shown_at = outputs.index(finding), dict[str, str]()
    for _, output in sorted(enumerate(outputs), key=lambda pair: abs(pair[0] - place + 0.25)):
        rows = output.get("cells") or [claim["cells"][2:3] for claim in output.get("claims", [])]
        cells = {part for row in rows for cell in row for part in (cell, cell.split(" (")[0])}
        for figure in FIGURE.findall(finding["finding"]):
            if figure.replace("+", "") in cells:
                shown_at.setdefault(figure, output["anchor"])
    return finding | {"shown_at": shown_at}
