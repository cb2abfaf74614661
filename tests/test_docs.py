"""The manual's examples run, and its lists are whole."""

import ast
import json
import re
import shlex
from pathlib import Path

import nbformat
import pytest
import typer

import srllib
from srlbook.cli import app
from srlbook.study import Notebook
from srllib.core import limits

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


@pytest.mark.parametrize("page", ["README.md", "docs/api.md"])
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(blocks(ROOT / page, "python")), names)
    assert len(names["roles"]) == len(names["corpus"])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_parse_and_links_lead_somewhere(page):
    for line in "".join(blocks(page, "sh")).splitlines():
        if line.startswith("srllib "):
            _, name, *words = shlex.split(line, comments=True)
            assert typer.main.get_command(app).commands[name].make_context(name, words).params
        elif line.startswith("make "):
            assert f"\n{line.split()[1]}:" in (ROOT / "Makefile").read_text()
    prose = re.sub("`[^`\n]*`", "", page.read_text())
    for link, anchor in re.findall(r"]\(([^)#]*)#?([^)]*)\)", prose):
        if link.startswith("https:"):
            continue
        target = page.parent / link if link else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_every_public_name_parameter_and_limit_is_documented():
    api, parameters, install = (
        (ROOT / f"docs/{p}.md").read_text() for p in ("api", "parameters", "install")
    )
    assert [name for name in srllib.__all__ if f"`{name}" not in api] == []
    names = {n for path in ROOT.glob("notebooks/*.ipynb") for n in Notebook(path).kinds}
    assert [name for name in names if f"`{name}`" not in parameters] == []
    sizes = [size for name, size in vars(limits).items() if name.isupper() and "BYTES" not in name]
    assert [size for size in sizes if f"| {size:,} |" not in install] == []


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_notebooks_use_documented_names_only(path):
    documented = " ".join(re.findall(r"`[^`\n]+`", (ROOT / "docs/api.md").read_text()))
    code = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    nodes = list(ast.walk(ast.parse("\n".join(code))))
    imports = [n for n in nodes if isinstance(n, ast.ImportFrom) and n.module.startswith("srllib")]
    used = {alias.name for node in imports for alias in node.names}
    modules = {"srllib", *used}
    for node in (node for node in nodes if isinstance(node, ast.Attribute)):
        owner = getattr(node.value, "id", "")
        assert not node.attr.startswith("_")
        if owner in modules and owner.islower():
            used.add(node.attr if owner == "srllib" else f"{owner}.{node.attr}")
    assert [name for name in used if not re.search(rf"\b{re.escape(name)}\b", documented)] == []


def test_the_published_run_is_of_committed_code():
    notebooks = json.loads((ROOT / "reports/results.json").read_bytes())["notebooks"]
    commits = {entry["commits"]["srllib"] for entry in notebooks.values()}
    assert commits and all(re.fullmatch("[0-9a-f]{12}", commit) for commit in commits)
