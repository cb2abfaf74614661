"""An executed notebook as a page that needs nothing from outside."""

import copy
import functools
import html
import json
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

import vl_convert
from latex2mathml.converter import convert
from nbconvert import HTMLExporter
from nbformat.v4 import new_output
from pygments.formatters import HtmlFormatter

from srllib.core import markup
from srllib.display.show import VEGA_LITE
from srllib.workbook.exports import export_names

_TEMPLATE = """{%- extends "classic/base.html.j2" -%}
{% block input_group %}<details class="code"><summary>Code</summary>{{ super() }}</details>
{% endblock input_group %}"""
_FORMULA = re.compile(r"`[^`]*`|\$\$(.+?)\$\$|\$([^$\n]+)\$", re.DOTALL)
_WIDGET = "application/vnd.jupyter.widget-view+json"
_CREDITS = (
    "The figures rest on the annotations of the PropBank, Penn Treebank, Universal Dependencies, "
    "Universal Propositions and FrameNet teams. Example sentences are from FrameNet 1.7 "
    "(International Computer Science Institute, CC BY 3.0) unless a page says otherwise."
)


def report_page(name: str, notebook: Any, results: dict[str, Any]) -> str:
    notebook, formulas = copy.deepcopy(notebook), list[str]()
    # nbconvert would embed the widgets' state, unseen, with the corpus's sentences in it.
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _FORMULA.sub(functools.partial(_set_aside, formulas), cell.source)
            cell.source = _linked(cell.source, results)
        elif cell.cell_type == "code":
            cell.outputs = [new for output in cell.outputs if (new := _static(name, output))]
    # The stamp shows the parameters in force.
    tags = {"parameters", "injected-parameters"}
    notebook.cells = [
        cell for cell in notebook.cells if not tags & {*cell.metadata.get("tags", [])}
    ]
    exporter = HTMLExporter(
        template_name="basic",
        raw_template=_TEMPLATE,
        exclude_input_prompt=True,
        exclude_output_prompt=True,
        exclude_anchor_links=True,
    )
    body = exporter.from_notebook_node(notebook)[0]
    body = re.sub(r"srllibformula(\d+)x", lambda found: formulas[int(found[1])], body)
    sections = re.findall(r'<h2 id="([^"]*)">(.*?)</h2>', body)
    contents = " · ".join(f'<a href="#{anchor}">{text}</a>' for anchor, text in sections)
    body = body.replace(
        "<h2", f'<nav aria-label="Contents" class="contents">{contents}</nav><h2', 1
    )
    if 'class="chart"' in body:
        body += f"<script>{_vega()}</script><script>{_asset('charts.js')}</script>"
    entry = results["notebooks"][name]
    return page(entry["title"], body + stamp([entry], results), results, name)


def page(title: str, body: str, results: dict[str, Any], current: str) -> str:
    links = [
        f'<a href="{quote(name)}.html"{" aria-current=page" * (name == current)}>'
        f"{html.escape(name.replace('_', ' '))}</a>"
        for name in ["index", *results["notebooks"]]
    ]
    style = _asset("report.css") + HtmlFormatter().get_style_defs(".highlight")
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<link rel="icon" href="data:,"><title>{html.escape(title)}</title><style>{style}</style>'
        f'</head><body><nav aria-label="Reports" class="reports">{"".join(links)}</nav>'
        f"<main>{body}</main></body></html>\n"
    )


def stamp(entries: list[dict[str, Any]], results: dict[str, Any]) -> str:
    """The parameters, seeds, data and versions behind some notebooks."""
    parts = []
    for section in ("parameters", "seeds", "data"):
        pairs = (
            (name, value if section == "data" else json.dumps(value, ensure_ascii=False))
            for entry in entries
            for name, value in entry[section].items()
        )
        parts.append((section.replace("data", "data checksums"), sorted(set(pairs))))
    parts.append(("versions", list(results["versions"].items())))
    tables = [markup.table([section, "value"], rows) for section, rows in parts if rows]
    summary = "<summary>Parameters, seeds, data checksums and versions</summary>"
    return f"<footer><details>{summary}{''.join(tables)}</details><p>{_CREDITS}</p></footer>"


def _set_aside(formulas: list[str], found: re.Match[str]) -> str:
    """A word that Markdown leaves alone, to stand for a formula."""
    if not found.lastindex:
        return found[0]
    formulas.append(convert(found[1] or found[2], display="block" if found[1] else "inline"))
    return f"srllibformula{len(formulas) - 1}x"


def _linked(source: str, results: dict[str, Any]) -> str:
    """Point links at the reports, and take away those to notebooks that the study leaves out."""

    def link(found: re.Match[str]) -> str:
        return f"[{found[1]}]({found[2]}.html)" if found[2] in results["notebooks"] else found[1]

    return re.sub(r"\[([^]]*)]\((\w+)\.ipynb\)", link, source)


def _static(name: str, output: Any) -> Any:
    """An output as a report shows it; None for progress bars and widgets."""
    data = output.get("data", {})
    if _WIDGET in data or (output.get("name") == "stderr" and "\r" in output["text"]):
        return None
    files = export_names(name, output.get("metadata", {}).get("srllib", {}))
    links = " ".join(
        f'<a href="{quote(file)}" download>{label}</a>' for label, file in files.items()
    )
    if VEGA_LITE in data:
        spec, text = json.dumps(data[VEGA_LITE]), data[VEGA_LITE].get("description", "")
        content = f'<div class="chart" role="img" aria-label="{html.escape(text)}" '
        content += f'data-spec="{html.escape(spec)}"></div>'
    elif files:
        content = data["text/html"]
    else:
        return output
    return new_output("display_data", {"text/html": f'{content}<p class="exports">{links}</p>'})


@functools.cache
def _vega() -> str:
    return vl_convert.javascript_bundle().replace("</script", r"<\/script")


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")
