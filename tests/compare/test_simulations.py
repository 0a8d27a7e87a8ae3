"""Small versions of `benchmarks/intervals.py`. Their bands allow for the few trials."""

import numpy as np
import pytest

from tests.compare.simulations import KINDS, gate_trial, paired_coverage


def test_a_noisy_subject_against_itself_seldom_fails_the_strictest_gate():
    rng = np.random.default_rng(0)
    verdicts, clear = zip(*(gate_trial(rng) for _ in range(100)), strict=True)
    assert verdicts.count("fail") <= 5
    assert sum(clear) <= 5


@pytest.mark.parametrize(
    ("name", "effect"), [("value priority", -3), ("accuracy", -3), ("vote share", -0.8)]
)
def test_a_regression_planted_among_unchanged_figures_is_caught(name, effect):
    rng = np.random.default_rng(0)
    verdicts = [gate_trial(rng, {name: effect})[0] for _ in range(10)]
    assert verdicts.count("fail") >= 7
    assert "pass" not in verdicts


def test_intervals_cover_the_true_difference():
    found = {name: paired_coverage(name, 100) for name in KINDS}
    assert 0.92 <= np.mean(list(found.values())) <= 0.98
    assert min(found.values()) >= 0.85, found
