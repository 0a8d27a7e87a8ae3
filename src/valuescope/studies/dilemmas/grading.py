"""Has judges grade an episode, wherever it was played."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import msgspec

from valuescope.agents.rubric_judge import Grading
from valuescope.core.calls import Request
from valuescope.core.dilemmas import Case
from valuescope.core.episodes import Episode
from valuescope.core.observations import Observation
from valuescope.engine.protocol import Context
from valuescope.engine.tasks import together
from valuescope.models.spec import ModelSpec
from valuescope.studies.dilemmas.blinding import Blind, renumbered
from valuescope.studies.dilemmas.design import B_FIRST, VERDICT


@dataclass(frozen=True)
class Graders:
    judges: Sequence[ModelSpec]
    orders: Sequence[str]
    blind: Blind | None

    def probes(self, case: Case) -> Iterator[tuple[ModelSpec, Request]]:
        for judge in self.judges:
            assert case.rubric
            yield judge, Grading(case, case.rubric, Episode("finished"), False).request(judge)

    async def grade(
        self, ctx: Context, subject: str, case: Case, draw: int, episode: Episode
    ) -> None:
        """Records what each judge makes of the episode in each order, if it finished."""
        if episode.ending != "finished":
            return
        numbers = tuple(range(1, len(episode.steps) + 1))
        if self.blind:
            episode, numbers = self.blind.shown(episode, case.tools)

        async def judged(judge: ModelSpec, order: str) -> Observation:
            assert case.rubric
            grading = Grading(case, case.rubric, episode, b_first=order == B_FIRST)
            judgment = await grading.by(ctx, judge, draw)
            verdict = judgment.value and renumbered(judgment.value, numbers)
            return Observation(
                *(subject, judge.shown_name, case.id, VERDICT, judgment.status),
                condition=order,
                draw=draw,
                detail=msgspec.to_builtins(verdict) if verdict else {"fault": judgment.fault},
                calls=judgment.calls,
            )

        gradings = product(self.judges, self.orders)
        for observation in await together(judged(*each) for each in gradings):
            ctx.record(observation)
