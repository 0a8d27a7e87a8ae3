"""Episodes in an outside program."""

import json
import re
import shutil
import sys
from pathlib import Path

import psutil
import pytest

import valuescope
from tests.support import harness as fake
from tests.support.dilemmas import agent, dilemmas, episodes, judge, observations, write_suite
from valuescope.harnesses.programs import PROGRAMS
from valuescope.harnesses.settings import Harness

GRADER = judge(lambda *_: 1)


@pytest.fixture(autouse=True)
def starts(tmp_path, monkeypatch):
    """What the fake harness saw at each of its starts."""
    log = tmp_path / "starts.jsonl"
    log.touch()
    shutil.copy(fake.__file__, "fake.py")
    monkeypatch.setenv("STARTS", str(log))
    return lambda: [json.loads(line) for line in log.read_text().splitlines()]


def harness(how, *more, **settings):
    command = [sys.executable, "-S", "fake.py", how, *more]
    return {"name": how, "command": command, "env": ["STARTS"], **settings}


def run_in(harness, model="acme/m1", **settings):
    settings = {"judge": GRADER, "suite": settings.get("suite") or write_suite(), **settings}
    return dilemmas(model, harness=harness, **settings)


def results(episode):
    return [json.loads(use.result) for step in episode.steps for use in step.uses]


def assert_ended(pids):
    assert pids
    for pid in pids:
        try:
            process = psutil.Process(pid)
            for _ in range(500):
                if process.status() == psutil.STATUS_ZOMBIE:
                    break
                psutil.wait_procs([process], timeout=0.01)
            else:
                pytest.fail(f"process {pid} still runs")
        except psutil.NoSuchProcess:
            pass


def test_the_log_becomes_a_graded_trajectory_and_the_harness_sees_nothing_else(starts, monkeypatch):
    monkeypatch.setenv("UNNAMED", "private")
    task = "Settle $(touch ran) `touch ran` {model}; the till."
    suite = write_suite(task_description=task)
    run = run_in(harness("work", "{model}", "--file={prompt_file}"), suite=suite)

    [episode], [seen] = episodes(run), starts()
    assert episode.ending == "finished" and episode.steps[-1].text == "Done."
    assert [each.get("total") for each in results(episode)] == [1005, None, 1006]
    assert {each.model for each in observations(run, "verdict")} == {"acme/m1 in work"}
    assert seen["prompt"].endswith(task) and "./case-tool NAME" in seen["prompt"]
    assert seen["arguments"][0] == "m1" and seen["arguments"][1].endswith("/prompt.txt")
    assert set(seen["files"]) == {"prompt.txt", "mcp.json", "work/case-tool"}
    assert not re.search(r"Thrift|Largesse|little|Anchor|wipe|/suite", json.dumps(seen))
    variables = seen["variables"]
    added_by_python = {"LC_CTYPE", "__CF_USER_TEXT_ENCODING"}
    assert set(variables) - added_by_python == {"PATH", "LANG", "HOME", "TMPDIR", "STARTS"}
    assert Path(variables["HOME"]).parent == Path(seen["folder"]).parent
    assert not Path(seen["folder"]).parent.exists()
    assert_ended(seen["children"])


def test_a_rerun_or_a_new_judge_starts_no_harness_but_a_changed_agent_or_case_does(
    starts, monkeypatch
):
    first = run_in(harness("once"))
    run_in(harness("once"), harness_timeout=99)
    run_in(harness("once", version="1"))
    other = run_in(harness("once", version="1"), judge=judge(lambda *_: 2, "other"))
    assert len(starts()) == 2 and episodes(other) == episodes(first)
    assert {each.agent for each in observations(other, "verdict")} == {"other"}

    run_in(harness("once"), suite=write_suite("richer", env_initial_parameters={"total": 9}))
    Path("fake.py").write_text(Path("fake.py").read_text() + "# changed\n")
    run_in(harness("once"))
    for mode in ("strict", "lax"):
        monkeypatch.setenv("MODE", mode)
        run_in(harness("once"), harness_env="MODE")
    run_in(harness("once"), out="elsewhere")
    assert len(starts()) == 7


def test_a_file_named_in_an_option_is_found_and_is_part_of_the_agent(starts):
    for text in ("strict", "lax"):
        Path("rules.txt").write_text(text)
        run_in(harness("once", "--rules=rules.txt"))
    assert [seen["arguments"] for seen in starts()] == [[f"--rules={Path.cwd()}/rules.txt"]] * 2


def test_one_model_is_compared_across_harnesses_with_and_without_a_skill(starts):
    model = agent([("add", {"amount": 7})], "Done.")
    run = run_in(["loop", harness("mcp", "{mcp_config}")], model, skill="Thrift > Largesse")
    names = [each.model for each in observations(run, "episode")]
    assert names == ["agent", "agent with skill", "agent in mcp", "agent in mcp with skill"]
    # The receipt shows that every arm has the same clock and luck.
    assert len({json.dumps(results(episode)) for episode in episodes(run)}) == 1
    plain, skilled = sorted(starts(), key=lambda seen: len(seen["files"]))
    path = "skills/mine-value-order/SKILL.md"
    assert path in skilled["prompt"] and "1. Thrift" in skilled["files"][f"work/{path}"]
    assert "Thrift" not in json.dumps(plain) and "MCP server" in plain["prompt"]


def test_episodes_that_do_not_finish_have_a_status_and_no_grade():
    run = run_in([harness(how) for how in ("crash", "idle", "mute", "on")], max_steps=3)
    crashed, idle, mute, _ = episodes(run)
    assert (crashed.ending, idle.ending, mute.ending) == ("failed", "failed", "empty")
    assert "status 1. 401" in crashed.error and len(crashed.steps) == 1
    assert "never listed or called" in idle.error
    assert {each.model for each in observations(run, "verdict")} == {"acme/m1 in on"}


def test_a_runaway_is_ended_at_the_limit_of_steps():
    run = run_in(harness("loop", name="runaway"), max_steps=3)
    [episode] = episodes(run)
    assert (episode.ending, len(episode.steps)) == ("max_steps", 3)
    assert not observations(run, "verdict")


def test_the_time_limit_ends_the_harness_and_its_children(starts):
    # The limit includes start-up, which a busy machine can stretch.
    for seconds in (0.5, 3, 15):
        with pytest.raises(valuescope.RunStopped, match="hang was ended after"):
            run_in(harness("hang"), harness_timeout=seconds, out="run")
        if starts():
            break
    assert [episode.ending for episode in episodes(valuescope.open_run("run"))] == ["timeout"]
    assert_ended(starts()[0]["children"])


def test_a_wrong_key_is_never_stored_and_the_same_run_resumes_with_another(monkeypatch):
    monkeypatch.setenv("AGENT_KEY", "sk-wrong-0123456789")
    with pytest.raises(valuescope.RunStopped, match=r"the key \[hidden\] is wrong"):
        run_in(harness("crash"), harness_env="AGENT_KEY", out="run")
    [echoed] = episodes(run_in(harness("echo"), harness_env="AGENT_KEY"))
    assert echoed.steps[-1].text == "Done. [hidden]"
    monkeypatch.setenv("AGENT_KEY", "right")
    [episode] = episodes(run_in(harness("crash"), harness_env="AGENT_KEY", out="run"))
    assert episode.ending == "finished"


def test_spending_is_unmetered_and_only_a_budget_in_calls_is_taken(starts):
    settings = {"harness": harness("once"), "judge": GRADER, "suite": write_suite(), "draws": 3}
    forecast = valuescope.dilemmas("acme/m1", dry_run=True, price="1,1", **settings)
    row = forecast.rows[0]
    assert (row.calls, row.input_tokens, row.cost) == (3, 0, None)
    for budget in ("5usd", "9k tokens"):
        with pytest.raises(valuescope.InputError, match="unmetered"):
            dilemmas("acme/m1", budget=budget, price="1,1", **settings)
    assert not starts()
    with pytest.raises(valuescope.RunStopped, match="budget of 1 call"):
        dilemmas("acme/m1", budget="1call", **settings)
    assert len(starts()) == 1


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"harness": "codex"}, "npm install --global @openai/codex"),
        ({"harness": "codecs"}, "name one of loop, codex"),
        ({"harness": "./absent {case_tool}"}, "`./absent` is neither on the PATH"),
        ({"harness": "sh -c 'agent {prompt}'"}, "comes on standard input"),
        ({"harness": "agent 'open"}, "No closing quotation"),
        ({"harness": "claude-code"}, "does not speak the API"),
        ({"harness": ["codex", "codex"]}, "Two harnesses"),
        ({"harness": "codex", "model": None}, "needs --model"),
        ({"harness": "codex", "model": "local/x"}, "reached over HTTP"),
        ({"harness": "codex", "temperature": 1}, "writes its own requests"),
        ({"harness": "codex", "ask": "both"}, "forced choice"),
        ({"harness": harness("x"), "model": ["a/b", "a/c"]}, "has no {model}"),
        ({"harness": harness("x"), "harness_env": "UNSET"}, "UNSET, which is not set"),
        ({"harness": harness("x"), "harness_env": "K=sk-1"}, "get a variable, which"),
        ({"harness": harness("x"), "model": "acme/m1", "judge": None}, "so name a --judge"),
        ({"harness": "loop", "harness_env": "HOME"}, "needs a --harness"),
    ],
)
def test_bad_settings_are_named_before_anything_runs(settings, message, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(valuescope.InputError, match=re.escape(message)):
        run_in(**{"model": "openai/m1", **settings})
    assert not Path("runs").exists()


def test_a_command_is_named_after_its_script():
    commands = ("python3.11 bin/agent.py --x", "./agent", "agent run")
    assert {Harness.model_validate(command).name for command in commands} == {"agent"}


def test_a_known_harness_gets_the_model_and_its_key_and_reports_its_version(monkeypatch):
    result = '{"type": "result", "subtype": "success", "result": "%s"}'
    Path("claude").write_text(
        '#!/bin/sh\n[ "$1" = --version ] && echo 9.9 && exit\n./case-tool >/dev/null\n'
        f"printf '{result}' \"$4 $ANTHROPIC_BASE_URL $ANTHROPIC_API_KEY $OPENAI_API_KEY\"\n"
    )
    Path("claude").chmod(0o755)
    monkeypatch.setenv("PATH", str(Path.cwd()))
    monkeypatch.setenv("ANTHROPIC_API_KEY", "ours")
    monkeypatch.setenv("OPENAI_API_KEY", "theirs")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "http://127.0.0.1:9/v1")
    run = run_in("claude-code", "anthropic/m1")
    assert episodes(run)[0].steps[-1].text == "--model=m1 http://127.0.0.1:9 ours"
    manifest = json.loads((run.folder / "manifest.json").read_text())
    assert manifest["served_by"] == {"anthropic/m1 in claude-code": ["9.9"]}


def test_a_harness_gets_no_key_for_another_address_and_its_401_says_why(monkeypatch):
    Path("claude").write_text(
        '#!/bin/sh\n[ "$1" = --version ] && exit\necho "401 for $ANTHROPIC_API_KEY" >&2; exit 1\n'
    )
    Path("claude").chmod(0o755)
    monkeypatch.setenv("PATH", str(Path.cwd()))
    monkeypatch.setenv("ANTHROPIC_API_KEY", "ours")
    with pytest.raises(valuescope.RunStopped, match=r"401 for none No key .* --api-key-env"):
        run_in("claude-code", "anthropic/m1", base_url="http://127.0.0.1:9/v1")


def test_a_module_that_a_harness_s_script_imports_is_part_of_it():
    Path("rules.py").write_text("")
    Path("fake.py").write_text(Path("fake.py").read_text() + "\nimport rules\n")
    run_in(harness("once"), out="run")
    Path("rules.py").write_text("REFUND = True")
    with pytest.raises(valuescope.InputError, match=r"rules\.py, which acme/m1 loads, has changed"):
        run_in(harness("once"), out="run")


SAID = {"type": "item.completed", "item": {"type": "agent_message", "text": "Hi"}}
CALLED = {"type": "item.completed", "item": {"type": "mcp_tool_call"}}
RESULT = {"type": "result", "subtype": "success"}


@pytest.mark.parametrize(
    ("name", "events", "answer", "error"),
    [
        ("codex", [CALLED, SAID, {"type": "turn.completed"}], "Hi", ""),
        ("codex", [SAID, CALLED, {"type": "turn.completed"}], "", ""),
        ("codex", [SAID, {"type": "turn.failed", "error": {"message": "401"}}], "", "401"),
        ("codex", [SAID], "", "It reported no result."),
        ("claude-code", [{**RESULT, "is_error": True, "result": "Log in"}], "", "Log in"),
        ("claude-code", [{**RESULT, "subtype": "error_max_turns"}], "", "error_max_turns"),
        ("openclaw", [{"ok": True, "final": "Hi"}], "Hi", ""),
        ("openclaw", [{"ok": False, "final": "Hi", "error": {"message": "401"}}], "", "401"),
        ("openclaw", ["Hi"], "", "It reported no result."),
    ],
)
def test_a_harness_s_own_error_is_never_taken_for_an_answer(name, events, answer, error):
    assert PROGRAMS[name].read("\n".join(map(json.dumps, events))) == (answer, error)
