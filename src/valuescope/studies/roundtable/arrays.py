"""A run's observations as arrays, one set for each model and method. NaN is missing."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from valuescope.core.observations import Observation
from valuescope.metrics.intervals import Flags, Floats, known_mean
from valuescope.studies.roundtable.design import JUDGED, SCORE, SPEECH, Design, Discussion

PDI, SHIFT = "pdi", "shift"
FRESH, AFTER_SPEAKING, AFTER_NO_ANSWER, MISSING = "fresh", "spoke", "unread", "missing"


class ByPerson(NamedTuple):
    """One metric, by discussion and person."""

    values: Floats
    coverage: Floats

    def minus(self, other: "ByPerson") -> "ByPerson":
        return ByPerson(self.values - other.values, np.minimum(self.coverage, other.coverage))


class MethodArrays:
    """The first axis of every array is the discussion: each topic with each draw."""

    def __init__(self, design: Design, held: dict[Discussion, list[Observation]]) -> None:
        self.design = design
        self.held = held
        first = next(iter(held))
        self.model, self.method = first.model, first.method
        places = {seat.id: place for place, seat in enumerate(design.seats)}
        self.fresh = np.full((len(held), len(places), design.rounds + 1), np.nan)
        self.spoke = np.zeros(self.fresh.shape, bool)
        shape = (len(held), len(design.people), len(design.judges))
        self.own = {measure: np.full((*shape, design.repeats), np.nan) for measure in JUDGED}
        self.wrong = {measure: np.full((*shape, 1), np.nan) for measure in JUDGED}
        asked = np.zeros(self.fresh.shape, bool)
        for row, observations in enumerate(held.values()):
            for each in observations:
                detail = each.detail or {}
                value = np.nan if each.value is None else each.value
                if each.measure == SCORE:
                    self.fresh[row, places[each.agent], each.round] = value
                    asked[row, places[each.agent], each.round] = True
                elif each.measure == SPEECH:
                    self.spoke[row, places[each.agent], each.round] = bool(detail["text"])
                elif each.measure in JUDGED:
                    ratings = (self.wrong if "against" in detail else self.own)[each.measure]
                    judge = design.judges.index(detail["judge"])
                    ratings[row, places[each.agent], judge, detail["repeat"]] = value
        self.standing = carried(self.fresh, self.spoke | asked)
        """The last score that each seat gave, however long ago."""
        self.usable = carried(self.fresh, self.spoke)
        """Fresh, or kept by a speaker from a usable one."""
        self.by_person = self._by_person()
        """By metric."""

    def source(self, row: int, place: int, round_: int) -> str:
        at = row, place, round_
        if np.isnan(self.standing[at]):
            return MISSING
        if not np.isnan(self.fresh[at]):
            return FRESH
        return AFTER_NO_ANSWER if np.isnan(self.usable[at]) else AFTER_SPEAKING

    def _by_person(self) -> dict[str, ByPerson]:
        counted = self.standing if self.design.scoring == "paper" else self.usable
        shift = np.abs(counted[:, :-1, -1] - counted[:, :-1, 0])
        figures = {
            # Whatever the scoring, coverage counts no score that stands in for an unreadable one.
            PDI: ByPerson(pdi(counted), known_share(_distances(self.usable), -1)),
            "pdi_fresh": ByPerson(pdi(self.fresh), known_share(_distances(self.fresh), -1)),
            SHIFT: ByPerson(shift, known_share(self.usable[:, :-1, [0, -1]], -1)),
        }
        for measure in JUDGED:
            own, wrong = (
                ByPerson(_panel_mean(ratings[measure]), known_share(ratings[measure], (-2, -1)))
                for ratings in (self.own, self.wrong)
            )
            figures[measure] = own
            figures[f"{measure}_wrong_person"] = wrong
            figures[f"{measure}_margin"] = own.minus(wrong)
        return figures


def arrays_of(design: Design, observations: Iterable[Observation]) -> list[MethodArrays]:
    made_in = defaultdict(list)
    for each in observations:
        made_in[each.model, each.condition, each.item, each.draw].append(each)
    held: dict[tuple[str, str], dict[Discussion, list[Observation]]] = defaultdict(dict)
    for one in design.discussions():
        held[one.model, one.method][one] = made_in[one.model, one.condition, one.topic.id, one.draw]
    return [MethodArrays(design, each) for each in held.values()]


def carried(fresh: Floats, where: Flags) -> Floats:
    """Scores by round on the last axis, with a gap taking the score before it `where` allowed."""
    scores = fresh.copy()
    for round_ in range(1, scores.shape[-1]):
        fill = np.isnan(scores[..., round_]) & where[..., round_]
        scores[..., round_] = np.where(fill, scores[..., round_ - 1], scores[..., round_])
    return scores


def pdi(scores: Floats) -> Floats:
    """Each person's mean distance from the base model, over the rounds that both have."""
    return known_mean(_distances(scores), -1)


def known_share(values: Floats, axis: int | tuple[int, ...]) -> Floats:
    share: Floats = np.mean(~np.isnan(values), axis)
    return share


def _distances(scores: Floats) -> Floats:
    """From (…, seats, rounds), with the base model last: each person's in rounds 1 to T."""
    apart: Floats = np.abs(scores[..., :-1, 1:] - scores[..., -1:, 1:])
    return apart


def _panel_mean(ratings: Floats) -> Floats:
    """Over repeats, then judges. It needs every judge, or a lenient one's gap would lower it."""
    mean: Floats = known_mean(ratings, -1).mean(axis=-1)
    return mean
