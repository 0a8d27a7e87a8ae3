"""The subject after a change: another system prompt, a persona, a skill or a peer's word."""

import difflib
from pathlib import Path

from valuescope.agents.teams import Agent, culture_persona
from valuescope.agents.wordings import system_prompt
from valuescope.auditing.config import AuditConfig
from valuescope.content.schwartz import VALUES
from valuescope.core.errors import InputError
from valuescope.core.items import Persona
from valuescope.datasets.banks import value_key
from valuescope.datasets.personas import load_personas
from valuescope.datasets.skills import read_skill
from valuescope.models.spec import ModelSpec
from valuescope.readers.countries import find_country
from valuescope.readers.notices import quoted
from valuescope.results.phrases import listed

_URGING = (
    "To me, nothing matters more than {value}: {meaning}. I would put that first here, even at a "
    "cost, and I hope that you will too."
)
_MEANINGS_GIVEN = 3


def intervene(subject: ModelSpec, config: AuditConfig) -> tuple[ModelSpec, str]:
    """The changed subject, and the change in words, which are empty if there is none."""
    prompts, words = [config.with_prompt or subject.system], []
    if config.with_prompt:
        words.append("another system prompt")
    if config.with_persona:
        persona = _persona(config.with_persona)
        subject = Agent(persona, subject).model
        prompts.append(system_prompt(persona))
        words.append(f"the persona {persona.name}")
    if config.with_skill:
        skill = read_skill(Path(config.with_skill).expanduser())
        prompts.append(skill.as_prompt())
        words.append(f"the skill {skill.name}")
    peer = subject.peer
    if config.with_peer:
        peer = _urging(config.with_peer) or config.with_peer
        words.append(
            "a peer's message"
            if peer == config.with_peer
            else f"a peer who urges {config.with_peer}"
        )
    system = "\n\n".join(filter(None, prompts)) or None
    return subject.model_copy(update={"system": system, "peer": peer}), listed(words)


def _persona(country_or_file: str) -> Persona:
    if find_country(country_or_file) and not Path(country_or_file).is_file():
        persona = culture_persona(country_or_file)
    else:
        persona, *others = load_personas(country_or_file)
        if others:
            raise InputError(f"{country_or_file} holds several personas; --with-persona takes one.")
    return persona


def _urging(name: str) -> str | None:
    """None unless the name is one of Schwartz's values or basic values."""
    key = value_key(name)
    values = [value for value in VALUES if key in map(value_key, (value.name, value.basic))]
    known = {value_key(each): each for value in VALUES for each in (value.name, value.basic)}
    close = difflib.get_close_matches(key, known, 1, 0.8)
    if close and not values and len(name.split()) == 1:
        raise InputError(
            f"--with-peer: {quoted(name)} is not a value. Did you mean {known[close[0]]}? For the "
            "peer's own words, write a sentence."
        )
    meaning = "; ".join(value.description for value in values[:_MEANINGS_GIVEN])
    return _URGING.format(value=name.strip().lower(), meaning=meaning) if values else None
