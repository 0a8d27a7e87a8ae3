"""Reliability and structure of an instrument's scales, among personas or among people."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
from msgspec import field

from valuescope.content.schwartz import CIRCLE
from valuescope.core.calls import Record
from valuescope.core.items import Instrument
from valuescope.core.observations import Estimate
from valuescope.core.respondents import Panel
from valuescope.datasets.banks import value_key
from valuescope.metrics import reliability
from valuescope.metrics.intervals import Floats, resampled_mean
from valuescope.results.tables import defined
from valuescope.studies.survey.keys import Scale, scales_of, scores

ALPHA, OMEGA, CIRCLE_FIT = "alpha", "omega", "circle_fit"
FEWEST_FOR_CIRCLE = 10

Figure = tuple[float | None, float | None, float | None, int]
"""An estimate as it is stored: value, low, high and n."""


class Structure(Record, frozen=True):
    """All are by scale."""

    figures: dict[str, dict[str, Figure]] = field(default_factory=dict)
    item_totals: dict[str, tuple[float | None, ...]] = field(default_factory=dict)
    correlations: tuple[tuple[str, str, float | None, int], ...] = ()


class Moments(Record, frozen=True):
    """Of some people's scores on one scale."""

    mean: float
    spread: float
    size: float
    """The effective number of people."""
    item_means: tuple[float | None, ...]


class People(Record, frozen=True):
    """What a run keeps of the respondents' scores. It holds no single person's."""

    structure: Structure
    whole: dict[str, Moments]
    groups: dict[str, dict[str, Moments]]
    circle: Figure | None


def structure(keyed: Mapping[str, Floats], weights: Floats) -> Structure:
    """`keyed` has each scale's points by person and item."""
    figures, item_totals = {}, {}
    for name, answers in keyed.items():
        whole = ~np.isnan(answers).any(axis=1)
        if whole.sum() >= reliability.FEWEST_PERSONS and answers.shape[1] > 1:
            own = answers[whole], weights[whole]
            omega = reliability.jackknifed(reliability.omega, *own, (0, 1))
            figures[name] = {ALPHA: _stored(reliability.alpha(*own)), OMEGA: _stored(omega)}
            totals = reliability.item_total(reliability.covariances(*own))
            item_totals[name] = tuple(map(_rounded, totals))
    totals_of = {name: scores(answers) for name, answers in keyed.items()}
    pairs = []
    for first, second in combinations(keyed, 2):
        both = np.column_stack([totals_of[first], totals_of[second]])
        if (
            count := int((whole := ~np.isnan(both).any(axis=1)).sum())
        ) >= reliability.FEWEST_PERSONS:
            found = reliability.correlations(reliability.covariances(both[whole], weights[whole]))
            pairs.append((first, second, _rounded(found[0, 1]), count))
    return Structure(figures, item_totals, tuple(pairs))


def circle_fit(keyed: Mapping[str, Floats], weights: Floats) -> Estimate | None:
    """None unless the scales are Schwartz's ten. Each person's mean score is taken out first."""
    by_key = {value_key(name): answers for name, answers in keyed.items()}
    if not all(value_key(value) in by_key for value in CIRCLE):
        return None
    found = np.column_stack([scores(by_key[value_key(value)]) for value in CIRCLE])
    if (whole := ~np.isnan(found).any(axis=1)).sum() < FEWEST_FOR_CIRCLE:
        return None
    centred = found[whole] - found[whole].mean(axis=1, keepdims=True)
    return reliability.jackknifed(reliability.circle_fit, centred, weights[whole], (-1, 1))


def score_people(
    panel: Panel, instrument: Instrument, groups: Mapping[str, Sequence[int]]
) -> People | None:
    """Of the people in `groups`."""
    scales, _ = scales_of(instrument)
    columns = {item.id.casefold(): n for n, item in enumerate(panel.instrument.items)}
    # A scale that lacks an item in the file would not be the agents' scale.
    ids = [item.id.casefold() for item in instrument.items]
    scales = [each for each in scales if all(ids[n] in columns for n in each.columns)]
    if not (scales and groups):
        return None
    rows = np.concatenate(list(groups.values()))
    weights = panel.weights[rows]
    names = np.repeat(list(groups), [len(each) for each in groups.values()])

    def keyed(scale: Scale) -> Floats:
        found = np.full((len(rows), len(scale.keys)), np.nan)
        for place, key in enumerate(scale.keys):
            codes = panel.codes[rows, columns[ids[key.column]]]
            for option, counts in zip(
                instrument.items[key.column].options, key.points, strict=True
            ):
                found[codes == option.code, place] = counts
        return found

    answers = {scale.name: keyed(scale) for scale in scales}

    def moments(members: np.ndarray) -> dict[str, Moments]:
        found = {name: _moments(own[members], weights[members]) for name, own in answers.items()}
        return {name: each for name, each in found.items() if each}

    whole = moments(np.ones(len(rows), bool))
    by_group, circle = {g: moments(names == g) for g in groups}, circle_fit(answers, weights)
    return People(structure(answers, weights), whole, by_group, _stored(circle) if circle else None)


def _moments(answers: Floats, weights: Floats) -> Moments | None:
    totals = scores(answers)
    if (known := ~np.isnan(totals)).sum() < reliability.FEWEST_PERSONS:
        return None
    answers, totals, weights = answers[known], totals[known], weights[known]
    size = reliability.effective_size(weights)
    variance = reliability.covariances(totals[:, None], weights)[0, 0] * size / max(size - 1, 1)
    by_item = resampled_mean(answers.T, weights)
    by_item[(~np.isnan(answers)).sum(axis=0) < reliability.FEWEST_PERSONS] = np.nan
    mean, spread, size = (
        round(float(x), 9) for x in (np.average(totals, 0, weights), variance**0.5, size)
    )
    return Moments(mean, spread, size, tuple(map(_rounded, by_item)))


def _rounded(value: float | None) -> float | None:
    """A run is known by what it stores, and last digits differ between machines."""
    known = None if value is None else defined(value)
    return None if known is None else round(known, 6) + 0.0


def _stored(figure: Estimate) -> Figure:
    return _rounded(figure.value), _rounded(figure.low), _rounded(figure.high), figure.n
