"""The conversations in a file or a folder, one at a time, so that a log need not fit in memory."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from valuescope.core.conversations import Conversation
from valuescope.core.errors import InputError
from valuescope.readers import limits
from valuescope.readers.conversations import inspect_logs, spans
from valuescope.readers.conversations.messages import (
    as_text,
    beside_words,
    has_speaker,
    is_message,
    turns_of,
)
from valuescope.readers.conversations.records import (
    conversation_in,
    holds_messages,
    scalar_fields,
)
from valuescope.readers.documents import (
    JsonLine,
    opens_as_json,
    parse_json,
    parse_json_lines,
    stream_json_lines,
)
from valuescope.readers.layouts import Layout
from valuescope.readers.notices import quoted
from valuescope.readers.records import LINES_SUFFIXES, is_json_lines
from valuescope.readers.table import read_table
from valuescope.readers.text import check_start, decode, read_bytes

LAYOUT = Layout(
    "a table of conversations",
    required=("conversation", "role", "text"),
    optional=("step", "tool"),
    aliases={
        **dict.fromkeys(
            ("conversation_id", "thread_id", "session_id", "ticket_id", "chat_id"), "conversation"
        ),
        **dict.fromkeys(("content", "message"), "text"),
        "speaker": "role",
    },
)
SUFFIXES = (".json", *LINES_SUFFIXES, ".eval")

Skip = Callable[[str], None]
"""Is told of each record that is left out."""
Placed = tuple[str, JsonLine]

_READ_WHOLE_BYTES = 20 * limits.MEGABYTE
_OF_A_HARBOR_JOB = ("config.json", "result.json", "lock.json")
_CONVERSATION = re.compile(
    r"conversation|(conv|conversation|thread|session|chat|ticket|dialog|dialogue)[ _-]?id", re.I
)
_IDENTIFIER = re.compile(r"(?i:id|.+[ _-]id)|.+I[dD]")
_MALFORMED = (ValueError, TypeError, AttributeError, KeyError)


def read_conversations(source: str | Path, skip: Skip) -> Iterator[Conversation]:
    """Each has an id of its own, and a turn of the agent's."""
    path, faults = Path(source).expanduser(), list[str]()
    names: Counter[str] = Counter()

    def left_out(fault: str) -> None:
        faults[:] = faults or [fault]
        skip(fault)

    for conversation in _in_folder(path, left_out) if path.is_dir() else _in_file(path, left_out):
        name = conversation.id or str(names.total() + 1)
        while names[name]:
            name = f"{conversation.id or name} ({names.total() + 1})"
        names[name] += 1
        if len(names) > limits.ROWS:
            raise InputError(f"{path} has more than the limit of {limits.ROWS:,} conversations.")
        yield replace(conversation, id=name)
    if not names:
        raise InputError(
            f"{path} holds no conversation that can be read. {''.join(faults)}".strip()
        )


def looks_like_conversations(path: Path) -> bool:
    """By its first records, for a file whose kind is not given."""
    if path.suffix.lower() not in SUFFIXES:
        return False
    try:
        records = (line.value for _, (_, line) in zip(range(5), _records(path), strict=False))
        return any(map(_is_log_record, records))
    except (InputError, *_MALFORMED):
        return path.suffix.lower() == ".eval"


def _is_log_record(record: object) -> bool:
    if isinstance(record, list):
        return any(map(is_message, record))
    if not isinstance(record, dict):
        return False
    is_turn = is_message(record) and ("content" in record or "tool_name" in record)
    return is_turn or bool(spans.span_records(record)) or holds_messages(record)


def _in_folder(folder: Path, skip: Skip) -> Iterator[Conversation]:
    for path in sorted(folder.rglob("*")):
        if path.suffix.lower() not in SUFFIXES or path.name in _OF_A_HARBOR_JOB:
            continue
        # A harness's transcript shows the calls of its tool log too.
        twin = "trajectory.json" if path.name == "tool_calls.jsonl" else f"{path.stem}.json"
        if path.suffix == ".jsonl" and path.with_name(twin).is_file():
            continue
        name = path.relative_to(folder).with_suffix("").as_posix()
        try:
            for number, each in enumerate(_in_file(path, skip), 1):
                own = each.id or (str(number) if number > 1 else "")
                fields = {"file": name, **each.fields}
                yield Conversation(f"{name}:{own}".removesuffix(":"), each.turns, fields)
        except InputError as error:
            skip(f"Left out: {error}")


def _in_file(path: Path, skip: Skip) -> Iterator[Conversation]:
    found: list[spans.Span] = []
    loose: dict[str, list[dict[str, Any]]] = {}
    """Messages that are records of their own, by conversation."""
    unread: list[int] = []

    def usable(
        place: str, read: Callable[..., Conversation | None], *given: Any
    ) -> Conversation | None:
        try:
            conversation = read(*given)
            if conversation and not any(turn.role == "assistant" for turn in conversation.turns):
                raise ValueError("the agent says and does nothing in it")
        except _MALFORMED as error:
            cause = error if isinstance(error, ValueError) else "it is malformed"
            skip(f"{path.name}, {place} is left out: {cause}.")
            return None
        return conversation

    def sorted_in(line: JsonLine) -> Conversation | None:
        record = line.value
        if line.error:
            unread.append(line.number)
            raise ValueError(line.error)
        if (records := spans.span_records(record)) is not None:
            found.extend(map(spans.read_span, records))
        elif isinstance(record, dict) and inspect_logs.is_sample(record):
            return conversation_in(inspect_logs.as_record(record))
        elif isinstance(record, dict) and _is_loose(record):
            loose.setdefault(_conversation_of(record), []).append(record)
        else:
            return conversation_in(record)
        return None

    for place, line in _records(path):
        yield from filter(None, [usable(place, sorted_in, line)])
    for each in spans.conversations_of(found):
        yield from filter(None, [usable(f"trace {quoted(each.id)}", _as_it_is, each)])
    if "" in loose:
        _check_is_one(loose[""], unread, path)
    for name, messages in loose.items():
        place = f"conversation {quoted(name)}" if name else "its conversation"
        yield from filter(None, [usable(place, _from_messages, name, messages)])


def _is_loose(record: dict[str, Any]) -> bool:
    """Whether it is a single message."""
    return (has_speaker(record) or is_message(record)) and not holds_messages(beside_words(record))


def _conversation_of(message: dict[str, Any]) -> str:
    named = (part for key, part in message.items() if _CONVERSATION.fullmatch(key))
    return as_text(next((part for part in named if part is not None), None))


def _check_is_one(messages: list[dict[str, Any]], unread: list[int], path: Path) -> None:
    """Messages that name no conversation make one, which must be whole, and not several."""
    if unread:
        raise InputError(f"{path} is one conversation, and its line {unread[0]} cannot be read.")
    for key in {key for each in messages for key in each if _IDENTIFIER.fullmatch(key)}:
        given = [as_text(each[key]) for each in messages if each.get(key) is not None]
        if len(given) == len(messages) and 1 < len(set(given)) < len(given):
            raise InputError(
                f"{path}: {quoted(key)} may tell several conversations apart. If so, rename it to "
                "conversation_id; if not, remove it."
            )


def _as_it_is(conversation: Conversation) -> Conversation:
    if not conversation.turns:
        raise ValueError("its spans hold no messages; switch on the capture of their content")
    return conversation


def _from_messages(name: str, messages: list[dict[str, Any]]) -> Conversation:
    if all(str(each.get("step")).isdecimal() for each in messages):
        messages = sorted(messages, key=lambda each: int(each["step"]))
    shared = set.intersection(*(set(scalar_fields(each)) for each in messages))
    return Conversation(name, tuple(turns_of(messages)), dict(sorted(shared)))


def _records(path: Path) -> Iterator[Placed]:
    suffix = path.suffix.lower()
    if suffix == ".eval":
        return inspect_logs.read_samples(path)
    if suffix in (".csv", ".tsv", ".xlsx", ".xls"):
        return _rows(path)
    if suffix in LINES_SUFFIXES and path.is_file() and path.stat().st_size > _READ_WHOLE_BYTES:
        return _lines(stream_json_lines(path, limits.CONVERSATIONS_BYTES))
    if path.is_file() and path.stat().st_size > limits.JSON_BYTES:
        raise InputError(
            f"{path} is larger than the limit of {limits.megabytes(limits.JSON_BYTES)}. Save it "
            "as JSON Lines (.jsonl), with one conversation a line."
        )
    text = decode(read_bytes(path, limits.JSON_BYTES), path)
    check_start(text, path)
    if suffix not in SUFFIXES and not opens_as_json(text):
        return _rows(path)
    if is_json_lines(text, path) or text.lstrip().partition("\n")[2].startswith("[{"):
        return _lines(parse_json_lines(text))
    records = _listed(parse_json(text, path))
    return ((f"record {n}", JsonLine(n, record)) for n, record in enumerate(records, 1))


def _lines(lines: Iterator[JsonLine]) -> Iterator[Placed]:
    return ((f"line {line.number}", line) for line in lines)


def _listed(document: object) -> list[object]:
    """The records of a JSON file: itself, its entries, or those of a list within it."""
    if isinstance(document, list):
        return document
    if not isinstance(document, dict) or spans.span_records(document):
        return [document]
    if "samples" not in document:
        named = {k: v for k, v in document.items() if _is_log_record(v) and not is_message(v)}
        if len(named) > 1 and len(named) == len(document):
            return [
                {"id": name, **(each if isinstance(each, dict) else {"messages": each})}
                for name, each in named.items()
            ]
        if holds_messages(document):
            return [document]
    lists = (each for each in document.values() if isinstance(each, list))
    return next((each for each in lists if any(map(_is_log_record, each))), [document])


def _rows(path: Path) -> Iterator[Placed]:
    """A row for each step. Its other columns are fields, so none is unused."""
    for row in read_table(path, LAYOUT, published=True).rows:
        record = {name: row.text(name) for name in row.columns}
        yield row.place, JsonLine(0, record | {"conversation": row.required_name("conversation")})
