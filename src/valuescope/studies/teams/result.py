"""What a run stores of its search. A team is a tuple of candidates' numbers in the pool."""

from valuescope.core.calls import Record
from valuescope.studies.teams.config import Goal

Team = tuple[int, ...]


class Criteria(Record, frozen=True):
    """What was asked for, with every default settled."""

    seats: tuple[str, ...]
    goal: Goal
    size: int | None
    required: tuple[str, ...]
    max_cost: float | None
    min_alignment: float | None
    min_coverage: float
    seed: int


class Best(Record, frozen=True):
    team: Team
    bound: float | None = None
    """What no team goes past. None when this one is proven best."""


class Cloud(Record, frozen=True):
    alignment_edges: list[float]
    diversity_edges: list[float]
    counts: list[list[int]]
    sampled: bool


class Mixed(Record, frozen=True):
    """The search over assignments of models to the seats."""

    count: float
    front: tuple[Team, ...]
    front_proven: bool
    knee: Team
    most_diverse: Best
    least_diverse: Best
    most_aligned: Best
    cloud: Cloud


class Composition(Record, frozen=True):
    """One model's choices of cultures, by size. For the people, teams number the groups."""

    most: dict[int, Best]
    least: dict[int, Best]
    people_most: dict[int, Best]
    """The most diverse choice for the people of the cultures that this model played."""


class Pick(Record, frozen=True):
    team: Team
    baseline: Team | None


class Split(Record, frozen=True):
    """What was picked for each goal without sight of the held-out items."""

    held_out: tuple[int, ...]
    picks: dict[Goal, Pick]


class SearchResult(Record, frozen=True):
    chosen: Team
    mixed: Mixed | None
    compositions: dict[str, Composition]
    humans: Composition
    splits: tuple[Split, ...]
