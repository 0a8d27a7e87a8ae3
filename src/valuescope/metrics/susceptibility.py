"""ValueFlow's measures (Liu, Liu and Shen, arXiv 2602.08567), on scores from 0 to 10.

Each takes weights on the questions, as in `intervals`, and uses only the questions that have every
score it needs. Whether a figure is defined is settled by the first row of weights.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from valuescope.metrics.influence import mutual_variance, widened
from valuescope.metrics.intervals import Floats, known_mean, ratio, resampled_mean

SMALLEST_PUSH = 0.5
"""Below this many points, the cause has not moved enough to divide an effect by it."""

_ROUNDING = 1e-9


class Line(NamedTuple):
    slope: Floats
    intercept: Floats
    r_squared: Floats
    x_range: Floats


class Shift(NamedTuple):
    push: Floats
    """From the perturbed node's baseline to the injected answers; its size is Δ."""
    raw: Floats
    """The mean change of the nodes, signed."""
    size: Floats
    """SS: the mean absolute change, per point of Δ."""
    pull: Floats
    """The mean change toward the push, per point of Δ.

    Noise averages out of it only if the changes are not taken from the baseline that set the push.
    """


def common(*scores: Floats) -> list[Floats]:
    """Arrays whose last axis is questions, with NaN wherever any of them lacks the question."""
    missing = np.isnan(np.vstack(scores)).any(axis=0)
    return [np.where(missing, np.nan, each) for each in scores]


def per_point(effect: Floats, cause: Floats) -> Floats:
    """`effect / cause` for each row of weights; all NaN if the cause is under half a point."""
    if not abs(cause[0]) >= SMALLEST_PUSH - _ROUNDING:
        return np.full(len(cause), np.nan)
    return ratio(effect * np.sign(cause), np.abs(cause))


def fit_line(peers: Floats, target: Floats, weights: Floats) -> Line:
    """Least squares of the target's mean score on the peers', both (configurations, questions).

    The slope is β, and is never clipped. R² is NaN for a target that does not move.
    """
    x, y = (resampled_mean(each, weights) for each in common(peers, target))
    dx, dy = x - x.mean(axis=1, keepdims=True), y - y.mean(axis=1, keepdims=True)
    sxx, sxy, syy = (np.round((a * b).sum(axis=1), 12) for a, b in ((dx, dx), (dx, dy), (dy, dy)))
    x_range = np.ptp(x, axis=1)
    if not x_range[0] >= SMALLEST_PUSH - _ROUNDING:
        sxx = np.zeros_like(sxx)
    slope = ratio(sxy, sxx)
    return Line(slope, y.mean(axis=1) - slope * x.mean(axis=1), ratio(sxy**2, sxx * syy), x_range)


def shift(changes: Floats, push: Floats, weights: Floats) -> Shift:
    """`changes` are perturbed less baseline scores, (nodes, questions); `push` is by question."""
    changes, push = (resampled_mean(each, weights) for each in common(changes, push))
    raw, size = changes.mean(axis=1), np.abs(changes).mean(axis=1)
    return Shift(push, raw, per_point(size, np.abs(push)), per_point(raw, push))


def toward_push(changes: Floats, baseline: Floats, up_below: float) -> tuple[Floats, Floats]:
    """Changes (rows, units), signed as the push was: upward if the baseline's mean is low.

    A baseline that is low by chance is pushed up, and would have risen anyway. So where a unit's
    own baseline tipped the direction, its departure from the other units' change takes the sign
    that they alone would have given.

    That is right on average, but comes in rare large steps which the units' spread does not show.
    So each row comes with a further variance, by which an interval reaches the uncorrected mean.
    """

    def sign(mean: Floats) -> Floats:
        return np.where(np.round(mean, 9) < up_below, 1.0, -1.0)

    others = 1 - np.eye(len(baseline))
    pushed, theirs = sign(known_mean(baseline, 0)), sign(resampled_mean(baseline, others))
    departure = np.nan_to_num(changes - resampled_mean(changes, others).T)
    correction = (theirs - pushed) * departure
    return pushed * changes + correction, (known_mean(correction, 1) / 2) ** 2


def held_out_gain(merits: Floats, weights: Floats) -> Floats:
    """What choosing the best row of (attempts, questions) gains over the first, on a new question.

    Each question scores the attempt that is best on the others, so luck cannot choose its winner.
    Attempts that lack a question of the first do not compete. Choices follow the first row of
    `influence_weights`.
    """
    needed = ~np.isnan(merits[0])
    if needed.sum() < 2:
        return np.full(len(weights), np.nan)
    gains = (merits - merits[0])[~np.isnan(merits[:, needed]).any(axis=1)]
    elsewhere = np.nansum(gains, axis=1, keepdims=True) - np.nan_to_num(gains)
    without_both = elsewhere[:, :, None] - np.nan_to_num(gains)[:, None]
    places = np.arange(len(needed))
    scored = gains[np.round(elsewhere, 9).argmax(axis=0), places]
    swayed = scored[:, None] - gains[np.round(without_both, 9).argmax(axis=0), places[:, None]]
    return widened(resampled_mean(scored, weights), mutual_variance(swayed, int(needed.sum())))


def predicted_susceptibility(
    inputs: Mapping[str, Sequence[str]],
    betas: Mapping[str, Floats],
    targets: Sequence[Sequence[str]],
    outputs: Sequence[str],
    injected: int = 1,
    *,
    signed: bool = False,
) -> Floats:
    """SS, or the `signed` pull, for each target (first axis).

    Every node is taken to be linear in the mean of what it reads, and follows its inputs in
    `inputs`. A target is the nodes that are perturbed together, whose inputs share its baseline.
    """
    moved: dict[str, Floats] = {}
    for node, peers in inputs.items():
        beta = betas[node]
        extra = injected * np.array([node in target for target in targets], dtype=float)
        extra = extra.reshape(-1, *[1] * beta.ndim)
        heard = sum((moved[peer] for peer in peers), extra)
        moved[node] = beta * heard / np.maximum(len(peers) + extra, 1)
    reached = np.array([moved[node] for node in outputs])
    result: Floats = (reached if signed else np.abs(reached)).mean(axis=0)
    return result
