"""Tables as CSV and LaTeX, and charts as SVG."""

import csv
import io
from typing import Any

import vl_convert

from srlbook.outputs import marked_outputs
from srlbook.publishing.latex import as_latex
from srlextras.tables.writers import guarded

_FORMATS = {"table": {"CSV": "csv", "LaTeX": "tex"}, "chart": {"SVG": "svg", "CSV": "csv"}}


def export_names(notebook: str, details: dict[str, Any]) -> dict[str, str]:
    """The files of a table or a chart, by the name of their format."""
    kind, _, slug = details.get("anchor", "").partition("-")
    suffixes = _FORMATS.get(kind, {})
    names = {label: f"{kind}s/{notebook}-{slug}.{suffix}" for label, suffix in suffixes.items()}
    if details.get("has_namesake"):  # a download loses its folder
        names["CSV"] = f"charts/{notebook}-{slug}.chart.csv"
    return names


def exported_files(name: str, notebook: Any) -> dict[str, str]:
    writers = {"CSV": as_csv, "LaTeX": as_latex, "SVG": as_svg}
    return {
        file: writers[label](details)
        for _, details in marked_outputs(notebook)
        for label, file in export_names(name, details).items()
    }


def as_svg(chart: dict[str, Any]) -> str:
    return vl_convert.vegalite_to_svg(chart["spec"])


def as_csv(table: dict[str, Any]) -> str:
    text = io.StringIO()
    rows = [list(map(guarded, row)) for row in [table["columns"], *table["rows"]]]
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()
