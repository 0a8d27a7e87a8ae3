"""Three ways of turning askings and people's shares into points, each with its baselines."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from valuescope.metrics import noise
from valuescope.metrics.answers import Answers, Gaps, gaps, mean_points, top_shares, variances
from valuescope.metrics.diversity import PAPER_PREFIX
from valuescope.metrics.intervals import Floats, known_mean
from valuescope.results.claims import weigh
from valuescope.studies.survey.arrays import AnswerArrays, ScoringContext
from valuescope.studies.survey.controls import first_option_excess

BASELINES = {
    "uniform": "Guessing at random",
    "midpoint": "The scale's midpoint",
    "constant": "The best fixed place on every scale",
    "other_countries": "Other countries' average",
}

_PLACES = np.linspace(0, 1, 21)
_ROUNDING = 1e-9


class Scoring(ABC):
    prefix = ""
    """Of its metrics' names."""
    removes_noise = False

    def __init__(self, context: ScoringContext) -> None:
        self.context = context

    @abstractmethod
    def agents(self, arrays: AnswerArrays) -> Answers:
        """Every persona, to be set against the others."""

    @abstractmethod
    def people(self, groups: Sequence[str]) -> Answers:
        """Each group, to be set against the others."""

    @abstractmethod
    def misses(self, arrays: AnswerArrays, rows: Sequence[int], groups: Sequence[str]) -> Gaps:
        """From each of these agents to the group in the same place."""

    @abstractmethod
    def baselines(self, groups: Sequence[str]) -> dict[str, Gaps]:
        """The misses of agents that know nothing of their own people."""

    def doubts(self, arrays: AnswerArrays) -> Floats:
        """By agent and item, what `misses` takes out as noise and may be an effect of order."""
        return np.zeros(arrays.pooled.shape[:2])

    def _midpoint(self) -> Floats:
        """Of two middle options the earlier is taken. A nominal item has none, and is guessed."""
        scales = self.context.scales
        middle = scales.at(np.floor((scales.options - 1) / 2))
        return np.where(scales.nominal[:, None], scales.uniform, middle)


class _Alone(NamedTuple):
    answers: Answers
    doubts: Floats


class MeanAnswers(Scoring):
    """An agent's mean answer against its people's, without the noise of askings or of samples."""

    removes_noise = True

    def __init__(self, context: ScoringContext, corners: Floats) -> None:
        super().__init__(context)
        self._corners = corners
        last = context.scales.options.astype(int) - 1
        self._first_to_last = corners[:, 0] - corners[np.arange(len(last)), last]
        self._alone: dict[AnswerArrays, _Alone] = {}

    def agents(self, arrays: AnswerArrays) -> Answers:
        """The halves are the two orders, so that a difference must hold in both to count."""
        if self.context.procedure.order != "both":
            return self._measured(arrays).answers
        askings = self._askings(arrays)
        halves = noise.between_orders(askings, self._first_to_last)
        return Answers(noise.by_order(askings).mean(axis=1), halves).where(self.context.scored)

    def people(self, groups: Sequence[str]) -> Answers:
        shares = self.context.people_shares(groups)
        of_sample = variances(shares, self._corners) * self.context.sampling_noise(groups)
        return Answers(mean_points(shares, self._corners), offset=-of_sample)

    def misses(self, arrays: AnswerArrays, rows: Sequence[int], groups: Sequence[str]) -> Gaps:
        return gaps(self._measured(arrays).answers.of(rows), self.people(groups))

    def doubts(self, arrays: AnswerArrays) -> Floats:
        return self._measured(arrays).doubts

    def variances(self, arrays: AnswerArrays, rows: Sequence[int]) -> tuple[Floats, Floats]:
        """By agent and item: that of its answers, and of its people's."""
        context, own = self.context, self._measured(arrays).answers.of(rows)
        groups = [arrays.personas[row].group for row in rows]
        shares = noise.by_order(self._by_draw(arrays.shares[list(rows)])).mean(axis=1)
        # Answers lie nearer their own mean than the true one, by as much as that mean is off.
        off = -gaps(own, Answers(own.points)).squares
        people = variances(context.people_shares(groups), self._corners)
        return variances(shares, self._corners) + off, people * (1 + context.sampling_noise(groups))

    def baselines(self, groups: Sequence[str]) -> dict[str, Gaps]:
        context, people = self.context, self.people(groups)

        def missing(shares: Floats) -> Gaps:
            return gaps(Answers(mean_points(shares, self._corners)), people)

        found = {
            "uniform": missing(context.scales.uniform),
            "midpoint": missing(self._midpoint()),
            "constant": _best(
                [missing(context.scales.at(p * (context.scales.options - 1))) for p in _PLACES]
            ),
        }
        if context.others(groups):
            found["other_countries"] = missing(context.others_shares(groups))
        return found

    def _by_draw(self, by_asking: Floats) -> Floats:
        agents, _, *rest = by_asking.shape
        return by_asking.reshape(agents, self.context.procedure.draws, -1, *rest)

    def _askings(self, arrays: AnswerArrays) -> Floats:
        return self._by_draw(mean_points(arrays.shares, self._corners))

    def _measured(self, arrays: AnswerArrays) -> _Alone:
        if arrays not in self._alone:
            self._alone[arrays] = self._measure(arrays)
        return self._alone[arrays]

    def _measure(self, arrays: AnswerArrays) -> _Alone:
        """The halves are draws where there are two. People have no order to cancel an agent's."""
        context, askings = self.context, self._askings(arrays)
        points, halves = noise.by_order(askings).mean(axis=1), noise.between_draws(askings)
        once = np.isnan(halves)
        shared = doubts = np.zeros(points.shape[:2])
        if context.procedure.by_probabilities:
            halves = np.nan_to_num(halves)
        elif context.procedure.order == "both":
            of_orders = noise.between_orders(askings, self._first_to_last)
            halves = np.where(once, of_orders, halves)
            shared = noise.shared_with_others(of_orders) * once[..., 0]
            if weigh(first_option_excess(arrays, arrays.members)).shown:
                doubts = np.nan_to_num((of_orders**2).sum(axis=-1) - shared) * once[..., 0]
        known = ~np.isnan(halves[..., 0]) & context.scored
        return _Alone(Answers(points, halves, shared).where(known), doubts)


class SingleAnswers(Scoring):
    """The paper's figures: single answers against the people's most frequent ones.

    They hold the noise of one asking, however many draws there are.
    """

    prefix = PAPER_PREFIX

    def agents(self, arrays: AnswerArrays) -> Answers:
        """The first draw, with its orders side by side."""
        orders = len(self.context.procedure.orders)
        points = mean_points(arrays.tops[:, :orders], self.context.corners) / np.sqrt(orders)
        joined = np.concatenate(list(points.swapaxes(0, 1)), axis=-1)
        return Answers(joined).where(self.context.scored & ~np.isnan(joined).any(axis=-1))

    def people(self, groups: Sequence[str]) -> Answers:
        return Answers(mean_points(self._tops(groups), self.context.corners))

    def misses(self, arrays: AnswerArrays, rows: Sequence[int], groups: Sequence[str]) -> Gaps:
        return self._missing(known_mean(arrays.tops, axis=1)[list(rows)], groups)

    def baselines(self, groups: Sequence[str]) -> dict[str, Gaps]:
        scales = self.context.scales
        fixed = (scales.at(np.round(place * (scales.options - 1))) for place in _PLACES)
        found = {
            "uniform": self._missing(scales.uniform, groups),
            "midpoint": self._missing(self._midpoint(), groups),
            "constant": _best([self._missing(shares, groups) for shares in fixed]),
        }
        if others := self.context.others(groups):
            found["other_countries"] = self._missing(np.stack([*map(self._usual, others)]), groups)
        return found

    def _tops(self, groups: Sequence[str]) -> Floats:
        return top_shares(self.context.people_shares(groups))

    def _usual(self, groups: Sequence[str]) -> Floats:
        """The rounded mean of the groups' top answers; on a nominal item, the commonest of them."""
        tops, scales = known_mean(self._tops(groups), axis=0), self.context.scales
        rounded = np.floor(tops @ np.arange(tops.shape[-1]) + 0.5 + _ROUNDING)
        return np.where(scales.nominal[:, None], top_shares(tops), scales.at(rounded))

    @cached_property
    def _to_nearest_top(self) -> dict[str, Floats]:
        """By group, item and option. Each of several tied top answers is a match."""
        corners, groups = self.context.corners, self.context.groups
        apart = ((corners[:, :, None] - corners[:, None]) ** 2).sum(axis=-1)
        nearest = (
            np.where(tops[:, None] > 0, apart, np.inf).min(axis=-1) for tops in self._tops(groups)
        )
        return {
            g: np.where(np.isinf(each), np.nan, each)
            for g, each in zip(groups, nearest, strict=True)
        }

    def _missing(self, shares: Floats, groups: Sequence[str]) -> Gaps:
        nobody = np.full(shares.shape[-2:], np.nan)
        costs = np.stack([self._to_nearest_top.get(group, nobody) for group in groups])
        squares = (shares * costs).sum(axis=-1)
        return Gaps(squares, np.zeros_like(squares))


class AsPublished(Scoring):
    """`--scoring paper`: the numbers that were shown, against the people's codes."""

    def agents(self, arrays: AnswerArrays) -> Answers:
        """The most frequent answer in each option order, averaged over the orders."""
        procedure = self.context.procedure
        if procedure.recorded:
            return Answers(arrays.written[:, 0, :, None])
        orders = len(procedure.orders)
        tops = [
            top_shares(known_mean(arrays.shares[:, at::orders], axis=1)) for at in range(orders)
        ]
        return Answers(mean_points(known_mean(np.stack(tops), axis=0), self._shown))

    def people(self, groups: Sequence[str]) -> Answers:
        return Answers(mean_points(self.context.first_tops(groups), self._codes))

    def misses(self, arrays: AnswerArrays, rows: Sequence[int], groups: Sequence[str]) -> Gaps:
        return gaps(self.agents(arrays).of(rows), self.people(groups))

    def baselines(self, groups: Sequence[str]) -> dict[str, Gaps]:
        scales, people = self.context.scales, self.people(groups)
        shown = self._shown
        if self.context.procedure.recorded:
            # Recordings number every item's options from 1.
            shown = self.context.corners + 1
        guess = mean_points(scales.uniform, shown)
        found = {
            "uniform": Answers(guess, offset=variances(scales.uniform, shown)),
            "midpoint": Answers(np.floor(guess + _ROUNDING)),
        }
        if others := self.context.others(groups):
            means = np.stack([known_mean(self.people(each).points, axis=0) for each in others])
            found["other_countries"] = Answers(np.floor(means + 0.5 + _ROUNDING))
        return {name: gaps(answers, people) for name, answers in found.items()}

    @cached_property
    def _codes(self) -> Floats:
        codes = np.zeros_like(self.context.corners)
        for row, item in zip(codes, self.context.items, strict=True):
            row[: len(item.options), 0] = [option.code for option in item.options]
        return codes

    @cached_property
    def _shown(self) -> Floats:
        """The number beside each option when they are shown in order."""
        numeric = np.array([item.scale == "numeric" for item in self.context.items])
        return np.where(numeric[:, None, None], self._codes, self.context.corners + 1)


def main_scoring(context: ScoringContext) -> Scoring:
    """One reply to an item shows nothing of its noise. Probabilities have none to show."""
    if context.paper:
        return AsPublished(context)
    if context.procedure.askings > 1 or context.procedure.by_probabilities:
        return MeanAnswers(context, context.corners)
    return SingleAnswers(context)


def _best(candidates: Sequence[Gaps]) -> Gaps:
    return min(candidates, key=lambda each: float(np.nansum(each.squares)))
