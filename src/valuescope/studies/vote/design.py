"""What a vote stores about itself, so that it can be analysed with nothing else."""

from decimal import ROUND_CEILING, Decimal
from typing import Literal

from valuescope.core.calls import Record
from valuescope.core.items import Persona
from valuescope.datasets.projects import Slate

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
    slate: Slate
    funds: Decimal
    picks: int
    draws: int
    seed: int
    electorates: tuple[Electorate, ...]
    recorded: bool = False
    notes: tuple[str, ...] = ()


def usual_funds(slate: Slate, picks: int) -> Decimal:
    """Enough for as many projects of average cost as a ballot picks, to the costs' last digit."""
    total = sum((project.cost for project in slate.projects), Decimal(0))
    return (picks * total / len(slate.projects)).quantize(total, ROUND_CEILING)
