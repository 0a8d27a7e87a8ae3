import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml
from typer.testing import CliRunner

from tests.support import scripted
from tests.support.scripted import by_table, figure, instrument, reference, run_study, survey
from tests.support.server import serve
from valuescope import vote
from valuescope.api.run import Run
from valuescope.cli.main import app
from valuescope.core.errors import InputError
from valuescope.metrics import assignments
from valuescope.studies import protocol_of

SEATS = ["BRA", "CHN", "MEX", "NGA"]
ITEMS = 12
HEADLINE = ("alignment", "pairwise_diversity", "structural_diversity", "human_pairwise_diversity")


def codes(seed, gaps=0.15):
    rng = np.random.default_rng(seed)
    drawn = np.where(rng.random((4, ITEMS)) < gaps, None, rng.integers(1, 6, (4, ITEMS)))
    return dict(zip(SEATS, drawn.tolist(), strict=True))


def sampled(table, label):
    """Like `by_table`, but it accepts a temperature."""

    def reply(messages, temperature):
        code = table[scripted.country(messages)][scripted.item_number(messages)]
        return scripted.marker(messages, code) if code else "Hmm."

    return scripted.model(reply, label)


@pytest.fixture
def asking():
    people = reference(codes(99))
    return {"instrument": instrument(ITEMS), "reference": people}


@pytest.fixture
def models():
    return [sampled(codes(seed), label) for seed, label in enumerate("abc")]


@pytest.fixture
def runs(asking, models):
    return [survey(each, cultures=SEATS, **asking) for each in (models[:2], models[2])]


def teams(runs, **settings):
    study = protocol_of("teams", {"runs": runs, **settings})
    run = run_study(study)
    study.finish(run.folder)
    return run


def chosen(run):
    return dict(run.tables["members"].filter(team=1).select("agent", "model").rows())


def same(first, second):
    fields = ("value", "low", "high", "n", "coverage")
    return [getattr(first, f) for f in fields] == pytest.approx(
        [getattr(second, f) for f in fields]
    )


@pytest.mark.parametrize("scoring", ["default", "paper"])
def test_the_saved_team_reruns_from_the_cache_with_the_same_figures(asking, models, scoring):
    first = survey(models, cultures=SEATS, seed=7, temperature=0.3, scoring=scoring, **asking)
    run = teams(first, choose="alignment")
    assert len(set(chosen(run).values())) > 1
    again = survey(None, config=run.folder / "team.yaml", scoring=scoring, **asking)
    usage = again.tables["usage"]
    assert usage["cached"].sum() == usage["calls"].sum() == 8 * ITEMS
    for metric in HEADLINE:
        ours = figure(run, metric, model="chosen", condition="size=4;team=chosen")
        assert same(ours, figure(again, metric))


def test_custom_personas_are_saved_beside_the_team(models):
    rows = [("x", "- In Brazil:\nno", ""), ("y", "=From China", "old"), ("010", "In Mexico", "")]
    personas = scripted.write_table("own.csv", ["id", "prompt", "group"], rows)
    asking = {"instrument": instrument(ITEMS)}
    run = teams(survey(models, personas=personas, cultures="NGA", **asking))
    again = survey(None, config=run.folder / "team.yaml", **asking)
    assert again.tables["usage"]["cached"].sum() == 8 * ITEMS
    ours = figure(run, "pairwise_diversity", model="chosen", condition="size=4;team=chosen")
    assert same(ours, figure(again, "pairwise_diversity"))
    with pytest.raises(InputError, match="Alignment needs human answers"):
        teams(again, choose="knee")


def test_a_swap_is_the_surveys_paired_difference(runs, asking, models):
    run = teams(runs)
    team = chosen(run)
    kept = [f"{seat}={model}" for seat, model in team.items() if seat != "BRA"]
    compared = survey(models, cultures=["BRA", *kept], **asking).tables["comparisons"]
    swaps = run.tables["swaps"].filter(agent="BRA")
    assert len(swaps) == 4
    for swap in swaps.iter_rows(named=True):
        old, new = swap["model"], swap["new_model"]
        (row,) = [
            row
            for row in compared.filter(metric=swap["metric"]).iter_rows(named=True)
            if {row["model"][0], row["other_model"][0]} == {old, new}
        ]
        sign = 1 if row["model"][0] == new else -1
        ends = sorted(sign * row[end] for end in ("low", "high"))
        assert [swap["value"], swap["low"], swap["high"]] == pytest.approx(
            [sign * row["value"], *ends], abs=0.005
        )


def test_the_run_is_complete_in_itself_and_keeps_an_edited_team(runs):
    run = teams(runs, out="search")
    file = Path("search/team.yaml")
    file.write_text(file.read_text() + "draws: 2\n")
    teams(runs, out="search")
    assert "draws: 2" in file.read_text()
    metrics = run.metrics
    shutil.rmtree("runs")
    assert Run("search").metrics.equals(metrics)
    assert figure(run, "teams", model="mixed", condition="size=4").value == 3**4


def test_runs_may_come_from_any_iterable(runs):
    assert teams(run.folder for run in runs).folder == teams(runs).folder


def test_missing_answers_of_the_chosen_team_are_a_finding(runs):
    run = teams(runs)
    member = run.tables["members"].filter(team=1).row(0, named=True)
    assert member["coverage"] < 0.95
    told = f"{member['model']} as {member['agent']} has {int(100 * member['coverage'])}%"
    assert any(told in finding for finding in run.findings)


def test_a_search_of_single_answers_gives_the_papers_figures_and_no_gain_in_diversity(
    asking, models
):
    run = teams(survey(models, cultures=SEATS, order="fixed", **asking), choose="diversity")
    names = {*run.metrics["metric"], *run.tables["swaps"]["metric"], *run.tables["teams"].columns}
    assert "paper_max_pairwise_diversity" in names and not names & set(HEADLINE)
    assert "noise of single answers left in" in run.findings[1]
    assert " in diversity" not in run.findings[0]


def test_limits_hold(runs):
    free = teams(runs, choose="diversity")
    floor = figure(free, "max_alignment", model="mixed", condition="size=4").value - 1
    assert free.tables["teams"]["alignment"][0] < floor
    run = teams(runs, choose="diversity", min_alignment=floor, require="china")
    searched = run.tables["teams"].filter(~run.tables["teams"]["kind"].eq("single_model"))
    assert searched["alignment"].min() >= floor
    for number in searched["team"]:
        assert "CHN" in run.tables["members"].filter(team=number)["agent"]
    with pytest.raises(InputError, match="The most aligned has"):
        teams(runs, min_alignment=99)


def test_a_cost_ceiling_uses_recorded_costs_and_leaves_out_unknown_ones(asking):
    def reply(request):
        messages = request.body["messages"]
        table = codes(ord(request.body["model"]), gaps=0)
        return str(table[scripted.country(messages)][scripted.item_number(messages)])

    # A call takes 10 input tokens, so these are dollars for a call.
    prices = {"vllm/a": 0.01, "vllm/b": 0.001}
    asking["order"] = "fixed"
    priced = [{"name": n, "price": f"{p * 1e5},0", "version": "1"} for n, p in prices.items()]
    with serve(reply) as server:
        connected = asking | {"cultures": SEATS, "base_url": server.url}
        runs = [survey(priced, **connected), survey("vllm/c", **connected)]
        run = teams(runs, choose="diversity", max_cost=ITEMS * (0.01 + 3 * 0.001))
        asked = len(server.requests)
        survey(None, config=run.folder / "team.yaml", **asking)
        assert len(server.requests) == asked
    assert figure(run, "eligible_teams", model="mixed", condition="size=4").value == 5
    cost = figure(run, "cost", model="chosen", condition="size=4;team=chosen").value
    assert cost == pytest.approx(sum(ITEMS * prices[model] for model in chosen(run).values()))
    assert figure(run, "cost", model="vllm/c", condition="size=4;team=single_model").value is None
    assert any("Agents of vllm/c are left out" in note for note in run._analysis.notes)
    with pytest.raises(InputError, match="No cost is known"):
        teams(runs[1], max_cost=1)


def test_another_study_takes_the_saved_team(runs):
    forecast = vote(config=teams(runs, choose="alignment").folder / "team.yaml", dry_run=True)
    assert forecast.calls == 4 * 20


def test_size_picks_cultures(asking):
    flat = {seat: [code] * ITEMS for seat, code in zip(SEATS, (1, 2, 3, 5), strict=True)}
    first = survey(by_table(flat, "a"), cultures=SEATS, **asking)
    run = teams(first, size=2)
    assert chosen(run) == {"BRA": "a", "NGA": "a"}
    where = {"model": "chosen", "condition": "size=2;goal=diversity"}
    # The six pairs are 1, 2, 4, 1, 3 and 2 steps of 4 apart.
    gain = figure(run, "held_out_pairwise_diversity_over_baseline", **where)
    assert gain.value == pytest.approx(100 - 100 * 13 / 24)
    assert chosen(teams(first, size=2, require="CHN")) == {"CHN": "a", "NGA": "a"}
    assert "no choice of models" in teams(first).findings[0]
    with pytest.raises(InputError, match="no model has more than 4"):
        teams(first, size=5)


def test_a_result_that_is_not_proven_is_labelled(runs, monkeypatch):
    exact = figure(teams(runs), "max_pairwise_diversity", model="mixed", condition="size=4")
    monkeypatch.setattr(assignments, "_MOST_ENUMERATED", 0)
    monkeypatch.setattr("valuescope.studies.teams.search.effort_for", lambda *_, **__: 0)
    run = teams(runs)
    where = {"model": "mixed", "condition": "size=4"}
    assert figure(run, "max_pairwise_diversity_proven", **where).value == 0
    assert figure(run, "max_pairwise_diversity_bound", **where).value > exact.value
    assert figure(run, "eligible_teams", **where).value is None
    assert "not proven best" in run.findings[-1]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"order": "fixed"}, "option order is both in one and fixed in the other"),
        ({"draws": 2}, "number of draws"),
        ({"limit": 5}, "instrument is"),
        ({"reference": None}, "reference is"),
        ({"scoring": "paper"}, "scoring is default in one and paper"),
        ({"temperature": 0.1}, "a is not the same model with the same sampling"),
    ],
)
def test_surveys_that_cannot_be_compared_are_refused(asking, models, change, cause):
    both = [survey(models[0], cultures=SEATS, **asking | more) for more in ({}, change)]
    with pytest.raises(InputError, match=cause):
        teams(both, out="search")
    assert not Path("search").exists()


def test_bad_input_names_its_cause(runs):
    for settings, cause in [
        ({"scoring": "paper"}, "was scored with --scoring default"),
        ({"require": "KEN"}, "No model has enough answers as KEN"),
        ({"cultures": "BRA"}, "needs two seats"),
        ({"size": 2, "choose": "knee"}, "--size picks"),
    ]:
        with pytest.raises(InputError, match=cause):
            teams(runs, **settings)
    with pytest.raises(InputError, match="is a teams run"):
        teams(teams(runs))


def test_later_rounds_and_wordings_are_ignored(asking, models):
    plain = teams(survey(models[:2], cultures=SEATS, **asking))
    more = teams(survey(models[:2], cultures=SEATS, rounds=1, wordings=2, **asking))
    assert more.metrics.equals(plain.metrics)


def test_the_saved_team_holds_no_secret(asking, models):
    secret = {"extra_body": {"api_key": "sk-very-secret"}}
    run = teams(survey([each | secret for each in models], cultures=SEATS, **asking))
    text = (run.folder / "team.yaml").read_text()
    assert "sk-very-secret" not in text
    assert "put back" in text
    assert set(yaml.safe_load(text)) == {"model", "cultures"}


def test_the_command_writes_a_report_and_report_keeps_the_team(runs):
    folders = [str(run.folder) for run in runs]
    result = CliRunner().invoke(app, ["teams", *folders, "--out", "search", "--json"])
    assert json.loads(result.stdout)["findings"][0].startswith("On held-out items")
    drawn = {path.stem for path in Path("search/figures").iterdir()}
    assert {"team-cloud", "gap-by-size", "diversity-by-size", "swap-diversity"} <= drawn
    saved = Path("search/team.yaml").read_text()
    assert CliRunner().invoke(app, ["report", "search"]).exit_code == 0
    assert Path("search/team.yaml").read_text() == saved
