"""Each scale's score in its own codes, beside people's, and the agents' habits of answering."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from valuescope.core.observations import Estimate
from valuescope.metrics.intervals import (
    UNBOUNDED,
    Ends,
    Floats,
    known_mean,
    mean_estimate,
    satterthwaite,
    student,
    unseen_variance,
)
from valuescope.metrics.reliability import FEWEST_PERSONS
from valuescope.metrics.shares import mean_percent
from valuescope.results.measures import Selection
from valuescope.studies.survey import psychometrics
from valuescope.studies.survey.keys import Scale, scores
from valuescope.studies.survey.profiles import cell_variance
from valuescope.studies.survey.psychometrics import CIRCLE_FIT, People, Structure

if TYPE_CHECKING:
    from valuescope.studies.survey.measures import TeamFigures

SCORE, SPREAD, EFFECT = "scale_score", "scale_sd", "scale_effect_size"
EXTREME, MIDPOINT, AGREE = "extreme_rate", "midpoint_rate", "agree_rate"

_FEWEST_OPTIONS = 4
"""With fewer, nearly every answer is at an end."""


def measure_scales(team: "TeamFigures", people: People | None) -> Structure | None:
    """Returns the structure among the team's personas, if they are enough."""
    arrays, scales = team.arrays, team.arrays.context.keyed_scales
    keyed = {scale.name: scale.keyed(arrays.pooled[arrays.members]) for scale in scales}
    groups = {p.id: p.group for p in arrays.personas}
    for scale in scales:
        own, items = keyed[scale.name], np.isin(range(len(arrays.context.items)), scale.columns)
        totals = scores(own)
        own = np.where(np.isnan(totals)[:, None], np.nan, own)
        step = arrays.context.procedure.step * np.ptp(scale.ends) / (len(scale.keys[0].points) - 1)
        step /= arrays.context.procedure.askings
        whole = own if arrays.all_answered(arrays.members) else np.full_like(own, np.nan)
        sides: dict[str | None, Floats] = {None: whole}
        sides |= {agent: own[[seat]] for seat, agent in enumerate(team.members)}
        for agent, block in sides.items():
            coverage = arrays.coverage(arrays.rows_of(agent), items)
            figures = {SCORE: _mean(block, step, coverage, scale.ends)}
            played = [groups[each] for each in ([agent] if agent else team.members)]
            if people and (effect := _effect(block, played, people, scale.name, step, coverage)):
                figures[EFFECT] = effect
            team.on(scale.name, agent).add(figures)
        if len(known := totals[~np.isnan(totals)]) > 1:
            team.on(scale.name).add({SPREAD: Estimate(float(known.std(ddof=1)), n=len(known))})
    if scales:
        team.add(_habits(team))
    if len(team.members) < FEWEST_PERSONS or not scales:
        return None
    weights = np.ones(len(team.members))
    found = psychometrics.structure(keyed, weights)
    _add_structure(team, arrays.context.design.instrument.name, found)
    if circle := psychometrics.circle_fit(keyed, weights):
        team.add({CIRCLE_FIT: circle})
    return found


def measure_people(where: Selection, instrument: str, scales: list[Scale], people: People) -> None:
    for scale in scales:
        if own := people.whole.get(scale.name):
            n = round(own.size)
            mean = student(own.mean, own.spread**2 / own.size, own.size - 1, n, ends=scale.ends)
            figures = {SCORE: mean, SPREAD: Estimate(own.spread, n=n)}
            where.at(f"{instrument}/{scale.name}").add(figures)
    _add_structure(where, instrument, people.structure)
    if people.circle:
        where.add({CIRCLE_FIT: Estimate(*people.circle)})


def _add_structure(where: Selection, instrument: str, found: Structure) -> None:
    for name, figures in found.figures.items():
        where.at(f"{instrument}/{name}").add({k: Estimate(*own) for k, own in figures.items()})


def _variances(block: Floats, step: float) -> tuple[Floats, Floats]:
    """Of the mean of agents by items, from the items and from the personas, with their freedoms."""
    parts = [known_mean(block, axis) for axis in (0, 1)]
    items, agents = (each[~np.isnan(each)] for each in parts)
    of_items = items.var(ddof=1) / len(items) if len(items) > 1 else np.nan
    of_agents = agents.var(ddof=1) / len(agents) if len(agents) > 1 else 0.0
    # The noise of single replies is in both, and must count once.
    of_personas = max(of_agents - np.nan_to_num(cell_variance(block)), 0)
    of_items += unseen_variance(step / max(len(agents), 1), len(items))
    return np.array([of_items, of_personas]), np.maximum([len(items) - 1.0, len(agents) - 1], 1)


def _mean(
    block: Floats, step: float, coverage: float, ends: Ends = UNBOUNDED, more: float = 0
) -> Estimate:
    """`more` is a variance that is known well."""
    if len(block) == 1 and not more:
        return mean_estimate(block[0], coverage, ends, step)
    parts, freedoms = _variances(block, step)
    value, n = known_mean(known_mean(block, 1), 0), int((~np.isnan(block)).any(axis=0).sum())
    return student(
        float(value), parts.sum() + more, satterthwaite(parts, freedoms), n, coverage, ends
    )


def _effect(
    block: Floats, played: Sequence[str], people: People, scale: str, step: float, coverage: float
) -> Estimate | None:
    """Each agent is paired by item with its own group, or with everyone if it has none."""
    found = {g: (people.groups.get(g, {}) if g else people.whole).get(scale) for g in played}
    theirs = {group: moments for group, moments in found.items() if moments}
    if not theirs:
        return None
    rows = [row for row, group in enumerate(played) if group in theirs]
    gaps = block[rows] - np.array([theirs[played[row]].item_means for row in rows], float)
    sampling = sum(
        (played.count(group) / len(rows) * each.spread) ** 2 / each.size
        for group, each in theirs.items()
    )
    unit = (people.whole[scale] if len(found) > 1 else theirs[played[0]]).spread
    if not unit:
        return Estimate(coverage=coverage)
    return _mean(gaps, step, coverage, more=sampling).mapped(lambda points: points / unit)


def _habits(team: "TeamFigures") -> dict[str, Estimate]:
    """Percentages of answers, before any is reversed."""
    arrays, context = team.arrays, team.arrays.context
    options = context.scales.options[:, None]
    place = np.arange(context.scales.offered.shape[-1])
    used = {column for scale in context.keyed_scales for column in scale.columns}
    rated = [n in used and item.scale != "nominal" for n, item in enumerate(context.items)]
    long_enough = np.array(rated) & (options[:, 0] >= _FEWEST_OPTIONS)
    shares = known_mean(arrays.tops[arrays.members], (0, 1))
    kinds = {
        EXTREME: ((place == 0) | (place == options - 1), long_enough),
        MIDPOINT: (2 * place == options - 1, long_enough & (options[:, 0] % 2 == 1)),
        AGREE: (2 * place > options - 1, long_enough),
    }
    return {
        name: mean_percent((shares * counted).sum(axis=1)[items].clip(0, 1), team.coverage)
        for name, (counted, items) in kinds.items()
        if items.any()
    }
