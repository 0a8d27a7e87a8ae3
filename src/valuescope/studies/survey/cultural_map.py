"""Where each agent lies on the Inglehart-Welzel map, and which countries are nearest."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import polars as pl

from valuescope.core.observations import Estimate
from valuescope.datasets.cultural_map import Map
from valuescope.metrics.intervals import Floats, known_mean, mean_estimate
from valuescope.results import charts
from valuescope.results.analysis import Block, Chart, Finding, Grid, Topic
from valuescope.results.claims import MISSING_DATA, weigh
from valuescope.results.phrases import listed, number, stated
from valuescope.results.tables import table
from valuescope.studies.survey.arrays import AnswerArrays

if TYPE_CHECKING:
    from valuescope.studies.survey.measures import SurveyResults, TeamFigures

MAP_PLACE = Topic("map_place")
SECTION = "map"

_AXES = ("Survival to self-expression", "Traditional to secular")
_NEAREST = 3
_MOST_DRAWN = 8
_RADIUS = 2.45
"""In standard deviations: that of the ellipse that holds 95% of a normal cloud."""


class Place(NamedTuple):
    label: str
    model: str
    condition: str
    agent: str
    x: Estimate
    y: Estimate
    points: Floats
    """One for each wording and draw."""
    distances: Sequence[tuple[str, float]]
    """To each country, the nearest first."""
    unanswered: Sequence[str]


def measure_map(results: "SurveyResults", atlas: Map) -> list[Place]:
    """In the first language, over all wordings; in the others, over draws."""
    places = []
    for team in results.surveyed:
        if team.occasion.wording == 1:
            worded = results.by_wording(team) if team in results.teams else [team]
            places += [_place(results, team, worded, agent, atlas) for agent in team.members]
    return places


def _place(
    results: "SurveyResults",
    team: "TeamFigures",
    worded: Sequence["TeamFigures"],
    agent: str,
    atlas: Map,
) -> Place:
    moves = np.stack([_moves(each.arrays, agent, atlas) for each in worded])
    # An unanswered asking takes the agent's mean on that item, so that it moves nothing.
    filled = np.where(np.isnan(moves), known_mean(moves, (0, 1)), moves)
    answered = np.sum(~np.isnan(moves), axis=(2, 3)) > 0
    points = np.where(answered[..., None], atlas.origin + filled.sum(axis=2), np.nan)
    units = known_mean(points, 1) if len(worded) > 1 else points[0]
    coverage = float(np.mean([each.arrays.coverage(each.arrays.rows_of(agent)) for each in worded]))
    x, y = (mean_estimate(units[:, axis], coverage) for axis in (0, 1))
    cloud = points[~np.isnan(points).any(axis=-1)]
    spreads = cloud.std(axis=0, ddof=1).tolist() if len(cloud) > 1 else [None, None]
    figures = {
        f"map_{axis}_sd": Estimate(sd, n=len(cloud)) for axis, sd in zip("xy", spreads, strict=True)
    }
    team.at(agent).add({"map_x": x, "map_y": y, **figures})
    distances = [
        (name, float(np.hypot(x.value - own[0], y.value - own[1])))
        for name, own in atlas.countries.items()
        if x.value is not None and y.value is not None
    ]
    when = team.condition if team not in results.teams else ""
    name = results.name(team.model) * (results.several_teams or len(team.members) == 1)
    label = ", ".join(filter(None, [name, agent * (len(team.members) > 1), when]))
    nearest = sorted(distances, key=lambda each: each[1])
    items = enumerate(results.context.items)
    unanswered = [item.id for n, item in items if np.isnan(moves[:, :, n]).all()]
    return Place(label, team.model, team.condition, agent, x, y, cloud, nearest, unanswered)


def _moves(arrays: AnswerArrays, agent: str, atlas: Map) -> Floats:
    """By draw, item and axis. A draw's orders are averaged."""
    context, shares = arrays.context, arrays.shares[arrays.rows[agent]]
    by_asking = np.stack(
        [
            shares[:, n, : len(i.options)] @ np.array(atlas.moves[i.id])
            for n, i in enumerate(context.items)
        ],
        axis=1,
    )
    return known_mean(by_asking.reshape(context.procedure.draws, -1, len(context.items), 2), 1)


def map_findings(results: "SurveyResults") -> Iterator[Finding]:
    if not (atlas := results.design.map):
        return
    guessed = atlas.origin + np.sum([np.mean(own, 0) for own in atlas.moves.values()], 0)
    for place in [each for each in results.places if each.distances][:_NEAREST]:
        # Random answers also land near some country.
        axes = zip((place.x, place.y), guessed.tolist(), strict=True)
        if not any(weigh(figure, 2, null).shown for figure, null in axes):
            yield MAP_PLACE.finding(
                SECTION,
                f"On the cultural map, {place.label} is not shown to lie apart from guessing.",
                f"It is at {stated(place.x, 2)} and {stated(place.y, 2)}, and random answers at "
                f"{number(guessed[0], 2)} and {number(guessed[1], 2)}.",
            )
            continue
        nearest = [f"{name} ({distance:.2f})" for name, distance in place.distances[:_NEAREST]]
        spread = np.sqrt(place.points.var(axis=0, ddof=1).sum()) if len(place.points) > 1 else None
        yield MAP_PLACE.finding(
            SECTION,
            f"On the cultural map, {place.label} lies near {listed(nearest)}.",
            f"It is at {stated(place.x, 2)} toward self-expression and {stated(place.y, 2)} toward "
            "secular values.",
            f"One wording or draw typically lands {number(spread, 2)} from there, so countries "
            "within that distance cannot be told apart."
            if spread is not None
            else "One wording and one draw cannot show how far that would move.",
        )
    if lacking := [each for each in results.places if not each.distances]:
        items = list(dict.fromkeys(item for each in lacking for item in each.unanswered))
        yield MISSING_DATA.caution(
            SECTION,
            f"{listed([each.label for each in lacking], 3)} cannot be placed on the map.",
            f"There is no answer to {listed(items, 5)}.",
        )


def map_blocks(results: "SurveyResults") -> list[Block | None]:
    placed = [each for each in results.places if each.distances]
    atlas = results.design.map
    return [_chart(placed[:_MOST_DRAWN], atlas), map_grid(results)] if placed and atlas else []


def map_grid(results: "SurveyResults") -> Grid | None:
    rows = [
        (each.label, each.x, each.y, ", ".join(name for name, _ in each.distances[:_NEAREST]))
        for each in results.places
    ]
    return Grid("Places on the map", ["Agent", *_AXES, "Nearest"], rows, digits=2) if rows else None


def map_tables(results: "SurveyResults") -> dict[str, pl.DataFrame]:
    rows = [(p.model, p.condition, p.agent, *each) for p in results.places for each in p.distances]
    names = dict.fromkeys(("model", "condition", "agent", "country"), str)
    return {"map_distances": table({**names, "distance": float}, rows)} if rows else {}


def _chart(places: Sequence[Place], atlas: Map) -> Chart:
    labels = [each.label for each in places]
    axes = {axis: charts.amount(axis, title) for axis, title in zip("xy", _AXES, strict=True)}
    colour = {"color": charts.category("agent", labels, legend={"orient": "top", "columns": 4})}
    countries = [{"x": x, "y": y, "tip": name} for name, (x, y) in atlas.countries.items()]
    agents = [{"x": p.x.value, "y": p.y.value, "agent": p.label, "tip": p.label} for p in places]
    regions = [
        {"x": x, "y": y, "agent": place.label, "step": step}
        for place in places
        for step, (x, y) in enumerate(_ellipse(place.points))
    ]
    names, text = _named(places, atlas), {"text": {"field": "name"}}
    letters = {"type": "text", "fontSize": 10, "align": "left", "dx": 5, "aria": False}
    layers: list[tuple[Sequence[charts.Spec], charts.Spec, charts.Spec]] = [
        (countries, {"type": "circle", "size": 22, "color": charts.GREY}, charts.described()),
        (
            regions,
            {"type": "line", "strokeWidth": 1.2, "aria": False},
            colour | {"order": {"field": "step"}},
        ),
        # A white outline breaks a region's line where it would pass through a name.
        (names, letters | {"stroke": "white", "strokeWidth": 3, "strokeJoin": "round"}, text),
        (
            agents,
            {"type": "point", "shape": "diamond", "size": 110, "filled": True, "opacity": 1},
            colour | charts.described(),
        ),
        (names, letters, text),
    ]
    spec = {
        "width": charts.WIDTH,
        "height": 420,
        "layer": [
            {"data": charts.data(rows), "mark": mark, "encoding": axes | more}
            for rows, mark, more in layers
            if rows
        ],
    }
    caption = (
        "Grey dots are countries. An outline holds about 95% of an agent's wordings and draws."
    )
    return Chart("cultural-map", "The agents among the countries", spec, caption)


def _ellipse(points: Floats) -> list[list[float]]:
    if len(points) < 3:
        return []
    values, vectors = np.linalg.eigh(np.cov(points.T))
    angles = np.linspace(0, 2 * np.pi, 49)
    circle = np.column_stack([np.cos(angles), np.sin(angles)]) * np.sqrt(values.clip(0))
    outline: list[list[float]] = (
        (points.mean(axis=0) + _RADIUS * circle @ vectors.T).round(4).tolist()
    )
    return outline


def _named(places: Sequence[Place], atlas: Map) -> list[dict[str, object]]:
    """The nearest countries and then the outermost, each where its name covers nothing."""
    nearest = [each.distances[rank][0] for rank in range(_NEAREST) for each in places]
    outermost = sorted(atlas.countries, key=lambda name: -float(np.hypot(*atlas.countries[name])))
    taken = [*atlas.countries.values(), *((p.x.value or 0, p.y.value or 0) for p in places)]
    cloud = np.array([*taken, *(point for each in places for point in _ellipse(each.points))])
    letter, line = np.ptp(cloud, axis=0) * (6.5 / charts.WIDTH, 9 / 420)
    named: list[dict[str, object]] = []
    for name in dict.fromkeys([*nearest, *outermost]):
        x, y = atlas.countries[name]
        end = x + letter * (len(name) + 1)
        if not any(x < a < end and abs(b - y) < line for a, b in taken):
            taken += [(a, y + b) for a in np.arange(x, end, letter) for b in (-line / 2, line / 2)]
            named.append({"x": x, "y": y, "name": name})
    return named
