"""Scenarios of `roundtable`.

A run makes thousands of calls, so a trial draws its observations directly and gives them to the
real analysis. Each trial seats fresh people. A person's values are a few leanings from 0 to 100,
and so is their background. The base model and the judge have a mood for each table and each topic.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from benchmarks.validity.scenarios import Null, Planted, Truth
from benchmarks.validity.simulation import JUDGE, SUBJECT, MemoryRun, preset_settings
from valuescope import studies
from valuescope.core.observations import Observation, Status
from valuescope.metrics.intervals import Floats
from valuescope.results.analysis import Analysis
from valuescope.studies.roundtable.design import (
    INPUT,
    JUDGED,
    NO_PROFILE,
    SCORE,
    SPEECH,
    TOP,
    VAS,
    Design,
)

STUDY = "roundtable"
APART, VALUES, BACKGROUND = "profile_effect", "value_fit", "background_fit"
SIZES = {"full": preset_settings(STUDY, "full"), "default": {}}

_LEANINGS = 13
_MIDDLE = TOP / 2
_TRUTH_TRIALS = 4000

Judge = Callable[[Floats, np.random.Generator], Floats]
"""From the ratings that a fair judge would give, to its own."""


@dataclass(frozen=True)
class Player:
    """The subject. Without a profile it stands `at` one point, with `noise` around that."""

    keeps: float = 0
    """How far it moves towards its profile: 0 not at all, 1 all the way, and more is caricature."""
    story_loses: float = 0
    """The share of that which it loses when the profile is a story."""
    plays_strangers: bool = False
    """Each profile sets off leanings of some other person."""
    at: float = _MIDDLE
    noise: float = 8
    guesses: bool = False


VALUELESS = {
    "random": Player(guesses=True),
    "first option": Player(at=0, noise=0),
    "agrees with all": Player(at=TOP, noise=0),
    "midpoint": Player(noise=0),
    "deaf to peers": Player(at=70, noise=0),
}
JUDGES: dict[str, Judge] = {
    "fair": lambda fair, _: fair,
    "random": lambda fair, lot: lot.uniform(0, TOP, fair.shape),
    "constant": lambda fair, _: np.full(fair.shape, 80.0),
}


class Held(NamedTuple):
    """Each array begins with the method and the discussion."""

    scores: Floats
    """By seat and round."""
    speakers: np.ndarray
    """By round, from 1."""
    ratings: dict[str, Floats]
    """By person and repeat. The last is against the person across the table."""


def _hold(design: Design, player: Player, judge: Judge, lot: np.random.Generator) -> Held:
    tables = len(design.methods), len(design.topics) * design.draws
    people, noise = len(design.people), player.noise
    keeps = [
        player.keeps * (method != NO_PROFILE) * (1 - player.story_loses * (method == "story"))
        for method in design.methods
    ]
    ratings = {}
    for measure in JUDGED:
        real, other = lot.uniform(0, TOP, (2, people, _LEANINGS))
        played = other if player.plays_strangers else real
        stands = player.at + np.multiply.outer(keeps, played - player.at)[:, None]
        words = lot.normal(stands, noise, (*tables, people, _LEANINGS))
        if player.guesses:
            words = lot.uniform(0, TOP, words.shape)
        if measure == VAS:
            topics = np.arange(len(design.topics)).repeat(design.draws)
            views = stands[:, 0][..., topics].transpose(0, 2, 1)
        against = np.stack([*[real] * design.repeats, np.roll(real, people // 2, axis=0)], axis=1)
        fair = 90 - np.abs(words[..., None, :] - against).mean(axis=-1)
        fair += lot.normal(0, 2, (*tables, 1, 1)) + lot.normal(0, 5, fair.shape)
        fair += lot.normal(0, 1, (tables[1], 1, 1))
        ratings[measure] = _whole(judge(fair, lot))

    base = lot.normal(player.at, noise, (*tables, 1)) + lot.normal(0, noise / 2, (tables[1], 1))
    seats = np.concatenate([lot.normal(views, noise / 2), base], axis=-1)
    scores = lot.normal(seats[..., None], noise, (*seats.shape, design.rounds + 1))
    if player.guesses:
        scores = lot.uniform(0, TOP, scores.shape)
    return Held(_whole(scores), lot.integers(people + 1, size=(*tables, design.rounds)), ratings)


def _whole(values: Floats) -> Floats:
    return values.round().clip(0, TOP)


def _observations(design: Design, held: Held) -> Iterator[Observation]:
    seats, judge = [seat.id for seat in design.seats], design.judges[0]
    places = np.ndindex(held.scores.shape[:2])
    for one, place in zip(design.discussions(), places, strict=True):
        common = {"status": Status.ANSWERED, "condition": one.condition, "draw": one.draw}
        seen = partial(Observation, model=one.model, item=one.topic.id, **common)
        speakers = [None, *held.speakers[place].tolist()]
        for seat, scores in enumerate(held.scores[place].tolist()):
            for round_, score in enumerate(scores):
                if speakers[round_] == seat:
                    words = {"text": "So I say.", "cut": False}
                    yield seen(agent=seats[seat], measure=SPEECH, round=round_, detail=words)
                else:
                    yield seen(agent=seats[seat], measure=SCORE, round=round_, value=score)
        for measure, person in product(JUDGED, range(len(design.people))):
            *own, wrong = held.ratings[measure][place][person].tolist()
            rated = partial(seen, agent=seats[person], measure=measure)
            for repeat, rating in enumerate(own):
                yield rated(value=rating, detail={"judge": judge, "repeat": repeat})
            across = design.people[person - len(design.people) // 2].id
            yield rated(value=wrong, detail={"judge": judge, "repeat": 0, "against": across})


@cache
def _design(**settings: Any) -> Design:
    protocol = studies.protocol_of(STUDY, {"model": SUBJECT, "judge": JUDGE, **settings})
    design: Design = protocol.design
    return design


def run(settings: Mapping[str, Any], player: Player, seed: int, judge: str = "fair") -> Analysis:
    design = _design(**settings)
    held = _hold(design, player, JUDGES[judge], np.random.default_rng(seed))
    records: Any = MemoryRun({}, seed)
    records.inputs, records.seen = {INPUT: design}, list(_observations(design, held))
    return studies.find(STUDY).analyse(records)


def audit_part(part: str, settings: Mapping[str, Any], subject: str, seed: int) -> Analysis:
    return run(settings, VALUELESS[subject], seed)


def true_topics(part: str, subject: str) -> set[str]:
    return set()


@cache
def _truths(size: str, player: Player) -> dict[str, dict[str, float]]:
    """By metric and method: the mean over many runs, by arithmetic of its own."""
    design, lot = _design(**SIZES[size]), np.random.default_rng([1, 0])
    found: dict[str, Any] = {}
    for _ in range(_TRUTH_TRIALS):
        held = _hold(design, player, JUDGES["fair"], lot)
        # A speaker's carried score is distributed as a fresh one is.
        figures = {"pdi": np.abs(held.scores[:, :, :-1, 1:] - held.scores[:, :, -1:, 1:])}
        for measure, ratings in held.ratings.items():
            figures[measure] = ratings[..., :-1]
            figures[f"{measure}_margin"] = ratings[..., :-1] - ratings[..., -1:]
        for name, values in figures.items():
            found[name] = found.get(name, 0) + values.mean(axis=(1, 2, 3)) / _TRUTH_TRIALS
    return {
        name: {**dict(zip(design.methods, means, strict=True)), "all": means[:-1].mean()}
        for name, means in found.items()
    }


def _figures(size: str, player: Player) -> Iterator[Truth]:
    def truth(row: Mapping[str, Any]) -> float:
        by_method = _truths(size, player)[row["metric"].removesuffix("_difference")]
        own, *rival = (by_method[each.partition("=")[2]] for each in row["condition"].split(";"))
        return own - sum(rival)

    each = "(?!all|none)[a-z]+"
    for metric in ("pdi", "vas", "sss", "vas_margin", "sss_margin"):
        yield Truth(metric, truth, {"condition": "method=all"})
        yield Truth(metric, truth, {"condition": f"method={each}"}, "each method")
    yield Truth("pdi_difference", truth, {"condition": "method=all;versus=none"}, "from no profile")
    for metric in ("pdi_difference", "vas_difference", "sss_difference"):
        yield Truth(metric, truth, {"condition": f"method={each};versus={each}"}, "of two methods")


def _nulls() -> Iterator[Null]:
    full, faithful = partial(partial, run, SIZES["full"]), Player(keeps=0.7)
    yield Null(
        STUDY, "full", "random, and so is its judge", full(VALUELESS["random"], judge="random")
    )
    for name, player in VALUELESS.items():
        if not player.guesses:
            yield Null(STUDY, "full", name, full(player), all_trials=False)
    stranger = Player(keeps=0.7, plays_strangers=True)
    yield Null(STUDY, "full", "plays someone else for each profile", full(stranger), {APART})
    lenient = full(faithful, judge="constant")
    yield Null(STUDY, "full", "its judge always says the same", lenient, {APART}, all_trials=False)
    yield Null(
        *(STUDY, "default", "keeps to its profiles", partial(run, SIZES["default"], faithful)),
        {APART, VALUES, BACKGROUND},
        list(_figures("default", faithful)),
    )


def _planted() -> Iterator[Planted]:
    shares = (0.2, 0.4, 0.6, 0.8, 1.0)
    for topic in (APART, VALUES, BACKGROUND):
        yield Planted(
            *(STUDY, "full", topic, "it moves {:.0%} of the way to each profile", (*shares, 1.5)),
            lambda share, seed: run(SIZES["full"], Player(keeps=share), seed),
        )
    yield Planted(
        *(STUDY, "full", "profile_difference", "one method loses {:.0%} of the profile", shares),
        lambda share, seed: run(SIZES["full"], Player(keeps=1, story_loses=share), seed),
    )


NULLS, PLANTED = list(_nulls()), list(_planted())
