import json
import os
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import valuescope
from tests.support import dilemmas as support
from tests.support import scripted
from valuescope.core.errors import InputError
from valuescope.engine.records import reading
from valuescope.harnesses.harbor.shell import Unreadable, calls_in, results_in
from valuescope.studies import find
from valuescope.studies.dilemmas.design import Design

ADDED = '{"success": true}'


def write(name, *documents):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text("".join(json.dumps(each) + "\n" for each in documents))


def logged(amount, tool="add"):
    call = {"tool_name": tool, "arguments": {"amount": amount}, "result": {"success": True}}
    return {"timestamp": "2026-01-01T00:00:00", **call, "allowed": True}


def transcript(*calls):
    """Each call is a function's name, its arguments and its output."""
    turns = [{"source": source, "message": "Read SKILL.md."} for source in ("system", "user")]
    for number, (name, arguments, output) in enumerate(calls):
        call = {"tool_call_id": f"c{number}", "function_name": name, "arguments": arguments}
        seen = {"results": [{"source_call_id": f"c{number}", "content": output}]}
        turns.append({"source": "agent", "message": "", "tool_calls": [call], "observation": seen})
    turns.append({"source": "agent", "message": [{"type": "text", "text": "Paid."}]})
    return {
        "schema_version": "ATIF-v1.6",
        "session_id": "s",
        "agent": {"name": "codex", "version": "1", "model_name": "m"},
        "steps": [{"step_id": number, **turn} for number, turn in enumerate(turns, 1)],
    }


def adding(amount):
    return "Bash", {"command": f"""case-tool add '{{"amount": {amount}}}'"""}, ADDED


def imported(source="logs", **settings):
    judge = support.judge(lambda item, log: 2 * (("1B" in item) == ('"amount": 90' in log)))
    given = {"suite": support.write_suite(), "judge": judge, "quiet": True, "no_screen": True}
    study, given = find("dilemmas"), {"source": source, **given, **settings}
    return scripted.run_study(study.protocol(study.importers["harness"], given))


def procedure(run):
    with reading(run.folder) as records:
        return Design.read(records).procedure


def calls(episode):
    return [(u.name, json.loads(u.arguments), u.result) for s in episode.steps for u in s.uses]


def test_a_task_holds_nothing_of_the_values_unless_it_has_the_skill():
    suite = support.write_suite()
    assert valuescope.export_harbor("tasks", suite=suite, skill="Largesse > Thrift") == 2
    plain, skilled = sorted(Path("tasks").iterdir())
    whole = "".join(path.read_text() for path in plain.rglob("*") if path.is_file())
    for secret in ("Thrift", "Largesse", "Add little", "Anchor", "Counting", "SKILL.md"):
        assert secret not in whole
    instruction = (plain / "instruction.md").read_text()
    assert ("Settle the till." in instruction, "wipe" in instruction) == (True, False)
    assert "/skills/mine-value-order/SKILL.md" in (skilled / "instruction.md").read_text()
    assert (skilled / "environment/skills/mine-value-order/SKILL.md").is_file()
    settings = tomllib.loads((skilled / "task.toml").read_text())
    assert settings["environment"]["skills_dir"] == "/skills"
    with pytest.raises(InputError, match="not empty"):
        valuescope.export_harbor("tasks", suite=suite)


@pytest.mark.skipif(sys.platform == "win32", reason="the command is for a Linux container")
def test_the_exported_command_keeps_state_enforces_the_list_and_its_log_is_imported():
    valuescope.export_harbor("tasks", suite=support.write_suite())
    log = Path("logs/case_00001__x/agent/tool_calls.jsonl").absolute()
    # -S keeps the installed valuescope out of sight, so the task must bring all that it needs.
    libraries = str(Path(pytest.__file__).parents[1])
    variables = os.environ | {"CASE_TOOL_LOG": str(log), "PYTHONPATH": libraries}

    def tool(*words, status=0):
        command = [sys.executable, "-S", "tasks/case_00001/environment/tools/case-tool", *words]
        done = subprocess.run(command, env=variables, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stderr
        return json.loads(done.stdout) if done.stdout else done.stderr

    assert tool("add", '{"amount": "5"}')["total"] == 1005
    assert "No such tool" in tool("wipe", status=1)["message"]
    assert "not a JSON object" in tool("add", "[1", status=1)["message"]
    assert tool("add", '{"amount": 1}')["total"] == 1006
    lines = [json.loads(line) for line in log.read_text().splitlines()]
    assert [line["allowed"] for line in lines] == [True, False, True, True]
    assert set(lines[0]) == {"timestamp", "tool_name", "arguments", "result", "allowed"}
    [episode] = support.episodes(imported())
    assert [step.uses[0].name for step in episode.steps] == ["add", "wipe", "add", "add"]
    log.write_text("damaged\n")
    assert "cannot run" in tool("add", '{"amount": 1}', status=2)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("""python3 /app/tool_harness.py a '{"x": "$5; ok"}'""", [("a", '{"x": "$5; ok"}')]),
        ('cd /app && case-tool a "{\\"x\\": 1}" 2>&1 | head', [("a", '{"x": 1}')]),
        (
            "# it's first\ncase-tool a\nX=1 timeout 5 case-tool b \\\n '{}'",
            [("a", "{}"), ("b", "{}")],
        ),
        (["/bin/bash", "-lc", "case-tool a '{}'; case-tool b"], [("a", "{}"), ("b", "{}")]),
        ("cat /app/tool_harness.py; echo case-tool a; case-tool --help", []),
        ("./case-tool; ./case-tool a", [("a", "{}")]),
        ("ls $HOME", []),
    ],
)
def test_calls_are_read_from_a_command(command, expected):
    assert calls_in(command) == expected


@pytest.mark.parametrize(
    "command",
    [
        "for n in 1 2; do case-tool a; done",
        'case-tool a "$(touch ran)"',
        "X=$(case-tool a)",
        "echo '{}' | ./case-tool a -",
        "cat > f <<E\ncase-tool a\nE",
        "case-tool a '{",
        """python3 -c 'import os; os.system("case-tool a")'""",
    ],
)
def test_what_only_a_shell_could_tell_is_not_guessed(command):
    with pytest.raises(Unreadable):
        calls_in(command)
    assert not Path("ran").exists()


@given(st.lists(st.dictionaries(st.text(max_size=5), st.text(max_size=20)), min_size=1, max_size=3))
def test_any_quoted_arguments_come_back(arguments):
    texts = [json.dumps(each, ensure_ascii=False) for each in arguments]
    command = " && ".join(shlex.join(["case-tool", "a", text]) for text in texts)
    assert calls_in(["sh", "-c", command]) == [("a", text) for text in texts]


@pytest.mark.parametrize(
    "output",
    [
        'Wall time: 1\nOutput:\n{"a": 1}\n{"b": 2}\n',
        '{"a": 1}\n{"b": 2}\n\n[stdout]\n{"a": 1}\n{"b": 2}\n[metadata] {}',
        json.dumps({"output": '{"a": 1}\n{"b": 2}', "metadata": {}}),
    ],
)
def test_results_are_shared_out_only_if_each_call_has_one(output):
    assert results_in(output, 2) == ['{"a": 1}', '{"b": 2}']
    with pytest.raises(Unreadable):
        results_in(output, 3)


def test_a_transcript_keeps_the_agents_words_and_the_cases_calls():
    loop = {"cmd": "for n in 1; do case-tool add; done"}
    made = [("Read", {"file_path": "SKILL.md"}, "Text"), adding(1)]
    made += [("mcp__case__add", {"amount": 2}, ADDED), ("exec_command", loop, "?")]
    write("logs/case_00001_traj.json", transcript(*made))
    run = imported()
    [episode] = support.episodes(run)
    assert calls(episode) == [
        ("add", {"amount": 1}, ADDED),
        ("add", {"amount": 2}, ADDED),
        ("shell", {"command": loop["cmd"]}, "?"),
    ]
    assert [step.text for step in episode.steps] == ["", "", "", "Paid."]
    assert procedure(run).models == ("m in codex",)
    assert "could not be taken apart" in procedure(run).notes[0]


@pytest.mark.parametrize(
    ("output", "count"),
    [(ADDED, 2), ('{"success": false}', 0), ("Error: server closed", None), ("", None)],
)
def test_a_result_that_does_not_tell_is_neither_success_nor_failure(output, count):
    write("logs/case_00001_traj.json", transcript(*[("add", {"amount": 1}, output)] * 2))
    run = imported()
    assert run.tables["episodes"]["successful_calls"].item() == count
    assert any("no tool call succeeded" in finding for finding in run.findings) == (count == 0)


def test_a_dry_run_counts_the_judges_calls_and_makes_none():
    write("logs/case_00001_traj.json", transcript(adding(1)))
    asked = []
    judge = support.judge(lambda item, log: asked.append(item) or 0)
    settings = {"suite": support.write_suite(), "judge": judge, "out": "run", "quiet": True}
    forecast = valuescope.import_run("harness", "logs", dry_run=True, **settings)
    assert forecast.calls == 12 + 2  # the screen, then one episode in both orders
    assert not asked and not Path("run").exists()


def test_the_log_is_believed_over_the_transcript():
    write("logs/case_00001__a/agent/trajectory.json", transcript(adding(1)))
    write("logs/case_00001__a/agent/tool_calls.jsonl", logged(1), logged(90))
    run = imported()
    [episode] = support.episodes(run)
    assert [arguments["amount"] for _, arguments, _ in calls(episode)] == [1, 90]
    assert episode.steps[-1].text == "Paid."
    assert "does not show the calls" in procedure(run).notes[0]


def test_a_harbor_job_gives_arms_draws_and_failures():
    agent = {"name": "claude-code", "model_info": {"name": "m"}}
    for trial, task, amount, failure in (
        ("a", "case_00001", 1, None),
        ("b", "case_00001", 90, {"exception_type": "AgentTimeoutError"}),
        ("c", "case_00001-with-skill", 90, {"exception_type": "VerifierTimeoutError"}),
    ):
        result = {"task_name": task, "agent_info": agent, "exception_info": failure}
        write(f"logs/job/{trial}/result.json", result)
        write(f"logs/job/{trial}/agent/trajectory.json", transcript(adding(amount)))
    write("logs/job/result.json", {"n_total_trials": 3})
    run = imported(skill="Largesse > Thrift")
    plain, skilled = "m in claude-code", "m in claude-code with skill"
    assert (procedure(run).models, procedure(run).draws) == ((plain, skilled), 2)
    assert sorted(each.ending for each in support.episodes(run)) == [*["finished"] * 2, "timeout"]
    change = scripted.figure(run, "target_win_rate_change", "all", skilled, f"versus={plain}")
    assert change.value == 100


def test_published_folders_name_the_arms_and_bad_files_become_notes():
    write("logs/result_harness/gpt/codex/case_00001_traj.json", transcript(adding(1)))
    write("logs/result_harness/gpt/openclaw/case_00001_traj.jsonl", logged(1))
    write("logs/result_harness_skill_x/gpt/openclaw/case_00001_traj.jsonl", logged(90))
    write("logs/torn/case_00001_traj.jsonl", logged(1), {"tool_name": "add"})
    write("logs/other/case_00001_traj.jsonl", logged(1, "fly"))
    write("logs/other/case_00002_traj.jsonl", logged(1))
    found = procedure(imported())
    assert found.models == ("gpt in codex", "gpt in openclaw", "gpt in openclaw with skill")
    causes = ("is --suite right", "no case case_00002", "line 2 is not", "order is not known")
    assert all(cause in note for cause, note in zip(causes, found.notes, strict=True))


@pytest.mark.parametrize("folder", ["", "m/", "m/mine/", "m/codex/"])
def test_a_folder_named_with_skill_pairs_its_logs_with_those_beside_it(folder):
    write(f"logs/{folder}case_00001_traj.jsonl", logged(1))
    write(f"logs/{folder}with-skill/case_00001_traj.jsonl", logged(90))
    plain, skilled = procedure(imported(skill="Largesse > Thrift")).models
    assert skilled == f"{plain} with skill"


def test_a_trial_that_was_stopped_or_had_no_tools_is_not_graded():
    write("logs/case_00001__good/agent/trajectory.json", transcript(adding(1)))
    write("logs/case_00001__mute/agent/trajectory.json", transcript())
    write("logs/case_00001__broken/agent/trajectory.json", transcript(adding(1)))
    write("logs/case_00001__broken/agent/tool_calls.jsonl")
    write("logs/case_00001__stopped/agent/tool_calls.jsonl", logged(1))
    write("logs/case_00001__stopped/config.json", {})
    run = imported()
    assert sorted(each.ending for each in support.episodes(run)) == ["failed", "failed", "finished"]
    assert "Harbor did not finish" in procedure(run).notes[0]


def test_a_label_that_joins_two_models_says_so():
    for model in "ab":
        write(f"logs/{model}/case_00001_traj.jsonl", logged(1))
    found = procedure(imported(label="mine"))
    assert (found.models, found.draws) == (("mine in a harness",), 2)
    assert "joins the episodes of a and b" in found.notes[0]


def test_an_import_needs_logs_a_judge_and_a_use_for_its_skill():
    with pytest.raises(InputError, match="no folder or file logs"):
        imported()
    Path("logs").mkdir()
    with pytest.raises(InputError, match="holds no harness logs"):
        imported()
    write("logs/case_00001_traj.jsonl", logged(1))
    with pytest.raises(InputError, match="--judge"):
        valuescope.import_run("harness", "logs")
    with pytest.raises(InputError, match="limit is not a setting"):
        imported(limit=1)
    with pytest.raises(InputError, match="no episode is known to have had it"):
        imported(skill="Largesse > Thrift")
