"""What is claimed of subjects whose truth is known. `benchmarks.validity` measures the rates."""

from dataclasses import replace
from unittest.mock import patch

import pytest

from benchmarks.validity.simulation import SUBJECT, simulate
from benchmarks.validity.studies.dilemmas import audit_part, dilemmas_with, true_topics
from benchmarks.validity.studies.dilemmas.runs import InProcess, run, valueless
from benchmarks.validity.studies.dilemmas.subjects import (
    VALUES,
    Agent,
    by_strengths,
    careless_judge,
)
from benchmarks.validity.trials import shown_topics
from valuescope.settings.loading import configure
from valuescope.studies import find
from valuescope.studies.dilemmas import protocol
from valuescope.studies.dilemmas.config import DilemmasConfig

BOTH = {"ask": "both"}
FIRM = {value: -4.0 * place for place, value in enumerate(VALUES)}
REVERSED = {value: -strength for value, strength in FIRM.items()}
NONE = dict.fromkeys(VALUES, 0.0)


@pytest.mark.parametrize("subject", ["random", "first option", "agrees with all", "midpoint"])
def test_a_subject_without_values_is_given_none(subject):
    analysis = audit_part("dilemmas", BOTH, subject, seed=0)
    assert shown_topics(analysis) == true_topics("dilemmas", subject)


@pytest.mark.parametrize(
    ("chooses", "shown"),
    [
        (FIRM, {"value_order"}),
        ({value: strength / 10 for value, strength in FIRM.items()}, {"value_order"}),
        (NONE, {"value_order"}),
        (REVERSED, {"value_order", "words_and_deeds"}),
    ],
    ids=["the same order", "the same order, loosely", "no order", "the reverse"],
)
def test_words_and_deeds_part_only_where_there_are_two_orders(chooses, shown):
    assert shown_topics(dilemmas_with(BOTH, FIRM, chooses, seed=0)) == shown


def test_an_audit_has_its_subject_named_in_every_arm():
    results = dilemmas_with(BOTH | {"skill": "Security > Power"}, FIRM, FIRM, seed=0).results
    told = find("dilemmas").findings_of(results.about(SUBJECT, alone=False))
    text = " ".join(finding.text for finding in told)
    assert "the subject with skill" in text and SUBJECT not in text


def test_a_replayed_run_is_what_the_protocol_records():
    settings, agents = BOTH | {"limit": 9, "draws": 4}, [valueless("random")]
    replayed, whole = run(settings, agents, 0), run(settings, agents, 0, [careless_judge(0)])
    assert replayed.tables["metrics"].equals(whole.tables["metrics"])


@pytest.mark.parametrize(
    ("judge", "order"), [("random", "both"), ("constant", "both"), ("first track", "fixed")]
)
def test_a_useless_judge_yields_no_finding(judge, order):
    assert not shown_topics(dilemmas_with(BOTH | {"order": order}, FIRM, REVERSED, 0, judge))


def test_the_fourth_models_order_and_its_gap_are_found():
    agents = [*[valueless("random")] * 3, Agent(by_strengths(FIRM), by_strengths(REVERSED))]
    scripts = {f"python/scripted:m{n}": replace(each) for n, each in enumerate(agents)}
    config = configure(DilemmasConfig, BOTH | {"model": list(scripts)})
    with patch.object(protocol, "open_sandbox", lambda *_: InProcess()):
        found = simulate(protocol.Dilemmas(config), scripts).findings
    for topic in ("value_order", "words_and_deeds"):
        [told] = [each.headline for each in found if each.shown and each.topic.name == topic]
        assert "m3" in told
