import bz2
import gzip
import io
import lzma
import os
import pickle
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from srllib import SrllibError
from srllib.core import limits
from srllib.core.outputs import check_outputs, outputs_together, write_text
from srllib.core.streams import rereadable
from srllib.io.folders import files_under, members
from srllib.io.opener import read_lines

TEXT = "".join(f"line {i}\n" for i in range(5000))


def text_of(path):
    return "".join(line for _, line in read_lines(path, keep_ends=True))


def put(path, text):
    with write_text(path) as stream:
        stream.write(text)


def command(body, **streams):
    """Run lines of Python as the `srllib` command runs its own."""
    imports = (
        "import os, signal; from srllib.core.outputs import *; from srllib.core import streams"
    )
    script = f"{imports}\nwith streams.orderly_exit():\n {body}"
    return subprocess.run([sys.executable, "-c", script], stderr=subprocess.PIPE, **streams)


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


def test_a_log_under_standard_output_is_added_to(write):
    log = write("before\n")
    with open(log, "a") as stdout:
        command("with atomic('/dev/stdout') as p: print('a'); p.write_text('b')", stdout=stdout)
    assert log.read_text() == "before\na\nb"


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_file_keeps_its_mode(mode, write):
    (path := write("old")).chmod(mode)
    put(path, "new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", mode)


def test_outputs_are_replaced_together_or_not_at_all(write, tmp_path):
    first, impossible = write("old", "first"), tmp_path / "first" / "second"
    with pytest.raises(SrllibError, match="cannot write"), outputs_together([first, impossible]):
        put(first, "new")
        put(impossible, "new")
    assert first.read_text() == "old" and list(tmp_path.iterdir()) == [first]
    with outputs_together([first, None]):
        put(first, "new")
        put(tmp_path / "no output", "at once")
        assert (first.read_text(), text_of(tmp_path / "no output")) == ("old", "at once")
    assert first.read_text() == "new"


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize("is_ignored", [False, True])
def test_a_signal_leaves_no_scratch_file_and_nohup_holds(number, is_ignored, tmp_path):
    ended = command(
        f"with write_text('{tmp_path}/out'): os.kill(os.getpid(), {number})",
        preexec_fn=lambda: signal.signal(number, signal.SIG_IGN if is_ignored else signal.SIG_DFL),
    )
    wanted = (0, ["out"]) if is_ignored else (128 + number, [])
    assert (ended.returncode, os.listdir(tmp_path)) == wanted


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs Linux's full device")
def test_a_full_disk_under_standard_output_is_our_error():
    with open("/dev/full", "w") as stdout:
        last_line = command("print('a')", stdout=stdout).stderr.splitlines()[-1]
    assert b"SrllibError: cannot write the output (No space" in last_line


@pytest.mark.parametrize(("suffix", "library"), [("gz", gzip), ("BZ2", bz2), ("xz", lzma)])
def test_compression_follows_the_name_out_and_the_content_in(suffix, library, write, tmp_path):
    with outputs_together([path := tmp_path / f"out.{suffix}"]):
        put(path, TEXT)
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
def test_an_archive_has_a_limit_and_is_no_output(kind, write, tmp_path, empty_cache, monkeypatch):
    write(TEXT, "data/a/one")
    archive = shutil.make_archive(tmp_path / "packed", kind, tmp_path / "data")
    with monkeypatch.context() as patch, pytest.raises(SrllibError, match="past the limit"):
        patch.setattr(limits, "ARCHIVE_BYTES", len(TEXT) - 1)
        members(archive)
    (member,) = members(archive)
    assert (member.given_name, text_of(member)) == (f"{archive}/a/one", TEXT)
    with pytest.raises(SrllibError, match="overwrite an input"):
        check_outputs([archive], [member])


@pytest.mark.parametrize("name", ["a.pdf", "a.Feather.gz"])
def test_a_format_that_is_not_written_is_refused(name, tmp_path):
    with pytest.raises(SrllibError, match="writes no"):
        put(tmp_path / name, "text")
