"""Saved models, outputs and the cache lose nothing."""

import os
import signal
import subprocess
import sys

import pytest
import released
from samples import FIXTURES
from storage_promises import check_released_model, released_models

import srllib
from srllib import SrllibError
from srllib.core import cache, limits
from srllib.core.archive import FORMAT_VERSION, write_parts
from srllib.core.outputs import write_text


def python(code, *arguments):
    return subprocess.Popen([sys.executable, "-c", code, *arguments], stdout=subprocess.PIPE)


# The ordering models are with the shared one, since some have pins and new names.
@released_models("baseline", "split-merge", "paper")
def test_a_released_model_answers_as_it_did(path, tmp_path):
    check_released_model(path, tmp_path)


def test_bad_models(write, tmp_path, monkeypatch):
    good = FIXTURES / "format-1" / "ordering.model"
    write_parts(tmp_path / "newer", {"header": {"kind": "ordering", "format": FORMAT_VERSION + 1}})
    write_parts(tmp_path / "hollow", {"header": {"kind": "ordering", "format": 1}, "settings": {}})
    for path, cause in [
        (write(good.read_bytes()[:-40]), "cut or damaged"),
        (FIXTURES / "format-1" / "paper.model", "wrong kind"),
        (tmp_path / "newer", "newer"),
        (tmp_path / "hollow", "incomplete"),
        (tmp_path / "absent", "cannot read"),
    ]:
        with pytest.raises(SrllibError, match=cause):
            srllib.load_inducer(path)
    monkeypatch.setattr(limits, "MODEL_BYTES", 100)
    with pytest.raises(SrllibError, match="past the limit"):
        srllib.load_inducer(good)


def test_a_kill_in_mid_write_leaves_the_old_file(write):
    path = write("old")
    code = """import os, sys; from srllib.core.outputs import write_text
with write_text(sys.argv[1]) as f: f.write("new"); f.flush(); os.kill(os.getpid(), 9)"""
    assert python(code, path).wait() == -signal.SIGKILL
    assert path.read_text() == "old"


def test_a_failed_write_leaves_the_old_file_and_nothing_else(write):
    path = write("old")
    with pytest.raises(SrllibError, match="No space"), write_text(path) as stream:
        stream.write("new")
        raise OSError(28, "No space left on device")
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


def test_two_runs_share_a_cache(empty_cache):
    code = """import numpy; from srllib.core.cache import cached, cached_each
for n in range(30):
    assert cached("t", n, lambda: {"a": numpy.full(50_000, n)})["a"].sum() == 50_000 * n
items = list(map(str, range(300)))
work = lambda batch: [item.encode() for item in batch]
assert cached_each("e", 0, items, work, batch=5, jobs=1) == work(items)"""
    assert [run.wait() for run in [python(code), python(code)]] == [0, 0]


def test_damaged_entries_are_rebuilt(empty_cache):
    calls = []

    def build():
        calls.append("build")
        return {"value": 7}

    def work(batch):
        calls.append("work")
        return [item.encode() for item in batch]

    for damage in (False, True, False):
        assert cache.cached("a", 1, build) == {"value": 7}
        assert cache.cached_each("b", 1, ["x"], work, jobs=1) == [b"x"]
        for file in empty_cache.glob("*/*") if damage else []:
            file.write_bytes(b"rubbish" * 50)
    assert calls == ["build", "work"] * 2


def test_an_interrupted_batch_run_resumes(empty_cache):
    seen = []

    def work(batch):
        seen.extend(batch)
        if seen == ["a", "b"]:
            raise KeyboardInterrupt
        return [item.encode() for item in batch]

    with pytest.raises(KeyboardInterrupt):
        cache.cached_each("b", 1, list("abc"), work, batch=1, jobs=1)
    assert cache.cached_each("b", 1, list("abc"), work, batch=1, jobs=1) == [b"a", b"b", b"c"]
    assert seen == list("abbc")


def test_a_key_follows_our_own_source(write, tmp_path, monkeypatch):
    keys = []
    for long_ago, source in enumerate(["x = 1", "x = 1", "x = 2"]):
        os.utime(write(source, "srllib/part/inner.py"), (long_ago, long_ago))
        keys.append(cache.source_checksum(tmp_path / "srllib"))
    assert keys[0] == keys[1] != keys[2]
    write("x = 2", "srllib/part/inner.py")  # edited under a running process
    assert cache.source_checksum(tmp_path / "srllib") not in keys


def test_every_format_version_has_its_fixtures():
    versions = [path.parent.name for path in sorted(FIXTURES.glob(f"*/{released.RECORD}"))]
    assert versions == [f"format-{version + 1}" for version in range(FORMAT_VERSION)]


@pytest.mark.parametrize("members", [{}, {"kind": "baseline"}])
def test_a_subclass_loads_as_itself_or_not_at_all(members, small_corpus, tmp_path):
    Lumper = type("Lumper", (srllib.RelationBaseline,), members)
    Lumper().fit(small_corpus).save(tmp_path / "model")
    assert type(srllib.load_inducer(tmp_path / "model")) is Lumper
    Lumper.__qualname__ = "Another"
    with pytest.raises(SrllibError, match=r"not defined here: .*Lumper"):
        srllib.load_inducer(tmp_path / "model")
