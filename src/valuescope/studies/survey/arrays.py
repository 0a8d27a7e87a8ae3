"""A survey as arrays: each team's answers on each occasion, and what they are scored against."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import compress

import numpy as np

from valuescope.core.observations import Estimate, Observation, Status
from valuescope.metrics.answers import Scales, top_shares
from valuescope.metrics.intervals import Ends, Flags, Floats, known_mean, mean_estimate, ratio
from valuescope.metrics.measures import PERCENT, Quote
from valuescope.studies.survey.design import AMBIGUOUS, ANSWER, Design, Occasion, Roster
from valuescope.studies.survey.keys import Scale, scales_of

# For a table that gives its samples' sizes, but cannot say how their answers go together.
_USUAL_OVERLAP = 0.05


class ScoringContext:
    """What all figures of a run share: its items, their scales and the people."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self.procedure = design.procedure
        self.items = design.instrument.items
        self.places = {
            item.id: (column, {option.code: rank for rank, option in enumerate(item.options)})
            for column, item in enumerate(self.items)
        }
        """Each item's column, and the rank of each of its codes."""
        self.paper = design.procedure.scoring == "paper"
        self.scored: Flags = np.array([item.scored or self.paper for item in self.items])
        self.scales = Scales(
            np.array([len(item.options) for item in self.items], dtype=float),
            np.array([item.scale == "nominal" and not self.paper for item in self.items]),
        )
        self.spans = self.scales.spans
        self.corners = self.scales.corners
        reference = design.reference
        self.overlap = _USUAL_OVERLAP if reference.overlap is None else reference.overlap

        # One more row, all NaN, stands for every group without data.
        self.groups = list(reference.shares)
        shape = (len(self.groups) + 1, *self.scales.offered.shape)
        self._shares, self._first_tops = np.full(shape, np.nan), np.full(shape, np.nan)
        self._sizes = np.full(shape[:2], np.inf)
        for row, (group, by_item) in enumerate(reference.shares.items()):
            for column, item in enumerate(self.items):
                pairs = by_item.get(item.id, ())
                if self.scored[column] and sum(share for _, share in pairs) > 0:
                    self._enter_people(row, column, pairs)
                    self._sizes[row, column] = reference.sizes.get(group, {}).get(item.id, np.inf)

    @cached_property
    def dimensions(self) -> dict[str, Flags]:
        """The scored items of each."""
        names = [(item.dimension, *dict(item.scales)) for item in self.items]
        used = dict.fromkeys(name for own in compress(names, self.scored) for name in own if name)
        return {name: self.scored & [name in own for own in names] for name in used}

    @cached_property
    def keyed_scales(self) -> list[Scale]:
        return scales_of(self.design.instrument)[0]

    def people_shares(self, groups: Sequence[str]) -> Floats:
        """Among those who answered, so they sum to 1."""
        return self._shares[self._rows(groups)]

    def others(self, groups: Sequence[str]) -> list[list[str]]:
        """For each group, the reference's other groups. Empty unless there are some."""
        known = self.groups
        return [[other for other in known if other != g] for g in groups] * (len(known) > 1)

    def others_shares(self, groups: Sequence[str]) -> Floats:
        """For each group, the mean of those groups' shares."""
        return np.stack([known_mean(self.people_shares(each), 0) for each in self.others(groups)])

    def first_tops(self, groups: Sequence[str]) -> Floats:
        """As shares, each group's most frequent answer; of tied ones, the one listed first."""
        return self._first_tops[self._rows(groups)]

    def sampling_noise(self, groups: Sequence[str]) -> Floats:
        """By group and item, the variance of the sample's mean for each unit of its own variance.

        It is 0 where the sample's size is unknown, and for one person.
        """
        sizes = self._sizes[self._rows(groups)]
        noise: Floats = 1 / (np.where(sizes > 1, sizes, np.inf) - 1)
        return noise

    def mean(
        self, by_item: Floats, coverage: float | None, ends: Ends = PERCENT, step: float = 0.0
    ) -> Estimate:
        """The mean over scored items of a value for each item."""
        return mean_estimate(by_item[self.scored], coverage, ends, step)

    def _rows(self, groups: Sequence[str]) -> list[int]:
        return [self.groups.index(group) if group in self.groups else -1 for group in groups]

    def _enter_people(self, row: int, column: int, pairs: Sequence[tuple[int, float]]) -> None:
        _, ranks = self.places[self.items[column].id]
        shares = np.zeros(self._shares.shape[-1])
        for code, share in pairs:
            shares[ranks[code]] = share
        self._shares[row, column] = shares / shares.sum()
        top, _ = max(pairs, key=lambda pair: pair[1])
        self._first_tops[row, column] = np.arange(len(shares)) == ranks[top]


class AnswerArrays:
    """Arrays are by agent, asking and item. Askings run through the orders of each draw in turn."""

    def __init__(self, context: ScoringContext, team: Roster, occasion: Occasion) -> None:
        self.context = context
        self.name, self.personas = team.name, team.personas
        self.occasion = occasion
        self.condition = occasion.condition
        shape = (len(team.personas), context.procedure.askings, len(context.items))
        self.shares: Floats = np.full((*shape, context.scales.offered.shape[-1]), np.nan)
        """Each asking's answer as shares of the options, on a last axis. NaN without an answer."""
        self._are_spread = False
        self.answered: Flags = np.zeros(shape, dtype=bool)
        self.invalid = np.full(shape, np.nan)
        """1 for a reply that is no answer, and 0 for one that is. A failed call is no reply."""
        self.shown_first = np.zeros(shape, dtype=int)
        self.mass = np.full(shape, np.nan)
        self.written = np.full(shape, np.nan)
        """A recorded number as the paper reads it, which may be no option at all."""
        self.statuses: dict[int, Counter[Status]] = defaultdict(Counter)
        self.calls: dict[tuple[int, int], list[str]] = defaultdict(list)
        self.faults: dict[tuple[int, int], list[Status]] = defaultdict(list)
        self.invalid_calls: dict[int, str] = {}
        """By item, the first call whose reply is no answer."""

        self._orders = context.procedure.orders
        self.rows = {persona.id: row for row, persona in enumerate(team.personas)}
        self.members = [self.rows[member] for member in team.members]

    @property
    def asked(self) -> list[int]:
        """The team's members, and the other agents that a recording holds."""
        return sorted({*self.members, *self.statuses})

    @cached_property
    def tops(self) -> Floats:
        """Like `shares`, with all weight on each asking's top answer."""
        return top_shares(self.shares) if self._are_spread else self.shares

    @cached_property
    def pooled(self) -> Floats:
        """By agent, item and option: the mean over the askings that were answered."""
        return known_mean(self.shares, axis=1)

    def by_draw(self, by_asking: Floats) -> Floats:
        """From an array by agent, asking and item to one by draw, request and item."""
        agents, draws = len(by_asking), self.context.procedure.draws
        split = by_asking.reshape(agents, draws, len(self._orders), -1).swapaxes(0, 1)
        return split.reshape(draws, agents * len(self._orders), -1)

    def quote(self, items: Flags, unit: int) -> Quote | None:
        """The members' commonest reply to one of these items."""
        column = int(np.flatnonzero(items)[unit])
        item, invalid = self.context.items[column], self.invalid[self.members, :, column]
        taken = np.nansum(self.tops[self.members, :, column], axis=(0, 1))
        if not (replies := int(np.sum(~np.isnan(invalid)))):
            return None
        if (lost := np.nansum(invalid)) > taken.max():
            call = self.invalid_calls.get(column, "")
            return Quote(item.text, f"No answer ({lost:.0f} of {replies})", call)
        return Quote(
            item.text, f"{item.options[taken.argmax()].label} ({taken.max():.0f} of {replies})"
        )

    def rows_of(self, agent: str | None) -> list[int]:
        """None is the whole team."""
        return self.members if agent is None else [self.rows[agent]]

    def coverage(self, rows: Sequence[int], items: Flags | None = None) -> float:
        answered = self.answered[list(rows)][..., self.context.scored if items is None else items]
        return float(answered.mean()) if answered.size else 0.0

    def all_answered(self, rows: Sequence[int]) -> bool:
        """Where one agent has no answer, the rest of its team is another team."""
        return bool(self.answered[list(rows)].any(axis=(1, 2)).all())

    def add(self, observation: Observation) -> None:
        detail = observation.detail or {}
        agent = self.rows[observation.agent]
        item, ranks = self.context.places[observation.item]
        order = detail["order"]
        cell = agent, observation.draw * len(self._orders) + self._orders.index(order), item
        self.calls[agent, item] += observation.calls
        if observation.measure == ANSWER:
            self.statuses[agent][observation.status] += 1
        if observation.status is not Status.FAILED:
            self.invalid[cell] = observation.status is not Status.ANSWERED
        if self.invalid[cell] == 1 and observation.calls:
            self.invalid_calls.setdefault(item, observation.calls[-1])
        if observation.status is not Status.ANSWERED:
            self.faults[agent, item].append(observation.status)
            return
        self.answered[cell] = True
        if order != "forward":
            self.shown_first[cell] = detail["shown"][0] if "shown" in detail else len(ranks) - 1
        if "shares" in detail:
            shares = self.shares[cell]
            shares[:], shares[: len(ranks)], self._are_spread = 0, detail["shares"], True
            shares[:] = ratio(shares, shares.sum())
            self.mass[cell] = detail.get("mass", np.nan)
        elif observation.value is not None:
            self.shares[cell] = 0
            self.shares[(*cell, ranks[int(observation.value)])] = 1
        if "written" in detail:
            self.written[cell] = detail["written"]


def read_arrays(context: ScoringContext, observations: Iterable[Observation]) -> list[AnswerArrays]:
    """By team, then occasion. Every planned occasion has its arrays, answered or not."""
    teams = {team.name: team for team in context.design.teams}
    by_key = {
        (name, occasion.condition): AnswerArrays(context, team, occasion)
        for name, team in teams.items()
        for occasion in context.procedure.occasions
    }
    for each in observations:
        if each.measure in (ANSWER, AMBIGUOUS):
            key = each.model, each.condition
            if key not in by_key:  # Recordings have rounds for some models only.
                by_key[key] = AnswerArrays(context, teams[each.model], Occasion(each.round))
            by_key[key].add(each)
    places = {name: place for place, name in enumerate(teams)}
    return sorted(by_key.values(), key=lambda arrays: (places[arrays.name], arrays.occasion[:3]))
