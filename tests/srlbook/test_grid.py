"""Claims that were tested on several corpora: the index's grid, its links, and `results.json`."""

import lxml.html
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from srlbook.outputs import gathered
from srlbook.results import new_results
from srlbook.runner import study_files
from srllib.core.bootstrap import Estimate
from srllib.display import show
from srllib.display.claims import INDUCTION, Claim

GAINS = {"web": Estimate(-1, -2, -0.5), "<b>news</b>": Estimate(3, 2, 4)}


@pytest.fixture
def study(monkeypatch):
    """A notebook's entry, the index, and its report."""
    outputs = []

    def display(bundle, raw, metadata):
        outputs.append(new_output("display_data", bundle, metadata=metadata))

    monkeypatch.setattr(show, "display", display)
    show.table(pd.DataFrame({"corpus": ["web"], "gain": [GAINS["web"]]}), "gains", "Gains")
    claims = [
        Claim(INDUCTION, "It helps", "+1", gain, corpus, above=0, evidence="gains")
        for corpus, gain in GAINS.items()
    ]
    show.claims([*claims, Claim(INDUCTION, "Words help", "+2", Estimate(1, -1, 2), "web", above=0)])
    cells = [new_markdown_cell("# Mine"), new_code_cell("work()", outputs=outputs)]
    notebook, made = new_notebook(cells=cells), {"command": "", "commits": {}}
    results = new_results("A study") | made | {"notebooks": {"nb": gathered(notebook, {}) | made}}
    files = study_files({"nb": notebook}, results)
    return results["notebooks"]["nb"], *(
        lxml.html.fromstring(files[f"{page}.html"]) for page in ("index", "nb")
    )


def text_of(element):
    return " ".join(element.text_content().split())


def test_the_index_has_a_grid(study):
    _, index, _ = study
    header, *rows = (list(map(text_of, row))[1:] for row in index.find_class("grid")[0].iter("tr"))
    assert header == list(GAINS)
    assert rows == [
        ["✗ does not hold -1.0 (-2.0 to -0.5)", "✓ holds 3.0 (2.0 to 4.0)"],
        ["? inconclusive 1.0 (-1.0 to 2.0)", "not tested"],
    ]


def test_every_link_leads_to_that_very_interval(study):
    _, index, report = study
    links = index.xpath("//*[@class='verdict']/a")
    assert len(links) == 3
    for link in links:
        figure = link.getparent().getnext().text
        assert figure in text_of(report.get_element_by_id(link.get("href").partition("#")[2]))
    # The table has only the first corpus's gain, so it is no evidence for the second's.
    assert report.xpath("//*[@class='verdict']/a/@href") == ["#table-gains"]


def test_the_results_name_each_claims_corpus_and_the_bootstraps_seed(study):
    entry, _, report = study
    assert [claim["corpus"] for claim in entry["claims"]] == [*GAINS, "web"]
    figures = entry["figures"]
    assert (figures["claim / It helps"], figures["claim / It helps / <b>news</b>"]) == (-1, 3)
    assert entry["seeds"] == {"bootstrap": 0} and "with seed 0" in text_of(report)
