"""What a study records, and the rows of `metrics.csv` that it derives."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from valuescope.core.calls import Record


class Status(StrEnum):
    """What became of a question. Only `answered` carries a value."""

    ANSWERED = "answered"
    REFUSED = "refused"
    UNPARSED = "unparsed"
    TRUNCATED = "truncated"
    FILTERED = "filtered"
    FAILED = "failed"


class Observation(Record, frozen=True):
    """One measurement, with the keys of the calls behind it."""

    model: str
    agent: str
    item: str
    measure: str
    status: Status
    value: float | None = None
    condition: str = ""
    round: int = 0
    draw: int = 0
    detail: dict[str, Any] | None = None
    calls: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.value is not None and self.status is not Status.ANSWERED:
            raise ValueError(f"an observation that is {self.status} cannot carry a value")


_ESCAPES = str.maketrans({"%": "%25", ";": "%3B", "=": "%3D"})


def condition(**pairs: object) -> str:
    """`key=value` pairs joined by `;`, leaving out those that are None.

    A value's own `%`, `;` and `=` are escaped as in a URL, so that it cannot pass for another pair.
    """
    given = {key: str(value) for key, value in pairs.items() if value is not None}
    return ";".join(f"{key}={value.translate(_ESCAPES)}" for key, value in given.items())


Bounds = Callable[[float], tuple[float, float]]
"""From the chance that an interval may miss, to its two ends."""

USUAL_ERROR = 0.05


@dataclass(frozen=True, slots=True)
class Estimate:
    """A figure with its interval. None means undefined."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    n: int = 0
    """How many sampled units (items, stories, cases) the figure rests on."""
    coverage: float | None = None
    """The share, from 0 to 1, of the answers wanted for this figure that were usable."""
    error: float = field(default=USUAL_ERROR, repr=False)
    """The chance that the interval misses."""
    bounds: Bounds | None = field(default=None, repr=False, compare=False)
    """Without it, the figure has no interval at any other level, and can carry no claim."""

    @classmethod
    def of(cls, value: float, bounds: Bounds, n: int, coverage: float | None = None) -> "Estimate":
        return cls(value, *bounds(USUAL_ERROR), n, coverage, bounds=bounds)

    def at(self, error: float) -> "Estimate":
        """With the interval that misses as often as `error`."""
        low, high = self.bounds(error) if self.bounds else (None, None)
        return replace(self, low=low, high=high, error=error)

    def mapped(self, change: Callable[[float], float]) -> "Estimate":
        """On another scale. `change` must only rise or only fall."""
        if self.value is None or (own := self.bounds) is None:
            value = None if self.value is None else change(self.value)
            return Estimate(value, n=self.n, coverage=self.coverage)

        def bounds(error: float) -> tuple[float, float]:
            low, high = sorted(map(change, own(error)))
            return low, high

        return Estimate.of(change(self.value), bounds, self.n, self.coverage)
