import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import wasserstein_distance

from valuescope.metrics import distributions
from valuescope.metrics.answers import Scales

seeds = st.integers(0, 2**32)


def test_moving_everyone_one_step_of_three():
    a, b = np.eye(4)[[0]], np.eye(4)[[1]]
    assert distributions.total_variation(a, b) == 100
    ordered = Scales(np.array([4.0]), np.array([False]))
    assert distributions.wasserstein(a, b, ordered) == pytest.approx(100 / 3)
    assert np.isnan(distributions.wasserstein(a, b, Scales(np.array([4.0]), np.array([True]))))


@given(seeds, st.integers(2, 11))
def test_wasserstein_agrees_with_scipy_and_is_within_total_variation(seed, options):
    a, b = np.random.default_rng(seed).dirichlet(np.ones(options), (2, 1))
    found = distributions.wasserstein(a, b, Scales(np.array([options]), np.array([False])))
    places = np.linspace(0, 100, options)
    assert found == pytest.approx(wasserstein_distance(places, places, a[0], b[0]))
    assert found <= distributions.total_variation(a, b) + 1e-9
