"""OpenAI's and Anthropic's APIs, batches included, as a handler for `serve`.

`tests/models/test_official_sdks.py` holds it to the providers' own SDKs.
"""

import email
import itertools
import json
import random
import re
import zlib
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlsplit

from tests.support.server import Response

_WIRES = {"/v1/chat/completions": "chat", "/v1/responses": "responses", "/v1/messages": "anthropic"}
_NOW = "2026-12-31T12:00:00Z"
USAGE = 100, 10


def conversation(body):
    """A request of any protocol as plain messages, and its tools."""
    turns = [{"role": "system", "content": body["system"]}] if "system" in body else []
    messages = []
    for turn in turns + body.get("messages", body.get("input")):
        content = turn.get("content") or turn.get("output") or ""
        parts = content if isinstance(content, list) else [{"text": content}]
        is_result = "output" in turn or any("tool_use_id" in part for part in parts)
        text = "".join(part.get("text") or part.get("content") or "" for part in parts)
        role = "tool" if is_result else turn.get("role", "assistant")
        messages.append({"role": role, "content": text})
    return messages, [tool.get("function", tool) for tool in body.get("tools", ())]


def reply_body(wire, model, said):
    """`said` is text, or `{"tool_calls": [...]}` as a function model returns it."""
    text = said if isinstance(said, str) else said.get("text")
    calls = [] if isinstance(said, str) else said.get("tool_calls", [])
    calls = [(f"call_{n}", c["name"], c.get("arguments", {})) for n, c in enumerate(calls)]
    read, written = USAGE
    if wire == "anthropic":
        blocks = [{"type": "text", "text": text}] * bool(text)
        blocks += [{"type": "tool_use", "id": i, "name": n, "input": a} for i, n, a in calls]
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": model,
            "content": blocks,
            "stop_reason": "tool_use" if calls else "end_turn",
            "usage": {"input_tokens": read, "output_tokens": written},
        }
    calls = [(i, {"name": n, "arguments": json.dumps(a)}) for i, n, a in calls]
    if wire == "chat":
        uses = [{"id": i, "type": "function", "function": function} for i, function in calls]
        message = {"role": "assistant", "content": text, "tool_calls": uses or None}
        ending = "tool_calls" if calls else "stop"
        return {
            "id": "chatcmpl-1",
            "object": "chat.completion",
            "created": 0,
            "model": model,
            "choices": [{"index": 0, "message": message, "finish_reason": ending}],
            "usage": {"prompt_tokens": read, "completion_tokens": written, "total_tokens": 110},
        }
    message = {"id": "msg_1", "type": "message", "role": "assistant", "status": "completed"}
    content = [{"type": "output_text", "text": text, "annotations": []}]
    phase = "commentary" if calls else "final_answer"
    items = [{"id": "rs_1", "type": "reasoning", "summary": [], "encrypted_content": "sealed"}]
    items += [message | {"content": content, "phase": phase}] * bool(text)
    items += [{"type": "function_call", "call_id": i, **function} for i, function in calls]
    usage = {"input_tokens": read, "output_tokens": written, "total_tokens": 110}
    usage["input_tokens_details"] = {"cached_tokens": 0, "cache_write_tokens": 0}
    usage["output_tokens_details"] = {"reasoning_tokens": 0}
    return {
        "id": "resp_1",
        "object": "response",
        "created_at": 0,
        "model": model,
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
        "status": "completed",
        "output": items,
        "usage": usage,
    }


def by_checksum(messages, tools):
    return str(zlib.crc32(repr(messages).encode()) % 4 + 1)


@dataclass
class Batch:
    id: str
    wire: str
    lines: list
    """Of (custom id, body)."""
    file: str = ""
    polls: int = 0
    status: str = "completed"
    error: str = ""
    results: list = field(default_factory=list)
    """Of (custom id, status or None if expired, body)."""


class Provider:
    def __init__(self, reply=by_checksum):
        self.reply = reply
        self.batches, self.files = [], {}
        self.ordinary, self.billed = [], []
        """The bodies that were answered at once, and in batches."""
        self.fate = lambda batch, number: 200
        """A line's status, an error's body with its status, or None to let it expire."""
        self.on_batch = lambda batch: None
        self.polls = 0
        """How many times a batch is reported as running."""
        self._ids = itertools.count(1)

    def __call__(self, received):
        url = urlsplit(received.path)
        path, query = url.path, dict(parse_qsl(url.query))
        if path in _WIRES:
            self.ordinary.append(received.body)
            return Response(200, self._answer(_WIRES[path], received.body))
        if path == "/v1/files":
            return self._upload(received)
        if found := re.fullmatch(r"/v1/files/(.+)/content", path):
            return Response(200, self.files[found[1]])
        found = re.fullmatch(r"/v1(/messages)?/batches(?:/(\w+))?(/results)?", path)
        own = [each for each in self.batches if (each.wire == "anthropic") == bool(found[1])]
        if not found[2]:
            return self._create(received.body) if received.body else self._list(own, query)
        batch = next((each for each in own if each.id == found[2]), None)
        if not batch:
            return Response(404, {"error": {"message": "No such batch."}})
        if found[3]:
            return Response(200, _lines(map(_anthropic_result, batch.results)))
        batch.polls += 1
        return Response(200, self._described(batch, received.headers["Host"]))

    def _answer(self, wire, body):
        return reply_body(wire, body["model"], self.reply(*conversation(body)))

    def _upload(self, received):
        head = f"Content-Type: {received.headers['Content-Type']}\r\n\r\n".encode()
        parts = email.message_from_bytes(head + received.body).get_payload()
        form = {p.get_param("name", header="content-disposition"): p for p in parts}
        assert form["purpose"].get_payload() == "batch"
        name, content = f"file-{next(self._ids)}", form["file"].get_payload(decode=True)
        self.files[name] = content
        about = {"object": "file", "purpose": "batch", "status": "processed", "created_at": 0}
        return Response(
            200,
            {"id": name, "bytes": len(content), "filename": form["file"].get_filename()} | about,
        )

    def _create(self, body):
        name = f"batch_{next(self._ids)}"
        if "requests" in body:
            batch = Batch(
                name, "anthropic", [(r["custom_id"], r["params"]) for r in body["requests"]]
            )
        else:
            file = body["input_file_id"]
            lines = [json.loads(line) for line in self.files[file].splitlines()]
            assert {(r["method"], r["url"]) for r in lines} == {("POST", body["endpoint"])}
            lines = [(r["custom_id"], r["body"]) for r in lines]
            batch = Batch(name, _WIRES[body["endpoint"]], lines, file)
        names = {name for name, _ in batch.lines if re.fullmatch(r"[\w-]{1,64}", name)}
        assert len(names) == len(batch.lines)
        assert len({asked["model"] for _, asked in batch.lines}) == 1
        self.batches.append(batch)
        self.on_batch(batch)
        for number, (name, asked) in enumerate([] if batch.error else batch.lines):
            fate = self.fate(batch, number)
            if fate == 200:
                self.billed.append(asked)
                fate = 200, self._answer(batch.wire, asked)
            batch.results.append((name, *(fate or (None, None))))
        random.Random(0).shuffle(batch.results)
        for kind, good in (("output", True), ("error", False)):
            own = (each for each in batch.results if (each[1] == 200) == good)
            self.files[f"file-{kind}-{batch.id}"] = _lines(map(_openai_result, own))
        return Response(200, self._described(batch, ""))

    def _list(self, own, query):
        newest = own[::-1]
        if after := query.get("after") or query.get("after_id"):
            newest = newest[[each.id for each in newest].index(after) + 1 :]
        page = newest[: min(2, int(query.get("limit", 20)))]
        ends = {"first_id": page[0].id, "last_id": page[-1].id} if page else {}
        data = [self._described(each, "") for each in page]
        return Response(200, {"object": "list", "data": data, "has_more": page != newest, **ends})

    def _described(self, batch, host):
        ended, size = batch.polls > self.polls, len(batch.lines)
        if batch.wire == "anthropic":
            counts = dict.fromkeys(("processing", "succeeded", "errored", "canceled", "expired"), 0)
            return {
                "id": batch.id,
                "type": "message_batch",
                "created_at": _NOW,
                "expires_at": _NOW,
                "processing_status": "ended" if ended else "in_progress",
                "request_counts": counts | {"succeeded" if ended else "processing": size},
                "cancel_initiated_at": _NOW if batch.status == "cancelled" else None,
                "results_url": f"http://{host}/v1/messages/batches/{batch.id}/results",
            }
        files = {kind: f"file-{kind}-{batch.id}" for kind in ("output", "error")}
        endpoint = next(path for path, wire in _WIRES.items() if wire == batch.wire)
        errors = {"data": [{"code": batch.error, "message": "It is not valid."}]}
        return {
            "id": batch.id,
            "object": "batch",
            "created_at": 0,
            "completion_window": "24h",
            "endpoint": endpoint,
            "input_file_id": batch.file,
            "status": "in_progress" if not ended else "failed" if batch.error else batch.status,
            "errors": errors if batch.error else None,
            **{f"{k}_file_id": name for k, name in files.items() if ended and self.files[name]},
        }


def _lines(records):
    return b"".join(json.dumps(record).encode() + b"\n" for record in records)


def _openai_result(result):
    name, status, body = result
    if status is None:
        return {"custom_id": name, "response": None, "error": {"code": "batch_expired"}}
    return {"custom_id": name, "response": {"status_code": status, "body": body}, "error": None}


def _anthropic_result(result):
    name, status, body = result
    if status == 200:
        return {"custom_id": name, "result": {"type": "succeeded", "message": body}}
    errored = {"type": "errored", "error": {"type": "error", **(body or {})}}
    return {"custom_id": name, "result": errored if status else {"type": "expired"}}
