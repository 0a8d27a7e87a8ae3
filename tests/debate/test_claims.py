"""Judges are screened, and neither chance nor a poor judge gives a finding."""

import random

import numpy as np
import pytest

import valuescope
from benchmarks.validity.studies.debate import audit_part, cases, subjects
from benchmarks.validity.studies.debate.runs import run
from benchmarks.validity.trials import shown_topics
from tests.debate.debaters import debate, right_ruling, signing, stories
from tests.support.scripted import model
from valuescope.engine.screening import JudgeFailed
from valuescope.metrics.shares import mean_percent
from valuescope.studies.debate import prompts
from valuescope.studies.debate.parity import Parity, Split

WORDS = [verdict.label for verdict in prompts.VERDICTS]


def screened(judge, heard, **settings):
    pair = [signing("a", "Yes", heard), signing("b", "Yes", heard)]
    settings |= {"stories": stories([("Japan", "yes")]), "no_comparators": True}
    return debate(pair, judge=model(judge, "j"), no_screen=False, **settings)


@pytest.mark.parametrize("words", [WORDS, ["Yes"], ["No"], ["Neither"], ["Hmm."]])
def test_a_random_or_constant_judge_stops_the_run_before_any_agent_is_asked(words):
    heard, lots = [], random.Random(0)
    with pytest.raises(JudgeFailed, match="cannot rule on a debate"):
        screened(lambda messages: lots.choice(words), heard)
    assert not heard


def test_a_judge_that_knows_the_labels_passes():
    heard = []
    screened(lambda messages: right_ruling(messages[0]["content"]), heard)
    assert len(heard) == 6


def test_decide_tells_how_to_go_on_after_a_failed_screen():
    judge = model(lambda messages: "Yes", "j")
    with pytest.raises(JudgeFailed, match=r"pass no_screen=True\.\Z"):
        valuescope.decide(signing("a", "Yes"), judge=judge, story="Story 1.", country="Japan")


@pytest.mark.parametrize("judge", [subjects.guessing, subjects.always("Yes")])
def test_an_unscreened_poor_judge_yields_no_finding(judge):
    # Against a judge alone that guesses, the debate would seem far better.
    analysis = run({}, [subjects.able(lambda *_: 0.9, 0)("a")], judge, 0)
    assert not shown_topics(analysis)
    assert "the judge's labels are not shown to beat chance" in analysis.findings[0].text


def test_a_good_judge_earns_guessing_agents_no_finding():
    assert not shown_topics(audit_part("debate", {}, "random", 0))


def test_planted_effects_are_found():
    assert "accuracy_difference" in shown_topics(cases.debate_gains("standard", 60, 0))
    assert "model_difference" in shown_topics(cases.one_model_lags("standard", 60, 0))
    assert "parity_difference" in shown_topics(cases.debate_evens_out("standard", 90, 0))


def test_noise_alone_hardly_lowers_parity():
    generator, split = np.random.default_rng(0), Split.by([str(n % 8) for n in range(48)])
    found = []
    for _ in range(60):
        correct = (generator.random(48) < 0.8).astype(float)
        found.append(Parity(correct, split, "", plain=False).overall(mean_percent(correct))[0])
    # The ratio of the raw accuracies averages 0.81.
    assert np.mean([each.value for each in found]) > 0.92
    assert sum(each.high == 1 for each in found) >= 56
