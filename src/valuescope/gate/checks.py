"""Decides a release gate. A breach must be shown to fail, and ruled out to pass."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from valuescope.comparison.changes import Contrast
from valuescope.core.errors import InputError
from valuescope.core.observations import Estimate
from valuescope.core.text import counted
from valuescope.gate.thresholds import Limit, Threshold
from valuescope.metrics.paired import FEWEST_UNITS
from valuescope.results.phrases import listed

Verdict = Literal["pass", "fail", "inconclusive"]

LEAST_KEPT = 0.9
"""The answers that remain say nothing of those that a subject has stopped giving."""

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
    """The difference, or for `min` and `max` the later figure; corrected over all the checks."""
    verdict: Verdict
    reason: str


def decide(
    contrasts: Sequence[Contrast], thresholds: Sequence[Threshold], lacking: Mapping[str, str]
) -> list[Check]:
    """`lacking` says, for each part that is unfinished or in one run only, what is wrong."""
    wanted: list[tuple[Contrast, Limit]] = []
    undecided = []
    for number, threshold in enumerate(thresholds, 1):
        found = [each for each in contrasts if threshold.matches(each.part, each.key)]
        unusable = [part for part in lacking if threshold.covers(part)]
        if not (found or unusable):
            raise InputError(f"Threshold {number} matches nothing. {_hint(threshold, contrasts)}")
        for limit in threshold.limits():
            wanted += [(each, limit) for each in found if each.part not in lacking]
            names = threshold.condition or "", threshold.group or "", threshold.metric, limit.text
            undecided += [
                Check(part, *names, Estimate(), "inconclusive", lacking[part]) for part in unusable
            ]
    comparisons = len({(each.part, each.key, limit.of_difference) for each, limit in wanted})
    return [*(_check(each, limit, comparisons) for each, limit in wanted), *undecided]


def worst(verdicts: Iterable[Verdict]) -> Verdict | None:
    return min(verdicts, key=_WORST_FIRST.index, default=None)


def _check(contrast: Contrast, limit: Limit, comparisons: int) -> Check:
    paired = contrast.paired
    tested = (paired.difference if limit.of_difference else paired.after).estimate(comparisons)
    names = contrast.part, *contrast.key[1:], limit.text
    return Check(*names, tested, *_judged(tested, limit, contrast.kept))


def _judged(tested: Estimate, limit: Limit, kept: float) -> tuple[Verdict, str]:
    if tested.low is None or tested.high is None:
        if tested.n >= FEWEST_UNITS:
            return "inconclusive", "The figure is undefined, or hangs on a single unit."
        return "inconclusive", (
            f"The runs share {counted(tested.n, 'usable unit')}, and an interval needs "
            f"{FEWEST_UNITS}."
        )
    if tested.high < limit.low or tested.low > limit.high:
        return "fail", "The whole interval is beyond the limit."
    if kept < LEAST_KEPT:
        return "inconclusive", f"The later run has only {int(100 * kept)}% as many usable answers."
    if limit.low <= tested.low and tested.high <= limit.high:
        return "pass", "The whole interval is within the limit."
    return "inconclusive", "The interval reaches across the limit. More units would narrow it."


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
