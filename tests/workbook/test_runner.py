import json

import lxml.html
import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from samples import clauses, written

from srllib.workbook.shipped import shipped

HOSTILE = "<script>$x$**b**</script>"
SHOWING = """\
import ipywidgets
import pandas as pd
from srllib.display import charts
from srllib.display import show
table = pd.DataFrame({"label": [word], "score": [1.5]})
show.finding(word)
display(ipywidgets.HTML("licensed words".upper()))
show.table(table, "scores", word)
show.chart(charts.bars(table, "label", "score"), "scores", word)
"""


def notebook(code):
    cells = [
        new_markdown_cell("# Mine\n\nIs $a_1$ so?\n\n## Part"),
        new_code_cell('word: str = ""', metadata={"tags": ["parameters"]}),
        new_code_cell(code),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return nbformat.writes(new_notebook(cells=cells, metadata={"kernelspec": kernel}))


def contents(folder):
    return {f: f.read_bytes() for f in folder.rglob("*.*") if ".unfinished" not in str(f)}


def test_a_run_a_failure_and_a_resumed_run(cli, write, tmp_path):
    out = tmp_path / "out"
    write(notebook(SHOWING), "notebooks/first.ipynb")
    write(notebook("assert word != 'fail', 'as asked'"), "notebooks/second.ipynb")
    params = write(f"word: '{HOSTILE}'\nnotebooks: [first, second]", "params/study.yaml")
    assert cli("run", params, "--out", out, "--only", "first")[0] == 0
    page = lxml.html.parse(out / "first.html")
    assert page.find(".//p[@class='finding']").text_content().endswith(HOSTILE)
    assert len(page.findall(".//script")) == 2 and page.find(".//math") is not None
    assert page.find(".//div[@class='chart']").get("aria-label") == HOSTILE
    assert all((out / link.get("href")).exists() for link in page.findall(".//a[@download]"))
    assert not any(b"LICENSED WORDS" in content for content in contents(out).values())
    results = json.loads((out / "results.json").read_text())
    assert results["notebooks"]["first"]["figures"] == {f"scores / {HOSTILE} / score": 1.5}

    before = contents(out)
    status, _, error = cli("run", params, "--out", out, "-p", "word", "fail")
    assert status == 2 and "second.ipynb: cell 3 failed with AssertionError: as asked" in error
    assert contents(out) == before

    write(notebook("pass"), "notebooks/second.ipynb")
    status, _, error = cli("run", params, "--out", out, "-p", "word", "fail")
    assert status == 0 and "first: kept from the unfinished run" in error
    assert (out / "second.html").exists() and not (out / ".unfinished").exists()


def test_the_conll2008_study_makes_both_tables(cli, write, tmp_path):
    params = shipped("params") / "conll2008.yaml"
    assert "-p corpus PATH" in cli("run", params, "--out", tmp_path / "out")[2]
    corpus = write(written(list(clauses(0, 60)), "conll2008"))
    status, _, error = cli("run", params, "--out", tmp_path / "out", "-p", "corpus", corpus)
    assert status == 0, error
    results = json.loads((tmp_path / "out/results.json").read_text())["notebooks"]
    assert results["02_training"]["figures"]["table 1 / baseline / F1"] == 100
    assert results["03_pr_ablation"]["figures"]["table 2 / K = 4 / paper's F1"] == 80.8
    verdicts = {c["cells"][0]: c["cells"][-1] for c in results["02_training"]["claims"]}
    assert verdicts["Table 1, baseline: F1"] == "does not hold"
