"""A study that the first release's `srllib init` copied runs on today's library."""

import io
import json
import subprocess
import tarfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow
RELEASE = "4444f94"


def test_its_notebooks_run(cli, tmp_path):
    command = ["git", "archive", RELEASE, "notebooks", "params"]
    copied = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True)
    if copied.returncode:
        pytest.skip("this checkout lacks the history")
    with tarfile.open(fileobj=io.BytesIO(copied.stdout)) as archive:
        archive.extractall(tmp_path, filter="data")
    names = sorted(path.stem for path in tmp_path.glob("notebooks/*.ipynb"))
    (tmp_path / "params/all.yaml").write_text(f"notebooks: {names}")

    status, _, errors = cli("run", tmp_path / "params/all.yaml", "--out", tmp_path / "out")
    assert status == 0, errors
    results = json.loads((tmp_path / "out/results.json").read_text())["notebooks"]
    assert list(results) == names and len(names) == 9
    assert results["02_training"]["figures"]["table 1 / baseline / F1"] == pytest.approx(
        83.07, abs=0.01
    )
