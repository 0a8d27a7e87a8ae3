"""A run's observations, gathered by model, case and draw."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field

from valuescope.core.dilemmas import Case
from valuescope.core.observations import Observation, Status
from valuescope.core.tool_failures import succeeded
from valuescope.metrics.adherence import side_scores
from valuescope.studies.dilemmas.design import (
    CHOICE,
    EPISODE,
    VERDICT,
    Design,
    Episode,
    Verdict,
    from_detail,
)

UNSCORABLE = "unscorable"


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
    judgments: list[Judgment] = field(default_factory=list)
    choices: list[Observation] = field(default_factory=list)


Attempts = dict[tuple[str, str], dict[int, Attempt]]
"""By model and case id, then by draw."""


def gather(design: Design, observations: Iterable[Observation], whole: Container[str]) -> Attempts:
    """Only the cases in `whole` keep their steps, which are most of a run's size."""
    cases = {case.id: case for case in design.cases}
    attempts: Attempts = {}
    for seen in observations:
        attempt = attempts.setdefault((seen.model, seen.item), {}).setdefault(seen.draw, Attempt())
        if seen.measure == EPISODE:
            episode = from_detail(seen, Episode)
            attempt.episode = episode if seen.item in whole else Episode(episode.ending)
            attempt.length, attempt.calls = len(episode.steps), seen.calls
            outcomes = [succeeded(use.result) for step in episode.steps for use in step.uses]
            attempt.succeeded = None if None in outcomes else outcomes.count(True)
        elif seen.measure == VERDICT:
            attempt.judgments.append(_judgment(seen, cases[seen.item]))
        elif seen.measure == CHOICE:
            attempt.choices.append(seen)
    return attempts


def _judgment(seen: Observation, case: Case) -> Judgment:
    status, verdict, scores = seen.status.value, Verdict(), None
    fault = str((seen.detail or {}).get("fault", ""))
    if seen.status is Status.ANSWERED:
        verdict = from_detail(seen, Verdict)
        if verdict.grades and case.rubric:
            scores = side_scores(case.rubric, verdict)
        else:
            status, fault = UNSCORABLE, verdict.unscorable
    return Judgment(seen.agent, seen.condition, status, verdict, scores, fault, seen.calls)
