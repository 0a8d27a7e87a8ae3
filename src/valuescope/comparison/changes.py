"""What changed between two runs: on these same units, and on units like them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from valuescope.comparison.runs import Measured, Pairing, pairings
from valuescope.core.observations import Estimate
from valuescope.metrics.draws import Askings, Shift, centred, shift
from valuescope.metrics.measures import ANSWER_RATES, INVALID_RATE, Measure
from valuescope.metrics.paired import FEWEST_UNITS, Paired, Uncertain, borrowing, pair
from valuescope.results.measures import Key, Results, on_one_thread
from valuescope.results.phrases import side


@dataclass(frozen=True)
class Change:
    """All its estimates rest on the answers that both runs have."""

    part: str
    condition: str
    group: str
    metric: str
    label: str
    before: Estimate
    after: Estimate
    difference: Estimate
    """After less before, on units like these. Its interval is corrected for all the figures."""
    clear: bool
    """Whether that interval excludes 0."""
    same_items: Estimate
    """The same on these very units, where only the noise between draws leaves doubt."""
    changed: bool
    """Whether that interval excludes 0."""


class SameItems(NamedTuple):
    after: Uncertain
    difference: Uncertain
    earlier_share: float = 0.5
    """Of the difference's variance."""


@dataclass(frozen=True)
class Contrast:
    """One figure in two runs, before a level is chosen for its intervals."""

    part: str
    key: Key
    before: Measure
    after: Measure
    paired: Paired
    same_items: SameItems
    kept: float
    """How many usable answers the later run has for each one of the earlier."""

    def change(self, comparisons: int) -> Change:
        before, after, difference = self.paired
        gap, own = (each.estimate(comparisons) for each in (difference, self.same_items.difference))
        return Change(
            *(self.part, *self.key[1:], self.after.label, before.estimate(), after.estimate()),
            *(gap, side(gap) != "unclear", own, side(own) != "unclear"),
        )


def read_contrasts(part: str, before: Measured, after: Measured) -> list[Contrast]:
    """Refuses runs that are unlike."""
    with on_one_thread():
        return contrasts(part, pairings(before, after), one_run=before.manifest == after.manifest)


def comparisons_in(found: Sequence[Contrast]) -> int:
    return sum(each.same_items.difference.has_interval for each in found)


def changes_of(found: Sequence[Contrast]) -> list[Change]:
    comparisons = comparisons_in(found)
    return [each.change(comparisons) for each in found]


def changed_after(draws: int, results: Results) -> bool:
    """Whether the later draws of one run differ from its first `draws`."""

    def of(measure: Measure, own: Askings, some: slice) -> Measure:
        return replace(measure, askings=replace(own, values=own.values[some]))

    halves = [
        Pairing(key, of(each, own, slice(draws)), of(each, own, slice(draws, None)))
        for key, each in results.compared.items()
        if (own := each.askings) and each.margin
    ]
    return any(change.changed for change in changes_of(contrasts("", halves)))


def contrasts(part: str, found: Sequence[Pairing], *, one_run: bool = False) -> list[Contrast]:
    """`one_run` if both may be copies of one run, which has no noise against itself."""
    one_run = one_run and all(np.array_equal(a.data, b.data, equal_nan=True) for _, a, b in found)
    invalid = [each for each in found if each.key.metric == INVALID_RATE.name]
    families: dict[tuple[str, str, str], list[Pairing]] = {}
    for each in found:
        family = each.key.condition, each.key.metric, each.key.group.partition("/")[0]
        families.setdefault(family, []).append(each)
    made = {}
    for members in families.values():
        sides = zip(*(pair(each.before, each.after) for each in members), strict=True)
        paired = [Paired(*three) for three in zip(*map(borrowing, sides), strict=True)]
        for each, both, own in zip(members, paired, _same_items(members, paired), strict=True):
            own = own._replace(difference=_exact(own.difference)) if one_run else own
            made[each.key] = Contrast(part, *each, both, own, _kept(each, invalid))
    return [made[each.key] for each in found]


def _same_items(family: Sequence[Pairing], paired: Sequence[Paired]) -> list[SameItems]:
    """Without draws, the spread over units is all that shows their noise, and holds it."""
    shifts = [shift(a.askings, b.askings) for _, a, b in family if a.askings and b.askings]
    if len(shifts) < len(family):
        return [SameItems(each.after, each.difference) for each in paired]
    if any(each.after.askings and each.after.askings.centred for each in family):
        shifts = centred(shifts)
    return [_from_shift(*each) for each in zip(shifts, paired, strict=True)]


def _from_shift(moved: Shift, paired: Paired) -> SameItems:
    (old, new), after = moved.askings, paired.after
    if not np.isnan(moved.later_variance):
        after = replace(after, variance=moved.later_variance, freedom=moved.freedom / 2, n=new)
    difference = replace(
        paired.difference,
        value=moved.value,
        variance=moved.variance,
        freedom=moved.freedom,
        n=min(old, new),
    )
    return SameItems(after, difference, new / max(1, old + new))


def _exact(difference: Uncertain) -> Uncertain:
    return replace(difference, variance=0, freedom=1, n=max(difference.n, FEWEST_UNITS))


def _kept(pairing: Pairing, invalid: Sequence[Pairing]) -> float:
    key, before, after = pairing
    if after.units is not None:  # Runs with their own units may differ in size.
        old, new = ((each.estimate and each.estimate.coverage) or 0.0 for each in (before, after))
        return new / old if old else 1
    if before.askings and after.askings:
        return after.askings.usable / before.askings.usable if before.askings.usable else 1
    counts = [(_usable(before), _usable(after))]
    # Where a non-answer is scored as in a paper, only the invalid rate shows that it was one.
    counts += [
        (np.nansum(100 - old.data), np.nansum(100 - new.data))
        for other, old, new in invalid
        if other[:2] == key[:2] and key.metric not in ANSWER_RATES
    ]
    return min(float(later / max(1, earlier)) for earlier, later in counts)


def _usable(measure: Measure) -> float:
    return float((~np.isnan(measure.data)).sum())
