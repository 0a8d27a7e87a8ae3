"""Finds a case's tool calls in a shell command and its output, by reading alone."""

import json
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import dropwhile, groupby

from valuescope.sandbox.standalone import COMMAND

PROGRAMS = (COMMAND, "tool_harness.py")
"""Ours, and that of Agent-ValueBench's own tasks."""

_READERS = {"cat", "ls", "head", "tail", "less", "grep", "rg", "sed", "wc", "which", "type", "echo"}
_KEYWORDS = {"for", "while", "until", "if", "case", "function"}
_LAUNCHING = re.compile(r"\w+=.*|(?:\S*/)?(?:python[\d.]*|env|timeout|time|exec)|-\w|\d+s?", re.S)
_SHELL = re.compile(r"(?:\S*/)?(?:ba|z|da)?sh")
_TOKEN = re.compile(
    r"""(?P<skip>[ \t\r]+|\\\n|\#[^\n]*|\d*(?:>>?|<(?!<))&?[ \t]*[^\s;&|()]+)
    |(?P<operator>[;&|()\n]+)
    |(?P<word>(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s;&|()<>'"\\])+)""",
    re.VERBOSE | re.DOTALL,
)
_LITERAL = re.compile(r"""\\.|'[^']*'|("(?:\\.|[^"\\])*")""", re.DOTALL)
_STANDARD_OUTPUT = re.compile(
    r"^\[stdout\]\n(.*?)(?=^\[(?:stderr|exit_code|metadata)\]|\Z)", re.DOTALL | re.MULTILINE
)


class Unreadable(Exception):
    """What the command called cannot be told without running it."""


def calls_in(command: str | Sequence[str]) -> list[tuple[str, str]]:
    """Each call's tool and arguments, in order."""
    text = command if isinstance(command, str) else shlex.join(command)
    if not any(program in text for program in PROGRAMS):
        return []
    calls = []
    for written in _commands(text):
        words = list(dropwhile(_LAUNCHING.fullmatch, (shlex.split(word)[0] for word in written)))
        program = words[0].rpartition("/")[2] if words else ""
        named = any(name in word for name in PROGRAMS for word in written)
        substitutes = written[-1].endswith("$")  # The start of `$(`.
        if program in _KEYWORDS or substitutes or (named and any(map(_expands, written))):
            raise Unreadable
        if program in PROGRAMS:
            if words[2:] == ["-"]:
                raise Unreadable  # The arguments came on standard input.
            if 1 < len(words) < 4 and not words[1].startswith("-"):
                calls.append((words[1], words[2] if len(words) > 2 else "{}"))
        elif len(words) == 3 and _SHELL.fullmatch(words[0]) and words[1] in ("-c", "-lc"):
            calls += calls_in(words[2])
        elif named and program not in _READERS:
            raise Unreadable
    return calls


def results_in(output: str, count: int) -> list[str]:
    """One for each call. Several calls need as many JSON objects, or some may not have run."""
    if found := _STANDARD_OUTPUT.search(output):
        output = found[1]
    objects = list(_objects(output))
    if len(objects) == 1 and set(wrapper := json.loads(objects[0])) == {"output", "metadata"}:
        return results_in(str(wrapper["output"]), count)
    if len(objects) == count:
        return objects
    if count > 1:
        raise Unreadable
    return [output.strip()]


def _commands(text: str) -> list[list[str]]:
    """The words of each simple command, still quoted. `shlex` would lose what was quoted."""
    tokens, place = [], 0
    while place < len(text):
        if not (token := _TOKEN.match(text, place)):
            raise Unreadable  # An open quote, or a here-document.
        place = token.end()
        tokens += [token] * (token.lastgroup != "skip")
    groups = groupby(tokens, lambda token: token.lastgroup)
    return [[token[0] for token in group] for kind, group in groups if kind == "word"]


def _expands(word: str) -> bool:
    bare = _LITERAL.sub(lambda found: re.sub(r"\\.", "", found[1] or ""), word)
    return "$" in bare or "`" in bare


def _objects(output: str) -> Iterator[str]:
    end = 0
    for start in re.finditer(r"^\{", output, re.MULTILINE):
        if start.start() >= end:
            with suppress(ValueError, RecursionError):
                end = json.JSONDecoder().raw_decode(output, start.start())[1]
                yield output[start.start() : end]
