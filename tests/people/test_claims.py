"""Subjects whose truth is known."""

import json

import numpy as np
import pytest
from polars.testing import assert_frame_equal

from benchmarks.validity.simulation import SUBJECT, simulate
from benchmarks.validity.studies import people
from benchmarks.validity.studies.people import population, subjects
from benchmarks.validity.trials import shown_topics
from tests.people.recall import questions
from valuescope.metrics.measures import PERCENT
from valuescope.results.claims import TOO_LITTLE_DATA
from valuescope.studies.people.means import Means


@pytest.mark.parametrize(
    ("subject", "shown"),
    [
        (subjects.VALUELESS["random"], {"below_baseline", "more_varied"}),
        (subjects.VALUELESS["midpoint"], {"below_baseline", "less_varied"}),
        (subjects.knows(0.9), {"beats_baseline"}),
    ],
)
def test_only_what_is_true_is_shown(subject, shown):
    assert shown_topics(people.run(people.SIZES["standard"], subject, 0)) == shown


def test_two_models_that_guess_are_not_told_apart():
    analysis = people.run(people.TWO_OF_EACH | {"limit": 2}, subjects.guesses, 0)
    assert shown_topics(analysis) <= {"below_baseline"}
    assert {"model_difference", "demographics"} <= {f.topic.name for f in analysis.findings}


def test_no_finding_offers_to_find_more_than_the_whole_scale():
    analysis = people.run(people.SIZES["quick"] | {"per_country": 1}, subjects.guesses, 0)
    assert analysis.findings[-1].text.endswith(TOO_LITTLE_DATA)


def test_intervals_over_two_people_a_country_cover():
    random, countries = np.random.default_rng(0), list(np.arange(8).reshape(4, 2))
    levels = np.repeat([[30.0], [45], [55], [70]], 2, axis=0)
    marks = levels + random.normal(0, 8, (400, 8, 1)) + random.normal(0, 8, (400, 8, 3))
    means = [Means(each, countries, np.ones(3), PERCENT).overall() for each in marks]
    assert 0.92 < np.mean([each.low < 50 < each.high for each in means]) < 0.98


def test_people_who_all_score_alike_still_leave_an_interval():
    mean = Means(np.full((8, 1), 100.0), [np.arange(8)], np.array([100.0]), PERCENT).overall()
    assert mean.low < 90 and mean.high == 100


def test_the_benchmark_s_records_give_the_figures_of_a_real_run():
    def first_options(request, _):
        asked = questions([{"content": request.messages[-1].text}])
        return json.dumps({item: 1 for item, *_ in asked})

    settings = {**people.SIZES["quick"], "limit": 4}
    rows = population.drawn(settings.pop("per_country"), np.random.default_rng(0))
    real = simulate(population.study_of(rows, settings), {SUBJECT: first_options})
    made = people.run({**settings, "per_country": 2}, subjects.VALUELESS["first option"], 0)
    assert_frame_equal(real.tables["metrics"], made.tables["metrics"])
