import json
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output


def entry(f1=80.0, verdict="holds", **more):
    claim = {"paper": "p", "cells": ["It helps", "", "", "", "", verdict], "value": 1}
    figures = {"scores / a / F1": f1, "claim / It helps": 1}
    sections = {"parameters": {"seed": 0}, "seeds": {}, "data": {}, "timings": {}}
    return {"title": "Mine", "figures": figures, "claims": [claim], **sections, **more}


@pytest.fixture
def run(write):
    def run(name, **notebooks):
        return write(json.dumps({"format": 1, "versions": {}, "notebooks": notebooks}), name)

    return run


def test_figures_and_their_causes(cli, run, write):
    old = run("old", nb=entry())
    assert cli("compare", old, run("slower", nb=entry(80.005, timings={"s": 9})))[0] == 0
    new = run("new", nb=entry(80.5, parameters={"seed": 1}))
    status, out, _ = cli("compare", old, new)
    assert status == 1 and "nb / scores / a / F1: 80.0 → 80.5" in out and "nb / seed: 0 → 1" in out
    assert cli("compare", old, new, "--tolerance", 1)[0] == 0
    assert cli("compare", old, write("[]"))[0] == 2


def test_a_figure_that_one_run_lacks_is_counted_apart(cli, run):
    more = entry()
    more["figures"] |= {"scores / b / F1": 70, "claim / Untested": None}
    old, new = run("old", nb=entry()), run("new", nb=more)
    status, out, _ = cli("compare", old, new)
    assert status == 1 and "All 2 figures" in out and "2 figure(s) are in one run only" in out
    assert "nb / scores / b / F1: absent → 70" in out
    assert cli("compare", new, new, "--tolerance", 0)[0] == 0


def test_the_published_results_open(cli):
    reports = Path(__file__).parents[2] / "reports"
    assert cli("compare", reports, reports / "results.json", "--tolerance", 0)[0] == 0


def test_a_flipped_verdict_differs_at_any_tolerance(cli, run):
    old, new = run("old", nb=entry()), run("new", nb=entry(verdict="inconclusive"))
    status, out, _ = cli("compare", old, new, "--tolerance", 100)
    assert status == 1 and "nb / It helps: holds → inconclusive" in out


def test_the_first_releases_results_agree_with_todays(cli, run):
    today = entry(verdict="no verdict", findings=[])
    today["figures"]["chart / scores / a / F1"] = 80.0
    old = run("old", nb=entry(verdict="cannot be tested here"))
    assert cli("compare", old, run("new", nb=today))[0] == 0


@pytest.mark.parametrize("notebooks", [{}, {"nb": entry(figures={}, claims=[])}])
def test_empty_runs_do_not_agree(notebooks, cli, run):
    status, _, error = cli("compare", run("old", **notebooks), run("new", **notebooks))
    assert status == 2 and "no figure" in error


def test_only(cli, run):
    old = run("old", **{"02_a": entry(), "03_b": entry()})
    new = run("new", **{"03_b": entry()})
    status, out, _ = cli("compare", old, new)
    assert status == 1 and out.count("02_a") == 1
    assert cli("compare", old, new, "--only", "03")[0] == 0
    assert [cli("compare", old, new, "--only", name)[0] for name in ("02", "04")] == [1, 2]


def test_an_executed_notebook(cli, run, write):
    def executed(f1, count=1):
        table = {"table": "scores", "role": "", "header": ["model", "F1"], "keys": 1}
        marks = [table | {"rows": [["a", f1]]}, {"claims": entry()["claims"]}]
        outputs = [new_output("display_data", {}, metadata={"srllib": mark}) for mark in marks]
        code = new_code_cell("work()", outputs=outputs, execution_count=count)
        notebook = new_notebook(cells=[new_markdown_cell("# Mine"), code])
        notebook.metadata.papermill = {
            "input_path": "notebooks/nb.ipynb",
            "parameters": {"seed": 1},
        }
        return write(nbformat.writes(notebook), f"{f1}-{count}.ipynb")

    old = run("old", nb=entry(), other=entry(5.0))
    assert cli("compare", old, executed(80.0))[0] == cli("compare", executed(80.0), old)[0] == 0
    status, out, _ = cli("compare", old, executed(70.0))
    assert status == 1 and "1 of 2 figures" in out and "seed: 0 → 1" in out
    assert cli("compare", executed(80.0), executed(70.0))[0] == 1
    assert "did not run to its end" in cli("compare", old, executed(80.0, None))[2]
    assert "not a notebook" in cli("compare", old, write("[1]", "bad.ipynb"))[2]
