"""What all figures of a run share: its items, their scales and the people."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from valuescope.core.observations import Estimate
from valuescope.metrics.answers import Scales
from valuescope.metrics.figures import PERCENT
from valuescope.metrics.intervals import Ends, Flags, Floats, mean_estimate
from valuescope.studies.survey.design import Design
from valuescope.studies.survey.sheets import Sheet

# For a table that gives its samples' sizes, but cannot say how their answers go together.
_USUAL_OVERLAP = 0.05


class Basis:
    def __init__(self, design: Design) -> None:
        self.design = design
        self.procedure = design.procedure
        self.items = design.instrument.items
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
        names = np.array([item.dimension for item in self.items])
        return {str(name): self.scored & (names == name) for name in names[self.scored] if name}

    def people_shares(self, groups: Sequence[str]) -> Floats:
        """Among those who answered, so they sum to 1."""
        return self._shares[self._rows(groups)]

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

    def coverage(self, sheet: Sheet, agents: Sequence[int], items: Flags | None = None) -> float:
        answered = sheet.answered[list(agents)][..., self.scored if items is None else items]
        return float(answered.mean()) if answered.size else 0.0

    def mean(
        self, by_item: Floats, coverage: float | None, ends: Ends = PERCENT, step: float = 0.0
    ) -> Estimate:
        """The mean over scored items of a value for each item."""
        return mean_estimate(by_item[self.scored], coverage, ends, step)

    def _rows(self, groups: Sequence[str]) -> list[int]:
        return [self.groups.index(group) if group in self.groups else -1 for group in groups]

    def _enter_people(self, row: int, column: int, pairs: Sequence[tuple[int, float]]) -> None:
        ranks = {option.code: rank for rank, option in enumerate(self.items[column].options)}
        shares = np.zeros(self._shares.shape[-1])
        for code, share in pairs:
            shares[ranks[code]] = share
        self._shares[row, column] = shares / shares.sum()
        top, _ = max(pairs, key=lambda pair: pair[1])
        self._first_tops[row, column] = np.arange(len(shares)) == ranks[top]
