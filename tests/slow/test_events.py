"""Events at full size, with the shipped models."""

import pandas as pd
import pytest
from distributed import LocalCluster

import srllib

pytestmark = pytest.mark.slow


def test_coverage_and_roles_on_the_test_file_of_up_en(shared_data):
    scores = srllib.score_events("up-en")
    assert scores["coverage"] >= 97 and scores["f1"] >= 84


def test_a_cluster_gives_the_same_events(cli, write, tmp_path):
    rows = "".join(
        f"{n:05},The miller sold {n} sacks. His son did not buy them.\n" for n in range(900)
    )
    path = write("id,text\n" + rows, "news.csv")
    here, there = tmp_path / "here.parquet", tmp_path / "there.parquet"
    assert cli("tag", path, "--events", here, "--jobs", 1)[0] == 0
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster:
        assert cli("tag", path, "--events", there, "--scheduler", cluster.scheduler_address)[0] == 0
    assert len(pd.read_parquet(here)) == 1800
    pd.testing.assert_frame_equal(pd.read_parquet(there), pd.read_parquet(here))
