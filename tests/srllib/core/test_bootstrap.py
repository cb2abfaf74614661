import numpy as np
import pandas as pd
import pytest
from scipy import stats

from srllib.core.bootstrap import Estimate, estimate, with_estimates

TRIALS = 200


def percentage(sums):
    return 100 * sums["right"] / sums["all"]


def test_seeds_alone_give_students_interval():
    rights = [40, 43, 44]
    by_seed = [pd.DataFrame({"right": [right] * 30, "all": 100}) for right in rights]
    wanted = stats.ttest_1samp(rights, 0).confidence_interval()
    assert estimate(percentage, by_seed)[1:] == pytest.approx(tuple(wanted))


def test_many_rows_give_the_normal_interval():
    right = np.random.default_rng(1).integers(101, size=1000)
    _, low, high = estimate(percentage, pd.DataFrame({"right": right, "all": 100}))
    assert high - low == pytest.approx(2 * 1.96 * stats.sem(right), rel=0.08)


@pytest.mark.parametrize(("verbs", "seeds"), [(25, 1), (100, 2), (100, 3)])
def test_an_interval_covers_the_truth(verbs, seeds):
    """Two systems are equally good, over verbs of very different sizes."""
    rng = np.random.default_rng(0)

    def system(sizes):
        chances = rng.normal(0.6, 0.1, verbs) + rng.normal(0, 0.04 * (seeds > 1), (seeds, 1))
        rights = rng.binomial(sizes, chances.clip(0, 1))
        return [pd.DataFrame({"right": right, "all": sizes}) for right in rights]

    covered = 0
    for _ in range(TRIALS):
        sizes = np.ceil(rng.lognormal(2, 1.3, verbs)).astype(int)
        _, low, high = estimate(percentage, system(sizes), system(sizes))
        covered += low <= 0 <= high
    assert 0.93 <= covered / TRIALS < 1 + (seeds == 2)


def test_a_table_is_read_with_each_interval_in_its_cell():
    row = {"F1": 80, "low": 79, "high": 81, "gain": 1, "gain_low": 0, "gain_high": 2}
    table = with_estimates(pd.DataFrame([row], pd.Index(["mine"], name="system")))
    wanted = {"system": "mine", "F1": Estimate(80, 79, 81), "gain": Estimate(1, 0, 2)}
    assert table.to_dict("records") == [wanted]
