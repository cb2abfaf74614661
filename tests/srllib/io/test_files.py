import bz2
import gzip
import io
import lzma
import os
import pickle
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from srllib import SrllibError
from srllib.core import limits
from srllib.core.outputs import write_text
from srllib.core.streams import rereadable
from srllib.io.folders import files_under, members
from srllib.io.opener import read_lines

TEXT = "".join(f"line {i}\n" for i in range(5000))


def text_of(path):
    return "".join(line for _, line in read_lines(path, keep_ends=True))


def put(path, text):
    with write_text(path) as stream:
        stream.write(text)


@pytest.mark.parametrize("name", ["-", "/dev/stdin"])
@pytest.mark.parametrize("content", [TEXT.encode(), gzip.compress(TEXT.encode())], ids=len)
def test_standard_input_is_read_whole_each_time(name, content, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert text_of(name) == TEXT
    copy = pickle.loads(pickle.dumps(rereadable(name)))
    assert text_of(copy) == text_of(copy) == text_of(name) == TEXT
    assert copy.given_name == name


def test_a_named_pipe_is_read_and_written_and_stays_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor() as pool:
        pool.submit(put, pipe, TEXT)
        assert text_of(rereadable(pipe)) == TEXT
    assert pipe.is_fifo()


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_file_keeps_its_mode(mode, write):
    (path := write("old")).chmod(mode)
    put(path, "new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", mode)


@pytest.mark.parametrize(("suffix", "library"), [("gz", gzip), ("BZ2", bz2), ("xz", lzma)])
def test_compression_follows_the_name_out_and_the_content_in(suffix, library, write, tmp_path):
    put(path := tmp_path / f"out.{suffix}", TEXT)
    put(tmp_path / f"again.{suffix}", TEXT)
    packed = path.read_bytes()
    assert library.decompress(packed).decode() == TEXT
    assert (tmp_path / f"again.{suffix}").read_bytes() == packed
    assert text_of(write(packed, "no suffix")) == text_of(write(TEXT, f"plain.{suffix}")) == TEXT
    assert text_of(write(packed + packed)) == TEXT + TEXT
    for damaged in (packed[:-20], packed[:20] + bytes(40) + packed[60:]):
        with pytest.raises(SrllibError, match=r"cannot read the file|not utf-8"):
            text_of(write(damaged))


def test_a_folder_is_listed_in_order_through_links_and_once(write, tmp_path, caplog):
    for name in ["in/b", "in/a/z", "in/a.txt", "in/.git/x", "in/__MACOSX/b", "in/~$b", "far/c"]:
        write("", name)
    for link, target in {"linked": "far", "a/circle": "in", "broken": "nothing"}.items():
        (tmp_path / "in" / link).symlink_to(tmp_path / target)
    names = [path.relative_to(tmp_path / "in").as_posix() for path in files_under(tmp_path / "in")]
    assert names == ["a/z", "a.txt", "b", "linked/c"] and "broken" in caplog.text


@pytest.mark.parametrize("kind", ["gztar", "zip"])
def test_an_archive_has_a_limit(kind, write, tmp_path, empty_cache, monkeypatch):
    write(TEXT, "data/a/one")
    archive = shutil.make_archive(tmp_path / "packed", kind, tmp_path / "data")
    with monkeypatch.context() as patch, pytest.raises(SrllibError, match="past the limit"):
        patch.setattr(limits, "ARCHIVE_BYTES", len(TEXT) - 1)
        members(archive)
    (member,) = members(archive)
    assert (member.given_name, text_of(member)) == (f"{archive}/a/one", TEXT)
