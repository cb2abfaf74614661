"""Timing one side of a benchmark in a process of its own, with its peak memory."""

import os
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil
from joblib.externals.loky import ProcessPoolExecutor, get_reusable_executor
from threadpoolctl import threadpool_limits

from srllib.io.downloads import data_folder, nltk_roots

# A slow side stops repeating after this long.
PATIENCE_SECONDS = 60


class Work(NamedTuple):
    """What a side returns once it is set up and warm.

    `run` is timed, and gives the side's answer. Its seconds are multiplied by `factor`.
    """

    run: Callable[[], Any]
    factor: float = 1.0


class Timing(NamedTuple):
    seconds: np.ndarray
    megabytes: float
    answer: Any


def measure(side: Callable[..., Work], arguments: tuple[Any, ...], repeats: int) -> Timing:
    """Time `side(*arguments)`. The memory is that of its whole process, and of its children."""
    with ProcessPoolExecutor(1) as pool, tempfile.TemporaryDirectory() as cache:
        process = psutil.Process(pool.submit(os.getpid).result())
        future, peak = pool.submit(_timed, side, arguments, repeats, cache), 0
        while not peak or not future.done():
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            wait([future], timeout=0.2)
        seconds, answer = future.result()
    return Timing(np.array(seconds), peak / 1e6, answer)


def empty_the_cache(keep: str = "") -> None:
    """Within a side: go on with a cache that has nothing in it, but for one kind of entry."""
    old = Path(os.environ["SRLLIB_CACHE"])
    new = os.environ["SRLLIB_CACHE"] = tempfile.mkdtemp(dir=old)
    if keep and (old / keep).is_dir():
        (old / keep).rename(Path(new, keep))


def _timed(
    side: Callable[..., Work], arguments: tuple[Any, ...], repeats: int, cache: str
) -> tuple[list[float], Any]:
    # The side gets a scratch cache, and still finds the data that was downloaded.
    places = {"NLTK_DATA": os.pathsep.join(map(str, nltk_roots())), "SRLLIB_DATA": data_folder()}
    os.environ.update({name: str(place) for name, place in places.items()})
    os.environ.update(SRLLIB_CACHE=cache, SRLLIB_PROGRESS="0")
    work, seconds = side(*arguments), list[float]()
    with threadpool_limits(1):
        while len(seconds) < repeats and sum(seconds) < PATIENCE_SECONDS:
            started = time.perf_counter()
            answer = work.run()
            seconds.append(time.perf_counter() - started)
    get_reusable_executor().shutdown()
    return [taken * work.factor for taken in seconds], answer
