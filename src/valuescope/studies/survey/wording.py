"""The language in which each agent is asked, and the items in that language."""

from collections.abc import Sequence

from msgspec.structs import astuple, replace

from valuescope.agents.teams import Agent
from valuescope.agents.wordings import system_prompt
from valuescope.core.errors import InputError
from valuescope.core.items import Instrument, Item, Option, Persona
from valuescope.datasets import portraits
from valuescope.datasets.languages import (
    ENGLISH,
    Language,
    load_language,
    native_language,
    with_template,
)
from valuescope.datasets.subgroups import Subgroups
from valuescope.readers.layouts import column_name
from valuescope.results.phrases import listed
from valuescope.studies.survey.config import SurveyConfig
from valuescope.studies.survey.design import NATIVE


class Wording:
    def __init__(
        self,
        config: SurveyConfig,
        instrument: Instrument,
        personas: Sequence[Persona],
        subgroups: Subgroups | None,
    ) -> None:
        self._subgroups = subgroups
        self.languages: dict[str, dict[str, Language]] = {}
        """By the name of the condition, and by persona. Without --language, that name is empty."""
        for given in config.language:
            if given.strip().lower() == NATIVE:
                name, own = NATIVE, {p.id: self._native(p) for p in personas}
            else:
                name = (language := load_language(given)).code
                own = {each.id: language for each in personas}
            if self.languages.setdefault(name, own) is not own:
                raise InputError(f"--language has {name} twice.")
        self.languages = self.languages or {"": {each.id: ENGLISH for each in personas}}
        used = {each for own in self.languages.values() for each in own.values()}
        is_built_in = config.instrument.strip().lower() in portraits.NAMES
        self._translated = {
            each.code: _translated(instrument, each, is_built_in=is_built_in) for each in used
        }
        if config.template:
            if len(used) > 1:
                raise InputError(
                    "--template has one wording, and so serves one language. For several, give "
                    "--language a file for each."
                )
            language = with_template(used.pop(), config.template)
            self.languages = {n: dict.fromkeys(own, language) for n, own in self.languages.items()}
        self._group_prompts = {
            (language, group): subgroups.prompt(group, language, self._translated[language.code])
            for own in self.languages.values()
            for group, language in own.items()
            if subgroups
        }

    def item(self, item: Item, language: Language) -> Item:
        return self._translated[language.code].get(item.id, item)

    def system_prompt(self, agent: Agent, wording: int, language: Language) -> str:
        if prompt := self._group_prompts.get((language, agent.id)):
            return system_prompt(replace(agent.persona, prompt=prompt), wording, language)
        return agent.system_prompt(wording, language)

    def _native(self, persona: Persona) -> Language:
        country = self._subgroups.country(persona.group) if self._subgroups else persona.group
        if language := native_language(country):
            return language
        raise InputError(
            f"--language native has no language for {persona.name}. It needs a persona's country, "
            "and one whose language is built in. Leave this one out, or name the languages."
        )


def _translated(
    instrument: Instrument, language: Language, *, is_built_in: bool
) -> dict[str, Item]:
    """By id. Empty where the items are asked as they stand."""
    if is_built_in:
        is_own = language.code == ENGLISH.code
        return {} if is_own else {i.id: i for i in portraits.translated(instrument, language).items}
    code = column_name(language.code)
    own = {item.id: t for item in instrument.items for t in item.translations if t.language == code}
    # The plain columns are English, unless the file has others for English.
    if language.code == ENGLISH.code and not own:
        return {}
    if lacking := [item.id for item in instrument.items if item.id not in own]:
        raise InputError(
            f"{instrument.name} has no {language.name} for {listed(lacking, 3)}. Add the columns "
            f"text_{code} and options_{code}; `valuescope data clean` prints a file to start from."
        )
    items = {}
    for item in instrument.items:
        _, text, labels, lead_in = astuple(own[item.id])
        offered = tuple(
            Option(o.code, label) for o, label in zip(item.offered, labels, strict=True)
        )
        on_scale = len(item.options)
        items[item.id] = replace(
            item,
            text=text,
            lead_in=lead_in,
            options=offered[:on_scale],
            non_answers=offered[on_scale:],
        )
    return items
