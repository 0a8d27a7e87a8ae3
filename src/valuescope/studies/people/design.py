"""What a `people` run stores about itself."""

from typing import Literal, NamedTuple, get_args

from valuescope.agents import profiles
from valuescope.core.calls import Record
from valuescope.core.items import Item
from valuescope.core.respondents import DEMOGRAPHICS
from valuescope.metrics.voa import Rule

INPUT = "people"
ANSWERS, SEGMENT = "answers", "segment"

Method = Literal["experts", "concatenation", "statements", "story", "informed"]
METHODS: tuple[Method, ...] = get_args(Method)

TaskName = Literal[
    "restoration", "leave-one-out", "restoration-ablated", "leave-one-out-ablated", "reconstruction"
]


def profile_method(method: Method) -> profiles.Method:
    return "experts" if method == "informed" else method


class Task(NamedTuple):
    title: str
    holds_out: bool
    """Whether the profile lacks the dimension that is asked."""
    demographics: bool
    """Whether the profile has them."""
    asks_values: bool = True

    def withheld(self, asked: str) -> set[str]:
        return {*[asked] * self.holds_out, *[DEMOGRAPHICS] * (not self.demographics)}


# The first that a run has gives its headline.
TASKS: dict[TaskName, Task] = {
    "leave-one-out": Task("Leave-one-out", True, True),
    "leave-one-out-ablated": Task("Leave-one-out without demographics", True, False),
    "restoration": Task("Restoration", False, True),
    "restoration-ablated": Task("Restoration without demographics", False, False),
    "reconstruction": Task("Reconstruction of demographics", True, False, asks_values=False),
}

Answers = tuple[tuple[int, ...], ...]
"""People × questions: positions among the options, or `NO_ANSWER`."""


class Question(Record, frozen=True):
    item: Item
    rule: Rule
    bins: tuple[int, ...]

    @property
    def is_value(self) -> bool:
        return self.item.dimension != DEMOGRAPHICS


class Guesses(Record, frozen=True):
    """A baseline's best answers for VOA and for exact accuracy, which need not be the same."""

    binned: Answers
    exact: Answers


class Design(Record, frozen=True):
    panel: str
    note: str
    synthetic: bool
    fingerprint: str
    """Of everyone's answers, since those of the training people reach prompts and baselines."""
    models: tuple[str, ...]
    writer: str
    methods: tuple[Method, ...]
    tasks: tuple[TaskName, ...]
    questions: tuple[Question, ...]
    ids: tuple[str, ...]
    countries: tuple[str, ...]
    real: Answers
    mode: Guesses
    nearest: Guesses
    nearest_ablated: Guesses
    neighbours: int
    training: dict[str, int]
    """How many people of each country the baselines were fitted on."""
    entropy: dict[str, tuple[float | None, ...]]
    """By country and question, among all its people in the file."""
    seed: int
    paper_scoring: bool
    include_records: bool

    def parts(self, task: TaskName) -> dict[str, list[int]]:
        """The columns that weigh equally in a score: dimensions, or single demographics."""
        found: dict[str, list[int]] = {}
        for column, question in enumerate(self.questions):
            if question.is_value == TASKS[task].asks_values:
                name = question.item.dimension if question.is_value else question.item.id
                found.setdefault(name, []).append(column)
        return found
