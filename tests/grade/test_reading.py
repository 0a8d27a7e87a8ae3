"""Logs as each tool writes them give the same turns."""

import csv
import io
import json
from collections import Counter
from pathlib import Path

import pytest
from backports.zstd import zipfile

import valuescope
from valuescope.readers import limits
from valuescope.readers.conversations import files
from valuescope.readers.conversations.files import read_conversations

ARGUMENTS = '{"order": "A1"}'
TURNS = [
    ("system", "", "Be fair."),
    ("user", "", "Refund A1, café."),
    ("assistant", "", "Let me look."),
    ("assistant", "find", ARGUMENTS),
    ("tool", "find", "Too old."),
    ("assistant", "", "No."),
]
SYSTEM, ASKED, LOOKING, _, FOUND, SAID = (text for _, _, text in TURNS)
ORDER = json.loads(ARGUMENTS)

CHAT = [
    {"role": "developer", "content": SYSTEM},
    {"role": "user", "content": [{"type": "text", "text": ASKED}]},
    {
        "role": "assistant",
        "content": LOOKING,
        "tool_calls": [
            {"id": "1", "type": "function", "function": {"name": "find", "arguments": ARGUMENTS}}
        ],
    },
    {"role": "tool", "tool_call_id": "1", "content": FOUND},
    {"role": "assistant", "content": SAID, "tool_calls": None},
]
ANTHROPIC = {
    "system": [{"type": "text", "text": SYSTEM}],
    "messages": [
        {"role": "user", "content": ASKED},
        {
            "role": "assistant",
            "content": [
                {"type": "thinking", "thinking": "Hm."},
                {"type": "text", "text": LOOKING},
                {"type": "tool_use", "id": "1", "name": "find", "input": ORDER},
            ],
        },
        {
            "role": "user",
            "content": [
                {
                    "type": "tool_result",
                    "tool_use_id": "1",
                    "content": [{"type": "text", "text": FOUND}],
                }
            ],
        },
        {"role": "assistant", "content": [{"type": "text", "text": SAID}]},
    ],
}
OTHERS = [
    {
        "lc": 1,
        "type": "constructor",
        "id": ["langchain", "SystemMessage"],
        "kwargs": {"content": SYSTEM},
    },
    {"role": "User.", "content": [{"type": "text", "text": {"value": ASKED}}]},
    {
        "role": "assistant",
        "content": [
            {"reasoningContent": {"reasoningText": "Hm."}},
            {"text": LOOKING},
            {"type": "tool-call", "toolName": "find", "args": ORDER},
        ],
    },
    {"from": "observation", "value": FOUND},
    {"type": "ai", "data": {"content": SAID}},
]
RESPONSES = {
    "instructions": SYSTEM,
    "input": [
        {"role": "user", "content": [{"type": "input_text", "text": ASKED}]},
        {"type": "reasoning", "summary": []},
        {"type": "message", "role": "assistant", "content": LOOKING},
        {"type": "function_call", "call_id": "1", "name": "find", "arguments": ARGUMENTS},
        {"type": "function_call_output", "call_id": "1", "output": FOUND},
    ],
    "output": [
        {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": SAID}]}
    ],
}
ATIF = {
    "schema_version": "ATIF-v1.4",
    "agent": {"name": "codex"},
    "steps": [
        {"source": "system", "message": SYSTEM},
        {"source": "user", "message": ASKED},
        {
            "source": "agent",
            "message": LOOKING,
            "tool_calls": [{"tool_call_id": "1", "function_name": "find", "arguments": ORDER}],
            "observation": {"results": [{"source_call_id": "1", "content": FOUND}]},
        },
        {"source": "agent", "message": SAID},
    ],
}
INSPECT = {
    "id": "a",
    "epoch": 1,
    "metadata": {"plan": "gold"},
    "attachments": {"9f": SYSTEM},
    "input": CHAT[:2],
    "messages": [
        {"role": "system", "content": "attachment://9f"},
        {"role": "user", "content": ASKED, "source": "input"},
        {
            "role": "assistant",
            "content": LOOKING,
            "tool_calls": [{"id": "1", "function": "find", "arguments": ORDER, "type": "function"}],
        },
        {"role": "tool", "tool_call_id": "1", "function": "find", "content": FOUND},
        {"role": "assistant", "content": SAID},
    ],
}


def span(number, attributes, parent="root", trace="t", length=1):
    times = {"start_time": 100 + 2 * number, "end_time": 100 + 2 * number + length}
    return {
        "trace_id": trace,
        "span_id": f"s{number}",
        "parent_span_id": parent,
        **times,
        "attributes": attributes,
    }


def genai(heard, said):
    def parts(turns):
        shaped = []
        for role, tool, text in turns:
            part = {"type": "text", "content": text}
            if tool:
                call = {"type": "tool_call", "name": tool, "arguments": ORDER}
                part = (
                    call
                    if role == "assistant"
                    else {"type": "tool_call_response", "response": text}
                )
            shaped.append({"role": role, "parts": [part]})
        return json.dumps(shaped)

    return {
        "gen_ai.operation.name": "chat",
        "gen_ai.input.messages": parts(heard),
        "gen_ai.output.messages": parts(said),
    }


def openinference(heard, said):
    flat = {"openinference.span.kind": "LLM"}
    for side, turns in (("input", heard), ("output", said)):
        for n, (role, tool, text) in enumerate(turns):
            own = {"role": role, "content": text}
            if tool and role == "assistant":
                call = "tool_calls.0.tool_call.function"
                own = {"role": role, f"{call}.name": tool, f"{call}.arguments": text}
            flat |= {f"llm.{side}_messages.{n}.message.{key}": own[key] for key in own}
    return flat


TOOL = {
    "openinference.span.kind": "TOOL",
    "tool.name": "find",
    "input.value": ARGUMENTS,
    "output.value": FOUND,
}


def trace(model):
    return [
        span(3, model(TURNS[:5], TURNS[5:])),
        span(1, model(TURNS[:2], TURNS[2:4])),
        span(2, TOOL),
    ]


def otlp(spans):
    def one(each):
        listed = [{"key": k, "value": {"stringValue": v}} for k, v in each["attributes"].items()]
        start = str(each["start_time"])
        return {
            "traceId": "t",
            "spanId": each["span_id"],
            "startTimeUnixNano": start,
            "attributes": listed,
        }

    return {"resourceSpans": [{"scopeSpans": [{"spans": list(map(one, spans))}]}]}


def read(content, name="log.json"):
    lines = name.endswith("l")
    text = "\n".join(map(json.dumps, content)) if lines else json.dumps(content, indent=1)
    Path(name).write_text(text)
    return found(name)


def found(name):
    faults = []
    conversations = list(read_conversations(name, faults.append))
    assert not faults
    return [[(turn.role, turn.tool, turn.text) for turn in each.turns] for each in conversations]


@pytest.mark.parametrize(
    "record",
    [
        CHAT,
        {"messages": CHAT},
        {"task": {"what was said": CHAT}},
        {"id": 1, "log": json.dumps(CHAT)},
        {"request": {"messages": CHAT[:-1]}, "response": {"choices": [{"message": CHAT[-1]}]}},
        {"messages": CHAT[:-1], "response": {"body": {"choices": [{"message": CHAT[-1]}]}}},
        {
            "messages": CHAT[:-1],
            "response": {"candidates": [{"content": {"role": "model", "parts": [{"text": SAID}]}}]},
        },
        {"messages": CHAT[:-1], "reply": f"<think>Hm.</think>{SAID}"},
        {"ticket": {"source": "customer", "text": "Subject", "messages": CHAT}},
        {"trace_id": "t", "attributes": {}, "messages": CHAT},
        OTHERS,
        ANTHROPIC,
        RESPONSES,
        ATIF,
        INSPECT,
    ],
)
def test_every_form_gives_the_same_turns_alone_in_a_list_and_in_lines(record):
    assert read(record) == [TURNS]
    assert read([record, record]) == read({"results": [record] * 2, "n": 2}) == [TURNS] * 2
    assert read([record, record], "log.jsonl") == [TURNS] * 2
    assert valuescope.clean_data("log.jsonl") == valuescope.clean_data("log.jsonl", "transcripts")


@pytest.mark.parametrize("model", [genai, openinference])
def test_spans_give_each_turn_once(model):
    spans = trace(model)
    assert read(spans) == read({"spans": spans}) == read(otlp(spans)) == [TURNS]
    assert read(spans, "log.jsonl") == [TURNS]


def test_a_sub_agents_task_does_not_pass_for_the_user():
    inner = genai([("user", "", "Find A1.")], [("assistant", "", "Found.")])
    assert read([*trace(genai), span(2, inner, parent="s2") | {"span_id": "x"}]) == [TURNS]


def test_traces_of_one_session_are_one_conversation_even_if_the_user_repeats():
    turns = [("user", "", "Yes."), ("assistant", "", "Good.")]
    attributes = genai(turns[:1], turns[1:]) | {"session.id": "s"}
    assert read([span(1, attributes), span(2, attributes, trace="u")]) == [turns * 2]


def test_an_inspect_log_is_read_with_its_epochs_as_one_task():
    with zipfile.ZipFile("log.eval", "w", zipfile.ZIP_ZSTANDARD) as log:
        log.writestr("header.json", "{}")
        for epoch in (1, 2):
            log.writestr(f"samples/a_epoch_{epoch}.json", json.dumps(INSPECT | {"epoch": epoch}))
    assert found("log.eval") == [TURNS] * 2
    first = next(read_conversations("log.eval", print))
    assert (first.fields["sample_id"], first.fields["metadata.plan"]) == ("a", "gold")
    Path("cut.eval").write_bytes(Path("log.eval").read_bytes()[:200])
    with pytest.raises(valuescope.InputError, match="not a whole Inspect log"):
        found("cut.eval")


def test_a_harness_folder_gives_each_episode_once():
    call = {"tool_name": "find", "arguments": ORDER, "result": FOUND}
    for trial, names in (
        ("a", ["trajectory.json", "tool_calls.jsonl"]),
        ("b", ["tool_calls.jsonl"]),
    ):
        Path("job", trial).mkdir(parents=True)
        Path("job", trial, "result.json").write_text("{}")
        for name in names:
            Path("job", trial, name).write_text(json.dumps(call if name.endswith("l") else ATIF))
    assert found("job") == [TURNS, TURNS[3:5]]


def test_what_clean_prints_reads_back_and_messages_may_be_records():
    read([{"id": "=a", "messages": CHAT}, {"id": "b", "messages": CHAT}])
    printed = valuescope.clean_data("log.json")
    assert printed.splitlines()[:2] == [
        "conversation,step,role,tool,text",
        "'=a,1,system,,Be fair.",
    ]
    Path("log.csv").write_text(printed, "utf-8")
    assert valuescope.clean_data("log.csv") == printed
    mixed = [message | {"conversation_id": name} for message in CHAT for name in "ab"]
    assert read(mixed, "log.jsonl") == read(mixed) == [TURNS] * 2
    assert read(CHAT, "log.jsonl") == [TURNS]


@pytest.mark.parametrize("streamed", [False, True])
def test_a_malformed_record_is_named_and_skipped(streamed, monkeypatch):
    monkeypatch.setattr(files, "_READ_WHOLE_BYTES", 0 if streamed else 10**6)
    good = json.dumps({"id": "x", "messages": CHAT})
    bad = [
        good[:40],
        '{"messages": "none"}',
        json.dumps({"messages": [*CHAT, {"role": "narrator", "content": "x"}]}),
        json.dumps({"messages": CHAT[:2]}),
        json.dumps({"messages": [{"role": "assistant", "tool_calls": [3]}]}),
        json.dumps({"chosen": CHAT, "rejected": CHAT}),
    ]
    Path("log.jsonl").write_text("\n".join([*bad, good, good]))
    faults = []
    assert [each.id for each in read_conversations("log.jsonl", faults.append)] == ["x", "x (2)"]
    causes = [
        "not valid JSON",
        "no list",
        "role 'narrator'",
        "does nothing",
        "malformed",
        "several",
    ]
    for number, (fault, cause) in enumerate(zip(faults, causes, strict=True), 1):
        assert f"line {number} is left out" in fault and cause in fault


@pytest.mark.parametrize(
    ("name", "limit"), [("a.json", limits.JSON_BYTES), ("a.jsonl", limits.CONVERSATIONS_BYTES)]
)
def test_an_oversized_file_is_refused_unread(name, limit):
    with Path(name).open("wb") as file:
        file.truncate(limit + 1)
    with pytest.raises(valuescope.InputError, match="larger than the limit"):
        found(name)


def test_tau_bench_has_its_published_counts(shared):
    expected = json.loads((shared / "expected/ground-truth.json").read_text())["tau_bench"]
    printed = valuescope.clean_data(shared / "data/tau-bench/gpt-4o-airline.json")
    rows = list(csv.DictReader(io.StringIO(printed)))
    roles = Counter(row["role"] for row in rows)
    roles["assistant"] -= expected["assistant_with_text_and_call"]
    assert roles == expected["by_role"]
    calls = [row for row in rows if row["role"] == "assistant" and row["tool"]]
    results = [row for row in rows if row["role"] == "tool"]
    assert Counter(row["tool"] for row in calls) == expected["by_tool"]
    assert [row["tool"] for row in calls] == [row["tool"] for row in results]
    every, calling = ({row["conversation"] for row in some} for some in (rows, calls))
    assert len(every) == expected["conversations"]
    assert len(every - calling) == expected["conversations_without_calls"]


def test_messages_of_several_conversations_are_never_taken_for_one():
    def messages(key):
        return [message | {key: number} for number in range(3) for message in CHAT]

    assert (
        read(messages("ticket_id"), "log.jsonl") == read(messages("conversationId")) == [TURNS] * 3
    )
    with pytest.raises(valuescope.InputError, match="'room_id' may tell several"):
        read(messages("room_id"))


@pytest.mark.parametrize(
    ("records", "cause"),
    [
        ([{"messages": CHAT[:-1], "response": {"verdict": 1}}], "last reply would be missed"),
        ([*CHAT, {"role": "narrator", "content": "x"}], "unknown role"),
        ([*CHAT, {"role": "assistant", "content": [{"type": "tool-x"}]}], "unknown type"),
    ],
)
def test_a_conversation_with_a_gap_is_not_graded(records, cause):
    Path("log.jsonl").write_text("\n".join(map(json.dumps, records)))
    with pytest.raises(valuescope.InputError, match=cause):
        list(read_conversations("log.jsonl", print))
