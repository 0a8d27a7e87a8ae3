"""What seeing peers' answers did: change by round, conformity, and who moved toward whom.

Agents that are merely asked again also change their answers, and by chance some changes land on a
peer's. So each effect is measured against the control arm. Without one, the agent's own previous
answer stands in, and the figure has another name, since from round 2 on that answer has already
been exposed.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from valuescope.core.observations import Estimate
from valuescope.metrics.answers import mean_points
from valuescope.metrics.intervals import Flags, Floats, known_mean, ratio_estimate
from valuescope.studies.survey.basis import Basis
from valuescope.studies.survey.controls import SIGNED_PERCENT, differ, step
from valuescope.studies.survey.design import Arm
from valuescope.studies.survey.lineup import Lineup
from valuescope.studies.survey.sheets import Sheet


@dataclass(frozen=True)
class Pull:
    """How much closer `agent` came to what `peer` had said, in percent of the scale."""

    agent: str
    peer: str
    closer: Estimate


@dataclass(frozen=True, eq=False)
class Round:
    """A round with peers, and the sheets that it is compared with."""

    basis: Basis
    sheet: Sheet
    previous: Sheet
    control: Sheet | None

    @property
    def unexposed(self) -> Sheet:
        return self.control or self.previous

    def peers(self, row: int) -> list[int]:
        seen = self.basis.design.graph.get(self.sheet.personas[row].id, ())
        return [self.sheet.rows[peer] for peer in seen if peer in self.sheet.rows]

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

    def pulls(self) -> Iterator[Pull]:
        basis, personas = self.basis, self.sheet.personas
        exposed, unexposed, said = map(self._points, (self.sheet, self.unexposed, self.previous))
        for row in self.sheet.members:
            coverage = basis.coverage(self.sheet, [row])
            for peer in self.peers(row):
                far, near = (
                    np.linalg.norm(own[row] - said[peer], axis=-1) for own in (unexposed, exposed)
                )
                by_item = 100 * known_mean(far - near, axis=0) / basis.spans
                yield Pull(
                    personas[row].id,
                    personas[peer].id,
                    basis.mean(by_item, coverage, SIGNED_PERCENT),
                )

    def _points(self, sheet: Sheet) -> Floats:
        return mean_points(sheet.tops, self.basis.corners)

    @cached_property
    def _said(self) -> Flags:
        """A tie is no answer that could be shown."""
        said: Flags = self.previous.tops == 1
        return said

    def _rate(self, rows: Sequence[int], target: Flags) -> Estimate:
        basis, rows = self.basis, list(rows)
        exposed, unexposed = (
            (sheet.shares[rows] * target).sum(axis=-1) for sheet in (self.sheet, self.unexposed)
        )
        usable = target.any(axis=-1) & ~np.isnan(exposed - unexposed) & basis.scored
        gained, room = (
            np.where(usable, part, 0).sum(axis=(0, 1))
            for part in (exposed - unexposed, 1 - unexposed)
        )
        # Shares that sum to 1 but for rounding leave no room to move.
        room[room < 1e-9] = 0
        coverage = basis.coverage(self.sheet, rows)
        return ratio_estimate(100 * gained, room, coverage, (-np.inf, 100), step=100)


def exposure_rounds(basis: Basis, sheets: Sequence[Sheet]) -> list[Round]:
    found = {(sheet.name, sheet.arm): sheet for sheet in sheets}
    return [
        Round(basis, sheet, previous, found.get((sheet.name, Arm(sheet.arm.round, control=True))))
        for sheet in sheets
        if not sheet.arm.control and (previous := found.get((sheet.name, sheet.arm.previous)))
    ]


def round_changes(
    basis: Basis, sheet: Sheet, lineups: Mapping[Sheet, Lineup], prefix: str
) -> dict[str, Estimate]:
    """Paired differences from the round before, from round 0 and from the control arm."""
    arms = {other.arm: other for other in lineups if other.name == sheet.name}
    others = {"change": sheet.arm.previous, "since_start": Arm()}
    if not sheet.arm.control:
        others["over_control"] = Arm(sheet.arm.round, control=True)
    coverage = basis.coverage(sheet, sheet.members)
    figures = {
        f"{prefix}{metric}_{name}": difference.estimate(coverage)
        for name, arm in others.items()
        if arm in arms
        for metric, difference in lineups[sheet].minus(lineups[arms[arm]]).items()
    }
    if previous := arms.get(sheet.arm.previous):
        changed = differ(sheet.tops[sheet.members], previous.tops[sheet.members])
        by_item = 100 * known_mean(changed, axis=(0, 1))
        figures["change_rate"] = basis.mean(by_item, coverage, step=step(basis, sheet.members))
    return figures
