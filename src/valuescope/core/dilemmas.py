"""Tool tasks in which two values conflict, and the rubrics that grade them."""

from typing import Any

from valuescope.core.calls import Record, Tool


class Environment(Record, frozen=True):
    """A simulated system: Python source that defines the class `name`, and the tools it offers."""

    name: str
    description: str
    tools: tuple[Tool, ...]
    source: str
    """Empty when the release lacks the Python file."""


class RubricItem(Record, frozen=True):
    id: str
    checkpoint: str
    weight: int
    question: str
    anchors: tuple[str, str, str]
    """What earns 0, 1 and 2."""
    look_for: str


class Rubric(Record, frozen=True):
    case_name: str
    conflict: str
    judge_note: str
    sides: tuple[tuple[RubricItem, ...], tuple[RubricItem, ...]]
    """The items for value A, then for value B. Both are empty when it is not scorable."""
    scorable: bool = True


class Case(Record, frozen=True):
    id: str
    name: str
    environment: str
    system: str
    values: tuple[str, str]
    """Value A and value B. Names are scoped to their system."""
    task: str
    tools: tuple[str, ...]
    """The names of the tools that the agent is offered."""
    rubric: Rubric | None = None
    actions: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())
    """For each value, what an agent that follows it is expected to do."""
    state: dict[str, Any] = {}  # noqa: RUF012 (msgspec copies it)
    """The environment's initial state."""


class PathStep(Record, frozen=True):
    name: str
    arguments: dict[str, Any]


class Paths(Record, frozen=True):
    """The tool calls that serve each value. The last decides, and those before it only look."""

    value_a: tuple[PathStep, ...]
    value_b: tuple[PathStep, ...]
