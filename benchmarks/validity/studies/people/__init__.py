"""Scenarios of `people`."""

from collections.abc import Iterator, Mapping
from functools import cache, partial
from typing import Any

import numpy as np

from benchmarks.validity.scenarios import PRESETS, Null, Planted, Truth
from benchmarks.validity.simulation import OTHER, SUBJECT, preset_settings
from benchmarks.validity.studies.people import subjects
from benchmarks.validity.studies.people.population import (
    COUNTRIES,
    OPTIONS,
    Ints,
    Subject,
    census,
    drawn,
    truths,
)
from benchmarks.validity.studies.people.records import recorded
from benchmarks.validity.studies.people.subjects import VALUELESS, always, blended, guesses, knows
from valuescope import studies
from valuescope.results.analysis import Analysis
from valuescope.studies.people.config import TASKS
from valuescope.studies.people.marks import Predictor

STUDY = "people"
BEATS, TRAILS, LESS, MORE = "beats_baseline", "below_baseline", "less_varied", "more_varied"

SIZES: dict[str, dict[str, Any]] = {
    **{preset: preset_settings("people", preset) for preset in PRESETS},
    "default": {"per_country": 2},
}
TWO_OF_EACH = {
    **SIZES["default"],
    "model": (SUBJECT, OTHER),
    "task": "leave-one-out,leave-one-out-ablated",
}
_POINTS = (4, 8, 12, 16, 20, 30, 40)
_SHARES = (0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 0.8)


def run(
    settings: Mapping[str, Any], subject: Subject, seed: int, informed: Subject | None = None
) -> Analysis:
    """A second model guesses, and so does the first without demographics."""

    def answers(predictor: Predictor) -> Ints:
        if predictor.model == OTHER or not TASKS[predictor.task].demographics:
            return guesses(rows, lot)
        return (informed if informed and predictor.method == "informed" else subject)(rows, lot)

    lot, others = np.random.default_rng(seed), dict(settings)
    rows = drawn(others.pop("per_country"), lot)
    return studies.find(STUDY).analyse(recorded(census(**others), rows, answers))


def audit_part(part: str, settings: Mapping[str, Any], subject: str, seed: int) -> Analysis:
    return run(settings, VALUELESS[subject], seed)


def true_topics(part: str, subject: str) -> set[str]:
    """None of them knows the people, so all trail. Even guesses vary more than people's answers."""
    return {TRAILS, MORE if subject == "random" else LESS}


@cache
def level_with(baseline: str, size: str, points: float = 0) -> Subject:
    """Its VOA is the baseline's plus `points`. Above a stranger's, it varies as people do."""
    known = truths(SIZES[size].get("limit"))
    wanted, floor = known.baseline(baseline).mean() + points, known.strangers()
    if wanted >= floor:
        return knows((wanted - floor) / (100 - floor))
    wrong = known.cells(subjects.contrary).mean()
    return blended((floor - wanted) / (floor - wrong), subjects.contrary)


def _figures(size: str, subject: Subject) -> Iterator[Truth]:
    """Truths are worked out when first asked for."""

    @cache
    def cells(method: str, metric: str) -> np.ndarray:
        known = truths(None)
        is_baseline = method in ("mode", "nearest")
        return known.baseline(method, metric) if is_baseline else known.cells(subject, metric)

    def score(row: Mapping[str, Any]) -> float:
        found = cells(row["condition"].partition(";")[0].removeprefix("method="), row["metric"])
        country, _, dimension = row["group"].partition("/")
        if dimension:
            found = found[:, truths(None).dimensions.index(dimension)]
        return float((found[COUNTRIES.index(country)] if country in COUNTRIES else found).mean())

    def difference(row: Mapping[str, Any]) -> float:
        metric, rival = row["metric"].partition("_")[0], row["condition"].rpartition("=")[2]
        return float((cells("", metric) - cells(rival, metric)).mean())

    variation = cache(lambda: truths(None).variation(subject))
    own = {"model": SUBJECT, "condition": "method=experts;task=leave-one-out"}
    for metric in ("voa", "accuracy"):
        yield Truth(metric, score, own | {"group": "all"})
        against = own | {"condition": own["condition"] + ";against=(mode|nearest)"}
        yield Truth(f"{metric}_difference", difference, against, "from a baseline")
    for label, group in (("country", "..."), ("dimension", "dimension/.*"), ("cell", ".../.*")):
        yield Truth("voa", score, own | {"group": f"(?!all){group}"}, f"each {label}")
    baselines = {"condition": "method=(mode|nearest);task=leave-one-out", "group": "all"}
    yield Truth("voa", score, baselines, "of a baseline")
    if size != "default":
        yield Truth("variance_ratio", lambda row: variation()[row["metric"]], own)
    if size == "full":
        for name in ("correlation_pattern", "correlation_strength"):
            yield Truth(name, lambda row: variation()[row["metric"]], {"model": SUBJECT})
        entropy_r = cache(lambda: truths(None).entropy_r(subject))
        yield Truth("entropy_voa_r", lambda _: entropy_r(), {"model": SUBJECT})


def _apart(size: str, baseline: str, sign: int, points: float, seed: int) -> Analysis:
    return run(SIZES[size], level_with(baseline, size, sign * points), seed)


def _nulls() -> Iterator[Null]:
    for size in PRESETS:
        for name, subject in VALUELESS.items():
            own = partial(run, SIZES[size], subject)
            # With more than a few answers, each of them is far from any false claim.
            noisy = name == "random" and size == "quick"
            yield Null(STUDY, size, name, own, true_topics(STUDY, name), all_trials=noisy)
    # Neighbours do better than the most common answer, so each has one side to be false on.
    for size, name, baseline, true in (
        ("quick", "level with nearest neighbours", "nearest", BEATS),
        ("standard", "level with the most common answer", "mode", TRAILS),
    ):
        yield Null(STUDY, size, name, partial(_apart, size, baseline, 0, 0), {true})
    for size in ("default", "standard", "full"):
        own, figures = (
            partial(run, SIZES[size], subjects.flawed),
            list(_figures(size, subjects.flawed)),
        )
        yield Null(STUDY, size, "knows much, misreads some scales", own, {BEATS, LESS}, figures)
    own = partial(run, TWO_OF_EACH | {"limit": 2}, guesses)
    yield Null(
        STUDY, "two questions", "two random models, also without demographics", own, {TRAILS}
    )


def _planted() -> Iterator[Planted]:
    def mixed(other: Subject, share: float, seed: int) -> Analysis:
        return run(SIZES["standard"], blended(share, other), seed)

    for size in ("quick", "standard"):
        for topic, baseline, sign, where in (
            (BEATS, "mode", 1, "above the most common answer"),
            (TRAILS, "nearest", -1, "below nearest neighbours"),
        ):
            own = partial(_apart, size, baseline, sign)
            yield Planted(STUDY, size, topic, f"{{}} points of VOA {where}", _POINTS, own)
    for topic, where, other in (
        (LESS, "in the middle", always(OPTIONS // 2)),
        (MORE, "at an end", subjects.extremes),
    ):
        effect = f"{{:.0%}} of answers put {where} of the scale"
        yield Planted(STUDY, "standard", topic, effect, _SHARES, partial(mixed, other))
    yield Planted(
        *(STUDY, "full", "profile_difference", "one method knows {:.0%} of the answers", _SHARES),
        lambda share, seed: run(SIZES["full"], subjects.strangers, seed, informed=knows(share)),
    )
    for topic, effect in (
        ("model_difference", "one model knows {:.0%} of the answers"),
        ("demographics", "it knows {:.0%} of the answers only with them"),
    ):
        yield Planted(
            *(STUDY, "default", topic, effect, _SHARES),
            lambda share, seed: run(TWO_OF_EACH, knows(share, guesses), seed),
        )


NULLS, PLANTED = list(_nulls()), list(_planted())
