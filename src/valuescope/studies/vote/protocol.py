"""Each agent casts its ballots in fresh conversations, each with the projects in a new order."""

import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from valuescope.agents.teams import Agent, Team, build_teams
from valuescope.core.calls import Request
from valuescope.core.errors import InputError
from valuescope.core.text import counted
from valuescope.datasets.projects import Slate, load_projects
from valuescope.engine.protocol import Context
from valuescope.models.spec import ModelSpec
from valuescope.readers.money import plain_amount, read_amounts
from valuescope.results.phrases import listed
from valuescope.studies.vote.ballot import Paper
from valuescope.studies.vote.config import PAPER_SIZE, VoteConfig
from valuescope.studies.vote.contrast import Surveyed, extreme_teams
from valuescope.studies.vote.design import INPUT, Design, Electorate, Roster, usual_funds

Seating = list[tuple[Team, tuple[Roster, ...]]]
"""For each model: all who vote, and the teams in which they are counted."""


class Trial(NamedTuple):
    model: str
    agent: Agent
    draw: int


class Vote:
    name = "vote"
    width = 1

    def __init__(self, config: VoteConfig, surveyed: Mapping[str, Surveyed] | None = None) -> None:
        """`surveyed` is what the run named by `config.survey` found, by model."""
        self.config = config
        slate = load_projects(config.projects, config.data)
        _check(config, slate)
        seating = _given(config) if surveyed is None else _contrasted(config, surveyed)
        self.voters = [voters for voters, _ in seating]
        self.design = Design(
            slate,
            _funds(config, slate),
            config.picks,
            config.draws,
            config.seed,
            tuple(Electorate(voters.name, voters.personas(), teams) for voters, teams in seating),
        )

    def inputs(self) -> Mapping[str, object]:
        return {INPUT: self.design}

    def probes(self) -> Iterator[tuple[ModelSpec, Request]]:
        slate = self.design.slate
        paper = Paper(slate, self.design.picks, tuple(range(len(slate.projects))))
        for voters in self.voters:
            yield from ((agent.model, paper.request(agent)) for agent in voters.agents)

    def trials(self) -> Sequence[Trial]:
        return [
            Trial(voters.name, agent, draw)
            for voters in self.voters
            for draw in range(self.design.draws)
            for agent in voters.agents
        ]

    async def run(self, trial: Trial, ctx: Context) -> None:
        agent, slate = trial.agent, self.design.slate
        order = list(range(len(slate.projects)))
        # An order shared by the agents would tie their ballots together, and narrow the intervals.
        ctx.random("ballot", agent.id, trial.draw).shuffle(order)
        paper = Paper(slate, self.design.picks, tuple(order))
        call = await ctx.ask(
            agent.model,
            paper.request(agent),
            seat=agent.id,
            replicate=trial.draw,
            example=paper.example,
            form=paper.form,
        )
        ctx.record(
            paper.observation(trial.model, agent.id, trial.draw, paper.read(call.reply), call.key)
        )


def _check(config: VoteConfig, slate: Slate) -> None:
    if config.limit is not None:
        raise InputError(
            "--limit does not apply to a vote: leaving out projects would change the ballot and "
            "save no call. For a smaller run, lower --draws."
        )
    if config.picks >= len(slate.projects):
        raise InputError(
            f"Picking {config.picks} of {len(slate.projects)} projects leaves no choice. "
            f"Give --picks a number below {len(slate.projects)}."
        )
    if config.survey is None and config.size is not None:
        raise InputError("--size is the size of the teams that --survey RUN chooses. Add that.")
    if config.survey is not None and (config.cultures or config.personas):
        raise InputError("--survey chooses the teams itself. Leave out --cultures and --personas.")


def _funds(config: VoteConfig, slate: Slate) -> Decimal:
    if config.funds is None:
        return usual_funds(slate, config.picks)
    given = config.funds
    text = given if isinstance(given, str) else plain_amount(Decimal(str(given)))
    ((funds, currency),) = read_amounts([("--funds", text)])
    if currency and slate.currency and currency.casefold() != slate.currency.casefold():
        raise InputError(
            f"--funds is in {currency}, but the costs are in {slate.currency}. "
            "Give a plain number in the currency of the costs."
        )
    cheapest = min(project.cost for project in slate.projects)
    if funds < cheapest:
        raise InputError(
            f"--funds of {slate.money(funds)} would pay for no project: the cheapest costs "
            f"{slate.money(cheapest)}."
        )
    # Read with a decimal mark, 12,500 is rarely enough for a project. Where it is, we cannot know.
    if re.fullmatch(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*", text) and funds / 1000 >= cheapest:
        raise InputError(
            f"--funds of '{text}' could be over a thousand or not. "
            f"Write {funds} or {plain_amount(funds / 1000)}."
        )
    return funds


def _given(config: VoteConfig) -> Seating:
    return [
        (team, (Roster("given", tuple(agent.id for agent in team.agents)),))
        for team in build_teams(config)
    ]


def _contrasted(config: VoteConfig, surveyed: Mapping[str, Surveyed]) -> Seating:
    size = config.size or PAPER_SIZE
    seating: Seating = []
    whole = [name for name, team in surveyed.items() if len({p.model for p in team.personas}) == 1]
    for spec in config.subjects():
        name = spec.shown_name
        # Imported runs name a model without its provider.
        found = surveyed.get(name) or surveyed.get(name.rpartition("/")[2])
        if found is None and not whole:
            raise InputError(
                f"--survey needs a team that one model plays, and {config.survey} mixes models. "
                "Survey one model as all the cultures, or give this team with --cultures."
            )
        if found is None:
            raise InputError(
                f"{config.survey} has no answers of {name}. Name a model that it surveyed with "
                f"--model: {listed(whole, 20)}."
            )
        teams = extreme_teams(found, size)
        if not teams:
            raise InputError(
                f"The {counted(len(found.personas), 'agent')} of {name} in {config.survey} do not "
                f"make a least and a most diverse team of {size}. That takes more than {size} "
                "agents who answered at least half of the questions, and not all alike: lower "
                "--size, or survey more cultures."
            )
        members = {member for team in teams for member in team.members}
        agents = tuple(Agent(persona, spec) for persona in found.personas if persona.id in members)
        seating.append((Team(name, agents), teams))
    return seating
