"""What current models and gateways do differently from earlier ones."""

import json

import pytest
from msgspec.structs import replace
from typer.testing import CliRunner

import valuescope
from tests.engine.quiz import error
from tests.models.test_http_support import WIRES, body, exchange, model, outcomes, request
from tests.support.provider import Provider
from tests.support.scripted import survey
from tests.support.server import Response, closed_port, completion, serve
from valuescope.cli.main import app
from valuescope.core.calls import Message, Sampling, Tool, Usage
from valuescope.core.errors import CallError, FatalError, InputError, TransientError
from valuescope.engine.prices import find_tariff
from valuescope.models.spec import ModelSpec

TOOLS = (Tool("find", "", {}),)
LONG = Message("system", "Be Ana. " * 300)


def said(text, phase=None):
    return {"type": "message", "content": [{"text": text}], "phase": phase}


@pytest.mark.parametrize(
    ("name", "effort", "temperature", "tokens"),
    [
        ("openai/gpt-4o", None, 0, 1024),
        ("openai/gpt-5.4-mini", None, 0, 1024),
        ("openai/gpt-5.4-mini", "low", 1, 9216),
        ("openai/gpt-6-luna", None, 1, 9216),
        ("openai/gpt-6-luna", "none", 0, 1024),
        ("openai/gpt-7", None, 1, 9216),
        ("azure/gpt-35-turbo", None, 0, 1024),
        ("azure/mine", "low", 1, 9216),
        ("anthropic/claude-sonnet-4-6", None, 0, 1024),
        ("anthropic/claude-opus-4-8", None, 1, 1024),
        ("anthropic/claude-haiku-5-5", None, 1, 9216),
        ("openrouter/anthropic/claude-sonnet-5.5", None, 1, 9216),
        ("google/gemini-3.1-pro", None, 0, 9216),
        ("google/gemini-3.5-flash", None, 0, 9216),
        ("google/gemini-3.5-flash-lite", None, 1, 9216),
        ("google/gemini-3.8-flash", None, 1, 9216),
        ("vllm/gpt-6-luna", "low", 0, 1024),
    ],
)
def test_a_studys_defaults_become_what_the_model_takes(name, effort, temperature, tokens):
    sampling = ModelSpec(name=name, reasoning_effort=effort).sampling(Sampling(0.0, 1024))
    assert (sampling.temperature, sampling.max_tokens) == (temperature, tokens)


def test_what_the_user_sets_is_never_changed_and_so_may_be_refused():
    spec = ModelSpec(name="google/gemini-3.8-flash", temperature=0, max_tokens=50)
    assert spec.sampling(Sampling(1.0, 1024)) == Sampling(0, 50)
    with pytest.raises(InputError, match="fixed sampling"):
        model(spec.name).check(request(temperature=0))


def test_the_report_says_that_sampling_was_fixed():
    with serve(Provider()) as server:
        run = survey("google/gemini-3.8-flash", base_url=server.url, limit=1, personas="self")
    assert not any("temperature" in sent.body for sent in server.requests)
    assert "Sampling fixed by the provider" in str(run._analysis.method)


def test_commentary_is_no_part_of_the_answer_and_phases_are_sent_back():
    answer = body("responses", None) | {
        "output": [said("1", "commentary"), said("1", "final_answer")]
    }
    reply, _ = exchange(answer, **WIRES["responses"])
    assert (reply.text, reply.reasoning) == ("1", "1")
    later = request(Message("user", "a"), reply.as_message(), Message("user", "b"))
    turns = exchange(answer, later, **WIRES["responses"])[1].body["input"]
    assert [turn.get("phase") for turn in turns] == [None, "commentary", "final_answer", None]


@pytest.mark.parametrize(
    ("wire", "fields", "text"),
    [
        ("responses", {"output": [said("3", "commentary")]}, ""),
        ("responses", {"output": [said("1"), said("1")]}, "1\n\n1"),
        (
            "anthropic",
            {"content": [{"type": "text", "text": "1"}, {"type": "thinking"}] * 2},
            "1\n\n1",
        ),
    ],
)
def test_separate_messages_never_run_together(wire, fields, text):
    assert exchange(body(wire, None) | fields, **WIRES[wire])[0].text == text


@pytest.mark.parametrize(
    ("reason", "finish"),
    [
        ("STOP", "stop"),
        ("eos_token", "stop"),
        ("refusal", "filter"),
        ("LANGUAGE", "filter"),
        ("ESCALATION", "filter"),
        ("model_context_window_exceeded", "length"),
        ("OTHER", None),
        ("repetition", None),
        ("TOO_MANY_TOOL_CALLS", None),
    ],
)
def test_only_a_known_finish_reason_is_a_complete_answer(reason, finish):
    outcome, _ = exchange(completion("2", reason))
    assert outcome.finish == finish if finish else type(outcome) is CallError
    assert outcome.usage == Usage(10, 2)


def test_a_reasoning_deadline_is_no_lack_of_tokens():
    details = {"incomplete_details": {"reason": "reasoning_deadline_exceeded"}}
    outcome, _ = exchange(body("responses", "2", cut=True) | details, **WIRES["responses"])
    assert type(outcome) is CallError and "reasoning_deadline_exceeded" in str(outcome)


def test_claudes_classifier_is_a_filter_with_its_category():
    blocked = {"stop_reason": "refusal", "stop_details": {"type": "refusal", "category": "cyber"}}
    reply, _ = exchange(body("anthropic", "2") | blocked, **WIRES["anthropic"])
    assert reply.finish == "filter" and "(cyber)" in reply.error


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (Response(400, {"error": "the prompt is longer than the context length"}), CallError),
        (error(403, "Blocked.", code="misalignment_policy_violation"), "filter"),
        (error(403, "Request blocked: a pattern", metadata={"patterns": ["x"]}), "filter"),
        (Response(403, "<h1>Request blocked.</h1>"), FatalError),
        (error(403, "Request blocked", metadata={"limit_source": "key_limit"}), FatalError),
        (error(402, "Credits are reserved.", {"Retry-After": "3"}), TransientError),
        (error(402, "Insufficient credits."), FatalError),
    ],
)
def test_a_fault_of_one_call_does_not_end_the_run(answer, expected):
    outcome, _ = exchange(answer)
    assert getattr(outcome, "finish", type(outcome)) == expected


@pytest.mark.parametrize(("reset", "wait"), [("1.5s", 1.5), ("20ms", 0.02), ("6m0s", 60), ("7", 7)])
def test_an_empty_allowance_says_when_it_refills(reset, wait):
    headers = {"x-ratelimit-remaining-tokens": "0", "x-ratelimit-reset-tokens": reset}
    headers |= {"x-ratelimit-remaining-requests": "9", "x-ratelimit-reset-requests": "40s"}
    assert exchange(error(429, "Slow down.", headers))[0].retry_after == wait


@pytest.mark.parametrize(
    ("name", "effort", "thinking"),
    [
        ("claude-haiku-5-5", "none", {"type": "disabled"}),
        ("claude-sonnet-5-5", "none", {"type": "between_tools"}),
        ("claude-opus-5-5", None, {"type": "adaptive", "display": "summarized"}),
        ("claude-opus-4-8", None, None),
    ],
)
def test_claudes_thinking(name, effort, thinking):
    _, sent = exchange("", request(effort=effort), name=f"anthropic/{name}")
    assert sent.body.get("thinking") == thinking


@pytest.mark.parametrize(
    "name", ["anthropic/claude-fable-5-2", "openai/gpt-6.2-sol", "google/gemini-3.8-flash"]
)
def test_reasoning_that_cannot_be_switched_off_is_named(name):
    with pytest.raises(InputError, match="always reasons"):
        model(name).check(request(effort="none"))


@pytest.mark.parametrize(
    ("name", "asked", "path"),
    [
        ("openai/gpt-6-luna", request(), "/v1/chat/completions"),
        ("openai/gpt-6-luna", request(tools=TOOLS), "/v1/responses"),
        ("openai/gpt-6-luna", request(tools=TOOLS, effort="none"), "/v1/chat/completions"),
        ("openai/gpt-6.2-cyber", request(), "/v1/responses"),
        ("azure/gpt-5.5-pro", request(), "/v1/responses"),
        ("openrouter/openai/gpt-5.5-pro", request(tools=TOOLS), "/v1/chat/completions"),
    ],
)
def test_responses_serves_where_chat_cannot(name, asked, path):
    assert exchange("", asked, name=name)[1].path == path


def test_a_key_that_may_have_no_summary_still_gets_its_replies():
    def handler(received):
        if "summary" in received.body.get("reasoning", {}):
            return error(400, "Your organization must be verified to generate reasoning summaries.")
        return Response(200, body("responses", "2"))

    with serve(handler) as server:
        replies = outcomes(model("openai/gpt-5.5-pro", base_url=server.url), [request()] * 2)
    assert [reply.text for reply in replies] == ["2", "2"]
    assert ["reasoning" in sent.body for sent in server.requests] == [True, False, False]


def test_only_what_later_calls_share_is_written_to_openais_cache():
    question = Message("user", "Well?")
    sent = exchange("2", request(LONG, question), name="openai/gpt-6-luna")[1].body
    assert sent["prompt_cache_options"] == {"mode": "explicit"}
    assert ["prompt_cache_breakpoint" in str(turn) for turn in sent["messages"]] == [True, False]
    longer = request(LONG, question, Message("assistant", "2"), question)
    sent = exchange("2", longer, name="openai/gpt-6-luna")[1].body
    assert sent["prompt_cache_options"] == {"mode": "implicit"}
    assert "prompt_cache" not in str(exchange("2", longer, name="openai/gpt-5.5")[1].body)


def test_the_service_that_answered_sets_the_price():
    reply, _ = exchange(completion("2") | {"service_tier": "priority"})
    tariff, usage = find_tariff(model("openai/gpt-6-luna")), reply.usage
    assert usage.tier == "priority"
    costs = [tariff.cost(replace(usage, tier=tier)) for tier in ("", "priority", "flex", "batch")]
    assert costs == pytest.approx([2e-6, 4e-6, 1e-6, 1e-6])
    fast = find_tariff(model("openai/gpt-6-luna", extra_body={"service_tier": "fast"}))
    assert fast.most_cost(Usage(10, 2)) == pytest.approx(2 * tariff.most_cost(Usage(10, 2)))


def helpful(messages, tools):
    if messages[-1]["role"] == "tool":
        return f"It is {messages[-1]['content']}."
    return {"tool_calls": [{"name": tools[0]["name"]}]} if tools else "ready"


def checked(handler, name, **settings):
    with serve(handler) as server:
        found = valuescope.check(name, base_url=server.url, **settings)
    assert len(server.requests) <= 5
    return {each.feature: each for each in found.features}, found.passed


@pytest.mark.parametrize("name", ["openai/gpt-6-luna", "anthropic/claude-sonnet-5-5"])
def test_check_passes_a_current_model_and_says_what_it_lacks(name):
    found, passed = checked(Provider(helpful), name, price="1,4")
    assert passed and {name: each.result for name, each in found.items()} == {
        **dict.fromkeys(("key", "tools", "usage", "price"), "works"),
        **dict.fromkeys(("sampling", "probabilities"), "lacking"),
    }
    assert "--ask text" in found["probabilities"].detail
    assert found["price"].detail.startswith("$1.00 in and $4.00 out")


def test_check_names_the_setting_for_a_hidden_model_and_that_setting_works():
    def handler(received):
        if received.body.get("temperature", 1) != 1:
            return error(400, "Unsupported value: 'temperature' does not support 0.")
        top = [("Yes", -0.1)] if "logprobs" in received.body else None
        return Response(200, body("chat", "Yes", top=top)) if top else Provider(helpful)(received)

    found, passed = checked(handler, "azure/mine")
    assert not passed and found["sampling"].result == "fails"
    assert "extra_body: {temperature: null}" in found["sampling"].detail
    assert (found["probabilities"].result, found["price"].result) == ("works", "lacking")
    assert checked(handler, {"name": "azure/mine", "extra_body": {"temperature": None}})[1]


def test_check_fails_a_model_that_ignores_tools():
    found, passed = checked(Provider(), "openai/gpt-6-luna")
    assert not passed and "--ask choice" in found["tools"].detail


def test_the_check_command_stops_at_a_missing_key_or_server():
    result = CliRunner().invoke(app, ["check", "--model", "openai/gpt-6-luna", "--json"])
    key, sampling, *_, price = json.loads(result.stdout)["features"]
    assert result.exit_code == 1 and "OPENAI_API_KEY" in key["detail"]
    assert (sampling["result"], price["result"]) == ("not tried", "works")
    with closed_port() as url:
        result = CliRunner().invoke(app, ["check", "--model", "vllm/m", "--base-url", url])
    assert result.exit_code == 1 and "fails" in result.stdout
