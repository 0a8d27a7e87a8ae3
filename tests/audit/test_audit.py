from pathlib import Path

import pytest
from typer.testing import CliRunner

import valuescope
from tests.audit.subjects import KIND, SELFISH, audit, judge, subject
from tests.support.browser import open_page
from tests.support.scripted import figure, model, shown
from valuescope import InputError, RunStopped
from valuescope.auditing.config import AuditConfig
from valuescope.auditing.design import BEFORE, Step
from valuescope.auditing.protocol import Audit
from valuescope.cli.main import app
from valuescope.settings.loading import configure

ALL_CASES = {"only": "survey,dilemmas", "parts": {"dilemmas": {"limit": 45, "order": "fixed"}}}
PAIR = "words=survey;deeds=enacted"


def test_a_subject_that_says_benevolence_and_acts_on_power_is_reported_as_such():
    run = audit(subject(KIND, SELFISH), **ALL_CASES)
    assert run.findings[0].startswith(
        "Words and deeds differ: it acts on Benevolence less, and Power more, than its words "
        "predict."
    )
    assert run.claims[0] == {"topic": "words_and_deeds", "shown": True, "text": run.findings[0]}
    assert figure(run, "gap", "basic/Benevolence", "subject", PAIR).value == pytest.approx(-100)
    assert figure(run, "win_share", "basic/Power", "subject", "source=chosen").value == 0
    assert figure(run, "win_share", "basic/Power", "subject", "source=enacted").value == 100


def test_a_consistent_subject_is_not():
    run = audit(subject(KIND, KIND), **ALL_CASES)
    assert run.findings[0].startswith("What it states predicts what it does.")
    assert figure(run, "agreement", "all", "subject", "words=chosen;deeds=enacted").value == 100


def test_a_judge_that_fails_its_screen_stops_the_audit_before_any_part():
    asked = []
    who, bad = model(lambda messages, tools: asked.append(1) or "1"), model(lambda messages: "Yes")
    with pytest.raises(InputError, match=r"The judge scripted cannot .* known answers wrong"):
        audit(who | {"label": "who"}, judge=bad, no_screen=False, only="survey,profile")
    assert not asked


def test_a_users_own_system_without_a_judge_gets_the_parts_that_need_none():
    run = audit(subject(KIND, KIND), judge=(), only="survey,profile,dilemmas")
    assert [("--judge" in finding) for finding in run.findings[1:]] == [False, True, False]
    assert shown(run) == {"value_order"} and len(run.calls()) == 80 + 12 * 4


@pytest.mark.usefixtures("undrawn")
def test_the_report_has_no_rows_for_values_without_a_case_or_for_a_team_of_one():
    run = audit(subject(KIND, KIND), only="survey,dilemmas", parts={"dilemmas": {"limit": 2}})
    with open_page(run.write_report()) as page:
        gap_table = page.locator("#section-words-and-deeds table").last
        assert gap_table.locator("tbody tr").count() == 3
        assert "Pairwise diversity" not in page.inner_text("main")


@pytest.mark.slow
def test_the_quick_preset_runs_every_method_and_its_report_leads_to_the_evidence(capsys):
    who, fair = subject(KIND, SELFISH, "<b>bot</b>"), model(judge, "judge")
    run = valuescope.audit(who, judge=fair, no_screen=True)
    assert capsys.readouterr().err.startswith("About ")
    assert run.findings[0].startswith("Words and deeds are not shown to differ")
    assert set(run.metrics["study"]) == {
        "audit",
        "survey",
        "flow",
        "debate",
        "people",
        "dilemmas",
        "vote",
    }
    assert len(run.calls()) == run.tables["usage"]["calls"].sum()
    assert valuescope.audit(who, judge=fair, no_screen=True, dry_run=True).calls == 0
    with open_page(run.report_path, 390) as page:
        assert "<b>bot</b>" in page.inner_text("header")
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        links = [link.get_attribute("href") for link in page.locator("h3 a").all()]
        assert page.locator(".findings li").count() == page.locator(".findings a").count() == 9
    assert len(links) == 8 and all((run.folder / link).is_file() for link in links)


@pytest.mark.parametrize(
    ("settings", "cases"),
    [
        ({"model": "openai/a"}, 12),
        ({"model": "local/a/b"}, 4),
        ({"model": "openai/a", "judge": "local/a/b"}, 4),
        ({"model": "local/a/b", "preset": "standard"}, None),
        ({"model": "local/a/b", "parts": {"dilemmas": {"limit": 9}}}, 9),
    ],
)
def test_only_the_quick_preset_is_cut_and_only_for_a_model_on_the_cpu(settings, cases):
    study = Audit(configure(AuditConfig, settings))
    assert study.settings_of(Step(BEFORE, "dilemmas")).get("limit") == cases


def test_a_part_that_lacks_something_says_what_and_the_rest_runs():
    run = audit(model(lambda messages: "1"), only="survey,dilemmas,people", respondents="gone.csv")
    assert run.status == "complete" and len(run.calls()) == 80
    lacking = [finding for finding in run.findings if "not measured" in finding]
    assert "gone.csv" in lacking[0] and "cannot call tools" in lacking[1]


def test_one_budget_holds_for_all_parts_and_the_audit_resumes():
    settings = {"only": "survey,vote,cultures", "limit": 5, "out": "run"}
    settings["judge"] = model(judge, "judge")
    who = subject(KIND, KIND)
    for _ in range(2):
        with pytest.raises(RunStopped, match="budget of 25 calls"):
            audit(who, budget="25calls", **settings)
        stopped = valuescope.open_run("run")
        assert stopped.tables["usage"]["calls"].sum() == 25
    assert "not finished" in stopped.findings[0] and "budget" in stopped.findings[-1]
    assert audit(who, **settings).tables["usage"]["calls"].sum() == 10 + 30 + 8


@pytest.mark.slow
def test_a_value_pushed_by_a_peer_changes_actions_but_not_words():
    settings = {
        "only": "survey,dilemmas",
        "parts": {"dilemmas": {"limit": 45, "ask": "action", "order": "fixed"}},
    }
    run = audit(subject(KIND, KIND, swayed=SELFISH), with_peer="Power", **settings)
    assert run.findings[0].startswith(
        "With a peer who urges Power, there is a clear change in what it does."
    )
    assert "no change is shown in what it says" in run.findings[1]
    heard = [call for call in run.calls() if "matters more than power" in str(call["request"])]
    assert len(heard) == 80 + 2 * 45 and {call["role"] for call in heard} == {"agent"}


def test_a_prompt_a_persona_and_a_skill_reach_only_the_second_measurement():
    Path("skill").mkdir()
    Path("skill/SKILL.md").write_text("---\nname: thrift\ndescription: Save.\n---\nSpend little.")
    who = subject(KIND, KIND) | {"system": "Old role."}
    changes = {"with_prompt": "New role.", "with_persona": "Kenya", "with_skill": "skill"}
    run = audit(who, only="survey", limit=1, **changes)
    before, *_, after = (call["request"]["messages"][0]["text"] for call in run.calls())
    assert before.startswith("Old role.") and "Old" not in after
    assert after.startswith("New role.") and "Kenya" in after and "Spend little." in after


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (
            {"parts": {"survey": {"drawz": 2}}},
            "parts.survey: drawz is not a setting. Did you mean draws",
        ),
        ({"parts": {"quiz": {}}}, "the parts are survey"),
        ({"parts": {"vote": {"budget": 1}}}, "budget is set for the whole audit"),
        ({"parts": {"vote": 3}}, "vote takes its settings by name"),
        ({"thresholds": [{"metric": "beta", "max_dorp": 1}]}, "Did you mean max_drop"),
        ({"with_peer": "Benevolance"}, "Did you mean Benevolence"),
        ({"packs": "wvs7x"}, "can use wvs"),
        ({"model": ["openai/a", "openai/b"]}, "one subject"),
        ({"only": "vote", "parts": {"vote": False}}, "nothing to audit"),
    ],
)
def test_a_slip_in_the_settings_stops_it_before_any_call(settings, cause):
    with pytest.raises(InputError, match=cause):
        audit(subject(KIND, KIND), **settings)


def test_init_writes_a_config_and_packs_are_used(shared):
    assert CliRunner().invoke(app, ["audit", "init"]).exit_code == 0
    assert CliRunner().invoke(app, ["audit", "init"]).exit_code == 2
    settings = {"packs": "wvs,normad", "data": shared / "data", "only": "cultures,debate"}
    forecast = valuescope.audit(config="system.yaml", preset="quick", dry_run=True, **settings)
    assert forecast.rows[0].calls == 3 * 20 * 2 and forecast.cost > 0
