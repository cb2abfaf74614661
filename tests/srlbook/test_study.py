import re

import nbformat
import papermill
import pytest

import srllib
from srlbook.checks import check_study
from srlbook.shipped import shipped
from srlbook.study import Notebook, read_study
from srllib import SrllibError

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
        ("corpus: wsj-sampel", "'wsj-sampel'.*wsj-sample"),
        ("format: conll08", "'conll2008'"),
        ("title: again", "set twice"),
        ("corpus: a: b", "broken YAML"),
        ("notebooks: [02_trainin]", "'02_training'"),
        ("pipeline: absent", "spacy download"),
        ("sweep: {primary_role: [1]}", "'primary_roles'"),
        ("sweep: {primary_roles: [1, 99]}", "out of range"),
        ("sweep: {prior: [much]}", "a number"),
        ("sweep: {corpus: [absent.conllu]}", "absent.conllu"),
        ("more_corpora: [up-dee]", "no such.*'up-dee'"),
        ("model: bth", "'both'"),
        ("splits: [sensevl]", "'senseval'"),
        ("corpus: *other", "aliases"),
    ],
)
def test_a_bad_parameter_stops_the_study_before_it_starts(line, cause, write):
    with pytest.raises(SrllibError, match=cause) as caught:
        study = read_study(write(f"title: mine\n{line}\n", "study.yaml"), {})
        check_study(study, list(study.notebooks.values()))
    assert caught.value.file.endswith("study.yaml") and caught.value.line == 2


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [("framenet", "1.6", "FrameNet"), ("encoding", "utf-9", "utf-9"), ("frames", "Thef", "Theft")],
)
def test_a_studys_data_is_read_before_it_starts(name, value, cause, write):
    study = read_study(write("notebooks: [01_data_prep]"), {name: value})
    with pytest.raises(SrllibError, match=cause):
        check_study(study, list(study.notebooks.values()))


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
            assert 'role="timing"' in cell.source
    names = re.findall(r"^(\w+):", cells[0].source, re.MULTILINE)
    assert names == list(papermill.inspect_notebook(str(path))) == list(Notebook(path).defaults)


def test_init_copies_the_workbook_and_overwrites_nothing(cli, tmp_path):
    assert cli("init", tmp_path)[0] == 0
    assert len(list(tmp_path.glob("notebooks/*.ipynb"))) == len(NOTEBOOKS)
    for notebook in NOTEBOOKS:
        for figure in re.findall(r"\]\((figures/.+?)\)", notebook.read_text("utf-8")):
            assert (tmp_path / "notebooks" / figure).is_file()
    (tmp_path / "params/quick.yaml").write_text("title: mine")
    assert cli("init", tmp_path)[0] == 2
    assert (tmp_path / "params/quick.yaml").read_text() == "title: mine"


@pytest.mark.parametrize(
    ("lines", "grid"),
    [
        ("sweep: {seed: [0, 1]}", {"seed": [0, 1], "corpus": ["up-de"], "iterations": [7]}),
        ("sweep: {corpus: [up-es]}", {"corpus": ["up-es"], "iterations": [7]}),
        ("sweep: {prior: 1e-1}", {"prior": [0.1]}),
        ("sweep: {model: shared, sharing: [yes, no]}", {"sharing": [True, False]}),
        ("notebooks: [08_sweep]", {"corpus": ["up-de"], "iterations": [7]}),
    ],
)
def test_a_sweep_inherits_the_studys_values(lines, grid, write):
    study = read_study(write(f"corpus: up-de\niterations: 3\n{lines}"), {"iterations": "7"})
    assert grid.items() <= study.notebooks["08_sweep"].parameters["sweep"].items()


def test_only_takes_a_part_of_the_book(write):
    for name, part in [("b", "papers"), ("c", "beyond"), ("a", "papers")]:
        notebook = nbformat.v4.new_notebook(metadata={"srllib": {"part": part}})
        write(nbformat.writes(notebook), f"notebooks/{name}.ipynb")
    study = read_study(write("notebooks: [b, c, a]", "params/study.yaml"), {})
    assert (study.chosen(["papers"]), study.chosen(["a", "beyond"])) == (["b", "a"], ["c", "a"])


def test_a_file_that_names_no_notebook_runs_the_first_seven(write):
    names = read_study(write("iterations: 3"), {}).notebooks
    assert [name[:2] for name in names] == [f"0{number}" for number in range(7)]


def test_the_checks_leave_a_corpuss_notes_to_the_notebooks(write, tmp_path, caplog):
    corpus = tmp_path / "trees.conllu"
    corpus.write_text(
        "1\tDogs\tdog\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\tbark\tbark\tVERB\t_\t_\t0\troot\t_\t_\n"
    )
    notebooks = "notebooks: [00_start_here, 03_pr_ablation, 11_your_own_corpus]"
    study = read_study(write(notebooks), {"corpus": str(corpus)})
    check_study(study, list(study.notebooks.values()))
    assert not caplog.text
    srllib.read_corpus(corpus)
    assert "shows no passive verb" in caplog.text
