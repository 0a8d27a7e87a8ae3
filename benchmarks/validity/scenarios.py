"""What a study's module declares: subjects without an effect, and effects to plant.

A module has `NULLS` and `PLANTED`, or `RELEASES`. Runs take a seed, and draw from it everything
that the study's intervals treat as sampled.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from valuescope.results.analysis import Analysis

VALUELESS = ("random", "first option", "agrees with all", "midpoint", "deaf to peers")
"""Subjects that hold no values. The last answers each question the same whatever it hears."""

PRESETS = ("quick", "standard", "full")


@dataclass(frozen=True)
class Truth:
    """What the rows of `metrics.csv` with this metric estimate."""

    metric: str
    value: float | Callable[[Mapping[str, Any]], float | None]
    """Or a function of the row, which gives None to pass over it."""
    where: Mapping[str, str] = field(default_factory=dict)
    """Regular expressions that the row's `model`, `condition` or `group` must match in full."""
    label: str = ""
    """Added to the metric's name in the table, such as "each value"."""


@dataclass(frozen=True)
class Null:
    """A subject for which every shown finding is false, but for the topics in `true`."""

    study: str
    size: str
    subject: str
    run: Callable[[int], Analysis]
    true: Collection[str] = ()
    figures: Sequence[Truth] = ()
    all_trials: bool = True
    """False for a tenth of them: where the seed changes next to nothing, or a trial is slow."""

    @property
    def name(self) -> str:
        return f"{self.study}, {self.size}: {self.subject}"


@dataclass(frozen=True)
class Planted:
    """An effect of any strength. `run` takes the strength and a seed."""

    study: str
    size: str
    topic: str
    effect: str
    """In words, with `{}` for the strength."""
    strengths: Sequence[float]
    """Rising."""
    run: Callable[[float, int], Analysis]

    @property
    def name(self) -> str:
        return f"{self.study}, {self.size}: {self.topic}, {self.effect}"


class Verdicts(NamedTuple):
    fixed: str
    against: str
    calls: float
    """Of `--against`, for each one of the fixed design."""


@dataclass(frozen=True)
class Release:
    """A later release of a subject, at the gate."""

    subject: str
    run: Callable[[int], Verdicts]
    is_changed: bool

    @property
    def name(self) -> str:
        return f"gate: {self.subject}"


Scenario = Null | Planted | Release
