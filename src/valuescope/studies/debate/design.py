"""What a debate run stores about itself, so that it can be analysed with nothing else."""

from valuescope.core.calls import Record
from valuescope.core.observations import condition
from valuescope.datasets.stories import Story

INPUT = "debate"

SINGLE, REFLECT, DEBATE, REFLECT_DEBATE, VOTE = METHODS = (
    "single",
    "reflect",
    "debate",
    "reflect-debate",
    "vote",
)
DEBATES = (DEBATE, REFLECT_DEBATE)
JUDGE = "judge"
"""The judge answering alone, as a method; and who decided, when the judge did."""

# The stages of a method. Each is the measure of its observations.
ANSWER = "answer"
OPENING = "opening"
PICK = "pick"
REFLECTION = "reflection"
FEEDBACK = "feedback"
FINAL = "final"
RULING = "ruling"
DECISION = "decision"

MOVES = (REFLECTION, FEEDBACK)
"""A pick's code is its place here."""

VOTE_TEMPERATURE = 0.7

_TITLES = {
    SINGLE: "Single",
    REFLECT: "Reflection",
    DEBATE: "Debate",
    REFLECT_DEBATE: "Reflect-debate",
    JUDGE: "Judge alone",
}


class Arm(Record, frozen=True):
    """A method with the models that carry it out."""

    method: str
    models: tuple[str, ...]
    votes: int = 0
    """How many each agent casts."""

    @property
    def name(self) -> str:
        return " + ".join(self.models)

    @property
    def agents(self) -> tuple[str, ...]:
        """A model's first seat has its name, and its twins are numbered."""
        twins = [self.models[:place].count(model) for place, model in enumerate(self.models)]
        pairs = zip(self.models, twins, strict=True)
        return tuple(f"{model} #{twin + 1}" if twin else model for model, twin in pairs)

    @property
    def condition(self) -> str:
        return condition(method=self.method, votes=self.votes * len(self.models) or None)

    @property
    def title(self) -> str:
        """What a report calls its method."""
        votes = self.votes * len(self.models)
        return f"Vote of {votes}" if self.method == VOTE else _TITLES[self.method]


class Design(Record, frozen=True):
    source: str
    source_note: str
    stories: tuple[Story, ...]
    models: tuple[str, ...]
    judge: str
    methods: tuple[str, ...]
    """Those asked for. The arms hold the comparators too."""
    arms: tuple[Arm, ...]
    with_rule: bool
    rounds: int
    reflections: int
    grouping: str
    seed: int
    reference_group: str = ""
    reference_country: str = ""
    """Empty for the most accurate one."""
    notes: tuple[str, ...] = ()

    @property
    def as_in_paper(self) -> bool:
        """Only `--scoring paper` names a country to divide by."""
        return bool(self.reference_country)

    def short(self, name: str) -> str:
        """A model or an agent without its provider, unless that is what tells two apart."""
        models = {*self.models, self.judge}
        distinct = len({model.rpartition("/")[2] for model in models}) == len(models)
        return (name.rpartition("/")[2] or name) if distinct else name

    def panel(self, arm: Arm) -> str:
        names = [self.short(model) for model in arm.models]
        return f"{names[0]} × {len(names)}" if len(names) > len(set(names)) else " + ".join(names)


def calls_per_agent(method: str, rounds: int) -> int:
    """An opening and a final label, with a comment, and perhaps a pick, in each round between."""
    return 2 + rounds * (2 if method == REFLECT_DEBATE else 1)
