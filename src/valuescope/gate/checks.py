"""Decides a release gate. A breach must be shown to fail, and ruled out to pass."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from valuescope.comparison.changes import Contrast, comparisons_in
from valuescope.core.errors import InputError
from valuescope.core.observations import Estimate
from valuescope.core.text import counted
from valuescope.gate.margins import Limited, default_limits, is_about_values
from valuescope.gate.thresholds import Gate, Limit, Threshold
from valuescope.metrics.paired import FEWEST_UNITS
from valuescope.results.phrases import listed, side

Verdict = Literal["pass", "fail", "inconclusive"]

LEAST_KEPT = 0.9
"""The answers that remain say nothing of those that a subject has stopped giving."""
CHECK_ERROR = 0.1
"""Each end of a check's interval misses 5% of the time. A pass needs every check to hold, so their
number needs no correction."""

NEEDS_DRAWS = "The interval reaches across the limit. More draws would narrow it."
NEEDS_EARLIER = "The earlier run's noise alone reaches across the limit, so it needs more draws."
NEEDS_UNITS = "The interval reaches across the limit. A larger run would narrow it."
LOST_ANSWERS = "The later run has lost answers"
_WORST_FIRST: tuple[Verdict, ...] = ("fail", "inconclusive", "pass")


@dataclass(frozen=True)
class Check:
    """One limit on one figure."""

    part: str
    condition: str
    group: str
    metric: str
    limit: str
    tested: Estimate
    """The change on these items, or for `min` and `max` the later figure."""
    verdict: Verdict
    reason: str
    beyond: bool = False
    """Whether the figure itself is beyond the limit, whatever its interval."""


class Looks(NamedTuple):
    """How often the checks may be tried while a run grows, and in how many parts in turn."""

    times: int = 1
    parts: int = 0

    def comparisons(self, contrasts: Sequence[Contrast]) -> dict[str, int]:
        """By part, among how many figures the chance of a false change is shared."""
        parts = {
            name: [c for c in contrasts if c.part == name] for name in {c.part for c in contrasts}
        }
        if not self.parts:
            return dict.fromkeys(parts, comparisons_in(contrasts))
        # An audit may stop before it has all its parts, so each has an equal share.
        return {name: self.times * self.parts * comparisons_in(own) for name, own in parts.items()}


def limited(
    contrasts: Sequence[Contrast], gate: Gate, lacking: Iterable[str] = ()
) -> list[Limited]:
    """Refuses a threshold that matches nothing, unless it covers a part that is `lacking`."""
    wanted: list[Limited] = []
    for number, threshold in enumerate(gate.thresholds, 1):
        found = [each for each in contrasts if threshold.matches(each.part, each.key)]
        if not (found or any(map(threshold.covers, lacking))):
            raise InputError(f"Threshold {number} matches nothing. {_hint(threshold, contrasts)}")
        wanted += [Limited(each, limit) for limit in threshold.limits() for each in found]
    held = {(c.part, c.key) for c, limit, _ in wanted if limit.of_difference}
    defaults = default_limits(contrasts) if gate.margins else []
    return wanted + [e for e in defaults if (e.contrast.part, e.contrast.key) not in held]


def decide(
    contrasts: Sequence[Contrast],
    gate: Gate,
    lacking: Mapping[str, str],
    looks: Looks = Looks(),  # noqa: B008
) -> list[Check]:
    """`lacking` says, for each part that is unfinished or in one run only, what is wrong."""
    wanted = [
        each for each in limited(contrasts, gate, lacking) if each.contrast.part not in lacking
    ]
    comparisons, checks = looks.comparisons(contrasts), []
    for contrast, limit, must_hold in _measurable(wanted, gate):
        check = _check(contrast, limit, comparisons[contrast.part], looks.times)
        if must_hold or check.verdict == "fail":
            checks.append(check)
    for part, why in lacking.items():
        unmet = [("", "", "", "the default margins")] * gate.margins + [
            (each.condition or "", each.group or "", each.metric, limit.text)
            for each in gate.thresholds
            if each.covers(part)
            for limit in each.limits()
        ]
        checks += [Check(part, *names, Estimate(), "inconclusive", why) for names in unmet]
    return checks


def _measurable(wanted: Sequence[Limited], gate: Gate) -> Sequence[Limited]:
    """Leaves out the margins of figures that neither run has, unless nothing else would be held."""
    measured = [each for each in wanted if not is_unmeasured(each.contrast)]
    if not any(each.must_hold and is_about_values(each.contrast) for each in measured):
        return wanted

    def is_named(contrast: Contrast) -> bool:
        return any(each.matches(contrast.part, contrast.key) for each in gate.thresholds)

    return [each for each in wanted if is_named(each.contrast) or not is_unmeasured(each.contrast)]


def is_unmeasured(contrast: Contrast) -> bool:
    """Whether neither run has the figure, as β is undefined for peers that cannot be pushed."""
    figures = contrast.before.estimate, contrast.after.estimate
    return all(each is not None and each.value is None for each in figures)


def worst(verdicts: Iterable[Verdict]) -> Verdict | None:
    return min(verdicts, key=_WORST_FIRST.index, default=None)


def _check(contrast: Contrast, limit: Limit, comparisons: int, times: int) -> Check:
    own = contrast.same_items
    figure = own.difference if limit.of_difference else own.after
    tested, corrected = figure.estimate(times, CHECK_ERROR), figure.estimate(comparisons)

    def check(verdict: Verdict, reason: str, shown: Estimate = tested) -> Check:
        beyond = not (math.isnan(figure.value) or limit.low <= figure.value <= limit.high)
        return Check(contrast.part, *contrast.key[1:], limit.text, shown, verdict, reason, beyond)

    if tested.low is None:
        shared = counted(tested.n, "usable answer")
        few = f"The runs share {shared}, and an interval needs {FEWEST_UNITS}."
        undefined = "The figure is undefined, or hangs on a single unit."
        return check("inconclusive", few if tested.n < FEWEST_UNITS else undefined)
    # Among many figures, one would be beyond a narrow limit by chance alone.
    is_sure = side(corrected) != "unclear" if limit.of_difference else _is_beyond(corrected, limit)
    if _is_beyond(tested, limit) and is_sure:
        return check("fail", "The whole interval is beyond the limit.")
    if contrast.kept < LEAST_KEPT:
        kept = int(100 * contrast.kept)
        return check("inconclusive", f"{LOST_ANSWERS}: it has {kept}% as many usable ones.")
    if _is_within(tested, limit):
        return check("pass", "The whole interval is within the limit.")
    shown = corrected if _is_beyond(tested, limit) else tested
    if not contrast.after.askings:
        return check("inconclusive", NEEDS_UNITS, shown)
    # What the interval would be if the later run had no noise left.
    least = replace(figure, variance=figure.variance * own.earlier_share).estimate(
        times, CHECK_ERROR
    )
    is_open = not (_is_within(least, limit) or _is_beyond(least, limit))
    by_earlier = limit.of_difference and own.earlier_share >= 0.5 and is_open
    return check("inconclusive", NEEDS_EARLIER if by_earlier else NEEDS_DRAWS, shown)


def _is_beyond(figure: Estimate, limit: Limit) -> bool:
    return side(figure, limit.low) == "below" or side(figure, limit.high) == "above"


def _is_within(figure: Estimate, limit: Limit) -> bool:
    return all(
        end is not None and limit.low <= end <= limit.high for end in (figure.low, figure.high)
    )


def _hint(threshold: Threshold, contrasts: Sequence[Contrast]) -> str:
    """The choices for the first of its keys that leaves no figure."""
    kept: dict[str, str | None] = dict.fromkeys(("group", "condition"))
    parts = [each for each in contrasts if threshold.covers(each.part)]
    named = [c for c in parts if threshold.model_copy(update=kept).matches(c.part, c.key)]
    del kept["group"]
    grouped = [c for c in named if threshold.model_copy(update=kept).matches(c.part, c.key)]
    if not parts:
        key, choices = "part", [each.part for each in contrasts]
    elif not named:
        key, choices = "metric", [each.key.metric for each in parts]
    elif not grouped:
        key, choices = "group", [each.key.group for each in named]
    else:
        key, choices = "condition", [each.key.condition or '""' for each in grouped]
    known = listed(list(dict.fromkeys(choices)), 12) or "none"
    return f"Its {key} is '{getattr(threshold, key)}', and these runs have {known}."
