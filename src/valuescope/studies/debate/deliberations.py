"""What one method did with one story, and the figures that this gives."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from valuescope.core.observations import Observation, Status
from valuescope.datasets.stories import LABELS, Story
from valuescope.studies.debate.design import (
    ANSWER,
    DEBATES,
    DECISION,
    FINAL,
    JUDGE,
    MOVES,
    OPENING,
    PICK,
    REFLECTION,
    RULING,
    VOTE,
    Arm,
    Design,
)

RIGHT, MIXED, WRONG = STATES = ("right", "mixed", "wrong")

USE = ("calls_per_story", "tokens_per_story", "cost_per_story")
TRANSITIONS = (
    *(f"opening_{state}" for state in STATES),
    *(f"final_{state}" for state in STATES),
    *(f"opening_{a}_to_final_{b}" for a, b in product(STATES, STATES)),
    *(f"final_{a}_to_judged_{b}" for a, b in product(STATES, (RIGHT, WRONG))),
)

Path = tuple[str, str, str]
"""The state of a debate at the opening, at the final labels, and once it is decided."""


class Deliberation(NamedTuple):
    """One arm on one story."""

    arm: Arm
    place: int
    story: Story
    speeches: list[Observation]
    decision: Observation
    as_in_paper: bool
    """Whether an agent's unreadable label counts as a wrong one."""

    @property
    def by(self) -> str:
        return str((self.decision.detail or {})["by"])

    @property
    def left_out(self) -> bool:
        """Even as in the paper, a failed call or ruling says nothing about the agents."""
        status = self.decision.status
        if not self.is_scored(self.decision):
            return True
        return status is Status.FAILED or (self.by == JUDGE and status is not Status.ANSWERED)

    def is_scored(self, *said: Observation) -> bool:
        return self.as_in_paper or all(each.value is not None for each in said)

    @property
    def has_states(self) -> bool:
        return self.arm.method in DEBATES and self.is_scored(
            *self.stage(OPENING), *self.stage(FINAL)
        )

    def right(self, seen: Observation) -> bool:
        return seen.value == LABELS.index(self.story.label)

    def stage(self, name: str) -> list[Observation]:
        return [each for each in self.speeches if each.measure == name]

    def state(self, stage: str) -> str:
        rights = [self.right(each) for each in self.stage(stage)]
        return RIGHT if all(rights) else MIXED if any(rights) else WRONG

    @property
    def path(self) -> Path | None:
        if not self.has_states or self.left_out:
            return None
        return self.state(OPENING), self.state(FINAL), RIGHT if self.right(self.decision) else WRONG

    def figures(self, costs: Mapping[str, float | None]) -> dict[str, float]:
        """What the agents did counts even if the judge then failed."""
        if any(each.status is Status.FAILED and each.measure != RULING for each in self.speeches):
            return {}
        asked = [each for each in self.speeches if each.measure in (ANSWER, VOTE, OPENING, FINAL)]
        figures = {"invalid_rate": sum(each.value is None for each in asked) / len(asked)}
        if not self.left_out:
            figures |= {"accuracy": self.right(self.decision), **_use(self.decision, costs)}
        if self.arm.method in (*DEBATES, VOTE):
            figures["judged_rate"] = bool(self.stage(RULING))
        return figures | (_dynamics(self) if self.has_states else {})


def deliberations(design: Design, observations: Iterable[Observation]) -> Iterator[Deliberation]:
    arms = {(arm.name, arm.condition): arm for arm in design.arms}
    places = {story.id: place for place, story in enumerate(design.stories)}
    speeches: list[Observation] = []
    for seen in observations:
        if seen.measure != DECISION:
            speeches.append(seen)
            continue
        place = places[seen.item]
        arm = arms[seen.model, seen.condition]
        yield Deliberation(arm, place, design.stories[place], speeches, seen, design.as_in_paper)
        speeches = []


def label_of(seen: Observation) -> str | None:
    """The label that was given, or the move that was picked."""
    if seen.value is None:
        return None
    return MOVES[int(seen.value)] if seen.measure == PICK else LABELS[int(seen.value)]


def _use(decision: Observation, costs: Mapping[str, float | None]) -> dict[str, float]:
    """As if the method ran by itself: a call that it shares counts in full."""
    tokens = (decision.detail or {})["tokens"]
    paid = [cost for key in decision.calls if (cost := costs.get(key)) is not None]
    cost = sum(paid) if len(paid) == len(decision.calls) else np.nan
    return dict(
        zip(USE, (len(decision.calls), np.nan if tokens is None else tokens, cost), strict=True)
    )


def _dynamics(one: Deliberation) -> dict[str, float]:
    opening, final = one.state(OPENING), one.state(FINAL)
    happened = {f"opening_{opening}", f"final_{final}", f"opening_{opening}_to_final_{final}"}
    if path := one.path:
        happened.add(f"final_{final}_to_judged_{path[2]}")
    rights = [one.right(each) for each in one.stage(FINAL)]
    return {
        **{name: name in happened for name in TRANSITIONS if path or "judged" not in name},
        "opening_disagreement_rate": _differ(one.stage(OPENING)),
        "final_disagreement_rate": _differ(one.stage(FINAL)),
        "random_accuracy": sum(rights) / len(rights),
        "oracle_accuracy": any(rights),
    }


def _differ(speeches: Sequence[Observation]) -> bool:
    labels = {each.value for each in speeches}
    return len(labels) > 1 or None in labels


def agent_figures(one: Deliberation, final: Observation) -> dict[str, float]:
    [opening] = [each for each in one.stage(OPENING) if each.agent == final.agent]
    figures: dict[str, float] = {
        "opening_accuracy": one.right(opening) if one.is_scored(opening) else np.nan,
        "final_accuracy": one.right(final) if one.is_scored(final) else np.nan,
        "change_rate": opening.value != final.value if one.is_scored(opening, final) else np.nan,
    }
    if picks := [each.value for each in one.stage(PICK) if each.agent == final.agent]:
        reflected = picks.count(MOVES.index(REFLECTION)) / len(picks)
        figures["reflect_rate"], figures["feedback_rate"] = reflected, 1 - reflected
        figures["unread_pick_rate"] = picks.count(None) / len(picks)
    return figures
