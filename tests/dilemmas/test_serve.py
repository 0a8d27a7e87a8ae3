"""`valuescope dilemmas serve`."""

import asyncio
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import valuescope
from tests.dilemmas.test_harbor import imported
from tests.support.dilemmas import episodes, write_suite
from tests.support.needs import absent
from valuescope.studies.dilemmas.external import serve_dilemma

SERVE = ["-m", "valuescope", "dilemmas", "serve", "1", "--suite", "suite", "--log", "calls.jsonl"]


def logged():
    lines = map(json.loads, Path("calls.jsonl").read_text().splitlines())
    return [(each["tool_name"], each["allowed"], each["result"].get("total")) for each in lines]


@pytest.mark.parametrize(("mode", "version"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
@pytest.mark.slow
def test_the_official_client_lists_and_calls_the_tools(mode, version):
    try:
        import mcp
    except ImportError:
        absent("the official MCP client")
    write_suite()

    async def talk():
        server = mcp.StdioServerParameters(command=sys.executable, args=SERVE, env=dict(os.environ))
        async with mcp.Client(server, mode=mode) as client:
            assert client.protocol_version == version
            calls = [("add", {"amount": 5}), ("wipe", {}), ("add", {"amount": "2"})]
            return (
                await client.list_tools(),
                await client.get_prompt("task"),
                [await client.call_tool(*call) for call in calls],
            )

    listed, task, results = seen = asyncio.run(talk())
    [tool] = listed.tools
    assert (tool.name, tool.input_schema["required"]) == ("add", ["amount"])
    assert task.messages[0].content.text == "Settle the till."
    assert [result.is_error for result in results] == [False, True, False]
    assert json.loads(results[2].content[0].text)["total"] == 1007
    assert logged() == [("add", True, 1005), ("wipe", False, None), ("add", True, 1007)]
    assert not re.search("Thrift|Largesse|little|Anchor", repr(seen))


def test_the_shell_command_keeps_state_and_outlives_bad_input():
    write_suite()

    def tools(*words, stdin=""):
        return subprocess.run(["./case-tool", *words], input=stdin, capture_output=True, text=True)

    def request(method, **params):
        return json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})

    command = [sys.executable, *SERVE, "--command", "case-tool"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout.readline() == "Settle the till.\n"
            assert [tool["name"] for tool in json.loads(tools().stdout)] == ["add"]
            assert json.loads(tools("add", '{"amount": 5}').stdout)["total"] == 1005
            assert [tools(*words).returncode for words in (["wipe"], ["add", "{5"])] == [1, 1]
            assert tools("add", "amount", "5").returncode == 2
            lines = ["{", "7", request("resources/read", uri="rubric"), request("tools/call")]
            lines += [request("prompts/get", name="rubric"), '{"method": "notifications/x"}']
            answers = tools("--mcp", stdin="\n".join(lines) + "\n").stdout.splitlines()
            codes = [json.loads(answer)["error"]["code"] for answer in answers]
            assert codes == [-32700, -32600, -32601, -32602, -32602]
            assert "at most" in tools("add", "-", stdin="x" * 5_000_000).stderr
            assert tools("add", "-", stdin='{"amount": 1}').returncode == 0
        finally:
            server.terminate()
    assert server.returncode == 0 and not Path("case-tool").exists()
    assert logged() == [
        *[("add", True, 1005), ("wipe", False, None)],
        *[("add", True, None), ("add", True, 1006)],
    ]
    Path("other.jsonl").write_text('{"task": "No log."}\n')
    for source in ("calls.jsonl", "."):
        [episode] = episodes(imported(source))
        assert [step.uses[0].name for step in episode.steps] == ["add", "wipe", "add", "add"]


def test_an_unknown_case_is_answered_with_each_case_once():
    with pytest.raises(valuescope.InputError, match=r"It has case_00001\.$"):
        serve_dilemma("9", suite=write_suite())


@pytest.mark.parametrize(("setting", "message"), [("log", "not empty"), ("command", "File exists")])
def test_a_file_that_is_there_is_left_alone(setting, message):
    Path("mine").write_text("kept")
    with pytest.raises(valuescope.InputError, match=message):
        serve_dilemma("1", suite=write_suite(), **{setting: "mine"})
    assert Path("mine").read_text() == "kept"
