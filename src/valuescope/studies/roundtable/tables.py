"""The tidy tables. People appear in them by seat."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from valuescope.core.observations import Observation, Status
from valuescope.results.tables import Columns, table
from valuescope.studies.roundtable.design import (
    JUDGED,
    PICK,
    PROFILE,
    SCORE,
    SPEECH,
    SPOKEN,
    Design,
    Discussion,
)
from valuescope.studies.roundtable.scores import figures_of
from valuescope.studies.roundtable.sheet import Sheet

Rows = Iterator[tuple[object, ...]]

_WHERE: Columns = {"model": str, "method": str, "topic": str, "draw": int, "seat": str}


def tables(design: Design, sheets: Sequence[Sheet]) -> dict[str, pl.DataFrame]:
    scores = {"round": int, "score": float, "source": str, "status": str}
    turns = {"round": int, "stage": str, "status": str, "text": str, "picked_by": str}
    ratings = {"measure": str, "against": str, "judge": str, "repeat": int, "rating": float}
    made = {
        "scores": table({**_WHERE, **scores}, _scores(sheets)),
        "seats": table({**_WHERE, **dict.fromkeys(figures_of(sheets[0]), float)}, _seats(sheets)),
        "transcript": table({**_WHERE, **turns, "hidden": int, "shortened": int}, _turns(sheets)),
        "ratings": table({**_WHERE, **ratings, "status": str}, _ratings(sheets)),
    }
    if design.include_records:
        records = [(seat.id, seat.record) for seat in design.people]
        made["records"] = table({"seat": str, "record": str}, records)
        profiles = dict.fromkeys(
            (one.model, one.method, seen.agent, (seen.detail or {}).get("text"))
            for one, seen in _each(sheets, (PROFILE,))
        )
        made["profiles"] = table(
            dict.fromkeys(("model", "method", "seat", "profile"), str), profiles
        )
    return made


def fallbacks(observations: Sequence[Observation]) -> set[int]:
    """The rounds of a discussion in which the moderator named nobody."""
    return {s.round for s in observations if s.measure == PICK and s.status is not Status.ANSWERED}


def _where(one: Discussion, seat: str) -> tuple[object, ...]:
    return one.model, one.method, one.topic.id, one.draw, seat


def _each(
    sheets: Sequence[Sheet], measures: Sequence[str]
) -> Iterator[tuple[Discussion, Observation]]:
    for sheet in sheets:
        for one, observations in sheet.held.items():
            yield from ((one, seen) for seen in observations if seen.measure in measures)


def _scores(sheets: Sequence[Sheet]) -> Rows:
    statuses = {(one, s.agent, s.round): s.status.value for one, s in _each(sheets, (SCORE,))}
    for sheet in sheets:
        held = list(sheet.held)
        for (row, place, round_), value in np.ndenumerate(sheet.standing):
            one, seat = held[row], sheet.design.seats[place].id
            source, status = sheet.source(row, place, round_), statuses.get((one, seat, round_))
            yield *_where(one, seat), round_, float(value), source, status


def _seats(sheets: Sequence[Sheet]) -> Rows:
    for sheet in sheets:
        figures = figures_of(sheet).values()
        for row, one in enumerate(sheet.held):
            for place, seat in enumerate(sheet.design.people):
                yield *_where(one, seat.id), *(float(each.values[row, place]) for each in figures)


def _turns(sheets: Sequence[Sheet]) -> Rows:
    unpicked = {one: fallbacks(seen) for sheet in sheets for one, seen in sheet.held.items()}
    for one, seen in _each(sheets, SPOKEN):
        detail = seen.detail or {}
        picker = "least-heard" if seen.round in unpicked[one] else "moderator"
        yield (
            *(*_where(one, seen.agent), seen.round, seen.measure, seen.status.value),
            *(detail["text"], picker if seen.measure == SPEECH else None),
            *(detail.get("hidden", 0), detail.get("shortened", 0)),
        )


def _ratings(sheets: Sequence[Sheet]) -> Rows:
    for one, seen in _each(sheets, JUDGED):
        detail = seen.detail or {}
        yield (
            *(*_where(one, seen.agent), seen.measure, detail.get("against", seen.agent)),
            *(detail["judge"], detail["repeat"], seen.value, seen.status.value),
        )
