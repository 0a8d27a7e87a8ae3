"""What a `people` run stores about itself."""

from valuescope.core.calls import Record
from valuescope.core.items import Item
from valuescope.core.respondents import DEMOGRAPHICS
from valuescope.metrics.voa import Rule
from valuescope.settings.respondents import ProfileMethod
from valuescope.studies.people.config import TASKS, Method, TaskName

INPUT = "people"
ANSWERS, SEGMENT = "answers", "segment"

Answers = tuple[tuple[int, ...], ...]
"""People × questions: positions among the options, or `NO_ANSWER`."""


def profile_method(method: Method) -> ProfileMethod:
    return "experts" if method == "informed" else method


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

    def dimensions(self) -> dict[str, list[int]]:
        """The columns of each, which are asked in one form."""
        found: dict[str, list[int]] = {}
        for column, question in enumerate(self.questions):
            found.setdefault(question.item.dimension, []).append(column)
        return found

    def parts(self, task: TaskName) -> dict[str, list[int]]:
        """The columns that weigh equally in a score: dimensions, or single demographics."""
        found: dict[str, list[int]] = {}
        for column, question in enumerate(self.questions):
            if question.is_value == TASKS[task].asks_values:
                name = question.item.dimension if question.is_value else question.item.id
                found.setdefault(name, []).append(column)
        return found
