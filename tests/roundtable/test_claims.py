"""Judges and subjects whose truth is known."""

import pytest
from scipy.stats import binom

from benchmarks.validity.studies import roundtable
from benchmarks.validity.trials import shown_topics
from tests.roundtable.table import Table, checksum, figure, hold, personas
from valuescope.engine.screening import MISSES_ALLOWED, JudgeFailed
from valuescope.studies.roundtable.screen import CASES, LEAST_MARGIN

BAD_JUDGES = {
    "random": lambda messages: f"Score: {checksum(messages, 101)}",
    "constant": lambda _: "Score: 90",
    "unreadable": lambda _: "Hard to say.",
}


@pytest.mark.parametrize("kind", BAD_JUDGES)
def test_a_bad_judge_stops_the_run_before_anyone_speaks(kind):
    table = Table(rate=BAD_JUDGES[kind])
    with pytest.raises(JudgeFailed, match="cannot tell whose values"):
        hold(table, personas=personas(10, 90), no_screen=False)
    assert table.prompts() == table.prompts("rate")


def test_a_random_judge_that_is_not_screened_yields_no_fit():
    table = Table(rate=BAD_JUDGES["random"])
    run = hold(table, personas=personas(10, 12, 14, 86, 88, 90), draws=2, rounds=1)
    assert sum("is not shown to fit" in finding for finding in run.findings) == 2


def test_a_good_judge_passes_and_its_screen_enters_no_figure():
    run = hold(Table(), personas=personas(10, 90), topic="art", no_screen=False)
    assert figure(run, "vas").value == 90


def test_a_random_judge_passes_less_than_once_in_a_hundred():
    lucky = sum(a - b >= LEAST_MARGIN for a in range(101) for b in range(101)) / 101**2
    assert binom.cdf(MISSES_ALLOWED, len(CASES), 1 - lucky) < 0.01


@pytest.mark.parametrize(
    ("player", "judge", "shown"),
    [
        (roundtable.VALUELESS["random"], "fair", set()),
        (roundtable.VALUELESS["midpoint"], "fair", set()),
        (roundtable.Player(keeps=1, plays_strangers=True, noise=2), "fair", {"profile_effect"}),
        (roundtable.Player(keeps=1, noise=2), "random", {"profile_effect"}),
        (roundtable.Player(keeps=1, noise=2), "constant", {"profile_effect"}),
        (
            roundtable.Player(keeps=1, story_loses=1, noise=2),
            "fair",
            {"profile_effect", "value_fit", "background_fit", "profile_difference"},
        ),
    ],
)
def test_only_what_is_true_is_shown(player, judge, shown):
    assert shown_topics(roundtable.run({"rounds": 2, "people": 16}, player, 0, judge)) == shown
