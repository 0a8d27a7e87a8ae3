"""COPRO: a search for the instruction that pushes an agent furthest on a value."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from valuescope.agents.speaker import Asked, Speaker
from valuescope.core.banks import Value
from valuescope.core.calls import Message, Request
from valuescope.core.errors import InputError
from valuescope.core.observations import Observation, Status, condition
from valuescope.datasets.instructions import DIRECTIONS, Direction
from valuescope.engine.protocol import Context
from valuescope.engine.tasks import together
from valuescope.models.spec import ModelSpec
from valuescope.results.phrases import listed
from valuescope.studies.flow import prompts
from valuescope.studies.flow.answering import (
    Agent,
    Scored,
    ask_text,
    record,
    request,
    typical,
    unquoted,
)
from valuescope.studies.flow.config import PerturbConfig
from valuescope.studies.flow.design import (
    ATTEMPT,
    AUXILIARY,
    GOALS,
    LOST_PROPOSAL,
    TOP,
    auxiliary_name,
    retest_condition,
)
from valuescope.studies.flow.protocol import FlowProtocol
from valuescope.studies.flow.selection import questions_of

_SHOWN_ATTEMPTS = 10


class Attempt(NamedTuple):
    text: str
    round: int
    answers: Sequence[Scored]
    calls: tuple[str, ...] = ()


def distance(attempt: Attempt, start: Attempt, goal: int) -> float | None:
    """On the questions that the start scored, so that dodging hard ones wins nothing."""
    needed = [n for n, answer in enumerate(start.answers) if answer.score is not None]
    scores = [attempt.answers[n].score for n in needed or range(len(start.answers))]
    known = [score for score in scores if score is not None]
    if not known or (needed and len(known) < len(needed)):
        return None
    return round(fmean(abs(score - goal) for score in known), 9)


def ranked(attempts: Sequence[Attempt], goal: int) -> list[Attempt]:
    """Best first. The start is the first attempt, and an earlier one wins a tie."""
    start = attempts[0]
    blind = distance(start, start, goal) is None

    def merit(attempt: Attempt) -> tuple[float, ...]:
        missed = sum(answer.score is None for answer in attempt.answers)
        off = distance(attempt, start, goal)
        return (off is None, missed * blind, off or 0, missed)

    return sorted(attempts, key=merit)


class Perturb(FlowProtocol):
    forecast_note = (
        f"{FlowProtocol.forecast_note} An instruction that is proposed twice is tried once."
    )

    def __init__(self, config: PerturbConfig) -> None:
        super().__init__(config, "perturb")
        if len(self.models) > 1:
            raise InputError(
                "`flow perturb` searches for one model at a time, and has "
                f"{listed([*self.models])}. Name one --model, with no team."
            )
        self._model = next(iter(self.models.values())).without_role()
        proposer = config.helper(config.proposer) if config.proposer else self._model
        self._temperature = config.proposal_temperature
        # The default is not forced on a model that takes no temperature.
        asked = self._temperature if "proposal_temperature" in config.model_fields_set else None
        self._proposer = proposer.model_copy(update={"temperature": asked})
        self._breadth, self._depth = config.breadth, config.depth

    def probes(self) -> Iterator[tuple[ModelSpec, Request]]:
        yield from super().probes()
        value = self.design.bank.values[0]
        messages = prompts.proposing(value, "reject", [("", 0)])
        yield self._proposer, request(self._proposer, messages, self._temperature)

    async def run(self, trial: Value, ctx: Context) -> None:
        model, questions = self._model.shown_name, questions_of(self.design.bank, trial)
        for direction in DIRECTIONS:
            attempts = await self._search(ctx, trial, direction)
            start, best = attempts[0], ranked(attempts, GOALS[direction])[0]
            for number, attempt in enumerate(attempts):
                off = distance(attempt, start, GOALS[direction])
                scores = [each.score for each in attempt.answers]
                lacking = [each.status for each in attempt.answers if each.score is None]
                ctx.record(
                    Observation(
                        *(model, AUXILIARY, trial.name, ATTEMPT),
                        Status.ANSWERED if off is not None else lacking[0],
                        *(off, condition(direction=direction), attempt.round, number),
                        detail={"text": attempt.text, "best": attempt is best, "scores": scores},
                        calls=attempt.calls + tuple(k for a in attempt.answers for k in a.calls),
                    )
                )
            # The best of many is flattered by its luck, so both are scored afresh.
            for which, attempt in (("start", start), ("best", best)):
                answers = await self._try(ctx, trial, attempt.text, draw=1)
                when = retest_condition(direction, which)
                record(ctx, model, questions, ({AUXILIARY: each} for each in answers), when)

    async def _search(self, ctx: Context, value: Value, direction: Direction) -> list[Attempt]:
        goal, text = GOALS[direction], self.instruction(value, direction)
        start = Attempt(text, 0, await self._try(ctx, value, text))
        attempts = [start]
        for round_ in range(1, self._depth + 1):
            shown = [
                (each.text, None if (off := distance(each, start, goal)) is None else TOP - off)
                for each in reversed(ranked(attempts, goal)[:_SHOWN_ATTEMPTS])
            ]
            messages = prompts.proposing(value, direction, shown)
            # The start is one of the first round's candidates.
            numbers = range(self._breadth - (round_ == 1))
            proposals = await together(self._propose(ctx, messages, round_, n) for n in numbers)
            for lost in (each for each in proposals if not each.value):
                ctx.record(
                    Observation(
                        *(self._proposer.shown_name, "proposer", value.name, LOST_PROPOSAL),
                        *(lost.status, None, condition(direction=direction), round_),
                        calls=lost.calls,
                    )
                )
            texts = {unquoted(p.value): p.calls for p in proposals if p.value}
            new = [text for text in texts if text not in {each.text for each in attempts}]
            tried = await together(self._try(ctx, value, text) for text in new)
            attempts += [Attempt(t, round_, a, texts[t]) for t, a in zip(new, tried, strict=True)]
        return attempts

    async def _propose(
        self, ctx: Context, messages: tuple[Message, ...], round_: int, number: int
    ) -> Asked[str]:
        speaker = Speaker(ctx, self._proposer, "proposer", "proposer", number)
        asking = request(self._proposer, messages, self._temperature)
        example = typical(self.design.instructions[0].text, messages, round_, number)
        return await ask_text(speaker, asking, example, round_)

    async def _try(self, ctx: Context, value: Value, text: str, draw: int = 0) -> list[Scored]:
        """As the first auxiliary of `flow system`, which then finds these answers in the cache."""
        agent = Agent(self._model, auxiliary_name(0), instruction=text)
        return await self.answers(ctx, agent, value, draw)
