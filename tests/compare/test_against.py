"""`audit --against`: where its calls go, and whom it may ask."""

import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import valuescope
from tests.compare.releases import agent, audited, release
from tests.support.server import Response, serve
from valuescope.cli.main import app
from valuescope.engine.manifest import read_manifest

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("undrawn")]

ONE_DRAW = 240
NARROW = [{"metric": "value_priority", "max_change": 0.3}]
BOT = """
from tests.compare.releases import agent

_reply = agent({label!r}, {shifts})

def reply(messages, tools):
    with open("{label}.log", "a") as log:
        log.write(".")
    return _reply(messages, tools)
"""


@pytest.fixture
def bot():

    def write(module, label, shifts={}):  # noqa: B006
        Path(f"{module}.py").write_text(BOT.format(label=label, shifts=shifts))
        sys.modules.pop(module, None)
        return f"python/{module}:reply"

    yield write
    for module in ("bot_a", "bot_b"):
        sys.modules.pop(module, None)


def draws(folder):
    return read_manifest(Path(folder, "parts/survey")).config["draws"]


def asked(label):
    return len(Path(f"{label}.log").read_text())


def test_a_failure_ends_the_audit_and_the_other_parts_cost_nothing(bot):
    both = {"only": "survey,dilemmas", "parts": {"dilemmas": {"limit": 2, "ask": "action"}}}
    audited(release("old"), "old", **both)
    Path("audit.yaml").write_text(
        "{preset: standard, only: [survey, dilemmas], parts: {dilemmas: {limit: 2, ask: action}}}"
    )
    words = ["audit", "--config", "audit.yaml", "--model", bot("bot_b", "new", {"Power": 1.5})]
    result = CliRunner().invoke(app, [*words, "--against", "old", "--out", "new"])
    assert result.exit_code == 1 and "FAIL survey: Priority of Power" in result.stdout
    assert asked("new") == ONE_DRAW and not Path("new/parts/dilemmas").exists()
    assert CliRunner().invoke(app, ["compare", "old", "new"]).stdout == result.stdout


def test_it_draws_until_a_pass_and_never_pays_twice():
    calls = []
    audited(release("old"), "old")
    who = release("new", calls=calls)
    assert audited(who, "new", against="old")
    assert 1 < draws("new") < 8 and len(calls) == ONE_DRAW * draws("new")
    assert audited(who, "new", against="old") and len(calls) == ONE_DRAW * draws("new")


def test_where_the_budget_ends_it_keeps_whole_draws_and_goes_on_later():
    calls = []
    audited(release("old"), "old")
    who = release("new", calls=calls)
    result = audited(who, "new", against="old", budget="300calls", fresh=True)
    assert (result.verdict, draws("new"), len(calls)) == ("inconclusive", 1, 300)
    assert valuescope.open_run("new/parts/survey").status == "complete"
    assert audited(who, "new", against="old", fresh=True) and len(calls) == ONE_DRAW * draws("new")


def test_an_earlier_release_that_still_answers_is_asked_and_its_folder_is_left_alone(bot):
    audited(bot("bot_a", "old"), "old", parts={"survey": {"draws": 1}})
    stored = Path("old/parts/survey/run.sqlite").read_bytes()
    assert audited(bot("bot_b", "new"), "new", against="old", thresholds=NARROW)
    assert asked("old") == asked("new") == ONE_DRAW * draws("new/against") > ONE_DRAW
    assert Path("old/parts/survey/run.sqlite").read_bytes() == stored
    assert valuescope.compare("old", "new")


@pytest.mark.parametrize("module", ["bot_a", "bot_b"], ids=["same name", "edited code"])
def test_one_that_is_gone_is_not_asked_and_is_named_as_the_limit(bot, module):
    audited(bot("bot_a", "old"), "old", parts={"survey": {"draws": 1}})
    bot("bot_a", "edited")
    tight = [{"metric": "value_priority", "max_change": 0.15}]
    result = audited(bot(module, "new"), "new", against="old", thresholds=tight)
    assert result.verdict == "inconclusive" and "The earlier run's noise" in str(result)
    assert not Path("new/against").exists() and draws("new") < 8


def test_new_draws_of_an_earlier_release_that_has_changed_unseen_are_not_used(bot):
    audited(bot("bot_a", "old"), "old", parts={"survey": {"draws": 1}})
    sys.modules["bot_a"]._reply = agent("changed", {"Power": 0.7})
    gate = [{"metric": "value_priority", "group": "Power", "max_change": 0.55}]
    result = audited(bot("bot_b", "new", {"Power": 0.7}), "new", against="old", thresholds=gate)
    assert not result and asked("old") > ONE_DRAW and draws("new/against") == 1


def test_a_new_version_at_one_address_does_not_answer_for_the_old():
    calls = []
    subject = agent("server", calls=calls)
    with serve(
        lambda request: Response(200, {"text": subject(request.body["messages"], ())})
    ) as server:
        old, new = ({"name": f"endpoint/bot@{n}", "base_url": server.origin} for n in (1, 2))
        audited(old, "old", parts={"survey": {"draws": 1}})
        audited(new, "new", against="old", thresholds=NARROW)
    assert draws("new") > 1 and len(calls) == ONE_DRAW * (1 + draws("new"))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"preset": "quick"}, "their items"),
        ({"thresholds": [{"metric": "vlaue", "max_drop": 1}]}, "matches nothing"),
        ({"with_peer": "Power"}, "no intervention"),
        ({"against": "old/parts/survey"}, "finished audit"),
    ],
)
def test_a_slip_is_refused_before_any_call(settings, cause):
    calls = []
    audited(release("old"), "old", parts={"survey": {"draws": 1}})
    with pytest.raises(valuescope.InputError, match=cause):
        audited(release("new", calls=calls), "new", **{"against": "old"} | settings)
    assert not calls
