import functools
import hashlib
import os
import shutil
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pooch
import pytest
from samples import FIXTURES

from srllib import SrllibError, read_corpus
from srllib.core.cache import checksum
from srllib.display.corpora import with_others
from srllib.io import downloads
from srllib.io.folders import files_under, unpacked

DIGEST = hashlib.sha256(b"corpus").hexdigest()


@pytest.fixture
def server(write, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    write("corpus", "served/good")
    write("tampered", "served/bad")
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def register(server, write, tmp_path, empty_cache, monkeypatch):
    """Make the registry list some names, each as a file of the server."""
    monkeypatch.setenv("SRLLIB_DATA", str(tmp_path / "data"))

    def register(served, digest=DIGEST):
        lines = [f"{name} {digest} {server}/{file}\n" for name, file in served.items()]
        monkeypatch.setattr(downloads, "REGISTRY", write("".join(lines), "registry.txt"))

    return register


def test_a_file_is_fetched_once(register):
    for served in ("good", "absent"):
        register({"to/file": served})
        assert downloads.fetch("to/file").read_text() == "corpus"


@pytest.mark.parametrize(("name", "cause"), [("bad", "checksum"), ("absent", "HTTPError")])
def test_a_failure_says_what_to_put_where(name, cause, register, tmp_path):
    register({"to/file": name})
    with pytest.raises(SrllibError, match=cause) as caught:
        downloads.fetch("to/file")
    assert str(tmp_path / "data/to/file") in caught.value.advice
    assert not list((tmp_path / "data/to").iterdir())


def test_a_changed_copy_is_never_replaced(register, write):
    register({"file": "good"})
    path = write("my edits", "data/file")
    with pytest.raises(SrllibError, match="wrong checksum"):
        downloads.fetch("file")
    assert path.read_text() == "my edits"


def test_the_registry_has_every_named_file(register):
    shipped = pooch.Pooch(".", base_url="")
    shipped.load_registry(downloads.REGISTRY)
    assert all(url.endswith(name.partition("/")[2]) for name, url in shipped.urls.items())
    register(dict.fromkeys(shipped.registry, "good"))
    for name in downloads.UP_STEMS:
        assert [file.read_text() for file in downloads.named_corpus(name)] == ["corpus"] * 2


def test_a_package_of_nltk_is_fetched_and_unpacked(register, write, tmp_path):
    write("corpus", "tree/tiny/one")
    archive = shutil.make_archive(tmp_path / "served/tiny", "zip", tmp_path / "tree")
    register({"nltk_data/corpora/tiny.zip": "tiny.zip"}, pooch.file_hash(archive))
    (downloads.nltk_package("corpora/tiny") / "one").unlink()
    assert (downloads.nltk_package("corpora/tiny") / "one").read_text() == "corpus"


@pytest.fixture
def release(server, write, tmp_path, empty_cache, monkeypatch):
    """A small propbank-release on the server, packed as GitHub packs a commit."""
    skeleton = (FIXTURES / "cases/corpora/release/a.gold_skel").read_text()
    wsj = "tree/propbank-release-4abade0/data/ontonotes/nw/wsj"
    kept = [write(skeleton, f"{wsj}/0{n}/wsj_0{n}01.gold_skel") for n in (0, 1)]
    write("pointers", f"{wsj}/00/wsj_0001.prop")
    write(skeleton, f"{wsj}/../xinhua/00/chtb_0001.gold_skel")
    archive = shutil.make_archive(tmp_path / "served/release", "gztar", tmp_path / "tree")
    monkeypatch.setenv("SRLLIB_DATA", str(tmp_path / "data"))
    monkeypatch.setattr(downloads, "PROPBANK_URL", f"{server}/release.tar.gz")
    monkeypatch.setattr(downloads, "SKELETONS_CHECKSUM", checksum(kept))
    return Path(archive)


def test_the_skeletons_are_fetched_once(release):
    files = read_corpus("ontonotes-wsj").arguments["file"]
    assert set(files) == {"wsj_0001.gold_skel", "wsj_0101.gold_skel"}
    release.unlink()
    assert len(read_corpus("ontonotes-wsj")) == len(files)


@pytest.mark.parametrize("fault", ["absent", "cut", "no archive", "changed"])
def test_a_study_goes_on_without_the_skeletons(fault, release, small_corpus, monkeypatch, capsys):
    content = release.read_bytes()
    release.write_bytes(
        {"cut": content[: len(content) // 2], "changed": content}.get(fault, b"<p>")
    )
    if fault == "absent":
        release.unlink()
    elif fault == "changed":
        monkeypatch.setattr(downloads, "SKELETONS_CHECKSUM", DIGEST)
    with pytest.raises(SrllibError, match="cannot download") as caught:
        read_corpus("ontonotes-wsj")
    assert "wsj-skeletons.tar.xz" in caught.value.advice and not files_under(
        downloads.data_folder()
    )
    assert with_others(small_corpus, [], ["ontonotes-wsj"]) == [small_corpus]
    assert "ontonotes-wsj is left out" in capsys.readouterr().out


def test_other_skeletons_do_not_pass_for_the_named_ones(release, monkeypatch):
    read_corpus("ontonotes-wsj")
    monkeypatch.setattr(downloads, "SKELETONS_CHECKSUM", DIGEST)
    with pytest.raises(SrllibError, match="wrong checksum"):
        read_corpus("ontonotes-wsj")


@pytest.mark.parametrize("kind", ["gztar", "zip"])
@pytest.mark.parametrize(
    "damage",
    [Path.unlink, lambda file: file.write_text("cor"), lambda file: file.write_text("COrpus")],
    ids=["deleted", "cut", "edited"],
)
def test_an_unpacked_archive_is_not_trusted(kind, damage, write, tmp_path):
    write("corpus", "data/a/one")
    archive = Path(shutil.make_archive(tmp_path / "packed", kind, tmp_path / "data"))
    file = unpacked(archive, tmp_path / "unpacked") / "a/one"
    first_copy = file.stat().st_ino
    assert (unpacked(archive, tmp_path / "unpacked") / "a/one").stat().st_ino == first_copy
    damage(file)
    if file.exists():
        os.utime(file, (1, 1))  # the file clock may not have ticked
    assert (unpacked(archive, tmp_path / "unpacked") / "a/one").read_text() == "corpus"
