import gzip
import os
import shutil
import signal
import subprocess
import sys

import pytest

from srlbook.endings import outputs_together
from srlextras.output_checks import check_outputs
from srllib import SrllibError
from srllib.core.outputs import write_text
from srllib.io.folders import members


def put(path, text):
    with write_text(path) as stream:
        stream.write(text)


def command(body, **streams):
    """Run lines of Python as the `srllib` command runs its own."""
    imports = "import os, signal; from srllib.core.outputs import *; from srlbook import endings"
    script = f"{imports}\nwith endings.orderly_exit():\n {body}"
    return subprocess.run([sys.executable, "-c", script], stderr=subprocess.PIPE, **streams)


def test_a_log_under_standard_output_is_added_to(write):
    log = write("before\n")
    with open(log, "a") as stdout:
        command("with atomic('/dev/stdout') as p: print('a'); p.write_text('b')", stdout=stdout)
    assert log.read_text() == "before\na\nb"


def test_outputs_are_replaced_together_or_not_at_all(write, tmp_path):
    first, impossible = write("old", "first"), tmp_path / "first" / "second"
    with (
        pytest.raises(SrllibError, match="cannot write"),
        outputs_together([first, impossible], [], True),
    ):
        put(first, "new")
        put(impossible, "new")
    assert first.read_text() == "old" and list(tmp_path.iterdir()) == [first]
    with outputs_together([first, None], [], True):
        put(first, "new")
        put(tmp_path / "no output", "at once")
        assert (first.read_text(), (tmp_path / "no output").read_text()) == ("old", "at once")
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


def test_a_file_that_appears_during_the_work_is_kept(write, tmp_path):
    with pytest.raises(SrllibError, match="exists"), outputs_together([tmp_path / "a"], [], False):
        put(tmp_path / "a", "ours")
        write("theirs", "a")
    assert (tmp_path / "a").read_text() == "theirs"


def test_an_output_is_never_its_input(write, tmp_path):
    (tmp_path / "link").symlink_to(write("input"))
    with pytest.raises(SrllibError, match="overwrite"):
        check_outputs([tmp_path / "link"], [tmp_path / "corpus.txt"])


def test_an_output_that_waits_is_still_compressed(tmp_path):
    with outputs_together([path := tmp_path / "out.GZ"], [], False):
        put(path, "text")
    assert gzip.decompress(path.read_bytes()) == b"text"


def test_an_inputs_archive_is_no_output(write, tmp_path, empty_cache):
    archive = shutil.make_archive(tmp_path / "packed", "zip", write("", "data/one").parent)
    with pytest.raises(SrllibError, match="overwrite an input"):
        check_outputs([archive], members(archive))


@pytest.mark.parametrize("name", ["a.pdf", "a.Feather.gz"])
def test_a_format_that_is_not_written_is_refused(name, tmp_path):
    with pytest.raises(SrllibError, match="writes no"):
        check_outputs([tmp_path / name], [])
