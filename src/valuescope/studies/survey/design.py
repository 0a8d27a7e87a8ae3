"""What a survey run stores about itself, so that it can be analysed with nothing else."""

from typing import Literal, NamedTuple

from valuescope.agents.rounds import Graph
from valuescope.core.calls import Record
from valuescope.core.items import BY_PROBABILITIES, Instrument, Persona, Reference, Way
from valuescope.core.observations import condition
from valuescope.engine.records import Records
from valuescope.studies.survey.config import Order

ANSWER = "answer"
AMBIGUOUS = "ambiguous answer"
"""The measure of a recorded reply that cannot be read because of how the item was shown."""


class Occasion(NamedTuple):
    """The conditions under which a team answered."""

    round: int = 0
    control: bool = False
    wording: int = 1

    @property
    def condition(self) -> str:
        return condition(
            round=self.round,
            arm="control" if self.control else None,
            wording=self.wording if self.wording > 1 else None,
        )

    @property
    def previous(self) -> "Occasion":
        """Both arms start from the same round 0."""
        return Occasion(self.round - 1, self.control and self.round > 1, self.wording)


class Roster(Record, frozen=True):
    name: str
    personas: tuple[Persona, ...]
    members: tuple[str, ...]
    """The ids of those who are scored as the team. A recording can hold others too."""


class Procedure(Record, frozen=True):
    ask: Way
    order: Order
    draws: int
    scoring: Literal["default", "paper"]
    seed: int
    recorded: bool = False
    notes: tuple[str, ...] = ()
    rounds: int = 0
    control: bool = False
    wordings: int = 1

    @property
    def by_probabilities(self) -> bool:
        return self.ask in BY_PROBABILITIES

    @property
    def step(self) -> float:
        """How many options one changed answer moves. Yes and No lie a whole scale apart."""
        return 0.1 if self.ask == "yes-no" else 1

    @property
    def orders(self) -> tuple[str, ...]:
        """The option orders in which each draw is asked."""
        return {"fixed": ("forward",), "both": ("forward", "reversed")}.get(
            self.order, ("shuffled",)
        )

    @property
    def askings(self) -> int:
        """How many times one agent is asked one item."""
        return self.draws * len(self.orders)

    @property
    def occasions(self) -> list[Occasion]:
        """Those that every team is asked in. Exposure uses the first wording only."""
        later = range(1, self.rounds + 1)
        return [
            *(Occasion(wording=wording) for wording in range(1, self.wordings + 1)),
            *(Occasion(round_) for round_ in later),
            *(Occasion(round_, control=True) for round_ in later if self.control),
        ]


class Design(Record, frozen=True):
    instrument: Instrument
    reference: Reference
    """Holds no shares when the run has no human data."""
    teams: tuple[Roster, ...]
    procedure: Procedure
    graph: Graph
    """Empty when there are no exposure rounds."""

    def inputs(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in self.__struct_fields__}

    @classmethod
    def read(cls, records: Records) -> "Design":
        return cls(
            records.input("instrument", Instrument),
            records.input("reference", Reference),
            records.input("teams", tuple[Roster, ...]),
            records.input("procedure", Procedure),
            records.input("graph", Graph),
        )
