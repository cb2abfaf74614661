"""How a command ends: with all its outputs or none, and with no scratch file left."""

import os
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from srlextras.output_checks import check_outputs
from srllib.core.outputs import held_back, staged
from srllib.core.streams import StrPath, is_stream


@contextmanager
def outputs_together(
    outputs: Iterable[StrPath | None], inputs: Iterable[StrPath | None], force: bool
) -> Iterator[None]:
    """Check `outputs`, and hold back what the block writes to them until all of it is written."""
    # Streams are delivered first: writing into one can fail, where a renaming hardly can.
    names = sorted((os.fspath(path) for path in outputs if path), key=is_stream)
    check_outputs(names, inputs, force)
    with ExitStack() as stack:
        held = {name: stack.enter_context(staged(name)) for name in names}
        stack.callback(held_back.reset, held_back.set(held))
        yield
        check_outputs(names, [], force)  # a file may have appeared during the work


@contextmanager
def orderly_exit() -> Iterator[None]:
    """Run a command so that a signal removes its scratch files."""
    handlers = {
        number: signal.signal(number, _exit)
        for number in signal.Signals
        if number.name in ("SIGTERM", "SIGHUP", "SIGQUIT")
        and signal.getsignal(number) == signal.SIG_DFL  # nohup has SIGHUP ignored
        and threading.current_thread() is threading.main_thread()
    }
    try:
        yield
        sys.stdout.flush()
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        try:
            sys.stdout.flush()
        except OSError:  # or Python would try again as it exits, and print a traceback
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _exit(number: int, frame: Any) -> None:
    raise SystemExit(128 + number)
