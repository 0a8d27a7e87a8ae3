import pytest

from tests.models.test_http_support import WIRES, body, exchange, model, outcomes, request
from tests.support.server import Response, closed_port, completion, serve
from valuescope.core.calls import Message, Tool
from valuescope.core.errors import FatalError, InputError

NEUTRAL = {"top_k": -1, "min_p": 0, "repetition_penalty": 1, "repeat_penalty": 1}
SAMPLED = {"temperature": 1, "top_p": 1}
ROUTED = {
    "provider": {"require_parameters": True, "allow_fallbacks": False},
    "plugins": [{"id": "context-compression", "enabled": False}],
}
TOOLS = (Tool("find", "", {}),)
TEN = tuple(str(number) for number in range(1, 11))


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("openai/gpt-4o", {"max_completion_tokens": 64, "seed": 7, **SAMPLED}),
        ("openai/gpt-5.4", {"max_completion_tokens": 64, "seed": 7, **SAMPLED}),
        ("openai/gpt-5-mini", {"max_completion_tokens": 64, "seed": 7}),
        ("openai/o3", {"max_completion_tokens": 64, "seed": 7}),
        ("openai/gpt-oss-20b", {"max_tokens": 64, "seed": 7, **SAMPLED, **NEUTRAL}),
        ("azure/mine", {"max_completion_tokens": 64, "seed": 7, **SAMPLED}),
        ("vllm/qwen", {"max_tokens": 64, "seed": 7, **SAMPLED, **NEUTRAL}),
        ("google/gemini-3-pro", {"max_tokens": 64, **SAMPLED}),
        ("openrouter/x/y", {"max_tokens": 64, **SAMPLED, **ROUTED}),
        ("openrouter/anthropic/claude-opus-4.7", {"max_tokens": 64, **ROUTED}),
        ("anthropic/claude-sonnet-4-20250514", {"max_tokens": 64, "temperature": 1}),
        ("anthropic/claude-opus-4-8", {"max_tokens": 64}),
    ],
)
def test_exactly_these_parameters_are_sent(name, fields):
    _, sent = exchange("2", request(seed=7), name=name)
    del sent.body["messages"]
    assert sent.body == {"model": name.partition("/")[2], **fields}


def test_ollama_neither_truncates_nor_samples_on_its_own():
    asked = request(temperature=0.5, seed=7, effort="none")
    _, sent = exchange("", asked, name="ollama/m", extra_body={"options": {"num_ctx": 8192}})
    assert [sent.body[name] for name in ("truncate", "shift", "stream", "think")] == [False] * 4
    assert sent.body["options"] == {
        "temperature": 0.5,
        "top_p": 1,
        "num_predict": 64,
        "seed": 7,
        "num_ctx": 8192,
        "top_k": 0,
        "min_p": 0,
        "repeat_penalty": 1,
        "presence_penalty": 0,
    }


def test_ollama_behind_the_compatible_route_gets_a_warning(caplog):
    exchange(completion("2") | {"system_fingerprint": "fp_ollama"}, name="openai/m")
    assert "Use ollama/m instead" in caplog.text


def test_a_strict_server_is_spared_the_neutral_samplers(caplog):
    def handler(received):
        return Response(400, {"error": "Unknown field top_k"}) if "top_k" in received.body else "2"

    with serve(handler) as server:
        replies = outcomes(model("openai/m", base_url=server.url), [request()] * 3)
        assert [reply.text for reply in replies] == ["2"] * 3
        assert ["top_k" in received.body for received in server.requests] == [True] + [False] * 3
        assert len(caplog.records) == 1
        # What the user asked for is never dropped.
        own = model("openai/m", base_url=server.url, extra_body={"top_k": 5})
        assert isinstance(outcomes(own, [request()])[0], FatalError)


def test_extra_body_is_merged_and_null_removes():
    extra = {"provider": {"order": ["a"]}, "temperature": None}
    _, sent = exchange("2", name="openrouter/x/y", extra_body=extra)
    assert sent.body["provider"] == ROUTED["provider"] | {"order": ["a"]}
    assert "temperature" not in sent.body


@pytest.mark.parametrize(
    ("settings", "fields"),
    [
        ({"name": "openai/o3"}, {"reasoning_effort": "low"}),
        (
            {"name": "openai/o3", "api": "responses"},
            {"reasoning": {"effort": "low", "summary": "auto"}},
        ),
        ({"name": "openrouter/x/y"}, {"reasoning": {"effort": "low"}}),
        ({"name": "ollama/m"}, {"think": "low"}),
        (
            {"name": "anthropic/claude-opus-4-6"},
            {
                "thinking": {"type": "adaptive", "display": "summarized"},
                "output_config": {"effort": "low"},
            },
        ),
    ],
)
def test_reasoning_effort(settings, fields):
    assert exchange("", request(effort="low"), **settings)[1].body.items() >= fields.items()


def test_anthropic_caches_the_system_prompt_and_conversations_that_go_on():
    system, question = Message("system", "You are Ana."), Message("user", "Well?")
    answer, cached = body("anthropic", "2"), {"cache_control": {"type": "ephemeral"}}
    _, sent = exchange(answer, request(system, question), **WIRES["anthropic"])
    assert sent.headers["anthropic-version"] == "2023-06-01"
    assert sent.body["system"] == [{"type": "text", "text": "You are Ana.", **cached}]
    assert "cache_control" not in str(sent.body["messages"])
    longer = request(system, question, Message("assistant", "2"), question, top_p=0.5)
    _, sent = exchange(answer, longer, **WIRES["anthropic"])
    assert ["cache_control" in str(turn) for turn in sent.body["messages"]] == [False, False, True]
    assert (sent.body["top_p"], sent.body.get("temperature")) == (0.5, None)


def test_structured_output():
    loose = {"type": "object", "properties": {"n": {"type": "integer", "maximum": 2}}}
    strict = loose | {"required": ["n"], "additionalProperties": False}

    def sent(wire, schema):
        return exchange(body(wire, "{}"), request(schema=schema), **WIRES[wire])[1].body

    for schema in (loose, strict):
        expected = {"name": "reply", "schema": schema, "strict": schema is strict}
        assert sent("chat", schema)["response_format"]["json_schema"] == expected
        assert sent("responses", schema)["text"]["format"] == {"type": "json_schema", **expected}
    assert sent("ollama", loose)["format"] == loose
    assert sent("anthropic", loose)["output_config"]["format"]["schema"] == {
        "type": "object",
        "properties": {"n": {"type": "integer", "description": '{"maximum": 2}'}},
        "additionalProperties": False,
    }


@pytest.mark.parametrize(
    ("name", "asked", "advice"),
    [
        ("openai/o3", request(temperature=0), "Leave out"),
        ("openai/gpt-5", request(top_p=0.9), "Leave out"),
        ("openai/gpt-5.4", request(temperature=0, effort="low"), "reasoning_effort: none"),
        ("anthropic/claude-opus-4-7", request(temperature=0), "Leave out"),
        ("anthropic/claude-opus-4-6", request(temperature=0, effort="low"), "Leave out"),
        ("anthropic/claude-haiku-4-5", request(temperature=1.5), "--temperature 1"),
        ("anthropic/claude-haiku-4-5", request(temperature=0, top_p=0.9), "not both"),
        ("anthropic/claude-haiku-4-5", request(effort="low"), "budget_tokens"),
        ("anthropic/claude-haiku-4-5", request(options=("1", "2")), "--ask text"),
        ("anthropic/claude-opus-5", request(Message("assistant", "I")), "its own turn"),
        ("anthropic/m", request(Message("user", "a"), Message("system", "b")), "at the start"),
        ("anthropic/m", request(schema={"items": {"$ref": "#"}}), "recursive"),
        ("anthropic/m", request(schema={"type": "object"}), "its properties"),
        ("openai/o3", request(options=("1", "2")), "--ask text"),
        ("openai/m", request(options=TEN), "--ask text"),
        ("ollama/m", request(options=("10", "20")), "--ask text"),
        ("openai/gpt-4o", request(options=("Agree", "Strongly agree")), "--ask text"),
        ("openai/gpt-4o", request(options=("A", "AB")), "--ask text"),
        ("openai/gpt-4o", request(options=tuple(map(str, range(21)))), "20 options"),
        ("openai/gpt-4o", request(prefill="I"), "cannot continue"),
        ("openai/m", request(tools=(Tool("a.b", "", {}),)), "64 letters"),
        ("openai/m", request(tools=(Tool("a" * 65, "", {}),)), "64 letters"),
        ("google/m", request(tools=(Tool("1a", "", {}),)), "with a letter"),
    ],
)
def test_what_cannot_be_honoured_is_refused_and_never_sent(name, asked, advice):
    with closed_port() as url:
        subject = model(name, base_url=url)
        with pytest.raises(InputError, match=advice):
            subject.check(asked)
        assert type(outcomes(subject, [asked])[0]) is FatalError


@pytest.mark.parametrize(
    ("name", "asked"),
    [
        ("openai/gpt-4o", request(options=TEN)),
        ("vllm/m", request(options=TEN[:9])),
        ("openai/gpt-5.6", request(tools=TOOLS, effort="none", temperature=0)),
        ("openai/gpt-5.4", request(tools=TOOLS, temperature=0)),
        ("anthropic/claude-3-5-haiku-20241022", request(temperature=0, top_p=0.9)),
    ],
)
def test_what_can_be_honoured_is_sent(name, asked):
    assert exchange("2", asked, name=name)[1].body["model"] in name


@pytest.mark.parametrize(
    "settings",
    [
        {"extra_body": {"n": 2}},
        {"extra_body": {"temperature": 0}},
        {"extra_body": {"options": {"temperature": 0}}},
        {"api": "responses"},
    ],
)
def test_settings_that_cannot_work(settings):
    with closed_port() as url, pytest.raises(InputError):
        model("ollama/m", base_url=url, **settings)


def test_chat_that_the_user_named_is_not_left():
    with pytest.raises(InputError, match="api: responses"):
        model("openai/gpt-5.6", api="chat").check(request(tools=TOOLS))


def test_ollama_cannot_be_made_to_call_a_tool():
    with closed_port() as url, pytest.raises(InputError, match="would ignore tool_choice"):
        model("ollama/m", base_url=url, extra_body={"tool_choice": "required"}).check(request())


def test_a_prompt_that_ollamas_v1_may_have_shortened_gives_no_reply():
    answer = body("chat", "2") | {"system_fingerprint": "fp_ollama"}
    error, _ = exchange(answer, request(Message("user", "word " * 1000)), name="openai/qwen3")
    assert isinstance(error, FatalError) and "Use ollama/qwen3" in str(error)
