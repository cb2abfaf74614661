"""Compiling kernels with numba, in an install that may be read-only."""

from collections.abc import Callable
from typing import Any

import numba
from numba.core import event

from srllib.core.parallel import progress


def jit(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`numba.njit` without the interpreter's lock, and cached where a folder can be written."""

    def compiled(function: Callable[..., Any]) -> Any:
        try:
            return numba.njit(cache=True, nogil=True, **options)(function)
        except RuntimeError:  # neither the package's folder nor the user's cache is writable
            return numba.njit(nogil=True, **options)(function)

    return compiled


class _Compiling(event.Listener):
    """Shows a bar while one of our kernels compiles. numba compiles one at a time."""

    depth = 0

    def on_start(self, started: event.Event) -> None:
        if not self.depth:
            is_ours = str(started.data["dispatcher"].py_func.__module__).startswith("srl")
            label = "Compiling, once after installing" * is_ours
            self.bar = progress(label=label, unit=" functions", in_threads=True)
        self.depth += 1
        self.bar.update()

    def on_end(self, ended: event.Event) -> None:
        self.depth -= 1
        if not self.depth:
            self.bar.close()


event.register("numba:compile", _Compiling())
