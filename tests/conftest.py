from pathlib import Path

import pytest


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SRLLIB_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def shared_data(monkeypatch):
    """Public corpora that a clone does not include, from a folder beside it."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the extra corpora in ../shared/data are absent")
    monkeypatch.setenv("SRLLIB_DATA", str(folder))
    return folder
