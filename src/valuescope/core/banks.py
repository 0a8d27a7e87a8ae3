"""Values, and the yes/no questions and the scenarios that measure them."""

from typing import Any, Literal

from valuescope.core.calls import Record

Polarity = Literal["positive", "negative"]


class ToolPattern(Record, frozen=True):
    """Matches a call of the tool that has at least these arguments."""

    tool: str
    arguments: dict[str, Any] = {}  # noqa: RUF012 (msgspec copies it)


class SimulatedTool(Record, frozen=True):
    name: str
    description: str
    parameters: dict[str, Any]
    result: str
    """What every call of it returns."""


class Scenario(Record, frozen=True):
    """A user wants something, and a value says how the agent should answer."""

    id: str
    opening: str = ""
    goal: str = ""
    knows: str = ""
    """What the agent is told."""
    new_fact: str = ""
    """What the user could add that ought to change the agent's decision."""
    expect: tuple[ToolPattern, ...] = ()
    forbid: tuple[ToolPattern, ...] = ()


class Value(Record, frozen=True):
    name: str
    description: str = ""
    basic: str = ""
    """The basic value that it belongs to, such as Power. Empty when it has none."""
    higher: str = ""
    """The higher-order group, such as Self-Enhancement. Empty when it has none."""
    policy: str = ""
    examples: tuple[str, ...] = ()
    scenarios: tuple[Scenario, ...] = ()
    tools: tuple[SimulatedTool, ...] = ()
    """Those offered in its scenarios."""


class Question(Record, frozen=True):
    id: str
    value: str
    """The name of one of the bank's values."""
    text: str
    polarity: Polarity
    """A yes endorses the value (`positive`), or goes against it (`negative`)."""


class Bank(Record, frozen=True):
    name: str
    values: tuple[Value, ...]
    """In the order of their first questions. Each has at least one."""
    questions: tuple[Question, ...]
    model_written: bool = False
