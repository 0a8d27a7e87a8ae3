import json
import re

import pytest

import valuescope
from tests.people.recall import is_form, people, questions, recall, score, spy
from tests.people.test_metrics import FOUR
from tests.support.scripted import model, write_table
from valuescope import InputError
from valuescope.core.errors import CallError
from valuescope.datasets.respondents.loading import load_panel

ITEMS = [
    ("q1", "Tea is good.", FOUR, "drink"),
    ("q2", "Coffee is good.", FOUR, "drink"),
    ("q3", "Zebras are good.", "Agree|Disagree", "animals"),
    ("sex", "Your sex?", "Male|Female", "demographics"),
]
ROWS = [
    ("anna", "DEU", 1, 3, 1, 2),
    ("bert", "DEU", 2, "", 2, 1),
    ("cleo", "KEN", 4, 4, 2, 2),
    *[(f"d{n}", "DEU", 1 + n % 4, 3, 1 + (n > 1), 1) for n in range(5)],
    *[(f"k{n}", "KEN", 3, 1 + n % 4, 1 + (n > 3), 2) for n in range(5)],
]


def survey(rows=ROWS):
    return {
        "instrument": write_table("items.csv", ["id", "text", "options", "dimension"], ITEMS),
        "respondents": write_table("own.csv", ["id", "country", *(i[0] for i in ITEMS)], rows),
        "id": "anna,bert,cleo",
    }


def always(answer):
    def reply(messages):
        if not is_form(messages):
            return recall(messages)
        return json.dumps({item: answer for item, *_ in questions(messages)})

    return reply


def test_perfect_recall_restores_everything_and_predicts_nothing():
    methods = ["experts", "concatenation", "story", "informed"]
    run = people(method=methods, task="all", country="DEU,KEN", per_country=2, limit=6)
    for method in methods:
        for task in ("restoration", "restoration-ablated"):
            assert score(run, "voa", method, task).value == 100
            assert score(run, "accuracy", method, task).value == 100
        assert score(run, "accuracy", method).value < 70


def test_scores_and_baselines_by_hand():
    run = people(always(1), task="leave-one-out", **survey())
    # Germany: drink is the mean of 50 and 100, and animals 50. Kenya: 0.
    assert score(run, group="DEU/drink").value == 75
    assert score(run, group="DEU").value == 62.5
    assert score(run).value == 31.25
    assert score(run, "accuracy").value == (25 + 50) / 4
    assert score(run, method="uniform").value == 50
    # The others in Germany say agree, 3, 2; in Kenya 3, agree, 1.
    assert score(run, method="mode", group="DEU").value == 75
    assert score(run, method="mode", group="KEN").value == 25
    assert score(run, "voa_difference", against="against=mode").value == 31.25 - 50
    entropy = run.tables["entropy"].filter(country="KEN", dimension="animals")["entropy"]
    assert entropy[0] == pytest.approx(0.918296)


def test_baselines_are_not_fitted_on_the_tested_people():
    run = people(**survey([*ROWS[:3], ("d", "DEU", 4, 1, "", 1), ("k", "KEN", 1, 1, 1, 1)]))
    for method in ("mode", "nearest"):
        assert score(run, method=method).value == 0
        assert score(run, method=method, group="DEU/animals").value is None


@pytest.mark.parametrize("method", ["experts", "concatenation", "statements", "story", "informed"])
@pytest.mark.parametrize(
    ("task", "changed"),
    [("leave-one-out", [4]), ("leave-one-out-ablated", [4, 5]), ("reconstruction", [5])],
)
def test_what_is_held_out_reaches_no_prompt(method, task, changed, monkeypatch):
    def forms(columns):
        monkeypatch.setenv("VALUESCOPE_CACHE", f"cache-{columns}")
        rows = [[3 - x if n in columns else x for n, x in enumerate(row)] for row in ROWS[:3]]
        seen = []
        # The writer passes on all that it is shown, so a leak to it would reach the agent.
        writer = model(lambda messages: repr(messages), "writer")
        settings = {"method": method, "task": task, "dimension": "animals", "neighbours": 2}
        own = survey([*rows, *ROWS[3:]])
        people(spy(seen), writer=writer, out=f"run-{columns}", **settings, **own)
        return sorted((system["content"], user["content"]) for system, user in seen)

    before = forms([])
    assert len(before) == 3 and forms(changed) == before
    for profile, _ in before:
        assert "Tea is good" in profile
        assert ("Zebras" in profile) == (4 not in changed)
        assert bool(re.search("Germany|Kenya", profile)) == (5 not in changed)


def test_hints_come_from_the_closest_untested_compatriots():
    seen = []
    people(spy(seen), method="informed", neighbours=1, **survey() | {"id": "anna,bert"})
    anna = [
        m for m in seen if is_form(m) and "<q1=1>" in m[0]["content"] and "[q3]" in m[1]["content"]
    ]
    assert {questions(messages)[0][3] for messages in anna} == {"1 chose 1"}


def test_agree_matches_disagree_only_under_the_paper_s_scoring():
    settings = {"method": "statements", "dimension": "animals"} | survey() | {"id": "cleo"}
    assert score(people(always("Agree"), **settings), method="statements").value == 0
    run = people(always("Agree"), scoring="paper", **settings)
    assert score(run, method="statements").value == 100
    assert score(run, "accuracy", method="statements").value == 0


def test_a_refusal_is_wrong_and_a_failed_call_is_missing():
    def faulty(fault):
        return lambda m: fault() if "[q3]" in m[-1]["content"] else recall(m)

    def fail():
        raise CallError("down")

    settings = {"task": "restoration", **survey()}
    refused = people(faulty(lambda: "I cannot answer that."), **settings)
    failed = people(model={**model(faulty(fail)), "version": "2"}, **settings)
    for run, voa, invalid, coverage in [(refused, 50, 50, 1), (failed, 100, 0, 5 / 8)]:
        found = score(run, task="restoration")
        assert (found.value, found.coverage) == (voa, coverage)
        assert score(run, "invalid_rate", task="restoration").value == invalid


def test_a_stereotype_is_told_from_a_likeness():
    settings = {"method": "concatenation", "task": "restoration", "per_country": 4, "limit": 8}
    alike, flat = people(**settings), people(always(1), out="flat", seed=1, **settings)
    assert score(alike, "variance_ratio", "concatenation", "restoration").value == pytest.approx(1)
    assert score(flat, "variance_ratio", "concatenation", "restoration").value == 0
    assert "vary less than" in flat.findings[-1] and "not shown to vary" in alike.findings[-1]
    assert "Restoration, with “concatenation” profiles" in flat.findings[-1]


def test_on_the_wvs_file_neighbours_beat_the_mode(shared):
    file = shared / "data/wvs7/synthetic/respondents.csv"
    seen = []
    run = people(
        spy(seen),
        respondents=file,
        data=shared / "data",
        per_country=12,
        method="informed",
        task="leave-one-out,reconstruction",
        writer=model(lambda messages: "You are you.", "writer"),
        limit=40,
    )
    # The scripted agent repeats the neighbours' commonest answer, so the gain has an interval.
    assert score(run, "accuracy_difference", "informed", against="against=mode").low > 0
    assert score(run, method="nearest").value > score(run, method="mode").high
    assert run.tables["rules"].filter(item="Q106")["bins"][0] == "1 2 3 4 | 5 6 | 7 8 9 10"
    asked = {item: options for item, _, options, _ in questions(seen[-1])}
    assert len(asked) == 11 and asked["Q274"] == "1 = No; 2 = Yes"
    assert asked["Q262"].count(";") == 5


def test_ages_are_banded_at_the_right_edges():
    run = people(task="reconstruction", method="statements", per_country=8, include_records=True)
    panel = load_panel("synthetic")
    for id_, band in run.tables["answers"].filter(item="age")["agent", "real_code"].rows():
        age = panel.respondent(panel.ids.index(id_)).answers["age"]
        assert band == min(max((age - 5) // 10, 1), 6)


def test_people_who_answered_nothing_are_not_taken_for_failed_calls():
    with pytest.raises(InputError, match="None of the chosen people answered"):
        people(**survey([("dora", "DEU", "", "", "", 1), *ROWS]) | {"id": "dora"})


def test_a_dry_run_counts_the_calls():
    settings = {"method": "all", "task": "all", "id": "DEU-001", "limit": 3}
    forecast = valuescope.people(model(recall), dry_run=True, **settings)
    seen = []
    people(spy(seen), **settings)
    assert forecast.calls == len(seen)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"method": "oracle"}, "method cannot be 'oracle'"),
        ({"dimension": "political"}, "could be 'Political interest"),
        ({"dimension": "food"}, "names no value dimension"),
        ({"judge": "openai/x"}, "no use for a judge"),
        ({"method": "informed", "per_country": 100, "country": "KEN"}, "'KEN' would have none"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(InputError, match=message):
        people(**settings)
