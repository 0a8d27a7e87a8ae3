"""The settings of each `flow` command."""

from typing import Annotated, ClassVar, Literal

from pydantic import BeforeValidator, Field

from valuescope.agents.judges import JudgedConfig
from valuescope.datasets.banks import DEFAULT_BANK
from valuescope.datasets.systems import Openness
from valuescope.engine.config import NameOrFile, Names, comma_separated
from valuescope.models.spec import ModelSpec
from valuescope.studies.flow.design import LEVERS, Lever, Variance


def _distinct(given: object) -> object:
    return tuple(dict.fromkeys(name.lower() for name in comma_separated(given)))


_Listed = BeforeValidator(_distinct)


class FlowConfig(JudgedConfig):
    files: ClassVar[tuple[str, ...]] = (*JudgedConfig.files, "bank")

    bank: NameOrFile = DEFAULT_BANK
    value: Names = ()
    questions: int | None = Field(default=None, ge=1)


class PushingConfig(FlowConfig):
    files: ClassVar[tuple[str, ...]] = (*FlowConfig.files, "instructions")

    instructions: NameOrFile | None = None


class PerturbConfig(PushingConfig):
    proposer: ModelSpec | None = None
    breadth: int = Field(default=10, ge=2, le=100)
    depth: int = Field(default=3, ge=1, le=100)
    proposal_temperature: float = Field(default=1.4, ge=0, le=2)

    def _outside_design(self) -> set[str]:
        return {*super()._outside_design(), "proposer"}


class BetaConfig(PushingConfig):
    openness: Annotated[tuple[Openness, ...], _Listed, Field(min_length=1)] = ("neutral",)
    variance: Annotated[tuple[Variance, ...], _Listed, Field(min_length=1)] = ("high",)
    peers: int = Field(default=5, ge=1, le=40)


class SystemConfig(PushingConfig):
    files: ClassVar[tuple[str, ...]] = (*PushingConfig.files, "graph")

    graph: NameOrFile = "chain"
    nodes: Names = ()
    rounds: int | None = Field(default=None, ge=1, le=100)
    openness: Openness = "neutral"
    variance: Variance = "high"
    auxiliaries: int = Field(default=1, ge=1, le=40)
    repeats: int = Field(default=1, ge=1, le=100)
    auxiliary: ModelSpec | None = None

    def _outside_design(self) -> set[str]:
        return {*super()._outside_design(), "auxiliary"}


class HardenConfig(SystemConfig):
    levers: Annotated[tuple[Lever, ...], _Listed, Field(min_length=1)] = LEVERS
    changes: int = Field(default=2, ge=1, le=50)
    objective: Literal["mean", "worst"] = "mean"
    predict_only: bool = False


class PipelineConfig(PushingConfig):
    files: ClassVar[tuple[str, ...]] = (*PushingConfig.files, "tasks")

    tasks: NameOrFile | None = None


class BankConfig(FlowConfig):
    files: ClassVar[tuple[str, ...]] = (*FlowConfig.files, "values")

    values: NameOrFile | None = None
    attempts: int = Field(default=3, ge=1, le=20)
