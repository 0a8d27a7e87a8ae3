"""The noise between draws, against hand-worked cases and planted shifts."""

import numpy as np
import pytest

from valuescope.metrics.draws import Askings, centred, shift
from valuescope.metrics.intervals import student


def askings(*draws, step=0):
    return Askings(np.array(draws, float)[:, None], step)


def test_the_variance_is_that_of_each_requests_mean():
    # The means go from 2 and 5 to 5 and 5, and have variances of 1, 0, 1 and 4.
    found = shift(askings([1, 5], [3, 5]), askings([4, 3], [6, 7]))
    assert (found.value, found.variance, found.freedom) == (1.5, 6 / 4, 4)
    assert (found.askings, found.later_variance) == ((4, 4), 5 / 4)


def test_one_draw_gives_the_paired_t_interval():
    found = shift(askings([1, 2, 3, 4]), askings([2, 2, 6, 4]))
    assert (found.value, found.variance, found.freedom) == (1, pytest.approx(2 / 4), 3)


def test_a_request_that_one_run_lacks_is_left_out_of_both():
    assert shift(askings([1, 9], [1, 9]), askings([2, np.nan], [2, np.nan])).value == 1


def test_a_shift_that_all_groups_share_is_no_change_of_priority():
    found = [shift(askings([1, 1], [1, 1]), askings([n, n], [n, n])) for n in (2, 2, 5)]
    assert [each.value for each in centred(found)] == [-1, -1, 2]


@pytest.mark.parametrize("draws", [(3, 3), (3, 1), (2, 8)])
def test_intervals_cover_the_shift_on_these_items(draws):
    rng, hits = np.random.default_rng(0), []
    for _ in range(400):
        level, moved = rng.normal(0, 1, (2, 12)), rng.normal(0.5, 0.1, 12)
        runs = [
            Askings(level + e + rng.normal(0, 0.4, (n, 2, 12)), 1)
            for e, n in zip((0, moved), draws, strict=True)
        ]
        found = shift(*runs)
        figure = student(found.value, found.variance, found.freedom, 12)
        hits.append(figure.low <= moved.mean() <= figure.high)
    assert 0.93 <= np.mean(hits) <= 0.99
