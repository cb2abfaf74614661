"""Tables on their way through the commands."""

import io
import sys

import pandas as pd
import pytest
from samples import FIXTURES

from srlbook.cli import main
from srlextras.tables.writers import write_table

CASES = FIXTURES / "cases"


@pytest.mark.parametrize("index", [pd.RangeIndex(7, 11, 2, name="id"), pd.Index(["a7", "a9"])])
def test_what_pandas_kept_in_parquet_reaches_the_events(index, cli, full_tagger, tmp_path):
    columns = {
        "text": ["He painted the wall.", "She baked the cake."],
        "month": pd.period_range("2020-01", periods=2, freq="M"),
        "age": pd.interval_range(0, 2),
        "tags": [["a", "é"], []],
        "home": [{"town": "York"}, None],
    }
    pd.DataFrame(columns, index).to_parquet(tmp_path / "in.parquet")
    full_tagger.save(tmp_path / "model")
    for name in ("out.csv", "out.parquet"):
        options = ["--load", tmp_path / "model", "--events", tmp_path / name]
        assert cli("tag", tmp_path / "in.parquet", *options, "--out", tmp_path / f"e{name}")[0] == 0
    cells = pd.read_csv(tmp_path / "out.csv", keep_default_na=False)
    typed = pd.read_parquet(tmp_path / "out.parquet")
    assert list(cells[index.name or "index"]) == list(typed[index.name or "index"]) == list(index)
    assert cells.loc[0, "month":"home"].tolist() == [
        "2020-01",
        "(0, 1]",
        '["a", "é"]',
        '{"town": "York"}',
    ]
    assert list(typed["month"]) == list(columns["month"])
    assert list(map(list, typed["tags"])) == columns["tags"]


@pytest.mark.parametrize("name", ["a.ods", "a.XLS", "a.csv.zip", "a.feather.gz", "a.pkl"])
def test_a_name_that_promises_another_format_is_refused_before_the_work(name, cli, write, tmp_path):
    status, _, errors = cli("tag", write("Go."), "--load", "absent", "--events", tmp_path / name)
    assert status == 2 and "srllib writes no" in errors and not (tmp_path / name).exists()


def test_csv_on_windows_standard_output_has_one_carriage_return(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), newline="\r\n"))
    monkeypatch.setattr(
        "srlextras.formats.roles.write_table", lambda t, path: write_table(t, path, "csv")
    )
    main(["induce", str(CASES / "corrections/plain.conllu"), "--model", "baseline", "--out", "-"])
    written = sys.stdout.buffer.getvalue()
    assert written.count(b"\r") == written.count(b"\r\n") > 1
