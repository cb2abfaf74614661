import math

import numpy as np
import pandas as pd
import pytest

from srllib import SrllibError
from srllib.core.bootstrap import Estimate, estimate
from srllib.display.claims import FAILS, HOLDS, INCONCLUSIVE, UNTESTED, Claim, wording

NO_INTERVAL = Estimate(2, math.nan, math.nan)
# Each is true of 1, and only just false of the value beside it.
TESTS = [
    ({"above": 0}, 0),
    ({"below": 2}, 2),
    ({"reaches": 0}, -0.001),
    ({"near": (1, 1)}, 2.001),
]


def claim(ours, **test):
    return Claim(
        "paper",
        "claim",
        "1",
        ours if isinstance(ours, Estimate) else Estimate(*ours),
        "corpus",
        **test,
    )


@pytest.mark.parametrize(
    ("ours", "test", "verdict"),
    [
        ((2, 1, 3), {"above": 0}, HOLDS),
        ((2, 1, 3), {"above": 1}, INCONCLUSIVE),
        ((2, 1, 3), {"above": 3}, FAILS),
        ((2, 1, 3), {"below": 4}, HOLDS),
        ((2, 1, 3), {"below": 2.5}, INCONCLUSIVE),
        ((2, 1, 3), {"below": 1}, FAILS),
        ((2, 1, 3), {"reaches": 1}, HOLDS),
        ((2, 1, 3), {"reaches": 2.9}, INCONCLUSIVE),
        ((2, 1, 3), {"reaches": 3.1}, FAILS),
        ((2, 1, 3), {"near": (2, 1)}, HOLDS),
        ((2, 1, 3), {"near": (2, 0.5)}, INCONCLUSIVE),
        ((2, 1, 3), {"near": (0.4, 0.5)}, FAILS),
        ((-0.7, -1.3, 0.0), {"near": (0, 0.5)}, INCONCLUSIVE),
        ((34.3, 31.0, 37.5), {"near": (40, 5)}, INCONCLUSIVE),
        ((2, 1, 3), {}, UNTESTED),
        (Estimate(2, np.nan, np.nan), {"above": 0}, INCONCLUSIVE),
        *[(NO_INTERVAL, test, INCONCLUSIVE) for test, _ in TESTS],
    ],
)
def test_verdicts_follow_the_interval(ours, test, verdict):
    assert claim(ours, **test).verdict == claim(ours, **test).record()["cells"][-1] == verdict


def share_that_holds(truth, noise, test):
    """Over 2,000 simulated studies, each with a normal 95% interval."""
    values = truth + noise * np.random.default_rng(0).standard_normal(2000)
    intervals = [(value, value - 1.96 * noise, value + 1.96 * noise) for value in values]
    return np.mean([claim(ours, **test).verdict == HOLDS for ours in intervals])


@pytest.mark.parametrize(("test", "false"), TESTS)
def test_noise_never_helps_a_claim(test, false):
    noises = [0.05, 0.3, 0.5, 1, 3, 30]
    shares = [share_that_holds(1, noise, test) for noise in noises]
    assert shares == sorted(shares, reverse=True) and shares[0] == 1 and shares[-1] < 0.05
    assert max(share_that_holds(false, noise, test) for noise in noises) < 0.05


def test_a_false_claim_seldom_holds_by_the_bootstrap():
    random, held = np.random.default_rng(0), 0
    for _ in range(100):
        equals = [pd.DataFrame({"right": random.binomial(20, 0.8, 40), "all": 20}) for _ in "ab"]
        gain = estimate(lambda sums: 100 * sums["right"] / sums["all"], *equals)
        held += claim(gain, above=0).verdict == HOLDS
    assert held <= 7


def test_an_interval_shows_the_side_of_the_limit_that_it_ends_on():
    assert claim((0.5, 0.02, 1), above=0).record()["cells"][2] == "0.50 (0.02 to 1.00)"
    assert claim((0.5, 0.2, 1), above=0).record()["cells"][2] == "0.5 (0.2 to 1.0)"


def test_a_claim_has_one_test():
    with pytest.raises(SrllibError, match="several tests"):
        claim((2, 1, 3), above=0, below=5)


def test_level_needs_a_margin():
    assert [wording(Estimate(*g)) for g in [(2, 1, 3), (-2, -3, -1)]] == ["leads", "trails"]
    for gain in (Estimate(0, -3, 3), NO_INTERVAL):
        assert wording(gain) == wording(gain, 0.5) == "cannot be told apart from"
    assert wording(Estimate(0, -0.3, 0.3), 0.5) == "is level with"
