"""The survey's charts. Each is None when the run has nothing to draw in it."""

from collections.abc import Sequence
from functools import partial
from itertools import cycle

import numpy as np

from valuescope.core.observations import Estimate
from valuescope.metrics.diversity import plane_layout, spanning_trees
from valuescope.metrics.intervals import Floats, known_mean
from valuescope.results import charts
from valuescope.results.analysis import Chart
from valuescope.results.charts import Spec, amount, data, described, panels
from valuescope.results.labels import label_centres
from valuescope.results.phrases import number, stated
from valuescope.results.views import View
from valuescope.studies.survey.known_groups import LEAD
from valuescope.studies.survey.measures import HEADLINE_LABELS, SurveyResults, TeamFigures

MOST_AGENTS_DRAWN = 30
_MOST_SERIES = 8
_MOST_POINTS = 2000
# So that noise alone stays pale.
_LEAST_DARK_LEAD = 20
_GROUPS_APART = 10
# Tell a point from those just above and below it, whose names are its neighbours.
_NEIGHBOUR_COLOURS = (charts.BLUE, "#882255", "#007a59", "#3b3b3b")


def known_chart(team: TeamFigures, position: int) -> Chart | None:
    """Rows and columns follow one order, so a control that works lights the diagonal."""
    values = list(dict.fromkeys([*team.known.values(), *team.results.context.dimensions]))
    personas = [team.arrays.personas[row] for row in team.known]
    rows = {f"{each.name}, living for {each.lives_for}": each.id for each in personas}
    view = View.crossed("", rows, values, lambda agent, value: team.on(value, agent)[LEAD])
    chart = view.heatmap(
        "known-values" + (f"-{position + 1}" if position else ""),
        f"Each persona's lead on each value: {team.model}",
        "Lead, % of scale",
        "Each row is a persona that the model plays. Each column is a value's items. A cell "
        "shows how much more the persona agrees with them than its habit and their general appeal "
        "predict. The outlined cell is the value that it lives for.",
        ends=(0, max([*view.values, _LEAST_DARK_LEAD])),
    )
    if chart:
        own = [{"row": row, "column": p.lives_for} for row, p in zip(rows, personas, strict=True)]
        cells = chart.spec["layer"][0]["encoding"]
        outline = {"type": "rect", "filled": False, "stroke": charts.ORANGE, "strokeWidth": 2.5}
        encoding = {axis: cells[axis] for axis in "xy"}
        layer = {"data": data(own), "mark": outline | {"aria": False}, "encoding": encoding}
        chart.spec["layer"].append(layer)
    return chart


def profile_chart(team: TeamFigures, position: int) -> Chart | None:
    dimensions = team.results.context.dimensions
    known = [name for name in dimensions if team.priority(name).value is not None]
    agents = team.members if len(team.members) <= _MOST_SERIES else {"team": None}
    return View.crossed("", known, agents, team.priority).dots(
        "value-profile" + (f"-{position + 1}" if position else ""),
        f"Value priorities: {team.model}",
        "Priority (scale points)",
        "A priority is the mean rating of a value's items minus the agent's mean over all values. "
        "Lines are 95% intervals over the items.",
        digits=2,
        zero_line=True,
    )


def alignment_chart(results: SurveyResults) -> Chart | None:
    teams = [
        (team.model, x, y)
        for team in results.teams
        if (x := team["alignment"]).value is not None
        and (y := team["pairwise_diversity"]).value is not None
    ]
    if not teams:
        return None
    scored = {
        baseline.label: at
        for baseline in results.baselines.values()
        if (at := baseline["alignment"].value) is not None
    }
    # Only the best, since they can lie so close that their labels would cover each other.
    baselines = dict(sorted(scored.items(), key=lambda pair: -pair[1])[:1])
    humans = results.people["pairwise_diversity"].value
    far = {}
    if len(teams) > _MOST_SERIES:
        # Distant lines would squeeze many teams into a corner.
        lowest = min(x.low or 0 for _, x, _ in teams)
        far = {name: at for name, at in baselines.items() if at < lowest - 5}
        baselines = {name: at for name, at in baselines.items() if name not in far}
    x_range = _range([x for _, x, _ in teams], list(baselines.values()))
    y_range = _range([y for _, _, y in teams], [humans])
    rows: list[Spec] = [
        {
            "name": name,
            "x": x.value,
            "x_low": x.low,
            "x_high": x.high,
            "y": y.value,
            "y_low": y.low,
            "y_high": y.high,
            "tip": f"{name}: alignment {stated(x)}, diversity {stated(y)}",
        }
        for name, x, y in teams
    ]
    for row, colour in zip(sorted(rows, key=lambda row: row["y"]), cycle(_NEIGHBOUR_COLOURS)):
        row["colour"] = colour
    names = [charts.Named(row["name"], row["x"], row["y"], row["colour"]) for row in rows]
    if humans is not None:
        names.append(charts.Named("People", None, humans, charts.ORANGE))
    many = len(teams) > _MOST_SERIES
    height = max(420 if many else 260, charts.LABEL_PITCH * len(names))

    def across(field: str) -> Spec:
        return amount(field, "Alignment with own people", scale=charts.exact_scale(x_range))

    def up(field: str) -> Spec:
        return amount(field, "Pairwise diversity", scale=charts.exact_scale(y_range))

    faint = 0.16 if many else 0.5
    own = {"expr": "datum.colour"}
    bar = {"type": "rule", "color": own, "opacity": faint, "aria": False}
    point = {"x": across("x"), "y": up("y")}
    layers = [
        {"mark": bar, "encoding": point | {"x": across("x_low"), "x2": {"field": "x_high"}}},
        {"mark": bar, "encoding": point | {"y": up("y_low"), "y2": {"field": "y_high"}}},
        *charts.marker_lines("x", baselines),
        *charts.dashed_lines("y", {"People": humans}, charts.ORANGE),
        *charts.margin_labels(names, x_range, y_range, height),
        {"mark": {"type": "point", "color": own}, "encoding": point | described()},
    ]
    size = {"width": charts.WIDTH, "height": height, "usermeta": {"narrowest": 400 * many}}
    return Chart(
        "alignment-diversity",
        "Alignment against diversity",
        {"data": data(rows), "layer": layers, **size},
        "Each point is a team, with 95% intervals. A team that stood for its people well would lie "
        "to the right of the best baseline and near the human line."
        + "".join(f" {name} scores {number(at)}, off to the left." for name, at in far.items()),
    )


def item_chart(results: SurveyResults) -> Chart | None:
    """For several teams, each item's figures are the means over them."""
    x, y, humans = (
        known_mean(np.stack([team.answers.by_item[name] for team in results.teams]), axis=0)
        for name in ("alignment", "pairwise_diversity", "human_pairwise_diversity")
    )
    kinds = [f"The {results.groups} are {how} {_GROUPS_APART} apart" for how in ("up to", "over")]
    rows = [
        {
            "x": round(x[column], 2),
            "y": round(y[column], 2),
            "people": kinds[bool(humans[column] > _GROUPS_APART)],
            "tip": f"{item.id}: alignment {number(x[column])}, diversity {number(y[column])}. "
            f"{item.text[:160]}",
        }
        for column, item in enumerate(results.context.items)
        if not np.isnan(x[column] + y[column] + humans[column])
    ]
    if not 0 < len(rows) <= _MOST_POINTS:
        return None
    encoding = {
        "x": amount("x", "Alignment", scale={"domain": [0, 100]}),
        "y": amount("y", "Pairwise diversity", scale={"zero": True}),
        "color": charts.category("people", kinds, legend={"orient": "top"}),
        **described(),
    }
    spec = {"mark": {"type": "point", "size": 40, "opacity": 0.55}, "encoding": encoding}
    return Chart(
        "items",
        "Alignment against diversity, by item",
        {"data": data(rows), "width": 640, "height": 320, **spec},
        "Each point is an item"
        + ", averaged over the teams" * results.several_teams
        + f". Where the {results.groups} differ, a point near the floor is a difference erased.",
    )


def noise_chart(results: SurveyResults) -> Chart | None:
    if all(team["noise_floor"].value is None for team in results.teams):
        return None
    series = {
        "Single answers of two agents": "paper_pairwise_diversity",
        "Pairwise diversity": "pairwise_diversity",
        "Noise floor": "noise_floor",
    }
    return View.of("", results.teams, series).dots(
        "noise-floor",
        "Diversity against noise",
        "Distance",
        "The noise floor is the distance between two single answers of one agent. The paper's "
        "figure, from single answers of two agents, includes it. Pairwise diversity does not.",
        zero_line=True,
    )


def dimension_chart(results: SurveyResults, metric: str) -> Chart | None:
    dimensions, axis = list(results.context.dimensions), HEADLINE_LABELS[metric]
    teams = [t for t in results.teams if any(t.on(n)[metric].value is not None for n in dimensions)]
    name, title = f"{metric.replace('_', '-')}-by-dimension", f"{axis} by dimension"

    def figure(team: TeamFigures, prefix: str, dimension: str) -> Estimate | None:
        figures = team.on(dimension)
        return None if figures[metric].value is None else figures[prefix + metric]

    series = {team.model: partial(figure, team, "") for team in teams}
    if len(teams) > _MOST_SERIES:
        view = View.of("", dimensions, series)
        return view.heatmap(name, title, axis, ends=(min(view.values), max(view.values)))
    if teams and metric != "alignment" and results.humans.all_referenced:
        series["People"] = partial(figure, teams[-1], "human_")
    return View.of("", dimensions, series).dots(name, title, axis)


def distance_charts(results: SurveyResults) -> list[Chart]:
    """The heatmap and the spanning tree of the people and of each team, side by side."""
    ids = results.teams[0].members
    matrices = {"People": results.humans.pairs.matrix()} if results.humans.all_referenced else {}
    matrices |= {team.model: team.answers.pairs.matrix() for team in results.teams}
    matrices = {name: matrix for name, matrix in matrices.items() if not np.isnan(matrix).any()}
    if not matrices or not 2 <= len(ids) <= MOST_AGENTS_DRAWN:
        return []
    return [_heatmaps(matrices, ids), _trees(matrices, ids)]


def _heatmaps(matrices: dict[str, Floats], ids: Sequence[str]) -> Chart:
    most = max(1.0, *(float(matrix.max()) for matrix in matrices.values()))
    cells = [
        charts.heatmap_cell(ids[a], ids[b], Estimate(float(matrix[a, b])), (0, most), team=team)
        for team, matrix in matrices.items()
        for a in range(len(ids))
        for b in range(len(ids))
        if a != b
    ]
    step = 32 if len(matrices) > 2 or len(ids) > 6 else 56
    layers = charts.heatmap_layers(ids, ids, "Distance", (0, most))
    panel = {"width": {"step": step}, "height": {"step": min(step - 6, 36)}, "layer": layers}
    return Chart(
        "distances",
        "Distance between agents",
        panels(cells, list(matrices), panel, step * len(ids))
        | {"resolve": {"axis": {"x": "independent"}}},
        "0 means the same answer to every item, and 100 opposite ends of every scale.",
    )


def _trees(matrices: dict[str, Floats], ids: Sequence[str]) -> Chart:
    layouts = {team: plane_layout(matrix) for team, matrix in matrices.items()}
    reach = 1.25 * max(1.0, *(float(np.abs(layout).max()) for layout in layouts.values()))
    size = 175 if len(matrices) > 2 and len(ids) <= 6 else 340
    rows: list[Spec] = []
    for team, layout in layouts.items():
        places = layout.round(3).tolist()
        nodes: list[Spec] = [
            {"team": team, "name": name, "x": x, "y": y, "tip": name}
            for name, (x, y) in zip(ids, places, strict=True)
        ]
        _place_labels(nodes, size / (2 * reach))
        rows += nodes
        for a, b, length in zip(*(p[0] for p in spanning_trees(matrices[team][None])), strict=True):
            ends = dict(zip(("x", "y", "x2", "y2"), (*places[a], *places[b]), strict=True))
            rows.append({"team": team, **ends, "tip": f"{ids[a]} to {ids[b]}: {number(length)}"})

    def place(field: str) -> Spec:
        return amount(field, axis=None, scale=charts.exact_scale((-reach, reach)))

    point = {"x": place("x"), "y": place("y"), **described()}
    layers = [
        {
            "transform": [{"filter": "!isValid(datum.name)"}],
            "mark": {"type": "rule", "strokeWidth": 1.5},
            "encoding": point | {"x2": {"field": "x2"}, "y2": {"field": "y2"}},
        },
        # A white outline breaks a link where it would pass through a name.
        _label_layer(place("label_x"), place("label_y"), stroke="white", strokeWidth=4),
        {"transform": [{"filter": "isValid(datum.name)"}], "mark": "point", "encoding": point},
        _label_layer(place("label_x"), place("label_y")),
    ]
    panel = {"width": size, "height": size, "layer": layers, "view": {"stroke": "#eceef0"}}
    return Chart(
        "spanning-tree",
        "Minimum spanning tree",
        panels(rows, list(matrices), panel, size),
        "The shortest links that join all agents; their mean length is the structural diversity. "
        "Panels share one scale, and positions keep distances as well as a plane allows.",
    )


def _label_layer(x: Spec, y: Spec, **look: object) -> Spec:
    return {
        "transform": [{"filter": "isValid(datum.name)"}],
        "mark": {"type": "text", "fontSize": 11, "strokeJoin": "round", "aria": False, **look},
        "encoding": {"x": x, "y": y, "text": {"field": "name"}},
    }


def _place_labels(rows: list[Spec], pixels_per_unit: float) -> None:
    across, down = pixels_per_unit, -pixels_per_unit
    points = [(row["x"] * across, row["y"] * down) for row in rows]
    for row, (x, y) in zip(rows, label_centres(points, [row["name"] for row in rows]), strict=True):
        row |= {"label_x": round(x / across, 3), "label_y": round(y / down, 3)}


def _range(figures: Sequence[Estimate], lines: Sequence[float | None]) -> tuple[float, float]:
    ends = [end for figure in figures for end in (figure.value, figure.low, figure.high)]
    known = [end for end in (*ends, *lines) if end is not None]
    margin = max(2.0, 0.07 * (max(known) - min(known)))
    return min(known) - margin, max(known) + margin
