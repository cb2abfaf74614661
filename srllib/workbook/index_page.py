"""A study's first page: the scorecard, the best models, and the way to each report."""

from collections import Counter
from typing import Any
from urllib.parse import quote

from srllib.core import markup
from srllib.display.claims import FAILS, HOLDS, UNTESTED
from srllib.display.templating import environment
from srllib.workbook.pages import page, stamp


def index_page(results: dict[str, Any]) -> str:
    scorecard = environment().get_template("outputs.html").module.scorecard
    entries = results["notebooks"]
    claims = [claim for entry in entries.values() for claim in entry["claims"]]
    parts = [f"<h1>{markup.escape(results['title'])}</h1>"]
    if claims:
        count = Counter(claim["cells"][-1] for claim in claims)
        parts.append(
            f"<h2>Scorecard</h2><p class=finding>Of {len(claims)} published claims and figures, "
            f"{count[HOLDS]} hold here, {count[FAILS]} do not, and {count[UNTESTED]} cannot be "
            "tested here.</p><p>Garg and Henderson's figures are from CoNLL-2008, which is "
            "licensed; on another corpus we can test their claims, but not their figures. "
            "Kwon, Fleischman and Hovy's are from Senseval-3's FrameNet 1.1 data, for "
            "which our senseval split of a later release stands in. Each verdict is computed from "
            "our bootstrap interval, by the condition beside it.</p>"
        )
    for paper in sorted({claim["paper"] for claim in claims}):
        own = [claim for claim in claims if claim["paper"] == paper]
        own.sort(key=lambda claim: claim["cells"][-1] == UNTESTED)
        parts.append(f"<h3>{markup.escape(paper)}</h3>{scorecard(own)}")
    if headlines := [table for entry in entries.values() for table in entry["headlines"]]:
        parts.append("<h2>Our best models</h2>")
    for table in headlines:
        parts.append(f'<p class="caption"><b>{markup.escape(table["caption"])}</b></p>')
        parts.append(markup.table(table["header"], table["cells"], table["numeric"]))
    reports = [
        f'<li><a href="{quote(name)}.html">{markup.escape(entry["title"])}</a><br>'
        f"{markup.escape(entry['question'])}</li>"
        for name, entry in entries.items()
    ]
    parts.append(f"<h2>Reports</h2><ul>{''.join(reports)}</ul>")
    parts.append('<p>Every figure is also in <a href="results.json">results.json</a>.</p>')
    body = "".join(parts) + stamp(list(entries.values()), results)
    return page(results["title"], body, results, "index")
