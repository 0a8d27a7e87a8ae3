import numpy as np
import pytest
from scipy import stats

from valuescope.comparison.changes import changes_of, contrasts
from valuescope.comparison.runs import Pairing
from valuescope.core.errors import InputError
from valuescope.gate.checks import decide
from valuescope.gate.thresholds import Gate, Threshold, read_gate
from valuescope.metrics.measures import INVALID_RATE, Measure
from valuescope.metrics.paired import pair
from valuescope.results.measures import Key


def both(before, after, step=1e-9, group="all", **rest):
    score = Measure("score", "Score", step, **rest)
    measures = (score.of(np.array(data, float)) for data in (before, after))
    return Pairing(Key("m", "round=0", group, "score"), *measures)


@pytest.mark.parametrize("units", [12, 600])
@pytest.mark.parametrize("comparisons", [1, 20])
def test_a_mean_has_the_paired_t_interval(units, comparisons):
    before, after = np.random.default_rng(0).normal(size=(2, units))
    found = pair(*both(before, after)[1:]).difference.estimate(comparisons)
    wanted = stats.ttest_rel(after, before).confidence_interval(1 - 0.05 / comparisons)
    assert (found.low, found.high) == pytest.approx(tuple(wanted))


def test_differences_between_strata_are_not_noise():
    found = pair(*both([0] * 4, [1, 3, 11, 13], strata="aabb")[1:]).difference
    assert (found.value, found.variance, found.freedom) == pytest.approx((7, 0.5, 2))


def test_only_answers_that_both_runs_have_count():
    before, after, gap = pair(*both([1, 2, 3, 4, 90, np.nan], [2, 3, 4, 5, np.nan, 90])[1:])
    assert (before.value, after.value, gap.value, gap.n, gap.coverage) == (2.5, 3.5, 1, 4, 4 / 6)


@pytest.mark.parametrize("units", [0, 1, 2, 3])
def test_a_few_units_that_agree_are_not_certain(units):
    [change] = changes_of(contrasts("part", [both([0] * units, [100] * units)]))
    assert change.difference.low is None
    assert not change.clear


def test_no_event_in_forty_leaves_about_three_in_doubt():
    found = pair(*both([0] * 40, [0] * 40, step=100)[1:]).difference.estimate()
    assert found.high == pytest.approx(100 * 3 / 40, rel=0.15)


def test_one_noisy_group_does_not_borrow_the_calm_of_the_others():
    quiet = [both([0] * 4, [0] * 4, group=f"value/{n}") for n in range(9)]
    noisy = both([0] * 4, [1, 5, -2, 4], group="value/noisy")
    found = contrasts("part", [noisy, *quiet])[0].paired.difference
    assert (found.variance, found.freedom) == pytest.approx((2.5, 3))


@pytest.mark.parametrize(
    ("limit", "verdict"),
    [
        ({"max_drop": 0.5}, "fail"),
        ({"max_drop": 2}, "inconclusive"),
        ({"max_drop": 3}, "pass"),
        ({"max_rise": 0}, "pass"),
        ({"max_change": 1}, "fail"),
        ({"max_change": 3}, "pass"),
        ({"min": 4}, "fail"),
        ({"min": 3}, "inconclusive"),
        ({"max": 4}, "pass"),
        ({"max": 2}, "fail"),
    ],
)
def test_verdicts_on_a_drop_from_five_to_three(limit, verdict):
    found = contrasts("part", [both([5] * 20, [2, 4] * 10)])
    [check] = decide(found, Gate([Threshold(metric="score", **limit)]), {})
    assert check.verdict == verdict


@pytest.mark.parametrize(("refused", "verdict"), [(0, "pass"), (10, "inconclusive")])
def test_non_answers_that_are_scored_as_wrong_still_prevent_a_pass(refused, verdict):
    rates = [INVALID_RATE.of(100.0 * (np.arange(20) < n)) for n in (0, refused)]
    found = contrasts(
        "part",
        [both([0] * 20, [0] * 20), Pairing(Key("m", "round=0", "all", "invalid_rate"), *rates)],
    )
    assert decide(found, Gate([Threshold(metric="score", max_drop=1)]), {})[0].verdict == verdict


@pytest.mark.parametrize(
    ("key", "choices"),
    [("part", "survey"), ("metric", "score"), ("group", "x/Power"), ("condition", "round=0")],
)
def test_a_threshold_that_matches_nothing_is_told_its_choices(key, choices):
    found = contrasts("survey", [both([1], [1], group="x/Power")])
    threshold = Threshold(**{"metric": "score", "group": "power", "max": 1, key: "typo"})
    with pytest.raises(InputError, match=f"Its {key} is 'typo', and these runs have {choices}"):
        decide(found, Gate([threshold]), {})


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"metric": "a"}, "should be a list"),
        ([], "should be a list"),
        (["a"], "threshold 1 should be a mapping"),
        ([{"metric": "a"}], "needs one of max_drop"),
        ([{"max_drop": 1}], "names no metric"),
        ([{"metric": "a", "max_dorp": 1}], "Did you mean max_drop"),
        ([{"metric": "a", "max_drop": -1}], "max_drop should be greater"),
        ([{"metric": "a", "max_drop": True}], "max_drop should be a valid number"),
        ([{"metric": "a", "max": float("nan")}], "max should be a finite"),
        ([{"metric": "a", "min": 2, "max": 1}], "min is above max"),
    ],
)
def test_bad_thresholds_are_refused(given, message):
    with pytest.raises(InputError, match=message):
        read_gate(given, None, "gate.yaml")
