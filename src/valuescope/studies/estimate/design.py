"""What an `estimate` run stores, so that its report needs no other file. It holds no ids."""

from valuescope.core.calls import Record

INPUT = "estimate"

Values = tuple[float | None, ...]
"""None is no usable answer."""


class Question(Record, frozen=True):
    name: str
    has_mean: bool
    options: tuple[tuple[float, str], ...]
    """The code and label of each answer that gets a share."""
    model: Values
    human: Values
    """Of the people behind the first of the model's answers."""
    withheld: Values
    """The real answers that `known` left out."""
    doubt: str

    @property
    def answered(self) -> int:
        return len(self.human) - self.human.count(None)


class Simulation(Record, frozen=True):
    model: str
    condition: str
    questions: tuple[Question, ...]


class Design(Record, frozen=True):
    source: str
    simulations: tuple[Simulation, ...]
    notes: tuple[str, ...]
    paper_scoring: bool
