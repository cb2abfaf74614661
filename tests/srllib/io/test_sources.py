import functools
import hashlib
import os
import shutil
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pooch
import pytest
from corpus_files import tabbed
from samples import FIXTURES, clauses, expected, found, written

from srllib import SrllibError, read_corpus
from srllib.core.cache import checksum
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
def repositories(server, write, tmp_path, empty_cache, monkeypatch):
    """Serve small repositories, packed as GitHub packs a commit, in place of the real ones."""
    monkeypatch.setenv("SRLLIB_DATA", str(tmp_path / "data"))

    def serve(excerpt, wanted, others):
        for name, content in (wanted | others).items():
            write(content, f"tree/{name}")
        folders = {}
        for url, folder in downloads.EXCERPTS[excerpt].items():
            name = url.split("/")[4]
            shutil.make_archive(tmp_path / "served" / name, "gztar", tmp_path / "tree", name)
            folders[f"{server}/{name}.tar.gz"] = folder
        kept = sorted((tmp_path / "tree" / name for name in wanted), key=lambda path: path.name)
        monkeypatch.setitem(downloads.EXCERPTS, excerpt, folders)
        monkeypatch.setitem(downloads.CHECKSUMS, excerpt, checksum(kept))

    return serve


@pytest.fixture
def release(repositories, tmp_path):
    skeleton = (FIXTURES / "cases/corpora/release/a.gold_skel").read_text()
    news = "propbank-release/data/ontonotes/nw"
    wanted = {f"{news}/wsj/0{n}/wsj_0{n}01.gold_skel": skeleton for n in (0, 1)}
    others = {f"{news}/wsj/00/wsj_0001.prop": "", f"{news}/xinhua/00/chtb_0001.gold_skel": skeleton}
    repositories(downloads.SKELETONS, wanted, others)
    return tmp_path / "served/propbank-release.tar.gz"


def test_ewt_train_is_fetched_and_joined(repositories, tmp_path):
    trees = tabbed("""\
1 The the DET DT _ 2 det _ _
2 dogs dog NOUN NNS _ 3 nsubj _ _
3 sat sit VERB VBD _ 0 root _ _
4 , , PUNCT , _ 3 punct _ _
5 on on ADP IN _ 6 case _ _
6 mats mat NOUN NNS _ 3 obl _ _

""")
    spans = ["(ARG1*", "*)", "(V*)", "(ARG2*", "*", "*)"]
    rows = [f"d 0 0 [WORD] X * - {'sit.01' if s == '(V*)' else '-'} {s}\n" for s in spans]
    skeleton, shorter = "".join(rows) + "\n", "".join(rows[:3]) + "\n"
    ud, propbank = "UD_English-EWT/not-to-release", "propbank-release/data/google/ewt/email/00"
    names = ["kept", "no-skeleton", "other-sentences", "of-dev"]
    wanted = {f"{ud}/sources/email/{name}.xml.conllu": 2 * trees for name in names}
    wanted[f"{ud}/file-lists/files.train"] = "".join(f"email/{n}.xml.conllu\n" for n in names[:3])
    skeletons = {"kept": shorter + skeleton, "other-sentences": skeleton, "of-dev": 2 * skeleton}
    wanted |= {f"{propbank}/{name}.xml.gold_skel": text for name, text in skeletons.items()}
    repositories(downloads.EWT_SOURCES, wanted, {f"{ud}/tools/sample.conllu": trees})
    for _ in ("downloaded", "at hand"):
        roles = [(1, 2, "sit", "dogs", "ARG1"), (1, 6, "sit", "mats", "ARG2")]
        assert found(read_corpus("ewt-train")) == roles
        shutil.rmtree(tmp_path / "served", ignore_errors=True)


@pytest.mark.slow
def test_ewt_train_is_the_corpus_that_was_joined_elsewhere(shared_data):
    ours, theirs = read_corpus("ewt-train"), read_corpus(shared_data / "ewt/en_ewt-train.conllu.gz")
    assert len(ours) == 53_161 and found(ours) == found(theirs)


def test_a_named_corpus_is_fetched_and_read(register, write):
    sentences = list(clauses(0, 5))
    digest = pooch.file_hash(write(written(sentences, "up-en"), "served/up"))
    names = [f"UP-1.0/{downloads.UP_STEMS['up-en']}-{part}.conllu" for part in ("dev", "test")]
    register(dict.fromkeys(names, "up"), digest)
    assert found(read_corpus("up-en")) == 2 * expected(sentences)


def test_the_skeletons_are_fetched_once(release):
    files = read_corpus("ontonotes-wsj").arguments["file"]
    assert set(files) == {"wsj_0001.gold_skel", "wsj_0101.gold_skel"}
    release.unlink()
    assert len(read_corpus("ontonotes-wsj")) == len(files)


@pytest.mark.parametrize("fault", ["absent", "cut", "no archive", "changed"])
def test_a_failed_download_leaves_nothing(fault, release, monkeypatch):
    content = release.read_bytes()
    release.write_bytes(
        {"cut": content[: len(content) // 2], "changed": content}.get(fault, b"<p>")
    )
    if fault == "absent":
        release.unlink()
    elif fault == "changed":
        monkeypatch.setitem(downloads.CHECKSUMS, downloads.SKELETONS, DIGEST)
    with pytest.raises(SrllibError, match="cannot download") as caught:
        read_corpus("ontonotes-wsj")
    assert "wsj-skeletons.tar.xz" in caught.value.advice and not files_under(
        downloads.data_folder()
    )


def test_other_skeletons_do_not_pass_for_the_named_ones(release, monkeypatch):
    read_corpus("ontonotes-wsj")
    monkeypatch.setitem(downloads.CHECKSUMS, downloads.SKELETONS, DIGEST)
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
