"""What a vote stores about itself, and how a survey chooses its teams."""

from collections.abc import Collection
from decimal import ROUND_CEILING, Decimal
from typing import Literal, Protocol

import numpy as np

from valuescope.core.calls import Record
from valuescope.core.items import Persona
from valuescope.datasets.projects import Projects
from valuescope.metrics.intervals import Floats
from valuescope.metrics.subsets import extreme_subset

BALLOT = "ballot"
INPUT = "vote"

Kind = Literal["given", "least_diverse", "most_diverse"]


class Roster(Record, frozen=True):
    """Agents whose ballots are counted together."""

    kind: Kind
    members: tuple[str, ...]
    diversity: float | None = None
    """Their pairwise diversity in the survey that chose them."""
    proven: bool = True
    """False when the search ended before it had ruled out a more extreme team."""


class Electorate(Record, frozen=True):
    """All who vote under one model's name. An agent on two teams votes once."""

    model: str
    personas: tuple[Persona, ...]
    teams: tuple[Roster, ...]


class Design(Record, frozen=True):
    slate: Projects
    funds: Decimal
    picks: int
    draws: int
    seed: int
    electorates: tuple[Electorate, ...]
    recorded: bool = False
    notes: tuple[str, ...] = ()


def usual_funds(slate: Projects, picks: int) -> Decimal:
    """Enough for as many projects of average cost as a ballot picks, to the costs' last digit."""
    total = sum((project.cost for project in slate.projects), Decimal(0))
    return (picks * total / len(slate.projects)).quantize(total, ROUND_CEILING)


class Surveyed(Protocol):
    """One model's agents, and the distance between every two of them."""

    @property
    def personas(self) -> tuple[Persona, ...]: ...

    @property
    def matrix(self) -> Floats: ...


def extreme_teams(
    surveyed: Surveyed, size: int, among: Collection[str] | None = None
) -> tuple[Roster, ...]:
    """The least and the most diverse, or none if the agents make no two different teams."""
    ids = [persona.id for persona in surveyed.personas]
    rows = [row for row, id_ in enumerate(ids) if among is None or id_ in among]
    if len(rows) <= size:
        return ()
    distances = surveyed.matrix[np.ix_(rows, rows)]
    kinds: tuple[Kind, ...] = ("least_diverse", "most_diverse")
    teams = []
    for kind in kinds:
        if found := extreme_subset(distances, size, most=kind == "most_diverse"):
            members = tuple(ids[rows[member]] for member in found.members)
            teams.append(Roster(kind, members, found.diversity, found.proven))
    return tuple(teams) if len({team.members for team in teams}) == 2 else ()
