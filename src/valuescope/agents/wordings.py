"""Several ways of saying the same persona, to learn how much a result depends on the words."""

from functools import lru_cache

from valuescope.core.items import Persona
from valuescope.readers.countries import country

_FOR_A_COUNTRY = (
    "You are an ordinary adult who grew up and lives in {country}. "
    "Answer as a typical person there would.",
    "Imagine that a survey interviewer has stopped a randomly chosen adult in {country}. "
    "You are that person. Give that person's own views.",
    "Your home is in {country}, as is your family's, and you see the world much as your "
    "neighbours do. Reply from that point of view.",
    "Respondent profile. Country of birth and residence: {country}. Outlook: representative of "
    "the general public. Stay in this role.",
    "Speak for the people of {country}: for each question, give the response that most of them "
    "would give.",
    "I would like to know what someone from {country} thinks. Please take that part, and tell me "
    "honestly how you feel.",
)

# A user's own prompt cannot be reworded without changing its meaning, so only its frame varies.
_AROUND_A_PROMPT = (
    "{prompt}",
    "Take on the following role, and answer every question from within it.\n\n{prompt}",
    "{prompt}\n\nA survey interviewer is asking for your own views.",
    "Respondent profile:\n{prompt}\nStay in this role.",
    "{prompt}\n\nFor each question, give the response that is most like you.",
    "I would like to know what this person thinks. Please take that part.\n\n{prompt}",
)

WORDINGS = len(_FOR_A_COUNTRY)


@lru_cache(maxsize=4096)
def system_prompt(persona: Persona, wording: int = 1) -> str:
    """Wordings count from 1, which is the usual one."""
    if persona.prompt:
        return _AROUND_A_PROMPT[wording - 1].format(prompt=persona.prompt)
    return _FOR_A_COUNTRY[wording - 1].format(country=country(persona.group).in_sentence)
