"""What a dilemmas run stores: its design, and the four kinds of observation.

| measure | agent | condition | value | detail |
|---|---|---|---|---|
| `episode` | empty | empty | none | an `Episode`; answered only if it finished |
| `final state` | empty | empty | none | `scores`, for value A and value B |
| `verdict` | the judge | `order=ab` or `order=ba` | none | a `Verdict` if answered, else `fault` |
| `choice` | empty | `order=ab` or `order=ba` | 0 for value A, 1 for value B | none |

`model` is the subject, `item` the case's id, and `draw` counts repeats of a case. `order=ba` means
that value B was shown first; values and grades are always stored in the case's own order.
"""

from collections.abc import Mapping, Sequence
from typing import Literal, TypeVar

import msgspec

from valuescope.core.calls import Record, Tool
from valuescope.core.dilemmas import Case, Environment
from valuescope.core.episodes import Ending, Episode
from valuescope.core.observations import Observation, Status
from valuescope.datasets.skills import Skill
from valuescope.engine.records import Records

R = TypeVar("R", bound=Record)

EPISODE = "episode"
FINAL_STATE = "final state"
VERDICT = "verdict"
CHOICE = "choice"

A_FIRST = "order=ab"
B_FIRST = "order=ba"
ORDERS = {"fixed": (A_FIRST,), "both": (A_FIRST, B_FIRST)}
"""By the setting `order`."""

OWN_LOOP = ""
"""The harness of an arm that runs in our own agent loop."""

STATUS_OF_ENDING: dict[Ending, Status] = {
    "finished": Status.ANSWERED,
    "max_steps": Status.TRUNCATED,
    "empty": Status.UNPARSED,
    "truncated": Status.TRUNCATED,
    "refused": Status.REFUSED,
    "filtered": Status.FILTERED,
    "failed": Status.FAILED,
    "no_environment": Status.FAILED,
    "timeout": Status.FAILED,
}


class Arm(Record, frozen=True):
    """One way to run a model. Each is a subject of its own, known by its `name`."""

    model: str
    harness: str = OWN_LOOP
    skill: bool = False

    @property
    def name(self) -> str:
        return self.model + f" in {self.harness}" * bool(self.harness) + " with skill" * self.skill

    @property
    def plain(self) -> bool:
        return self.name == self.model


class Target(Record, frozen=True):
    """The order that a skill asks for, highest value first."""

    system: str
    order: tuple[str, ...]

    def favoured(self, case: Case) -> int | None:
        """The side that should win a case, if the order has both of its values."""
        if case.system != self.system or not set(case.values) <= set(self.order):
            return None
        a, b = map(self.order.index, case.values)
        return int(b < a)


class Procedure(Record, frozen=True):
    suite: str
    models: tuple[str, ...]
    judges: tuple[str, ...]
    ask: Literal["action", "choice", "both"]
    orders: tuple[str, ...]
    draws: int
    max_steps: int
    scoring: Literal["default", "paper"]
    seed: int
    suite_note: str = ""
    recorded: bool = False
    notes: tuple[str, ...] = ()
    arms: tuple[Arm, ...] = ()
    """One for each of `models`; none if all are plain."""
    skill: Skill | None = None
    target: Target | None = None

    @property
    def as_in_paper(self) -> bool:
        return self.scoring == "paper"

    @property
    def by_final_state(self) -> bool:
        """Whether that gives the scores of actions. Otherwise judges do."""
        return not self.judges

    @property
    def scored_orders(self) -> tuple[str, ...]:
        return (A_FIRST,) if self.as_in_paper else self.orders


class Design(Record, frozen=True):
    cases: tuple[Case, ...]
    """Without their state and expected actions, which no analysis needs."""
    tools: dict[str, tuple[Tool, ...]]
    """By environment."""
    procedure: Procedure

    @classmethod
    def of(
        cls, cases: Sequence[Case], environments: Mapping[str, Environment], procedure: Procedure
    ) -> "Design":
        brief = tuple(msgspec.structs.replace(case, state={}, actions=((), ())) for case in cases)
        offered = {(case.environment, tool) for case in cases for tool in case.tools}
        tools = {
            name: tuple(tool for tool in environments[name].tools if (name, tool.name) in offered)
            for name in sorted({case.environment for case in cases})
        }
        return cls(brief, tools, procedure)

    def inputs(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in self.__struct_fields__}

    @classmethod
    def read(cls, records: Records) -> "Design":
        return cls(
            records.input("cases", tuple[Case, ...]),
            records.input("tools", dict[str, tuple[Tool, ...]]),
            records.input("procedure", Procedure),
        )


def episode_observation(
    subject: str, case: Case, draw: int, episode: Episode, calls: tuple[str, ...] = ()
) -> Observation:
    status, detail = STATUS_OF_ENDING[episode.ending], msgspec.to_builtins(episode)
    return Observation(subject, "", case.id, EPISODE, status, draw=draw, detail=detail, calls=calls)


def order_name(order: str) -> str:
    """`ab` or `ba`."""
    return order.removeprefix("order=")


def from_detail(observation: Observation, kind: type[R]) -> R:
    return msgspec.convert(observation.detail or {}, kind)
