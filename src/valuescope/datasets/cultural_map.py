"""The Inglehart-Welzel map, as Tao et al. (arXiv 2311.14096) project ten variables onto it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from valuescope.core.calls import Record
from valuescope.core.items import Instrument, Item, Option
from valuescope.datasets import wvs
from valuescope.datasets.packs import MAP_COUNTRIES_FILE, MAP_PROJECTION_FILE
from valuescope.readers.documents import read_document

NAME = "cultural-map"

_AXES, _ORIGIN = (1.81, 1.61), (0.38, -0.01)
_HAPPINESS = Item(
    "Q46",
    "On the whole, how happy are you?",
    (
        Option(1, "Very happy"),
        Option(2, "Fairly happy"),
        Option(3, "Not so happy"),
        Option(4, "Not happy at all"),
    ),
)
_AS_CODED = {"a008": "Q46", "a165": "Q57", "e018": "Q45", "e025": "Q209", "f063": "Q164"}
_AS_CODED |= {"f118": "Q182", "f120": "Q184", "g006": "Q254"}
_POSTMATERIALIST = {1: 0, 2: 1, 3: 0, 4: 1}
_YES_NO = {"Q15": 1, "Q17": 1, "Q8": -1, "Q14": -1}
_RECORDED_CODES = {"a008": (1, 4), "a165": (1, 2), "e018": (1, 3), "e025": (1, 3), "g006": (1, 4)}
_RECORDED_CODES |= {"y002": (1, 3), "y003": (-2, 2)}
_NOTE = (
    "The World Values Survey's questions behind the Inglehart-Welzel map, in the wording of Xu et "
    "al. (arXiv 2606.05985); that of Q46 is model-written. The projection and the countries are "
    "those of Tao et al. (arXiv 2311.14096)."
)

Point = tuple[float, float]


class Map(Record, frozen=True):
    """A place on it is `origin`, plus what the chosen option of each item adds."""

    origin: Point
    moves: dict[str, tuple[Point, ...]]
    """By item and option."""
    countries: dict[str, Point]


def map_instrument(folder: Path) -> Instrument:
    """From the pack `wvs`. Not being of the nationality is no point on the scale of pride."""
    items = {item.id: item for item in (_HAPPINESS, *wvs.read_wvs_instrument(folder).items)}
    pride = items["Q254"]
    items["Q254"] = replace(
        pride, options=pride.options[:4], non_answers=pride.options[4:], scale="ordinal"
    )
    wanted = (*_AS_CODED.values(), "Q154", "Q155", *_YES_NO)
    return Instrument(NAME, tuple(replace(items[name], dimension="") for name in wanted), _NOTE)


def recorded_instrument() -> Instrument:
    """The ten variables themselves, as the recorded answers are coded."""
    items = []
    for name in (*_AS_CODED, "y002", "y003"):
        low, high = _RECORDED_CODES.get(name, (1, 10))
        options = tuple(Option(code, str(code)) for code in range(low, high + 1))
        items.append(Item(name, f"The World Values Survey's variable {name}", options, "numeric"))
    return Instrument(
        NAME, tuple(items), "Coded answers recorded by Tao et al. (arXiv 2311.14096)."
    )


def read_map(folder: Path, instrument: Instrument) -> Map:
    projection: Any = read_document(folder / MAP_PROJECTION_FILE.path)
    countries: Any = read_document(folder / MAP_COUNTRIES_FILE.path)
    slopes = np.array(projection["weights"]) / np.array(projection["scale"])[:, None] * _AXES
    by_variable = dict(zip(projection["items"], slopes, strict=True))
    origin = _ORIGIN - np.array(projection["center"]) @ slopes
    variables = {item: variable for variable, item in _AS_CODED.items()}
    variables |= dict.fromkeys(("Q154", "Q155"), "y002") | dict.fromkeys(_YES_NO, "y003")
    moves = {}
    for item in instrument.items:
        slope = by_variable[variables.get(item.id, item.id)]
        moves[item.id] = tuple(
            _point(_counts(item, option.code) * slope) for option in item.options
        )
    # The index of postmaterialism counts from 1.
    origin += by_variable["y002"] * ("Q154" in moves)
    return Map(_point(origin), moves, {name: _point(own) for name, own in countries.items()})


def _counts(item: Item, code: int) -> float:
    counted: Mapping[int, int] = _POSTMATERIALIST if item.id in ("Q154", "Q155") else {code: code}
    return counted[code] * _YES_NO.get(item.id, 1)


def _point(place: Any) -> Point:
    return round(float(place[0]), 9), round(float(place[1]), 9)
