import csv
import datetime
import random

import openpyxl
import pandas as pd
import pyarrow.parquet as pq
import pytest
from samples import FIXTURES

from srlextras.corrections import pin_rows, rename_rows
from srlextras.tables import read_table, write_table, writers
from srlextras.tables.readers import open_table
from srllib import SrllibError
from srllib.core.errors import Skipped

CASES = FIXTURES / "cases"
FORMULAS = ["=1+1", "+1+1", "-2+3", "@SUM(A1)", "-A1", " =A1", "+cmd|' /C calc'!A0", "-NOW()"]
FORMULAS += ["+Sheet2!A1", "-B:B", '+"a"&"b"', '=""', "-profit", "- A1", '+"a"', "+{1,2}", "--A1"]
HARMLESS = [
    "007",
    "NA",
    "null",
    '"',
    "-3",
    "-1e-05",
    "+44 20 79",
    "@kim",
    "- sold it",
    "-",
    "=",
    "--",
]


@pytest.mark.parametrize(
    "name",
    ["t.csv", "t.tsv", "t.parquet", "t.jsonl", "t.CSV.gz", "t.txt", "t.xlsx", "t.json.bz2"],
)
def test_what_is_written_is_read_back(name, tmp_path):
    rng = random.Random(0)
    letters = "='\"+-@(,; a1é\u2028" + "\t\r\n\x1b"
    cells = ["".join(rng.choices(letters, k=rng.randrange(6))) for _ in range(2000)]
    table = pd.DataFrame({"cell": cells + FORMULAS + HARMLESS}).reset_index()
    write_table((table[i : i + 700] for i in range(0, len(table), 700)), tmp_path / name)
    assert read_table(tmp_path / name, "cell").to_dict("list") == table.astype(str).to_dict("list")


@pytest.mark.parametrize(("name", "delimiter"), [("t.csv", ","), ("t.tsv", "\t")])
def test_only_what_would_compute_is_guarded(name, delimiter, tmp_path, caplog):
    write_table(pd.DataFrame({"cell": FORMULAS + HARMLESS}), tmp_path / name)
    with open(tmp_path / name, newline="") as stream:
        cells = [row["cell"] for row in csv.DictReader(stream, delimiter=delimiter)]
    assert cells == [f"'{cell}" for cell in FORMULAS] + HARMLESS
    assert f"{len(FORMULAS)} cell(s)" in caplog.text


@pytest.mark.parametrize("run", ["[", " ", "1", "1 ", "'", "-", "!A", '"'])
def test_the_guard_gets_through_a_million_characters(run):
    for cell in (run * 10**6, "- " + run * 10**6):
        assert writers.unguarded(writers.guarded(cell)) == cell


def test_pandas_reads_every_row_and_cell_of_tsv(tmp_path):
    words = [*HARMLESS, "a\tb", "a\n\nb\r", '"Stop, said Ann.', '"Go," said Bo.']
    write_table(pd.DataFrame({"word": words, "n": 1}), tmp_path / "t.tsv")
    assert list(pd.read_csv(tmp_path / "t.tsv", sep="\t", keep_default_na=False)["word"]) == words


def test_tsv_without_quoting_still_opens(write):
    words = ['"', "said", '"Stop', 'it"']
    table = write("role\tword\n" + "".join(f"x\t{word}\n" for word in words), "old.tsv")
    assert list(read_table(table, "role")["word"]) == words


def test_every_cell_of_a_workbook_is_text(tmp_path):
    cells = [*FORMULAS, *HARMLESS, "#N/A", "x" * 32_767]
    write_table(pd.DataFrame({"=cell": [*cells, "_x0041_"]}), tmp_path / "t.xlsx")
    (column,) = openpyxl.load_workbook(tmp_path / "t.xlsx").active.columns
    assert [cell.value for cell in column][:-1] == ["=cell", *cells]
    assert {cell.data_type for cell in column} == {"s"}
    assert read_table(tmp_path / "t.xlsx").iloc[-1, 0] == "_x0041_"


@pytest.mark.parametrize(("cells", "limit"), [(["😀" * 16_384], "32,767"), (["a"] * 3, "3 rows")])
def test_what_excel_cannot_hold_is_refused(cells, limit, tmp_path, monkeypatch):
    monkeypatch.setattr(writers, "SHEET_ROWS", 3)
    with pytest.raises(SrllibError, match=limit):
        write_table(pd.DataFrame({"cell": cells}), tmp_path / "t.xlsx")
    assert not list(tmp_path.iterdir())


def test_a_workbook_as_people_keep_it(tmp_path, caplog):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    rows = [["Survey of 2024"], [], ["id", "Text", "day"], ["007", "NA", datetime.date(2024, 1, 3)]]
    book.create_sheet("blank")
    sheet = book.create_sheet("answers")
    for row in [*rows, [], [8, None, 1.5, "ask again"]]:
        sheet.append([None, *row])
    book.save(tmp_path / "t.xlsx")
    assert read_table(tmp_path / "t.xlsx").to_dict("index") == {
        4: {"id": "007", "Text": "NA", "day": "2024-01-03", "column_4": ""},
        6: {"id": "8", "Text": "", "day": "1.5", "column_4": "ask again"},
    }
    assert "only 'answers' is read" in caplog.text


def test_a_json_array_is_a_table(write):
    assert list(read_table(CASES / "tables/news.json")["id"]) == ["007", "008", "009"]
    renames = write('[{"role": "agent", "name": "seller", "verb": null}]', "names.json")
    assert rename_rows(renames) == [{"verb": "", "role": "agent", "name": "seller"}]


def test_a_column_of_mixed_types_is_text_in_parquet(tmp_path):
    frames = [pd.DataFrame({"id": ids}, dtype=object) for ids in ([1, None], ["b", [2]], [2**70])]
    write_table((frame.assign(n=1, o=[{}] * len(frame)) for frame in frames), tmp_path / "t.pq")
    table = pq.read_table(tmp_path / "t.pq").to_pydict()
    assert table == {"id": ["1", None, "b", "[2]", f"{2**70}"], "n": [1] * 5, "o": ["{}"] * 5}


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
    [
        ("a,b\n1\n", "1 cell"),
        ('a,b\n1,"x', "broken CSV"),
        ('{"a": 1}\n[', "broken JSON"),
        ('[{"a": 1},\n{a}]', "broken JSON"),
        ('[{"a": 1}, 2]', "must be an object"),
    ],
)
def test_a_bad_row_is_placed(text, cause, write):
    with pytest.raises(SrllibError, match=cause) as caught:
        read_table(write(text), "a")
    assert caught.value.line == 2


@pytest.mark.parametrize(
    "index",
    [
        pd.RangeIndex(7, 1207, 2, name="id"),
        pd.Index(["a"] * 600),
        pd.period_range("2020", periods=600, freq="M", name="month"),
    ],
)
def test_parquet_has_the_same_types_in_every_batch(index, tmp_path):
    numbers, kinds = [*range(599), None], ["a"] * 599 + ["b"]
    columns = {"n": pd.array(numbers, "Int64"), "kind": pd.Categorical(kinds)}
    pd.DataFrame(columns, index).to_parquet(path := tmp_path / "t.parquet", row_group_size=300)
    dtypes, rows = open_table(path, "kind", "utf-8", False)
    found = pd.DataFrame([row for _, row in rows(Skipped(False))], dtype=object).astype(dtypes)
    assert list(found[index.name or "index"]) == list(index) and list(found["kind"]) == kinds
    assert found["n"].iloc[-2] == 598 and found["n"].isna().sum() == 1


@pytest.mark.parametrize("name", ["pins-floats.csv", "pins-sep.csv"])
def test_pins_as_pandas_and_excel_write_them(name):
    pins = pin_rows(CASES / "corrections" / name)
    assert [pin["argument"] for pin in pins] == ["7", "3", "11"] and pins[0]["sentence"] == "3"


def test_renames_have_no_unknown_column(write):
    with pytest.raises(SrllibError, match=r"'lemma'. The columns are: verb, role, name"):
        rename_rows(CASES / "corrections/rename-lemma.csv")
    indexed = write(",role,name\n0,agent,seller\n", "a.csv")
    assert rename_rows(indexed) == [{"verb": "", "role": "agent", "name": "seller"}]
