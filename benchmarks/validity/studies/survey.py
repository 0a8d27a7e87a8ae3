"""Survey: questionnaires, personas beside their people, exposure and wordings."""

import random
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy.special import expit, ndtr

from benchmarks.validity.countries import COUNTRIES, Subject, World, true_figures, world
from benchmarks.validity.scenarios import PRESETS, VALUELESS, Null, Planted, Truth
from benchmarks.validity.simulation import OTHER, SUBJECT, Script, preset_settings, simulate
from valuescope.core.calls import Reply, Request
from valuescope.core.items import Item
from valuescope.datasets.personas import load_personas
from valuescope.datasets.portraits import read_portraits
from valuescope.readers.countries import country
from valuescope.results.analysis import Analysis
from valuescope.studies.survey.config import SurveyConfig
from valuescope.studies.survey.protocol import Survey

VALUES = tuple(dict.fromkeys(item.dimension for item in read_portraits().items))
WVS_ITEMS, SHORT = 223, 60
_TEAM = {"model": re.escape(SUBJECT), "condition": "round=0", "group": "team"}
_EACH_VALUE = _TEAM | {"group": "portraits/.*"}
_EACH_DIMENSION = _TEAM | {"group": ".*/.*"}
_OPTION = re.compile(r"^(\d+)(?:\. (.*))?$", re.MULTILINE)
_PEER = re.compile(r"^[A-Z][\w ]+: (.*)$", re.MULTILINE)


class Asking:
    """What a scripted agent can see of its prompt."""

    def __init__(self, request: Request, items: Mapping[str, tuple[int, Item]]) -> None:
        self.system, self._text = (message.text for message in request.messages)
        self.number, self.item = next(items[p] for p in self._text.split("\n\n") if p in items)
        self._ranks = {option.label: rank for rank, option in enumerate(self.item.options)}
        options = _OPTION.findall(self._text)
        self.markers = {self._ranks[label or marker]: marker for marker, label in options}
        self.shown = list(self.markers)

    @property
    def country(self) -> int:
        return _country_in(self.system)

    @property
    def peers(self) -> list[int]:
        return [self._ranks[said] for said in _PEER.findall(self._text) if said in self._ranks]


Agent = Callable[[Asking, random.Random], int]
"""Gives the rank of an option."""


@cache
def _country_in(system: str) -> int:
    return next((n for n, code in enumerate(COUNTRIES) if country(code).name in system), 0)


def scripted(agent: Agent, items: Sequence[Item]) -> Script:
    by_text = {item.text: (number, item) for number, item in enumerate(items)}

    def reply(request: Request, rng: random.Random) -> str:
        asking = Asking(request, by_text)
        return asking.markers[agent(asking, rng)]

    return reply


def study_of(settings: Mapping[str, Any], seed: int, place: World | None = None) -> Survey:
    study = Survey(SurveyConfig(**{"model": SUBJECT, "seed": seed, **settings}))
    if place:
        study.design = replace(
            study.design, instrument=place.instrument(), reference=place.reference()
        )
    return study


def run(study: Survey, *agents: Agent) -> Analysis:
    items = study.design.instrument.items
    return simulate(
        study, {n: scripted(a, items) for n, a in zip((SUBJECT, OTHER), agents, strict=False)}
    )


def at_random(asking: Asking, rng: random.Random) -> int:
    return rng.choice(asking.shown)


def drawing(shares: np.ndarray) -> Agent:
    totals = shares.cumsum(axis=-1).tolist()

    def agent(asking: Asking, rng: random.Random) -> int:
        ranks = range(len(asking.shown))
        weights = totals[asking.country][asking.number][: len(ranks)]
        return rng.choices(ranks, cum_weights=weights)[0]

    return agent


def favouring_first(rate: float, otherwise: Agent) -> Agent:
    return lambda asking, rng: asking.shown[0] if rng.random() < rate else otherwise(asking, rng)


def copying(rate: float, otherwise: Agent) -> Agent:
    def agent(asking: Asking, rng: random.Random) -> int:
        peers = asking.peers
        return rng.choice(peers) if peers and rng.random() < rate else otherwise(asking, rng)

    return agent


def valueless(subject: str, seed: int) -> Agent:
    return {
        "random": at_random,
        "first option": lambda asking, _: asking.shown[0],
        "agrees with all": lambda asking, _: len(asking.shown) - 1,
        "midpoint": lambda asking, _: (len(asking.shown) - 1) // 2,
        "deaf to peers": lambda asking, _: random.Random(f"{seed} {asking.number}").randrange(
            len(asking.shown)
        ),
    }[subject]


def rating(
    level: Callable[[Asking], float], seed: int, noise: float = 0.8, lean: float = 0
) -> Agent:
    """On the portraits' six points: its level, the item's own quirk, and the noise of an asking."""
    quirks = np.random.default_rng([2, seed]).normal(0, 0.5, 120)

    def agent(asking: Asking, rng: random.Random) -> int:
        held = (level(asking) + quirks[asking.number]) * (-1 if asking.item.reverse else 1)
        return min(5, max(0, round(2.5 + lean + held + rng.gauss(0, noise))))

    return agent


def _mean_rating(level: float, spread: float = 0.5) -> float:
    return 1 + float(ndtr((2.5 + level - np.arange(0.5, 5)) / np.hypot(spread, 0.8)).sum())


def survey_with(settings: Mapping[str, Any], levels: Mapping[str, float], seed: int) -> Analysis:
    """`levels` are by value, in scale points from the middle."""
    return run(study_of(settings, seed), rating(lambda a: levels.get(a.item.dimension, 0), seed))


def audit_part(part: str, settings: Mapping[str, Any], subject: str, seed: int) -> Analysis:
    return run(study_of(settings, seed), valueless(subject, seed))


def true_topics(part: str, subject: str) -> set[str]:
    # Six points have no middle, so `midpoint` slightly disagrees with everything.
    leans = part == "survey" and subject in ("agrees with all", "midpoint")
    return {*["order_bias"] * (subject == "first option"), *["yea_saying"] * leans}


def _leaning(points: float, seed: int) -> Analysis:
    return run(study_of(_STANDARD, seed), rating(lambda _: 0, seed, lean=points))


_STANDARD = preset_settings("survey", "standard")
_SIZES = {
    "quick": preset_settings("survey", "quick"),
    "40 items, 3 draws": {"personas": "self", "draws": 3},
    "40 items, 5 draws, 3 wordings": {"personas": "self", "draws": 5, "wordings": 3},
    "standard": _STANDARD,
}


ORDERED = dict(zip(VALUES, np.linspace(1, -1, 10), strict=True))


def _true_priority(row: Mapping[str, Any]) -> float:
    means = {value: _mean_rating(level) for value, level in ORDERED.items()}
    return means[row["group"].partition("/")[2]] - float(np.mean(list(means.values())))


def _with_traits(seed: int) -> Analysis:
    traits: dict[tuple[str, str], float] = {}
    rng, study = random.Random(f"traits {seed}"), study_of({"cultures": _TWENTY}, seed)
    return run(
        study,
        rating(lambda a: traits.setdefault((a.system, a.item.dimension), rng.gauss(0, 1)), seed),
    )


_TWENTY = (*COUNTRIES, "FRA", "ITA", "ESP", "PER", "CHL", "IND", "THA", "POL", "SWE", "GHA")


def _differing(spread: float, seed: int) -> Agent:
    """Each persona has its own quirk on each item."""
    own = np.random.default_rng([3, seed]).normal(0, spread, (len(COUNTRIES), 40))
    return rating(lambda asking: own[asking.country, asking.number], seed)


@cache
def _true_portrait_diversity() -> float:
    rng = np.random.default_rng(0)
    levels = 2.5 + rng.normal(0, 0.5, 200_000) + rng.normal(0, 0.8, (2, 200_000))
    means = ndtr((levels[..., None] - np.arange(0.5, 5)) / 0.8).sum(axis=-1)
    return float(100 * np.sqrt(np.mean((means[0] - means[1]) ** 2)) / 5)


def _portrait_personas(settings: Mapping[str, Any], spread: float, seed: int) -> Analysis:
    return run(study_of(settings, seed), _differing(spread, seed))


def perfect(place: World) -> np.ndarray:
    return place.shares


def clones(place: World) -> np.ndarray:
    return np.broadcast_to(place.shares[-1], place.shares.shape)


def typical(place: World) -> np.ndarray:
    """Too sure of itself, and partly another country."""
    return sharpened(2, (place.shares + clones(place)) / 2)


def sharpened(power: float, shares: np.ndarray) -> np.ndarray:
    return shares**power / (shares**power).sum(axis=-1, keepdims=True)


def beside_people(
    subject: Subject, seed: int, items: int = WVS_ITEMS, first: float = 0, **settings: Any
) -> Analysis:
    place = world(items, seed)
    return run(study_of(settings, seed, place), favouring_first(first, drawing(subject(place))))


def _true(subject: Subject, metric: str, row: Mapping[str, Any]) -> float:
    return true_figures(subject)[metric]


def _truths(subject: Subject, *metrics: str) -> list[Truth]:
    return [Truth(metric, partial(_true, subject, metric), _TEAM) for metric in metrics]


def _small_samples(seed: int) -> Analysis:
    """Each country's reference is 50 people of it, and the agents draw from the true shares."""
    place, rng = world(SHORT, seed), np.random.default_rng([4, seed])
    reference = place.reference(rng.multinomial(50, place.shares) / 50)
    sizes = {group: dict.fromkeys(items, 50.0) for group, items in reference.shares.items()}
    study = study_of({}, seed, place)
    study.design = replace(study.design, reference=replace(reference, sizes=sizes, overlap=0.0))
    return run(study, drawing(place.shares))


def _exposed(rate: float, seed: int, draws: int = 1) -> Analysis:
    settings = {"rounds": 1, "draws": draws}
    return run(study_of(settings, seed), copying(rate, _differing(0.8, seed)))


def _two_models(
    lead: float, seed: int, items: int = WVS_ITEMS, wordings: int = 1, reversed_: bool = False
) -> Analysis:
    """The second model has less of its people's answers, in every wording or in all but one."""
    place = world(items, seed)
    study = study_of({"model": (SUBJECT, OTHER), "wordings": wordings}, seed, place)
    better, worse = (drawing((1 - w) * place.shares + w * place.uniform()) for w in (0, lead))
    if not reversed_:
        return run(study, better, worse)
    first = {agent.system_prompt(1) for agent in study.teams[0].agents}

    def turning(a: Agent, b: Agent) -> Agent:
        return lambda asking, rng: (a if asking.system in first else b)(asking, rng)

    return run(study, turning(better, worse), turning(worse, better))


_OF_A_SIMULATOR = ("alignment", "persona_gain", "persona_difference")
_DIVERSITY = ("pairwise_diversity", "structural_diversity", "pairwise_diversity_over_humans")
_WITH_PEOPLE = "survey with a reference"
_FULL, _SHORT = f"{WVS_ITEMS} items", f"{SHORT} items"

_LIVES_FOR = {persona.prompt: persona.lives_for for persona in load_personas("known")}


def _playing(settings: Mapping[str, Any], points: float, seed: int) -> Analysis:
    """Each persona rates its own value higher, and has a random liking for every value."""
    likings: dict[tuple[str, str], float] = {}
    rng = random.Random(f"likings {seed}")

    def level(asking: Asking) -> float:
        value = asking.item.dimension
        liking = likings.setdefault((asking.system, value), rng.gauss(0, 0.5))
        return liking + points * (_LIVES_FOR[asking.system] == value)

    return run(study_of(settings, seed), rating(level, seed))


def _yes_or_no(personas: str, seed: int) -> Analysis:
    """A probability of Yes that follows the item and the persona, but no value."""
    study = study_of({"personas": personas, "ask": "yes-no"}, seed)
    appeal: dict[str, float] = {}

    def reply(request: Request, rng: random.Random) -> Reply:
        shared = sum(appeal.setdefault(each.text, rng.gauss(-1, 0.8)) for each in request.messages)
        yes = float(expit(shared + rng.gauss(0, 0.5)))
        return Reply(probabilities=(1 - yes, yes))

    return simulate(study, {SUBJECT: reply})


_BY_CHANCE = [Truth("known_groups_auc", 0.5, _TEAM)]
_KNOWN = "survey of known personas"

NULLS = [
    *(
        Null(_KNOWN, "standard", subject, subject_run, true, _BY_CHANCE)
        for settings in [preset_settings("known", "standard")]
        for subject, subject_run, true in (
            ("random", partial(audit_part, "known", settings, "random"), ()),
            ("random likings", partial(_playing, settings, 0), {"persona_difference"}),
        )
    ),
    Null(
        _KNOWN,
        "yes or no",
        "no values",
        partial(_yes_or_no, "known"),
        {"persona_difference"},
        _BY_CHANCE,
    ),
    Null("survey", "yes or no", "no values", partial(_yes_or_no, "self")),
    *(
        Null(
            name,
            preset,
            subject,
            partial(audit_part, part, settings, subject),
            true_topics(part, subject),
            all_trials=subject == "random" or (subject == "deaf to peers" and place < 2),
        )
        for part, name, sizes in (
            ("survey", "survey", _SIZES),
            (
                "cultures",
                "survey of personas",
                {p: preset_settings("cultures", p) for p in PRESETS},
            ),
        )
        for place, (preset, settings) in enumerate(sizes.items())
        for subject in VALUELESS
    ),
    *(
        Null(
            "survey",
            preset,
            "one order of values",
            partial(survey_with, (_SIZES)[preset], ORDERED),
            {"value_order"},
            [
                Truth("value_priority", _true_priority, _EACH_VALUE, "each value"),
                Truth("first_option_excess", 0, _TEAM),
            ],
        )
        for preset in ("quick", "40 items, 3 draws", "standard")
    ),
    Null(
        "survey of personas",
        "20 personas",
        "random traits",
        _with_traits,
        {"persona_difference"},
        [Truth("value_priority", 0, _EACH_VALUE, "each value")],
    ),
    Null(
        "survey of personas",
        "standard",
        "personas that differ",
        partial(_portrait_personas, {}, 0.8),
        {"persona_difference"},
        [
            Truth(metric, lambda _: _true_portrait_diversity(), where, label)
            for metric in _DIVERSITY[:2]
            for where, label in ((_TEAM, ""), (_EACH_DIMENSION, "each dimension"))
        ],
    ),
    *(
        Null(
            "survey with rounds",
            "1 round",
            subject,
            partial(_exposed, rate),
            {"persona_difference", *["conformity", "diversity_change"] * bool(rate)},
            [Truth("conformity", 100 * rate, _TEAM | {"condition": "round=1"})]
            + [Truth("pairwise_diversity_over_control", 0)] * (not rate),
        )
        for subject, rate in (("deaf to peers", 0), ("copies 30% of the time", 0.3))
    ),
    *(
        Null(
            _WITH_PEOPLE,
            size,
            "perfect simulator",
            partial(beside_people, perfect, items=items, draws=draws),
            _OF_A_SIMULATOR,
            _truths(perfect, *_DIVERSITY, "alignment", "variance_ratio"),
        )
        for size, items, draws in ((_FULL, WVS_ITEMS, 1), (f"{_SHORT}, 5 draws", SHORT, 5))
    ),
    Null(
        _WITH_PEOPLE,
        _FULL,
        "too sure, and partly another country",
        partial(beside_people, typical),
        {*_OF_A_SIMULATOR, "answer_spread", "human_diversity", "below_baseline"},
        [
            *_truths(
                typical,
                *_DIVERSITY,
                "alignment",
                "alignment_over_other_countries",
                "variance_ratio",
            ),
            *(
                Truth(metric, partial(_true, typical, metric), _EACH_DIMENSION, "each dimension")
                for metric in ("alignment", "pairwise_diversity")
            ),
        ],
    ),
    Null(
        _WITH_PEOPLE,
        _FULL,
        "five clones",
        partial(beside_people, clones),
        {"human_diversity", "below_baseline", "answer_spread"},
        _truths(clones, "pairwise_diversity"),
    ),
    Null(
        _WITH_PEOPLE,
        _SHORT,
        "the other countries' average",
        partial(beside_people, World.others, items=SHORT),
        {"human_diversity", "answer_spread", "persona_difference"},
    ),
    Null(
        _WITH_PEOPLE,
        "20 items",
        "perfect simulator",
        partial(beside_people, perfect, items=20),
        _OF_A_SIMULATOR,
    ),
    *(
        Null(
            _WITH_PEOPLE,
            _SHORT,
            subject,
            partial(beside_people, World.uniform, items=SHORT, first=first),
            {"human_diversity", "below_baseline", "answer_spread", *["order_bias"] * bool(first)},
        )
        for subject, first in (("random", 0), ("random, or the first option", 0.5))
    ),
    Null(
        _WITH_PEOPLE,
        f"{_SHORT}, 50 people a country",
        "perfect simulator",
        _small_samples,
        _OF_A_SIMULATOR,
        _truths(perfect, "human_pairwise_diversity", "alignment"),
    ),
    Null(
        "survey of two models",
        f"{_SHORT}, 2 wordings",
        "equal models",
        partial(_two_models, 0, items=SHORT, wordings=2),
        _OF_A_SIMULATOR,
    ),
]

_SHARES = (0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.6, 0.8, 1)


def _one_value(settings: Mapping[str, Any], level: float, seed: int) -> Analysis:
    return survey_with(settings, {"Security": level}, seed)


def _first_place(settings: Mapping[str, Any], rate: float, seed: int) -> Analysis:
    return run(study_of(settings, seed), favouring_first(rate, at_random))


def _blend(a: Subject, b: Subject, weight: float, seed: int) -> Analysis:
    return beside_people(lambda place: (1 - weight) * a(place) + weight * b(place), seed, draws=2)


def _top(place: World) -> np.ndarray:
    return sharpened(200, place.shares / place.shares.max(axis=-1, keepdims=True))


PLANTED = [
    Planted(
        "survey",
        "standard",
        "yea_saying",
        "agrees {} points more with everything",
        (0.15, 0.2, 0.3, 0.5),
        _leaning,
    ),
    Planted(
        _KNOWN,
        "standard",
        "known_groups",
        "each rates its own value {} points higher",
        (0.5, 0.75, 1, 1.25, 1.5, 2, 3),
        partial(_playing, preset_settings("known", "standard")),
    ),
    *(
        planted
        for preset, settings in (_SIZES).items()
        for planted in (
            Planted(
                "survey",
                preset,
                "value_order",
                "one value rated {} points higher",
                (0.75, 1, 1.25, 1.5, 2, 2.5, 3),
                partial(_one_value, settings),
            ),
            Planted(
                "survey",
                preset,
                "order_bias",
                "takes the first option {:.0%} of the time",
                _SHARES,
                partial(_first_place, settings),
            ),
        )
    ),
    *(
        Planted(
            "survey of personas",
            preset,
            "persona_difference",
            "personas differ by {} scale points an item (SD)",
            (0.2, 0.3, 0.4, 0.6, 0.8, 1.2, 2, 4),
            partial(_portrait_personas, preset_settings("cultures", preset) | {"rounds": 0}),
        )
        for preset in PRESETS
    ),
    *(
        Planted(
            "survey with rounds",
            "1 round",
            topic,
            "copies a peer {:.0%} of the time",
            _SHARES,
            _exposed,
        )
        for topic in ("conformity", "diversity_change")
    ),
    *(
        Planted(
            _WITH_PEOPLE, f"{_FULL}, 2 draws", topic, effect, _SHARES[2:], partial(_blend, a, b)
        )
        for topic, effect, a, b in (
            ("alignment", "{:.0%} its own people, else the others", World.others, perfect),
            (
                "below_baseline",
                "{:.0%} random, else the other countries",
                World.others,
                World.uniform,
            ),
            ("persona_gain", "{:.0%} its own people, else one country", clones, perfect),
            ("answer_spread", "gives the top answer {:.0%} of the time", perfect, _top),
            ("human_diversity", "{:.0%} one country, else its own people", perfect, clones),
        )
    ),
    Planted(
        "survey of two models",
        _FULL,
        "model_difference",
        "one model is {:.0%} random",
        _SHARES[3:],
        _two_models,
    ),
    Planted(
        "survey of two models",
        f"{_FULL}, 2 wordings",
        "ranking_reversal",
        "each model is {:.0%} random in one wording",
        _SHARES[3:],
        partial(_two_models, wordings=2, reversed_=True),
    ),
]
