import os
import signal
import threading
import time

import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster, get_task_stream
from samples import cooking

import srllib
from srllib.core.parallel import run_tasks

pytestmark = pytest.mark.slow
GRID = {"primary_roles": [1, 2], "start": ["random"], "seed": [0, 1, 2, 3], "iterations": [30]}


@pytest.fixture
def client(tmp_path):
    # The workers' cache is not the caller's, as on another machine.
    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        LocalCluster(
            n_workers=2, env={"SRLLIB_CACHE": str(tmp_path / "theirs")}, **settings
        ) as own,
        Client(own, set_as_default=False) as client,
    ):
        yield client


@pytest.mark.parametrize("kill", [False, True])
def test_a_sweep_equals_the_serial_one(kill, client, tmp_path):
    serial = srllib.sweep(GRID, jobs=1)
    victim, killed_at = next(iter(client.run(os.getpid).values())), []

    def kill_in_mid_run():
        while len(done := client.get_task_stream()) < 2:
            time.sleep(0.02)
        os.kill(victim, signal.SIGKILL)
        killed_at.append(len(done))

    if kill:
        threading.Thread(target=kill_in_mid_run, daemon=True).start()
    with get_task_stream(client) as stream:
        spread = srllib.sweep(GRID, scheduler=client.scheduler.address)
    pd.testing.assert_frame_equal(spread, serial, check_exact=True)
    assert len({task["worker"] for task in stream.data}) >= 2
    assert not kill or killed_at[0] < len(serial)
    assert not (tmp_path / "theirs").exists()


def test_shared_data_reaches_each_worker_once(client):
    def place(task, data):
        time.sleep(0.1)
        data.append(task)
        return os.getpid(), len(data)

    seen = list(run_tasks(place, range(12), ([],), scheduler=client.scheduler.address))
    # A copy for each task would never grow past one item.
    assert sum(size == 1 for _, size in seen) == len({pid for pid, _ in seen}) == 2


def test_data_outlives_every_worker_that_held_it(client):
    def add(task, data):
        time.sleep(0.2)
        return int(task.sum() + data.sum())

    # Large arrays, both shared and of one task, are what joblib would scatter.
    tasks = [np.full(1000, n) for n in range(12)]
    results = run_tasks(add, tasks, (np.ones(10**6),), scheduler=client.scheduler.address)
    first = next(results)
    for worker in client.run(os.getpid).values():
        os.kill(worker, signal.SIGKILL)
    assert [first, *results] == [1000 * n + 10**6 for n in range(12)]


def test_parsing_and_tagging(client, full_tagger, paper_tagger, cli, write, tmp_path, monkeypatch):
    asked = srllib.questions(list(cooking(4, 600)), "A")
    for sentence in asked:
        sentence.tree = None
    srllib.write_frames(asked, tmp_path / "in.jsonl")
    for tagger in (full_tagger, paper_tagger):
        tagger.save(tmp_path / "model")
        outputs = []
        for name, where in [("--jobs", 1), ("--scheduler", client.scheduler.address)]:
            monkeypatch.setenv("SRLLIB_CACHE", str(tmp_path / name))
            with get_task_stream(client) as stream:
                outputs.append(
                    cli("tag", tmp_path / "in.jsonl", "--load", tmp_path / "model", name, where)[1]
                )
        assert stream.data and outputs[0] == outputs[1] and outputs[0].count("\n") == 600


def test_events_and_a_lexicon_from_a_table(client, cli, tmp_path, monkeypatch):
    table = tmp_path / "texts.csv"
    texts = [f"{sentence.text} {n} people watched." for n, sentence in enumerate(cooking(5, 600))]
    pd.DataFrame({"text": texts}).to_csv(table, index_label="id")
    for command, *flags in [("tag", "--events"), ("induce", "--model", "shared", "--lexicon")]:
        outputs = []
        for name, where in [("--jobs", 1), ("--scheduler", client.scheduler.address)]:
            monkeypatch.setenv("SRLLIB_CACHE", str(tmp_path / name))
            out = tmp_path / f"{command}{name}.csv"
            with get_task_stream(client) as stream:
                assert cli(command, table, *flags, out, name, where)[0] == 0
            outputs.append(out.read_text())
        assert stream.data and outputs[0] == outputs[1] and "watch" in outputs[0]
