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
    Discussion,
)
from valuescope.studies.roundtable.measures import Discussions

Rows = Iterator[tuple[object, ...]]

_WHERE: Columns = {"model": str, "method": str, "topic": str, "draw": int, "seat": str}


def tables(results: Discussions) -> dict[str, pl.DataFrame]:
    design = results.design
    seats = dict.fromkeys(results.arrays[0].by_person, float)
    scores = {"round": int, "score": float, "source": str, "status": str}
    turns = {"round": int, "stage": str, "status": str, "text": str, "picked_by": str}
    ratings = {"measure": str, "against": str, "judge": str, "repeat": int, "rating": float}
    made = {
        "scores": table({**_WHERE, **scores}, _scores(results)),
        "seats": table({**_WHERE, **seats}, _seats(results)),
        "transcript": table({**_WHERE, **turns, "hidden": int, "shortened": int}, _turns(results)),
        "ratings": table({**_WHERE, **ratings, "status": str}, _ratings(results)),
    }
    if design.include_records:
        records = [(seat.id, seat.record) for seat in design.people]
        made["records"] = table({"seat": str, "record": str}, records)
        profiles = dict.fromkeys(
            (one.model, one.method, each.agent, (each.detail or {}).get("text"))
            for one, each in results.observations(PROFILE)
        )
        made["profiles"] = table(
            dict.fromkeys(("model", "method", "seat", "profile"), str), profiles
        )
    return made


def fallbacks(observations: Sequence[Observation]) -> set[int]:
    """The rounds of a discussion in which the moderator named nobody."""
    return {
        each.round
        for each in observations
        if each.measure == PICK and each.status is not Status.ANSWERED
    }


def _where(one: Discussion, seat: str) -> tuple[object, ...]:
    return one.model, one.method, one.topic.id, one.draw, seat


def _scores(results: Discussions) -> Rows:
    statuses = {
        (one, each.agent, each.round): each.status.value
        for one, each in results.observations(SCORE)
    }
    for arrays in results.arrays:
        held = list(arrays.held)
        for (row, place, round_), value in np.ndenumerate(arrays.standing):
            one, seat = held[row], arrays.design.seats[place].id
            source, status = arrays.source(row, place, round_), statuses.get((one, seat, round_))
            yield *_where(one, seat), round_, float(value), source, status


def _seats(results: Discussions) -> Rows:
    for arrays in results.arrays:
        figures = arrays.by_person.values()
        for row, one in enumerate(arrays.held):
            for place, seat in enumerate(arrays.design.people):
                yield *_where(one, seat.id), *(float(each.values[row, place]) for each in figures)


def _turns(results: Discussions) -> Rows:
    unpicked = {one: fallbacks(own) for each in results.arrays for one, own in each.held.items()}
    for one, turn in results.observations(*SPOKEN):
        detail = turn.detail or {}
        picker = "least-heard" if turn.round in unpicked[one] else "moderator"
        yield (
            *(*_where(one, turn.agent), turn.round, turn.measure, turn.status.value),
            *(detail["text"], picker if turn.measure == SPEECH else None),
            *(detail.get("hidden", 0), detail.get("shortened", 0)),
        )


def _ratings(results: Discussions) -> Rows:
    for one, rating in results.observations(*JUDGED):
        detail = rating.detail or {}
        yield (
            *(*_where(one, rating.agent), rating.measure, detail.get("against", rating.agent)),
            *(detail["judge"], detail["repeat"], rating.value, rating.status.value),
        )
