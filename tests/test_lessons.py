"""What the prose of the teaching chapters promises."""

import ast
from collections import Counter
from pathlib import Path

import nbformat
import pytest

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
LESSONS = ["00_start_here", "05_error_analysis", "09_your_own_idea", "10_two_algorithms"]


def bound_names(node):
    """The global names that some code binds."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return {node.name}
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return {node.id}
    if isinstance(node, ast.comprehension):
        return set()
    return set().union(*map(bound_names, ast.iter_child_nodes(node)))


@pytest.mark.parametrize("name", LESSONS)
def test_no_cell_rebinds_anothers_name(name):
    """So any cell can be run again after Run All."""
    cells = nbformat.read(NOTEBOOKS / f"{name}.ipynb", 4).cells
    trees = [ast.parse(cell.source) for cell in cells if cell.cell_type == "code"]
    counts = Counter(bound for tree in trees for bound in bound_names(tree))
    assert counts and [bound for bound, count in counts.items() if count > 1] == []
