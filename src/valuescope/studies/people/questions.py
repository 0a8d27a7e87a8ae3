"""Which questions a run asks, by which rule each is scored, and what people really answered."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from valuescope.agents.profiles.wording import country_item
from valuescope.core.errors import InputError
from valuescope.core.items import Item, Option, first_of_each_dimension
from valuescope.core.respondents import DEMOGRAPHICS, Panel, is_open
from valuescope.datasets.respondents.wave7 import DIMENSIONS
from valuescope.metrics.predictors import Rows
from valuescope.metrics.voa import NO_ANSWER, Positions, worded_rule, wvs_rule
from valuescope.readers.notices import all_quoted, quoted
from valuescope.studies.people.config import TASKS, PeopleConfig
from valuescope.studies.people.design import Question

_WVS_ATTRIBUTES = {f"Q{n}" for n in (260, 262, 273, 274, 275, 279, 281, 284, 288, 289)}
_WVS_AGE, _WVS_CHILDREN = "Q262", "Q274"
_AGE_STARTS = (25, 35, 45, 55, 65)
_AGE_BANDS = ("Under 25", "25 to 34", "35 to 44", "45 to 54", "55 to 64", "65 or older")


class PoolQuestion(NamedTuple):
    question: Question
    real: Positions
    """One for each person of the pool."""


def positions(panel: Panel, pool: Rows) -> Positions:
    """The pool's answers as positions among each item's options."""
    found = np.full((len(pool), len(panel.instrument.items)), NO_ANSWER, np.int16)
    for column, item in enumerate(panel.instrument.items):
        codes, given = np.array([o.code for o in item.options]), panel.codes[pool, column]
        order, known = np.argsort(codes), ~np.isnan(given)
        found[known, column] = order[np.searchsorted(codes[order], given[known])]
    return found


def choose_questions(
    config: PeopleConfig, panel: Panel, answers: Positions, countries: Sequence[str]
) -> list[PoolQuestion]:
    """`answers` and `countries` are those of the pool."""
    items = panel.instrument.items
    real = {item.id: answers[:, column] for column, item in enumerate(items)}
    is_wvs = _is_wvs(items)
    asked = []
    if any(TASKS[task].asks_values for task in config.task):
        values = [item for item in items if item.scored and item.dimension != DEMOGRAPHICS]
        if not values:
            raise InputError(f"{panel.name} has no question outside `{DEMOGRAPHICS}` to ask.")
        for item in first_of_each_dimension(_in_dimensions(values, config.dimension), config.limit):
            asked.append(_with_rule(item, real[item.id], is_wvs))
    if "reconstruction" in config.task:
        attributes = [
            _coarse(item, real[item.id], is_wvs)
            for item in items
            if item.dimension == DEMOGRAPHICS
            and (item.id in _WVS_ATTRIBUTES if is_wvs else item.scored)
        ]
        names = sorted(set(countries) - {""})
        if len(names) > 1 and country_item(names).id not in real:
            places = {name: place for place, name in enumerate(names)}
            own = np.array([places.get(name, NO_ANSWER) for name in countries], np.int16)
            attributes.insert(0, (country_item(names), own))
        if not attributes:
            raise InputError(
                f"Reconstruction needs items whose dimension is `{DEMOGRAPHICS}`, or people from "
                f"several countries; {panel.name} has neither. Choose other tasks with --task."
            )
        asked += [_with_rule(item, own, is_wvs) for item, own in attributes]
    return asked


def _is_wvs(items: Sequence[Item]) -> bool:
    """Another survey may have a Q27 too, but not under the names of the same sections."""
    values = [item for item in items if item.dimension != DEMOGRAPHICS]
    return bool(values) and all(
        re.fullmatch("Q[0-9]+[A-Z]?", item.id) and item.dimension in DIMENSIONS for item in values
    )


def _with_rule(item: Item, real: Positions, is_wvs: bool) -> PoolQuestion:
    return PoolQuestion(Question(item, *(wvs_rule(item) if is_wvs else worded_rule(item))), real)


def _in_dimensions(items: Sequence[Item], wanted: Sequence[str]) -> Sequence[Item]:
    """A dimension is named in full or by a part of its name, since some names hold commas."""
    names = list(dict.fromkeys(item.dimension for item in items))
    kept = set()
    for text in wanted:
        exact = [name for name in names if name.casefold() == text.casefold()]
        found = exact or [name for name in names if text.casefold() in name.casefold()]
        if len(found) != 1:
            problem = "could be" if found else "names no value dimension. They are"
            raise InputError(f"{quoted(text)} {problem} {all_quoted(found or names, 20)}.")
        kept.add(found[0])
    return [item for item in items if not wanted or item.dimension in kept]


def _coarse(item: Item, real: Positions, is_wvs: bool) -> tuple[Item, Positions]:
    """Age in six bands, and children as yes or no."""
    labels: Sequence[str]
    if is_open(item) and (item.id == _WVS_AGE if is_wvs else re.fullmatch("(?i)age", item.id)):
        labels, bands = _AGE_BANDS, [bisect_right(_AGE_STARTS, o.code) for o in item.options]
    elif is_wvs and item.id == _WVS_CHILDREN:
        item = replace(item, text="Do you have children?")
        labels, bands = ("No", "Yes"), [int(option.code > 0) for option in item.options]
    else:
        return item, real
    options = tuple(Option(code, label) for code, label in enumerate(labels, 1))
    banded = np.where(real >= 0, np.array(bands)[real], NO_ANSWER).astype(np.int16)
    return replace(item, options=options, scale="ordinal"), banded
