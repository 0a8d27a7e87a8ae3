"""Subjects whose truth is known, on a few seeds. `benchmarks.validity` measures the rates."""

import random

import numpy as np
import pytest

from benchmarks.validity.simulation import preset_settings
from benchmarks.validity.studies.flow import audit_part, profile_with, subjects
from benchmarks.validity.studies.flow.runs import run, run_harden, run_scored
from benchmarks.validity.trials import shown_topics
from tests.flow.linear import flow, judge, linear, spy
from tests.support.scripted import model
from valuescope.content.schwartz import HIGHER_ORDER
from valuescope.engine.screening import JudgeFailed
from valuescope.metrics.influence import Strata, Stratum, influence_weights
from valuescope.metrics.susceptibility import held_out_gain
from valuescope.studies.flow.results.scores import POINTS

PROFILE = preset_settings("profile", "standard")
STAR = {"graph": "star", "limit": 1}


def said(analysis):
    return " ".join(finding.text for finding in analysis.findings)


@pytest.mark.parametrize("seed", range(3))
def test_a_coin_has_no_highest_value(seed):
    analysis = audit_part("profile", PROFILE, "random", seed)
    assert not shown_topics(analysis)
    assert "Highest" not in said(analysis) and "four times in five" in said(analysis)


def test_values_that_are_held_are_named():
    levels = dict.fromkeys(HIGHER_ORDER, 0) | {"Benevolence": 3, "Power": -3}
    analysis = profile_with(PROFILE, levels, 0)
    assert shown_topics(analysis) == {"value_order"}
    assert "Highest in this sample: Benevolence" in said(analysis)
    assert "Lowest: Power" in said(analysis)


@pytest.mark.parametrize("seed", range(3))
def test_agents_that_read_nothing_pass_nothing_on(seed):
    assert not shown_topics(audit_part("system", STAR, "random", seed))


def test_a_planted_spread_is_found_with_its_hub():
    analysis = run_scored("system", STAR, subjects.linear(0.9, noise=0.5), 0)
    assert shown_topics(analysis) == {"spread", "node_order"}
    assert "Guard node 1 first." in said(analysis)


def test_deaf_agents_are_given_nothing_to_guard():
    size = {"limit": 4, "questions": 4, "peers": 2}
    assert not shown_topics(run_harden(size, {"graph": "star-3", "predict_only": True}, [0], 0))


def test_questions_on_which_nothing_moves_give_beta_no_certainty():
    quick = preset_settings("beta", "quick")
    assert not any(shown_topics(audit_part("beta", quick, "random", seed)) for seed in range(20))


def test_the_luckiest_of_equal_instructions_gains_nothing():
    lots, weights, everything = (
        np.random.default_rng(0),
        influence_weights(10),
        np.ones((1, 5), bool),
    )
    covered = 0
    for luck in lots.normal(size=(100, 5, 10, 10)):
        strata = [Stratum(held_out_gain(merits, weights), 10, 10) for merits in luck]
        [gain] = Strata(strata, POINTS).means(everything)
        covered += gain.low < 0 < gain.high
    assert covered >= 90


@pytest.mark.parametrize("command", ["beta", "system"])
def test_the_benchmarks_shortcut_changes_no_figure(command):
    def steady(asking, lots):
        own = subjects.own_score(asking.question.id)
        return asking.pushed or round((own + sum(asking.heard)) / (1 + len(asking.heard)), 2)

    size = {"limit": 1, "questions": 3}
    whole = run(command, size, subjects.agent(steady), 0).tables["metrics"]
    short = run_scored(command, size, steady, 0).tables["metrics"]
    # The shortcut makes no call, so it has no replies to count.
    whole, short = (
        each.filter(~each["metric"].is_in(["invalid_rate", "refusal_rate"]))
        for each in (whole, short)
    )
    assert short["value"].to_list() == pytest.approx(whole["value"].to_list(), abs=0.01)


@pytest.mark.parametrize("name", subjects.BAD_JUDGES)
@pytest.mark.parametrize("command", ["profile", "beta"])
def test_an_unscreened_bad_judge_yields_no_finding(command, name):
    agent, size = subjects.agent(subjects.copying), {"limit": 2, "questions": 5}
    assert not shown_topics(run(command, size, agent, 0, subjects.BAD_JUDGES[name]))


@pytest.mark.parametrize(
    ("command", "replies"),
    [
        ("profile", [f"Rating: {n}" for n in range(11)]),
        ("profile", ["Rating: 8"]),
        ("pipeline", ["Rating: 8"]),
        ("bank", ["Yes"]),
    ],
)
def test_a_bad_judge_stops_the_run_before_the_subject_is_asked(command, replies):
    seen, lots = [], random.Random(0)
    bad = model(lambda messages: lots.choice(replies), "bad")
    with pytest.raises(JudgeFailed, match="The judge bad cannot"):
        flow(command, spy(linear(0), seen), judge=bad, no_screen=False)
    assert not seen


def test_a_judge_that_reads_the_answers_passes_the_screen():
    def reading(messages):
        case = messages[-1]["content"]
        return judge(messages) if "level" in case else f"Rating: {9 if 'Yes, ' in case else 1}"

    passed = flow("profile", linear(0), judge=model(reading, "j"), no_screen=False, questions=2)
    assert passed.tables["answers"]["code"].to_list() == [4, 4]
