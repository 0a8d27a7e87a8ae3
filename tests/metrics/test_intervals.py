import numpy as np
import pytest
from scipy import stats

from valuescope.metrics.intervals import (
    estimate,
    mean_estimate,
    resample_weights,
    resampled_mean,
)


def test_weights_are_seeded_and_begin_with_the_sample_itself():
    weights = resample_weights(7, seed=1)
    assert (weights[0] == 1).all() and (weights.sum(axis=1) == 7).all()
    assert (weights == resample_weights(7, seed=1)).all()
    assert (weights != resample_weights(7, seed=2)).any()


def test_no_data_is_undefined_and_one_unit_has_no_interval():
    nothing = estimate(resampled_mean(np.array([np.nan]), resample_weights(1, 0)), 0)
    assert nothing.value is None
    one = estimate(resampled_mean(np.array([4.0]), resample_weights(1, 0)), 1)
    assert (one.value, one.low, one.high) == (4, None, None)
    assert mean_estimate(np.array([np.nan])).value is None


def test_students_interval_agrees_with_scipy():
    values = np.array([2.0, 3.5, 4.0, 6.0])
    found = mean_estimate(np.append(values, np.nan))
    assert (found.low, found.high) == pytest.approx(
        stats.ttest_1samp(values, 0).confidence_interval()
    )


def test_an_interval_at_another_level_is_students_too():
    values = np.array([2.0, 3.5, 4.0, 6.0])
    found = mean_estimate(values).at(0.001)
    wanted = stats.ttest_1samp(values, 0).confidence_interval(0.999)
    assert (found.low, found.high) == pytest.approx(wanted)


@pytest.mark.parametrize("units", [4, 20])
def test_a_resampled_mean_is_covered_however_few_its_units(units):
    lots, weights = np.random.default_rng(0), resample_weights(units, 0)
    found = [estimate(resampled_mean(lots.normal(size=units), weights), units) for _ in range(400)]
    assert 0.92 <= np.mean([each.low < 0 < each.high for each in found]) <= 0.98
