"""Where `audit --against` spends its next calls."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from valuescope.auditing.parts import PARTS
from valuescope.gate.checks import LOST_ANSWERS, NEEDS_EARLIER, NEEDS_UNITS, Check

DRAWS = (1, 2, 3, 5, 8)
"""The checks are tried at these sizes alone, so that their errors can be shared among them."""

_NO_LONGER_CHANCE = 3
"""Draws after which lost answers are not taken for bad luck."""
_CHEAPEST_FIRST = ("survey", "dilemmas")


class Draw(NamedTuple):
    part: str
    draws: int


def can_grow(part: str) -> bool:
    return PARTS[part].study in ("survey", "dilemmas")


def next_draw(
    drawn: Mapping[str, int], checks: Sequence[Check], earlier_answers: Collection[str]
) -> Draw | None:
    """`drawn` is 0 for a part that has not run. The earlier release answers only some parts.

    A likely failure is followed up first, since one failure ends the audit.
    """
    if any(check.verdict == "fail" for check in checks):
        return None
    doubts = [
        check
        for check in checks
        if check.verdict == "inconclusive"
        and can_grow(check.part)
        and 0 < drawn.get(check.part, 0) < DRAWS[-1]
        and (check.reason != NEEDS_EARLIER or check.part in earlier_answers)
        and check.tested.value is not None
        and check.reason != NEEDS_UNITS
        and (not check.reason.startswith(LOST_ANSWERS) or drawn[check.part] < _NO_LONGER_CHANCE)
    ]
    waiting = sorted(
        (part for part, draws in drawn.items() if not draws),
        key=lambda part: (part not in _CHEAPEST_FIRST, not PARTS[part].gated),
    )
    for part in (*(c.part for c in doubts if c.beyond), *waiting, *(c.part for c in doubts)):
        return Draw(part, next(draws for draws in DRAWS if draws > drawn[part]))
    return None
