import runpy

import numba
import pytest

from srllib.core import jit
from srllib.core.parallel import progress

MODULE = "from srllib.core.jit import jit\n@jit()\ndef double(x):\n    return 2 * x\n"


@pytest.mark.parametrize("writable", [True, False])
def test_a_kernel_is_cached_only_where_it_can_be(writable, write, tmp_path, monkeypatch):
    module = write(MODULE, "package/kernels.py")
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    if not writable:
        # A file in a folder's place stops root too, which permissions don't.
        write("", "package/__pycache__")
        for variable in ("HOME", "XDG_CACHE_HOME"):
            monkeypatch.setenv(variable, str(module))
    assert runpy.run_path(str(module))["double"](21) == 42
    assert bool(list(tmp_path.rglob("*.nbi"))) == writable


def test_compiling_our_kernels_shows_a_bar_and_compiling_others_does_not(write, monkeypatch):
    labels = []
    monkeypatch.setattr(jit, "progress", lambda label, **_: labels.append(label) or progress())
    for name in ("srllib.kernels", "theirs"):
        runpy.run_path(str(write(MODULE, f"{name}.py")), run_name=name)["double"](21)
    assert labels == ["Compiling, once after installing", ""]
