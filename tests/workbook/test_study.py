import json
import re

import nbformat
import papermill
import pytest

from srllib import SrllibError
from srllib.workbook.checks import check_study
from srllib.workbook.exports import as_csv, as_latex
from srllib.workbook.shipped import shipped
from srllib.workbook.study import read_study

NOTEBOOKS = sorted(shipped("notebooks").glob("*.ipynb"))
PARAMS = "notebooks: [03_pr_ablation]\nprior: 1e-4\nskip_bad: no\ncorpus: no\nverb_tags: [VV, NO]\n"


def parameters(path, **overrides):
    return read_study(path, overrides).notebooks["03_pr_ablation"].parameters


@pytest.mark.parametrize(
    "text",
    [PARAMS, "\ufeff" + PARAMS.replace("\n", "\t\r\n \r\n"), PARAMS.replace(": ", ":\t").strip()],
)
def test_values_take_their_parameters_types(text, write):
    values = parameters(write(text))
    assert (values["prior"], values["skip_bad"], values["corpus"]) == (1e-4, False, "no")
    assert values["verb_tags"] == ["VV", "NO"]


def test_the_command_line_outranks_the_file(write):
    values = parameters(write(PARAMS), skip_bad="true", verb_tags="[a, b]")
    assert (values["skip_bad"], values["verb_tags"]) == (True, ["a", "b"])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("iteratons: 3", "Did you mean 'iterations'"),
        ("iterations: many", "whole number"),
        ("iterations: 0", "out of range"),
        ("prior: nan", "a number"),
        ("roles: [1, 2]", "wrong type"),
        ("corpus: wsj-sampel", "Did you mean 'wsj-sample'"),
        ("format: conll08", "'conll2008'"),
        ("title: again", "set twice"),
        ("corpus: a: b", "broken YAML"),
        ("notebooks: [02_trainin]", "'02_training'"),
        ("pipeline: absent", "spacy download"),
        ("sweep: {primary_role: [1]}", "'primary_roles'"),
        ("sweep: {primary_roles: [1, 99]}", "out of range"),
    ],
)
def test_a_bad_parameter_stops_the_study_before_it_starts(line, cause, write):
    with pytest.raises(SrllibError, match=cause) as caught:
        study = read_study(write(f"title: mine\n{line}\n", "study.yaml"), {})
        check_study(study, list(study.notebooks.values()))
    assert caught.value.file.endswith("study.yaml") and caught.value.line == 2


@pytest.mark.parametrize(
    "path", sorted(shipped("params").glob("*.yaml")), ids=lambda path: path.name
)
def test_the_shipped_parameter_files_are_sound(path):
    assert "02_training" in read_study(path, {}).notebooks


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.name)
def test_committed_notebooks_are_executed_and_show_all_their_parameters(path):
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    assert all(cell.execution_count for cell in cells)
    for cell in cells:
        if "nbval" in f"{cell.source} {cell.metadata}".lower():
            assert ".widget(" in cell.source or 'role="timing"' in cell.source
    names = re.findall(r"^(\w+):", cells[0].source, re.MULTILINE)
    assert names == list(papermill.inspect_notebook(str(path)))


def test_exports_run_no_formula_and_no_command():
    table = {
        "header": ["a_b", "n"],
        "columns": ["a_b", "n"],
        "rows": [["=1+1", -2.5]],
        "numeric": [False, True],
    }
    assert as_csv(table) == "a_b,n\n'=1+1,-2.5\n"
    latex = as_latex(table | {"cells": [[r"\input{x} 5%", "-2.5"]]})
    assert r"a\_b & n \\" in latex and r"\textbackslash{}input\{x\} 5\% & -2.5" in latex


def test_init_copies_the_workbook_and_overwrites_nothing(cli, tmp_path):
    assert cli("init", tmp_path)[0] == 0
    assert len(list(tmp_path.glob("notebooks/*.ipynb"))) == len(NOTEBOOKS)
    (tmp_path / "params/quick.yaml").write_text("title: mine")
    assert cli("init", tmp_path)[0] == 2
    assert (tmp_path / "params/quick.yaml").read_text() == "title: mine"


def test_compare(cli, write):
    def run(name, f1, seconds, seed):
        entry = {"figures": {"f1": f1}, "timings": {"s": seconds}, "parameters": {"seed": seed}}
        notebooks = {"nb": entry | {"seeds": {}, "data": {}}}
        return write(json.dumps({"format": 1, "versions": {}, "notebooks": notebooks}), name)

    old = run("old", 80.0, 1, 0)
    assert cli("compare", old, run("slower", 80.005, 9, 0))[0] == 0
    status, out, _ = cli("compare", old, run("new", 80.5, 1, 1))
    assert status == 1 and "nb / f1: 80.0 → 80.5" in out and "nb / seed: 0 → 1" in out
    assert cli("compare", old, old.with_name("new"), "--tolerance", 1)[0] == 0
    assert cli("compare", old, write("[]"))[0] == 2
