import csv
import io
import random
import sys

import pandas as pd
import pyarrow.parquet as pq
import pytest
from samples import FIXTURES

from srlbook.cli import main
from srllib import SrllibError
from srllib.induction.corrections import pin_rows, rename_rows
from srllib.io.table_writers import write_table
from srllib.io.tables import read_table

CASES = FIXTURES / "cases"
FORMULAS = ["=1+1", "+1+1", "-2+3", "@SUM(A1)", "-A1", " =A1", "+cmd|' /C calc'!A0", "-NOW()"]
HARMLESS = ["007", "NA", "null", '"', "-3", "-1e-05", "+44 20 79", "@kim", "- sold it", "-", "="]


@pytest.mark.parametrize(
    "name",
    ["t.csv", "t.tsv", "t.parquet", "t.jsonl", "t.CSV.gz", "t.txt", "t.csv.xz", "t.json.bz2"],
)
def test_what_is_written_is_read_back(name, tmp_path):
    rng = random.Random(0)
    letters = "='\"+-@(,; a1é\u2028" + "\t\r\n" * (name not in ("t.tsv", "t.txt"))
    cells = ["".join(rng.choices(letters, k=rng.randrange(6))) for _ in range(2000)]
    table = pd.DataFrame({"cell": cells + FORMULAS + HARMLESS}).reset_index()
    write_table((table[i : i + 700] for i in range(0, len(table), 700)), tmp_path / name)
    assert read_table(tmp_path / name, "cell").to_dict("list") == table.astype(str).to_dict("list")


def test_only_what_would_compute_is_guarded(tmp_path, caplog):
    write_table(pd.DataFrame({"cell": FORMULAS + HARMLESS}), tmp_path / "t.csv")
    with open(tmp_path / "t.csv", newline="") as stream:
        cells = [row["cell"] for row in csv.DictReader(stream)]
    assert cells == [f"'{cell}" for cell in FORMULAS] + HARMLESS
    assert f"{len(FORMULAS)} cell(s)" in caplog.text


def test_the_documented_call_reads_real_words(tmp_path):
    write_table(pd.DataFrame({"word": [*HARMLESS, "a\tb"], "n": 1}), tmp_path / "t.tsv")
    table = pd.read_csv(tmp_path / "t.tsv", sep="\t", quoting=3, keep_default_na=False)
    assert list(table["word"]) == [*HARMLESS, "a b"]


def test_later_frames_may_fill_a_column_that_the_first_left_empty(tmp_path):
    def frame(text, start, roles):
        columns = {"text": [text] * len(roles), "role": pd.Categorical(roles)}
        return pd.DataFrame(columns).assign(start=start).astype({"start": "Int64"})

    frames = [frame(None, None, ["a"]), frame("Kim", 4, list(map(str, range(300))))]
    write_table(frames, tmp_path / "t.parquet")
    table = pd.read_parquet(tmp_path / "t.parquet")
    assert table.iloc[-1].tolist() == ["Kim", "299", 4] and table["start"].dtype == "Int64"
    write_table(frames, tmp_path / "t.jsonl")
    assert '{"text": null, "role": "a", "start": null}\n' in (tmp_path / "t.jsonl").read_text()


def test_later_frames_may_widen_a_column_of_parquet(tmp_path):
    rows = [(1, [], {"a": 1}, None, None), (1.5, ["x"], {"a": 2.5}, [3], "z")]
    frames = [pd.DataFrame([row], columns=list("nlsvw"), dtype=object) for row in rows]
    frames[0]["w"] = float("nan")
    write_table(frames, tmp_path / "t.parquet")
    assert tuple(pq.read_table(tmp_path / "t.parquet").to_pylist()[1].values()) == rows[1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a,b\n1\n", "1 cell"), ('a,b\n1,"x', "broken CSV"), ('{"a": 1}\n[', "broken JSON")],
)
def test_a_bad_row_is_placed(text, cause, write):
    with pytest.raises(SrllibError, match=cause) as caught:
        read_table(write(text), "a")
    assert caught.value.line == 2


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


@pytest.mark.parametrize("name", ["a.xlsx", "a.XLS", "a.csv.zip", "a.feather.gz", "a.pkl"])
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


@pytest.mark.parametrize("name", ["pins-floats.csv", "pins-sep.csv"])
def test_pins_as_pandas_and_excel_write_them(name):
    pins = pin_rows(CASES / "corrections" / name)
    assert [pin["argument"] for pin in pins] == ["7", "3", "11"] and pins[0]["sentence"] == "3"


def test_renames_have_no_unknown_column(write):
    with pytest.raises(SrllibError, match=r"'lemma'. The columns are: verb, role, name"):
        rename_rows(CASES / "corrections/rename-lemma.csv")
    indexed = write(",role,name\n0,agent,seller\n", "a.csv")
    assert rename_rows(indexed) == [{"verb": "", "role": "agent", "name": "seller"}]
