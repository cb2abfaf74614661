"""The site that Sphinx builds: the index, the verdicts, links, pictures and folds."""

from base64 import b64decode
from unittest import mock

import lxml.html
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from srlbook.outputs import gathered
from srlbook.publishing.chapters import embed_pictures
from srlbook.publishing.site import build_site
from srlbook.results import new_results
from srllib.core.bootstrap import Estimate
from srllib.display import show
from srllib.display.claims import INDUCTION, Claim

GAINS = {"up-de": Estimate(-1, -2, -0.5), "<b>news</b>": Estimate(3, 2, 4)}
TITLE = "<script>$x$ **b**</script>"
SQUARE = b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
PROSE = r"""# Mine

[here](other.ipynb#Its-Part), [gone](absent.ipynb) and [manual](../docs/api.md) cost \$5 or \$6.
See [the web](https://example.org/page).

![A square](figures/square.svg) ![Pasted](attachment:image.png)

$$\begin{aligned} a &= b \\ c &= d \end{aligned} \tag{1}$$"""


def shown():
    with mock.patch.object(show, "display") as display:
        show.table(pd.DataFrame({"corpus": ["web"], "gain": [GAINS["up-de"]]}), "gains", "Gains")
        claims = [
            Claim(INDUCTION, "It helps", "+1", gain, corpus, above=0, evidence="gains")
            for corpus, gain in GAINS.items()
        ]
        sure = Estimate(2, 1, 3)
        show.claims([*claims, Claim(INDUCTION, "Order", "+2", sure, "up-de", 0, untrained=sure)])
        show.finding(f"up-de gains -1.0 (-2.0 to -0.5), and 7.5 in\n\n{TITLE}.", paper=INDUCTION)
    calls = display.call_args_list
    return [new_output("display_data", *c.args, metadata=c.kwargs["metadata"]) for c in calls]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A notebook's entry, and each page by its name."""
    work = tmp_path_factory.mktemp("site")
    (work / "figures").mkdir()
    (work / "figures/square.svg").write_bytes(SQUARE)
    cells = [
        new_markdown_cell(PROSE, attachments={"image.png": {"image/png": "AAAA"}}),
        new_code_cell("import folded", metadata={"tags": ["setup"]}),
        new_code_cell("work()", outputs=shown()),
    ]
    notebooks = {"nb": new_notebook(cells=cells, metadata={"srllib": {"part": "papers"}})}
    notebooks["other"] = new_notebook(cells=[new_markdown_cell("Untitled\n\n## Its Part")])
    embed_pictures(notebooks["nb"], work)
    made = {"command": "", "commits": {}}
    entries = {name: gathered(notebook, {}) | made for name, notebook in notebooks.items()}
    results = new_results(TITLE) | made | {"notebooks": entries}
    pages = build_site(notebooks, results, work, work / "out").glob("*.html")
    return {"entry": entries["nb"]} | {p.stem: lxml.html.parse(p).getroot() for p in pages}


def text_of(element):
    return " ".join(element.text_content().split())


def test_the_index_names_the_paper_and_links_each_figure(site):
    article = site["index"].find(".//article")
    assert "Global Role Ordering" in text_of(article.find(".//h2"))
    assert article.xpath(".//a[@href='https://aclanthology.org/P12-2029/']")
    (finding,) = article.find_class("finding")
    assert text_of(finding).startswith(f"German gains -1.0 (-2.0 to -0.5), and 7.5 in {TITLE}.")
    for link in finding.findall("a"):
        assert link.text in text_of(site["nb"].get_element_by_id(link.get("href").split("#")[1]))
    assert finding.xpath("a/@href") == ["nb.html#claims-all", "nb.html#finding-all"]
    captions = list(map(text_of, article.find_class("caption-text")))
    assert captions == ["The two papers", "Notebooks"]


def test_a_studys_title_stays_text(site):
    assert text_of(site["index"].find(".//article//h1")).rstrip("#") == TITLE
    for name in ("index", "nb", "search"):
        assert not [script for script in site[name].iter("script") if "$x$" in (script.text or "")]


def test_the_verdicts_have_a_page(site):
    assert list(map(text_of, site["all-verdicts"].xpath("//ul[@class='grid']/li"))) == [
        "German ✗ does not hold -1.0 (-2.0 to -0.5)",
        "<b>news</b> ✓ holds 3.0 (2.0 to 4.0)",
        "German ○ no evidence 2.0 (1.0 to 3.0) untrained: 2.0 (1.0 to 3.0), holds",
    ]


def test_every_verdict_leads_to_that_very_interval(site):
    links = site["all-verdicts"].xpath("//*[@class='verdict']/a")
    assert len(links) == 3
    for link in links:
        figure = link.getparent().getnext().text
        assert figure in text_of(site["nb"].get_element_by_id(link.get("href").split("#")[1]))
    # The table has only the first corpus's gain, so it is no evidence for the second's.
    assert site["nb"].xpath("//*[@class='verdict']/a/@href") == ["#table-gains"]


def test_a_chapter_shows_what_jupyterlab_would_with_no_dead_link(site):
    article = site["nb"].find(".//article")
    prose = article.find(".//p")
    assert text_of(prose) == "here, gone and manual cost $5 or $6. See the web."
    assert prose.xpath(".//@href") == ["other.html#its-part", "https://example.org/page"]
    assert site["other"].get_element_by_id("its-part") is not None
    square, pasted = (source.split(",")[1] for source in article.xpath(".//img/@src"))
    assert (b64decode(square), pasted) == (SQUARE, "AAAA")
    assert "split" not in text_of(article.find_class("math")[0])
    folded = " ".join(map(text_of, article.iter("details")))
    assert "import folded" in folded and "work()" not in folded and "work()" in text_of(article)


def test_the_results_name_each_claims_corpus_and_the_bootstraps_seed(site):
    entry = site["entry"]
    assert [claim["corpus"] for claim in entry["claims"]] == [*GAINS, "up-de"]
    figures = entry["figures"]
    assert (figures["claim / It helps"], figures["claim / It helps / <b>news</b>"]) == (-1, 3)
    assert entry["seeds"] == {"bootstrap": 0} and "with seed 0" in text_of(site["nb"])
