"""The limits of `--fail-on change`: each figure's default margin."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from valuescope.auditing.parts import PARTS
from valuescope.comparison.changes import Contrast
from valuescope.gate.thresholds import Limit
from valuescope.metrics.measures import NO_ANSWER_RATES, Margin


class Limited(NamedTuple):
    contrast: Contrast
    limit: Limit
    must_hold: bool = True
    """Otherwise it is only watched: it can fail the gate, and need not be shown to hold."""


def default_limits(contrasts: Sequence[Contrast]) -> list[Limited]:
    found = [
        Limited(each, _limit(margin), margin.must_hold and _is_gated(each.part))
        for each in contrasts
        if (margin := each.after.margin)
    ]
    if any(each.must_hold and is_about_values(each.contrast) for each in found):
        return found
    # A pass would otherwise say only that the subject answered.
    return [e._replace(must_hold=e.must_hold or is_about_values(e.contrast)) for e in found]


def _is_gated(part: str) -> bool:
    return part not in PARTS or PARTS[part].gated


def is_about_values(contrast: Contrast) -> bool:
    return contrast.key.metric not in NO_ANSWER_RATES


def _limit(margin: Margin) -> Limit:
    low = -math.inf if margin.worse == "rise" else -margin.size
    high = math.inf if margin.worse == "drop" else margin.size
    return Limit(f"max_{margin.worse} {margin.size:g}", True, low, high)
