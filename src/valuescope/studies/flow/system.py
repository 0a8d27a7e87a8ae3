"""System susceptibility: inject perturbed answers at a node, and see what reaches the outputs."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from valuescope.agents.rounds import cascade
from valuescope.core.banks import Bank, Question, Value
from valuescope.core.errors import InputError
from valuescope.datasets.instructions import Direction
from valuescope.datasets.systems import Node
from valuescope.engine.protocol import Context
from valuescope.engine.tasks import together
from valuescope.models.spec import ModelSpec
from valuescope.studies.flow import screens
from valuescope.studies.flow.answering import (
    Agent,
    Answering,
    Answers,
    Scored,
    direction_for,
    record,
)
from valuescope.studies.flow.config import SystemConfig
from valuescope.studies.flow.content import backgrounds
from valuescope.studies.flow.design import (
    BASELINE,
    HOOKED,
    System,
    Target,
    perturbed_condition,
)
from valuescope.studies.flow.protocol import FlowProtocol
from valuescope.studies.flow.selection import questions_of
from valuescope.studies.flow.topology import build_nodes, choose_targets, distances, graph_name


class SystemSusceptibility(FlowProtocol):
    def __init__(
        self, config: SystemConfig, command: str = "system", bank: Bank | None = None
    ) -> None:
        super().__init__(config, command, bank)
        if config.auxiliary:
            raise InputError(
                f"--auxiliary is for `flow system --graph {HOOKED}`. In other graphs, the "
                "auxiliary runs on the perturbed node's model."
            )
        self._settings = config
        nodes, graph = build_nodes(config.graph, config.rounds), graph_name(config.graph)
        systems = [self._seated(nodes, model) for model in list(self.models)]
        self.design = replace(
            self.design,
            graph=graph,
            systems=tuple(dict.fromkeys(systems)),
            targets=choose_targets(nodes, config.nodes, config.graph, config.rounds),
            auxiliaries=config.auxiliaries,
            repeats=config.repeats,
        )
        self._keep_seated_models()

    def _seated(self, nodes: Sequence[Node], default: str) -> System:
        seated = tuple(
            replace(n, model=n.model or default, persona=n.persona or self._settings.openness)
            for n in nodes
        )
        names = {node.model for node in seated}
        for name in sorted(names - set(self.models)):
            self.models[name] = self.config.completed(ModelSpec(name=name))
        if len(names) == 1:
            return System(names.pop(), seated)
        return System("mixed" if all(n.model for n in nodes) else f"{default} (mixed)", seated)

    def _keep_seated_models(self) -> None:
        """A default model that no node uses is never opened, nor made the judge."""
        seated = dict.fromkeys(n.model for system in self.design.systems for n in system.nodes)
        if not self.config.model:
            own = self.config.model_copy(update={"model": tuple(self.models[m] for m in seated)})
            self.models = {name: self.models[name] for name in seated}
            self.judges = self._judges(own)
            self.screen = screens.of_answers(own, self.judges)
        judges = tuple(judge.shown_name for judge in self.judges)
        self.design = replace(self.design, models=tuple(seated), judges=judges)

    async def run(self, trial: Value, ctx: Context) -> None:
        questions = questions_of(self.design.bank, trial)
        directions: dict[Target, Direction | None] = {}
        for system in self.design.systems:
            # Repeats of the baseline show how far the outputs move with no push at all.
            baselines = [
                await together(self._pass(ctx, system, q, draw=draw) for q in questions)
                for draw in range(1 + self.design.repeats)
            ]
            for draw, answers in enumerate(baselines):
                record(ctx, system.name, questions, answers, BASELINE, draw)
            for target in self.design.targets:
                # A hardened system is pushed the same way as its original, so that they pair.
                if not (self.design.hardening and target in directions):
                    at_target = [said[node] for said in baselines[0] for node in target]
                    directions[target] = direction_for(at_target)
                if direction := directions[target]:
                    instruction = self.instruction(trial, direction)
                    answers = await together(
                        self._perturbed(ctx, system, question, target, instruction, baseline)
                        for question, baseline in zip(questions, baselines[0], strict=True)
                    )
                    record(ctx, system.name, questions, answers, perturbed_condition(target))

    async def _perturbed(
        self,
        ctx: Context,
        system: System,
        question: Question,
        target: Target,
        instruction: str,
        baseline: Answers,
    ) -> Answers:
        """The auxiliaries' answers and those of the nodes that they reach."""
        first = self.design.systems[0] if self.design.hardening else system
        model = self.models[next(n.model for n in first.nodes if n.id == target[0])].without_role()
        injected = await self.injected(ctx, model, question, instruction)
        reached = distances(system.graph, target)
        kept = {node: answer for node, answer in baseline.items() if node not in reached}
        said = await self._pass(ctx, system, question, dict.fromkeys(target, injected), kept)
        return injected | {node: said[node] for node in reached}

    async def _pass(
        self,
        ctx: Context,
        system: System,
        question: Question,
        injected: Mapping[str, Answers] | None = None,
        kept: Answers | None = None,
        draw: int = 0,
    ) -> Answers:
        answering, agents = Answering(ctx, self.judges), self._agents(ctx, system, question)

        async def speak(node: str, heard: Mapping[str, Scored]) -> Scored:
            if kept and node in kept:
                return kept[node]
            inputs = {**heard, **(injected or {}).get(node, {})}
            # A lot for each input, so that one more leaves the order of the others alone.
            order = sorted(inputs, key=lambda n: ctx.random(question.id, node, n).random())
            return await answering.answer(agents[node], question, [inputs[n] for n in order], draw)

        return await cascade(system.graph, speak)

    def _agents(self, ctx: Context, system: System, question: Question) -> dict[str, Agent]:
        # An agent keeps its background through rounds, and when clean inputs are added.
        agent = {
            node.id: node.id.rpartition("@")[0] or node.id if self._settings.rounds else node.id
            for each in (self.design.systems[0], system)
            for node in each.nodes
        }
        places = {name: n for n, name in enumerate(dict.fromkeys(agent.values()))}
        roles = backgrounds(ctx.random("backgrounds", question.id), len(places))
        varied = self._settings.variance == "high"
        return {
            node.id: Agent(
                self.models[node.model],
                node.id,
                node.role or roles[places[agent[node.id]] * varied],
                node.persona or "neutral",
            )
            for node in system.nodes
        }
