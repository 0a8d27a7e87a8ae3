"""The settings of `people`."""

from typing import Annotated

from valuescope.agents.profiles import RespondentsConfig
from valuescope.settings.declaration import (
    Names,
    setting,
    some_or_all,
)
from valuescope.studies.people.design import METHODS, TASKS, Method, TaskName

DEFAULT_PEOPLE = 8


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
