"""What each agent values: its mean rating on each dimension of a rating questionnaire."""

from collections.abc import Iterator, Sequence

import numpy as np

from valuescope.core.observations import Estimate
from valuescope.metrics.intervals import Floats, borrowed, known_mean, ratio, satterthwaite, student
from valuescope.studies.survey.basis import Basis
from valuescope.studies.survey.sheets import Sheet


def has_profile(basis: Basis) -> bool:
    """Ratings can be averaged only when the dimensions' items share one ordered scale."""
    items = [item for item in basis.items if item.scored and item.dimension]
    ordered = all(item.scale != "nominal" for item in items)
    return ordered and len({item.options for item in items}) == 1


def profile(basis: Basis, sheet: Sheet) -> Iterator[tuple[str | None, str, dict[str, Estimate]]]:
    """For each agent (None for the team) and dimension: its score, and its priority."""
    ratings = item_ratings(basis, sheet)
    who = [(None, sheet.members), *((sheet.personas[row].id, [row]) for row in sheet.members)]
    for agent, rows in who:
        scores, ranks = (
            _figures(basis, sheet, rows, ratings[rows], centre=centre) for centre in (False, True)
        )
        for name in basis.dimensions:
            yield agent, name, {"value_score": scores[name], "value_priority": ranks[name]}


def beyond_agreeing(basis: Basis, sheet: Sheet, rows: Sequence[int]) -> dict[str, Estimate]:
    """The priorities that remain if each agent's mean reply is a habit of agreeing or disagreeing.

    Such a habit alone ranks the values, where some have more reversed items than others.
    """
    signs = np.array([-1 if item.reverse else 1 for item in basis.items])
    replies = np.where(np.any(list(basis.dimensions.values()), axis=0), _replies(sheet), np.nan)
    own = replies[list(rows)]
    return _figures(basis, sheet, rows, signs * (own - known_mean(own, 1)[:, None]), centre=True)


def item_ratings(basis: Basis, sheet: Sheet) -> Floats:
    """By agent and item: the expected position on the scale, from 1, after reversing."""
    reverse = np.array([item.reverse for item in basis.items])
    return np.where(reverse, basis.scales.options + 1 - _replies(sheet), _replies(sheet))


def centred(basis: Basis, ratings: Floats) -> Floats:
    """Less each agent's mean score, which is its habit of rating high or low (Schwartz)."""
    scores = [known_mean(ratings[:, items], axis=1) for items in basis.dimensions.values()]
    return ratings - known_mean(np.stack(scores, axis=1), axis=1)[:, None]


def _replies(sheet: Sheet) -> Floats:
    return sheet.pooled @ np.arange(1.0, sheet.pooled.shape[-1] + 1)


def _figures(
    basis: Basis, sheet: Sheet, rows: Sequence[int], ratings: Floats, *, centre: bool
) -> dict[str, Estimate]:
    """Items are sampled, and so are personas: another twenty would have other traits."""
    ratings = centred(basis, ratings) if centre else ratings
    if not sheet.answered[list(rows)].any(axis=(1, 2)).all():
        ratings = np.full_like(ratings, np.nan)  # The rest of a team is another team.
    blocks = [ratings[:, items] for items in basis.dimensions.values()]
    means, counts, of_items = _spread([known_mean(block, axis=0) for block in blocks])
    _, agents, of_agents = _spread([known_mean(block, axis=1) for block in blocks])
    # Replies that all agree still leave room for two that would not have.
    unseen = 2 / (basis.procedure.askings * len(rows)) ** 2 / (counts.sum() + 2)
    of_items, item_freedoms = borrowed(of_items + ratio(np.array(unseen), counts), counts)
    of_agents, agent_freedoms = borrowed(of_agents, agents)
    of_cells, _ = borrowed(np.array([_cell_variance(block) for block in blocks]), counts)
    if centre and (values := int((counts > 0).sum())):
        of_items = of_items * (1 - 2 / values) + np.nansum(of_items) / values**2
        of_cells = of_cells * (1 - 1 / values)
    # The noise of single replies is in both variances, and must count once.
    of_personas = np.maximum(np.nan_to_num(of_agents) - np.nan_to_num(of_cells), 0)
    top = max(len(item.options) for item in basis.items if item.scored and item.dimension)
    ends = (1.0 - top, top - 1.0) if centre else (1.0, float(top))
    figures = {}
    for place, (name, items) in enumerate(basis.dimensions.items()):
        parts = np.array([of_items[place], of_personas[place]])
        freedoms = np.maximum([item_freedoms[place], agent_freedoms[place]], 1)
        figures[name] = student(
            means[place],
            parts.sum(),
            satterthwaite(parts, freedoms),
            int(counts[place]),
            basis.coverage(sheet, rows, items),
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


def _cell_variance(block: Floats) -> float:
    """Of the mean of agents by items, from what neither the agent nor the item explains."""
    left = block - known_mean(block, axis=0)
    left = left - known_mean(left, axis=1)[:, None]
    known = ~np.isnan(left)
    freedom = known.sum() - known.any(axis=0).sum() - known.any(axis=1).sum() + 1
    return (
        float(np.nansum(left**2) / freedom / known.sum()) if known.any() and freedom > 0 else np.nan
    )
