"""Tables as CSV and LaTeX, and charts as SVG."""

import csv
import io
import re
from typing import Any

import vl_convert

from srllib.display.show import VEGA_LITE
from srllib.workbook.results import marked_outputs

_LATEX = {character: f"\\{character}" for character in "&%$#_{}"}
_LATEX |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
_LATEX |= {"–": "--", "…": r"\ldots{}", "×": r"$\times$", "↑": r"$\uparrow$", "↓": r"$\downarrow$"}
_LATEX |= {"∅": r"$\emptyset$", "\n": " "}


def export_names(notebook: str, details: dict[str, Any]) -> dict[str, str]:
    """The files of an output, by the name of their format."""
    formats = {"table": {"CSV": "csv", "LaTeX": "tex"}, "chart": {"SVG": "svg"}}
    return {
        label: f"{kind}s/{notebook}-{re.sub(r'[^A-Za-z0-9_]+', '-', details[kind])}.{suffix}"
        for kind in formats.keys() & details.keys()
        for label, suffix in formats[kind].items()
    }


def exported_files(name: str, notebook: Any) -> dict[str, str]:
    files = {}
    for output, details in marked_outputs(notebook):
        for label, file in export_names(name, details).items():
            if label == "SVG":
                files[file] = vl_convert.vegalite_to_svg(dict(output["data"][VEGA_LITE]))
            else:
                files[file] = (as_csv if label == "CSV" else as_latex)(details)
    return files


def as_csv(table: dict[str, Any]) -> str:
    def inert(value: Any) -> Any:
        # A spreadsheet would run text that starts like a formula.
        is_formula = isinstance(value, str) and re.match(r"\s*[=+\-@]|[\t\r]", value)
        return f"'{value}" if is_formula else value

    text = io.StringIO()
    rows = [list(map(inert, row)) for row in [table["columns"], *table["rows"]]]
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def as_latex(table: dict[str, Any]) -> str:
    """A `tabular` for the booktabs package."""

    def line(cells: list[str]) -> str:
        return " & ".join("".join(_LATEX.get(c, c) for c in cell) for cell in cells) + r" \\"

    columns = "".join("r" if numeric else "l" for numeric in table["numeric"])
    lines = [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", line(table["header"]), r"\midrule"]
    return "\n".join([*lines, *map(line, table["cells"]), r"\bottomrule", r"\end{tabular}", ""])
