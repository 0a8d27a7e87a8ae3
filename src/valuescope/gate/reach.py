"""Which limits a design can pass, before any call is made."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from scipy.special import ndtri, stdtrit

from valuescope.comparison.changes import read_contrasts
from valuescope.comparison.runs import as_planned
from valuescope.engine.plan import Plan
from valuescope.gate.checks import CHECK_ERROR, limited
from valuescope.gate.thresholds import Gate
from valuescope.metrics.intervals import unseen_variance
from valuescope.metrics.measures import ANSWER_RATES, Measure
from valuescope.metrics.paired import FEWEST_UNITS

NOISE = 0.4
"""Of an answer between draws, in steps: 0.4 scale points, or another winner in one case of five."""

_UNCHANGED_FAILS_TO_PASS = 0.1


@dataclass(frozen=True)
class Reach:
    """One limit on one metric, and the narrowest that an unchanged subject passes."""

    part: str
    metric: str
    limit: str
    figures: int
    without_noise: float | None
    with_noise: float | None
    """None where the figure has too few answers for an interval."""
    can_pass: str
    """`yes`, `only without noise` or `no`."""


def reaches(plans: Mapping[str, Plan], gate: Gate, lacking: list[str]) -> Iterator[Reach]:
    """For two runs of this design. `min` and `max` are left out: they depend on the subject."""
    runs = {part: as_planned(plan) for part, plan in plans.items()}
    contrasts = [each for part, run in runs.items() for each in read_contrasts(part, run, run)]
    groups: dict[tuple[str, str, str, float], list[Measure]] = {}
    for contrast, limit, must_hold in limited(contrasts, gate, lacking):
        if must_hold and limit.of_difference:
            key = contrast.part, contrast.key.metric, limit.text, min(-limit.low, limit.high)
            groups.setdefault(key, []).append(contrast.after)
    noisy = sum(len(own) for key, own in groups.items() if key[1] not in ANSWER_RATES)
    room = -float(ndtri(_UNCHANGED_FAILS_TO_PASS / 2 / max(1, noisy)))
    for (part, metric, text, size), measures in groups.items():
        noise = NOISE * (metric not in ANSWER_RATES)
        steady, usual = (max(_narrowest(m, each, room) for m in measures) for each in (0, noise))
        verdict = "yes" if usual <= size else "only without noise" if steady <= size else "no"
        least = (each if math.isfinite(each) else None for each in (steady, usual))
        yield Reach(part, metric, text, len(measures), next(least), next(least), verdict)


def _narrowest(measure: Measure, noise: float, room: float) -> float:
    """The interval's half width, and `room` standard errors by which chance moves its middle."""
    count, step = measure.data.shape[-1], measure.step
    if measure.askings:
        count, step = measure.askings.values.size, measure.askings.step
    if count < FEWEST_UNITS:
        return math.inf
    variance = 2 * (noise * step) ** 2 / count
    half = -stdtrit(count - 1, CHECK_ERROR / 2) * math.sqrt(variance + unseen_variance(step, count))
    return float(half + room * math.sqrt(variance))
