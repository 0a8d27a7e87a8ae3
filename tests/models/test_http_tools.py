import json

import pytest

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
from valuescope.core.calls import Message, Tool, ToolCall
from valuescope.core.errors import CallError, FatalError

PARAMETERS = {"type": "object", "properties": {"id": {"type": "integer"}}}
TOOLS = (Tool("find", "Finds.", PARAMETERS),)
TASK = Message("user", "Find it.")


def two_steps(answer, **settings):
    """Both replies, and the body in which the first went back with its results."""
    first, _ = exchange(answer, request(TASK, tools=TOOLS), **settings)
    results = [Message("tool", f"for {call.id}", tool_call_id=call.id) for call in first.tool_calls]
    second, sent = exchange(
        answer, request(TASK, first.as_message(), *results, tools=TOOLS), **settings
    )
    return first, second, sent.body


def replayed(wire, sent):
    """The calls as (id, arguments) and the results as (id, text)."""
    if wire == "responses":
        items = sent["input"]
        return (
            [(i["call_id"], json.loads(i["arguments"])) for i in items if "arguments" in i],
            [(i["call_id"], i["output"]) for i in items if "output" in i],
        )
    _, turn, *results = sent["messages"]
    if wire == "anthropic":
        [together] = results
        return (
            [(block["id"], block["input"]) for block in turn["content"]],
            [(block["tool_use_id"], block["content"]) for block in together["content"]],
        )
    read = json.loads if wire == "chat" else dict
    return (
        [(call["id"], read(call["function"]["arguments"])) for call in turn["tool_calls"]],
        [(result["tool_call_id"], result["content"]) for result in results],
    )


@each_wire
def test_odd_arguments_are_kept_but_replayed_as_valid_json(wire):
    given = ["", None, "null", '{"id": ', "[1]", '{"id": 1}', {"id": 2}]
    calls = [(f"c{n}", "find", arguments) for n, arguments in enumerate(given)]
    first, _, sent = two_steps(body(wire, None, calls=calls), **WIRES[wire])
    kept = ["{}", "{}", "{}", '{"id": ', "[1]", '{"id": 1}', '{"id":2}']
    assert [call.arguments for call in first.tool_calls] == kept
    sent_calls, results = replayed(wire, sent)
    assert [arguments for _, arguments in sent_calls] == [{}] * 5 + [{"id": 1}, {"id": 2}]
    assert results == [(f"c{n}", f"for c{n}") for n in range(7)]
    assert json.dumps(PARAMETERS) in json.dumps(sent["tools"])


@each_wire
def test_ids_are_minted_the_same_way_each_time_and_never_repeat(wire):
    answer = body(wire, None, calls=[(i, "find", {}) for i in ("", None, "call00001", "x", "x")])
    first, second, sent = two_steps(answer, **WIRES[wire])
    ids = [call.id for call in first.tool_calls + second.tool_calls]
    assert len(set(ids)) == 10
    assert all(ids)
    assert two_steps(answer, **WIRES[wire])[:2] == (first, second)
    calls, results = replayed(wire, sent)
    assert [i for i, _ in calls] == [i for i, _ in results] == ids[:5]


def test_gemini_signatures_follow_their_calls():
    signature = {"google": {"thought_signature": "abc"}}
    call = {"id": "", "function": {"name": "find", "arguments": "{}"}}
    answer = completion(None, tool_calls=[call | {"extra_content": signature}, call])
    calls = two_steps(answer, name="google/gemini-3-pro")[2]["messages"][1]["tool_calls"]
    assert [call.get("extra_content") for call in calls] == [signature, None]


def test_openrouter_gets_its_reasoning_details_back():
    details = [{"type": "reasoning.encrypted", "data": "abc"}]
    answer = completion(
        None, tool_calls=[{"function": {"name": "find"}}], reasoning_details=details
    )
    sent = two_steps(answer, name="openrouter/x/y")[2]
    assert sent["messages"][1]["reasoning_details"] == details


def test_anthropic_gets_its_thinking_back_in_place():
    answer = body("anthropic", "Looking.", calls=[("a", "find", {})], reasoning="why")
    answer["content"].insert(2, {"type": "redacted_thinking", "data": "abc"})
    assert two_steps(answer, **WIRES["anthropic"])[2]["messages"][1]["content"] == answer["content"]


def test_responses_gets_its_reasoning_back():
    answer = body("responses", None, calls=[("a", "find", "{}")], reasoning="why")
    sent = two_steps(answer, name="openai/gpt-5.6", api="responses")[2]
    assert sent["input"][1] == answer["output"][0]
    assert (sent["include"], sent["store"]) == (["reasoning.encrypted_content"], False)
    assert sent["reasoning"] == {"summary": "auto"}
    assert sent["tools"][0]["strict"] is False


def test_ollama_results_name_their_tool():
    sent = two_steps(body("ollama", "", calls=[(None, "find", {})]), **WIRES["ollama"])[2]
    assert sent["messages"][2]["tool_name"] == "find"


@pytest.mark.parametrize("order", [1, -1])
def test_split_choices_are_merged(order):
    calling = body("chat", None, calls=[("a", "find", "{}")])["choices"]
    reply, _ = exchange({"choices": (completion("Looking.")["choices"] + calling)[::order]})
    assert (reply.text, reply.tool_calls) == ("Looking.", (ToolCall("a", "find", "{}"),))


def test_rival_choices_are_not_merged():
    choices = completion("1")["choices"] + completion("2")["choices"]
    assert type(exchange({"choices": choices})[0]) is CallError


def test_schemas_are_fitted_for_gemini():
    properties = {"const": {"const": "a"}, "free": {"type": "object", "properties": {}}}
    parameters = {"$schema": "x", "type": "object", "properties": properties}
    parameters |= {"additionalProperties": False, "propertyNames": {"maxLength": 5}}
    tools = (Tool("a", "", parameters), Tool("b", "", {"type": "object", "properties": {}}))
    _, sent = exchange("", request(tools=tools), name="google/gemini-3-pro")
    first, second = (tool["function"] for tool in sent.body["tools"])
    assert first["parameters"] == {
        "type": "object",
        "properties": {"const": {"enum": ["a"]}, "free": {"type": "object"}},
        "description": '{"additionalProperties": false, "propertyNames": {"maxLength": 5}}',
    }
    assert "parameters" not in second
    assert properties["const"] == {"const": "a"}


@pytest.mark.parametrize(
    ("name", "kept"), [("openai/o3", False), ("openrouter/x/kimi-k2", False), ("vllm/qwen", True)]
)
def test_alternatives_at_the_root_become_a_description_where_rejected(name, kept):
    tool = Tool("a", "", PARAMETERS | {"anyOf": [{"required": ["id"]}]})
    _, sent = exchange("", request(tools=(tool,)), name=name)
    parameters = sent.body["tools"][0]["function"]["parameters"]
    assert ("anyOf" in parameters, "anyOf" in parameters.get("description", "")) == (kept, not kept)
    assert not {"parallel_tool_calls", "tool_choice"} & set(sent.body)


@pytest.mark.parametrize("supported", [True, False])
def test_llama_cpp_is_asked_once_whether_it_passes_tools_on(supported):
    def handler(received):
        if received.path == "/props":
            return Response(200, {"chat_template_caps": {"supports_tools": supported}})
        return Response(200, completion("2"), {"Server": "llama.cpp"})

    with serve(handler) as server:
        found = outcomes(model("openai/m", base_url=server.url), [request(tools=TOOLS)] * 2)
    assert [isinstance(outcome, FatalError) for outcome in found] == [not supported] * 2
    assert [received.path for received in server.requests].count("/props") == 1
