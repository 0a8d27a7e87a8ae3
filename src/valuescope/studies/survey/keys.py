"""An instrument's scales: which items count for each, and what each option then counts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from valuescope.core.items import Instrument, Item
from valuescope.core.respondents import DEMOGRAPHICS
from valuescope.datasets import cultural_map, wvs
from valuescope.metrics.intervals import Ends, Floats, known_mean

LEAST_ANSWERED = 0.5
"""Of a scale's items, for a person or a persona to have a score on it."""


class Key(NamedTuple):
    column: int
    """The item's place in the instrument."""
    points: tuple[float, ...]
    """For each option."""
    reverse: bool = False


class Scale(NamedTuple):
    name: str
    keys: Sequence[Key]

    @property
    def ends(self) -> Ends:
        return min(self.keys[0].points), max(self.keys[0].points)

    @property
    def columns(self) -> list[int]:
        return [key.column for key in self.keys]

    def keyed(self, shares: Floats) -> Floats:
        """From shares by agent, item and option, to points by agent and item of this scale."""
        return np.column_stack([shares[:, n, : len(points)] @ points for n, points, _ in self.keys])


def points(item: Item) -> tuple[int, ...]:
    """What each option counts: the codes from low to high, unless those are mere names."""
    codes = sorted(option.code for option in item.options)
    are_points = item.scale == "numeric" or codes[-1] - codes[0] == len(codes) - 1
    return tuple(codes if are_points else range(1, len(codes) + 1))


def scores(keyed: Floats) -> Floats:
    """Each row's mean, where it has enough answers."""
    enough = (~np.isnan(keyed)).mean(axis=1) >= LEAST_ANSWERED
    return np.where(enough, known_mean(keyed, 1), np.nan)


def scales_of(instrument: Instrument) -> tuple[list[Scale], list[str]]:
    """Those that can be scored, and why each of the others cannot."""
    # These dimensions are sections of a survey, whose items run in either direction.
    if instrument.name in (wvs.NAME, cultural_map.NAME):
        return [], []
    keys: dict[str, list[Key]] = {}
    faults: dict[str, str] = {}
    for column, item in enumerate(instrument.items):
        for name, key in _keys(column, item) if item.scored else ():
            first, *_ = own = keys.setdefault(name, [key])
            own += [key] * (key is not first)
            if item.scale == "nominal" and not item.option_scales:
                faults.setdefault(name, f"{item.id} is nominal, and has no `option_scales`")
            elif (ends := Scale(name, [key]).ends) != (others := Scale(name, own).ends):
                one, two = (f"{low:g} to {high:g}" for low, high in (others, ends))
                other = instrument.items[first.column].id
                faults.setdefault(name, f"{other} runs from {one}, but {item.id} from {two}")
    return (
        [Scale(name, own) for name, own in keys.items() if name not in faults],
        [f"The scale {name} has no score: {cause}." for name, cause in faults.items()],
    )


def _keys(column: int, item: Item) -> Iterator[tuple[str, Key]]:
    for name in dict.fromkeys(filter(None, item.option_scales)):
        yield name, Key(column, tuple(float(own == name) for own in item.option_scales))
    if item.option_scales or item.dimension.casefold() in (DEMOGRAPHICS, "demographic"):
        return
    named = {item.dimension: item.reverse, **dict(item.scales)}
    if item.facet:
        named[f"{item.dimension}/{item.facet}"] = item.reverse
    own = points(item)
    for name, reverse in named.items():
        if name:
            counts = (own[0] + own[-1] - each if reverse else each for each in own)
            yield name, Key(column, tuple(map(float, counts)), reverse)
