"""A study's pages, which need nothing from outside: one for each notebook, and the index."""

import base64
import copy
import functools
import json
import re
from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import quote

import vl_convert
from latex2mathml.converter import convert
from markupsafe import Markup
from nbconvert import HTMLExporter
from nbformat.v4 import new_output
from pygments.formatters import HtmlFormatter

from srlbook.outputs import linked_claims, marked_outputs
from srlbook.publishing.exports import as_svg, export_names
from srllib.core.bootstrap import RESAMPLES, SEED
from srllib.display.claims import INDUCTION, TAGGING, UNTESTED
from srllib.display.templating import environment

# Every page of ours has this, and the runner replaces no page without it.
SIGNATURE = '<nav aria-label="Reports" class="reports">'
# How the runner has a kernel begin srllib's warnings, which a page keeps.
NOTE = "srllib: "
# How many of a paper's claims stay in view, if its notebooks mark none as main.
CLAIMS_IN_VIEW = 4

_CELLS = """{%- extends "classic/base.html.j2" -%}
{% block input_group %}<details class="code"><summary>Code</summary>{{ super() }}</details>
{% endblock input_group %}"""
_FORMULA = re.compile(r"`[^`]*`|\$\$(.+?)\$\$|\$([^$\n]+)\$", re.DOTALL)
_NOTES = re.compile(rf"{NOTE}(.*(?:\n  .*)*)")
_WIDGET = "application/vnd.jupyter.widget-view+json"


def report_page(name: str, notebook: Any, results: dict[str, Any]) -> str:
    notebook, formulas = copy.deepcopy(notebook), list[str]()
    # nbconvert would embed the widgets' state, unseen, with the corpus's sentences in it.
    notebook.metadata.pop("widgets", None)
    _make_static(name, notebook)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _FORMULA.sub(functools.partial(_set_aside, formulas), cell.source)
            cell.source = _linked(cell.source, results)
    # The page lists the parameters in force.
    tags = {"parameters", "injected-parameters"}
    notebook.cells = [
        cell for cell in notebook.cells if not tags & {*cell.metadata.get("tags", [])}
    ]
    exporter = HTMLExporter(
        template_name="basic",
        raw_template=_CELLS,
        exclude_input_prompt=True,
        exclude_output_prompt=True,
        exclude_anchor_links=True,
    )
    body = exporter.from_notebook_node(notebook)[0]
    body = re.sub(r"srllibformula(\d+)x", lambda found: formulas[int(found[1])], body)
    opening, *pieces = re.split(r"<h2[^>]*>(.*?)</h2>", body)
    sections = zip(map(Markup, pieces[::2]), map(Markup, pieces[1::2]), strict=True)
    entry = results["notebooks"][name]
    return _page("report.html", name, results, entry, opening=Markup(opening), sections=[*sections])


def index_page(results: dict[str, Any]) -> str:
    def everything(section: str) -> list[dict[str, Any]]:
        return [
            item | {"notebook": name, "link": f"{quote(name)}.html#{quote(item.get('anchor', ''))}"}
            for name, entry in results["notebooks"].items()
            for item in entry[section] or []
        ]

    shown = {section: everything(section) for section in ("claims", "findings", "pictures")}
    named = {item["paper"] for items in shown.values() for item in items} - {""}
    papers = []
    for name in sorted(named, key=lambda name: (name not in (INDUCTION, TAGGING), name)):
        claims, findings, pictures = (
            [item for item in items if item["paper"] == name] for items in shown.values()
        )
        claims.sort(key=lambda claim: claim["cells"][-1] == UNTESTED)
        main = [claim for claim in claims if claim.get("main")] or claims[:CLAIMS_IN_VIEW]
        paper = {"name": name, "findings": findings, "pictures": pictures[:1], "main": main}
        paper["others"] = [claim for claim in claims if claim not in main]
        paper |= _grid([*main, *paper["others"]])
        papers.append(paper | {"tally": Counter(claim["cells"][-1] for claim in claims)})
    headlines = everything("headlines")
    return _page("index.html", "index", results, results, papers=papers, headlines=headlines)


def _grid(claims: list[dict[str, Any]]) -> dict[str, Any]:
    """If any claim was tested on several corpora: those corpora, and each claim's tests."""
    rows: dict[Any, list[dict[str, Any]]] = {}
    for claim in claims:
        rows.setdefault((*claim["cells"][:2], claim["cells"][-2]), []).append(claim)
    if all(len({claim.get("corpus") for claim in row}) == 1 for row in rows.values()):
        return {}
    return {"grid": rows, "corpora": list(dict.fromkeys(claim["cells"][3] for claim in claims))}


def _page(template: str, name: str, results: dict[str, Any], entry: Any, **content: Any) -> str:
    page = _templates().get_template(template)
    return page.render(name=name, results=results, entry=entry, **content)


def _make_static(name: str, notebook: Any) -> None:
    """Redraw what `show` made, and take out widgets, progress bars and stray warnings."""
    parts = _templates().get_template("parts.html").module
    marked = list(marked_outputs(notebook))
    shown = [details for _, details in marked]
    for output, details in marked:
        if "claims" in details:
            linked = [
                claim | {"link": claim["shown_at"] and "#" + quote(claim["shown_at"])}
                for claim in linked_claims(details, shown)
            ]
            content = parts.verdicts(details["anchor"], linked)
        elif "kind" in details:
            content = getattr(parts, f"whole_{details['kind']}")(name, details)
        elif details.keys() & {"parameters", "caption of"}:
            content = ""
        else:
            continue
        output["data"] = {"text/html": str(content)} if content else {}
    notes: set[str] = set()
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        errors = "".join(output["text"] for output in cell.outputs if _is_stderr(output))
        fresh = [note for note in dict.fromkeys(_NOTES.findall(errors)) if note not in notes]
        notes.update(fresh)
        drawn = [new_output("display_data", {"text/html": str(parts.note(n))}) for n in fresh]
        cell.outputs = drawn + list(filter(_is_static, cell.outputs))


def _is_stderr(output: Any) -> bool:
    return output.get("name") == "stderr"


def _is_static(output: Any) -> bool:
    if output.output_type == "stream":
        return not _is_stderr(output) and not re.search(r"\r(?!\n)", output["text"])
    return output.get("data") != {} and _WIDGET not in output.get("data", {})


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


@functools.cache
def _templates() -> Any:
    templates = environment(Path(__file__).with_name("templates"))
    templates.filters["json"] = functools.partial(json.dumps, ensure_ascii=False)
    templates.filters["svg"] = lambda chart: base64.b64encode(as_svg(chart).encode()).decode()
    templates.globals |= {
        "zip": zip,
        "export_names": export_names,
        "vega": lambda: Markup(vl_convert.javascript_bundle().replace("</script", r"<\/script")),
        "code_style": Markup(HtmlFormatter().get_style_defs(".highlight")),
        "signature": Markup(SIGNATURE),
        "bootstrap": f"Bootstrap intervals come from {RESAMPLES:,} resamples, with seed {SEED}.",
        "INDUCTION": INDUCTION,
        "TAGGING": TAGGING,
    }
    return templates
