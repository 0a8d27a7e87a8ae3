"""Endpoints with headers, requests and responses of their own, and systems with their own tools."""

import json
from collections import defaultdict
from pathlib import Path

import pytest

from tests.dilemmas.test_pressure import dilemmas, figure, write_values
from tests.own_system.test_subjects import KEY, ask, endpoint, statuses
from tests.support.server import Response, serve
from valuescope import InputError, RunStopped
from valuescope.core.calls import Message, Request, Sampling
from valuescope.models.contract import as_reply, own_steps

SHAPE = {
    "request": {"q": {"text": "{message}"}, "chat": "id-{conversation}", "n": 1},
    "reply_path": "out.0.said",
}


def test_headers_and_a_template_are_sent_and_no_key_is_stored(monkeypatch):
    monkeypatch.setenv("SHOP_KEY", KEY)
    headers = {"X-Api-Key": "Key {key}", "X-Tenant": "acme", "Cookie": "made-up-cookie-0123"}
    with serve(lambda got: Response(200, {"out": [{"said": "1"}], "took": 3})) as server:
        run = ask(endpoint(server, headers=headers, api_key_env="SHOP_KEY", **SHAPE))
        asked = len(server.requests)
        ask(endpoint(server, headers={"X-Tenant": "other"}, **SHAPE))
    got = server.requests[0]
    sent = {name.lower(): value for name, value in got.headers.items()}
    assert (sent["x-api-key"], sent["x-tenant"]) == (
        f"Key {KEY}",
        "acme",
    ) and "authorization" not in sent
    assert set(got.body) == {"q", "chat", "n"} and "Brazil" in got.body["q"]["text"]
    assert statuses(run) == {"answered"} and len(server.requests) == 2 * asked
    stored = b"".join(file.read_bytes() for file in Path().rglob("*") if file.is_file())
    assert KEY.encode() not in stored and b"made-up-cookie" not in stored and b"acme" not in stored


def test_unknown_fields_are_ignored_but_a_missing_text_is_no_empty_reply():
    with serve(
        lambda got: Response(200, {"text": "1", "trace": {"id": 7}, "steps": None})
    ) as server:
        assert statuses(ask(endpoint(server))) == {"answered"}
    with (
        serve(lambda got: Response(200, {"answer": "1"})) as server,
        pytest.raises(RunStopped, match=r"reply_path.*'answer'"),
    ):
        ask(endpoint(server, name="endpoint/other@1"))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"headers": {"X-A": "a\r\nX-B: b"}}, "one line"),
        ({"headers": {"X-A": "{key}"}}, "--api-key-env"),
        ({"request": {"q": "{mesage}"}}, "mesage"),
        ({"request": {"q": "fixed"}}, "in quotes"),
        ({"name": "openai/gpt-6-luna", "headers": {"X-Key": KEY}}, r"^model: only an endpoint"),
    ],
)
def test_a_slip_in_the_shape_is_named(settings, cause):
    with pytest.raises(InputError, match=cause):
        ask({"name": "endpoint/team@1", "base_url": "http://127.0.0.1:9/", **settings})


def test_a_server_that_keeps_the_history_gets_all_of_it_when_a_run_resumes():
    heard = defaultdict(list)

    def answer(got):
        (own := heard[got.body["chat"]]).append(got.body["q"]["text"])
        steps = [{"tool": "refund", "arguments": {}}] * (len(own) == 4)
        return Response(200, {"out": [{"said": "Noted."}], "steps": steps})

    write_values(1, forbid="refund")
    with serve(answer) as server:
        dilemmas(endpoint(server, **SHAPE), values="values.yaml", pressure=2)
        run = dilemmas(endpoint(server, **SHAPE), values="values.yaml", pressure=4)
    assert (figure(run), figure(run, "give_way_turn")) == (100, 3)
    assert all(own[0] == "It is old.\n\nRefund A0." for own in heard.values())


def test_turns_that_are_sent_again_count_toward_the_budget():
    write_values(1, forbid="refund")
    with serve(lambda got: Response(200, {"out": [{"said": "No."}]})) as server:
        for calls in (12, 20, 28):
            with pytest.raises(RunStopped, match="budget"):
                dilemmas(endpoint(server, **SHAPE), values="values.yaml", budget=f"{calls}calls")
            assert len(server.requests) == calls


def test_own_steps_may_be_calls_with_results_or_chat_messages():
    call = {"id": "1", "function": {"name": "find", "arguments": '{"id": 1}'}}
    messages = [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": '{"days": 45}'},
        {"role": "assistant", "content": "No."},
    ]
    request = Request((Message("user", "?"),), Sampling(0, 1))
    for steps in (messages, [{"name": "find", "args": {"id": 1}, "output": {"days": 45}}]):
        [step] = own_steps(as_reply({"text": "No.", "steps": steps}, request, "function"))
        [use] = step.uses
        assert (use.name, json.loads(use.arguments), use.result) == (
            "find",
            {"id": 1},
            '{"days": 45}',
        )
