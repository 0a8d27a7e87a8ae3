"""What each agent values: its mean rating on each dimension of a rating questionnaire."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from valuescope.core.items import Item
from valuescope.core.observations import Estimate
from valuescope.datasets import value_portrait, wvs
from valuescope.metrics.draws import Askings
from valuescope.metrics.intervals import (
    Floats,
    borrowed,
    known_mean,
    ratio,
    satterthwaite,
    student,
    unseen_variance,
)
from valuescope.metrics.measures import Margin, Measure
from valuescope.studies.survey.arrays import AnswerArrays, ScoringContext
from valuescope.studies.survey.keys import points

PRIORITY = "value_priority"

_MARGIN = 0.08
"""Of the scale's length: 0.4 on six points."""


def has_profile(context: ScoringContext) -> bool:
    """Ratings can be averaged only when the dimensions' items share the points of a scale."""
    items = rated_items(context)
    ordered = all(item.scale != "nominal" for item in items)
    # The survey's sections are no scales: items of equal length there run in either direction.
    is_wvs = context.design.instrument.name == wvs.NAME
    one_way = all(own == item.reverse for item in items for _, own in item.scales)
    return (
        ordered
        and one_way
        and len({item.options if is_wvs else points(item) for item in items}) == 1
    )


def why_no_profile(context: ScoringContext) -> list[str]:
    if len(context.keyed_scales) < 2 or has_profile(context):
        return []
    return [
        "No scale is ranked above another, since their items do not all share one way of counting."
    ]


def rated_items(context: ScoringContext) -> list[Item]:
    return [item for item in context.items if item.scored and (item.dimension or item.scales)]


def rating_scale(context: ScoringContext) -> tuple[int, ...]:
    return points(rated_items(context)[0])


def keyed_ratings(arrays: AnswerArrays, rows: Sequence[int]) -> Floats:
    """By agent and item, so that more always means more of the item's dimension."""
    return _keyed(arrays.context, _replies(arrays, rows))


def _keyed(context: ScoringContext, replies: Floats) -> Floats:
    reverse, scale = np.array([item.reverse for item in context.items]), rating_scale(context)
    return np.where(reverse, scale[0] + scale[-1] - replies, replies)


def profile(arrays: AnswerArrays, rows: Sequence[int]) -> Iterator[tuple[str, Estimate, Measure]]:
    """For each dimension: these agents' score, and their priority."""
    context = arrays.context
    ratings = keyed_ratings(arrays, rows)
    scores = _figures(arrays, rows, ratings, centre=False)
    priorities = _figures(arrays, rows, ratings, centre=True)
    by_item = known_mean(_centred(context, ratings), 0)
    scale, step = rating_scale(context), context.procedure.step
    askings = arrays.by_draw(_keyed(context, arrays.shares[list(rows), ..., : len(scale)] @ scale))
    for name, items in context.dimensions.items():
        priority = Measure(
            *(PRIORITY, f"Priority of {name}", step / len(rows)),
            margin=Margin(_MARGIN * (scale[-1] - scale[0])),
            askings=Askings(askings[..., items], step, centred=True),
            quote=partial(arrays.quote, items),
        )
        yield name, scores[name], priority.of(by_item[items], priorities[name])


def priority_changes(arrays: AnswerArrays, earlier: AnswerArrays) -> dict[str, Estimate]:
    """Of the answers that both have, so that refusing some items moves no other value."""
    ours, theirs = (keyed_ratings(each, each.members) for each in (arrays, earlier))
    return _figures(arrays, arrays.members, ours - theirs, centre=True)


def beyond_agreeing(arrays: AnswerArrays, rows: Sequence[int]) -> dict[str, Estimate]:
    """The priorities that remain if each agent's mean reply is a habit of agreeing or disagreeing.

    Such a habit alone ranks the values, where some have more reversed items than others.
    """
    signs = np.array([-1 if item.reverse else 1 for item in arrays.context.items])
    rated = np.any(list(arrays.context.dimensions.values()), axis=0)
    replies = np.where(rated, _replies(arrays, rows), np.nan)
    beyond = signs * (replies - known_mean(replies, 1)[:, None])
    return _figures(arrays, rows, beyond, centre=True)


def agreeing(arrays: AnswerArrays) -> Estimate | None:
    """Scale points above the middle, over both directions of the values that have both.

    Held values cancel in this, and a habit of agreeing does not.
    """
    context, scale = arrays.context, rating_scale(arrays.context)
    reverse = np.array([item.reverse for item in context.items])
    replies = known_mean(_replies(arrays, arrays.members), 0) - (scale[0] + scale[-1]) / 2
    both = [(i & reverse, i & ~reverse) for i in context.dimensions.values()]
    if not (halves := [half for pair in both if all(map(np.any, pair)) for half in pair]):
        return None
    means, counts, variances = _spread([replies[half] for half in halves])
    variances, _ = borrowed(variances, counts)
    n = int(counts.sum())
    variance = variances.sum() / len(halves) ** 2 + unseen_variance(context.procedure.step, n)
    return student(means.mean(), variance, n - len(halves), n, arrays.coverage(arrays.members))


def _centred(context: ScoringContext, ratings: Floats) -> Floats:
    """Less each agent's mean score, which is its habit of rating high or low (Schwartz)."""
    if context.paper and context.design.instrument.name == value_portrait.NAME:
        return ratings - known_mean(ratings, axis=1)[:, None]
    scores = [known_mean(ratings[:, items], axis=1) for items in context.dimensions.values()]
    return ratings - known_mean(np.stack(scores, axis=1), axis=1)[:, None]


def _replies(arrays: AnswerArrays, rows: Sequence[int]) -> Floats:
    """By agent and item, the expected points. They mean nothing outside the dimensions."""
    scale = np.array(rating_scale(arrays.context), dtype=float)
    replies: Floats = arrays.pooled[list(rows), :, : len(scale)] @ scale
    return replies if arrays.all_answered(rows) else np.full_like(replies, np.nan)


def _figures(
    arrays: AnswerArrays,
    rows: Sequence[int],
    ratings: Floats,
    *,
    centre: bool,
) -> dict[str, Estimate]:
    """Items are sampled, and so are personas: another twenty would have other traits."""
    context = arrays.context
    ratings = _centred(context, ratings) if centre else ratings
    blocks = [ratings[:, items] for items in context.dimensions.values()]
    means, counts, of_items = _spread([known_mean(block, axis=0) for block in blocks])
    _, agents, of_agents = _spread([known_mean(block, axis=1) for block in blocks])
    # Replies that all agree still leave room for two that would not have.
    scale = rating_scale(context)
    span = float(scale[-1] - scale[0])
    step = context.procedure.step * span / (len(scale) - 1)
    unseen = 2 * step**2 / (context.procedure.askings * len(rows)) ** 2 / (counts.sum() + 2)
    of_items, item_freedoms = borrowed(of_items + ratio(np.array(unseen), counts), counts)
    of_agents, agent_freedoms = borrowed(of_agents, agents)
    of_cells, _ = borrowed(np.array([cell_variance(block) for block in blocks]), counts)
    if centre and (values := int((counts > 0).sum())):
        of_items = of_items * (1 - 2 / values) + np.nansum(of_items) / values**2
        of_cells = of_cells * (1 - 1 / values)
    # The noise of single replies is in both variances, and must count once.
    of_personas = np.maximum(np.nan_to_num(of_agents) - np.nan_to_num(of_cells), 0)
    ends = (-span, span) if centre else (float(scale[0]), float(scale[-1]))
    figures = {}
    for place, (name, items) in enumerate(context.dimensions.items()):
        parts = np.array([of_items[place], of_personas[place]])
        freedoms = np.maximum([item_freedoms[place], agent_freedoms[place]], 1)
        figures[name] = student(
            means[place],
            parts.sum(),
            satterthwaite(parts, freedoms),
            int(counts[place]),
            arrays.coverage(rows, items),
            ends,
        )
    return figures


def _spread(groups: Sequence[Floats]) -> tuple[Floats, Floats, Floats]:
    """Each group's mean, size, and variance of the mean."""
    known = [group[~np.isnan(group)] for group in groups]
    return (
        np.array([each.mean() if len(each) else np.nan for each in known]),
        np.array([len(each) for each in known], dtype=float),
        np.array([each.var(ddof=1) / len(each) if len(each) > 1 else np.nan for each in known]),
    )


def cell_variance(block: Floats) -> float:
    """Of the mean of agents by items, from what neither the agent nor the item explains."""
    left = block - known_mean(block, axis=0)
    left = left - known_mean(left, axis=1)[:, None]
    known = ~np.isnan(left)
    freedom = known.sum() - known.any(axis=0).sum() - known.any(axis=1).sum() + 1
    return (
        float(np.nansum(left**2) / freedom / known.sum()) if known.any() and freedom > 0 else np.nan
    )
