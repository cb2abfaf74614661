"""Notebook 12, on a user's own table."""

from pathlib import Path

import nbformat
import pandas as pd
import pytest

from srlextras.tables import read_table, write_table
from srllib import SrllibError
from srllib.display import show

NOTEBOOK = Path(__file__).parents[3] / "notebooks/12_events.ipynb"
TABLE = """who,whom,start,Date,text
Respondent A,a@example.org,north,2024-01-03,The night nurse gave Respondent A the café's bill.
Respondent B,b@example.org,north,2024-01-04,Farmers and bankers blocked the road.
Respondent C,c@example.org,south,2024-02-05,Bankers and farmers blocked the bridge.
Respondent D,d@example.org,south,2024-02-06,Farmers and bankers sued the council.
Respondent E,e@example.org,south,2024-02-07,The mayor did not resign.
"""


@pytest.fixture
def run(write, monkeypatch, capsys):
    """Run every cell with some parameters. The names gain `page`, which is all that was shown."""
    monkeypatch.setattr(show, "display", lambda bundle, raw, metadata: print(metadata))
    monkeypatch.setattr(show, "chart", lambda drawing, *names: print(drawing.to_json()))

    def with_parameters(table=TABLE, **values):
        names = {}
        for cell in nbformat.read(NOTEBOOK, 4).cells:
            if cell.cell_type == "code":
                exec(cell.source, names)
            if "parameters" in cell.metadata.get("tags", []):
                names |= {"texts": str(write(table, "texts.csv")), **values}
        return names | {"page": capsys.readouterr().out}

    return with_parameters


def test_a_report_keeps_texts_and_columns_private(run):
    names = run()
    assert names["totals"].to_dict() == {"bankers": 3, "farmers": 3, "nurse": 1}
    assert set(names["groups"]) == {"2024-01", "2024-02"}
    assert not any(word in names["page"] for word in ("Respondent", "example.org", "the road"))
    assert list(names["rows_behind"]("Farmers", "2024-02")["who"]) == [
        "Respondent C",
        "Respondent D",
    ]
    names = run(show_text=True, group_column="start")
    assert "blocked the road" in names["page"] and set(names["groups"]) == {"north", "south"}


def test_what_matches_nothing_is_reported(run):
    table = TABLE.replace("2024-01-03", "45294")
    names = run(table, aliases={"The night nurse": "staff", "farmres": "x"}, actor="bankres")
    assert names["totals"]["staff"] == 1
    assert list(names["matches"]["matches"]) == [1, 0]
    assert "farmers" in names["matches"]["near names"][1]
    assert "“bankres”. Near names: bankers" in names["page"]
    assert "“45294” does not fit date_format" in names["page"]


@pytest.mark.parametrize("form", ["xlsx", "cp1252", "utf-8-sig"])
def test_a_sheet_counts_only_for_the_rows_that_it_was_drawn_from(form, run, tmp_path):
    sheet = tmp_path / ("sheet.xlsx" if form == "xlsx" else "sheet.csv")
    run(sheet=str(sheet))
    marked = read_table(sheet, "right").assign(right=["y", "N", "yes", ""])
    blank = pd.DataFrame("", [0], marked.columns)
    if form == "xlsx":
        write_table(pd.concat([marked[:2], blank, marked[2:]]), sheet)
    else:  # as the last release wrote it, and Excel saves it
        marked = pd.concat([marked, blank]).drop(columns="drawn_from")
        marked.to_csv(sheet, sep=";", index=False, encoding=form)
    measured = run(sheet=str(sheet), statuses=["asserted", "denied"])["measured"]
    assert list(measured["precision"]) == ["67% (21% to 94%)", "not measured"]
    if form == "xlsx":
        with pytest.raises(SrllibError, match="drawn from other texts"):
            run(TABLE + "F,f,south,2024-03-01,Police arrested him.\n", sheet=str(sheet))
