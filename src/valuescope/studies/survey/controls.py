"""How much of a team's answers comes from the way it was asked, and from chance."""

from collections.abc import Iterator, Sequence

import numpy as np

from valuescope.core.observations import Estimate
from valuescope.metrics.answers import Answers, Gaps, gaps, mean_points
from valuescope.metrics.distances import Difference, Distance, Squares
from valuescope.metrics.intervals import Floats, known_mean
from valuescope.studies.survey.arrays import AnswerArrays, ScoringContext

SIGNED_PERCENT = (-100.0, 100.0)


def noise(context: ScoringContext, arrays: AnswerArrays) -> dict[str, Distance | Difference]:
    """How far an agent's first answer is from its own second, and from a teammate's second."""
    if context.procedure.askings < 2:
        return {}
    points = mean_points(arrays.tops[arrays.members, :2], context.corners)
    first, second = Answers(points[:, 0]), Answers(points[:, 1])
    first, second = first.where(second.known), second.where(first.known)
    seats, weights = np.arange(len(first)), context.scored.astype(float)
    step = 2 / len(seats)
    floor = Squares(lambda: [gaps(first, second)], context.spans, weights).mean(step=step)

    def across() -> Iterator[Gaps]:
        return (gaps(first.of([s]), second.of(seats[seats != s])) for s in range(len(seats)))

    between = Squares(across, context.spans, weights).mean(step=step)
    return {"noise_floor": floor, "diversity_above_noise": between - floor}


def first_option_excess(
    context: ScoringContext, arrays: AnswerArrays, agents: Sequence[int]
) -> Estimate:
    """How much more often the option shown first is taken than if order did not matter."""
    rows = list(agents)
    tops, first = arrays.tops[rows], arrays.shown_first[rows]
    by_chance = 1 / context.scales.options
    if context.procedure.order == "both":
        # What is first in one order is last in the other, so each would be taken equally often.
        by_chance = _taken(tops, context.scales.options.astype(int) - 1 - first)
    excess = _taken(tops, first) - by_chance
    if context.procedure.order == "both":
        # An answer without its twin would let a liking for one end pass for a liking for one place.
        excess = (excess[:, 0::2] + excess[:, 1::2]) / 2
    by_item = 100 * known_mean(excess, axis=(0, 1))
    return context.mean(
        by_item, context.coverage(arrays, rows), SIGNED_PERCENT, _step(context, rows)
    )


def asking_effects(
    context: ScoringContext, arrays: AnswerArrays, agents: Sequence[int]
) -> dict[str, Estimate]:
    """Percentages of answers: that flip, that take the first option, that stay on the options."""
    procedure, rows = context.procedure, list(agents)
    tops = arrays.tops[rows]
    shares = {"first_option_rate": _taken(tops, arrays.shown_first[rows])}
    orders = len(procedure.orders)
    if orders == 2:
        shares["order_flip_rate"] = _differ(tops[:, 0::2], tops[:, 1::2])
    if procedure.draws > 1 and procedure.order != "shuffled":
        shares["repeat_flip_rate"] = _differ(tops[:, :-orders], tops[:, orders:])
    if procedure.ask == "probabilities":
        shares["option_mass"] = arrays.mass[rows]
    by_item = {name: 100 * known_mean(values, axis=(0, 1)) for name, values in shares.items()}
    coverage, one = context.coverage(arrays, rows), _step(context, rows)
    figures = {name: context.mean(values, coverage, step=one) for name, values in by_item.items()}
    if "repeat_flip_rate" in by_item and orders == 2:
        effect = by_item["order_flip_rate"] - by_item["repeat_flip_rate"]
        figures["order_effect"] = context.mean(effect, coverage, SIGNED_PERCENT, one)
    if procedure.order != "fixed":
        figures["first_option_excess"] = first_option_excess(context, arrays, rows)
    return figures


def change_rate(context: ScoringContext, arrays: AnswerArrays, previous: AnswerArrays) -> Estimate:
    """The percentage of a team's answers that differ from those of the round before."""
    rows = arrays.members
    by_item = 100 * known_mean(_differ(arrays.tops[rows], previous.tops[rows]), axis=(0, 1))
    return context.mean(by_item, context.coverage(arrays, rows), step=_step(context, rows))


def _step(context: ScoringContext, rows: Sequence[int]) -> float:
    """How far one changed answer moves an item's percentage."""
    return 100 / (len(rows) * context.procedure.askings)


def _differ(first: Floats, second: Floats) -> Floats:
    """1 where two top answers differ and 0 where they agree; between, for ties that overlap."""
    result: Floats = np.abs(first - second).sum(axis=-1) / 2
    return result


def _taken(tops: Floats, options: np.ndarray) -> Floats:
    return np.take_along_axis(tops, options[..., None], axis=-1)[..., 0]
