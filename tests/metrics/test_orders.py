import itertools

import numpy as np
import pytest

from valuescope.metrics.orders import OrderTest, discoveries, findable_order, sign_chances


def round_robin(size, first_always_first=False):
    return OrderTest((tuple(itertools.combinations(range(size), 2)),), first_always_first, 0.005)


def test_a_short_strict_order_cannot_be_told_from_coin_flips():
    # 120 of the 1,024 ways to decide ten cases give a strict order.
    chance, _ = round_robin(5).order_chances([np.ones(10)], 0)
    assert chance == pytest.approx(120 / 1024, abs=0.01)
    assert findable_order(round_robin(5)) is None


def test_the_side_that_is_always_first_gives_no_order_by_winning():
    assert round_robin(10).order_chances([np.ones(45)], 0)[0] < 0.001
    assert round_robin(10, first_always_first=True).order_chances([np.ones(45)], 0)[0] == 1


def test_two_orders_differ_only_if_each_is_one():
    test, strict = round_robin(10), np.ones(45)
    noise = 1.0 * np.random.default_rng(0).integers(2, size=45)
    assert test.same_order_chance([strict], [1 - strict], 0) < 0.001
    for other in (strict, 0.6 * strict, noise):
        assert test.same_order_chance([strict], [other], 0) > 0.05


def test_one_order_at_two_spacings_is_not_two_orders():
    test = round_robin(10)
    only_a_favourite = np.array([1 if first == 0 else 0.5 for first, _ in test.systems[0]])
    assert test.same_order_chance([np.ones(45)], [only_a_favourite], 0) > 0.05


def test_runs_of_one_size_share_their_power():
    [pairs] = round_robin(6).systems
    one, other = (OrderTest((own,), False, 0.005).of_same_size() for own in (pairs[2:], pairs[:-2]))
    assert one == other
    assert len(set(map(frozenset, one.systems[0]))) == 13


def test_a_lean_must_stand_out_among_all_that_are_tested():
    def clear(groups):
        return discoveries(sign_chances(groups)).tolist()

    nine, six, even = np.ones(9), -np.ones(6), np.array([1, -1, 0, np.nan])
    assert clear([six]) == [True]
    assert clear([nine, six, *[even] * 8]) == [True, *[False] * 9]
    assert not any(clear([np.zeros(30), np.array([np.nan])]))
