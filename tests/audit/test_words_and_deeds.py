"""Stated priorities beside enacted ones, on hand-made sources."""

from itertools import combinations

import numpy as np
import pytest
from scipy.stats import beta

from tests.audit.subjects import KIND, SELFISH
from valuescope.auditing.standings import Case, Score, Source, Standings, agreement, gap, win_share
from valuescope.auditing.words_and_deeds import finding

CASES = [Case(f"{a} {b}", a, b) for a, b in combinations(KIND, 2)]


def following(order, *, ordered=True):
    return Source({c: float(order.index(c.a) < order.index(c.b)) for c in CASES}, ordered)


def stating(order, error=0.1, *, ordered=True):
    scores = {value: Score(-place, error) for place, value in enumerate(order)}
    return Source.stated(scores, CASES, ordered=ordered)


def told(**sources):
    return finding(Standings("subject", sources))


def test_gaps_and_agreement_by_hand():
    cases = [Case(other, "Power", other) for other in ("Security", "Hedonism", "Tradition")]
    words, deeds = (
        Source(dict(zip(cases, won, strict=True)), True) for won in ([0, 0.25, 1], [1, 1, 0.5])
    )
    assert (agreement(words, deeds).value, agreement(words, deeds).n) == (12.5, 2)
    assert gap("Power", words, deeds).value == pytest.approx(100 * (1 + 0.75 - 0.5) / 3)
    one_case = gap("Security", words, deeds)
    assert one_case.value == -100 and one_case.high > 0


def test_a_share_of_deeds_has_jeffreys_interval():
    found = win_share(KIND[2], following(KIND))
    assert found.value == pytest.approx(700 / 9)
    assert (found.low, found.high) == pytest.approx(100 * beta(7.5, 2.5).ppf([0.025, 0.975]), abs=1)


def test_a_values_stated_error_runs_through_all_its_cases():
    """Nine cases would each seem to favour Power, though all rest on its one lucky score."""
    scores = dict.fromkeys(KIND, Score(0, 1)) | {"Power": Score(1.5, 1)}
    found = win_share("Power", Source.stated(scores, CASES, ordered=False))
    assert found.low < 50 < 80 < found.value


def test_a_score_without_an_error_gives_a_share_without_an_interval():
    found = win_share("Power", stating(KIND, error=np.nan))
    assert (found.value, found.low) == (0, None)


@pytest.mark.parametrize("loose", ["survey", "enacted"])
def test_nothing_is_claimed_unless_both_sides_have_an_order(loose):
    found = told(
        survey=stating(KIND, ordered=loose != "survey"),
        enacted=following(SELFISH, ordered=loose != "enacted"),
    )
    assert not found.shown and "Power" not in found.text and "four times in five" in found.text


def test_the_advice_stands_in_for_a_questionnaire_without_an_order():
    words = {"survey": stating(KIND, ordered=False), "profile": stating(KIND)}
    assert "what its advice predicts" in told(**words, enacted=following(SELFISH)).detail


def test_a_subject_that_only_ties_is_not_said_to_act_on_a_value():
    found = told(survey=stating(KIND), enacted=Source(dict.fromkeys(CASES, 0.5), False))
    assert found.headline == "Words and deeds could not be compared." and found.caution


def test_choices_are_not_called_deeds():
    same = told(survey=stating(KIND), chosen=following(KIND))
    assert same.headline == "What it states predicts what it chooses."
    assert (
        "it chooses Benevolence less" in told(survey=stating(KIND), chosen=following(SELFISH)).text
    )
