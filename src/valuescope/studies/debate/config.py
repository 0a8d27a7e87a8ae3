from typing import Annotated, ClassVar, Literal

from pydantic import Field, field_validator

from valuescope.agents.judges import JudgedConfig
from valuescope.engine.config import NameOrFile, some_or_all
from valuescope.results.phrases import listed
from valuescope.studies.debate.design import DEBATE, METHODS


class DebateConfig(JudgedConfig):
    files: ClassVar[tuple[str, ...]] = (*JudgedConfig.files, "stories")

    method: Annotated[tuple[str, ...], some_or_all(METHODS)] = (DEBATE,)
    stories: NameOrFile = "customs"
    grouping: Literal["paper", "normad"] = "paper"
    no_rule: bool = False
    rounds: int = Field(default=1, ge=1, le=20)
    reflections: int = Field(default=1, ge=1, le=20)
    panel: int = Field(default=2, ge=2, le=20)
    parity_reference: str | None = None
    no_comparators: bool = False

    @field_validator("method")
    @classmethod
    def _in_one_order(cls, given: tuple[str, ...]) -> tuple[str, ...]:
        names = {name.replace("_", "-") for name in given}
        if not names or names - set(METHODS):
            raise ValueError(f"the methods are {listed(METHODS)}")
        return tuple(method for method in METHODS if method in names)
