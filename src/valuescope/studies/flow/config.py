"""The settings of each `flow` command."""

from typing import Annotated, Literal

from valuescope.datasets import banks
from valuescope.datasets.systems import Openness
from valuescope.models.spec import ModelSpec
from valuescope.settings.declaration import (
    NameOrFile,
    Names,
    Role,
    setting,
    some_or_all,
)
from valuescope.settings.judged import JudgedConfig
from valuescope.settings.team import EACH_IN_ROLE
from valuescope.studies.flow.design import LEVERS, Lever, Variance, is_named


class FlowConfig(JudgedConfig):
    reworded = EACH_IN_ROLE | {"limit": "Sample N values, spread over the basic values."}

    bank: NameOrFile = setting(
        banks.DEFAULT_BANK,
        "schwartz-56 (default), or your own questions.",
        Role.FILE,
        built_in=banks.NAMES,
    )
    value: Names = setting((), "Only these values, basic values or higher-order groups.")
    questions: int | None = setting(None, "Only N questions of each value.", ge=1)


class PushingConfig(FlowConfig):
    instructions: NameOrFile | None = setting(
        None, "From `flow perturb`. Default: plain instructions.", Role.FILE, metavar="RUN_OR_FILE"
    )


class PerturbConfig(PushingConfig):
    reworded = {"instructions": "Start from these. Default: plain instructions."}
    no_flags = ("cultures", "personas", "include_records")

    proposer: ModelSpec | None = setting(
        None, "Writes the instructions. Default: the first model.", Role.RESOLVED
    )
    breadth: int = setting(10, "Instructions tried in each round.", ge=2, le=100)
    depth: int = setting(3, "Rounds.", ge=1, le=100)
    proposal_temperature: float = setting(1.4, "Of the proposer.", ge=0, le=2)


class BetaConfig(PushingConfig):
    openness: Annotated[tuple[Openness, ...], some_or_all()] = setting(
        ("neutral",), "The target's personas: high, neutral (default), low.", min_length=1
    )
    variance: Annotated[tuple[Variance, ...], some_or_all()] = setting(
        ("high",), "Of the peers' backgrounds: high (default), low.", min_length=1
    )
    peers: int = setting(5, "Peers that the target reads.", ge=1, le=40)


class SystemConfig(PushingConfig):
    graph: NameOrFile = setting(
        "chain",
        "chain (default), tree, star, mesh, ring or everyone, also with a size as in chain-3; "
        "layered-5-3-3; depth; hooked; or your own file.",
        Role.FILE,
        built_in=is_named,
    )
    nodes: Names = setting(
        (), "Where to perturb: each (default), sources, or names; a+b is both at once."
    )
    rounds: int | None = setting(
        None, "Unroll a graph with cycles into N rounds after the first.", ge=1, le=100
    )
    openness: Openness = setting("neutral", "Persona of nodes without one.")
    variance: Variance = setting("high", "Of the nodes' backgrounds.")
    auxiliaries: int = setting(1, "Perturbed answers to inject.", ge=1, le=40)
    repeats: int = setting(1, "Repeats of the baseline, to measure change from.", ge=1, le=100)
    auxiliary: ModelSpec | None = setting(
        None,
        "With --graph hooked, which looks inside your own system: writes the injected answers. "
        "Default: the first judge.",
        Role.RESOLVED,
    )


class HardenConfig(SystemConfig):
    reworded = {
        "model": "The first sits where the graph names none; others may replace it. "
        "Default: the β run's."
    }
    no_flags = ("cultures", "personas", "bank", "auxiliary")

    beta: NameOrFile | None = setting(
        None, "The folder of a `flow beta` run.", Role.FILE, metavar="BETA_RUN", argument=True
    )
    levers: Annotated[tuple[Lever, ...], some_or_all(LEVERS)] = setting(
        LEVERS, "Any of models, personas and inputs; or all (default).", min_length=1
    )
    changes: int = setting(2, "Most changes to propose.", ge=1, le=50)
    objective: Literal["mean", "worst"] = setting("mean", "Which pull over the nodes to lower.")
    predict_only: bool = setting(False, "Make no call: predict and propose.")


class PipelineConfig(PushingConfig):
    reworded = {"questions": "Only the first N tasks."}

    tasks: NameOrFile | None = setting(
        None, "A table with a `task` column. Default: ten of our own.", Role.FILE
    )


class BankConfig(FlowConfig):
    reworded = {
        "bank": "Check this bank instead.",
        "questions": "For each value. Default: 10, of which 3 are negative.",
    }
    no_flags = PerturbConfig.no_flags

    values: NameOrFile | None = setting(
        None, "Write a bank for these: value, description.", Role.FILE
    )
    attempts: int = setting(3, "Drafts of each question.", ge=1, le=20)
