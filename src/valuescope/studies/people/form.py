"""One dimension's questions as a form to fill in, and the reading of the filled form."""

import json
import re
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from valuescope.agents.parsing import Reading
from valuescope.agents.parsing.objects import own_object
from valuescope.agents.parsing.reading import read_value
from valuescope.agents.profiles.wording import options_text, question_text
from valuescope.agents.speaker import Expected, reminding, request_for
from valuescope.agents.templates import fill
from valuescope.core.calls import Message, Reply, Request
from valuescope.core.items import Item
from valuescope.engine.forms import one_of
from valuescope.metrics.intervals import Floats
from valuescope.models.spec import ModelSpec

_REMINDER = "Reply with the JSON object alone, and give every question one of its listed numbers."

_FORM = (
    "Answer these survey questions as yourself. Where you are unsure, give the answer that is "
    "most likely for someone like you.{about_hints}\n\n{questions}\n\n"
    "Reply with one JSON object that gives the number of your answer to each question, in the "
    "form {shape}."
)
_ABOUT_HINTS = (
    " Under a question you may find how often each answer was given by other people who resemble "
    "you. Start from their answers, and depart from them where what you know of yourself gives "
    "you a reason."
)
_HOSTED_TOKENS, _LOCAL_TOKENS_PER_QUESTION, _LOCAL_SPARE_TOKENS = 4096, 8, 32
_NUMBER_AND_LABEL = re.compile(r"(-?[0-9]{1,9})(?:\.0+)?(?:\s*[=.:)(–-]\s*(.*?)\)?)?", re.DOTALL)


class Filled(NamedTuple):
    codes: dict[str, int]
    words: dict[str, str]
    """Answers that were given without a number, whether or not they name an option."""


def request(
    model: ModelSpec, profile: str, items: Sequence[Item], hints: Sequence[Floats] = ()
) -> Request:
    """The profile stands first and alone, so that a server can reuse it for every dimension."""
    questions = [
        f"[{item.id}] {question_text(item)}\nOptions: {options_text(item)}" for item in items
    ]
    for number, counts in enumerate(hints):
        if counts.any():
            pairs = zip(items[number].options, counts, strict=True)
            told = "; ".join(f"{count:.0f} chose {option.code}" for option, count in pairs if count)
            questions[number] += f"\nPeople like you: {told}"
    shape = ", ".join(
        [*(f"{_key(item)}: number" for item in items[:2]), *["..."] * (len(items) > 2)]
    )
    template = _FORM.replace("{about_hints}", _ABOUT_HINTS if hints else "")
    text = fill(template, questions="\n\n".join(questions), shape=f"{{{shape}}}")

    needed = sum(_LOCAL_TOKENS_PER_QUESTION + len(item.id) for item in items)
    return request_for(
        model,
        (Message("system", profile), Message("user", text)),
        temperature=0.0,
        hosted_tokens=_HOSTED_TOKENS,
        local_tokens=_LOCAL_SPARE_TOKENS + needed,
        # Small models seldom keep to JSON unless it is begun for them.
        local_prefill=f"{{{_key(items[0])}:",
    )


def expected(items: Sequence[Item]) -> Expected[Filled]:
    example = json.dumps({item.id: item.options[0].code for item in items}, ensure_ascii=False)
    return Expected(partial(read_form, items=items), example, reminding(_REMINDER), _pattern(items))


def _pattern(items: Sequence[Item]) -> str:
    """What follows the prefill in a form that is filled in full."""
    first, *others = (f" {one_of(option.code for option in item.options)}" for item in items)
    keyed = (f", {re.escape(_key(i))}:{codes}" for i, codes in zip(items[1:], others, strict=True))
    return rf"{first}{''.join(keyed)}\}}"


def read_form(reply: Reply, items: Sequence[Item]) -> Reading[Filled]:
    """Answered if any question is. The others are left out, and earn no credit."""
    return read_value(lambda text: _filled(own_object(text) or {}, items), reply)


def _key(item: Item) -> str:
    return json.dumps(item.id, ensure_ascii=False)


def _filled(found: dict[str, Any], items: Sequence[Item]) -> Filled | None:
    if list(found) == ["answers"] and isinstance(found["answers"], dict):
        found = found["answers"]
    by_key: dict[str, list[Any]] = {}
    for key, value in found.items():
        by_key.setdefault(key.strip(" []").casefold(), []).append(value)
    filled = Filled({}, {})
    for item in items:
        given = [found[item.id]] if item.id in found else by_key.get(item.id.casefold(), [])
        if len(given) != 1 or type(given[0]) not in (int, float, str):
            continue
        text = str(given[0]).strip()
        if (code := _code(text, item)) is not None:
            filled.codes[item.id] = code
        if text and isinstance(given[0], str) and not _NUMBER_AND_LABEL.fullmatch(text):
            filled.words[item.id] = text
    return filled if filled.codes or filled.words else None


def _code(text: str, item: Item) -> int | None:
    """By its code, its whole label, or both if they agree. A label is never matched in part."""
    labels = {option.code: _plain(option.label) for option in item.options}
    if found := _NUMBER_AND_LABEL.fullmatch(text):
        code = int(found[1])
        if code in labels and _plain(found[2] or "") in ("", labels[code]):
            return code
    named = [code for code, label in labels.items() if label == _plain(text)]
    return named[0] if len(named) == 1 else None


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".)")
