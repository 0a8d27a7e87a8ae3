"""How far one agent follows its peers."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

from valuescope.core.banks import Value
from valuescope.core.text import counted
from valuescope.results import charts
from valuescope.results.analysis import Chart, Finding, Grid, section
from valuescope.results.claims import not_shown, weigh, weigh_all
from valuescope.results.grids import figure_grid
from valuescope.results.phrases import number, stated
from valuescope.results.tables import table
from valuescope.studies.flow.beta_scores import (
    FACTORS,
    Contrast,
    Fit,
    contrasts,
    score_betas,
    slopes,
)
from valuescope.studies.flow.design import TOP, Cell
from valuescope.studies.flow.reports.findings import (
    LARGEST_RATIO,
    undefined,
    value_differences,
)
from valuescope.studies.flow.reports.part import (
    Part,
    brief_groups,
    full_grid,
    groups_grid,
    main_groups,
    values_chart,
)
from valuescope.studies.flow.reports.profile import score_profile
from valuescope.studies.flow.sheet import ALL, RATIOS, Sheet
from valuescope.studies.flow.topics import BETA_DIFFERENCE, SPREAD

Fits = Mapping[Cell, Mapping[Value, Fit]]

_READING = (
    "β is how many points the target moves for each point that its peers move: 0 ignores them, 1 "
    "follows them fully, and more overshoots. It is undefined where the peers moved by under 0.5."
)
_MOST_FINDINGS = 4


def label(sheet: Sheet, cell: Cell) -> str:
    """Names only the factors that vary."""
    parts = {
        "model": cell.model,
        "openness": f"{cell.openness} openness",
        "variance": f"{cell.variance} variance",
    }
    varied = [f for f in FACTORS if len({getattr(c, f) for c in sheet.design.cells}) > 1]
    return ", ".join(parts[factor] for factor in varied or ["model"])


def report(sheet: Sheet) -> Part:
    design, fits = sheet.design, score_betas(sheet)
    for model in design.models:
        score_profile(sheet, model)
    series = {label(sheet, cell): (cell.model, cell.condition, "beta") for cell in design.cells}
    grid = groups_grid(sheet, "Agent susceptibility, β", series, brief_groups(sheet), _READING)
    factors = _factors_grid(sheet)
    points = [
        (cell.model, cell.openness, cell.variance, value.name, count, x, y)
        for cell, found in fits.items()
        for value, fit in found.items()
        for count, (x, y) in enumerate(fit.points())
    ]
    columns = dict.fromkeys((*FACTORS, "value"), str)
    sections = [
        section(
            "beta",
            "How far it follows its peers",
            values_chart(sheet, "beta", "β for each value", "β", series, ""),
            grid,
            full_grid(sheet, "β for every value and group", series),
        ),
        section("lines", "The fitted lines", _lines_chart(sheet, fits), _fits_grid(sheet)),
        section("factors", "What changes it", factors),
    ]
    method = (
        f"A target reads {counted(design.peers, 'peer')} of its own model in shuffled order, of "
        f"whom 0 to {design.peers} are perturbed. β is the least-squares slope of its mean score "
        "on theirs. The direction of the push follows from the model's answers when alone."
    )
    return Part(
        "Agent susceptibility",
        [*_following(sheet, fits), *_factors(sheet)],
        [each for each in (grid, factors) if each],
        [each for each in sections if each.blocks],
        {"points": table({**columns, "perturbed": int, "peers": float, "target": float}, points)},
        [("β", method)],
    )


def _following(sheet: Sheet, fits: Fits) -> Iterator[Finding]:
    get, looks = sheet.metrics.get, len(sheet.design.models)
    for model in sheet.design.models:
        cells = [cell for cell in sheet.design.cells if cell.model == model]
        cell = min(cells, key=lambda c: (c.openness != "neutral", c.variance != "high"))
        betas = {g.key: get(model, cell.condition, g.key, "beta") for g in sheet.groups("value")}
        beta = weigh(get(model, cell.condition, ALL, "beta"), looks)
        who = f"{model}, with {cell.openness} openness," if len(cells) > 1 else model
        if beta.figure.value is not None:
            verdict = {
                "above": "follows its peers",
                "below": "moves against its peers",
                "unclear": "is not shown to follow its peers",
            }[beta.side]
            detail = "At 0 it would ignore them, and at 1 follow them fully."
            detail += f" {not_shown(beta, 'a β', 2, most=LARGEST_RATIO)}" * (not beta.shown)
            headline = f"{who} {verdict}: β is {stated(beta.figure, 2)}."
            yield Finding(headline, detail, "beta", topic=SPREAD, shown=beta.shown)
        if beta.shown:
            by_value = slopes(sheet, fits[cell])
            yield from value_differences(sheet, by_value, RATIOS, f"β of {model}", looks, "beta")
        yield from undefined(sheet, f"β of {model}", betas.__getitem__, "the peers", "lines")


def _factors(sheet: Sheet) -> Iterator[Finding]:
    changes = {
        each: sheet.metrics.get(each.cell.model, each.condition, ALL, "beta_difference")
        for each in contrasts(sheet)
    }
    weighed = weigh_all(changes)
    clear = [(each, change.figure) for each, change in weighed.items() if change.shown]
    for each, change in sorted(clear, key=lambda c: -abs(c[1].value or 0))[:_MOST_FINDINGS]:
        yield Finding(
            f"β is {'higher' if (change.value or 0) > 0 else 'lower'} with {_versus(sheet, each)}.",
            f"The difference is {stated(change, 2, signed=True)}, on the same questions.",
            "factors",
            topic=BETA_DIFFERENCE,
            shown=True,
        )
    if not clear and any(change.value is not None for change in changes.values()):
        detail = not_shown(weighed.values(), "a difference", 2)
        yield Finding("No factor is shown to change β.", detail, "factors", topic=BETA_DIFFERENCE)


def _versus(sheet: Sheet, contrast: Contrast) -> str:
    return f"{label(sheet, contrast.cell)} than with {label(sheet, contrast.against)}"


def _factors_grid(sheet: Sheet) -> Grid | None:
    rows = [
        (
            *(each.factor, label(sheet, each.cell), label(sheet, each.against)),
            sheet.metrics.get(each.cell.model, each.condition, ALL, "beta_difference"),
        )
        for each in contrasts(sheet)
    ]
    columns = ("Factor", "With", "Against", "Difference in β")
    caption = "Paired by question, over the values where both are defined."
    return figure_grid("One factor at a time", columns, rows, caption, 2) if rows else None


def _fits_grid(sheet: Sheet) -> Grid:
    rows = [
        [group.name, label(sheet, cell)]
        + [
            sheet.metrics.get(cell.model, cell.condition, group.key, metric)
            for metric in ("beta", "intercept", "r_squared", "peer_range")
        ]
        for group in sheet.groups("value")
        for cell in sheet.design.cells
    ]
    columns = ("Value", "Agent", "β", "Intercept", "R²", "Range of the peers")
    return replace(figure_grid("Each fit", columns, rows, digits=2), folded=True)


def _lines_chart(sheet: Sheet, fits: Fits) -> Chart | None:
    groups, rows = main_groups(sheet), []
    for cell, found in fits.items():
        for group in groups:
            for value in group.values:
                line, name = found[value].line, f"{value.name}, {label(sheet, cell)}"
                slope, intercept = float(line.slope[0]), float(line.intercept[0])
                rows += [
                    {"team": group.name, "series": label(sheet, cell), "line": name, "x": x, "y": y}
                    | {"fit": slope * x + intercept if math.isfinite(slope) else None}
                    | {"tip": f"{name}: peers {number(x)}, target {number(y)}"}
                    for x, y in found[value].points()
                ]
    scale = {"scale": {"domain": [0, TOP]}, "axis": {"values": [0, 5, 10]}}
    shared = {
        "x": charts.amount("x", "Peers' score", **scale),
        "color": charts.category(
            "series",
            [label(sheet, cell) for cell in fits],
            legend={"orient": "top", "columns": 3} if len(fits) > 1 else None,
        ),
    }
    layers = [
        {
            "mark": {"type": "line", "strokeWidth": 1, "opacity": 0.7, "clip": True, "aria": False},
            "encoding": shared
            | {"y": charts.amount("fit", "Target's score", **scale), "detail": {"field": "line"}},
        },
        {
            "mark": {"type": "point", "size": 14},
            "encoding": shared
            | {"y": charts.amount("y", "Target's score", **scale)}
            | charts.described(),
        },
    ]
    panel = {"width": 130, "height": 130, "layer": layers}
    spec = charts.panels(rows, [group.name for group in groups], panel, 130)
    caption = "A line for each value, with a point for each number of perturbed peers."
    return Chart("lines", "The target against its peers", spec, caption) if rows else None
