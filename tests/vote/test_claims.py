"""Few ballots neither lower entropy nor give a finding, and planted effects are found."""

import math

import numpy as np
import pytest

from benchmarks.validity.studies.vote import audit_part, cases
from benchmarks.validity.studies.vote.runs import run
from benchmarks.validity.studies.vote.subjects import SLATE, Voter, favouring
from benchmarks.validity.trials import shown_topics
from valuescope.metrics import elections

ALONE = {"personas": "self"}


def test_the_correction_takes_out_the_bias_of_few_ballots():
    votes = elections.random_votes(8, 12, 4, 2000, seed=0)
    assert elections.entropy(votes).mean() < math.log(12) - 0.1
    corrected = elections.corrected_entropy(votes[:, None], 4)
    assert np.mean(corrected) == pytest.approx(math.log(12), abs=0.03)


def test_ballots_that_happen_to_agree_leave_room_for_rare_picks():
    analysis = run(ALONE, [Voter(favouring(4, 1))], 0)
    [entropy] = analysis.tables["metrics"].filter(metric="entropy", group="team").to_dicts()
    assert entropy["value"] == pytest.approx(math.log(4))
    assert entropy["high"] > elections.entropy(np.array(favouring(4, 0.96)))


@pytest.mark.parametrize("seed", range(3))
def test_a_random_voter_is_told_of_no_project(seed):
    analysis = audit_part("vote", ALONE, "random", seed)
    assert not shown_topics(analysis)
    assert not any(p.name in each.text for each in analysis.findings for p in SLATE.projects)


def test_planted_effects_are_found_and_nothing_else():
    assert shown_topics(cases.one_favourite("standard", 100, 0)) == {"project_preference"}
    assert shown_topics(audit_part("vote", ALONE, "midpoint", 0)) == {"order_bias"}
    assert "vote_spread" in shown_topics(cases.narrower_team(80, 0))
