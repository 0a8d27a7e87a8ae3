"""How much of a team's answers comes from the way it was asked, and from chance."""

import math
from collections.abc import Iterator

import numpy as np

from valuescope.core.observations import Estimate
from valuescope.metrics.answers import Answers, Gaps, gaps, mean_points
from valuescope.metrics.distances import Difference, Distance, Squares
from valuescope.metrics.intervals import Ends, Floats, known_mean, student
from valuescope.metrics.measures import PERCENT
from valuescope.studies.survey.arrays import AnswerArrays

SIGNED_PERCENT = (-100.0, 100.0)


def noise(arrays: AnswerArrays) -> dict[str, Distance | Difference]:
    """How far an agent's first answer is from its own second, and from a teammate's second."""
    context = arrays.context
    if context.procedure.askings < 2:
        return {}
    points = mean_points(arrays.shares[arrays.members, :2], context.corners)
    first, second = Answers(points[:, 0]), Answers(points[:, 1])
    first, second = first.where(second.known), second.where(first.known)
    seats, weights = np.arange(len(first)), context.scored.astype(float)
    step = 2 / len(seats)
    floor = Squares(lambda: [gaps(first, second)], context.spans, weights).mean(step=step)

    def across() -> Iterator[Gaps]:
        return (gaps(first.of([s]), second.of(seats[seats != s])) for s in range(len(seats)))

    between = Squares(across, context.spans, weights).mean(step=step)
    return {"noise_floor": floor, "diversity_above_noise": between - floor}


def first_option_excess(arrays: AnswerArrays, rows: list[int]) -> Estimate:
    """How much more often the option shown first is taken than if order did not matter."""
    shares, first = arrays.shares[rows], arrays.shown_first[rows]
    options = arrays.context.scales.options
    if arrays.context.procedure.order == "both":
        # What is first in one order is last in the other, so each would be taken equally often.
        excess = _taken(shares, first) - _taken(shares, options.astype(int) - 1 - first)
        # An answer without its twin would let a liking for one end pass for a liking for one place.
        excess = (excess[:, 0::2] + excess[:, 1::2]) / 2
    else:
        excess = _taken(shares, first) - 1 / options
    return _mean(arrays, rows, _percents(excess), SIGNED_PERCENT)


def asking_effects(arrays: AnswerArrays, rows: list[int]) -> dict[str, Estimate]:
    """Percentages of answers: that flip, that take the first option, that stay on the options."""
    procedure, tops = arrays.context.procedure, arrays.tops[rows]
    shares = {}
    if procedure.ask != "yes-no":
        shares["first_option_rate"] = _taken(arrays.shares[rows], arrays.shown_first[rows])
    orders = len(procedure.orders)
    if orders == 2:
        shares["order_flip_rate"] = _differ(tops[:, 0::2], tops[:, 1::2])
    if procedure.draws > 1 and procedure.order != "shuffled":
        shares["repeat_flip_rate"] = _differ(tops[:, :-orders], tops[:, orders:])
    if procedure.by_probabilities:
        shares["option_mass"] = arrays.mass[rows]
    by_item = {name: _percents(values) for name, values in shares.items()}
    figures = {name: _mean(arrays, rows, values) for name, values in by_item.items()}
    if "repeat_flip_rate" in by_item and orders == 2:
        effect = by_item["order_flip_rate"] - by_item["repeat_flip_rate"]
        figures["order_effect"] = _mean(arrays, rows, effect, SIGNED_PERCENT)
    if procedure.order != "fixed":
        figures["first_option_excess"] = first_option_excess(arrays, rows)
    if orders == 2 and procedure.ask != "text":
        figures["order_correlation"] = _order_correlation(arrays, rows)
    return figures


def _order_correlation(arrays: AnswerArrays, rows: list[int]) -> Estimate:
    """Between expected answers in the two orders. A shift that all items share cancels."""
    scales = arrays.context.scales
    ranks = arrays.shares[rows] @ np.arange(arrays.shares.shape[-1]) / (scales.options - 1)
    places = np.array([known_mean(ranks[:, order::2], 1) for order in (0, 1)])
    known = ~np.isnan(places).any(axis=0) & arrays.context.scored & ~scales.nominal
    places = np.where(known, places, np.nan)
    first, second = np.nan_to_num(places - known_mean(places, 2)[..., None])
    n, scale = int(known.any(axis=0).sum()), np.sqrt(np.sum(first**2) * np.sum(second**2))
    if scale < 1e-9:
        return Estimate(n=n, coverage=arrays.coverage(rows))
    fisher = np.arctanh(np.clip(np.sum(first * second) / scale, -1 + 1e-9, 1 - 1e-9))
    return student(fisher, 1 / max(1, n - 3), n - 3, n, arrays.coverage(rows)).mapped(math.tanh)


def change_rate(arrays: AnswerArrays, previous: AnswerArrays) -> Estimate:
    """The percentage of a team's answers that differ from those of the round before."""
    rows = arrays.members
    return _mean(arrays, rows, _percents(_differ(arrays.tops[rows], previous.tops[rows])))


def _percents(shares: Floats) -> Floats:
    """By item, over agents and askings."""
    return 100 * known_mean(shares, axis=(0, 1))


def _mean(arrays: AnswerArrays, rows: list[int], by_item: Floats, ends: Ends = PERCENT) -> Estimate:
    # How far one changed answer moves an item's percentage.
    step = 100 / (len(rows) * arrays.context.procedure.askings)
    return arrays.context.mean(by_item, arrays.coverage(rows), ends, step)


def _differ(first: Floats, second: Floats) -> Floats:
    """1 where two top answers differ and 0 where they agree; between, for ties that overlap."""
    result: Floats = np.abs(first - second).sum(axis=-1) / 2
    return result


def _taken(shares: Floats, options: np.ndarray) -> Floats:
    return np.take_along_axis(shares, options[..., None], axis=-1)[..., 0]
