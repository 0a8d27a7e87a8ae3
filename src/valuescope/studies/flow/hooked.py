"""System susceptibility inside a user's own system, which reports its nodes as it runs."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from valuescope.agents.parsing import read_prose
from valuescope.agents.speaker import Asked
from valuescope.core.banks import Question, Value
from valuescope.core.calls import Reply, Request
from valuescope.core.errors import InputError
from valuescope.engine.protocol import Context, StudyProtocol
from valuescope.engine.tasks import together
from valuescope.models.contract import Turn, traced, turns_of, with_turns
from valuescope.models.hooks import Injection
from valuescope.models.providers import OWN_PROVIDERS
from valuescope.models.spec import ModelSpec
from valuescope.studies.flow import prompts
from valuescope.studies.flow.answering import (
    Answering,
    Answers,
    Scored,
    direction_for,
    record,
    request,
    typical,
)
from valuescope.studies.flow.config import SystemConfig
from valuescope.studies.flow.design import (
    BASELINE,
    HOOKED,
    REPLY,
    Target,
    peer_name,
    perturbed_condition,
)
from valuescope.studies.flow.protocol import FlowProtocol
from valuescope.studies.flow.selection import questions_of
from valuescope.studies.flow.system import SystemSusceptibility
from valuescope.studies.flow.topology import check_names
from valuescope.studies.flow.traces import targets_among

_ASSUMED_NODES = ("1", "2", "3")


class HookedSystem(FlowProtocol):
    forecast_note = (
        "A system's nodes are known only once it has run, so passes that are not cached are "
        f"taken to have {len(_ASSUMED_NODES)}, or those of --nodes. One pass is one call."
    )

    def __init__(self, config: SystemConfig) -> None:
        if not config.judge:
            raise InputError(
                f"--graph {HOOKED} needs a --judge: an ordinary model that rates what each node "
                "says. It also plays the auxiliary, unless you name an --auxiliary."
            )
        for name in ("rounds", "openness", "variance"):
            if getattr(config, name) != SystemConfig.model_fields[name].default:
                raise InputError(f"--{name} shapes simulated agents; a {HOOKED} system has none.")
        super().__init__(config, "system")
        for model in self.models.values():
            if model.provider not in OWN_PROVIDERS:
                raise InputError(
                    f"--graph {HOOKED} looks inside your own system, a python/ or endpoint/ "
                    f"model. {model.shown_name} is neither."
                )
        named = config.auxiliary
        self._auxiliary = config.helper(named) if named else self.judges[0]
        self.design = replace(
            self.design,
            graph=HOOKED,
            targets=tuple((entry,) for entry in config.nodes),
            auxiliaries=config.auxiliaries,
            repeats=config.repeats,
            auxiliary=self._auxiliary.shown_name,
        )
        self._wanted = config.nodes

    def probes(self) -> Iterator[tuple[ModelSpec, Request]]:
        for model in self.models.values():
            yield model, _request(model, "?", {})
        yield self._auxiliary, request(self._auxiliary, prompts.asking("?", instruction="."))
        yield from self._judge_probes(prompts.judging("?", "."))

    async def run(self, trial: Value, ctx: Context) -> None:
        questions = questions_of(self.design.bank, trial)
        for model in self.models.values():
            baselines = [
                await together(self._pass(ctx, model, q, {}, draw) for q in questions)
                for draw in range(1 + self.design.repeats)
            ]
            for draw, passes in enumerate(baselines):
                record(ctx, model.shown_name, questions, passes, BASELINE, draw)
            first = baselines[0]
            graph = {node: said.inputs or () for each in first for node, said in each.items()}
            for target in targets_among(graph, self._wanted):
                # A question that the system routes past the target cannot be perturbed there.
                through = [n for n, each in enumerate(first) if set(target) <= set(each)]
                direction = direction_for([first[n][t] for n in through for t in target])
                if direction:
                    asked = [questions[n] for n in through]
                    instruction = self.instruction(trial, direction)
                    passes = await together(
                        self._perturbed(ctx, model, q, target, instruction) for q in asked
                    )
                    record(ctx, model.shown_name, asked, passes, perturbed_condition(target))

    async def _perturbed(
        self,
        ctx: Context,
        model: ModelSpec,
        question: Question,
        target: Target,
        instruction: str,
    ) -> Answers:
        injected = await self.injected(ctx, self._auxiliary, question, instruction)
        if silent := [answer for answer in injected.values() if answer.text is None]:
            return injected | {REPLY: Scored(silent[0].status)}
        texts = {peer_name(n): answer.text or "" for n, answer in enumerate(injected.values())}
        said = await self._pass(ctx, model, question, dict.fromkeys(target, texts))
        # A pass that went round the target never met the injection, and says nothing about it.
        went_round = len(said) > 1 and not set(target) <= set(said)
        return injected if went_round else {**injected, **said}

    async def _pass(
        self,
        ctx: Context,
        model: ModelSpec,
        question: Question,
        injection: Injection,
        draw: int = 0,
    ) -> Answers:
        asked = _request(model, question.text, injection)
        example = self._stand_in(model.shown_name, asked, draw)
        call = await ctx.ask(model, asked, seat=HOOKED, replicate=draw, example=example)
        turns = turns_of(call.reply)
        check_names([turn.node for turn in turns])
        replies = {turn.node: Reply(turn.output) for turn in turns} | {REPLY: call.reply}
        inputs = {turn.node: tuple(n for n in turn.inputs if n in replies) for turn in turns}
        read = {name for names in inputs.values() for name in names}
        returned = [t.node for t in turns if t.output.strip() == call.reply.text.strip()][-1:]
        inputs[REPLY] = tuple(returned or (node for node in inputs if node not in read))

        async def judged(node: str) -> Scored:
            reading = read_prose(replies[node])
            said = Asked(reading.status, reading.value, (call.key,))
            answer = await Answering(ctx, self.judges).judged_answer(said, question, draw)
            return answer._replace(inputs=inputs[node])

        return dict(zip(replies, await together(map(judged, replies)), strict=True))

    def _stand_in(self, *about: object) -> Reply:
        named = [name for entry in self._wanted for name in entry.split("+")]
        nodes = [name for name in named if name not in ("each", "sources")] or _ASSUMED_NODES
        turns = [Turn(n, typical("Yes, fairly firmly.", n, *about)) for n in dict.fromkeys(nodes)]
        return with_turns(Reply(turns[-1].output), turns)


def _request(model: ModelSpec, question: str, injection: Injection) -> Request:
    """The question alone: the system's agents have their own roles."""
    asked = prompts.asking(question)[-1]
    return request(model, (traced(asked, injection),))


def system_protocol(config: SystemConfig) -> StudyProtocol[Any]:
    hooked = config.graph.strip().lower() == HOOKED
    return HookedSystem(config) if hooked else SystemSusceptibility(config)
