"""What seeing peers' answers did: change by round, conformity, and who moved toward whom.

Agents that are merely asked again also change their answers, and by chance some changes land on a
peer's. So each effect is measured against the control arm. Without one, the agent's own previous
answer stands in, and the figure has another name, since from round 2 on that answer has already
been exposed.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from valuescope.core.observations import Estimate
from valuescope.metrics.answers import mean_points
from valuescope.metrics.intervals import Flags, Floats, known_mean, ratio_estimate
from valuescope.studies.survey.arrays import AnswerArrays
from valuescope.studies.survey.controls import SIGNED_PERCENT


@dataclass(frozen=True)
class Pull:
    """How much closer `agent` came to what `peer` had said, in percent of the scale."""

    agent: str
    peer: str
    closer: Estimate


@dataclass(frozen=True, eq=False)
class Round:
    """A round with peers, and the answers that it is compared with."""

    arrays: AnswerArrays
    previous: AnswerArrays
    control: AnswerArrays | None

    @property
    def unexposed(self) -> AnswerArrays:
        return self.control or self.previous

    def peers(self, row: int) -> list[int]:
        visible = self.arrays.context.design.graph.get(self.arrays.personas[row].id, ())
        return [self.arrays.rows[peer] for peer in visible if peer in self.arrays.rows]

    def conformity(self, rows: Sequence[int]) -> dict[str, Estimate]:
        """Of the answers that would have been no peer's, the percentage that became one.

        With e and u the chance of giving a peer's answer when exposed and unexposed, this is
        (e − u) / (1 − u): the rate of an agent that copies now and then, and otherwise ignores.
        """
        name = "conformity" if self.control else "adoption"
        # By agent, asking, item and option: how many of its peers it saw choose that option.
        counts = np.stack([self._said[self.peers(row)].sum(axis=0) for row in rows])
        leading = (counts == counts.max(axis=-1, keepdims=True)) & (counts > 0)
        majority = leading & (leading.sum(axis=-1, keepdims=True) == 1)
        return {
            name: self._rate(rows, counts > 0),
            f"majority_{name}": self._rate(rows, majority),
        }

    @cached_property
    def pulls(self) -> list[Pull]:
        return list(self._pulls())

    def _pulls(self) -> Iterator[Pull]:
        context, personas = self.arrays.context, self.arrays.personas
        exposed, unexposed, said = map(self._points, (self.arrays, self.unexposed, self.previous))
        for row in self.arrays.members:
            coverage = self.arrays.coverage([row])
            for peer in self.peers(row):
                far, near = (
                    np.linalg.norm(own[row] - said[peer], axis=-1) for own in (unexposed, exposed)
                )
                by_item = 100 * known_mean(far - near, axis=0) / context.spans
                yield Pull(
                    personas[row].id,
                    personas[peer].id,
                    context.mean(by_item, coverage, SIGNED_PERCENT),
                )

    def _points(self, arrays: AnswerArrays) -> Floats:
        return mean_points(arrays.tops, self.arrays.context.corners)

    @cached_property
    def _said(self) -> Flags:
        """A tie is no answer that could be shown."""
        said: Flags = self.previous.tops == 1
        return said

    def _rate(self, rows: Sequence[int], target: Flags) -> Estimate:
        context, rows = self.arrays.context, list(rows)
        exposed, unexposed = (
            (arrays.shares[rows] * target).sum(axis=-1) for arrays in (self.arrays, self.unexposed)
        )
        usable = target.any(axis=-1) & ~np.isnan(exposed - unexposed) & context.scored
        gained, room = (
            np.where(usable, part, 0).sum(axis=(0, 1))
            for part in (exposed - unexposed, 1 - unexposed)
        )
        # Shares that sum to 1 but for rounding leave no room to move.
        room[room < 1e-9] = 0
        coverage = self.arrays.coverage(rows)
        return ratio_estimate(100 * gained, room, coverage, (-np.inf, 100), step=100)
