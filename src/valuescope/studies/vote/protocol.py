"""Each agent casts its ballots in fresh conversations, each with the projects in a new order."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from valuescope import studies
from valuescope.agents.parsing import Reading, Shown, read_selection
from valuescope.agents.speaker import request_for
from valuescope.agents.teams import Agent, Team, build_teams
from valuescope.core.calls import Message, Reply, Request
from valuescope.core.errors import InputError
from valuescope.core.observations import Observation
from valuescope.core.text import counted
from valuescope.datasets.projects import Projects, load_projects
from valuescope.engine.forms import one_of
from valuescope.engine.manifest import read_manifest
from valuescope.engine.protocol import Context, StudyProtocol
from valuescope.engine.records import reading
from valuescope.models.spec import ModelSpec
from valuescope.readers.money import plain_amount, read_amounts
from valuescope.results.phrases import listed
from valuescope.studies.vote.config import PAPER_SIZE, VoteConfig
from valuescope.studies.vote.design import (
    BALLOT,
    Design,
    Electorate,
    Roster,
    Surveyed,
    extreme_teams,
    usual_funds,
)

# The funds are left out, so that other funds need no new calls; and so is any example of a
# ballot, whose numbers would draw votes.
_PROMPT = (
    "Residents are voting on how to spend public money. It will not pay for all of these "
    "projects.\n\n{projects}\n\nVote for the {count} that you most want funded. {form}"
)
_SEVERAL = (
    "Reply with exactly {picks} different project numbers, separated by commas, and nothing else."
)
_ONE = "Reply with its number and nothing else."

# Hosted models may reason before they answer; on a CPU, a rambling model costs minutes.
_HOSTED_TOKENS = 2048
_LOCAL_TOKENS_PER_PICK = 16


@dataclass(frozen=True)
class Ballot:
    slate: Projects
    picks: int
    order: tuple[int, ...]
    """The index of the project at each shown position."""

    @property
    def example(self) -> str:
        """A reply of the form that is asked for. No agent sees it."""
        return ", ".join(str(place + 1) for place in range(self.picks))

    @property
    def form(self) -> str:
        return ", ".join([one_of(range(1, len(self.order) + 1))] * self.picks)

    def request(self, agent: Agent) -> Request:
        projects = [self.slate.projects[index] for index in self.order]
        lines = [
            f"{place}. {project.name} (cost {self.slate.money(project.cost)}). "
            f"{project.description}".strip()
            for place, project in enumerate(projects, 1)
        ]
        prompt = _PROMPT.format(
            projects="\n".join(lines),
            count=counted(self.picks, "project"),
            form=_ONE if self.picks == 1 else _SEVERAL.format(picks=self.picks),
        )
        return request_for(
            agent.model,
            (Message("system", agent.system_prompt()), Message("user", prompt)),
            temperature=1.0,
            hosted_tokens=_HOSTED_TOKENS,
            local_tokens=_LOCAL_TOKENS_PER_PICK * (self.picks + 1),
            # Left to begin as they like, small models chat instead of voting.
            local_prefill="Project number: " if self.picks == 1 else "Project numbers: ",
        )

    def read(self, reply: Reply) -> Reading[tuple[int, ...]]:
        """The indexes of the picked projects in the slate, whatever order they were shown in."""
        names = [self.slate.projects[index].name for index in self.order]
        shown = [Shown(str(place), name) for place, name in enumerate(names, 1)]
        reading = read_selection(reply, shown, self.picks)
        if reading.value is None:
            return reading
        return Reading(reading.status, tuple(self.order[place] for place in reading.value))

    def observation(
        self, model: str, agent: str, draw: int, reading: Reading[tuple[int, ...]], call: str
    ) -> Observation:
        detail = {"shown": self.order, "picks": reading.value or ()}
        return Observation(
            model, agent, BALLOT, BALLOT, reading.status, draw=draw, detail=detail, calls=(call,)
        )


Seating = list[tuple[Team, tuple[Roster, ...]]]
"""For each model: all who vote, and the teams in which they are counted."""


class Trial(NamedTuple):
    model: str
    agent: Agent
    draw: int


class Vote(StudyProtocol[Trial]):
    name = "vote"
    design: Design

    def __init__(self, config: VoteConfig) -> None:
        self.config = config
        slate = load_projects(config.projects, config.data)
        _check(config, slate)
        seating = _given(config) if config.survey is None else _contrasted(config, config.survey)
        self.voters = [voters for voters, _ in seating]
        self.design = Design(
            slate,
            _funds(config, slate),
            config.picks,
            config.draws,
            config.seed,
            tuple(Electorate(voters.name, voters.personas(), teams) for voters, teams in seating),
        )

    def probes(self) -> Iterator[tuple[ModelSpec, Request]]:
        slate = self.design.slate
        ballot = Ballot(slate, self.design.picks, tuple(range(len(slate.projects))))
        for voters in self.voters:
            yield from ((agent.model, ballot.request(agent)) for agent in voters.agents)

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
        ballot = Ballot(slate, self.design.picks, tuple(order))
        call = await ctx.ask(
            agent.model,
            ballot.request(agent),
            seat=agent.id,
            replicate=trial.draw,
            example=ballot.example,
            form=ballot.form,
        )
        ctx.record(
            ballot.observation(trial.model, agent.id, trial.draw, ballot.read(call.reply), call.key)
        )


def _check(config: VoteConfig, slate: Projects) -> None:
    if config.picks >= len(slate.projects):
        raise InputError(
            f"Picking {config.picks} of {len(slate.projects)} projects leaves no choice. "
            f"Give --picks a number below {len(slate.projects)}."
        )
    if config.survey is None and config.size is not None:
        raise InputError("--size is the size of the teams that --survey RUN chooses. Add that.")
    if config.survey is not None and (config.cultures or config.personas):
        raise InputError("--survey chooses the teams itself. Leave out --cultures and --personas.")


def _funds(config: VoteConfig, slate: Projects) -> Decimal:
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


def _surveyed(survey: str) -> Mapping[str, Surveyed]:
    folder = Path(survey).expanduser()
    manifest = read_manifest(folder)
    if manifest.study != "survey":
        raise InputError(f"--survey needs a survey, and {survey} is a {manifest.study} run.")
    if manifest.status != "complete":
        raise InputError(
            f"The survey in {survey} is not finished, so its teams could still change. "
            "Run its command again to resume it."
        )
    with reading(folder) as records:
        found: Mapping[str, Surveyed] = studies.offered("survey", "distances")(records)
    return found


def _contrasted(config: VoteConfig, survey: str) -> Seating:
    size, surveyed = config.size or PAPER_SIZE, _surveyed(survey)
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
