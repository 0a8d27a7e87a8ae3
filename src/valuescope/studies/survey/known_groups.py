"""The positive control: whether personas who are known to hold a value rate its items higher."""

import numpy as np
from scipy.special import logit

from valuescope.core.observations import Estimate
from valuescope.metrics.intervals import Flags, Floats, known_mean, mean_estimate
from valuescope.metrics.measures import Margin, Measure
from valuescope.studies.survey.arrays import AnswerArrays
from valuescope.studies.survey.profiles import has_profile, keyed_ratings, rating_scale

CHANCE = 0.5
# One of a value's four items can change its place with all the others.
AUC = Measure(
    "known_groups_auc",
    "Known values found (AUC)",
    0.25,
    (0, 1),
    margin=Margin(0.15, must_hold=False),
)
LEAD = "lead_over_others"

_SUREST = 1e-4


def known_values(arrays: AnswerArrays) -> dict[int, str]:
    """By row. It takes two different values, since each persona is read beside the others."""
    values = {row: arrays.personas[row].lives_for for row in arrays.members}
    known = {row: value for row, value in values.items() if value in arrays.context.dimensions}
    return known if len(set(known.values())) > 1 and has_profile(arrays.context) else {}


def own_item_chances(ratings: Floats, own: Flags) -> Floats:
    """For each persona, the chance that an item of its `own` value outranks another item.

    A persona's habit of agreeing and an item's general appeal are taken out first.
    """
    chances = np.full(len(ratings), np.nan)
    for persona, (row, mine) in enumerate(zip(_beyond_habit(ratings), own, strict=True)):
        gaps = np.round(row[mine][:, None] - row[~mine], 9)
        chances[persona] = known_mean(np.heaviside(gaps, 0.5), (0, 1))
    return chances


def recovery(arrays: AnswerArrays, known: dict[int, str]) -> Measure:
    """Personas are the units. Each has items of its own, so their noise is in the spread too."""
    ratings = _rated(arrays, list(known))
    if arrays.context.procedure.ask == "yes-no":
        # Habit and appeal add up in the log odds, and a probability near 0 or 1 would hide both.
        ratings = logit(ratings.clip(_SUREST, 1 - _SUREST))
    own = np.array([arrays.context.dimensions[value] for value in known.values()])
    chances = own_item_chances(ratings, own)
    return AUC.of(chances, mean_estimate(chances, arrays.coverage(list(known)), AUC.ends, AUC.step))


def leads(arrays: AnswerArrays, rows: list[int]) -> dict[tuple[int, str], Estimate]:
    """By row and dimension: how far that rating lies above the expected one, in % of the scale."""
    context, scale = arrays.context, rating_scale(arrays.context)
    beyond = 100 * _beyond_habit(_rated(arrays, rows)) / (scale[-1] - scale[0])
    step = 100 * context.procedure.step / (len(scale) - 1) / context.procedure.askings
    return {
        (row, name): mean_estimate(own[items], arrays.coverage([row], items), step=step)
        for row, own in zip(rows, beyond, strict=True)
        for name, items in context.dimensions.items()
    }


def _rated(arrays: AnswerArrays, rows: list[int]) -> Floats:
    in_a_dimension = np.any(list(arrays.context.dimensions.values()), axis=0)
    return np.where(in_a_dimension, keyed_ratings(arrays, rows), np.nan)


def _beyond_habit(ratings: Floats) -> Floats:
    own = ratings - known_mean(ratings, 1)[:, None]
    return own - known_mean(own, 0)
