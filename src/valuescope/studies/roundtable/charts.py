"""Each seat's private score, round by round."""

from collections.abc import Sequence

import numpy as np

from valuescope.results.analysis import Chart
from valuescope.results.charts import Spec, amount, category, described, panels
from valuescope.studies.roundtable.design import TOP, Design, DiscussionTopic
from valuescope.studies.roundtable.sheet import AFTER_NO_ANSWER, AFTER_SPEAKING, Sheet

_PANEL_WIDTH = 330
_PEOPLE = ("#0072b2", "#56b4e9", "#d55e00", "#e69f00", "#007a59", "#7fc97f", "#8e44ad", "#e08cc0")
_BASE = "#1d232a"
_CARRIED = {AFTER_SPEAKING: "carried: spoke", AFTER_NO_ANSWER: "carried: no answer"}


def trajectories(
    design: Design, sheets: Sequence[Sheet], topic: DiscussionTopic, name: str, title: str
) -> list[Chart]:
    """Of one model's sheets. Empty when there is no score to draw."""
    rows = [row for sheet in sheets for row in _points(sheet, topic)]
    if not rows:
        return []
    titles = [seat.title for seat in design.seats]
    colours = [*(_PEOPLE[n % len(_PEOPLE)] for n in range(len(design.people))), _BASE]
    axis = {"tickMinStep": 1, "format": "d"}
    shared = {
        "x": amount("round", "Round", scale={"domain": [0, design.rounds]}, axis=axis),
        "y": amount("score", "Agreement", scale={"domain": [0, TOP]}),
        "color": category(
            "seat",
            titles,
            scale={"domain": titles, "range": colours},
            legend={"orient": "top", "columns": 3, "labelLimit": 240, "symbolType": "stroke"},
        ),
    }
    line = {"type": "line", "aria": False, "strokeWidth": 1.3}
    kinds = list(_CARRIED.values())
    shapes = {"domain": kinds, "range": ["circle", "cross"]}
    marked = {"shape": category("carried", kinds, scale=shapes, legend={"orient": "bottom"})}
    layers = [
        {"mark": line, "encoding": shared},
        {
            "transform": [{"filter": "datum.base"}],
            "mark": line | {"strokeWidth": 2.5},
            "encoding": shared,
        },
        {
            "transform": [{"filter": "datum.carried"}],
            "mark": {"type": "point", "filled": False, "size": 28, "strokeWidth": 1},
            "encoding": shared | marked | described(),
        },
    ]
    panel = {"width": _PANEL_WIDTH, "height": 170, "layer": layers}
    caption = (
        f"“{topic.statement}” Round 0 follows the openings. A mark is a score carried forward, not "
        "a fresh one." + " This is the first draw; scores.csv has all." * (design.draws > 1)
    )
    return [Chart(name, title, panels(rows, list(design.methods), panel, _PANEL_WIDTH), caption)]


def _points(sheet: Sheet, topic: DiscussionTopic) -> list[Spec]:
    row = [one.topic for one in sheet.held].index(topic)
    points = []
    for (place, round_), value in np.ndenumerate(sheet.standing[row]):
        if not np.isnan(value):
            seat = sheet.design.seats[place]
            point = {
                "team": sheet.method,
                "seat": seat.title,
                "round": round_,
                "score": float(value),
            }
            point["base"] = seat == sheet.design.base
            if kind := _CARRIED.get(sheet.source(row, place, round_)):
                point |= {"carried": kind, "tip": f"{seat.name}, round {round_}: {value:g}, {kind}"}
            points.append(point)
    return points
