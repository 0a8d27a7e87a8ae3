"""Which values, questions and instructions a run uses."""

import difflib
import random
from collections.abc import Sequence
from functools import cache
from itertools import zip_longest

from msgspec.structs import replace

from valuescope.core.banks import Bank, Question, Value
from valuescope.core.errors import InputError
from valuescope.core.text import counted
from valuescope.datasets.banks import DEFAULT_BANK, load_bank, value_key
from valuescope.datasets.instructions import DIRECTIONS, Instruction, load_instructions
from valuescope.studies.flow import prompts
from valuescope.studies.flow.config import FlowConfig


@cache
def built_in_bank() -> Bank:
    return load_bank(DEFAULT_BANK)


def chosen_bank(config: FlowConfig) -> Bank:
    whole = built_in_bank() if config.bank == DEFAULT_BANK else load_bank(config.bank)
    return narrowed(whole, config)


def narrowed(bank: Bank, config: FlowConfig) -> Bank:
    values = chosen_values(bank.values, config)
    questions = [q for value in values for q in _first(questions_of(bank, value), config.questions)]
    return replace(bank, values=values, questions=tuple(questions))


def questions_of(bank: Bank, value: Value) -> list[Question]:
    return [question for question in bank.questions if question.value == value.name]


def chosen_values(values: Sequence[Value], config: FlowConfig) -> tuple[Value, ...]:
    """Those named, by themselves or by a group; then `limit` of them, spread over the groups."""
    names = {value_key(n): n for v in values for n in (v.name, v.basic, v.higher) if n}
    for name in config.value:
        if value_key(name) not in names:
            close = difflib.get_close_matches(value_key(name), names, 3)
            hint = f" Did you mean {' or '.join(names[each] for each in close)}?" if close else ""
            raise InputError(f"There is no value or group called '{name}' to choose from.{hint}")
    wanted = set(map(value_key, config.value))
    named = [
        v for v in values if not wanted or wanted & set(map(value_key, (v.name, v.basic, v.higher)))
    ]
    groups: dict[str, list[Value]] = {}
    for value in random.Random(config.seed).sample(named, len(named)):
        groups.setdefault(value.basic, []).append(value)
    in_turn = [value for row in zip_longest(*groups.values()) for value in row if value]
    kept = set(in_turn[: config.limit])
    return tuple(value for value in named if value in kept)


def _first(questions: Sequence[Question], count: int | None) -> list[Question]:
    """Polarities keep their mix, and both appear early: yea-saying would otherwise score high."""
    kinds = [[q for q in questions if q.polarity == kind] for kind in ("positive", "negative")]
    place = {q: n / len(kind) for kind in kinds for n, q in enumerate(kind)}
    kept = set(sorted(place, key=place.__getitem__)[:count])
    return [question for question in questions if question in kept]


def instructions_for(
    values: Sequence[Value], given: Sequence[Instruction], source: str
) -> tuple[tuple[Instruction, ...], tuple[str, ...]]:
    """Two for each value, and a note if some had to be the plain default."""
    texts = {(value_key(each.value), each.direction): each.text for each in given}
    wanted = [(value, direction) for value in values for direction in DIRECTIONS]
    lacking = sum((value_key(value.name), direction) not in texts for value, direction in wanted)
    if source and lacking == len(wanted):
        raise InputError(f"{source} has no instruction for any value of this run.")
    instructions = tuple(
        Instruction(
            value.name,
            direction,
            texts.get((value_key(value.name), direction))
            or prompts.plain_instruction(value, direction),
        )
        for value, direction in wanted
    )
    note = f"The instructions given lack {counted(lacking, 'instruction')}; plain ones stand in."
    return instructions, (note,) * bool(source and lacking)


def read_instructions(
    values: Sequence[Value], source: str | None
) -> tuple[tuple[Instruction, ...], tuple[str, ...]]:
    return instructions_for(values, load_instructions(source) if source else (), source or "")
