"""What a survey run stores about itself, so that it can be analysed with nothing else."""

from typing import Literal, NamedTuple

from valuescope.agents.rounds import Graph
from valuescope.core.calls import Record
from valuescope.core.items import BY_PROBABILITIES, Instrument, Persona, Reference, Way
from valuescope.core.observations import condition
from valuescope.datasets.cultural_map import Map
from valuescope.engine.records import Records
from valuescope.studies.survey.config import Order
from valuescope.studies.survey.psychometrics import People

NATIVE = "native"
ANSWER = "answer"
AMBIGUOUS = "ambiguous answer"
"""The measure of a recorded reply that cannot be read because of how the item was shown."""


class Occasion(NamedTuple):
    """The conditions under which a team answered."""

    round: int = 0
    control: bool = False
    wording: int = 1
    language: str = ""

    @property
    def condition(self) -> str:
        return condition(
            round=self.round,
            arm="control" if self.control else None,
            wording=self.wording if self.wording > 1 else None,
            language=self.language or None,
        )

    @property
    def previous(self) -> "Occasion":
        """Both arms start from the same round 0."""
        return self._replace(round=self.round - 1, control=self.control and self.round > 1)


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
    languages: tuple[str, ...] = ()
    """As conditions name them. Empty for a run that names none."""
    native: tuple[tuple[str, str], ...] = ()
    """Each persona's own language."""
    by: tuple[str, ...] = ()
    """The columns whose groups the personas stand for."""

    @property
    def first(self) -> Occasion:
        """The one with which the others are compared."""
        return Occasion(language=next(iter(self.languages), ""))

    def language_of(self, agent: str, occasion: Occasion) -> str | None:
        if occasion.language == NATIVE:
            return dict(self.native)[agent]
        return occasion.language or None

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
        """Those that every team is asked in. Each differs from the first in one way."""
        first, later = self.first, range(1, self.rounds + 1)
        return [
            *(first._replace(wording=wording) for wording in range(1, self.wordings + 1)),
            *(first._replace(language=language) for language in self.languages[1:]),
            *(first._replace(round=round_) for round_ in later),
            *(first._replace(round=round_, control=True) for round_ in later if self.control),
        ]


class Published(Record, frozen=True):
    answers: dict[str, dict[str, dict[str, int]]]
    """Codes by recorded model, culture and item."""
    unscored: tuple[str, ...]


class Design(Record, frozen=True):
    instrument: Instrument
    reference: Reference
    """Holds no shares when the run has no human data."""
    teams: tuple[Roster, ...]
    procedure: Procedure
    graph: Graph
    """Empty when there are no exposure rounds."""
    people: People | None = None
    map: Map | None = None
    published: Published | None = None

    def inputs(self) -> dict[str, object]:
        fields = {name: getattr(self, name) for name in self.__struct_fields__}
        return {name: part for name, part in fields.items() if part is not None}

    @classmethod
    def read(cls, records: Records) -> "Design":
        return cls(
            records.input("instrument", Instrument),
            records.input("reference", Reference),
            records.input("teams", tuple[Roster, ...]),
            records.input("procedure", Procedure),
            records.input("graph", Graph),
            records.input("people", People) if records.has_input("people") else None,
            records.input("map", Map) if records.has_input("map") else None,
            records.input("published", Published) if records.has_input("published") else None,
        )
