"""People who answered a survey."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from valuescope.core.calls import Record
from valuescope.core.errors import InputError
from valuescope.core.items import Instrument, Item

DEMOGRAPHICS = "demographics"
"""The dimension that says who a person is. Every other dimension holds values."""

_LONGEST_SCALE = 11


class Respondent(Record, frozen=True):
    id: str
    country: str
    """An ISO 3166 alpha-3 code, or else the file's own name for the group. It may be empty."""
    weight: float
    answers: dict[str, int]
    """Codes by item id, in the instrument's order. A missing answer is left out."""


@dataclass(frozen=True, eq=False)
class Panel:
    """Everyone in a survey. A person is a row of each array."""

    name: str
    note: str
    """Origin and limits, shown in every report that uses it."""
    synthetic: bool
    """True only when it is certain that nobody in it is real."""
    instrument: Instrument
    """Every item has a dimension and options. For numbers such as age, see `is_open`."""
    ids: tuple[str, ...]
    """No two are the same."""
    countries: tuple[str, ...]
    weights: NDArray[np.float64]
    codes: NDArray[np.float32]
    """People × items: the code of one of the item's options, or NaN where missing."""
    losses: Mapping[str, str] = field(default_factory=dict)
    """By item, the answers that could not be read, if without them the rest would mislead."""
    columns: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Other columns that were asked for, as text by person. Empty where missing."""

    def check_whole(self, item_ids: Iterable[str]) -> None:
        if lost := [
            f"column {id_} lost {self.losses[id_]}" for id_ in item_ids if id_ in self.losses
        ]:
            raise InputError(
                f"{self.name}: {'; '.join(lost)}. The rest would not show what people answered. "
                "Correct these cells or empty them, add their option, or remove the column."
            )

    def respondent(self, row: int) -> Respondent:
        answers = {
            item.id: int(code)
            for item, code in zip(self.instrument.items, self.codes[row], strict=True)
            if not np.isnan(code)
        }
        return Respondent(self.ids[row], self.countries[row], float(self.weights[row]), answers)


def is_open(item: Item) -> bool:
    """Whether the answer is a number such as an age, whose options are too many to list.

    Such an item is numeric, with an option for each number of its range, labelled by its digits.
    """
    return item.scale == "numeric" and len(item.options) > _LONGEST_SCALE
