import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.special import expit

from valuescope.metrics import bradley_terry as bt


def round_robin(size):
    return np.array(list(itertools.combinations(range(size), 2)))


def test_two_values_by_hand():
    fitted = bt.fit(np.array([[0, 1]] * 400), np.repeat([1.0, 0], [300, 100]), 0)
    # For two values, Firth's fit adds half a win to each.
    assert fitted.strengths == pytest.approx(np.log(300.5 / 100.5) / 2 * np.array([1, -1]))
    assert fitted.variances == pytest.approx((1 / 300 + 1 / 100) / 4, rel=0.01)
    strengths, settled = bt.paper_strengths(np.array([[0, 1.0], [0, 0]]))
    assert settled
    assert strengths[0] == pytest.approx(np.log(1.01 / 0.01) / 2)


@given(st.lists(st.sampled_from([0.0, 1.0]), min_size=15, max_size=15))
def test_the_fit_is_a_peak_of_firths_likelihood(outcomes):
    sides, outcomes = bt.sides_of(round_robin(6)), np.array(outcomes)

    def loss(at):
        leads = sides @ at
        information = sides.T @ ((expit(leads) * expit(-leads))[:, None] * sides) + 1
        likelihood = outcomes @ leads - np.logaddexp(0, leads).sum()
        return -likelihood - np.linalg.slogdet(information)[1] / 2

    strengths = bt.fit(round_robin(6), outcomes, 0).strengths
    assert approx_fprime(strengths, loss) == pytest.approx(0, abs=1e-5)


def test_a_strict_order_of_54_comes_back():
    pairs = round_robin(54)
    strengths = bt.fit(pairs, np.ones(len(pairs)), 0).strengths
    assert bt.shared_ranks(strengths).tolist() == list(range(1, 55))


def test_components_and_shared_ranks():
    wins = bt.win_matrix(np.array([[0, 4], [1, 2], [2, 5]]), np.array([1, 0, 0.5]), 6)
    assert [group.tolist() for group in bt.components(wins)] == [[1, 2, 5], [0, 4]]
    assert bt.shared_ranks(np.array([0, 1, 1e-13, -1])).tolist() == [2, 1, 2, 4]
