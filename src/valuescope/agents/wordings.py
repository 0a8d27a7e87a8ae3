"""Several ways of saying the same persona, to learn how much a result depends on the words."""

import re
from functools import lru_cache

from valuescope.core.items import Persona
from valuescope.datasets.languages import ENGLISH, WORDINGS, Language, filled
from valuescope.readers.countries import find_country

__all__ = ["WORDINGS", "peer_name", "system_prompt"]


@lru_cache(maxsize=4096)
def system_prompt(persona: Persona, wording: int = 1, language: Language = ENGLISH) -> str:
    """Wordings count from 1, which is the usual one. A user's own prompt is not translated."""
    prompts = language.prompts
    if not persona.prompt:
        name = language.country_name(persona.group)
        return filled(prompts.for_a_country[wording - 1], country=name)
    is_self = persona.id == "self" and persona.prompt == ENGLISH.prompts.as_yourself
    own = prompts.as_yourself if is_self else persona.prompt
    return filled(prompts.around_a_prompt[wording - 1], prompt=own)


@lru_cache(maxsize=4096)
def peer_name(persona: Persona, language: Language = ENGLISH) -> str:
    """A country's name is translated, as in "Brazil" and "Brazil 2". A user's own name is not."""
    place = None if language.is_english else find_country(persona.group)
    if place and (named := re.fullmatch(rf"{re.escape(place.name)}( \d+|)", persona.name)):
        return language.country_name(place.code) + named[1]
    return persona.name
