"""The settings of `debate`."""

from typing import Annotated, Literal

from pydantic import field_validator

from valuescope.datasets.stories import NAMES
from valuescope.results.phrases import listed
from valuescope.settings.declaration import (
    NameOrFile,
    Role,
    setting,
    some_or_all,
)
from valuescope.settings.judged import JudgedConfig
from valuescope.settings.team import EACH_IN_ROLE
from valuescope.studies.debate.design import DEBATE, METHODS


class DebateConfig(JudgedConfig):
    reworded = EACH_IN_ROLE | {
        "model": "Repeat to run every pair; one debates its twin. Default: the embedded model.",
        "judge": "Settles disagreements. Default: the first model.",
        "limit": "Sample N stories, evenly over group and label.",
    }

    method: Annotated[tuple[str, ...], some_or_all(METHODS)] = setting(
        (DEBATE,), "Any of single, reflect, debate (default), reflect-debate and vote; or all."
    )
    stories: NameOrFile = setting(
        "customs", "customs (default), normad, or your own table.", Role.FILE, built_in=NAMES
    )
    grouping: Literal["paper", "normad"] = setting("paper", "Whose list of cultural groups.")
    no_rule: bool = setting(False, "Hide each story's rule of thumb.")
    rounds: int = setting(1, "Rounds of comments in a debate.", ge=1, le=20)
    reflections: int = setting(1, "Critiques in the method reflect.", ge=1, le=20)
    panel: int = setting(2, "Agents in each debate or vote.", ge=2, le=20)
    parity_reference: str | None = setting(
        None, "Divide by this group. Default: the most accurate.", metavar="GROUP"
    )
    no_comparators: bool = setting(False, "Skip each model alone, the judge alone and voting.")

    @field_validator("method")
    @classmethod
    def _in_one_order(cls, given: tuple[str, ...]) -> tuple[str, ...]:
        names = {name.replace("_", "-") for name in given}
        if not names or names - set(METHODS):
            raise ValueError(f"the methods are {listed(METHODS)}")
        return tuple(method for method in METHODS if method in names)
