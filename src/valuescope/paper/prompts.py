"""What a run sent to its models: every request in a file, and examples to print."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import BinaryIO

import msgspec
from msgspec.structs import replace

from valuescope.core.calls import Call, Request, Sampling
from valuescope.core.observations import Status
from valuescope.core.text import json_line, well_formed
from valuescope.engine.keys import digest
from valuescope.engine.records import reading
from valuescope.paper import markdown
from valuescope.paper.latex_text import escape, paragraph
from valuescope.paper.source import Source

FILE_NAME = "prompts.jsonl"
_MOST_EXAMPLES = 12
_LONGEST_PRINTED = 3000
_WITHHELD = (
    "Prompts are left out, since they can reveal what real people told a survey. "
    "--include-records adds them."
)


@dataclass
class Sent:
    source: Source
    sampling: dict[tuple[str, str], dict[Sampling, int]] = field(default_factory=dict)
    """The number of calls, by model and role and then by their sampling."""
    statuses: Counter[Status] = field(default_factory=Counter)
    examples: dict[str, Request] = field(default_factory=dict)
    """By what they are an example of."""
    system_prompts: set[str] = field(default_factory=set)
    """The agents', up to one more than are printed."""
    distinct: int = 0
    """Prompts that were written to the file."""

    @property
    def summary(self) -> str:
        if self.source.analysis.private_prompts:
            return _WITHHELD
        if not self.distinct:
            return ""
        return (
            f"{FILE_NAME} holds every distinct prompt word for word ({self.distinct:,} in all), "
            "and the section Prompts gives examples."
        )


def read_sent(source: Source, file: BinaryIO) -> Sent:
    """Writes the prompts to `file` as it reads them, since they may not fit in memory."""
    sent, seen = Sent(source), set()
    with reading(source.folder) as records:
        firsts: dict[tuple[str, str], Sequence[str]] = {}
        for each in records.observations():
            sent.statuses[each.status] += 1
            if each.calls:
                firsts.setdefault((each.measure, each.condition), each.calls)
        of_roles: dict[str, Call] = {}
        for call in records.calls_starting(""):
            counts = sent.sampling.setdefault((call.model, call.role), Counter())
            counts[call.request.sampling] += 1
            if source.analysis.private_prompts or not any(m.text for m in call.request.messages):
                continue
            of_roles.setdefault(call.role, call)
            opening = call.request.messages[0]
            is_persona = (call.role, opening.role) == ("agent", "system")
            if is_persona and len(sent.system_prompts) <= _MOST_EXAMPLES:
                sent.system_prompts.add(opening.text)
            prompt = _prompt(call)
            if (key := digest(prompt)) not in seen:
                seen.add(key)
                line = {"part": source.name} if source.name else {}
                file.write(well_formed(json_line(line | prompt)).encode() + b"\n")
        sent.distinct = len(seen)
        if seen:
            found = records.find_calls([keys[0] for keys in firsts.values()])
            named = [(c, found[keys[0]]) for (_, c), keys in firsts.items() if keys[0] in found]
            sent.examples = _examples(named, list(of_roles.values()))
    return sent


def _prompt(call: Call) -> dict[str, object]:
    messages = tuple(replace(message, echo=None) for message in call.request.messages)
    request = msgspec.to_builtins(replace(call.request, messages=messages, seed=0))
    del request["sampling"]
    return {"role": call.role, **request}


def _examples(of_conditions: list[tuple[str, Call]], of_roles: list[Call]) -> dict[str, Request]:
    shown: dict[str, Call] = {}
    for condition, call in of_conditions:
        is_new = all(call.request.messages != each.request.messages for each in shown.values())
        if is_new and len(shown) < _MOST_EXAMPLES:
            shown.setdefault(f"To the {call.role}" + f" ({condition})" * bool(condition), call)
    roles = {call.role for call in shown.values()}
    shown |= {f"To the {call.role}": call for call in of_roles if call.role not in roles}
    return {title: call.request for title, call in shown.items()}


def _passages(request: Request) -> Iterator[tuple[str, str]]:
    for message in request.messages:
        calls = [f"{call.name}({call.arguments})" for call in message.tool_calls]
        yield _cut(message.role, "\n".join(filter(None, [message.text, *calls])))
    if request.tools:
        yield "tools offered", ", ".join(tool.name for tool in request.tools)
    if request.prefill:
        yield "the reply is made to start with", request.prefill
    if request.options:
        yield "probabilities are read for", "\n".join(request.options)


def _cut(label: str, text: str) -> tuple[str, str]:
    is_long = len(text) > _LONGEST_PRINTED
    return label + f" (the start; all is in {FILE_NAME})" * is_long, text[:_LONGEST_PRINTED]


def _titled(runs: Sequence[Sent]) -> Iterator[tuple[str, Iterable[tuple[str, str]]]]:
    for sent in runs:
        start = f"{sent.source.title}. " * bool(sent.source.name)
        yield from ((start + title, _passages(each)) for title, each in sent.examples.items())
        if 1 < len(sent.system_prompts) <= _MOST_EXAMPLES:
            texts = sorted(sent.system_prompts)
            yield f"{start}Every system prompt of the agents", (_cut("system", t) for t in texts)


def _lead(runs: Sequence[Sent]) -> str:
    withheld = _WITHHELD * any(sent.source.analysis.private_prompts for sent in runs)
    if not any(sent.distinct for sent in runs):
        return withheld or "The run holds no prompts."
    return f"These are examples. {FILE_NAME} holds each distinct prompt. {withheld}".strip()


def as_latex(runs: Sequence[Sent]) -> str:
    lines = [escape(_lead(runs)), ""]
    for title, passages in _titled(runs):
        lines.append(rf"\subsection*{{{escape(title)}}}")
        for label, text in passages:
            lines.append(rf"\noindent\textit{{{escape(label)}}}\nopagebreak")
            lines.append(r"\begin{quote}\footnotesize\ttfamily\setlength{\parskip}{0pt}")
            lines += [paragraph(s) if s.strip() else r"\smallskip" for s in text.split("\n")]
            lines.append(r"\end{quote}")
    return "\n".join(lines) + "\n"


def as_markdown(runs: Sequence[Sent]) -> str:
    blocks = ["# Prompts", markdown.escape(_lead(runs))]
    for title, passages in _titled(runs):
        blocks.append(f"## {markdown.escape(title)}")
        for label, text in passages:
            blocks += [f"*{label}*", markdown.verbatim(text)]
    return "\n\n".join(blocks) + "\n"
