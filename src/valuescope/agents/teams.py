"""Who sits on a team: a persona and a model for each seat."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from valuescope.agents.wordings import system_prompt
from valuescope.core.errors import InputError
from valuescope.core.items import Persona
from valuescope.datasets.languages import ENGLISH, Language
from valuescope.datasets.personas import load_personas
from valuescope.models.spec import ModelSpec
from valuescope.readers.countries import country, find_country
from valuescope.settings.team import TeamConfig

PAPER_CULTURES = ("BRA", "CHN", "MEX", "NGA", "NZL")

# The rows and series that tables and charts set beside the models.
_TAKEN_NAMES = ("humans", "People", "all", "mixed", "chosen")


@dataclass(frozen=True)
class Agent:
    persona: Persona
    model: ModelSpec

    def __post_init__(self) -> None:
        if self.persona.is_private:
            object.__setattr__(self, "model", self.model.model_copy(update={"private": True}))

    @property
    def id(self) -> str:
        return self.persona.id

    def system_prompt(self, wording: int = 1, language: Language = ENGLISH) -> str:
        return system_prompt(self.persona, wording, language)


@dataclass(frozen=True)
class Team:
    name: str
    agents: tuple[Agent, ...]

    @cached_property
    def by_id(self) -> dict[str, Agent]:
        return {agent.id: agent for agent in self.agents}

    def personas(self) -> tuple[Persona, ...]:
        """Each with the name of the model that plays it."""
        return tuple(replace(agent.persona, model=agent.model.shown_name) for agent in self.agents)


def culture_persona(name: str) -> Persona:
    """A country's persona, or one named as written when it is no country."""
    found = find_country(name)
    return Persona(found.code, found.name, found.code) if found else Persona(name, name, name)


def is_taken(model: str) -> bool:
    """Whether a model of this name would share its rows with the people, a baseline or a search."""
    return model in _TAKEN_NAMES or model.startswith("baseline/")


def build_teams(config: TeamConfig, given: Sequence[Persona] = ()) -> list[Team]:
    """One team for each model; a single one when every seat names its own."""
    personas = given or _personas(config)
    subjects = config.subjects()
    named = {spec.shown_name: spec for spec in subjects}
    for name in named:
        if is_taken(name):
            raise InputError(f"A model cannot have the label '{name}': tables use it. Change it.")

    def team(default: ModelSpec) -> Team:
        agents = tuple(
            Agent(persona, _own_model(persona.model, named, config) if persona.model else default)
            for persona in personas
        )
        models = {agent.model.shown_name for agent in agents}
        if len(models) == 1:
            return Team(models.pop(), agents)
        alone = all(persona.model for persona in personas)
        return Team("mixed" if alone else f"{default.shown_name} (mixed)", agents)

    if not all(persona.model for persona in personas):
        return [team(spec) for spec in subjects]
    unused = set(named) - {persona.model for persona in personas}
    if config.model and unused:
        raise InputError(f"Every agent names its own model, so {min(unused)} would not be used.")
    return [team(subjects[0])]


def cast(config: TeamConfig) -> list[ModelSpec]:
    """The subjects of a study without seats: each persona on its model, or else the bare models."""
    if not (config.cultures or config.personas):
        return config.subjects()
    agents = (agent for team in build_teams(config) for agent in team.agents)
    in_role = {f"{agent.model.shown_name} as {agent.id}": agent for agent in agents}
    return [
        agent.model.model_copy(
            update={
                "label": label,
                "system": "\n\n".join(filter(None, [agent.model.system, agent.system_prompt()])),
            }
        )
        for label, agent in in_role.items()
    ]


def _own_model(name: str, named: dict[str, ModelSpec], config: TeamConfig) -> ModelSpec:
    return named.get(name) or config.completed(ModelSpec(name=name))


def _personas(config: TeamConfig) -> list[Persona]:
    from_file = load_personas(config.personas) if config.personas else ()
    seen: Counter[str] = Counter()
    personas = []
    for entry in config.cultures or (() if from_file else PAPER_CULTURES):
        name, _, model = (part.strip() for part in entry.partition("="))
        place = country(name)
        seen[place.code] += 1
        twin = f"-{seen[place.code]}" if seen[place.code] > 1 else ""
        personas.append(Persona(place.code + twin, place.name, place.code, model=model))
    personas += from_file
    for identifier, count in Counter(persona.id for persona in personas).items():
        if count > 1:
            raise InputError(f"{identifier} is both in --cultures and in {config.personas}.")
        if identifier in ("team", "all"):
            raise InputError(f"A persona cannot have the id '{identifier}': tables use it.")
    return personas
