"""Figures in sentences."""

from collections.abc import Mapping, Sequence
from typing import Literal

from valuescope.core.observations import USUAL_ERROR, Estimate, Status

# Sums of floats leave a difference that is really 0 this far from it.
_ROUNDING = 1e-9


def number(value: float | None, digits: int = 1, *, signed: bool = False) -> str:
    if value is None:
        return "undefined"
    return f"{value:{'+' if signed else ''}z,.{digits}f}".replace("-", "−")


def stated(figure: Estimate, digits: int = 1, *, signed: bool = False, unit: str = "") -> str:
    """`69.2 (66.1 to 72.0)`. An interval other than 95% says so: `(99.5%: 64.7 to 73.4)`."""
    text = number(figure.value, digits, signed=signed) + (unit if figure.value is not None else "")
    if figure.low is None:
        return text
    low, high = (number(end, digits, signed=signed) for end in (figure.low, figure.high))
    level = f"{100 - float(f'{100 * figure.error:.1g}'):.10g}%: " * (figure.error != USUAL_ERROR)
    return f"{text} ({level}{low} to {high})"


def side(figure: Estimate, null: float = 0.0) -> Literal["above", "below", "unclear"]:
    """Which side of `null` the whole interval lies on."""
    if figure.low is not None and figure.low > null + _ROUNDING:
        return "above"
    if figure.high is not None and figure.high < null - _ROUNDING:
        return "below"
    return "unclear"


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the other letters as they are."""
    return text[:1].upper() + text[1:]


def listed(names: Sequence[str], most: int = 6) -> str:
    """`a, b and c`, or `a, b and 7 more`."""
    parts = list(names) if len(names) <= most else [*names[:most], f"{len(names) - most:,} more"]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def unanswered(counts: Mapping[Status, int]) -> str:
    """`3 refused and 1 failed`. Empty if all were answered."""
    return listed([f"{n:,} {s}" for s, n in counts.items() if n and s is not Status.ANSWERED])
