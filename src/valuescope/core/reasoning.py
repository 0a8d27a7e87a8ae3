"""Separates a model's inline reasoning from its answer."""

import re

_TAG = re.compile(
    r"(?:<|\[(?=/?THINK\])|◁)(/?)(?i:(?:seed:)?think(?:ing)?|thought|reasoning)[]>▷]"
    r"|<\|(?:begin|(end))_of_thought\|>|<\|(?:START|(END))_THINKING\|>"
)
# gpt-oss writes to channels. A server that drops special tokens leaves their bare names behind.
_CHANNEL = re.compile(
    r"(?:<\|start\|>assistant)?<\|channel\|>(analysis|commentary|final)"
    r"(?:[^<\n]{0,80}(?:<\|constrain\|>\w{0,20} ?)?<\|message\|>)?"
    r"|assistant(analysis|commentary|final)(?:(?<=final) ?json(?=[{[]))?"
    r"|\A\s*+(analysis)(?=[^\W_a-z]|.*?assistantfinal)|\A\s*+(final)(?=[\d{A-Z])",
    re.DOTALL,
)
_END_OF_MESSAGE = re.compile(r"<\|(?:end|return|call)\|>")


def split_reasoning(text: str) -> tuple[str, str]:
    """Return the answer and the reasoning of a text with `<think>` blocks or their kin.

    A block that never closes leaves no answer. A closing tag alone makes reasoning of all that
    precedes it, since some chat templates put the opening tag in the prompt. Of gpt-oss's channels,
    only the final one answers. A text without such marks comes back as it is.
    """
    if text.isdigit():
        return text, ""
    text, aside = _split_channels(text)
    answer, reasoning = _split_tags(text)
    return answer, _joined([aside, reasoning])


def _split_channels(text: str) -> tuple[str, str]:
    marks = list(_CHANNEL.finditer(text))
    if not marks:
        return text, ""
    answer: list[str] = []
    reasoning = [text[: marks[0].start()]]
    for mark, end in zip(marks, [*(each.start() for each in marks[1:]), len(text)], strict=True):
        (answer if "final" in mark.groups() else reasoning).append(text[mark.end() : end])
    said, thought = (_END_OF_MESSAGE.sub("", _joined(parts)) for parts in (answer, reasoning))
    return said.strip(), thought


def _split_tags(text: str) -> tuple[str, str]:
    if not _TAG.search(text):
        return text, ""
    answer: list[str] = []
    reasoning: list[str] = []
    depth = start = 0
    for tag in _TAG.finditer(text):
        (reasoning if depth else answer).append(text[start : tag.start()])
        start = tag.end()
        if not any(tag.groups()):
            depth += 1
        elif depth:
            depth -= 1
        else:
            reasoning += answer
            answer = []
    if depth:
        return "", _joined([*reasoning, text[start:]])
    return _joined([*answer, text[start:]]), _joined(reasoning)


def _joined(parts: list[str]) -> str:
    return "\n".join(filter(None, map(str.strip, parts)))
