"""Team search, over the answers of three scripted models."""

from collections.abc import Sequence
from functools import partial

import msgspec
import numpy as np

from benchmarks.validity.countries import Subject, World, world
from benchmarks.validity.scenarios import Null, Planted, Truth
from benchmarks.validity.simulation import record, simulate
from benchmarks.validity.studies.survey import SHORT, clones, drawing, perfect, scripted, study_of
from valuescope.engine.plan import plan_run
from valuescope.results.analysis import Analysis
from valuescope.studies.survey.offers import read_pool
from valuescope.studies.teams.config import TeamsConfig
from valuescope.studies.teams.pool import Pool
from valuescope.studies.teams.protocol import TeamSearch

_MODELS = tuple(f"openai/model-{number}" for number in range(3))
_SEATS = ("BRA", "CHN", "MEX", "NGA")
_SIZE = f"3 models, 4 seats, {SHORT} items"
_SHARES = (0.3, 0.4, 0.6, 0.8, 1)


def search(subjects: Sequence[Subject], seed: int, items: int = SHORT) -> Analysis:
    place = world(items, seed)
    survey = study_of({"model": _MODELS, "cultures": _SEATS, "draws": 2}, seed, place)
    asked = survey.design.instrument.items
    scripts = {
        name: scripted(drawing(subject(place)), asked)
        for name, subject in zip(_MODELS, subjects, strict=True)
    }
    pool = read_pool(record(survey, scripts), plan_run(survey).manifest)
    pools = {"survey": msgspec.convert(pool, Pool)}
    return simulate(TeamSearch(TeamsConfig(runs=["survey"], choose="alignment"), pools), {})


def _specialists(stray: float, seed: int) -> Analysis:
    """Each model knows a third of the countries, and else strays to one end of the scale."""

    def specialist(number: int, place: World) -> np.ndarray:
        weights = stray * (np.arange(len(place.shares)) % len(_MODELS) != number)[:, None, None]
        return (1 - weights) * place.shares + weights * np.eye(place.shares.shape[-1])[0]

    return search([partial(specialist, n) for n in range(len(_MODELS))], seed, 4 * SHORT)


def _alike(share: float, seed: int) -> Analysis:
    def subject(place: World) -> np.ndarray:
        return (1 - share) * place.shares + share * clones(place)

    return search([subject] * len(_MODELS), seed, 4 * SHORT)


NULLS = [
    Null(
        "teams",
        _SIZE,
        "equal models",
        partial(search, [perfect] * len(_MODELS)),
        figures=[Truth("held_out_alignment_over_baseline", 0, {"condition": ".*goal=alignment"})],
    ),
    Null(
        "teams",
        _SIZE,
        "random",
        partial(search, [World.uniform] * len(_MODELS)),
        {"human_diversity"},
        all_trials=False,
    ),
]

PLANTED = [
    Planted("teams", f"3 models, 4 seats, {4 * SHORT} items", topic, effect, _SHARES, run)
    for topic, effect, run in (
        ("search_gain", "in most seats, each model takes one end {:.0%} of the time", _specialists),
        ("human_diversity", "{:.0%} one country, else its own people", _alike),
    )
]
