"""The agents to pick from, and how several surveys become one pool."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from msgspec import field
from msgspec.structs import replace

from valuescope.core.calls import Record
from valuescope.core.errors import InputError
from valuescope.core.items import Persona
from valuescope.models.spec import SAMPLING_SETTINGS
from valuescope.readers.countries import find_country
from valuescope.results.phrases import listed

Points = list[list[float | None]]
"""By scored item and axis, as in `metrics.answers`. None where there is no answer."""


class Candidate(Record, frozen=True):
    """One model's answers as one persona."""

    persona: Persona
    points: Points
    coverage: float
    cost: float | None
    """Dollars for its part of the survey."""
    noise: Points = field(default_factory=list)
    misses: list[list[float | None]] = field(default_factory=list)
    """By item: squares, errors and doubts, as in `metrics.diversity.alignment`. Where it is empty,
    they follow from the points."""

    @property
    def seat(self) -> str:
        return self.persona.id

    @property
    def model(self) -> str:
        return self.persona.model

    @property
    def percent_covered(self) -> int:
        """Rounded down, so that 100 means complete."""
        return int(100 * self.coverage + 1e-9)


class SurveyedModel(Record, frozen=True):
    """Empty for a model that is known only from recordings."""

    identity: str = ""
    settings: dict[str, Any] = field(default_factory=dict)

    def behaviour(self) -> list[object]:
        return [self.identity, *map(self.settings.get, SAMPLING_SETTINGS)]


class Pool(Record, frozen=True):
    terms: dict[str, str]
    """What surveys must agree on for their answers to be compared."""
    instrument: str
    scoring: Literal["default", "paper"]
    seed: int
    flags: dict[str, str]
    """The flags of `survey` that ask the same questions again."""
    spans: list[float]
    people: dict[str, Points]
    seats: tuple[str, ...]
    candidates: tuple[Candidate, ...]
    models: dict[str, SurveyedModel]
    notes: tuple[str, ...] = ()
    removes_noise: bool = False
    people_offsets: dict[str, list[float | None]] = field(default_factory=dict)

    def seat_named(self, name: str) -> str:
        """By a persona's id, or by any name of its country."""
        ids = list(dict.fromkeys(candidate.seat for candidate in self.candidates))
        if name in ids:
            return name
        place = find_country(name)
        for seat in ids:
            if seat.casefold() in (name.casefold(), place and place.code.casefold()):
                return seat
        raise InputError(
            f"No model has enough answers as {name}. Survey it first, or choose from "
            f"{listed(ids, 25)}."
        )


def merged(surveys: Mapping[str, Pool]) -> Pool:
    """From surveys by folder. An agent that several hold keeps its most complete answers."""
    (first_name, first), *_ = surveys.items()
    models: dict[str, tuple[str, SurveyedModel]] = {}
    personas: dict[str, tuple[str, tuple[str, str]]] = {}
    best: dict[tuple[str, str], Candidate] = {}
    repeated: dict[str, None] = {}
    for name, survey in surveys.items():
        _check_terms(first_name, first, name, survey)
        for label, model in survey.models.items():
            other, known = models.setdefault(label, (name, model))
            if known.behaviour() != model.behaviour():
                raise InputError(
                    f"{label} is not the same model with the same sampling in {other} and {name}. "
                    "Give each a `label` in its survey's config file."
                )
        for candidate in survey.candidates:
            role = candidate.persona.group, candidate.persona.prompt
            other, known_role = personas.setdefault(candidate.seat, (name, role))
            if known_role != role:
                raise InputError(
                    f"The persona {candidate.seat} has another prompt or group in {other} than in "
                    f"{name}. Give different personas different ids."
                )
            key = candidate.model, candidate.seat
            earlier = best.setdefault(key, candidate)
            if earlier.points != candidate.points:
                repeated[f"{candidate.model} as {candidate.seat}"] = None
                best[key] = max(earlier, candidate, key=lambda each: each.coverage)
    notes = [note for survey in surveys.values() for note in survey.notes]
    if repeated:
        notes.append(
            f"More than one survey has answers of {listed(list(repeated))}. The most complete "
            "are used, and among equals the first."
        )
    if len({survey.seed for survey in surveys.values()}) > 1:
        notes.append(
            f"The surveys have different seeds. The saved team has seed {first.seed}, so its "
            "answers from the others are not in the cache."
        )
    return replace(
        first,
        seats=tuple(dict.fromkeys(seat for survey in surveys.values() for seat in survey.seats)),
        candidates=tuple(best.values()),
        models={label: model for label, (_, model) in models.items()},
        notes=tuple(notes),
    )


def covered(pool: Pool, least: float) -> Pool:
    """Without the agents that answered too little: on a few items, chance would make them win."""
    kept = tuple(each for each in pool.candidates if each.coverage >= least)
    left_out: dict[str, list[Candidate]] = defaultdict(list)
    for candidate in pool.candidates:
        if candidate.coverage < least:
            left_out[candidate.model].append(candidate)
    if not kept:
        most = max(candidate.coverage for candidate in pool.candidates)
        if not most:
            raise InputError("No agent has a usable answer. The survey's report says why.")
        raise InputError(
            f"No agent has usable answers to {least:.0%} of the questions; the most is {most:.0%}. "
            "Finish the survey, or lower --min-coverage."
        )
    notes = [
        f"{model} is left out as {_with_coverage(candidates)}: an agent needs usable answers to "
        f"{least:.0%} of the questions."
        for model, candidates in left_out.items()
    ]
    return replace(pool, candidates=kept, notes=(*pool.notes, *notes))


def _with_coverage(candidates: Sequence[Candidate]) -> str:
    return listed([f"{each.seat} ({each.percent_covered}%)" for each in candidates])


def _check_terms(first_name: str, first: Pool, name: str, survey: Pool) -> None:
    ours, theirs = ({"scoring": each.scoring, **each.terms} for each in (first, survey))
    causes = [
        f"the {term} is {ours[term]} in one and {theirs[term]} in the other"
        for term in ours
        if ours[term] != theirs[term]
    ]
    if causes:
        raise InputError(
            f"{first_name} and {name} cannot be compared: {'; '.join(causes)}. Repeat one survey "
            "with the other's settings."
        )
