"""Cutting work into batches, and spreading them over local cores or a Dask cluster."""

import itertools
import os
import pickle
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import Any, TypeVar

import joblib
from tqdm import tqdm

from srllib.core.errors import SrllibError, check_range, require

CONNECT_SECONDS = 5
T = TypeVar("T")
# Workers pass on bytes, since a running task may be changing an object. Each unpickles them once.
_unpickled = lru_cache(1)(pickle.loads)


def progress(
    items: Iterable[T] | None = None,
    label: str = "",
    total: int | None = None,
    unit: str = "it",
    in_threads: bool = False,
) -> Any:
    """A tqdm bar that appears after two seconds. `SRLLIB_PROGRESS=0` hides it."""
    hidden = not label or os.environ.get("SRLLIB_PROGRESS") == "0"
    # A thread's caller has a bar of its own.
    hidden |= not in_threads and threading.current_thread() is not threading.main_thread()
    # A notebook draws standard error as a red band. `srllib run` sets the variable in its kernels,
    # so that their bars reach its terminal.
    is_in_cell = "ipykernel" in sys.modules and "SRLLIB_PROGRESS" not in os.environ
    place: dict[str, Any] = {"file": sys.stdout, "position": 0} if is_in_cell else {}
    return tqdm(items, label, total, unit=unit, delay=2, leave=False, disable=hidden, **place)


def cores(jobs: int | None) -> int:
    """The number of local workers: `jobs`, or every core for None, 0 or -1."""
    check_range("jobs", jobs or 0, -1, 4096)
    return jobs if jobs and jobs > 0 else joblib.cpu_count()


def run_tasks(
    work: Callable[..., T],
    tasks: Iterable[Any],
    shared: tuple[Any, ...] = (),
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    threads: bool = False,
    label: str = "",
    ahead: int | None = None,
) -> Iterator[T]:
    """Yield `work(task, *shared)` for each task, in order, taking `ahead` tasks at a time.

    On a cluster each item of `shared` is sent to each worker once. `threads` is for local work
    that releases the GIL.
    """
    total = len(tasks) if isinstance(tasks, Sized) else None
    workers = 1 if total in (0, 1) else cores(jobs)
    with _cluster(scheduler, shared) if scheduler else _local(workers, threads, shared) as run:
        # Neither kind of worker waits for its results to be taken, so a stream is given in rounds.
        calls = (partial(work, task) for task in tasks)
        rounds = iter(lambda: list(itertools.islice(calls, ahead)), [])
        yield from progress(itertools.chain.from_iterable(map(run, rounds)), label, total)


@contextmanager
def _local(workers: int, threads: bool, shared: tuple[Any, ...]) -> Iterator[Callable[..., Any]]:
    # Idle processes hold their parsers, and training needs that memory.
    kind = {"backend": "threading"} if threads else {"backend": "loky", "idle_worker_timeout": 20}
    # loky replaces a worker that idles or loads a model, and loses no task by it.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs", UserWarning)
    with (
        joblib.parallel_config(n_jobs=workers, **kind),
        joblib.Parallel(return_as="generator", batch_size=1) as parallel,
    ):
        yield lambda calls: parallel([joblib.delayed(call)(*shared) for call in calls])


@contextmanager
def _cluster(scheduler: str, shared: tuple[Any, ...]) -> Iterator[Callable[..., Any]]:
    distributed, cloudpickle = require("distributed", "cluster"), require("cloudpickle", "cluster")
    try:
        client = distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        advice = "Check the address (tcp://HOST:PORT), or leave it out to use local cores."
        raise SrllibError("no Dask scheduler answers", value=scheduler, advice=advice) from None
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            advice = f"Start one with: dask worker {scheduler}"
            raise SrllibError("the cluster has no worker", value=scheduler, advice=advice) from None
        # Scattered data is lost with its worker, but the scheduler can make a task's result again.
        warnings.filterwarnings("ignore", "Sending large graph", UserWarning)
        sent = client.submit(bytes, cloudpickle.dumps(shared), pure=False)
        yield lambda calls: _results(client.map(_call, calls, shared=sent, pure=False))


def _call(call: Callable[..., T], shared: bytes) -> T:
    return call(*_unpickled(shared))


def _results(futures: list[Any]) -> Iterator[Any]:
    while futures:  # the cluster frees a result once its future is dropped
        yield futures.pop(0).result()


def batched_by_cost(items: Iterable[T], cost: Callable[[T], int], most: int) -> Iterator[list[T]]:
    """The items in order, in lists that cost at most `most`. A dearer item stands alone."""
    batch: list[T] = []
    total = 0
    for item in items:
        total += (item_cost := cost(item))
        if batch and total > most:
            yield batch
            batch, total = [], item_cost
        batch.append(item)
    if batch:
        yield batch
