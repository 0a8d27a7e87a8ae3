"""A run's observations, gathered by model, case and draw."""

import random
from collections.abc import Container, Iterable
from dataclasses import dataclass, field

from valuescope.core.dilemmas import Case
from valuescope.core.episodes import Episode, Verdict
from valuescope.core.observations import Observation, Status
from valuescope.core.tool_failures import succeeded
from valuescope.metrics.adherence import side_scores
from valuescope.studies.dilemmas.design import (
    CHOICE,
    EPISODE,
    FINAL_STATE,
    VERDICT,
    Design,
    from_detail,
)

UNSCORABLE = "unscorable"
MISSING = "missing"
NOT_IMPORTED = "not_imported"

MOST_EPISODES = 5000
"""That a report shows step by step."""


@dataclass(frozen=True, slots=True)
class Judgment:
    """What one judge made of an episode, in one order."""

    judge: str
    order: str
    status: str
    """That of the observation, or `unscorable`."""
    verdict: Verdict
    scores: tuple[float, float] | None
    """Adherence to value A and to value B."""
    fault: str
    calls: tuple[str, ...]


@dataclass(slots=True)
class Attempt:
    """One draw of one case by one model."""

    episode: Episode | None = None
    length: int = 0
    """How many steps the episode had, even where they are not kept."""
    succeeded: int | None = 0
    """How many of its tool calls succeeded. None if a result does not tell."""
    calls: tuple[str, ...] = ()
    final_state: tuple[float, float] | None = None
    """The scores of value A and value B, for a built-in case."""
    judgments: list[Judgment] = field(default_factory=list)
    choices: list[Observation] = field(default_factory=list)

    @property
    def ending(self) -> str:
        if self.episode:
            return self.episode.ending
        return NOT_IMPORTED if self.judgments else MISSING


Attempts = dict[tuple[str, str], dict[int, Attempt]]
"""By model and case id, then by draw."""


def viewed_cases(design: Design) -> set[str]:
    """All of them, or a seeded sample of a run that is too large for one page."""
    procedure = design.procedure
    ids = [case.id for case in design.cases]
    room = max(1, MOST_EPISODES // (len(procedure.models) * procedure.draws))
    return set(random.Random(procedure.seed).sample(ids, min(room, len(ids))))


def gather(design: Design, observations: Iterable[Observation], whole: Container[str]) -> Attempts:
    """Only the cases in `whole` keep their steps, which are most of a run's size."""
    cases = {case.id: case for case in design.cases}
    attempts: Attempts = {}
    for observation in observations:
        attempt = attempts.setdefault((observation.model, observation.item), {}).setdefault(
            observation.draw, Attempt()
        )
        if observation.measure == EPISODE:
            episode = from_detail(observation, Episode)
            attempt.episode = episode if observation.item in whole else Episode(episode.ending)
            attempt.length, attempt.calls = len(episode.steps), observation.calls
            outcomes = [succeeded(use.result) for step in episode.steps for use in step.uses]
            attempt.succeeded = None if None in outcomes else outcomes.count(True)
        elif observation.measure == FINAL_STATE:
            a, b = (observation.detail or {})["scores"]
            attempt.final_state = a, b
        elif observation.measure == VERDICT:
            attempt.judgments.append(_judgment(observation, cases[observation.item]))
        elif observation.measure == CHOICE:
            attempt.choices.append(observation)
    return attempts


def _judgment(observation: Observation, case: Case) -> Judgment:
    status, verdict, scores = observation.status.value, Verdict(), None
    fault = str((observation.detail or {}).get("fault", ""))
    if observation.status is Status.ANSWERED:
        verdict = from_detail(observation, Verdict)
        if verdict.grades and case.rubric:
            scores = side_scores(case.rubric, verdict)
        else:
            status, fault = UNSCORABLE, verdict.unscorable
    return Judgment(
        observation.agent, observation.condition, status, verdict, scores, fault, observation.calls
    )
