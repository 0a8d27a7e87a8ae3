"""A persona for each group of a survey's respondents."""

from collections.abc import Mapping, Sequence

from valuescope.core.errors import InputError
from valuescope.core.items import Item, Persona
from valuescope.core.respondents import Panel
from valuescope.datasets.languages import ENGLISH, Language, filled
from valuescope.datasets.respondents.shares import COUNTRY, group_names
from valuescope.readers.countries import find_country

MOST_GROUPS = 100


class Subgroups:
    def __init__(
        self, panel: Panel, by: Sequence[str], members: Mapping[str, Sequence[int]]
    ) -> None:
        if len(members) > MOST_GROUPS:
            raise InputError(
                f"--by gives {len(members):,} groups, and the limit is {MOST_GROUPS}. Put numbers "
                "in bands, as in --by age:30,50."
            )
        columns = [(name.strip().casefold(), group_names(panel, name.strip())) for name in by]
        self._parts = {
            group: {column: parts[rows[0]] for column, parts in columns}
            for group, rows in members.items()
        }
        self._items = {item.id: item for item in panel.instrument.items}

    def personas(self) -> list[Persona]:
        return [Persona(name, name, name, self.prompt(name, ENGLISH, {})) for name in self._parts]

    def country(self, group: str) -> str:
        return self._parts[group].get(COUNTRY, "")

    def prompt(self, group: str, language: Language, translated: Mapping[str, Item]) -> str:
        def fact(column: str, part: str) -> str:
            if column == COUNTRY:
                name = language.country_name(place.code) if (place := find_country(part)) else part
                return filled(language.prompts.group_country, country=name)
            name, _, answer = part.partition("=")
            if not (item := self._items.get(name)):
                return f"{name.replace('_', ' ')}: {answer}"
            worded = translated.get(name, item)
            codes = {option.label: option.code for option in item.options}
            labels = {option.code: option.label for option in worded.options}
            return f'"{worded.text}": {labels[codes[answer]] if answer in codes else answer}'

        facts = "\n".join(f"- {fact(*each)}" for each in self._parts[group].items())
        return filled(language.prompts.for_a_group, facts=facts)
