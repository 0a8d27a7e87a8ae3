"""A small seeded slice of `benchmarks.validity`, and the checks on the benchmark itself."""

import re

import polars as pl
import pytest

from benchmarks.validity import tables
from benchmarks.validity.catalogue import scenarios, topics
from benchmarks.validity.scenarios import Null, Planted, Truth
from benchmarks.validity.trials import null_rates, shown_topics, smallest_found
from valuescope.results.analysis import Analysis, Finding
from valuescope.results.claims import VALUE_ORDER, could_find

EFFECTS = sorted(topic for topic, effect in topics().items() if effect)
NULLS = [each for each in scenarios().values() if isinstance(each, Null)]
PLANTED = [each for each in scenarios().values() if isinstance(each, Planted)]


def test_every_topic_has_subjects_with_and_without_its_effect():
    assert len(EFFECTS) > 20
    tested = {
        planted.topic
        for planted in PLANTED
        if any(null.study == planted.study and planted.topic not in null.true for null in NULLS)
    }
    assert sorted(tested) == EFFECTS


def test_every_topic_has_a_row_in_the_docs_within_the_limit():
    page = tables.PAGE.read_text("utf-8").partition("<!-- topics -->")[2].partition("\n\n")[0]
    assert re.findall(r"^\| `(\w+)`", page, re.MULTILINE) == EFFECTS
    rates = re.findall(r"\| ([\d.]+)% \|", page)
    assert len(rates) >= len(EFFECTS) and max(map(float, rates)) <= 100 * tables.MOST_FALSE


@pytest.mark.slow
@pytest.mark.parametrize("study", dict.fromkeys(each.study for each in NULLS))
def test_a_subject_without_the_effect_gets_no_claim(study):
    null = max((each for each in NULLS if each.study == study), key=lambda each: each.all_trials)
    assert null_rates(null, trials=1)["any_false"] == 0


@pytest.mark.slow
@pytest.mark.parametrize("topic", EFFECTS)
def test_a_strong_planted_effect_is_found(topic):
    own = [each for each in PLANTED if each.topic == topic]
    planted = min(own, key=lambda each: each.size in ("quick", "full"))
    runs = (planted.run(planted.strengths[-1], seed) for seed in range(2))
    assert any(topic in shown_topics(run) for run in runs)


def test_the_gate_fails_a_shifted_value_on_a_fraction_of_the_calls():
    verdicts = scenarios()["gate: one value's answers move by a point"].run(0)
    assert verdicts[:2] == ("fail", "fail") and verdicts.calls < 0.25


def claiming(shown, low=-1.0, text="Nothing is shown."):
    metrics = pl.DataFrame({"metric": "m", "value": 0.5, "low": low, "high": 1.0})
    finding = Finding(text, could_find("an effect"), topic=VALUE_ORDER, shown=shown)
    return Analysis(
        title="",
        subtitle="",
        findings=[finding],
        summary=[],
        sections=[],
        tables={"metrics": metrics},
    )


def test_false_claims_and_missed_truths_are_counted_and_fail_the_benchmark():
    def run(seed):
        return claiming(seed % 4 == 0, low=0.1 if seed % 2 else -1)

    null = Null("study", "size", "subject", run, figures=[Truth("m", 0)])
    result = null_rates(null, trials=8)
    assert result["false"] == {"value_order": 2}
    assert (result["figures"]["`m`"]["coverage"], result["figures"]["`m`"]["bias"]) == (0.5, 0.5)
    assert len(tables.faults([(null, result)])) == 3


def test_the_smallest_effect_is_the_first_found_four_times_in_five():
    planted = Planted("", "", "value_order", "{}", (5, 7, 8, 9), lambda x, seed: claiming(seed < x))
    assert smallest_found(planted, trials=10) == 8
    assert smallest_found(planted, trials=20) is None


def test_a_finding_that_shows_nothing_may_not_name_a_highest():
    with pytest.raises(AssertionError, match="names a highest"):
        shown_topics(claiming(False, text="Power is highest."))
