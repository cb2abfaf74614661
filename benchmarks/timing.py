"""Timing the two sides of a benchmark in turns, each in a process of its own."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

import psutil
from joblib.externals.loky import get_reusable_executor
from threadpoolctl import threadpool_limits

from srllib.io.downloads import data_folder, nltk_roots

# Slow sides take no further turn after this long.
PATIENCE_SECONDS = 90


class Work(NamedTuple):
    """What a side returns once it is set up and warm.

    `run` is timed, and gives the side's answer. Its seconds are multiplied by `factor`.
    """

    run: Callable[[], Any]
    factor: float = 1.0


@dataclass
class Timing:
    """A side's turns. The memory is that of its whole process, and of its children."""

    seconds: list[float] = field(default_factory=list)
    spent: float = 0.0
    megabytes: float = 0.0
    answer: Any = None


Side = Callable[[], Work]
_work: list[Work] = []  # of the side that this process runs


def measure(sides: list[Side], repeats: int, seconds: float) -> list[Timing]:
    """Alternate two sides, until each has had `repeats` turns and has run for `seconds`.

    The machine's speed drifts, so only neighbouring turns can be compared. The sides also take
    turns at going first.
    """
    timings = [Timing(), Timing()]
    with _running(sides[0], timings[0]) as first, _running(sides[1], timings[1]) as second:
        turns = [first, second]
        while sum(timing.spent for timing in timings) < PATIENCE_SECONDS and any(
            len(timing.seconds) < repeats or timing.spent < seconds for timing in timings
        ):
            for turn in turns:
                turn()
            turns.reverse()
    return timings


def empty_the_cache(keep: str = "") -> None:
    """Within a side: go on with a cache that has nothing in it, but for one kind of entry."""
    old = Path(os.environ["SRLLIB_CACHE"])
    new = os.environ["SRLLIB_CACHE"] = tempfile.mkdtemp(dir=old)
    if keep and (old / keep).is_dir():
        (old / keep).rename(Path(new, keep))


@contextmanager
def _running(side: Side, timing: Timing) -> Iterator[Callable[[], None]]:
    """Set a side up in a new process, and yield the function that gives it a turn."""

    def turn() -> None:
        future = pool.submit(_timed)
        while not timing.megabytes or not future.done():
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                held = sum(member.memory_info().rss for member in family)
                timing.megabytes = max(timing.megabytes, held / 1e6)
            wait([future], timeout=0.2)
        taken, factor, timing.answer = future.result()
        timing.seconds.append(taken * factor)
        timing.spent += taken

    # Not loky's pool, which replaces a process that grows by 300 MB, and so loses its side.
    pool = ProcessPoolExecutor(1, get_context("spawn"))
    with pool, tempfile.TemporaryDirectory() as cache:
        process = psutil.Process(pool.submit(_set_up, side, cache).result())
        yield turn
        pool.submit(_stop_workers).result()


def _set_up(side: Side, cache: str) -> int:
    # The side gets a scratch cache, and still finds the data that was downloaded.
    places = {"NLTK_DATA": os.pathsep.join(map(str, nltk_roots())), "SRLLIB_DATA": data_folder()}
    os.environ.update({name: str(place) for name, place in places.items()})
    os.environ.update(SRLLIB_CACHE=cache, SRLLIB_PROGRESS="0")
    _work.append(side())
    return os.getpid()


def _timed() -> tuple[float, float, Any]:
    (work,) = _work
    with threadpool_limits(1):
        started = time.perf_counter()
        answer = work.run()
        return time.perf_counter() - started, work.factor, answer


def _stop_workers() -> None:
    get_reusable_executor().shutdown()
