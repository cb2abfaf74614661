"""`srllib induce` on corpora as other tools write them."""

import json
import shutil
from pathlib import Path

import pytest
from corpus_files import CASES

pytestmark = pytest.mark.usefixtures("empty_cache")


@pytest.mark.parametrize(
    ("name", "f1"),
    [("good.conllu", 66.67), ("no-lemma.conll09", 66.67), ("blank-split.conll08", 100)],
)
def test_a_case_is_scored(name, f1, cli):
    _, out, _ = cli("induce", CASES / name, "--model", "baseline", "--json")
    assert json.loads(out)["f1"] == pytest.approx(f1, abs=0.01)


@pytest.mark.parametrize("option", ["--out", "--write-back", "--save"])
def test_an_archive_is_not_overwritten(option, cli, tmp_path):
    archive = Path(shutil.make_archive(tmp_path / "c", "tar", CASES / "separate"))
    before = archive.read_bytes()
    status, _, error = cli("induce", archive, "--model", "baseline", option, archive)
    assert status == 2 and "overwrite" in error and archive.read_bytes() == before
