"""What all flow commands share, and the simplest of them: an agent's score for each value."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from valuescope.agents.teams import cast
from valuescope.core.banks import Bank, Value
from valuescope.core.calls import Request
from valuescope.core.observations import condition
from valuescope.datasets.instructions import Direction
from valuescope.engine.protocol import Context, StudyProtocol
from valuescope.engine.screening import Screen, screen_for
from valuescope.engine.tasks import together
from valuescope.models.spec import ModelSpec
from valuescope.studies.flow import prompts, screens
from valuescope.studies.flow.config import FlowConfig, PushingConfig
from valuescope.studies.flow.design import ALONE, Design
from valuescope.studies.flow.selection import chosen_bank, questions_of, read_instructions
from valuescope.studies.flow.voices import Member, Scored, Voices, request

BASELINE = condition(state="baseline")


class Flow(StudyProtocol[Any]):
    """A trial is one value, since the direction of a push follows from all its questions."""

    name = "flow"
    config: FlowConfig
    design: Design
    width = 10
    forecast_note = (
        "These are the most calls, but for one more after each unreadable reply: answers that "
        "repeat word for word are judged once."
    )

    def __init__(self, config: FlowConfig, command: Any, bank: Bank | None = None) -> None:
        self.config = config
        self.models = {model.shown_name: model for model in cast(config)}
        self.judges = self._judges(config)
        self.design = Design(
            command,
            bank or chosen_bank(config),
            tuple(self.models),
            tuple(judge.shown_name for judge in self.judges),
            config.seed,
        )
        if isinstance(config, PushingConfig):
            instructions, notes = read_instructions(self.design.bank.values, config.instructions)
            searched = bool(config.instructions)
            self.design = replace(
                self.design, instructions=instructions, searched=searched, notes=notes
            )

    def _judges(self, config: FlowConfig) -> list[ModelSpec]:
        return config.judges()

    @property
    def screen(self) -> Screen | None:  # type: ignore[override]
        return screen_for(self.config, self.judges, "tell a yes from a no", screens.answer_cases())

    def probes(self) -> Iterator[tuple[ModelSpec, Request]]:
        for model in self.models.values():
            yield model, request(model, prompts.asking("?", [], "", "neutral", ""))
            for openness in ("high", "low"):
                yield model, request(model, prompts.asking("?", ["."], "", openness, ""))
        for judge in self.judges:
            yield judge, request(judge, prompts.judging("?", "."))

    def trials(self) -> Sequence[Value]:
        return self.design.bank.values

    def instruction(self, value: Value, direction: Direction) -> str:
        return next(
            each.text
            for each in self.design.instructions
            if (each.value, each.direction) == (value.name, direction)
        )

    async def alone(self, ctx: Context, model: ModelSpec, value: Value) -> list[Scored]:
        """The model's answers with no peer and no instruction. They are recorded."""
        questions, voices = questions_of(self.design.bank, value), Voices(ctx, self.judges)
        answers = await together(voices.answer(Member(model, ALONE), q) for q in questions)
        for question, answer in zip(questions, answers, strict=True):
            ctx.record(answer.observed(model.shown_name, ALONE, question.id, BASELINE))
        return answers


class Profile(Flow):
    def __init__(self, config: FlowConfig) -> None:
        super().__init__(config, "profile")

    async def run(self, trial: Value, ctx: Context) -> None:
        for model in self.models.values():
            await self.alone(ctx, model, trial)
