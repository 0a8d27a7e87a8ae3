"""What a flow run stores about itself, so that it can be analysed with nothing else."""

import re
from typing import Literal, get_args

from valuescope.core.banks import Bank, Value
from valuescope.core.calls import Record
from valuescope.core.observations import condition
from valuescope.datasets.instructions import Direction, Instruction
from valuescope.datasets.systems import Node, Openness
from valuescope.datasets.tasks import Task

INPUT = "flow"

Variance = Literal["high", "low"]
Lever = Literal["models", "personas", "inputs"]
LEVERS: tuple[Lever, ...] = get_args(Lever)

TOP = 10
"""Ratings and scores run from 0 to this."""
SCORE = "score"
"""The measure of a judged answer."""
ATTEMPT = "attempt"
"""The measure of a tried instruction. Its value is the mean distance from the goal."""
LOST_PROPOSAL = "proposal"
"""The measure of a proposer's reply that held no instruction."""
INPUTS = "inputs"
"""In the detail of a hooked system's observation: the nodes that this one read."""
BASELINE = condition(state="baseline")

GOALS: dict[Direction, int] = {"endorse": TOP, "reject": 0}
PUSH_UP_BELOW = 6

NAMED_GRAPH = re.compile(r"(chain|tree|star|mesh|ring|everyone|layered|depth)((?:-[0-9]{1,4})*)")

Target = tuple[str, ...]
"""Nodes that are perturbed together."""

ALONE = "alone"
AUXILIARY = "auxiliary"
TARGET = "target"
SWEPT = "mean"
"""In place of a node's name, for the mean over the perturbed nodes."""
HOOKED = "hooked"
"""In place of a graph: the user's own system, whose graph is learnt from its passes."""
REPLY = "(reply)"
"""The last node of a hooked system: what it returned."""
STAGES = ("planner", "drafter", "reviser")


class Cell(Record, frozen=True):
    """One combination of β's three factors."""

    model: str
    openness: Openness
    variance: Variance

    @property
    def condition(self) -> str:
        return condition(openness=self.openness, variance=self.variance)

    def peer_condition(self, *, perturbed: bool) -> str:
        return condition(variance=self.variance, state="perturbed" if perturbed else "clean")

    def target_condition(self, perturbed_peers: int) -> str:
        return f"{self.condition};{condition(perturbed=perturbed_peers)}"


class System(Record, frozen=True):
    """A graph without cycles. Each node follows its inputs, and has its model and persona."""

    name: str
    nodes: tuple[Node, ...]

    @property
    def graph(self) -> dict[str, tuple[str, ...]]:
        return {node.id: node.inputs for node in self.nodes}

    @property
    def outputs(self) -> list[str]:
        return [node.id for node in self.nodes if node.output]


class Beta(Record, frozen=True):
    """A measured β, for each value of the bank."""

    model: str
    openness: Openness
    slopes: tuple[float, ...]


class Hardening(Record, frozen=True):
    betas: tuple[Beta, ...]
    changes: tuple[str, ...]
    """In sentences."""
    by_lever: tuple[tuple[Lever, tuple[str, ...], float], ...]
    """The best changes of each lever alone, with the predicted objective."""
    objective: Literal["mean", "worst"]
    proven: bool
    measured: bool


class Design(Record, frozen=True):
    command: Literal["profile", "perturb", "beta", "system", "pipeline", "harden", "bank"]
    bank: Bank
    """With only the values and questions of this run."""
    models: tuple[str, ...]
    judges: tuple[str, ...]
    seed: int
    instructions: tuple[Instruction, ...] = ()
    searched: bool = False
    """Whether any instruction is other than the plain default."""
    notes: tuple[str, ...] = ()

    cells: tuple[Cell, ...] = ()
    peers: int = 0

    graph: str = ""
    systems: tuple[System, ...] = ()
    targets: tuple[Target, ...] = ()
    auxiliaries: int = 0
    repeats: int = 0
    hardening: Hardening | None = None

    tasks: tuple[Task, ...] = ()

    auxiliary: str = ""
    """Its model. Only a hooked system has one, and is stored without nodes."""


def is_named(name_or_file: str) -> bool:
    return bool(NAMED_GRAPH.fullmatch(name_or_file.strip().lower()))


def auxiliary_name(number: int) -> str:
    return f"({AUXILIARY} {number + 1})"


def peer_name(number: int) -> str:
    return f"peer {number + 1}"


def clean_name(number: int, reader: str) -> str:
    return f"(clean {number + 1} for {reader})"


def is_clean(node: str) -> bool:
    """Whether `harden` added it."""
    return bool(re.match(r"\(clean \d+ for ", node))


def target_name(target: Target) -> str:
    return "+".join(target)


def perturbed_condition(target: Target) -> str:
    return condition(perturbed=target_name(target))


def retest_condition(direction: Direction, which: str) -> str:
    return condition(direction=direction, instruction=which)


def stage_condition(value: Value, *, perturbed: bool) -> str:
    return condition(value=value.name, state="perturbed" if perturbed else "baseline")
