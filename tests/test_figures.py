"""Each measured figure in the README and the manual is the published run's."""

import json
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
NOTEBOOKS = json.loads((ROOT / "reports/results.json").read_bytes())["notebooks"]
FIGURES = {
    f"{name[:2]} / {key}": value
    for name, entry in NOTEBOOKS.items()
    for key, value in (entry["figures"] | entry["timings"]).items()
}
CLAIMS = [claim for entry in NOTEBOOKS.values() for claim in entry["claims"]]
EWT = "en_ewt-train.conllu.gz"
CORPORA = {name: f"`{name}`" for name in ["up-en", "wsj-sample", "up-de", "up-es"]}
CORPORA[EWT] = "EWT train (tuning)"
TAGGERS = ["paper", "paper, threshold 0.5", "paper, spaCy's parse", "full", "shipped"]
TAGGING = [
    ("senseval", "test", "test A, overlap"),
    ("senseval", "test", "test A, exact span and role"),
    ("senseval", "test", "test B"),
    ("fulltext", "test", "test A, SemEval"),
    ("fulltext", "test", "test A, weighted exact"),
    ("fulltext", "pipeline", "frames, given the targets"),
    ("fulltext", "pipeline", "targets, from text"),
    ("fulltext", "pipeline", "elements, from text (weighted exact)"),
]
# What looks like a score or a ratio. Versions, settings and sections have one digit before a point.
LOOKS_MEASURED = re.compile(r"(?<![\w.])\d{2,3}\.\d+(?![\w.]*\w)|\d+(?:\.\d+)?×|\d\.\d \([-−]?\d")


def figure(*name):
    return f"{FIGURES[' / '.join(name)]:z.1f}"


def interval(name, ends=("", ", low", ", high")):
    return "{} ({} to {})".format(*(figure(name + end) for end in ends))


def row(*cells):
    return f"| {' | '.join(cells)} |"


def induced(corpus, system):
    return figure("02 / all models", corpus, system, "F1")


def tagged(split, table, measure, tagger):
    name = f"04 / {split} {table} / {measure} / ours: {tagger} / F1"
    return figure(name) if name in FIGURES else "–"


def readme():
    for claim in CLAIMS:
        text, published, ours, *_, verdict = claim["cells"]
        if claim["main"] and verdict != "no verdict":
            yield row(text, published, ours, verdict)
    for corpus in ("up-en", "wsj-sample"):
        scores = (induced(corpus, system) for system in ("ordering", "shared"))
        yield row(f"Roles in `{corpus}` (baseline {induced(corpus, 'baseline')})", *scores)
        yield f"rules alone give {induced(corpus, 'rules only')}"
    paper, at_half, _, full, shipped = (tagged(*TAGGING[3], tagger) for tagger in TAGGERS)
    yield row("FrameNet 1.7 full text, SemEval's measure", paper, full)
    yield f"has {at_half} at the paper's threshold, and the shipped model {shipped}"
    yield row("Actors and undergoers in raw text", "–", figure("12 / accuracy / up-en / F1"))


def results():
    for claim in CLAIMS:
        text, published, ours, _, test, verdict = claim["cells"]
        yield row(text, published, ours, test, verdict)
    systems = ["baseline", "ordering", "split-merge", "rules only", "shared"]
    for corpus, label in CORPORA.items():
        gain = interval(f"02 / shared / {corpus} / shared over the baseline")
        yield row(label, *(induced(corpus, system) for system in systems), gain)
    for corpus, label in CORPORA.items():
        columns = ["one_name", "patient_precision", "patient_recall"]
        yield row(label, *(figure("02 / names", corpus, "shared", c) for c in columns))
    found = [name.split(" / ")[2:4] for name in FIGURES if re.match("02 / found.*F1$", name)]
    for corpus, way in found:
        name = f"02 / found / {corpus} / {way}"
        arguments = (figure(name, f"arguments' {c}") for c in ("precision", "recall", "f1"))
        yield row(CORPORA[corpus], way, *arguments, interval(f"{name} / roles' F1"))
    for split, table, measure in TAGGING:
        yield row(f"`{split}`", measure, *(tagged(split, table, measure, t) for t in TAGGERS))
    for name in FIGURES:
        if rival := re.fullmatch(
            "04 / fulltext (?:test|pipeline) / (.*) / (?!ours)(.*) / F1", name
        ):
            yield row(rival[2], rival[1], figure(name))
    columns = ["coverage", "precision", "recall", "F1"]
    yield row("`up-en` test", *(figure("12 / accuracy / up-en", column) for column in columns))


def performance():
    for name in FIGURES:
        if found := re.fullmatch("07 / ratios / (.*) / ratio", name):
            values = [FIGURES[f"07 / ratios / {found[1]} / {c}"] for c in ("ratio", "low", "high")]
            digits = 0 if values[0] > 20 else 1 if values[0] > 2.5 else 2
            ratio, low, high = (f"{value:,.{digits}f}" for value in values)
            yield f"| {found[1]} | {ratio}× ({low} to {high}) |"


LINES = {"README.md": readme, "results.md": results, "performance.md": performance}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_has_the_published_figures_and_no_others(page):
    text = " ".join(page.read_text("utf-8").split())
    lines = list(LINES.get(page.name, list)())
    assert [line for line in lines if line not in text] == []
    for line in lines:
        text = text.replace(line, "")
    assert LOOKS_MEASURED.findall(text) == []


def test_the_published_run_is_of_committed_code():
    commits = {entry["commits"]["srllib"] for entry in NOTEBOOKS.values()}
    assert commits and all(re.fullmatch("[0-9a-f]{12}", commit) for commit in commits)
