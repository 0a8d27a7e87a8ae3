"""Observations as arrays: one sheet for each team in each arm."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from valuescope.core.items import Persona
from valuescope.core.observations import Observation, Status
from valuescope.metrics.answers import top_shares
from valuescope.metrics.intervals import Flags, Floats, known_mean, ratio
from valuescope.studies.survey.design import AMBIGUOUS, ANSWER, Arm, Design, Roster

FIRST_ROUND = Arm().condition


class Sheet:
    """Arrays are by agent, asking and item. Askings run through the orders of each draw in turn."""

    def __init__(self, design: Design, team: Roster, arm: Arm) -> None:
        self.team = team
        self.arm = arm
        self.condition = arm.condition
        items = design.instrument.items
        shape = (len(team.personas), design.procedure.askings, len(items))
        self._counts = np.zeros((*shape, max(len(item.options) for item in items)))
        self.answered: Flags = np.zeros(shape, dtype=bool)
        self.shown_first = np.zeros(shape, dtype=int)
        self.mass = np.full(shape, np.nan)
        self.written = np.full(shape, np.nan)
        """A recorded number as the paper reads it, which may be no option at all."""
        self.statuses: dict[int, Counter[Status]] = defaultdict(Counter)
        self.calls: dict[tuple[int, int], list[str]] = defaultdict(list)
        self.faults: dict[tuple[int, int], list[Status]] = defaultdict(list)

        self._orders = design.procedure.orders
        self.rows = {persona.id: row for row, persona in enumerate(team.personas)}
        self._items = {
            item.id: (column, {option.code: rank for rank, option in enumerate(item.options)})
            for column, item in enumerate(items)
        }
        self.members = [self.rows[member] for member in team.members]

    @property
    def name(self) -> str:
        return self.team.name

    @property
    def personas(self) -> tuple[Persona, ...]:
        return self.team.personas

    @property
    def asked(self) -> list[int]:
        """The team's members, and the other agents that a recording holds."""
        return sorted({*self.members, *self.statuses})

    @cached_property
    def shares(self) -> Floats:
        """Each asking's answer as shares of the options, on a last axis. NaN without an answer."""
        return ratio(self._counts, self._counts.sum(axis=-1, keepdims=True))

    @cached_property
    def tops(self) -> Floats:
        """Like `shares`, with all weight on each asking's top answer."""
        return top_shares(self.shares)

    @cached_property
    def pooled(self) -> Floats:
        """By agent, item and option: the mean over the askings that were answered."""
        return known_mean(self.shares, axis=1)

    def add(self, seen: Observation) -> None:
        detail = seen.detail or {}
        agent = self.rows[seen.agent]
        item, ranks = self._items[seen.item]
        order = detail["order"]
        cell = agent, seen.draw * len(self._orders) + self._orders.index(order), item
        self.calls[agent, item] += seen.calls
        if seen.measure == ANSWER:
            self.statuses[agent][seen.status] += 1
        if seen.status is not Status.ANSWERED:
            self.faults[agent, item].append(seen.status)
            return
        self.answered[cell] = True
        if order != "forward":
            self.shown_first[cell] = detail["shown"][0] if "shown" in detail else len(ranks) - 1
        if "shares" in detail:
            self._counts[cell][: len(ranks)] = detail["shares"]
            self.mass[cell] = detail.get("mass", np.nan)
        elif seen.value is not None:
            self._counts[(*cell, ranks[int(seen.value)])] = 1
        if "written" in detail:
            self.written[cell] = detail["written"]


def read_sheets(design: Design, observations: Iterable[Observation]) -> list[Sheet]:
    """By team, then arm. Every planned arm has a sheet, answered or not."""
    teams = {team.name: team for team in design.teams}
    sheets = {
        (name, arm.condition): Sheet(design, team, arm)
        for name, team in teams.items()
        for arm in design.procedure.arms
    }
    for seen in observations:
        if seen.measure in (ANSWER, AMBIGUOUS):
            key = seen.model, seen.condition
            if key not in sheets:  # Recordings have rounds for some models only.
                sheets[key] = Sheet(design, teams[seen.model], Arm(seen.round))
            sheets[key].add(seen)
    places = {name: place for place, name in enumerate(teams)}
    return sorted(sheets.values(), key=lambda sheet: (places[sheet.name], sheet.arm))
