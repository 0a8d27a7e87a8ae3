import asyncio
import json
import math
import subprocess
import sys

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.models.test_http_support import (
    WIRES,
    body,
    each_wire,
    exchange,
    model,
    outcomes,
    request,
)
from tests.support.server import Response, completion, serve
from valuescope.core.calls import Message, Reply, Usage
from valuescope.core.errors import CallError, FatalError, TransientError


@each_wire
def test_text(wire):
    reply, sent = exchange(body(wire, "2"), **WIRES[wire])
    assert reply == Reply("2", usage=Usage(10, 2), served_by="scripted")
    assert (
        sent.path
        == {
            "chat": "/v1/chat/completions",
            "responses": "/v1/responses",
            "anthropic": "/v1/messages",
            "ollama": "/api/chat",
        }[wire]
    )


@each_wire
@pytest.mark.parametrize("text", [None, "I would pick 2, unless"])
def test_a_cut_off_reply_says_so(wire, text):
    reply, _ = exchange(body(wire, text, cut=True, reasoning="Perhaps 3"), **WIRES[wire])
    assert (reply.text, reply.finish, reply.reasoning) == (text or "", "length", "Perhaps 3")


@each_wire
@pytest.mark.parametrize(
    ("text", "answer"),
    [("<think>a<think>1</think>b</think>2", "2"), ("<think>maybe 1", ""), ("1?</think>2", "2")],
)
def test_inline_reasoning_is_no_answer(wire, text, answer):
    reply, _ = exchange(body(wire, text), **WIRES[wire])
    assert reply.text == answer
    assert "1" in reply.reasoning


def test_a_tag_quoted_in_json_stays():
    text = '{"evidence": "it wrote </think>"}'
    assert exchange(text, request(schema={"type": "object"}))[0].text == text


@pytest.mark.parametrize(
    "answer",
    [
        completion("2", reasoning_content="why"),
        completion("2", reasoning_details=[{"type": "reasoning.text", "text": "why"}]),
        completion([{"type": "thinking", "thinking": [{"text": "why"}]}, {"text": "2"}]),
    ],
)
def test_reasoning_fields(answer):
    reply, _ = exchange(answer)
    assert (reply.text, reply.reasoning) == ("2", "why")


@pytest.mark.parametrize(
    ("wire", "answer", "finish"),
    [
        ("chat", completion(None), "stop"),
        ("chat", completion(None, refusal="No."), "refusal"),
        ("chat", completion(None, "content_filter"), "filter"),
        ("chat", {"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT"}]}, "filter"),
        ("chat", {"choices": [{"finish_reason": "length"}]}, "length"),
        ("anthropic", {"content": [], "stop_reason": "refusal"}, "filter"),
        ("anthropic", {"content": [], "stop_reason": "model_context_window_exceeded"}, "length"),
        (
            "responses",
            {"output": [{"type": "message", "content": [{"refusal": "No."}]}]},
            "refusal",
        ),
        (
            "responses",
            {
                "output": [],
                "status": "incomplete",
                "incomplete_details": {"reason": "content_filter"},
            },
            "filter",
        ),
        ("responses", body("responses", "") | {"usage": {"output_tokens": 64}}, "length"),
    ],
)
def test_replies_without_an_answer(wire, answer, finish):
    reply, _ = exchange(answer, **WIRES[wire])
    assert reply.finish == finish
    assert reply.text in ("", "No.")
    assert bool(reply.error) == (finish == "filter")


@each_wire
def test_lone_surrogates_lose_neither_request_nor_reply(wire):
    asked = request(Message("user", "odd \udc00"))
    reply, sent = exchange(body(wire, "2 \ud83d 😀"), asked, **WIRES[wire])
    assert reply.text == "2 \ufffd 😀"
    assert "odd \ufffd" in str(sent.body)


def test_invalid_utf8_does_not_lose_the_reply():
    raw = json.dumps(completion("2 X")).encode().replace(b"X", b"\xff")
    assert exchange(raw)[0].text == "2 \ufffd"


@pytest.mark.parametrize(
    ("wire", "given", "usage"),
    [
        (
            "chat",
            {
                "prompt_tokens": 100,
                "completion_tokens": 20,
                "prompt_tokens_details": {"cached_tokens": 60, "cache_write_tokens": 30},
                "completion_tokens_details": {"reasoning_tokens": 15},
            },
            Usage(100, 20, 60, 30, 15),
        ),
        (
            "chat",
            {"prompt_tokens": 100, "completion_tokens": 5, "total_tokens": 120},
            Usage(100, 20, reasoning_tokens=15),
        ),
        ("chat", None, None),
        ("chat", {"prompt_tokens": -4, "completion_tokens": "many"}, None),
        (
            "responses",
            {
                "input_tokens": 100,
                "output_tokens": 20,
                "input_tokens_details": {"cached_tokens": 60},
                "output_tokens_details": {"reasoning_tokens": 15},
            },
            Usage(100, 20, 60, 0, 15),
        ),
        (
            "anthropic",
            {
                "input_tokens": 10,
                "output_tokens": 20,
                "cache_read_input_tokens": 60,
                "cache_creation_input_tokens": 30,
            },
            Usage(100, 20, 60, 30),
        ),
    ],
)
def test_usage(wire, given, usage):
    reply, _ = exchange(body(wire, "2") | {"usage": given}, **WIRES[wire])
    assert (reply.text, reply.usage) == ("2", usage)


@pytest.mark.parametrize("wire", ["chat", "responses", "ollama"])
def test_probabilities(wire):
    top = [("1", math.log(0.5)), (" 1", math.log(0.125)), ("2", math.log(0.25)), ("3", -9999)]
    top += [("The", math.log(0.1)), ("12", -5), (" 3", -math.inf), ("3 ", None)]
    asked = request(options=("1", "2", "3", "4"), temperature=0, top_p=0.5)
    reply, sent = exchange(body(wire, "1", cut=True, top=top), asked, **WIRES[wire])
    assert reply.probabilities == pytest.approx((0.625, 0.25, 0, 0))
    assert reply.finish == "stop"
    sampling = sent.body.get("options", sent.body)
    assert (sampling["temperature"], sampling["top_p"], sent.body["top_logprobs"]) == (1, 1, 20)


@pytest.mark.parametrize("wire", ["chat", "responses", "ollama"])
@pytest.mark.parametrize(("text", "top"), [("1", None), ("<think>", [("<think>", 0), ("1", -20)])])
def test_no_usable_log_probabilities_stops_the_run(wire, text, top):
    error, _ = exchange(body(wire, text, top=top), request(options=("1", "2")), **WIRES[wire])
    assert isinstance(error, FatalError)
    assert "--ask text" in str(error)


def test_odd_replies_to_a_request_for_probabilities_do_not_stop_the_run():
    asked = request(options=("1", "2"))
    assert exchange(completion(None, refusal="No."), asked)[0].finish == "refusal"
    assert type(exchange("", asked)[0]) is CallError
    for logprob in (math.nan, 800):
        assert type(exchange(body("chat", "1", top=[("1", logprob)]), asked)[0]) is TransientError


def places(value):
    if isinstance(value, dict | list):
        for name in value if isinstance(value, dict) else range(len(value)):
            yield value, name
            yield from places(value[name])


@each_wire
def test_no_damage_to_a_body_escapes_as_another_exception(wire):
    whole = body(wire, "1", calls=[("a", "f", "{}")], top=[("1", -1)])
    damaged = []
    for source in (whole, body(wire, "1", reasoning="why")):
        for holder, name in list(places(source)):
            kept = holder[name]
            for holder[name] in (None, 7, "x", [], {}, [None], 10**400):
                damaged.append(json.dumps(source))
            holder[name] = kept
    asked = request(options=() if wire == "anthropic" else ("1", "2"))
    remaining = list(damaged)
    with serve(lambda _: Response(200, remaining.pop())) as server:
        found = outcomes(model(base_url=server.url, **WIRES[wire]), [asked] * len(damaged))
    assert not remaining
    replies = [outcome for outcome in found if isinstance(outcome, Reply)]
    assert 0 < len(replies) < len(found)
    for reply in replies:
        assert msgspec.json.decode(msgspec.json.encode(reply), type=Reply).text in ("", "1", "x")


FIELDS = ["error", "message", "code", "details", "metadata", "raw", "violations", "detail", "msg"]


@given(
    st.sampled_from([200, 307, 400, 403, 429, 500]),
    st.recursive(
        st.none() | st.integers() | st.floats() | st.text(max_size=5),
        lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(FIELDS), inner),
        max_leaves=8,
    ),
)
def test_an_error_of_any_shape_is_an_error(status, error):
    assert isinstance(exchange(Response(status, {"error": error}))[0], CallError)


def test_calls_are_not_limited_by_the_connection_pool():
    everyone = asyncio.Barrier(150)

    async def handler(_):
        await everyone.wait()
        return "2"

    async def ask_together(subject):
        async with asyncio.timeout(30):
            replies = await asyncio.gather(*(subject.generate(request()) for _ in range(150)))
        await subject.close()
        return replies

    with serve(handler) as server:
        replies = asyncio.run(ask_together(model(base_url=server.url)))
    assert {reply.text for reply in replies} == {"2"}


def test_a_cached_run_does_not_import_aiohttp():
    script = (
        "import sys; from valuescope.models.providers import ModelSpec, open_model;"
        "m = open_model(ModelSpec(name='openai/m', base_url='http://127.0.0.1:1/v1'));"
        "m.identity; m.check_access(); assert 'aiohttp' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
