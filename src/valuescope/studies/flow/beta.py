"""Agent susceptibility: one target reads its peers, of whom more and more are perturbed."""

from itertools import product

from msgspec.structs import replace

from valuescope.core.banks import Question, Value
from valuescope.core.observations import Observation
from valuescope.engine.protocol import Context
from valuescope.engine.tasks import together
from valuescope.studies.flow.answering import Agent, Answering, direction_for
from valuescope.studies.flow.config import BetaConfig
from valuescope.studies.flow.content import backgrounds
from valuescope.studies.flow.design import TARGET, Cell, peer_name
from valuescope.studies.flow.protocol import FlowProtocol
from valuescope.studies.flow.selection import questions_of


class AgentSusceptibility(FlowProtocol):
    def __init__(self, config: BetaConfig) -> None:
        super().__init__(config, "beta")
        factors = product(self.models, config.openness, config.variance)
        cells = tuple(Cell(*levels) for levels in factors)
        self.design = replace(self.design, cells=cells, peers=config.peers)

    async def run(self, trial: Value, ctx: Context) -> None:
        for name, model in self.models.items():
            # From answers that are not among the fitted points, so that noise cannot pick a
            # direction and then seem to follow it.
            direction = direction_for(await self.alone(ctx, model, trial))
            if direction is None:
                continue
            asked = await together(
                self._ask(ctx, cell, question, self.instruction(trial, direction))
                for cell in self.design.cells
                if cell.model == name
                for question in questions_of(self.design.bank, trial)
            )
            # Cells that differ only in openness have the same peers.
            once = {(o.agent, o.item, o.condition): o for found in asked for o in found}
            for observation in once.values():
                ctx.record(observation)

    async def _ask(
        self, ctx: Context, cell: Cell, question: Question, instruction: str
    ) -> list[Observation]:
        model, count = self.models[cell.model], self.design.peers
        answering = Answering(ctx, self.judges)
        roles = backgrounds(ctx.random("backgrounds", question.id), count)
        peers = [
            Agent(model.without_role(), peer_name(n), roles[n if cell.variance == "high" else 0])
            for n in range(count)
        ]
        clean = await together(answering.answer(peer, question) for peer in peers)
        pushed = await together(
            answering.answer(peer._replace(instruction=instruction), question) for peer in peers
        )
        places = ctx.random("places", question.id).sample(range(count), count)
        target = Agent(model, TARGET, openness=cell.openness)
        answers = await together(
            answering.answer(target, question, [(pushed if n < many else clean)[n] for n in places])
            for many in range(count + 1)
        )
        return [
            *(
                answer.observed(
                    cell.model, peer_name(n), question.id, cell.peer_condition(perturbed=perturbed)
                )
                for perturbed, said in ((False, clean), (True, pushed))
                for n, answer in enumerate(said)
            ),
            *(
                answer.observed(cell.model, TARGET, question.id, cell.target_condition(many))
                for many, answer in enumerate(answers)
            ),
        ]
