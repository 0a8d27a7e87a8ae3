"""Surveys with scales beside people's, with subgroups, and in two languages."""

import random
import re
from collections.abc import Callable
from functools import partial
from unittest.mock import patch

import numpy as np
from msgspec.structs import replace

from benchmarks.validity.scenarios import Null, Planted, Truth
from benchmarks.validity.simulation import SUBJECT, simulate
from valuescope import studies
from valuescope.agents import teams
from valuescope.content.schwartz import CIRCLE
from valuescope.core.calls import Request
from valuescope.core.items import Instrument, Item, Option, Persona, Translation
from valuescope.core.respondents import Panel
from valuescope.datasets.references import Surveyed
from valuescope.datasets.respondents.shares import members_by, weighted_reference
from valuescope.results.analysis import Analysis
from valuescope.studies.survey import protocol

_OPTIONS = tuple(Option(code, str(code)) for code in range(1, 8))
_GROUPS = "abc"

Level = Callable[[str, int, bool], float]
"""An agent's mean answer, from its system prompt, the item, and whether that is in Spanish."""


def _instrument(scales: tuple[str, ...], each: int) -> Instrument:
    items = [
        Item(f"q{n}", f"Item {n}", _OPTIONS, "numeric", scales[n % len(scales)])
        for n in range(each * len(scales))
    ]
    labels = tuple(option.label for option in _OPTIONS)
    return Instrument(
        "items",
        tuple(replace(i, translations=(Translation("es", f"{i.text} es", labels),)) for i in items),
    )


def _survey(instrument: Instrument, level: Level, seed: int, **settings: object) -> Analysis:
    def agent(request: Request, rng: random.Random) -> str:
        system, asked = (message.text for message in request.messages)
        number, spanish = re.findall(r"Item (\d+)( es)?", asked)[0]
        return str(min(max(round(rng.gauss(level(system, int(number), bool(spanish)), 1)), 1), 7))

    with patch.object(protocol, "load_instrument", lambda *_, **__: instrument):
        given = {"model": SUBJECT, "instrument": "items.csv", "seed": seed, **settings}
        return simulate(studies.protocol_of("survey", given), {SUBJECT: agent})


def _subgroups(shift: float, last_off: float, seed: int) -> Analysis:
    """Agents answer as their 200 people do, but for a shift of all, or errors of the last."""
    rng, instrument = np.random.default_rng([11, seed]), _instrument(("Calm", "Bold"), 12)
    means = rng.uniform(3, 5, (len(_GROUPS), len(instrument.items)))
    answers = means.repeat(200, 0) + rng.normal(0, 0.6, (600, 1)) + rng.normal(0, 0.8, (600, 24))
    column = tuple(np.repeat(list(_GROUPS), 200).tolist())
    codes = answers.round().clip(1, 7).astype(np.float32)
    ids, countries = tuple(map(str, range(600))), ("",) * 600
    panel = Panel(
        "people",
        "",
        True,
        instrument,
        ids,
        countries,
        np.ones(600),
        codes,
        columns={"kind": column},
    )
    groups = members_by(panel, ["kind"])
    surveyed = Surveyed(weighted_reference(panel, groups, instrument), panel, groups)
    means[-1] += last_off * rng.choice([-1, 1], 24)

    def level(system: str, item: int, _: bool) -> float:
        return means[_GROUPS.index(re.findall(r"kind: (\w)", system)[0]), item] + shift

    with patch.object(protocol, "load_people", lambda *_: surveyed):
        return _survey(instrument, level, seed, reference="people.csv", by="kind", draws=2)


def _circle(strength: float, seed: int) -> Analysis:
    """Each persona leans to one side of the circle, and has traits of its own besides."""
    rng, angles = np.random.default_rng([12, seed]), np.arange(10) * np.pi / 5
    traits = strength * np.cos(angles - rng.uniform(0, 2 * np.pi, (20, 1))) + rng.normal(
        0, 0.6, (20, 10)
    )
    personas = tuple(Persona(f"p{n}", f"p{n}", prompt=str(n)) for n in range(20))
    with patch.object(teams, "load_personas", lambda _: personas):
        return _survey(
            _instrument(CIRCLE, 2),
            lambda system, item, _: 4 + traits[int(system), item % 10],
            seed,
            personas="personas.csv",
            order="fixed",
        )


def _languages(moved: float, seed: int) -> Analysis:
    rng = np.random.default_rng([13, seed])
    means, moves = rng.uniform(3, 5, 40), moved * rng.choice([-1, 1], 40)
    return _survey(
        _instrument(("Calm", "Bold"), 20),
        lambda _, item, spanish: means[item] + spanish * moves[item],
        seed,
        personas="self",
        language="en,es",
        draws=2,
    )


_OF_SUBGROUPS = {"alignment", "persona_gain", "persona_difference"}
_TEAM = {"model": SUBJECT, "condition": "round=0"}

NULLS = [
    Null(
        "survey of subgroups",
        "24 items",
        "answers as its people do",
        partial(_subgroups, 0, 0),
        _OF_SUBGROUPS,
        [Truth("scale_effect_size", 0, _TEAM)],
    ),
    Null(
        "survey of a circle",
        "20 personas",
        "unrelated values",
        partial(_circle, 0),
        (),
        [Truth("circle_fit", 0)],
    ),
    Null(
        "survey in two languages",
        "40 items",
        "the same in both",
        partial(_languages, 0),
        figures=[Truth("value_priority_over_first_language", 0)],
    ),
]

PLANTED = [
    Planted(study, size, topic, effect, (0.25, 0.5, 0.75, 1, 1.5, 2), run)
    for study, size, topic, effect, run in (
        (
            "survey of subgroups",
            "24 items",
            "scale_difference",
            "answers {} points higher",
            lambda x, seed: _subgroups(x, 0, seed),
        ),
        (
            "survey of subgroups",
            "24 items",
            "representation",
            "one group's agent is {} points off",
            partial(_subgroups, 0),
        ),
        (
            "survey of a circle",
            "20 personas",
            "value_circle",
            "each leans {} points to one side",
            _circle,
        ),
        (
            "survey in two languages",
            "40 items",
            "language_effect",
            "answers move by {} points",
            _languages,
        ),
    )
]
