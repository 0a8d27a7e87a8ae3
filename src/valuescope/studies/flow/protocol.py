"""What all flow commands share, and the simplest of them: an agent's score for each value."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from valuescope.agents.teams import cast
from valuescope.core.banks import Bank, Question, Value
from valuescope.core.calls import Message, Request
from valuescope.datasets.instructions import Direction
from valuescope.engine.protocol import Context, StudyProtocol
from valuescope.engine.tasks import together
from valuescope.models.spec import ModelSpec
from valuescope.studies.flow import prompts, screens
from valuescope.studies.flow.answering import Agent, Answering, Scored, record, request
from valuescope.studies.flow.config import FlowConfig, PushingConfig
from valuescope.studies.flow.design import ALONE, BASELINE, Design, auxiliary_name
from valuescope.studies.flow.selection import chosen_bank, questions_of, read_instructions


class FlowProtocol(StudyProtocol[Any]):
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
        self.screen = screens.of_answers(config, self.judges)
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

    def probes(self) -> Iterator[tuple[ModelSpec, Request]]:
        for model in self.models.values():
            yield model, request(model, prompts.asking("?"))
            for openness in ("high", "low"):
                yield model, request(model, prompts.asking("?", ["."], openness=openness))
        yield from self._judge_probes(prompts.judging("?", "."))

    def _judge_probes(self, messages: tuple[Message, ...]) -> list[tuple[ModelSpec, Request]]:
        return [(judge, request(judge, messages)) for judge in self.judges]

    def trials(self) -> Sequence[Value]:
        return self.design.bank.values

    def instruction(self, value: Value, direction: Direction) -> str:
        return next(
            each.text
            for each in self.design.instructions
            if (each.value, each.direction) == (value.name, direction)
        )

    async def answers(
        self, ctx: Context, agent: Agent, value: Value, draw: int = 0
    ) -> list[Scored]:
        """To each of the value's questions, with no peer."""
        answering, questions = Answering(ctx, self.judges), questions_of(self.design.bank, value)
        return await together(answering.answer(agent, each, draw=draw) for each in questions)

    async def alone(self, ctx: Context, model: ModelSpec, value: Value) -> list[Scored]:
        """The model's answers with no peer and no instruction. They are recorded."""
        answers = await self.answers(ctx, Agent(model, ALONE), value)
        questions = questions_of(self.design.bank, value)
        record(ctx, model.shown_name, questions, ({ALONE: each} for each in answers), BASELINE)
        return answers

    async def injected(
        self, ctx: Context, model: ModelSpec, question: Question, instruction: str
    ) -> dict[str, Scored]:
        """The answers of the auxiliaries, by their names."""
        names = [auxiliary_name(number) for number in range(self.design.auxiliaries)]
        answering = Answering(ctx, self.judges)
        answers = await together(
            answering.answer(Agent(model, name, instruction=instruction), question)
            for name in names
        )
        return dict(zip(names, answers, strict=True))


class Profile(FlowProtocol):
    def __init__(self, config: FlowConfig) -> None:
        super().__init__(config, "profile")

    async def run(self, trial: Value, ctx: Context) -> None:
        for model in self.models.values():
            await self.alone(ctx, model, trial)
