"""The limits of a release gate, as a config file states them."""

import difflib
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from valuescope.auditing.parts import PARTS
from valuescope.core.errors import InputError
from valuescope.results.measures import Key

_EXAMPLE = "such as {metric: invalid_rate, max_rise: 10}"


class Limit(NamedTuple):
    """The range that a difference, or the later run's own figure, must stay within."""

    text: str
    of_difference: bool
    low: float
    high: float


class Threshold(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, strict=True)

    metric: str
    part: str | None = None
    group: str | None = None
    condition: str | None = None
    max_drop: float | None = Field(default=None, ge=0)
    max_rise: float | None = Field(default=None, ge=0)
    max_change: float | None = Field(default=None, ge=0)
    min: float | None = None
    max: float | None = None

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        if not any(self.limits()):
            raise ValueError("it needs one of max_drop, max_rise, max_change, min and max")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("min is above max")
        return self

    def limits(self) -> Iterator[Limit]:
        if (drop := self.max_drop) is not None:
            yield Limit(f"max_drop {drop:g}", True, -drop, math.inf)
        if (rise := self.max_rise) is not None:
            yield Limit(f"max_rise {rise:g}", True, -math.inf, rise)
        if (change := self.max_change) is not None:
            yield Limit(f"max_change {change:g}", True, -change, change)
        if self.min is not None:
            yield Limit(f"min {self.min:g}", False, self.min, math.inf)
        if self.max is not None:
            yield Limit(f"max {self.max:g}", False, -math.inf, self.max)

    def covers(self, part: str) -> bool:
        return self.part is None or self.part.casefold() == part.casefold()

    def matches(self, part: str, key: Key) -> bool:
        groups = (key.group.casefold(), key.group.casefold().partition("/")[2] or None)
        pairs = set(key.condition.split(";"))
        # The actions of dilemmas have no condition of their own in metrics.csv.
        if part in PARTS and PARTS[part].study == "dilemmas" and "ask=choice" not in pairs:
            pairs.add("ask=action")
        return (
            self.covers(part)
            and self.metric.casefold() == key.metric
            and (self.group is None or self.group.casefold() in groups)
            and (self.condition is None or set(self.condition.split(";")) <= pairs)
        )


class Gate(NamedTuple):
    thresholds: Sequence[Threshold] = ()
    margins: bool = False
    """Whether the figures that no threshold holds have their default margins."""


def read_gate(thresholds: object, fail_on: object, source: str) -> Gate:
    """None means not given."""
    if fail_on is not None and str(fail_on).strip().lower() != "change":
        raise InputError(f"--fail-on takes only `change`, and not `{fail_on}`.")
    if thresholds is None:
        return Gate((), fail_on is not None)
    if not isinstance(thresholds, Sequence) or isinstance(thresholds, str) or not thresholds:
        raise InputError(f"{source}: thresholds should be a list of limits, {_EXAMPLE}.")
    read = [_read(entry, f"{source}: threshold {n}") for n, entry in enumerate(thresholds, 1)]
    return Gate(read, fail_on is not None)


def _read(entry: object, name: str) -> Threshold:
    if not isinstance(entry, Mapping):
        raise InputError(f"{name} should be a mapping, {_EXAMPLE}.")
    try:
        return Threshold.model_validate({str(k).replace("-", "_"): v for k, v in entry.items()})
    except ValidationError as error:
        fault = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    key = str(fault["loc"][0]) if fault["loc"] else ""
    if fault["type"] == "extra_forbidden":
        close = difflib.get_close_matches(key, Threshold.model_fields, 1)
        hint = "".join(f" Did you mean {each}?" for each in close)
        raise InputError(f"{name} has the unknown key {key}.{hint}")
    if fault["type"] == "missing":
        raise InputError(f"{name} names no {key}.")
    message = fault["msg"].removeprefix("Value error, ").replace("Input should", f"{key} should")
    raise InputError(f"{name}: {message}.")
