import json
import subprocess
import sys
from pathlib import Path

import lxml.html
import nbformat
import papermill
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from samples import clauses, written

from srlbook.shipped import shipped

HOSTILE = "<script>$x$**b**</script>"
SHOWING = """\
import ipywidgets
import pandas as pd
from srllib.display import charts
from srllib.display import show
table = pd.DataFrame({"label": [word], "score": [1.5]})
show.finding(word)
__import__("logging").getLogger("srllib").warning("Two were left out.")
print("STRAY".lower(), file=__import__("sys").stderr)
display(ipywidgets.HTML("licensed words".upper()))
show.table(table, "scores", word)
show.chart(charts.bars(table, "label", "score"), "scores", word)
__import__("altair").Chart(table).mark_bar().encode(y="label")
"""


def notebook(code, parameters='word: str = ""'):
    cells = [
        new_markdown_cell("# Mine\n\nIs $a_1$ so?\n\n## Part"),
        new_code_cell(parameters, metadata={"tags": ["parameters"]}),
        new_code_cell(code),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return nbformat.writes(new_notebook(cells=cells, metadata={"kernelspec": kernel}))


def contents(folder):
    return {f: f.read_bytes() for f in folder.rglob("*.*") if ".unfinished" not in str(f)}


def test_a_run_a_failure_and_a_resumed_run(cli, write, tmp_path):
    out = tmp_path / "a{b}{}"
    write(notebook(SHOWING), "notebooks/first.ipynb")
    write(
        notebook("import beside; assert word != beside.FAILING, 'as asked'"),
        "notebooks/second.ipynb",
    )
    params = write(f"word: '{HOSTILE}'\nnotebooks: [first, second]", "params/study.yaml")
    write("FAILING = 'fail'", "notebooks/beside.py")
    assert cli("run", params, "--out", out, "--only", "first", "--jobs", 1)[0] == 0
    page = lxml.html.parse(out / "first.html")
    assert page.find(".//p[@class='finding']").text_content().endswith(HOSTILE)
    assert page.find(".//article").find(".//script") is None
    assert page.getroot().find_class("math")[0].text_content() == r"\(a_1\)"
    own, shown = page.findall(".//div[@class='chart']")[::-1]
    assert own[0].get("src").startswith("data:image/png;base64,iVBOR")
    assert (out / shown[0].get("src")).is_file() and shown.get("aria-label") == HOSTILE
    downloads = [out / link.get("href") for link in page.findall(".//a[@download]")]
    assert len({file.name for file in downloads if file.exists()}) == len(downloads) == 4
    assert not any(b"LICENSED WORDS" in content for content in contents(out).values())
    results = json.loads((out / "results.json").read_text())
    figures = {f"{kind}scores / {HOSTILE} / score": 1.5 for kind in ("", "chart / ")}
    assert results["notebooks"]["first"]["figures"] == figures
    stamp = page.getroot().get_element_by_id("again").text_content()
    assert "srllib run '…/study.yaml' --out '…/a{b}{}' --only first" in stamp and HOSTILE in stamp
    assert page.getroot().find_class("notice")[0].text_content() == "Two were left out."
    assert "Note: Two" not in page.getroot().text_content()
    assert b"stray" not in (out / "first.html").read_bytes()

    before = contents(out)
    status, _, error = cli("run", params, "--out", out, "-p", "word", "fail")
    assert status == 2 and "second.ipynb: cell 3 failed with AssertionError: as asked" in error
    assert contents(out) == before

    write("FAILING = 'fail'  # changed", "notebooks/beside.py")
    assert "kept from" not in cli("run", params, "--out", out, "-p", "word", "fail")[2]

    write(notebook("pass"), "notebooks/second.ipynb")
    write(notebook(SHOWING).replace("## Part", "## Corrected"), "notebooks/first.ipynb")
    status, _, error = cli("run", params, "--out", out, "-p", "word", "fail")
    assert status == 0 and "first: kept from the unfinished run" in error
    assert "Corrected" in (out / "first.html").read_text()
    assert (out / "second.html").exists() and not (out / ".unfinished").exists()
    resumed = json.loads((out / "results.json").read_text())["notebooks"]["first"]["figures"]
    assert list(resumed) == [name.replace(HOSTILE, "fail") for name in figures]


@pytest.mark.parametrize("name", ["index.html", "mine.html", "results.json"])
def test_a_run_replaces_no_file_of_the_users(name, cli, write):
    write(notebook("pass"), "notebooks/mine.ipynb")
    params, theirs = write("notebooks: [mine]", "params/study.yaml"), write("{}", f"out/{name}")
    status, _, error = cli("run", params, "--out", theirs.parent)
    assert status == 2 and name in error and "Move it away" in error
    assert contents(theirs.parent) == {theirs: b"{}"}


def test_a_notebook_under_plain_papermill(write, tmp_path):
    code = (
        "import srllib; srllib.check_parameters(globals())\n"
        "raise srllib.SrllibError('no verb', value=word, advice='Name it with --verb-tags.')"
    )
    write(notebook(code), "notebooks/mine.ipynb")
    arguments = ["notebooks/mine.ipynb", "out.ipynb", "-p", "word", "7"]
    run = subprocess.run([sys.executable, "-m", "papermill", *arguments], cwd=tmp_path)
    recorded, error = nbformat.read(tmp_path / "out.ipynb", 4).cells[-1].outputs
    assert run.returncode and recorded.metadata.srllib.parameters == {"word": "7"}
    assert error.traceback == ["SrllibError: no verb: '7'. Name it with `verb_tags`."]


def test_an_unknown_parameter_stops_plain_papermill(write, tmp_path):
    path = write(notebook("import srllib; srllib.check_parameters(globals())"), "mine.ipynb")
    with pytest.raises(papermill.PapermillExecutionError, match=r"parameter.*'epochs'"):
        papermill.execute_notebook(path, tmp_path / "out.ipynb", {"word": "a", "epochs": 7})


def test_values_arrive_as_they_were_written_in_our_own_kernel(cli, write, tmp_path, monkeypatch):
    write('{"argv": ["false"], "display_name": "", "language": ""}', "kernels/python3/kernel.json")
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    parameters = """%precision 2
limit: int | None = 3
sizes: tuple = (10, 20)
steps: tuple = (1, 2)
weights: dict = {1: 0.5}
colour: str = "#ff0000"
cut: float | None = 0.5
verb = 'give'
doubled = 2 * cut"""
    values = "(10, 20), (3, 4), {1: 0.5}, '#ff0000', 1e-4, '007'"
    code = f"assert (sizes, steps, weights, colour, cut, verb) == ({values}) and limit is None"
    write(notebook(code, parameters), "notebooks/mine.ipynb")
    params = write(
        "notebooks: [mine]\nsteps: [3, 4]\ncut: 1e-4\nverb: 007\nlimit:", "params/study.yaml"
    )
    status, _, error = cli("run", params, "--out", tmp_path / "out")
    assert status == 0, error


def test_the_conll2008_study_makes_both_tables(cli, write, tmp_path):
    params = shipped("params") / "conll2008.yaml"
    assert "-p corpus PATH" in cli("run", params, "--out", tmp_path / "out")[2]
    corpus = write(written(list(clauses(0, 60)), "conll2008"))
    status, _, error = cli("run", params, "--out", tmp_path / "out", "-p", "corpus", corpus)
    assert status == 0, error
    results = json.loads((tmp_path / "out/results.json").read_text())["notebooks"]
    assert results["02_training"]["figures"]["table 1 / corpus.txt / baseline / F1"] == 100
    assert results["03_pr_ablation"]["figures"]["published / K = 4 / F1"] == 80.8
    verdicts = {c["cells"][0]: c["cells"][-1] for c in results["02_training"]["claims"]}
    assert verdicts["Table 1, baseline: F1"] == "inconclusive"  # it has too few verbs


def test_no_report_names_a_folder_of_the_machine(cli, write, tmp_path, empty_cache, monkeypatch):
    elsewhere = write("", "Ann's private/files/c.txt")
    monkeypatch.chdir(write("", "work/b.txt").parent)
    monkeypatch.setenv("SRLLIB_DATA", str(tmp_path / "my data"))
    code = """import logging, os, sys, srllib
from srllib.display import show
logging.getLogger("srllib").warning(f"{os.environ['SRLLIB_DATA']}/a.conllu: left out")
show.finding(f"{os.environ['SRLLIB_CACHE']}, {word} and nsubj{os.path.expanduser('~')}.")
show.sources({word: "checksum", other: "checksum"})
print(sys.prefix)"""
    write(notebook(code, "word = ''; other = ''"), "notebooks/first.ipynb")
    params = write(f"word: {tmp_path}/work/b.txt\nnotebooks: [first]", "params/study.yaml")
    assert cli("run", params, "--out", tmp_path / "out", "-p", "other", elsewhere)[0] == 0
    published = b"".join(contents(tmp_path / "out").values()).decode(errors="ignore")
    assert str(tmp_path) not in published and sys.prefix not in published
    assert "s private" not in published and '"…/c.txt": "checksum"' in published
    assert "$SRLLIB_DATA/a.conllu: left out" in published
    assert f"$SRLLIB_CACHE, ./b.txt and nsubj{Path.home()}." in published
