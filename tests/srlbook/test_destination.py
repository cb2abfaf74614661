"""What a run may replace in its folder. A few files stand for the site."""

import json
from zipfile import ZipFile

import pytest

from srlbook.publishing.destination import RECORD, claimed
from srlbook.study import Study
from srllib import SrllibError


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def publish(write, out, tmp_path):
    def publish(*tables, study="a/study.yaml", title="Mine", force=False):
        names = [f"tables/{table}.csv" for table in tables]
        results = {"format": 1, "versions": {}, "title": title}
        results["command"] = f"srllib run {tmp_path / study}"
        results["notebooks"] = {"nb": {"parameters": {}, "figures": {}, "files": names}}
        write(json.dumps(results), "site/results.json")
        for name in names:
            write("ours", f"site/{name}")
        with claimed(out, Study(tmp_path / study, title, {"nb": None}), force) as folder:
            folder.deliver(tmp_path / "site", results)
        return {file.stem: file.read_text() for file in out.glob("tables/*")}

    return publish


def test_a_study_removes_only_what_it_wrote_and_nobody_edited(publish, write):
    publish("kept", "stale", "edited")
    write("edit", "out/tables/edited.csv")
    write("note", "out/tables/theirs.csv")
    assert publish("kept", title="New") == {"kept": "ours", "edited": "edit", "theirs": "note"}


def test_an_edited_table_is_replaced_only_by_force(publish, write):
    publish("scores")
    table = write("edit", "out/tables/scores.csv")
    with pytest.raises(SrllibError, match=r"scores\.csv.*has been edited.*--force"):
        publish("scores")
    assert table.read_text() == "edit"
    assert publish("scores", force=True) == {"scores": "ours"}


@pytest.mark.parametrize(
    "other", [{"study": "a/other.yaml"}, {"study": "study.yaml", "title": "B"}]
)
def test_another_study_is_replaced_only_by_force(other, publish, out):
    publish("first")
    with pytest.raises(SrllibError, match="another study: 'Mine'"):
        publish("second", **other)
    assert (out / "tables/first.csv").exists()
    assert publish("second", **other, force=True) == {"second": "ours"}


def test_a_folder_without_checksums_is_written_again_and_its_files_are_kept(publish, write, out):
    publish("scores")
    (out / RECORD).unlink()
    write("edit", "out/tables/scores.csv")
    assert publish("scores", title="New") == {"scores": "ours"}
    with ZipFile(out / "earlier.zip") as archive:
        assert archive.read("tables/scores.csv") == b"edit"


def test_a_second_run_is_refused_at_the_start(cli, write, out):
    params = write("notebooks: [10_two_algorithms]", "study.yaml")
    with claimed(out, Study(params, "", {}), False):
        status, _, error = cli("run", params, "--out", out)
    assert status == 2 and "another run is writing" in error and "10_two" not in error
    assert not out.exists()
