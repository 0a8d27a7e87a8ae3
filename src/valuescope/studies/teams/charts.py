"""The search's charts. Each is None when the run has nothing to draw in it."""

from itertools import pairwise

import numpy as np

from valuescope.core.observations import Estimate
from valuescope.core.text import counted
from valuescope.metrics.assignments import SAMPLED_TEAMS
from valuescope.results import charts
from valuescope.results.analysis import Chart
from valuescope.results.charts import INK, Spec, amount, category, data, described, estimate_row
from valuescope.results.phrases import listed, number, stated
from valuescope.studies.teams.findings import METRICS, team_count
from valuescope.studies.teams.measures import DIVERSITY, MIXED, ListedTeam, TeamsResults
from valuescope.studies.teams.result import Cloud

_MOST_SERIES = 8
_MOST_SWAPS_DRAWN = 600
_CLOUD_SHADES = ["#e3edf5", "#448fc0"]
_CLOUD_HEIGHT = 420


def cloud_chart(results: TeamsResults) -> Chart | None:
    mixed, named = results.search.mixed, results.named_teams
    if not mixed or not named or not results.of_kind("knee"):
        return None
    front = [_point(team, "Front") for team in results.of_kind("front", MIXED)]
    singles = [_point(team, "Single model") for team in results.of_kind("single_model")]
    labels: dict[tuple[float, float], list[str]] = {}
    for name, team in named.items():
        if team.kind != "least_diverse":
            labels.setdefault((team.alignment.value or 0, team.diversity.value or 0), []).append(
                name
            )
    marked = [{"x": x, "y": y} for x, y in labels]
    cells = _cells(mixed.cloud)
    points = [point for point in front + singles if None not in (point["x"], point["y"])]
    across = [point["x"] for point in points + cells]
    people = results.of_team(results.of_kind("knee")[0])[f"human_{DIVERSITY}"].value
    names = [charts.Named(", ".join(each), x, y) for (x, y), each in labels.items()]
    names += [charts.Named("People", None, people, charts.GREY)] if people is not None else []
    up = [point["y"] for point in points + cells] + [name.y for name in names]
    x_range = _padded(across + [cell["x2"] for cell in cells])
    y_range = _padded(up + [cell["y2"] for cell in cells])
    place = {
        "x": amount("x", "Alignment with own people", scale=charts.exact_scale(x_range)),
        "y": amount("y", "Pairwise diversity", scale=charts.exact_scale(y_range)),
    }
    shade = amount(
        "teams",
        "Teams in a cell",
        scale={"type": "log", "range": _CLOUD_SHADES},
        legend={"format": ",", "orient": "bottom"},
    )
    kinds = ["Front", "Single model"]
    inks = {"domain": kinds, "range": [charts.ORANGE, INK]}
    colour = category("kind", kinds, scale=inks, legend={"orient": "bottom"})
    layers = [
        {
            "data": data(cells),
            "mark": {"type": "rect", "aria": False},
            "encoding": place | {"x2": {"field": "x2"}, "y2": {"field": "y2"}, "fill": shade},
        },
        *charts.dashed_lines("y", {"People": people}),
        {
            "data": data(front),
            "mark": {"type": "line", "color": charts.ORANGE, "strokeWidth": 1, "aria": False},
            "encoding": place,
        },
        {
            "data": data(points),
            "mark": {"type": "point", "size": 30},
            "encoding": place | {"color": colour} | described(),
        },
        {
            "data": data(marked),
            "mark": {"type": "point", "filled": False, "size": 150, "color": INK, "aria": False},
            "encoding": place,
        },
        *charts.margin_labels(names, x_range, y_range, _CLOUD_HEIGHT),
    ]
    shown = team_count(float(np.sum(mixed.cloud.counts)))
    if mixed.cloud.sampled:
        shown += f" that are eligible in a random sample of {SAMPLED_TEAMS:,}"
    return Chart(
        "team-cloud",
        "The teams and their front",
        {
            "width": charts.WIDTH,
            "height": _CLOUD_HEIGHT,
            "usermeta": {"narrowest": 400},
            "layer": layers,
            "resolve": {"scale": {"fill": "independent"}},
        },
        f"The cells count {shown}. The knee is the team of the front that lies furthest beyond "
        "the line between its ends."
        + " The front is the best found, and is not proven."
        * (not mixed.front_proven),
    )


def _padded(values: list[float]) -> tuple[float, float]:
    margin = 0.03 * max(max(values) - min(values), 1)
    return min(values) - margin, max(values) + margin


def _cells(cloud: Cloud) -> list[Spec]:
    return [
        {"x": x, "x2": x2, "y": y, "y2": y2, "teams": count}
        for (x, x2), column in zip(pairwise(cloud.alignment_edges), cloud.counts, strict=True)
        for (y, y2), count in zip(pairwise(cloud.diversity_edges), column, strict=True)
        if count
    ]


def _point(team: ListedTeam, kind: str) -> Spec:
    who = (
        listed([f"{m.seat} by {m.model}" for m in team.members]) if kind == "Front" else team.model
    )
    tip = f"{who}: alignment {stated(team.alignment)}, diversity {stated(team.diversity)}"
    return {"x": team.alignment.value, "y": team.diversity.value, "kind": kind, "tip": tip}


def size_chart(results: TeamsResults) -> Chart | None:
    model = results.widest_model
    series = {
        "People, most diverse": f"human_max_{DIVERSITY}",
        "Agents, most diverse": f"max_{DIVERSITY}",
        "Agents, least diverse": f"min_{DIVERSITY}",
    }
    sizes = list(results.search.compositions[model].most)
    figures = {
        name: {size: results.of_size(model, size)[metric] for size in sizes}
        for name, metric in series.items()
    }
    if len(sizes) < 2:
        return None
    return Chart(
        "diversity-by-size",
        f"Diversity by team size: {model}",
        _lines(figures, "Pairwise diversity"),
        "At each size, the best choice among the cultures that this model played. Bands are 95% "
        "intervals for the teams as picked.",
    )


def gap_chart(results: TeamsResults) -> Chart | None:
    metric = f"max_{DIVERSITY}_over_humans"
    gaps = {
        model: {size: results.of_size(model, size)[metric] for size in composition.most}
        for model, composition in results.search.compositions.items()
        if len(composition.most) > 1 and composition.people_most
    }
    if not gaps:
        return None
    ranked = sorted(gaps, key=lambda m: (-len(gaps[m]), -(gaps[m][max(gaps[m])].value or 0)))
    drawn = {model: gaps[model] for model in ranked[:_MOST_SERIES]}
    spec = _lines(drawn, "Agents minus people", bands=3 if len(drawn) <= 3 else 1)
    spec["layer"] += charts.marker_lines("y", {"People": 0})
    caption = (
        "Each model's most diverse choice of cultures, minus the people's most diverse choice "
        "among the same cultures. A band is a 95% interval; metrics.csv has them all."
    )
    if more := len(gaps) - len(drawn):
        caption += f" It also has {counted(more, 'model')} with fewer cultures or a wider gap."
    return Chart("gap-by-size", "The gap to the people by team size", spec, caption)


def _lines(figures: dict[str, dict[int, Estimate]], title: str, *, bands: int = 3) -> Spec:
    """The first series, as many as `bands`, get a band for their interval."""
    rows = [
        estimate_row(figure, f"{name}, {size} seats", size=size, series=name)
        for name, by_size in figures.items()
        for size, figure in by_size.items()
        if figure.value is not None
    ]
    sizes = sorted({row["size"] for row in rows})
    ticks = {"values": sizes, "format": "d", "grid": False}
    shared = {
        "x": amount("size", "Team size", axis=ticks, scale={"zero": False, "nice": False}),
        "color": category(
            "series",
            list(dict.fromkeys(row["series"] for row in rows)),
            legend={"orient": "bottom", "columns": 3},
        ),
    }
    line = shared | {"y": amount("value", title)}
    band = {
        "data": data([row for row in rows if row["series"] in list(figures)[:bands]]),
        "mark": {"type": "area", "opacity": 0.15, "aria": False},
        "encoding": shared | {"y": amount("low", title), "y2": {"field": "high"}},
    }
    layers = [
        band,
        {"mark": {"type": "line", "aria": False}, "encoding": line},
        {"mark": {"type": "point", "size": 30}, "encoding": line | described()},
    ]
    return {"data": data(rows), "width": charts.WIDTH, "height": 300, "layer": layers}


def swap_chart(results: TeamsResults, metric: str) -> Chart | None:
    word = METRICS[metric]
    rows = [
        estimate_row(
            change,
            f"{swap.leaving.id} by {swap.joining.model}",
            column=swap.leaving.id,
            row=swap.joining.model,
            label=number(change.value, signed=True),
        )
        for swap in results.swaps
        if (change := swap.changes[metric]).value is not None
    ]
    if not 0 < len(rows) <= _MOST_SWAPS_DRAWN:
        return None
    reach = max(abs(row["value"]) for row in rows) or 1
    for row in rows:
        row["dark"] = abs(row["value"]) > 0.7 * reach
    seats, models = results.chosen.seats, list(dict.fromkeys(row["row"] for row in rows))
    layers = charts.heatmap_layers(seats, sorted(models, key=str.casefold), "Change", (0, 0))
    scale = {"domain": [-reach, reach], "domainMid": 0, "range": "diverging"}
    layers[0]["encoding"]["color"]["scale"] = scale
    return Chart(
        f"swap-{word}",
        f"Change in {word} from swapping one seat",
        {
            "data": data(rows),
            "width": min(64 * len(seats), 640),
            "height": 22 * len(models),
            "layer": layers,
        },
        "The chosen team with one seat given to another model. A cell is empty for the model in "
        "the seat, and for one that was not surveyed in it.",
    )
