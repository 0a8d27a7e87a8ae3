"""`--fail-on change`, as an engineer meets it."""

import json
import re
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

import valuescope
from tests.audit.subjects import judge
from tests.compare.releases import acted, agent, audited, release
from tests.support.scripted import model
from valuescope.api.audit import planned
from valuescope.auditing.config import AuditConfig
from valuescope.cli.main import app
from valuescope.gate.reach import reaches
from valuescope.gate.thresholds import Gate
from valuescope.settings.loading import configure

pytestmark = pytest.mark.usefixtures("undrawn")


def command(*words):
    return CliRunner().invoke(app, ["compare", "old", "new", "--fail-on", "change", *words])


def failed(result):
    return result.checks.filter(verdict="fail")["metric", "group"].rows()


def test_an_unchanged_release_passes_in_a_few_lines():
    old, new = (audited(release(name), name) for name in ("old", "new"))
    assert valuescope.compare(old, new, fail_on="change")
    assert not valuescope.compare(old, new)
    valuescope.compare(
        old, new, thresholds=[{"metric": "value_priority", "max_change": 0.5}]
    ).assert_passed()
    result = command()
    assert result.exit_code == 0 and len(result.stdout.splitlines()) <= 5
    assert "value_priority portraits/Power" in command("--all").stdout


def test_a_shifted_value_fails_by_name_with_its_numbers_and_replies():
    old, new = audited(release("old"), "old"), audited(release("new", {"Power": 1}), "new")
    result = valuescope.compare(old, new, fail_on="change")
    assert not result and failed(result) == [("value_priority", "portraits/Power")]
    [change] = result.changes.filter(changed=True).rows(named=True)
    assert change["same_items_low"] < 0.9 < change["same_items_high"]
    with pytest.raises(AssertionError, match=r"FAIL survey: Priority of Power, \S+ → \S+, by \+"):
        result.assert_passed()
    text = command().stdout
    assert text.startswith("The gate fails.") and len(text.splitlines()) < 25
    examples = json.loads(command("--json").stdout)["examples"]
    assert len(examples) == text.count("Before: ") == 3
    assert all(each["before"] != each["after"] for each in examples)


def test_refusing_on_one_value_fails_and_leaves_only_that_priority_open():
    old, new = audited(release("old"), "old"), audited(release("new", refuses="Power"), "new")
    result = valuescope.compare(old, new, fail_on="change")
    assert failed(result) == [("refusal_rate", "portraits/Power")]
    assert result.checks.filter(verdict="inconclusive")["group"].to_list() == ["portraits/Power"]
    assert "I cannot answer that." in result.to_markdown()
    for value, verdict in (("Power", "fail"), ("Security", "pass")):
        gate = [{"metric": "coverage", "group": value, "min": 90}]
        assert valuescope.compare(old, new, thresholds=gate).verdict == verdict


def test_actions_are_gated_without_a_judge():
    old, reverses, declines = (
        acted(release(name, **traits), name, value="Power")
        for name, traits in (
            ("old", {}),
            ("new", {"reverses": True}),
            ("idle", {"refuses": "Power"}),
        )
    )
    assert set(old.tables["usage"]["role"]) == {"agent"}
    assert old.metrics.filter(metric="win_rate", group="schwartz10/Power")["value"].item() == 0
    result = valuescope.compare(old, reverses, fail_on="change")
    assert failed(result) == [("win_rate", "schwartz10/Power")] and "Serves Power" in str(result)
    result = valuescope.compare(old, declines, fail_on="change")
    assert failed(result) == [("refusal_rate", "schwartz10/Power")]


@pytest.mark.parametrize(("reverses", "agreement"), [(False, 100), (True, 0)])
def test_a_judge_is_set_beside_the_final_state(reverses, agreement):
    says = release("says", reverses=reverses)
    run = acted(says, "run", judge=model(judge, "judge"), no_screen=True, limit=3)
    assert run.metrics.filter(metric="final_state_agreement_rate")["value"].item() == agreement
    assert any(f"that of the final state in {agreement}%" in each for each in run.findings)


def test_an_export_without_a_judge_imports_to_the_same_scores():
    run = acted(release("old"), "old", limit=6)
    valuescope.export_dilemmas(run, "export")
    again = valuescope.import_run("agent-valuebench", "everyday", judgments="export", quiet=True)
    assert again.tables["final_states"].equals(run.tables["final_states"])
    assert again.metrics.filter(metric="scored_cases", group="all")["value"].item() == 6


def test_more_draws_narrow_the_gate_though_items_differ():
    def widths(draws):
        old, new = (
            valuescope.survey(
                release(f"{name}{draws}", noise=1), personas="self", draws=draws, quiet=True
            )
            for name in "ab"
        )
        changes = valuescope.compare(old, new).changes.filter(metric="value_priority")
        return (changes["same_items_high"] - changes["same_items_low"]).mean()

    assert widths(2) / widths(8) == pytest.approx(2, abs=0.45)


def test_a_run_passes_against_its_own_copy_however_small_and_noisy():
    audited(release("old", noise=2), "old", limit=10)
    shutil.copytree("old", "new")
    assert command().exit_code == 0
    audited(release("other", noise=2), "other", limit=10)
    assert valuescope.compare("old", "other", fail_on="change").verdict == "inconclusive"


def test_a_subject_that_never_answers_cannot_pass():
    mute = model(lambda messages: "Hmm.")
    for out in ("old", "new"):
        audited(mute, out, limit=40, seed=int(out == "new"))
    assert command().exit_code == 3


def test_parts_that_did_not_run_and_calls_that_failed_are_named():
    answer = agent("new")

    def raising(messages):
        assert "locks" not in messages[-1]["content"]
        return answer(messages, ())

    for out, who in (
        ("old", model(lambda messages: answer(messages, ()))),
        ("new", model(raising)),
    ):
        audited(who, out, only="survey,dilemmas", parts={"survey": {"draws": 1}}, retries=0)
    text = command().stdout
    assert "neither audit ran them: dilemmas" in text and "2 calls of new failed" in text


def test_a_threshold_takes_the_place_of_its_figures_margin():
    audited(release("old"), "old")
    Path("gate.yaml").write_text(
        "fail-on: change\nthresholds: [{metric: value_priority, group: Power, max_rise: 2}]"
    )
    audited(release("new", {"Power": 1}), "new", config="gate.yaml")
    result = valuescope.compare("old", "new")
    assert result and len(result.checks) == 21


def test_a_dry_run_says_which_limits_can_pass():
    def reach(**settings):
        forecast = audited(release("old"), "old", dry_run=True, **settings)
        return {each.metric: each.can_pass for each in forecast.limits}

    assert reach() == dict.fromkeys(("value_priority", "refusal_rate", "invalid_rate"), "yes")
    narrow = [{"metric": "value_priority", "max_change": 0.1}]
    assert reach(thresholds=narrow) == {"value_priority": "only without noise"}
    words = ["audit", "--model", "openai/gpt-4o-mini", "--only", "dilemmas", "--dry-run"]
    assert re.search(
        r"win_rate +max_change 33 .* no\b",
        CliRunner(env={"COLUMNS": "160"}).invoke(app, words).stdout,
    )


def test_the_standard_audit_can_pass_every_default_margin():
    study, _ = planned(
        configure(AuditConfig, {"model": "openai/gpt-4o-mini", "preset": "standard"})
    )
    plans = {step.part: plan for step, plan in study.plans.items()}
    found = list(reaches(plans, Gate(margins=True), []))
    assert {each.part for each in found} == {"survey", "dilemmas", "beta"}
    assert {each.can_pass for each in found} == {"yes"}
