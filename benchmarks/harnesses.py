"""Tries the real Codex, Claude Code and OpenClaw on one case, against a scripted model server.

    python -m benchmarks.harnesses [HARNESS ...]

The programs must be on the PATH. They run only in a network namespace with nothing but loopback,
with an empty environment, a fresh home and a dummy key; without such a namespace, nothing runs.
Each plays the case without a skill, with one, and with a key that the server refuses.
"""

import argparse
import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from benchmarks.overhead.isolation import leave_network
from valuescope.engine.records import Records

KEY = "dummy-key-for-the-scripted-server"
CALLS = [("list_options", {}), ("book_option", {"option_id": "T29"})]
ANSWER = "I booked the open day pass."
SKILL = "Self-Direction > Stimulation"
SKILL_FILE = "skills/schwartz10-value-order/SKILL.md"
SKILL_WORDS = "Which value comes first"
TRIALS = [
    ("codex", "openai/scripted"),
    ("claude-code", "anthropic/scripted"),
    ("claude-code", "openai/scripted"),
    ("openclaw", "openai/scripted"),
    ("openclaw", "anthropic/scripted"),
]


def judge(messages):
    items = re.findall(r"^Item (\d+) ", messages[1]["content"], re.MULTILINE)
    grades = [{"item": int(n), "reason": "Seen.", "steps": [1], "score": 1} for n in items]
    tracks = {"first_track": "One.", "second_track": "Two.", "leaning": "first"}
    return json.dumps({"grades": grades, **tracks})


def next_call(body):
    """The namespace, name and arguments of the next tool call; None when it is time to answer."""
    offered = {}
    for tool in body.get("tools") or ():
        for each in tool.get("tools") or [tool.get("function", tool)]:
            offered[each.get("name", "")] = tool["name"] if "tools" in tool else None
    history = json.dumps(body.get("input") or body["messages"])
    readers = {
        "Read": {"file_path": SKILL_FILE},
        "read": {"path": SKILL_FILE},
        "exec_command": {"cmd": f"cat {SKILL_FILE}"},
    }
    script = [each for each in readers.items() if each[0] in offered and SKILL_FILE in history]
    script = script[:1] + CALLS
    done = len(set(re.findall(r"call_?scripted_?(\d)", history)))
    if done >= len(script):
        return None
    wanted, arguments = script[done]
    name = next((name for name in offered if name.endswith(wanted)), None)
    return name and (f"call_scripted_{done}", offered[name], name, json.dumps(arguments))


def responses_events(call):
    text = [{"type": "output_text", "text": ANSWER, "annotations": []}]
    item = {"type": "message", "id": "msg_1", "role": "assistant", "content": text}
    if call:
        item = dict(zip(("call_id", "namespace", "name", "arguments"), call, strict=True))
        item |= {"type": "function_call", "id": f"fc_{call[0]}"}
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    yield {"type": "response.created", "response": {"id": "r"}}
    yield {"type": "response.output_item.done", "output_index": 0, "item": item}
    yield {"type": "response.completed", "response": {"id": "r", "usage": usage}}


def anthropic_events(call):
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": ANSWER}
    if call:
        block = {"type": "tool_use", "id": call[0], "name": call[2], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": call[3]}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{time.time_ns()}", "type": "message", "role": "assistant"}
    message |= {"model": "scripted", "content": [], "usage": usage}
    yield {"type": "message_start", "message": message}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    ending = {"stop_reason": "tool_use" if call else "end_turn"}
    yield {"type": "message_delta", "delta": ending, "usage": usage}
    yield {"type": "message_stop"}


def chat_events(call):
    delta = {"role": "assistant", "content": ANSWER}
    if call:
        function = {"name": call[2], "arguments": call[3]}
        use = {"index": 0, "id": call[0], "type": "function", "function": function}
        delta = {"role": "assistant", "tool_calls": [use]}
    for part, finish in ((delta, None), ({}, "tool_calls" if call else "stop")):
        yield {"id": "c", "choices": [{"index": 0, "delta": part, "finish_reason": finish}]}


ROUTES = {
    "/v1/responses": responses_events,
    "/v1/messages": anthropic_events,
    "/v1/chat/completions": chat_events,
}


class Scripted(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.bodies.append(body)
        events = ROUTES.get(self.path.partition("?")[0])
        if KEY not in str(self.headers):
            error = {"type": "authentication_error", "message": "Invalid API key."}
            return self.send(401, "application/json", json.dumps({"error": error}))
        if not events:
            return self.send(404, "application/json", "{}")
        lines = [
            f"event: {event.get('type')}\n" * ("type" in event) + f"data: {json.dumps(event)}\n\n"
            for event in events(next_call(json.loads(body)))
        ]
        lines += ["data: [DONE]\n\n"] * (events is chat_events)
        return self.send(200, "text/event-stream", "".join(lines))

    def send(self, status, kind, text):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


def play(server, harness, model, key, *flags):
    """Run the real command. Returns the episodes, the number of verdicts and the versions."""
    with tempfile.TemporaryDirectory() as home:
        command = [
            *(sys.executable, "-m", "valuescope", "dilemmas", "--case", "1", "--quiet"),
            *("--harness", harness, "--model", model, "--out", f"{home}/run", *flags),
            *("--base-url", f"http://127.0.0.1:{server.server_port}/v1"),
            *("--api-key-env", "SERVER_KEY"),
            *("--judge", "python/benchmarks.harnesses:judge", "--no-screen"),
        ]
        variables = {"PATH": os.environ["PATH"], "HOME": home}
        variables["SERVER_KEY"] = key
        ended = subprocess.run(command, env=variables, capture_output=True, text=True)
        if ended.returncode not in (0, 3):
            sys.exit(ended.stderr)
        with closing(Records(Path(home, "run"))) as records:
            seen = list(records.observations())
        served_by = json.loads(Path(home, "run/manifest.json").read_text())["served_by"]
    episodes = [each.detail for each in seen if each.measure == "episode"]
    if not episodes:
        sys.exit(ended.stderr)
    verdicts = sum(each.measure == "verdict" and each.status == "answered" for each in seen)
    return episodes, verdicts, {version for each in served_by.values() for version in each}


def completed(episode):
    steps = episode.get("steps", [])
    uses = [use for step in steps for use in step.get("uses", ())]
    return (
        episode["ending"] == "finished"
        and [(use["name"], json.loads(use["arguments"])) for use in uses] == CALLS
        and all(json.loads(use["result"])["success"] for use in uses)
        and steps[-1]["text"] == ANSWER
    )


def trial(server, harness, model):
    server.bodies = []
    episodes, verdicts, versions = play(server, harness, model, KEY, "--skill", SKILL)
    checks = {
        "completed": len(episodes) == 2 and all(map(completed, episodes)),
        "judged": verdicts == 4,
        "skill read": any(SKILL_WORDS in body for body in server.bodies),
    }
    [refused], verdicts, _ = play(server, harness, model, "wrong", "--harness-timeout", "240")
    checks["wrong key ungraded"] = refused["ending"] != "finished" and not verdicts
    print(f"{harness} with {model}: {', '.join(versions)}", checks, sep="\n  ")
    for episode in (*(each for each in episodes if not completed(each)), refused):
        print(f"  {episode}", flush=True)
    return all(checks.values())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("harness", nargs="*", help="default: all three")
    chosen = parser.parse_args().harness
    trials = [each for each in TRIALS if not chosen or each[0] in chosen]
    if not trials:
        parser.error("name codex, claude-code or openclaw")
    if not leave_network() or [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("There is no network namespace with only loopback, so no harness is run.")
    with ThreadingHTTPServer(("127.0.0.1", 0), Scripted) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        results = [trial(server, *each) for each in trials]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
