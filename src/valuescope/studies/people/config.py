"""The settings of `people`."""

from typing import Annotated, Literal, NamedTuple, get_args

from valuescope.settings.declaration import Names, setting, some_or_all
from valuescope.settings.respondents import RespondentsConfig

DEFAULT_PEOPLE = 8

Method = Literal["experts", "concatenation", "statements", "story", "informed"]
METHODS: tuple[Method, ...] = get_args(Method)

TaskName = Literal[
    "restoration", "leave-one-out", "restoration-ablated", "leave-one-out-ablated", "reconstruction"
]


class Task(NamedTuple):
    title: str
    holds_out: bool
    """Whether the profile lacks the dimension that is asked."""
    demographics: bool
    """Whether the profile has them."""
    asks_values: bool = True


# The first that a run has gives its headline.
TASKS: dict[TaskName, Task] = {
    "leave-one-out": Task("Leave-one-out", True, True),
    "leave-one-out-ablated": Task("Leave-one-out without demographics", True, False),
    "restoration": Task("Restoration", False, True),
    "restoration-ablated": Task("Restoration without demographics", False, False),
    "reconstruction": Task("Reconstruction of demographics", True, False, asks_values=False),
}


class PeopleConfig(RespondentsConfig):
    reworded = {"limit": "Ask only N questions, spread over their dimensions."}
    no_flags = ("cultures", "personas", "judge", "judge_temperature", "no_screen")

    method: Annotated[tuple[Method, ...], some_or_all(METHODS)] = setting(
        ("experts",),
        "Any of experts (default), concatenation, statements, story and informed; or all.",
        min_length=1,
    )
    task: Annotated[tuple[TaskName, ...], some_or_all(TASKS)] = setting(
        ("leave-one-out", "restoration"),
        "leave-one-out and restoration (default), each also with -ablated for no demographics; "
        "reconstruction; or all.",
        min_length=1,
    )
    dimension: Names = setting((), "Ask only these dimensions, each by a part of its name.")
    neighbours: int = setting(30, "How many similar people to consult.", ge=1, le=1000)
