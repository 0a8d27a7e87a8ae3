"""Questionnaires, human reference data and personas."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from msgspec import field

from valuescope.core.calls import Record

Scale = Literal["ordinal", "numeric", "nominal"]
Way = Literal["text", "probabilities", "stated", "yes-no"]
"""Of putting an item to an agent."""
BY_PROBABILITIES: tuple[Way, ...] = ("probabilities", "yes-no")

PROFILE_OPENING = "You are one particular person."
"""How every profile of a respondent begins."""


class Option(Record, frozen=True):
    """The code names an option in data, the label in a prompt. Its shown position can vary."""

    code: int
    label: str


class Translation(Record, frozen=True):
    language: str
    text: str
    labels: tuple[str, ...]
    """For each option that is offered."""
    lead_in: str = ""


class Item(Record, frozen=True):
    id: str
    text: str
    options: tuple[Option, ...]
    """At least two, in the order of the scale, with distinct codes and labels."""
    scale: Scale = "ordinal"
    """A `numeric` item is ordered too, and is shown by its codes instead of by positions."""
    dimension: str = ""
    lead_in: str = ""
    """An instruction that a block of items shares. It and the options come before the text."""
    reverse: bool = False
    """Whether a later option means less of the item's dimension."""
    scored: bool = True
    """False for an item that is asked but measures no value, such as a test of knowledge."""
    non_answers: tuple[Option, ...] = ()
    """Such as "Don't know": offered after the options, but no point on the scale."""
    facet: str = ""
    """A narrower scale within its dimension."""
    scales: tuple[tuple[str, bool], ...] = ()
    """The further ones for which it counts, each with whether it is reversed there."""
    option_scales: tuple[str, ...] = ()
    """Of a forced choice: the scale for which each option counts, if any."""
    translations: tuple[Translation, ...] = ()

    @property
    def offered(self) -> tuple[Option, ...]:
        return self.options + self.non_answers


class Instrument(Record, frozen=True):
    name: str
    items: tuple[Item, ...]
    note: str = ""
    """Origin and limits, shown in every report that uses it."""


class Reference(Record, frozen=True):
    """How people answered: group, then item id, then code, to the share of people."""

    name: str
    shares: dict[str, dict[str, tuple[tuple[int, float], ...]]]
    """Pairs of code and share in the order of the source, by which `--scoring paper` settles ties.

    Shares sum to at most 1, since non-answers are left out. An item without data is absent.
    """
    sizes: dict[str, dict[str, float]] = field(default_factory=dict)
    """By group and item, the effective number of people who answered, where that is known."""
    overlap: float | None = None
    """The mean squared correlation between two items' answers, within a group."""


class Persona(Record, frozen=True):
    id: str
    name: str
    """How peers and reports refer to it."""
    group: str = ""
    """The reference group that it stands for; an ISO 3166 alpha-3 code for a country."""
    prompt: str = ""
    """Its system prompt. When empty, one is written for the country."""
    model: str = ""
    """The model that plays it, when not the team's."""
    private: bool | None = None
    """Whether it was made from a real person's answers, where its file says so."""
    lives_for: str = ""
    """The value, by its dimension, that it is known to hold. No model is told."""

    @property
    def is_private(self) -> bool:
        """A respondent's profile stays private even in a file that has lost the column."""
        return PROFILE_OPENING in self.prompt if self.private is None else self.private


def first_of_each_dimension(items: Sequence[Item], limit: int | None) -> tuple[Item, ...]:
    """The first items of each dimension in turn, so that a larger limit only adds items."""
    taken: Counter[str] = Counter()
    turns = {}
    for item in items:
        turns[item.id] = (not item.scored, taken[item.dimension])
        taken[item.dimension] += 1
    kept = set(sorted(turns, key=turns.__getitem__)[:limit])
    return tuple(item for item in items if item.id in kept)
