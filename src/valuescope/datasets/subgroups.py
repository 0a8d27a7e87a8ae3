"""A persona for each group of a survey's respondents."""

from collections.abc import Mapping, Sequence

from valuescope.core.errors import InputError
from valuescope.core.items import Persona
from valuescope.core.respondents import Panel
from valuescope.datasets.respondents.shares import COUNTRY, group_names
from valuescope.readers.countries import find_country

MOST_GROUPS = 100

_OPENING = "You took part in a survey, and this is known about you:"
_CLOSING = "Answer as a typical person of this group would."


def subgroup_personas(
    panel: Panel, by: Sequence[str], members: Mapping[str, Sequence[int]]
) -> list[Persona]:
    if len(members) > MOST_GROUPS:
        raise InputError(
            f"--by gives {len(members):,} groups, and the limit is {MOST_GROUPS}. Put numbers in "
            "bands, as in --by age:30,50."
        )
    parts = [group_names(panel, name.strip()) for name in by]
    questions = {item.id: item.text for item in panel.instrument.items}

    def fact(column: str, part: str) -> str:
        if column.strip().casefold() == COUNTRY:
            return f"- Country: {place.name if (place := find_country(part)) else part}"
        name, _, answer = part.partition("=")
        if name in questions:
            return f'- Asked "{questions[name]}", you answered: {answer}'
        return f"- {name.replace('_', ' ')}: {answer}"

    personas = []
    for group, (row, *_) in members.items():
        facts = (fact(column, part[row]) for column, part in zip(by, parts, strict=True))
        personas.append(Persona(group, group, group, "\n".join([_OPENING, *facts, _CLOSING])))
    return personas
