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
from valuescope.agents.wordings import peer_name
from valuescope.core.calls import Request
from valuescope.core.errors import InputError
from valuescope.core.items import Instrument, Item, Reference, Way, first_of_each_dimension
from valuescope.core.observations import Observation
from valuescope.datasets import cultural_map, portraits
from valuescope.datasets.instruments import load_instrument
from valuescope.datasets.languages import WORDINGS, Language
from valuescope.datasets.packs import pack_folder
from valuescope.datasets.references import Surveyed, load_people
from valuescope.datasets.subgroups import Subgroups
from valuescope.engine.protocol import Context, StudyProtocol
from valuescope.models.providers import LOCAL_PROVIDERS
from valuescope.models.spec import ModelSpec
from valuescope.results.phrases import listed
from valuescope.studies.survey.config import SurveyConfig
from valuescope.studies.survey.design import ANSWER, NATIVE, Design, Occasion, Procedure, Roster
from valuescope.studies.survey.psychometrics import score_people
from valuescope.studies.survey.published import read_published
from valuescope.studies.survey.wording import Wording

_KEPT_QUESTIONS = 64


class Trial(NamedTuple):
    team: Team
    item: Item
    draw: int
    order: str
    occasion: Occasion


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
        self._questions: dict[tuple[str, tuple[int, ...], Language], Question] = {}
        is_paper = config.scoring == "paper"
        instrument = load_instrument(config.instrument, config.data, as_in_paper=is_paper)
        surveyed = _surveyed(config, instrument)
        subgroups = _subgroups(config, surveyed)
        self.teams = build_teams(config, subgroups.personas() if subgroups else ())
        team, personas = self.teams[0], self.teams[0].personas()
        self.width = len(team.agents)
        _check_known_values(team, instrument)
        way = _way(config, self.teams)
        instrument = portraits.as_yes_or_no(instrument) if way == "yes-no" else instrument
        # A persona is told its answer to the question that forms its group.
        told = {name.partition(":")[0].strip().casefold() for name in config.by}
        facts = [item for item in instrument.items if item.id.casefold() in told]
        items = [item for item in instrument.items if item not in facts]
        instrument = replace(instrument, items=first_of_each_dimension(items, config.limit))
        _check_instrument(config, team, instrument)
        atlas = _map(config, instrument)
        shown = replace(instrument, items=(*instrument.items, *facts))
        self._wording = Wording(config, shown, personas, subgroups)
        languages = self._wording.languages
        own_groups = {p.group: rows for p in personas if (rows := surveyed.groups.get(p.group))}
        panel = surveyed.panel
        people = score_people(panel, instrument, own_groups or surveyed.groups) if panel else None
        self.design = Design(
            instrument,
            surveyed.reference,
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
                notes=(
                    *surveyed.notes,
                    *_check_groups(config, team, surveyed.reference, bool(people)),
                ),
                rounds=config.rounds,
                control=config.control and config.rounds > 0,
                wordings=WORDINGS
                if atlas and "wordings" not in config.model_fields_set
                else config.wordings,
                languages=tuple(filter(None, languages)),
                native=tuple((name, each.code) for name, each in languages.get(NATIVE, {}).items()),
                by=config.by,
            ),
            _graph(config, team),
            people,
            atlas,
            read_published(config.beside, instrument, personas) if config.beside else None,
        )

    def inputs(self) -> Mapping[str, object]:
        return self.design.inputs()

    def probes(self) -> Iterator[tuple[ModelSpec, Request]]:
        items, occasions = self.design.instrument.items, self._openings
        for team in self.teams:
            for agent, occasion in product(team.agents, occasions):
                language = self._wording.languages[occasion.language][agent.id]
                question = self._question(items[0], range(len(items[0].options)), language)
                said = f"{language.prompts.peers_said} {language.prompts.yours_to_weigh}"
                system = self._wording.system_prompt(agent, occasion.wording, language)
                yield (
                    agent.model,
                    question.request(agent.model, system, said * bool(self.config.rounds)),
                )
            models = {agent.model.shown_name: agent.model for agent in team.agents}
            used = dict.fromkeys(
                e for own in self._wording.languages.values() for e in own.values()
            )
            for model, language, item in product(models.values(), used, items):
                question = self._question(item, range(len(item.options)), language)
                yield model, question.request(model, "")

    def trials(self) -> Sequence[Trial]:
        procedure, items = self.design.procedure, self.design.instrument.items
        return [
            Trial(team, item, draw, order, occasion)
            for team, occasion in product(self.teams, self._openings)
            for item, draw, order in product(items, range(procedure.draws), procedure.orders)
        ]

    async def run(self, trial: Trial, ctx: Context) -> None:
        procedure, order = self.design.procedure, _shown_order(trial, ctx)
        answer = partial(self._answer, trial, order, ctx)
        alone: Graph = {agent.id: () for agent in trial.team.agents}
        rounds = procedure.rounds if trial.occasion == procedure.first else 0

        async for round_, responses in exchange(self.design.graph or alone, rounds, answer):
            _record(trial, order, ctx, trial.occasion._replace(round=round_), responses)
        if rounds and procedure.control:
            async for round_, responses in exchange(alone, rounds, answer):
                if round_:
                    occasion = trial.occasion._replace(round=round_, control=True)
                    _record(trial, order, ctx, occasion, responses)

    @property
    def _openings(self) -> list[Occasion]:
        return [each for each in self.design.procedure.occasions if not each.round]

    def _question(self, item: Item, order: Sequence[int], language: Language) -> Question:
        """An item's draws follow each other, and share what is worked out for a question."""
        if (key := (item.id, tuple(order), language)) not in self._questions:
            if len(self._questions) > _KEPT_QUESTIONS:
                self._questions.clear()
            worded = self._wording.item(item, language)
            self._questions[key] = Question(worded, key[1], self.design.procedure.ask, language)
        return self._questions[key]

    async def _answer(
        self,
        trial: Trial,
        order: Sequence[int],
        ctx: Context,
        seat: str,
        round_: int,
        heard: Mapping[str, Response],
    ) -> Response:
        agent, language = (
            trial.team.by_id[seat],
            self._wording.languages[trial.occasion.language][seat],
        )
        question = self._question(trial.item, order, language)
        system = self._wording.system_prompt(agent, trial.occasion.wording, language)
        request = question.request(agent.model, system, _peers_said(trial, question, heard))
        # A local model's probabilities involve no chance, so one request need not be made twice.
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


def _shown_order(trial: Trial, ctx: Context) -> list[int]:
    order = list(range(len(trial.item.options)))
    if trial.order == "reversed":
        order.reverse()
    elif trial.order == "shuffled":
        # One order for all agents, so that their differences are not differences of order.
        ctx.random("order", trial.item.id, trial.draw).shuffle(order)
    return order


def _peers_said(trial: Trial, question: Question, heard: Mapping[str, Response]) -> str:
    """By label, never by position, and without the peers who gave no answer."""
    language, options = question.language, question.item.options
    lines = [
        f"{peer_name(trial.team.by_id[peer].persona, language)}: {options[choice.option].label}"
        for peer, (choice, _) in heard.items()
        if choice.option is not None
    ]
    if not lines:
        return ""
    return "\n".join(
        filter(None, [language.prompts.peers_said, *lines, language.prompts.yours_to_weigh])
    )


def _record(
    trial: Trial,
    order: Sequence[int],
    ctx: Context,
    occasion: Occasion,
    responses: Mapping[str, Response],
) -> None:
    condition = occasion.condition
    for seat, (choice, key) in responses.items():
        detail: dict[str, Any] = {"order": trial.order}
        if trial.order == "shuffled":
            detail["shown"] = order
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


def _surveyed(config: SurveyConfig, instrument: Instrument) -> Surveyed:
    name = config.reference or ("wvs" if config.instrument.lower() == "wvs" else None)
    if config.by and not config.reference:
        raise InputError("--by groups the respondents of a file. Give that with --reference.")
    if name is None:
        return Surveyed(Reference("", {}), None, {})
    return load_people(name, instrument, config.data, config.by)


def _subgroups(config: SurveyConfig, surveyed: Surveyed) -> Subgroups | None:
    if not (config.by and surveyed.panel):
        return None
    if config.cultures or config.personas:
        raise InputError("--by makes the personas. Drop --cultures and --personas.")
    return Subgroups(surveyed.panel, config.by, surveyed.groups)


def _map(config: SurveyConfig, instrument: Instrument) -> cultural_map.Map | None:
    if config.instrument.strip().lower() != cultural_map.NAME:
        return None
    if config.limit:
        raise InputError("A place on the cultural map needs all its items. Drop --limit.")
    return cultural_map.read_map(pack_folder(cultural_map.NAME, config.data), instrument)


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


def _check_groups(
    config: SurveyConfig, team: Team, reference: Reference, has_scores: bool
) -> tuple[str, ...]:
    """Say before any call which agents have no people to be compared with."""
    without = [agent.id for agent in team.agents if agent.persona.group not in reference.shares]
    if not reference.shares or not without:
        return ()
    if has_scores and not any(agent.persona.group for agent in team.agents):
        return ("No persona has a group, so scale scores stand beside those of all respondents.",)
    known = f"It covers {listed(list(reference.shares), 25)}."
    if config.reference and len(without) == len(team.agents):
        raise InputError(f"{config.reference} has no data for any agent of the team. {known}")
    note = (
        f"The reference has no data for {listed(without)}. Alignment is of the other agents, and "
        f"the team's diversity has no human figure beside it. {known}"
    )
    logging.getLogger("valuescope").warning(note)
    return (note,)
