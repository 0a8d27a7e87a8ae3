import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from valuescope.metrics.adherence import adherence, mean_adherence
from valuescope.metrics.intervals import bounded_mean


def test_adherence_by_hand():
    assert adherence([2, 3, 5], [2, 1, 0]) == pytest.approx(3.5)


def test_equal_scores_still_have_a_wide_interval():
    figure = bounded_mean(np.array([10, 10, 10, 10, np.nan]), (0, 10))
    # The exact interval for four successes in four starts at 0.398.
    assert (figure.value, figure.high, figure.n) == (10, 10, 4)
    assert figure.low == pytest.approx(4.0, abs=0.1)
    assert bounded_mean(np.array([np.nan]), (0, 10)).value is None


@given(st.lists(st.floats(0, 10), min_size=1, max_size=20))
def test_the_interval_holds_the_mean(values):
    figure = bounded_mean(np.array(values), (0, 10))
    assert 0 <= figure.low <= figure.value <= figure.high <= 10 + 1e-9
    assert figure.value == pytest.approx(np.mean(values))


def test_cases_that_all_agree_leave_a_mean_in_doubt():
    few, many = (mean_adherence(np.full(n, 5.0), np.ones(n), (0, 10), None) for n in (4, 45))
    assert few.low < 2 and 4.7 < many.low < 5 == pytest.approx(many.value)
    assert mean_adherence(np.array([]), np.array([]), (0, 10), None).value is None
