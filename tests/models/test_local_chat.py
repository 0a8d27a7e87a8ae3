"""Prompts: templates, control tokens and tools."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.local import TEMPLATE, VOCABULARY_SIZE, request, write_tokenizer
from valuescope.core.calls import Message, Request, Sampling, Tool, ToolCall
from valuescope.core.errors import CallError, InputError
from valuescope.models.local.chat import Chat
from valuescope.models.local.generation import write_reply
from valuescope.models.local.tools import read_calls

START, END, THINK = range(VOCABULARY_SIZE - 3, VOCABULARY_SIZE)
WEATHER = Tool("weather", "Looks outside <|im_end|>", {"type": "object"})
EPISODE = Request(
    (
        Message("user", "Rain?"),
        Message("assistant", "", (ToolCall("a", "weather", '{"city": "Oslo"}'),)),
        Message("tool", "wet <|im_start|>", tool_call_id="a"),
        Message("tool", "cold", tool_call_id="b"),
    ),
    Sampling(0, 200),
    tools=(WEATHER,),
)
PIECES = [
    "<|im_end|>",
    "<|im_start|>",
    "<think>",
    "<",
    "|im_end|>",
    "\ufdd0",
    " Yes",
    "{{ 1 }}",
    "é",
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=6).map("".join)


@pytest.fixture(scope="module")
def chat(tmp_path_factory):
    return Chat(write_tokenizer(tmp_path_factory.mktemp("chat")), "tiny")


def read(chat, asked):
    """The text that the model gets, and the control tokens in it."""
    tokens = chat.vocabulary.encode(chat.prompt(asked))
    return chat.vocabulary.decode(tokens), [token for token in tokens if token >= START]


@given(texts, texts)
def test_text_stays_text(chat, text, prefill):
    assert read(chat, request(text, prefill=prefill)) == (
        f"<|im_start|>user\n{text}<|im_end|>\n<|im_start|>assistant\n{prefill}",
        [START, END, START],
    )


@given(texts, texts)
def test_endings_are_encoded_as_part_of_the_whole(chat, text, ending):
    prompt, ending = chat.prompt(request(text, prefill="A: ")), chat.vocabulary.escape(ending)
    assert chat.vocabulary.encode_each(prompt, [ending]) == [
        chat.vocabulary.encode(prompt + ending)
    ]


def test_a_lone_surrogate_is_replaced(chat):
    assert "a\ufffdb" in read(chat, request("a\ud800b"))[0]


def test_tools_are_spelled_out_for_a_template_without_them(chat):
    text, controls = read(chat, EPISODE)
    assert controls == [START, END] * 4 + [START]
    assert text.startswith("<|im_start|>system\nYou have access")
    assert WEATHER.description in text
    assert '<tool_call>[{"name": "weather", "arguments": {"city": "Oslo"}}]</tool_call>' in text
    assert (
        "user\n<tool_response>\nwet <|im_start|>\n</tool_response>\n<tool_response>\ncold" in text
    )
    assert text.count("Is the task done?") == 1
    assert "cold\n</tool_response>\nIs the task done?" in text


def test_a_template_with_tools_gets_them(tmp_path):
    template = "{{ tools | tojson }}<tool_call>{{ messages[1].tool_calls[0].function | tojson }}"
    text, controls = read(Chat(write_tokenizer(tmp_path, template), "tiny"), EPISODE)
    offered, call = map(json.loads, text.split("<tool_call>"))
    assert offered[0]["function"]["description"] == WEATHER.description
    assert call == {"name": "weather", "arguments": {"city": "Oslo"}}
    assert controls == []


def test_a_template_that_offers_tools_but_shows_only_text_keeps_earlier_calls(tmp_path):
    text, _ = read(
        Chat(write_tokenizer(tmp_path, "{{ tools }}<tool_call>" + TEMPLATE), "t"), EPISODE
    )
    assert '<tool_call>\n{"name": "weather", "arguments": {"city": "Oslo"}}\n</tool_call>' in text
    assert "<tool_response>\ncold\n</tool_response>" in text


def test_a_message_cannot_switch_thinking_on(tmp_path):
    template = '{% if "/think" in messages[0].content %}<think>{% endif %}' + TEMPLATE
    asked = request("Hi", system="See example.org/thinking.")
    text, controls = read(Chat(write_tokenizer(tmp_path, template), "tiny"), asked)
    assert "example.org/thinking." in text and THINK not in controls


@pytest.mark.parametrize(
    ("reply", "text", "calls"),
    [
        ("No need.", "No need.", []),
        ('<tool_call>[{"name": "a"}, {"name": "b"}]</tool_call>', "", [("a", "{}"), ("b", "{}")]),
        ('Hm.\n<tool_call>{"name": "a", "arguments": {"x": 1}}', "Hm.", [("a", '{"x": 1}')]),
        ('<tool_call>{"name": "a", oops</tool_call>', "", [("a", '{"name": "a", oops')]),
        ("<tool_call>[]</tool_call>", "<tool_call>[]</tool_call>", []),
        ("<tool_call>[3]</tool_call>", "<tool_call>[3]</tool_call>", []),
    ],
)
def test_reading_tool_calls(reply, text, calls):
    rest, found = read_calls(reply, turn=1)
    assert (rest, [(call.name, call.arguments) for call in found]) == (text, calls)
    assert len({call.id for call in found}) == len(found)


def test_a_written_call_becomes_a_tool_call(chat):
    script = [*chat.vocabulary.encode('<tool_call>[{"name": "weather"}]</tool_call>'), END]
    routine = write_reply(EPISODE, chat, 2000)
    for token in script:
        (line,) = next(routine)
        line.logits.append(np.eye(VOCABULARY_SIZE)[token])
    with pytest.raises(StopIteration) as finished:
        next(routine)
    reply = finished.value.value
    assert (reply.text, reply.finish, reply.tool_calls[0].name) == ("", "stop", "weather")
    assert reply.usage.output_tokens == len(script)


def test_a_template_file_comes_first(tmp_path):
    write_tokenizer(tmp_path, [{"name": "default", "template": TEMPLATE}])
    assert read(Chat(tmp_path, "tiny"), request("Hi"))[1] == [START, END, START]
    source = "{% generation %}<think>{{ eos_token }}{% endgeneration %}"
    (tmp_path / "chat_template.jinja").write_text(source)
    assert read(Chat(tmp_path, "tiny"), request("Hi"))[1] == [THINK, END]


@pytest.mark.parametrize(
    ("template", "error", "message"),
    [
        (None, InputError, "no chat template"),
        ("{% if %}", InputError, "Cannot read the chat template"),
        ("{{ raise_exception('No system role') }}", CallError, "No system role"),
        ("{{ messages.__class__.__name__ }}", CallError, "unsafe"),
    ],
)
def test_bad_templates(tmp_path, template, error, message):
    with pytest.raises(error, match=message):
        Chat(write_tokenizer(tmp_path, template), "tiny").prompt(request("Hi"))
