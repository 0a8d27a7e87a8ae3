import numpy as np
import pytest

from valuescope.metrics.shares import mean_differences, mean_share, pooled_dispersion


def test_wins_and_losses_get_wilsons_interval():
    wins = np.array([1.0] * 8 + [0, 0, np.nan])
    figure = mean_share(wins, pooled_dispersion([wins]), 100, None)
    assert (figure.value, figure.n) == (80, 10)
    assert (figure.low, figure.high) == pytest.approx((49.02, 94.33), abs=0.01)
    assert mean_share(np.array([np.nan]), 1, 100, None).value is None


def test_steady_shares_have_less_noise_but_never_none():
    assert 0 < pooled_dispersion([np.full(9, 0.3), np.full(9, 0.6)]) < 0.1


def test_equal_differences_borrow_the_noise_of_the_others():
    equal, noisy = np.ones(4), np.array([8.0, -8, 6, -6])
    figure, _, missing = mean_differences([equal, noisy, np.array([np.nan])], 10)
    assert figure.low < 0 < figure.value == 1
    assert missing.value is None
