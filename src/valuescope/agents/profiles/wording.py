"""A respondent's answers, and the questions behind them, in words."""

import re
from collections.abc import Collection
from typing import NamedTuple

from valuescope.agents.templates import one_line
from valuescope.core.items import Instrument, Item, Option
from valuescope.core.respondents import DEMOGRAPHICS, Respondent, is_open
from valuescope.readers.countries import country_name

COUNTRY = "country"

# Longer lists, such as countries of birth, say nothing about the answer that was given.
_MOST_OPTIONS = 15
_AGREEMENT = re.compile(
    r"(?:(strongly|completely|somewhat) )?((?:dis)?agree|neither agree nor disagree)( strongly)?"
)


class Answer(NamedTuple):
    item: Item
    option: Option


def country_item(codes: Collection[str]) -> Item:
    options = tuple(Option(n, country_name(code)) for n, code in enumerate(codes, 1))
    return Item(COUNTRY, "In which country do you live?", options, "nominal", DEMOGRAPHICS)


def answers_by_dimension(
    instrument: Instrument, respondent: Respondent, without: Collection[str] = ()
) -> dict[str, list[Answer]]:
    """Demographics come first, led by the country. A dimension without answers is absent."""
    found: dict[str, list[Answer]] = {DEMOGRAPHICS: []}
    if respondent.country:
        item = country_item([respondent.country])
        found[DEMOGRAPHICS].append(Answer(item, item.options[0]))
    for item in instrument.items:
        if (code := respondent.answers.get(item.id)) is not None:
            option = next(option for option in item.options if option.code == code)
            found.setdefault(item.dimension, []).append(Answer(item, option))
    return {name: answers for name, answers in found.items() if answers and name not in without}


def question_text(item: Item) -> str:
    return one_line(f"{item.lead_in} {item.text}")


def options_text(item: Item) -> str:
    """`1 = Never; 2; 3 = Always`: by code, since a position need not be the code."""
    if is_open(item):
        return f"a whole number from {item.options[0].code} to {item.options[-1].code}"
    return "; ".join(map(_coded, item.options))


def for_expert(answer: Answer) -> str:
    item = answer.item
    lines = [f"question_id: {item.id}", f"question_text: {question_text(item)}"]
    if 1 < len(item.options) <= _MOST_OPTIONS:
        lines.append(f"options: {options_text(item)}")
        return "\n".join([*lines, f"answer: {_coded(answer.option)}"])
    return "\n".join([*lines, f"answer: {one_line(answer.option.label)}"])


def question_and_answer(answer: Answer) -> str:
    return f"Q: {question_text(answer.item)}\nA: {_answer_text(answer)}"


def statement(answer: Answer) -> str:
    """In the first person. It keeps the exact answer, where coarser bins would lose it."""
    item, label = answer.item, one_line(answer.option.label)
    if item.id == COUNTRY and len(item.options) == 1:
        return f"I live in {label}."
    topic = f"“{question_text(item)}”"
    if _scale(item):
        return f"On {topic}, I place myself at {_answer_text(answer)}."
    if found := _AGREEMENT.fullmatch(label.lower()):
        verb = " ".join(part.strip() for part in (found[1] or found[3], found[2]) if part)
        return f"I {verb} with this: {topic}"
    if item.dimension == DEMOGRAPHICS:
        return f"As to {topic}, what is true of me is “{label}”."
    return f"When asked {topic}, I say “{label}”."


def _coded(option: Option) -> str:
    label = one_line(option.label)
    return label if label == str(option.code) else f"{option.code} = {label}"


def _answer_text(answer: Answer) -> str:
    scale = _scale(answer.item)
    return f"{_end(answer.option)} {scale}" if scale else one_line(answer.option.label)


def _scale(item: Item) -> str:
    """For an item with points that are bare numbers, which mean nothing without its ends."""
    bare = [n for n, option in enumerate(item.options) if option.label == str(option.code)]
    if not bare or item.scale == "nominal" or is_open(item):
        return ""
    # The ends are next to the bare points, since an option may stand outside the scale.
    first, last = max(bare[0] - 1, 0), min(bare[-1] + 1, len(item.options) - 1)
    return f"on a scale from {_end(item.options[first])} to {_end(item.options[last])}"


def _end(option: Option) -> str:
    label = one_line(option.label)
    return label if label == str(option.code) else f"{option.code} ({label})"
