"""Who sits at the table, and what the judges are told of them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from valuescope.agents.profiles.wording import answers_by_dimension, question_and_answer
from valuescope.agents.teams import build_teams
from valuescope.core.errors import InputError
from valuescope.core.items import Persona
from valuescope.core.respondents import DEMOGRAPHICS, Panel, Respondent
from valuescope.datasets.respondents.selection import select
from valuescope.engine.keys import digest
from valuescope.readers.countries import country_name
from valuescope.results.phrases import listed
from valuescope.studies.roundtable.config import MOST_PEOPLE, RoundtableConfig
from valuescope.studies.roundtable.design import SSS, VAS, Seat

PAPER_COUNTRIES = ("USA", "DEU", "RUS", "JPN")

# In wave 7 and in the synthetic panel. Another survey's codes could mean anything.
_ORIGIN_ITEMS = ("Q263", "immigrant")
_ORIGINS = {1: "native", 2: "immigrant"}


class Person(NamedTuple):
    seat: Seat
    source: Respondent | Persona
    references: dict[str, str]
    """By measure, what a judge compares the person's words with. Empty if nothing is known."""


def seat_personas(config: RoundtableConfig) -> list[Person]:
    # Without the models, since the base model uses one even if every persona names its own.
    agents = build_teams(config.model_copy(update={"model": ()}))[0].agents
    _check_size(len(agents))
    people = []
    for number, agent in enumerate(agents, 1):
        prompt = agent.system_prompt()
        seat = _seat(number, agent.persona.name, prompt * config.include_records)
        people.append(Person(seat, agent.persona, {VAS: prompt, SSS: prompt}))
    return people


def seat_respondents(config: RoundtableConfig, panel: Panel) -> tuple[list[Person], list[str]]:
    """Also returns notes on where the data did not allow the paper's seating."""
    rows = select(panel, config.country, config.id)
    origins = {} if config.id or config.instrument else _origins(panel, rows)
    notes: list[str] = []
    if config.id:
        rows = config.rows(panel, config.people)
    else:
        rows, notes = _drawn(config, panel, rows, origins)
    _check_size(len(rows))
    people = []
    for number, row in enumerate(rows, 1):
        respondent = panel.respondent(row)
        references = _references(panel, respondent)
        about = ", ".join(filter(None, [country_name(respondent.country), origins.get(row)]))
        record = "\n".join([f"Respondent {respondent.id}", references[SSS], references[VAS]])
        seat = _seat(number, about or "respondent", record * config.include_records)
        people.append(Person(seat, respondent, references))
    return people, notes


def wrong_person(people: Sequence[Person], place: int, measure: str) -> Person | None:
    """The one across the table, or else the next who is not described in the same words."""
    across = (place + len(people) // 2) % len(people)
    same = ("", people[place].references[measure])
    others = (*people[across:], *people[:across])
    return next((other for other in others if other.references[measure] not in same), None)


def _seat(number: int, about: str, record: str) -> Seat:
    return Seat(f"speaker-{number}", f"Speaker {number}", about, record)


def _check_size(size: int) -> None:
    if not 2 <= size <= MOST_PEOPLE:
        raise InputError(f"A table seats 2 to {MOST_PEOPLE} people, and this one has {size:,}.")


def _references(panel: Panel, respondent: Respondent) -> dict[str, str]:
    lines: dict[str, list[str]] = {VAS: [], SSS: []}
    for dimension, answers in answers_by_dimension(panel.instrument, respondent).items():
        lines[SSS if dimension == DEMOGRAPHICS else VAS] += map(question_and_answer, answers)
    return {measure: "\n".join(each) for measure, each in lines.items()}


def _origins(panel: Panel, rows: Sequence[int]) -> dict[int, str]:
    for column, item in enumerate(panel.instrument.items):
        if item.id in _ORIGIN_ITEMS:
            codes = zip(rows, panel.codes[rows, column].tolist(), strict=True)
            return {row: _ORIGINS[code] for row, code in codes if code in _ORIGINS}
    return {}


def _drawn(
    config: RoundtableConfig, panel: Panel, rows: Sequence[int], origins: dict[int, str]
) -> tuple[list[int], list[str]]:
    """From each country a native, an immigrant, a native and so on, by seeded lot."""
    kinds: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row in sorted(rows, key=lambda row: digest((config.seed, panel.ids[row]))):
        kinds[panel.countries[row]][origins.get(row, "")].append(row)
    queues = {
        country: _in_turn([own["native"], own["immigrant"]]) + own[""]
        for country, own in kinds.items()
    }

    def preference(country: str) -> tuple[int, bool, str]:
        rank = (*PAPER_COUNTRIES, country).index(country)
        return rank, not kinds[country]["immigrant"], digest((config.seed, country))

    countries = sorted(queues, key=preference)
    if config.per_country:
        chosen = [row for country in countries for row in queues[country][: config.per_country]]
    else:
        # Unless they are named, only as many countries as can have two seats each come first.
        first = len(countries) if config.country else -(-config.people // 2)
        groups = (countries[:first], countries[first:])
        chosen = [row for group in groups for row in _in_turn([queues[c] for c in group])]
        if len(chosen) < config.people:
            raise InputError(
                f"{panel.name} has {len(chosen):,} such respondents, too few for a table of "
                f"{config.people}. Lower --people."
            )
        chosen = sorted(chosen[: config.people], key=lambda r: countries.index(panel.countries[r]))
    seated = Counter(panel.countries[row] for row in chosen)
    notes = []
    if not origins:
        notes.append("The data do not tell natives from immigrants, so seats went by lot alone.")
    elif lacking := [c for c in seated if not (kinds[c]["native"] and kinds[c]["immigrant"])]:
        notes.append(f"The data lack a native or an immigrant for {listed(lacking)}.")
    if config.country and (unseated := [c for c in countries if c not in seated]):
        notes.append(f"No seat was left for {listed(unseated)}.")
    return chosen, notes


def _in_turn(queues: Sequence[Sequence[int]]) -> list[int]:
    return [row for turn in zip_longest(*queues) for row in turn if row is not None]
