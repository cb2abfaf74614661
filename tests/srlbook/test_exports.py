import shutil
import subprocess

import pandas as pd
import pytest

from srlbook.publishing.exports import as_csv
from srlbook.publishing.latex import as_latex
from srllib.core.bootstrap import Estimate
from srllib.display.show import tabulated

PROSE = "Universal Propositions and Universal Dependencies, AnCora; projected roles (CC BY-SA 4.0)"
TABLES = {
    "prose": pd.DataFrame({"corpus": ["A/" * 40, "b"], "size": [1234567, 2], "by": PROSE}),
    "wide": pd.DataFrame(
        {"model": ["a"], **{f"paper's collocation {n}": 81.25 for n in range(14)}}
    ),
    "long": pd.DataFrame({"run": [PROSE] * 70, "F1": [Estimate(80, 79, 81)] * 70}),
}


def test_exports_run_no_formula_and_no_command():
    assert as_csv(tabulated(pd.DataFrame({"a_b": ["=1+1"], "n": -2.5}), 1, 1)) == (
        "a_b,n\n'=1+1,-2.5\n"
    )
    latex = as_latex(tabulated(pd.DataFrame({"a_b": [r"\input{x} 5%"], "n": -2.5}), 1, 1))
    assert r"a\_b & n \\" in latex and r"\textbackslash{}input\{x\} 5\% & -2.5" in latex


def test_an_estimate_is_one_cell_and_three_numbers():
    table = tabulated(pd.DataFrame({"model": ["a", "b"], "F1": [Estimate(2, 1, 3), None]}), 1, 1)
    assert table["cells"] == [["a", "2.0 (1.0 to 3.0)"], ["b", "–"]]
    assert as_csv(table) == 'model,F1,"F1, low","F1, high"\na,2.0,1.0,3.0\nb,,,\n'


def test_a_table_that_is_too_large_loses_no_cell():
    wide, long = (as_latex(tabulated(TABLES[name], 1, 1)) for name in ("wide", "long"))
    assert wide.count("toprule") == 1 and wide.count("81.2") == 14
    assert long.count("toprule") > 1 and long.count("80.0 (79.0 to 81.0)") == 70


@pytest.mark.slow
def test_latex_fits_an_article(write, tmp_path):
    is_installed = shutil.which("pdflatex") and not subprocess.call(["kpsewhich", "booktabs.sty"])
    if not is_installed:
        pytest.skip("pdflatex with booktabs is not on the PATH")
    body = "\n\n".join(as_latex(tabulated(table, 1, 1)) for table in TABLES.values())
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    source = write(f"{preamble}\n{body}\\end{{document}}", "tables.tex")
    log = subprocess.check_output(["pdflatex", "-halt-on-error", source], cwd=tmp_path)
    assert b"Overfull" not in log
