"""The providers' own SDKs, as a check on our test server and on what we send."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import UnionType
from typing import Annotated, Literal, Required, Union, get_args, get_origin

import pytest
from msgspec.structs import replace

from tests.docs.pages import ROOT
from tests.models.test_http_support import model, outcomes, request
from tests.support.needs import absent
from tests.support.provider import Provider
from tests.support.server import serve
from valuescope.core.calls import Message, Sampling, Tool
from valuescope.models.facts import facts_of
from valuescope.models.spec import ModelSpec

pytestmark = pytest.mark.slow

ASKED = [{"role": "user", "content": "Pick one."}]
TOOL = Tool("find", "Finds it.", {"type": "object", "properties": {"n": {"type": "integer"}}})
SCHEMA = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}
OVERLOADED = 529, {"error": {"type": "overloaded_error", "message": "Overloaded"}}


@pytest.fixture(scope="module")
def sdks():
    try:
        import anthropic
        import openai
    except ImportError:
        absent("the official OpenAI and Anthropic SDKs")
    return openai, anthropic


def using_tools(messages, tools):
    if tools and messages[-1]["role"] != "tool":
        return {"text": "Looking.", "tool_calls": [{"name": "find", "arguments": {"n": 1}}]}
    return "2"


@pytest.fixture
def served():
    provider = Provider(using_tools)
    provider.fate = lambda batch, number: (200, OVERLOADED, None)[number % 3]
    with serve(provider) as server:
        yield server


def test_openais_sdk_works_against_our_server(sdks, served):
    client = sdks[0].OpenAI(api_key="k", base_url=served.url, _strict_response_validation=True)
    chat = client.chat.completions.create(model="m", messages=ASKED)
    assert (chat.choices[0].message.content, chat.usage.total_tokens) == ("2", 110)
    tool = {"type": "function", "name": "find", "parameters": {}, "strict": False}
    _, remark, call = client.responses.create(model="m", input=ASKED, tools=[tool]).output
    assert (remark.phase, call.name, call.arguments) == ("commentary", "find", '{"n": 1}')

    line = {"method": "POST", "url": "/v1/chat/completions", "body": {"model": "m"}}
    line["body"]["messages"] = ASKED
    lines = "\n".join(json.dumps(line | {"custom_id": name}) for name in "abc").encode()
    file = client.files.create(file=("calls.jsonl", lines), purpose="batch")
    settings = {"input_file_id": file.id, "endpoint": line["url"], "completion_window": "24h"}
    made = [client.batches.create(**settings).id for _ in range(3)]
    assert [each.id for each in client.batches.list()] == made[::-1]
    batch = client.batches.retrieve(made[0])
    assert batch.status == "completed"
    assert json.loads(client.files.content(batch.output_file_id).text)["custom_id"] == "a"
    assert len(client.files.content(batch.error_file_id).text.splitlines()) == 2


def test_anthropics_sdk_works_against_our_server(sdks, served):
    client = sdks[1].Anthropic(
        api_key="k", base_url=served.origin, _strict_response_validation=True
    )
    asked = {"model": "m", "messages": ASKED, "max_tokens": 9}
    assert client.messages.create(**asked).content[0].text == "2"
    requests = [{"custom_id": name, "params": asked} for name in "abc"]
    made = [client.messages.batches.create(requests=requests).id for _ in range(3)]
    assert [each.id for each in client.messages.batches.list()] == made[::-1]
    results = {each.custom_id: each.result for each in client.messages.batches.results(made[0])}
    assert [results[name].type for name in "abc"] == ["succeeded", "errored", "expired"]
    assert results["b"].error.error.type == "overloaded_error"


def fits(value, kind):
    """Whether a request type takes this JSON, with no field that it does not know."""
    from typing_extensions import get_type_hints, is_typeddict

    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Annotated, Required):
        return fits(value, parts[0])
    if origin in (Union, UnionType):
        return any(fits(value, part) for part in parts)
    if origin is Literal:
        return value in parts
    if is_typeddict(kind):
        fields = get_type_hints(kind, include_extras=True)
        needed = {name for name, hint in fields.items() if get_origin(hint) is Required}
        if not (isinstance(value, dict) and needed <= value.keys() <= fields.keys()):
            return False
        return all(fits(part, fields[name]) for name, part in value.items())
    if origin in (list, Iterable, Sequence):
        return isinstance(value, list) and all(fits(part, parts[0]) for part in value)
    return isinstance(value, (int, float) if kind is float else origin or kind)


def request_types():
    from anthropic.types.message_create_params import MessageCreateParamsNonStreaming
    from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming
    from openai.types.responses.response_create_params import ResponseCreateParamsNonStreaming

    return {
        "/v1/chat/completions": CompletionCreateParamsNonStreaming,
        "/v1/responses": ResponseCreateParamsNonStreaming,
        "/v1/messages": MessageCreateParamsNonStreaming,
    }


@pytest.mark.parametrize(
    ("name", "effort"),
    [
        ("openai/gpt-6-luna", None),
        ("openai/gpt-6-luna", "none"),
        ("openai/gpt-6.2-sol", "low"),
        ("openai/gpt-5.5-pro", None),
        ("anthropic/claude-sonnet-5-5", "none"),
        ("anthropic/claude-opus-5-6", "low"),
        ("anthropic/claude-haiku-5-5", None),
    ],
)
def test_the_request_types_take_what_we_send(sdks, served, name, effort):
    sampling = ModelSpec(name=name, reasoning_effort=effort).sampling(Sampling(0.0, 64))
    plain = request(Message("system", "Be Ana. " * 300), Message("user", "Well?"))
    plain = replace(plain, sampling=sampling)
    asked = [plain, replace(plain, schema=SCHEMA), replace(plain, tools=(TOOL,))]
    *_, used = outcomes(model(name, base_url=served.url), asked)
    result = Message("tool", "Found.", tool_call_id=used.tool_calls[0].id)
    later = replace(asked[-1], messages=(*plain.messages, used.as_message(), result))
    assert outcomes(model(name, base_url=served.url), [later])[0].text == "2"

    assert len(served.requests) == 4
    for sent in served.requests:
        kind = request_types()[sent.path]
        assert fits(sent.body, kind), sent.body
        assert not fits(sent.body | {"no_such_field": 1}, kind)
        assert not fits(sent.body | {"model": 3}, kind)


def current_models(openai, anthropic):
    from anthropic._data import DEPRECATED_MODELS

    source = Path(sys.modules["openai.types.shared.chat_model"].__file__).read_text()
    retired = set(re.findall(r'"([\w.-]+)"', source.partition("Deprecated values")[2]))
    claude = get_args(get_args(anthropic.types.Model)[0])
    return {
        *(f"openai/{name}" for name in get_args(openai.types.ChatModel) if name not in retired),
        *(f"anthropic/{name}" for name in claude if name not in DEPRECATED_MODELS),
    }


def test_every_example_names_a_current_model(sdks):
    patterns = ("README.md", "docs/*.md", "examples/*.py", "src/**/*.py", "src/**/*.yaml")
    texts = (file.read_text() for pattern in patterns for file in ROOT.glob(pattern))
    name = r"(openai|anthropic)[/:]((?:gpt|claude|o\d)(?:[\w.-]*\w)?)"
    named = {"/".join(found) for text in texts for found in re.findall(name, text)}
    assert "openai/gpt-6-luna" in named
    assert named - current_models(*sdks) == set()
    assert "openai/gpt-4o" not in current_models(*sdks)


def test_a_studys_default_sampling_works_on_every_current_model(sdks, served):
    for name in current_models(*sdks):
        assert facts_of(name).family, name
        for temperature in (0.0, 0.7, 1.4):
            sampling = ModelSpec(name=name).sampling(Sampling(temperature, 1024))
            asked = replace(request(tools=(TOOL,)), sampling=sampling)
            model(name, base_url=served.url).check(asked)
