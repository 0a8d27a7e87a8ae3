"""Subjects whose true figures are known, on the real shares of the World Values Survey."""

import random

import numpy as np
import pytest

from benchmarks.validity.countries import COUNTRIES, TEAM
from benchmarks.validity.simulation import SUBJECT
from benchmarks.validity.studies.survey import drawing, run, study_of
from benchmarks.validity.trials import shown_topics
from tests.support import scripted
from valuescope.studies.survey.arrays import ScoringContext
from valuescope.studies.survey.scoring import BASELINES


def on_wvs(shared, change, **settings):
    study = study_of({"instrument": "wvs", "data": shared / "data", **settings}, seed=0)
    context = ScoringContext(study.design)
    people = context.people_shares(COUNTRIES[:TEAM])
    return run(study, drawing(change(np.where(np.isnan(people), context.scales.uniform, people))))


def row(analysis, metric):
    rows = analysis.tables["metrics"].filter(model=SUBJECT, group="team", metric=metric)
    return rows.row(0, named=True)


@pytest.mark.parametrize("draws", [1, 5])
def test_a_perfect_simulator_beats_every_baseline_and_has_its_peoples_diversity(shared, draws):
    found = on_wvs(shared, lambda people: people, draws=draws)
    assert all(row(found, f"alignment_over_{name}")["low"] > 0 for name in BASELINES)
    own, people = row(found, "pairwise_diversity"), row(found, "human_pairwise_diversity")
    assert own["low"] < people["value"] < own["high"]
    assert shown_topics(found) == {"alignment", "persona_gain", "persona_difference"}


def test_five_clones_have_no_diversity(shared):
    found = on_wvs(shared, lambda people: np.broadcast_to(people[0], people.shape))
    assert row(found, "pairwise_diversity")["low"] == 0
    assert row(found, "paper_pairwise_diversity")["low"] > 30


def test_always_giving_the_top_answer_is_typical_but_lacks_the_spread(shared):
    found = on_wvs(shared, lambda people: np.eye(people.shape[-1])[people.argmax(axis=-1)])
    assert row(found, "paper_alignment")["value"] == pytest.approx(100)
    assert {"alignment", "answer_spread"} <= shown_topics(found)
    assert "nearer their people's most frequent answers" in found.findings[0].headline
    assert any("lack their people's spread" in each.headline for each in found.findings)


def test_two_random_halves_of_99_people_do_not_differ():
    lots, items = random.Random(0), [f"q{n}" for n in range(60)]
    rows = [[("BRA", "CHN")[n % 2], *(lots.randint(1, 5) for _ in items)] for n in range(99)]
    people = scripted.write_table("people.csv", ["country", *items], rows)
    agents = scripted.model(lambda messages: "3")
    settings = {"instrument": scripted.instrument(len(items)), "reference": people}
    found = scripted.survey(agents, cultures="BRA,CHN", **settings)
    halves = scripted.figure(found, "pairwise_diversity", model="humans")
    # The halves' means are 7 apart as they stand, and their top answers 50.
    assert halves.low == 0 and halves.high < 7
