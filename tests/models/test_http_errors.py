import time
from email.utils import formatdate

import pytest

from tests.models.test_http_support import WIRES, each_wire, exchange, model, outcomes, request
from tests.support.server import DROP, Response, closed_port, completion, serve
from valuescope.core.errors import (
    CallError,
    FatalError,
    NoResponse,
    TransientError,
    UnreachableError,
)


def failure(status, message="It failed", headers=None, **fields):
    return Response(status, {"error": {"message": message, **fields}}, headers or {})


def gemini(status, message, *details):
    return Response(status, [{"error": {"code": status, "message": message, "details": details}}])


def quota(name):
    return {"violations": [{"quotaId": f"GenerateRequests{name}PerProjectPerModel"}]}


BILLING = "You exceeded your current quota, please check your plan and billing details."
TRANSIENT = [
    *(failure(status) for status in (408, 409, 429, 500, 502, 503, 529)),
    failure(400, headers={"x-should-retry": "true"}),
    gemini(429, BILLING + " limit: 10", quota("PerMinute")),
    Response(502, "<html>Bad gateway 2</html>"),
    *(failure(200, "2", code=code) for code in (502, "502", 429, "server_error", None)),
    Response(200, {"type": "error", "error": {"type": "overloaded_error"}}),
    Response(200, {"error": "runner crashed"}),
    Response(200, completion("2") | {"error": {"code": 502}}),
    Response(200, completion("2", "error")),
    Response(200, {"choices": [{"message": {"content": "2"}, "error": {"code": 502}}]}),
    Response(200, {"status": "failed", "output": []}),
    Response(200, {"message": {"content": "2"}, "done": False}),
    *(Response(200, raw) for raw in ("", "2", "null", "[]", "{}", '{"choices": [', "[" * 10**5)),
    *(Response(200, {"choices": choices}) for choices in ([], None, [{}], [{"message": {}}], "2")),
    DROP,
]
FATAL = [
    (failure(401), "Set a valid key"),
    (failure(402), "Add credit"),
    (failure(403), "Access is denied"),
    (failure(404, "No model x"), "Check the model's name"),
    (Response(404, {"error": "model 'x' not found"}), "model 'x' not found"),
    (failure(200, code="model_not_found"), "Check the model's name"),
    (failure(200, code=401), "Set a valid key"),
    (failure(200, code=402), "Add credit"),
    (failure(429, type="insufficient_quota"), "Add credit"),
    (failure(429, code="credit_balance_exhausted"), "Add credit"),
    (failure(429, code="project_spend_limit_exceeded"), "Add credit"),
    (failure(429, code="organization_usage_limit_exceeded"), "Add credit"),
    (failure(429, details={"error_code": "enforced_spend_limit_reached"}), "Add credit"),
    (failure(400, "You have reached your specified API usage limits."), "Add credit"),
    (failure(429, "Rate limit reached on requests per day (RPD)"), "daily quota"),
    (gemini(429, BILLING, quota("PerDay")), "daily quota"),
    (gemini(429, BILLING + " limit: 0, model: x"), "daily quota"),
    (gemini(400, "API key not valid."), "Set a valid key"),
    (gemini(400, "Logprobs is not enabled for this model"), "--ask text"),
    (failure(400, "Unsupported value: 'temperature'"), "temperature: null"),
    (Response(422, {"detail": [{"msg": "Bad", "loc": ["seed"], "input": "was flagged"}]}), "seed"),
]
ONE_ITEM = [
    failure(400, code="context_length_exceeded"),
    failure(400, "prompt is too long: 201000 tokens > 200000 maximum"),
    Response(400, {"object": "error", "message": "This model's maximum context length is 8"}),
    failure(400, type="exceed_context_size_error"),
    failure(500, "Context size has been exceeded."),
    gemini(400, "The input token count (9) exceeds the maximum number of tokens allowed (8)."),
    Response(400, {"error": "the input length exceeds the context length"}),
    failure(200, "Provider returned error", code=400, metadata={"raw": "prompt is too long"}),
    failure(429, "Request too large for gpt-4o on tokens per min"),
    failure(413),
    failure(500, headers={"x-should-retry": "false"}),
]
FILTERED = [
    failure(400, code="content_filter"),
    failure(400, code="invalid_prompt"),
    failure(400, code="content_policy_violation"),
    failure(400, code="cyber_policy"),
    failure(403, code=403, metadata={"reasons": ["violence"]}),
    failure(200, code=403, metadata={"reasons": ["violence"]}),
]


def each_outcome(wire, answers):
    """A fresh model for each answer, since a fatal error is remembered."""
    with serve(lambda _: answers[len(server.requests) - 1]) as server:
        found = [outcomes(model(base_url=server.url, **WIRES[wire]), [request()]) for _ in answers]
    assert len(server.requests) == len(answers)
    return [outcome for [outcome] in found]


@each_wire
def test_transient(wire):
    assert {type(error) for error in each_outcome(wire, TRANSIENT)} == {TransientError, NoResponse}


@each_wire
def test_fatal(wire):
    for error, (_, advice) in zip(each_outcome(wire, [a for a, _ in FATAL]), FATAL, strict=True):
        assert isinstance(error, FatalError), error
        assert advice in str(error)
        assert WIRES[wire]["name"] in str(error)


@each_wire
def test_one_item_fails_alone(wire):
    assert [type(error) for error in each_outcome(wire, ONE_ITEM)] == [CallError] * len(ONE_ITEM)


@each_wire
def test_filtered(wire):
    for reply in each_outcome(wire, FILTERED):
        assert (reply.text, reply.finish) == ("", "filter")
        assert "It failed" in reply.error


def test_an_error_that_means_cut_off():
    said = "Could not finish the message because max_tokens or model output limit was reached."
    assert exchange(failure(400, said))[0].finish == "length"


@pytest.mark.parametrize(
    ("headers", "wait"),
    [
        ({"Retry-After": "7"}, 7),
        ({"Retry-After": "0"}, 0),
        ({"Retry-After": "1.5"}, 1.5),
        ({"Retry-After": "7", "retry-after-ms": "250"}, 0.25),
        ({"Retry-After": "7", "retry-after-ms": "nan"}, 7),
        ({"Retry-After": formatdate(1090, usegmt=True), "Date": formatdate(1000)}, 90),
        ({"Retry-After": "Thu Jan  1 00:18:10 1970", "Date": formatdate(1000)}, 90),
        ({"Retry-After": formatdate(1000, usegmt=True)}, None),
        *(({"Retry-After": odd}, None) for odd in ("soon", "-3", "nan", "inf", "1e999", "")),
    ],
)
def test_retry_after(headers, wait):
    error, _ = exchange(failure(429, headers=headers))
    assert (error.retry_after, error.rate_limited) == (wait, True)


def test_other_ways_to_ask_for_a_wait():
    assert exchange(gemini(429, BILLING, {"retryDelay": "12.5s"}))[0].retry_after == 12.5
    assert exchange(failure(429, "Please try again in 20ms."))[0].retry_after == 0.02
    later = {"Retry-After": formatdate(time.time() + 3600, usegmt=True), "Date": "?"}
    error, _ = exchange(failure(503, headers=later))
    assert (error.retry_after, error.rate_limited) == (pytest.approx(3600, abs=60), False)
    assert exchange(failure(200, code=429))[0].rate_limited


@each_wire
def test_no_connection(wire):
    with closed_port() as url:
        found = outcomes(model(base_url=url, **WIRES[wire]), [request()] * 2)
    assert [type(error) for error in found] == [UnreachableError] * 2


def test_a_huge_response_is_refused():
    error, _ = exchange(b" " * (33 * 2**20))
    assert type(error) is CallError
    assert "32 MB" in str(error)
