"""What changed between two runs: paired differences, corrected for how many there are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from valuescope.comparison.runs import paired_figures
from valuescope.core.observations import Estimate
from valuescope.metrics.figures import Figure
from valuescope.metrics.paired import Paired, borrowing, pair
from valuescope.results.phrases import side


@dataclass(frozen=True)
class Change:
    """All three estimates rest on the answers that both runs have."""

    part: str
    condition: str
    group: str
    metric: str
    label: str
    before: Estimate
    after: Estimate
    difference: Estimate
    """After less before. Its interval is corrected for multiple comparisons."""
    clear: bool
    """Whether that interval excludes 0."""


@dataclass(frozen=True)
class Contrast:
    """One figure in two runs, before a level is chosen for its intervals."""

    part: str
    figure: Figure
    paired: Paired
    kept: float
    """How many usable answers the later run has for each one of the earlier."""

    def change(self, comparisons: int) -> Change:
        figure, (before, after, difference) = self.figure, self.paired
        gap = difference.estimate(comparisons)
        clear = side(gap) != "unclear"
        names = self.part, figure.condition, figure.group, figure.metric, figure.label
        return Change(*names, before.estimate(), after.estimate(), gap, clear)


def paired_changes(pairs: Mapping[str, tuple[Path, Path]]) -> list[Change]:
    """From the earlier and the later run folder of each part. Refuses runs that are unlike."""
    return changes_of(read_contrasts(pairs))


def read_contrasts(pairs: Mapping[str, tuple[Path, Path]]) -> list[Contrast]:
    with threadpool_limits(1, "blas"):
        return [c for part, runs in pairs.items() for c in contrasts(part, paired_figures(*runs))]


def changes_of(found: Sequence[Contrast]) -> list[Change]:
    comparisons = sum(each.paired.difference.has_interval for each in found)
    return [each.change(comparisons) for each in found]


def contrasts(part: str, figures: Sequence[tuple[Figure, Figure]]) -> list[Contrast]:
    paired = [pair(*both) for both in figures]
    families: dict[tuple[str, str, str], list[int]] = {}
    for place, (_, figure) in enumerate(figures):
        family = figure.condition, figure.metric, figure.group.partition("/")[0]
        families.setdefault(family, []).append(place)
    for places in families.values():
        sides = [borrowing(one) for one in zip(*(paired[p] for p in places), strict=True)]
        for place, *three in zip(places, *sides, strict=True):
            paired[place] = Paired(*three)
    invalid = [both for both in figures if both[1].metric == "invalid_rate"]
    return [
        Contrast(part, after, each, _kept(before, after, invalid))
        for (before, after), each in zip(figures, paired, strict=True)
    ]


def _kept(before: Figure, after: Figure, invalid: Sequence[tuple[Figure, Figure]]) -> float:
    """Where a non-answer is scored as in a paper, only the invalid rate shows that it was one."""
    counts = [(_usable(before), _usable(after))]
    counts += [
        (np.nansum(100 - old.data), np.nansum(100 - new.data))
        for old, new in invalid
        if (new.subject, new.condition) == (after.subject, after.condition)
        and after.metric != new.metric
    ]
    return min(float(later / max(1, earlier)) for earlier, later in counts)


def _usable(figure: Figure) -> float:
    return float((~np.isnan(figure.data)).sum())
