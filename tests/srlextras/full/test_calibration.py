import numpy as np
import pytest

from srlextras.full.calibration import calibrated, fit_calibration


def test_calibration_recovers_a_known_line():
    rng = np.random.default_rng(0)
    odds = rng.normal(0, 3, 50_000)
    right = rng.random(len(odds)) < 1 / (1 + np.exp(-(0.5 * odds - 0.4)))
    line = fit_calibration(1 / (1 + np.exp(-odds)), right)
    assert line == pytest.approx([0.5, -0.4], abs=0.03)
    assert calibrated(calibrated(0.3, line), line, inverse=True) == pytest.approx(0.3)
