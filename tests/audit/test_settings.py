"""Settings reach the parts whole, and one budget holds for what is metered."""

from pathlib import Path

import pytest

import valuescope
from tests.audit.subjects import KIND, audit, judge, subject
from tests.support.scripted import instrument, model
from valuescope import InputError, RunStopped
from valuescope.api.audit import planned
from valuescope.auditing.config import AuditConfig
from valuescope.settings.judged import JudgedConfig

ADDRESS = "http://127.0.0.1:1/v1"


def test_a_parts_files_start_from_the_config_file():
    Path("team").mkdir()
    instrument(3, "team/items.csv")
    Path("team/system.yaml").write_text(
        "only: survey,vote\nparts:\n  survey: {Instrument: items.csv}\n  vote:\n"
    )
    forecast = valuescope.audit(subject(KIND, KIND), config="team/system.yaml", dry_run=True)
    assert [row.calls for row in forecast.rows] == [3 * 2, 8]


@pytest.mark.parametrize(("judge", "address"), [("openai/a", (ADDRESS,)), ("openai/other", ())])
def test_a_parts_own_judge_has_the_audits_address_only_if_it_is_its_model(judge, address):
    parts = {"profile": {"judge": {"name": judge, "label": "judge"}}}
    study, _ = planned(AuditConfig(model="openai/a", base_url=ADDRESS, only="profile", parts=parts))
    [plan] = study.plans.values()
    assert plan.models["judge"].spec.base_url == address


def test_a_stopped_audit_is_not_overwritten_by_another():
    who = subject(KIND, KIND)
    with pytest.raises(RunStopped):
        audit(who, only="survey", budget="5calls", out="run")
    with pytest.raises(InputError, match="holds a different run"):
        audit(who, only="vote", out="run")


def test_a_budget_in_dollars_can_hold_for_the_judge_alone():
    def metered(messages):
        return {"text": judge(messages), "usage": {"input_tokens": 0, "output_tokens": 1000}}

    who = subject(KIND, KIND)
    settings = {"judge": model(metered, "judge", price="0.0,100"), "budget": 0.55, "out": "run"}
    with pytest.raises(InputError, match="give it `price: 0,0`"):
        audit(who, only="profile,vote", **settings)
    with pytest.raises(RunStopped, match=r"budget of \$0\.55"):
        audit(who | {"price": "0,0"}, only="profile,vote", **settings)
    usage = valuescope.open_run("run").tables["usage"]
    assert usage.filter(model="judge")["cost"].sum() == pytest.approx(0.5)
    assert usage.filter(part="parts/vote")["calls", "cost"].rows() == [(8, None)]


def test_an_endpoints_price_is_not_its_judges():
    config = JudgedConfig(model="endpoint/team@1", judge="openai/x", base_url=ADDRESS, price="0,0")
    assert config.subjects()[0].price and not config.judges()[0].price


def test_a_hooked_system_does_not_judge_its_own_nodes():
    parts = {"system": {"graph": "hooked"}}
    forecast = valuescope.audit(subject(KIND, KIND), only="system,vote", parts=parts, dry_run=True)
    assert "Not run, system: --graph hooked needs a --judge" in forecast.note
