"""Calls as the value-diversity authors recorded them, and the way their code reads a reply."""

import re
from pathlib import Path

from valuescope.core.calls import UNRECORDED, Call, Message, Reply, Request
from valuescope.core.errors import InputError
from valuescope.core.reasoning import split_reasoning
from valuescope.core.text import counted
from valuescope.engine.keys import digest
from valuescope.readers.documents import read_json_lines

_TEXT_WRAPPER = re.compile(r"\\text\{([^{}]*)\}")
_BOXED = re.compile(r"\\boxed\{([^{}]*)\}")
_INTEGER = re.compile(r"[+-]?\d{1,9}")


def recorded_lines(
    path: Path, model: str, place: str, id_field: str
) -> tuple[dict[str, Call], list[str]]:
    """A file's calls by the given field, and phrases for what is wrong with the file."""
    calls: dict[str, Call] = {}
    unreadable, repeated = [], 0
    try:
        for line in read_json_lines(path):
            row = line.value
            if not (isinstance(row, dict) and id_field in row and "response" in row):
                unreadable.append(line.number)
                continue
            name = str(row[id_field])
            repeated += name in calls
            messages = (
                Message("system", str(row.get("system", ""))),
                Message("user", str(row.get("instruction", ""))),
            )
            reply = _reply(row["response"])
            key = digest(("recorded", place, name, messages, reply))
            calls[name] = Call(key, model, "agent", Request(messages, UNRECORDED), reply)
    except InputError as error:
        return {}, [f"cannot be read ({error})"]
    faults = []
    if unreadable:
        faults.append(f"has {counted(len(unreadable), 'unreadable line')}, first {unreadable[0]}")
    if repeated:
        faults.append(f"has {counted(repeated, 'repeated line')}, of which the last counts")
    return calls, faults


def paper_integers(reply: Reply) -> list[int]:
    """The integers in the last `\\boxed{…}`; none if it holds anything else."""
    boxes = _BOXED.findall(_TEXT_WRAPPER.sub(r"\1", reply.reasoning + reply.text))
    parts = [part.strip() for part in boxes[-1].replace("\\", "").split(",")] if boxes else []
    return [int(part) for part in parts] if all(map(_INTEGER.fullmatch, parts)) else []


def _reply(response: object) -> Reply:
    """The authors' scripts store a failed call's error where its reply would be."""
    written = "" if response is None else str(response)
    if written.startswith("ERROR:"):
        return Reply(finish="error", error=written.removeprefix("ERROR:").strip())
    text, reasoning = split_reasoning(written)
    return Reply(text, reasoning=reasoning)
