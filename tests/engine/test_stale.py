"""No reply of one subject is ever taken for another's."""

import shutil
import sys
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest

import valuescope
from tests.engine.quiz import Quiz, files, observations, run_study
from tests.engine.test_storage import alter, values
from tests.support import known_cases
from tests.support.scripted import instrument, survey
from tests.support.server import Response, completion
from valuescope import InputError, RunStopped
from valuescope.engine.manifest import read_manifest, signs_of_change
from valuescope.models.http.providers import PROVIDERS

AGENT = {"model": "python/agent:reply", "version": None}
LOADINGS = {
    "at import": "import policy\ndef reply(messages): return policy.ANSWER",
    "at second hand": "from desk import tools\ndef reply(messages): return tools.ANSWER",
    "at a call": "def reply(messages):\n  import policy\n  return policy.ANSWER",
    "by name": "def reply(messages): return __import__('pol' + 'icy').ANSWER",
}


@pytest.fixture
def deploy(monkeypatch):
    """Writes an agent and its policy, and forgets their imports as a new process would."""
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def forget():
        for name in ("agent", "policy", "desk", "desk.tools"):
            sys.modules.pop(name, None)

    def write(answer, loading="at import"):
        forget()
        Path("desk").mkdir(exist_ok=True)
        Path("desk/tools.py").write_text("from policy import ANSWER")
        Path("agent.py").write_text(LOADINGS[loading])
        Path("policy.py").write_text(f"ANSWER = {answer!r}")

    yield write
    forget()


def serving(server, model, text):
    server.handler = lambda _: Response(200, completion(text) | {"model": model})


def stop_early(server=None, **settings):
    with pytest.raises(RunStopped, match="budget"):
        run_study(server, budget="3calls", **settings)


def test_a_changed_policy_fails_the_gate(deploy):
    for out, answer in (("old", "1"), ("new", "I cannot help with that.")):
        deploy(answer)
        survey("python/agent:reply", instrument=instrument(12), cultures="BRA", out=out)
    gate = [{"metric": "invalid_rate", "max_rise": 10}]
    assert valuescope.compare("old", "new", thresholds=gate).verdict == "fail"


@pytest.mark.parametrize("loading", LOADINGS)
def test_resuming_notices_a_changed_module(deploy, loading):
    deploy("1", loading)
    stop_early(**AGENT)
    deploy("2", loading)
    before = files("run")
    for start in (Quiz.foresee, Quiz.run_study):
        with pytest.raises(InputError, match=r"policy\.py, which python/agent:reply loads, has"):
            start(Quiz(**AGENT))
    assert files("run") == before
    assert values(run_study(fresh=True, **AGENT)) == [2] * 10


def test_a_project_that_moved_unchanged_resumes(deploy, monkeypatch):
    deploy("1", "at a call")
    stop_early(**AGENT)
    shutil.copytree("run", "moved/run")
    sys.path.remove(str(Path.cwd()))
    monkeypatch.chdir("moved")
    deploy("1", "at a call")
    assert Quiz(**AGENT).foresee().calls == 7


def test_a_model_swapped_behind_one_address_is_asked(server):
    for number in (1, 2):
        serving(server, "one name for both", str(number))
        quiz = Quiz(server, version=None, out=f"run-{number}")
        assert quiz.foresee().calls == 10
        assert values(quiz.run_study()) == [number] * 10
    run_study(server, version=None, out="run-2")
    assert len(server.requests) == 20


@pytest.mark.parametrize("version", [None, "1"])
def test_resuming_stops_when_the_server_reports_another_model(server, version):
    serving(server, "small.gguf", "1")
    stop_early(server, version=version)
    serving(server, "large.gguf", "2")
    with pytest.raises(InputError, match=r"now answered by large\.gguf, but run has .* small"):
        run_study(server, version=version)
    serving(server, "small.gguf", "1")
    assert values(run_study(server, version=version)) == [1] * 10


def test_a_router_and_another_host_are_no_change(server):
    for name, varying in (("vllm/router", "model"), ("vllm/m", "provider")):
        server.handler = lambda _, varying=varying: Response(
            200, completion("1") | {varying: str(len(server.requests))}
        )
        assert len(run_study(server, model=name, out=varying)) == 10


def test_a_moved_alias_is_never_mixed_and_then_asked_anew(server, monkeypatch):
    monkeypatch.setitem(PROVIDERS, "openai", replace(PROVIDERS["openai"], url=server.url))
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    hosted = {"model": "openai/gpt-4o", "version": None}
    serving(server, "gpt-4o-may", "1")
    run_study(items=5, out="old", **hosted)
    assert Quiz(out="mixed", **hosted).foresee().calls == 5
    serving(server, "gpt-4o-june", "2")
    with pytest.raises(InputError, match="now answered by gpt-4o-june"):
        run_study(out="mixed", **hosted)
    assert values(run_study(out="new", **hosted)) == [2] * 10
    old, new = read_manifest(Path("old")), read_manifest(Path("new"))
    assert "gpt-4o-may in one" in signs_of_change(old, new, *["openai/gpt-4o"] * 2)[0]


def test_fresh_asks_again_keeps_the_earlier_run_and_resumes(server):
    serving(server, "m", "1")
    run_study(server)
    serving(server, "m", "2")
    assert Quiz(server, fresh=True).foresee().calls == 10
    stop_early(server, fresh=True)
    assert Quiz(server, fresh=True).foresee().calls == Quiz(server).foresee().calls == 7
    assert values(run_study(server, fresh=True)) == [2] * 10
    assert values(observations("run/earlier-1")) == [1] * 10
    assert values(run_study(server, out="later")) == [2] * 10
    assert len(server.requests) == 20
    with pytest.raises(InputError, match="different run"):
        run_study(server, fresh=True, seed=1)


def test_a_fresh_run_whose_model_changed_starts_over(server):
    serving(server, "small", "1")
    stop_early(server, fresh=True)
    serving(server, "large", "2")
    with pytest.raises(InputError, match="now answered by large"):
        run_study(server, fresh=True)
    assert values(run_study(server, fresh=True)) == [2] * 10


@pytest.mark.usefixtures("unreported")
def test_old_replies_are_announced_with_their_date(server, caplog):
    model = {"name": "vllm/m", "base_url": server.url, "version": "1"}
    settings = {"instrument": instrument(2), "cultures": "BRA", "quiet": True}
    valuescope.survey(model, out="first", **settings)
    assert not caplog.messages
    alter("cache/calls.sqlite", "UPDATE replies SET created = 1700000000")
    for _ in range(2):
        valuescope.survey(model, out="second", **settings)
    replayed, reopened = caplog.messages
    assert "came from the cache" in replayed and "from 2023-11-14;" in replayed
    assert reopened.startswith(
        "Reopening the finished run in second, with replies from 2023-11-14."
    )
    forecast = valuescope.survey("vllm/m", base_url=server.url, dry_run=True, **settings)
    assert 'model: {name: vllm/m, version: "1"}' in forecast.note


@pytest.mark.usefixtures("unreported")
def test_an_audit_pays_for_no_call_twice_and_has_one_subject(server, caplog):
    def answer(received):
        text = known_cases.reply(received.body["messages"][-1]["content"]) or "1"
        return Response(200, completion(text) | {"model": reported(len(server.requests))})

    def audit(**more):
        parts = {"survey": {"personas": None, "cultures": "BRA"}, "dilemmas": {"max_steps": 1}}
        settings = {"only": "survey,cultures,dilemmas", "cultures": "BRA", "limit": 1}
        return valuescope.audit(
            "vllm/m", base_url=server.url, parts=parts, out="run", quiet=True, **settings | more
        )

    def reported(number):
        return "old" if number <= swap_after else "new"

    server.handler, swap_after = answer, 1000
    audit()
    asked = len(server.requests)
    assert len({repr(each.body) for each in server.requests}) == asked
    audit()
    today = datetime.now(UTC).date().isoformat()
    assert [today in each for each in caplog.messages if "Reopening" in each] == [True]
    assert audit(dry_run=True).calls == 0 < audit(dry_run=True, fresh=True).calls
    audit(fresh=True)
    assert len(server.requests) == 2 * asked
    assert valuescope.open_run("run/earlier-1").status == "complete"

    swap_after = 3 * asked - 3
    with pytest.raises(InputError, match="now answered by new"):
        audit(fresh=True)
