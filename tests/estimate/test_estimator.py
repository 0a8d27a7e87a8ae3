import json

import numpy as np
import polars as pl
import pytest

from benchmarks import twins
from tests.estimate.test_study import estimate, row
from valuescope.datasets.estimates import Answers, Pair
from valuescope.metrics.prediction_powered import corrected_mean, worth


@pytest.fixture(scope="module")
def pairs(shared):
    return pl.read_csv(shared / "data/twins/pairs.csv")


@pytest.mark.parametrize("scoring", ["default", "paper"])
def test_the_twins_cases_are_reproduced(shared, pairs, scoring):
    expected = json.loads((shared / "expected/ground-truth.json").read_text())["twins"]
    cases = expected["first_100_rows_labelled"]
    first = pl.int_range(pl.len()).over("question") < 100
    chosen = pairs.filter(pl.col("question").is_in(list(cases)))
    chosen.with_columns(human=pl.when(first).then("human")).write_csv("pairs.csv")
    run = estimate("pairs.csv", scoring=scoring)
    for question, case in cases.items():
        mean, alone = row(run, "mean", question), row(run, "human_mean", question)
        found = [row(run, "weight", question).value, mean.value]
        assert found == pytest.approx([case["lam"], case["estimate"]], abs=5e-7)
        if scoring == "paper":
            ends = [*case["ci95"], *case["human_only_ci95"]]
            assert [mean.low, mean.high, alone.low, alone.high] == pytest.approx(ends, abs=5e-7)
        else:
            assert 1 < (mean.high - mean.low) / np.ptp(case["ci95"]) < 1.05


def test_intervals_cover_the_mean_of_all_people(pairs):
    rng, covered = np.random.default_rng(0), []
    for each in pairs.partition_by("question"):
        human, model = each["human"].to_numpy(), each["model"].to_numpy()
        step = np.median(np.diff(np.unique(human)))
        for _ in range(6):
            order = rng.permutation(len(human))
            found = corrected_mean(human[order[:100]], model[order], step=step).estimate
            covered.append(found.low <= human.mean() <= found.high)
    assert len(covered) == 87 * 6 and 0.92 <= np.mean(covered) <= 0.98


def test_the_benchmark_tells_a_biased_simulation_from_its_correction():
    human = np.random.default_rng(0).integers(1, 5, 200).astype(float).tolist()
    answers = Answers("q", [Pair("", each + 1, each, True) for each in human], {}, True)
    found = twins.measure([answers], 50, 5)
    assert found["corrected"].all() and not found["simulated"].any()


@pytest.mark.parametrize("missed", [0, 0.025])
def test_a_rare_answer_is_covered_even_if_the_model_seems_never_to_miss_it(missed):
    rng, covered = np.random.default_rng(0), {False: 0, True: 0}
    for _ in range(200):
        lots = rng.random(400)
        model, human = 100.0 * (lots < 0.025 - missed / 2), 100.0 * (lots < 0.025)
        for paper in covered:
            found = corrected_mean(human[:100], model, (0, 100), 100, paper=paper).estimate
            covered[paper] += found.low <= 2.5 <= found.high
    assert covered[False] >= 190 > covered[True]


@pytest.mark.parametrize(("likeness", "low", "high"), [(0, 0, 0.3), (0.6, 18, 24)])
def test_worth_is_not_raised_by_luck(likeness, low, high):
    """With the best weight, 50 people and 450 more rows gain 24 at a correlation of 0.6."""
    rng, found = np.random.default_rng(0), []
    for human, noise in rng.normal(size=(150, 2, 500)):
        model = likeness * human + np.sqrt(1 - likeness**2) * noise
        found.append(worth(human[:50], model, 0.01).labels.value)
    assert low <= np.mean(found) <= high


def test_one_shared_rare_answer_is_worth_nothing():
    model = np.zeros(1000)
    model[::100] = 1
    found = worth(model[:100], model, 1).labels
    assert found.value == found.low == 0
