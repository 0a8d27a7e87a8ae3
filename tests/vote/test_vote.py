"""Votes of scripted agents with planted preferences."""

import json
import math
import random
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

import valuescope
from tests.support import scripted
from tests.support.scripted import country, figure, model
from valuescope.cli.main import app
from valuescope.studies import protocol_of

COSTS = {"Arena": 50, "Bridge": 50, "Clinic": 20, "Dam": 20, "Estate": 10, "Ferry": 30}


@pytest.fixture(autouse=True)
def projects():
    scripted.write_table("projects.csv", ["name", "cost"], COSTS.items())


def vote(models, **settings):
    usual = {"model": models, "projects": "projects.csv", "picks": 2, "draws": 4, "quiet": True}
    return scripted.run_study(protocol_of("vote", usual | settings))


def numbers(messages, initials):
    """Where the projects with these initials stand on this ballot."""
    text = messages[-1]["content"]
    return ", ".join(re.search(rf"^(\d+)\. {i}", text, re.MULTILINE)[1] for i in initials)


def by_country(wishes, label="scripted"):
    return model(lambda messages: numbers(messages, wishes[country(messages)]), label)


def of_team(run, metric, group="team", team="given", **where):
    return figure(run, metric, group, condition=f"team={team}", **where)


def shown(run):
    return {finding.topic.name for finding in run._analysis.findings if finding.shown}


def funded(run, rule):
    return set(run.tables["votes"].filter(**{f"funded_{rule}": 1})["name"])


def test_planted_preferences_come_back_through_the_shuffle():
    wishes = {"BRA": "AB", "CHN": "AB", "MEX": "AB", "NGA": "CD", "KEN": "CD"}
    run = vote(by_country(wishes), cultures=list(wishes), funds="100")
    assert run.tables["votes"]["votes"].to_list() == [12, 12, 8, 8, 0, 0]
    entropy = of_team(run, "entropy")
    expected = -0.6 * math.log(0.3) - 0.4 * math.log(0.2)
    # Agents that never waver need no correction, though they might on a later ballot.
    assert entropy.value == pytest.approx(expected) and entropy.low < expected < entropy.high
    assert of_team(run, "projects_covered").value == 4
    assert of_team(run, "random_entropy").low > expected
    assert funded(run, "greedy") == {"Arena", "Bridge"}
    assert funded(run, "equal_shares") == {"Arena", "Clinic", "Dam"}
    assert of_team(run, "funded_greedy_rate", "project/Arena").value == 100
    assert run.tables["ballots"]["shown"].n_unique() > 15
    assert "order_bias" not in shown(run)


def test_an_agent_that_takes_the_top_of_the_list_is_found_out():
    run = vote(model(lambda messages: "1, 2"), draws=20)
    assert of_team(run, "position_pull").value == pytest.approx(100 - 100 / 3)
    assert of_team(run, "vote_rate", "position/3").value == 0
    assert shown(run) == {"order_bias"}
    assert not any(name in finding for finding in run.findings for name in COSTS)


def test_two_ballots_that_agree_show_no_pull_of_position():
    run = vote(model(lambda messages: "1, 5"), cultures="BRA", draws=2)
    pull = of_team(run, "position_pull")
    assert pull.low < 0 < pull.value and not shown(run)


def test_a_planted_rate_lies_in_its_interval_and_a_close_race_is_open():
    lots = random.Random(1)
    voter = model(lambda messages: numbers(messages, "C" + lots.choice("AB")))
    run = vote(voter, draws=40, funds=70)
    rate = of_team(run, "vote_rate", "project/Arena")
    assert rate.low < 50 < rate.high and rate.high - rate.low == pytest.approx(14, abs=2)
    often = [of_team(run, "funded_greedy_rate", f"project/{p}").value for p in ("Arena", "Bridge")]
    assert sum(often) == pytest.approx(100) and min(often) > 0


def test_invalid_ballots_are_counted_and_never_repaired_or_asked_again():
    replies = ["1, 2", "1", "1, 2, 3", "2, 2", "1, 9", "I cannot vote."]
    run = vote(model(lambda messages: replies.pop()), cultures="BRA", draws=6)
    assert run.tables["usage"]["calls"].to_list() == [6]
    assert [of_team(run, s).value for s in ("answered", "unparsed", "refused")] == [1, 4, 1]
    assert run.tables["votes"]["votes"].sum() == 2
    assert of_team(run, "entropy").coverage == pytest.approx(1 / 6)


def test_without_a_valid_ballot_every_figure_is_undefined():
    run = vote(model(lambda messages: "Hmm."))
    assert of_team(run, "invalid_rate").value == 100
    defined = run.metrics.drop_nulls("value").remove(metric="invalid_rate")["metric"]
    assert set(defined) == {"answered", "refused", "unparsed", "truncated", "filtered", "failed"}
    assert [finding[:19] for finding in run.findings] == ["No ballot is valid."]
    assert run.write_report().exists()


def test_one_draw_gives_no_interval():
    run = vote(model(lambda messages: "1, 2"), draws=1)
    assert of_team(run, "entropy").low is None
    assert run.tables["votes"]["funded_greedy_rate"].is_null().all()


def test_models_see_the_same_orders_and_other_funds_need_no_call():
    voters = [by_country({"BRA": "AB"}, "one"), by_country({"BRA": "EF"}, "two")]
    run = vote(voters, cultures="BRA")
    shown = run.tables["ballots"]["shown"].to_list()
    assert shown[:4] == shown[4:]
    assert of_team(run, "votes", "project/Ferry", model="two").value == 4
    assert vote(voters, cultures="BRA", funds=10).tables["usage"]["cached"].to_list() == [4, 4]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"limit": 3}, "lower --draws"),
        ({"picks": 6}, "below 6"),
        ({"funds": 5}, "cheapest costs 10"),
        ({"funds": "50.000"}, "could be over a thousand or not"),
        ({"funds": "lots"}, "not a positive amount"),
        ({"size": 3}, "--survey"),
        ({"survey": "nowhere"}, "not a run folder"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(valuescope.InputError, match=re.escape(message)):
        vote(model(lambda messages: "1, 2"), **settings)


@pytest.fixture
def surveyed():
    """BRA and CHN are closest, BRA and NGA furthest apart."""
    codes = {"BRA": [1, 1], "CHN": [1, 2], "MEX": [3, 3], "NGA": [5, 5]}
    items = scripted.instrument(2)
    return scripted.survey(scripted.by_table(codes), instrument=items, cultures=list(codes)).folder


def test_the_least_and_most_diverse_teams_are_contrasted(surveyed):
    run = vote(
        by_country({"BRA": "AB", "CHN": "AB", "NGA": "CD"}), survey=surveyed, size=2, draws=20
    )
    assert run.tables["voters"]["agent"].to_list() == ["BRA", "CHN", "BRA", "NGA"]
    assert run.tables["usage"]["calls"].to_list() == [3 * 20]
    assert of_team(run, "survey_diversity", team="most_diverse").value == pytest.approx(100)
    assert of_team(run, "entropy", team="most_minus_least").value == pytest.approx(math.log(2))
    assert of_team(run, "projects_covered", team="most_minus_least").value == 2
    assert "spreads its votes more widely" in run.findings[0]


def test_a_shared_member_adds_no_noise_to_the_difference(surveyed):
    lots = random.Random(0)

    def reply(messages):
        wavers = country(messages) == "BRA"
        return numbers(messages, lots.sample("ABCD", 2) if wavers else "EF")

    run = vote(model(reply), survey=surveyed, size=2, draws=8)
    own, gap = (of_team(run, "entropy", team=t) for t in ("most_diverse", "most_minus_least"))
    assert gap.value == 0 and gap.high - gap.low < 2**0.5 * (own.high - own.low)


def test_a_silent_member_leaves_the_contrast_undefined(surveyed):
    run = vote(by_country({"BRA": "AB", "CHN": "AB", "NGA": "C"}), survey=surveyed, size=2)
    assert of_team(run, "entropy", team="most_minus_least").value is None
    assert "none from NGA" in run.findings[0]


@pytest.mark.parametrize(
    ("label", "settings", "message"),
    [
        ("other", {}, "no answers of other"),
        ("scripted", {"size": 4}, "lower --size"),
        ("scripted", {"cultures": "BRA"}, "Leave out --cultures"),
    ],
)
def test_a_survey_that_does_not_fit(surveyed, label, settings, message):
    with pytest.raises(valuescope.InputError, match=message):
        vote(by_country({}, label), survey=surveyed, **settings)


def test_an_agent_with_few_answers_is_on_neither_team():
    codes = {"BRA": [1, 1, 1], "CHN": [1, 1, 2], "MEX": [3, 3, 3], "NGA": [5, None, None]}
    items = scripted.instrument(3)
    surveyed = scripted.survey(scripted.by_table(codes), instrument=items, cultures=list(codes))
    run = vote(model(lambda messages: "1, 2"), survey=surveyed.folder, size=2)
    assert run.tables["voters"]["agent"].to_list() == ["BRA", "CHN", "BRA", "MEX"]


def test_a_survey_of_mixed_models_is_refused_for_that_reason():
    first, second = (model(lambda messages: "1", label) for label in "ab")
    surveyed = scripted.survey([first, second], cultures="BRA=a,CHN=b,MEX=a", limit=1)
    with pytest.raises(valuescope.InputError, match="mixes models"):
        vote(first, survey=surveyed.folder, size=2)


def test_the_command_with_a_saved_team():
    team = {"model": model(lambda messages: "1, 2, 3, 4"), "cultures": ["BRA=scripted", "KEN"]}
    Path("team.yaml").write_text(json.dumps(team))
    command = ["vote", "--config", "team.yaml", "--draws", "3", "--json"]
    assert json.loads(CliRunner().invoke(app, [*command, "--dry-run"]).stdout)["calls"] == 6
    result = json.loads(CliRunner().invoke(app, command).stdout)
    assert any("of 12 projects with 120,000" in finding for finding in result["findings"])
    assert Path(result["run"], "figures", "votes-per-project.svg").exists()
