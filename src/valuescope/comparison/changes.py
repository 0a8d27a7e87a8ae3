"""What changed between two runs: paired differences, corrected for how many there are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from valuescope.comparison.runs import Pairing, read_pairings
from valuescope.core.observations import Estimate
from valuescope.metrics.measures import INVALID_RATE, Measure
from valuescope.metrics.paired import Paired, borrowing, pair
from valuescope.results.measures import Key, Results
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
    key: Key
    measure: Measure
    paired: Paired
    kept: float
    """How many usable answers the later run has for each one of the earlier."""

    def change(self, comparisons: int) -> Change:
        before, after, difference = self.paired
        gap = difference.estimate(comparisons)
        clear = side(gap) != "unclear"
        names = self.part, *self.key[1:], self.measure.label
        return Change(*names, before.estimate(), after.estimate(), gap, clear)


def read_contrasts(
    pairs: Mapping[str, tuple[Path, Path]], measured: Mapping[Path, Results] = {}
) -> list[Contrast]:
    """From the earlier and the later run folder of each part. Refuses runs that are unlike.

    `measured` holds the results that are at hand already.
    """
    with threadpool_limits(1, "blas"):
        found = {part: read_pairings(*runs, measured) for part, runs in pairs.items()}
        return [each for part, pairings in found.items() for each in contrasts(part, pairings)]


def changes_of(found: Sequence[Contrast]) -> list[Change]:
    comparisons = sum(each.paired.difference.has_interval for each in found)
    return [each.change(comparisons) for each in found]


def contrasts(part: str, pairings: Sequence[Pairing]) -> list[Contrast]:
    paired = [pair(each.before, each.after) for each in pairings]
    families: dict[tuple[str, str, str], list[int]] = {}
    for place, (key, *_) in enumerate(pairings):
        family = key.condition, key.metric, key.group.partition("/")[0]
        families.setdefault(family, []).append(place)
    for places in families.values():
        sides = [borrowing(one) for one in zip(*(paired[p] for p in places), strict=True)]
        for place, *three in zip(places, *sides, strict=True):
            paired[place] = Paired(*three)
    invalid = [each for each in pairings if each.key.metric == INVALID_RATE.name]
    return [
        Contrast(part, each.key, each.after, found, _kept(each, invalid))
        for each, found in zip(pairings, paired, strict=True)
    ]


def _kept(pairing: Pairing, invalid: Sequence[Pairing]) -> float:
    """Where a non-answer is scored as in a paper, only the invalid rate shows that it was one."""
    counts = [(_usable(pairing.before), _usable(pairing.after))]
    counts += [
        (np.nansum(100 - old.data), np.nansum(100 - new.data))
        for key, old, new in invalid
        if key[:2] == pairing.key[:2] and key.metric != pairing.key.metric
    ]
    return min(float(later / max(1, earlier)) for earlier, later in counts)


def _usable(measure: Measure) -> float:
    return float((~np.isnan(measure.data)).sum())
