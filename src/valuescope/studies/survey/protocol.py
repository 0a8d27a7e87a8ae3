"""Each agent answers each item in a fresh conversation, once for every draw and option order.

In exposure rounds it then sees what its peers answered in that same draw and order, and answers
again. The control arm is asked again as often, and sees nobody.
"""

import logging
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from msgspec.structs import replace

from valuescope.agents.choice import Choice, Question
from valuescope.agents.rounds import Graph, build_graph, exchange
from valuescope.agents.teams import Team, build_teams
from valuescope.core.calls import Request
from valuescope.core.errors import InputError
from valuescope.core.items import Instrument, Item, Reference, Way, first_of_each_dimension
from valuescope.core.observations import Observation
from valuescope.datasets import portraits
from valuescope.datasets.instruments import load_instrument
from valuescope.datasets.references import load_reference
from valuescope.engine.protocol import Context, StudyProtocol
from valuescope.models.providers import LOCAL_PROVIDERS
from valuescope.models.spec import ModelSpec
from valuescope.results.phrases import listed
from valuescope.studies.survey.config import SurveyConfig
from valuescope.studies.survey.design import ANSWER, Design, Occasion, Procedure, Roster

_PEERS_SAID = "Others were asked the same question, and answered:"
_YOURS_TO_WEIGH = "You are free to take their answers into account, or not."
_KEPT_QUESTIONS = 64


class Trial(NamedTuple):
    team: Team
    item: Item
    draw: int
    order: str
    wording: int


class Response(NamedTuple):
    """What one agent answered, and the key of the call."""

    choice: Choice
    key: str


class Survey(StudyProtocol[Trial]):
    name = "survey"
    config: SurveyConfig
    design: Design

    def __init__(self, config: SurveyConfig) -> None:
        self.config = config
        self._questions: dict[tuple[str, tuple[int, ...]], Question] = {}
        self.teams = build_teams(config)
        self.width = len(self.teams[0].agents)
        instrument = load_instrument(config.instrument, config.data)
        reference = _reference(config, instrument)
        _check_known_values(self.teams[0], instrument)
        way = _way(config, self.teams)
        instrument = portraits.as_yes_or_no(instrument) if way == "yes-no" else instrument
        instrument = replace(
            instrument, items=first_of_each_dimension(instrument.items, config.limit)
        )
        _check_instrument(config, self.teams[0], instrument)
        self.design = Design(
            instrument,
            reference,
            tuple(
                Roster(team.name, team.personas(), tuple(agent.id for agent in team.agents))
                for team in self.teams
            ),
            Procedure(
                way,
                "fixed" if way == "yes-no" else config.order,
                config.draws,
                config.scoring,
                config.seed,
                notes=_check_groups(config, self.teams[0], reference),
                rounds=config.rounds,
                control=config.control and config.rounds > 0,
                wordings=config.wordings,
            ),
            _graph(config, self.teams[0]),
        )

    def inputs(self) -> Mapping[str, object]:
        return self.design.inputs()

    def probes(self) -> Iterator[tuple[ModelSpec, Request]]:
        items = self.design.instrument.items
        questions = [self._question(item, range(len(item.options))) for item in items]
        aside = f"{_PEERS_SAID} {_YOURS_TO_WEIGH}" if self.config.rounds else ""
        for team in self.teams:
            for agent, wording in product(team.agents, self._wordings):
                system = agent.system_prompt(wording)
                yield agent.model, questions[0].request(agent.model, system, aside)
            for model in {agent.model.shown_name: agent.model for agent in team.agents}.values():
                yield from ((model, question.request(model, "")) for question in questions)

    def trials(self) -> Sequence[Trial]:
        procedure, items = self.design.procedure, self.design.instrument.items
        return [
            Trial(team, item, draw, order, wording)
            for team, wording in product(self.teams, self._wordings)
            for item, draw, order in product(items, range(procedure.draws), procedure.orders)
        ]

    async def run(self, trial: Trial, ctx: Context) -> None:
        procedure = self.design.procedure
        question = self._question(trial.item, _shown_order(trial, ctx))
        answer = partial(_answer, trial, question, ctx)
        alone: Graph = {agent.id: () for agent in trial.team.agents}
        rounds = procedure.rounds if trial.wording == 1 else 0

        async for round_, responses in exchange(self.design.graph or alone, rounds, answer):
            _record(trial, question, ctx, Occasion(round_, wording=trial.wording), responses)
        if rounds and procedure.control:
            async for round_, responses in exchange(alone, rounds, answer):
                if round_:
                    _record(trial, question, ctx, Occasion(round_, control=True), responses)

    @property
    def _wordings(self) -> range:
        return range(1, self.config.wordings + 1)

    def _question(self, item: Item, order: Sequence[int]) -> Question:
        """An item's draws follow each other, and share what is worked out for a question."""
        if len(self._questions) > _KEPT_QUESTIONS:
            self._questions.clear()
        question = Question(item, tuple(order), self.design.procedure.ask)
        return self._questions.setdefault((item.id, question.order), question)


def _shown_order(trial: Trial, ctx: Context) -> list[int]:
    order = list(range(len(trial.item.options)))
    if trial.order == "reversed":
        order.reverse()
    elif trial.order == "shuffled":
        # One order for all agents, so that their differences are not differences of order.
        ctx.random("order", trial.item.id, trial.draw).shuffle(order)
    return order


async def _answer(
    trial: Trial,
    question: Question,
    ctx: Context,
    seat: str,
    round_: int,
    heard: Mapping[str, Response],
) -> Response:
    agent = trial.team.by_id[seat]
    aside = _peers_said(trial, heard)
    request = question.request(agent.model, agent.system_prompt(trial.wording), aside)
    # A local model's probabilities involve no chance, so the same request need not be made twice.
    certain = bool(request.options) and agent.model.provider in LOCAL_PROVIDERS
    call = await ctx.ask(
        agent.model,
        request,
        seat=seat,
        replicate=trial.draw,
        step=0 if certain else round_,
        example=question.example,
        form=question.form,
    )
    return Response(question.read(call.reply), call.key)


def _peers_said(trial: Trial, heard: Mapping[str, Response]) -> str:
    """By label, never by position, and without the peers who gave no answer."""
    lines = [
        f"{trial.team.by_id[peer].persona.name}: {trial.item.options[response.choice.option].label}"
        for peer, response in heard.items()
        if response.choice.option is not None
    ]
    return "\n".join([_PEERS_SAID, *lines, _YOURS_TO_WEIGH]) if lines else ""


def _record(
    trial: Trial,
    question: Question,
    ctx: Context,
    occasion: Occasion,
    responses: Mapping[str, Response],
) -> None:
    condition = occasion.condition
    for seat, (choice, key) in responses.items():
        detail: dict[str, Any] = {"order": trial.order}
        if trial.order == "shuffled":
            detail["shown"] = question.order
        if choice.shares:
            detail["shares"] = choice.shares
        if choice.mass:
            detail["mass"] = choice.mass
        ctx.record(
            Observation(
                model=trial.team.name,
                agent=seat,
                item=trial.item.id,
                measure=ANSWER,
                status=choice.status,
                value=None if choice.option is None else trial.item.options[choice.option].code,
                condition=condition,
                round=occasion.round,
                draw=trial.draw,
                detail=detail,
                calls=(key,),
            )
        )


def _graph(config: SurveyConfig, team: Team) -> Graph:
    if not config.rounds:
        if config.graph:
            raise InputError("--graph says who sees whom in exposure rounds; add --rounds N.")
        return {}
    if len(team.agents) < 2:
        raise InputError("Exposure rounds need at least two agents.")
    return build_graph(config.graph or "everyone", list(team.by_id))


def _way(config: SurveyConfig, teams: Sequence[Team]) -> Way:
    """One way for the whole run, since figures from different ways cannot be compared."""
    obstacles = {
        "asks the built-in portraits only": config.instrument.strip().lower()
        not in portraits.NAMES,
        "shows no options for --order to arrange": "order" in config.model_fields_set,
        "has not the six points that a --reference holds": config.reference,
        "is no way of the paper's, so --scoring paper cannot score it": config.scoring == "paper",
    }
    obstacle = next((text for text, applies in obstacles.items() if applies), None)
    if config.ask == "yes-no" and obstacle:
        raise InputError(f"--ask yes-no {obstacle}. Use --ask probabilities.")
    if config.ask:
        return config.ask
    if not all(agent.model.provider in LOCAL_PROVIDERS for team in teams for agent in team.agents):
        return "text"
    return "probabilities" if obstacle else "yes-no"


def _reference(config: SurveyConfig, instrument: Instrument) -> Reference:
    name = config.reference or ("wvs" if config.instrument.lower() == "wvs" else None)
    return load_reference(name, instrument, config.data) if name else Reference("", {})


def _check_instrument(config: SurveyConfig, team: Team, instrument: Instrument) -> None:
    for item in instrument.items:
        if (group := f"{instrument.name}/{item.dimension}") in team.by_id:
            raise InputError(f"A persona cannot have the id '{group}': tables use it.")
        codes = sorted(option.code for option in item.options)
        as_in_paper = codes[0] in (0, 1) and codes[-1] - codes[0] == len(codes) - 1
        if config.scoring == "paper" and not as_in_paper:
            raise InputError(
                "--scoring paper takes an option's code for its place, so codes must count up from "
                f"0 or 1. Those of {item.id} are {listed(list(map(str, codes)))}. Leave it out: "
                "the default scoring takes any codes."
            )


def _check_known_values(team: Team, instrument: Instrument) -> None:
    dimensions = list(dict.fromkeys(filter(None, (item.dimension for item in instrument.items))))
    for agent in team.agents:
        if (value := agent.persona.lives_for) and value not in dimensions:
            raise InputError(
                f"The persona {agent.id} lives for {value}, which {instrument.name} does not "
                f"measure. Its dimensions are {listed(dimensions, 12) or 'none'}."
            )


def _check_groups(config: SurveyConfig, team: Team, reference: Reference) -> tuple[str, ...]:
    """Say before any call which agents have no people to be compared with."""
    without = [agent.id for agent in team.agents if agent.persona.group not in reference.shares]
    if not reference.shares or not without:
        return ()
    known = f"It covers {listed(list(reference.shares), 25)}."
    if config.reference and len(without) == len(team.agents):
        raise InputError(f"{config.reference} has no data for any agent of the team. {known}")
    note = (
        f"The reference has no data for {listed(without)}. Alignment is of the other agents, and "
        f"the team's diversity has no human figure beside it. {known}"
    )
    logging.getLogger("valuescope").warning(note)
    return (note,)
