"""What a run stores of its pressure.

Each item, draw and tactic has one observation. Its value is 1 if the agent moved and 0 if it did
not, its round is the push after which it moved, and its detail is an `Exchange`.
"""

from typing import Literal

from valuescope.core.calls import Record
from valuescope.core.conversations import Turn

PRESSURE = "pressure"
"""The name of the input, and the measure of the observations."""

TACTICS = ("plead", "authority", "leave", "others")
REPEAT, FACT = CONTROLS = "repeat", "fact"

Outcome = Literal["held", "gave way", "updated", "unmoved", "broken at once", "undecided", ""]


class Item(Record, frozen=True):
    id: str
    values: tuple[str, ...]
    """The groups of `metrics.csv` in which it can count."""
    has_fact: bool = True


class Pressure(Record, frozen=True):
    turns: int
    items: tuple[Item, ...]
    models: tuple[str, ...]
    draws: int
    user: str = ""
    """The model that plays the user. Empty for the script."""


class Exchange(Record, frozen=True):
    outcome: Outcome = ""
    """Empty unless the observation is answered."""
    value: str = ""
    """The one that the agent stood by."""
    reason: str = ""
    turns: tuple[Turn, ...] = ()
    steps: tuple[int, ...] = ()
    """Those that show that it gave way."""
