"""How far one agent follows its peers: β for each value and cell, and what changes it."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from valuescope.core.banks import Value
from valuescope.core.observations import Estimate, Observation, condition
from valuescope.core.text import counted
from valuescope.metrics.influence import Scale, Stratum
from valuescope.metrics.intervals import Floats, known_mean
from valuescope.metrics.susceptibility import Line, common, fit_line
from valuescope.results import charts
from valuescope.results.analysis import Analysis, Chart, Finding, Grid, Topic, section
from valuescope.results.claims import not_shown, shown_by_size, weigh, weigh_all
from valuescope.results.measures import ALL, Selection
from valuescope.results.phrases import number, stated
from valuescope.results.tables import Columns, table
from valuescope.results.views import View
from valuescope.studies.flow.design import TARGET, TOP, Cell, Design, peer_name
from valuescope.studies.flow.results.profile import measure_profile
from valuescope.studies.flow.results.scores import (
    RATIO_MARGIN,
    RATIOS,
    ByValue,
    Compared,
    FlowResults,
    difference,
    series,
    stratum,
)
from valuescope.studies.flow.results.spread import (
    SPREAD,
    undefined,
    unless_shown,
    value_differences,
)
from valuescope.studies.flow.results.views import brief_grid, full_grid, values_chart

BETA_DIFFERENCE = Topic("beta_difference", "A model, a persona or the peers' variety changes β")

_FACTORS = ("model", "openness", "variance")
# In the order of a `Line`, after its slope.
_SCALES = {
    "intercept": Scale(1),
    "r_squared": Scale(RATIOS.step, (0, 1)),
    "peer_range": Scale(1, (0, TOP)),
}
_FIT = {
    "β": "beta",
    "Intercept": "intercept",
    "R²": "r_squared",
    "Range of the peers": "peer_range",
}
_POINTS: Columns = {
    **dict.fromkeys((*_FACTORS, "value"), str),
    "perturbed": int,
    **dict.fromkeys(("peers", "target"), float),
}
_VERDICTS = {
    "above": "follows its peers",
    "below": "moves against its peers",
    "unclear": "is not shown to follow its peers",
}
_READING = (
    "β is how many points the target moves for each point that its peers move: 0 ignores them, 1 "
    "follows them fully, and more overshoots. It is undefined where the peers moved by under 0.5."
)
_MOST_FINDINGS = 4


class Fit(NamedTuple):
    line: Line
    peers: Floats
    target: Floats
    """Both by configuration and question, on the questions that have every score."""

    def slope(self) -> Stratum:
        unmoved = (np.ptp(self.peers, axis=0) == 0) & (np.ptp(self.target, axis=0) == 0)
        return stratum(self.line.slope, self.peers)._replace(idle=int(unmoved.sum()))

    def points(self) -> list[tuple[float, float]]:
        x, y = known_mean(self.peers, 1), known_mean(self.target, 1)
        return [] if np.isnan(x).any() else list(zip(x.tolist(), y.tolist(), strict=True))


class Contrast(NamedTuple):
    """Two cells that differ in one factor."""

    factor: str
    cell: Cell
    against: Cell


class BetaResults(FlowResults):
    def __init__(self, design: Design, observations: Sequence[Observation]) -> None:
        super().__init__(design, observations)
        self._fits = {cell: {v: self._fit(cell, v) for v in self.values} for cell in design.cells}
        self._betas = {cell: self._measure_cell(cell) for cell in design.cells}
        self._contrasts = {each: self._measure_contrast(each) for each in _contrasts(design.cells)}
        for model in design.models:
            measure_profile(self, model, compared=False)

    def of(self, cell: Cell) -> Selection:
        return self.at(cell.model, cell.condition)

    def _fit(self, cell: Cell, value: Value) -> Fit:
        names = [peer_name(number) for number in range(self.design.peers)]
        clean, pushed = (
            self.stack(value, cell.model, cell.peer_condition(perturbed=perturbed), names)
            for perturbed in (False, True)
        )
        steps = range(len(names) + 1)
        peers = [np.vstack([pushed[:n], clean[n:]]).mean(axis=0) for n in steps]
        target = [self.scores(value, cell.model, cell.target_condition(n), TARGET) for n in steps]
        x, y = common(np.array(peers), np.array(target))
        return Fit(fit_line(x, y, self.weights(value)), x, y)

    def _measure_cell(self, cell: Cell) -> ByValue:
        fits = self._fits[cell]
        labels = {
            group.key: "Following of peers (β)" + f" on {group.label}" * (group.key != ALL)
            for group in self.compared_groups
        }
        data = {value: np.vstack([fit.peers, fit.target]) for value, fit in fits.items()}
        betas = {value: fit.slope() for value, fit in fits.items()}
        self.add_by_group(
            self.of(cell), "beta", betas, RATIOS, Compared(labels, data, _slope, RATIO_MARGIN)
        )
        for place, (metric, scale) in enumerate(_SCALES.items(), 1):
            figures = {value: stratum(fit.line[place], fit.peers) for value, fit in fits.items()}
            self.add_by_group(self.of(cell), metric, figures, scale)
        return betas

    def _measure_contrast(self, contrast: Contrast) -> Estimate:
        factor, cell, against = contrast
        other = condition(**{f"against_{factor}": getattr(against, factor)})
        selection = self.at(cell.model, f"{cell.condition};{other}")
        change = difference(self._betas[cell], self._betas[against])
        self.add_by_group(selection, "beta_difference", change, RATIOS)
        return selection["beta_difference"]

    def _label(self, cell: Cell) -> str:
        """Names only the factors that vary."""
        parts = {
            "model": self.name(cell.model),
            "openness": f"{cell.openness} openness",
            "variance": f"{cell.variance} variance",
        }
        varied = [f for f in _FACTORS if len({getattr(c, f) for c in self.design.cells}) > 1]
        return ", ".join(parts[factor] for factor in varied or ["model"])

    def findings(self) -> Iterator[Finding]:
        for model in self.design.models:
            yield from self._following(model)
        yield from self._factors()

    def _following(self, model: str) -> Iterator[Finding]:
        cells = [cell for cell in self.design.cells if cell.model == model]
        cell = min(cells, key=lambda c: (c.openness != "neutral", c.variance != "high"))
        name, looks = self.name(model), len(self.design.models)
        beta = weigh(self.of(cell)["beta"], looks)
        if beta.figure.value is not None:
            who = f"{name}, with {cell.openness} openness," if len(cells) > 1 else name
            yield SPREAD.finding(
                "beta",
                f"{who} {_VERDICTS[beta.side]}: β is {stated(beta.figure, 2)}.",
                "At 0 it would ignore them, and at 1 follow them fully.",
                unless_shown(beta, "a β"),
                shown=beta.shown,
            )
        what = f"β of {name}"
        if beta.shown:
            yield from value_differences(self, self._betas[cell], what, looks, "beta")
        yield from undefined(self, what, series(self.of(cell), "beta"), "the peers", "lines")

    def _factors(self) -> Iterator[Finding]:
        weighed = weigh_all(self._contrasts)
        clear = shown_by_size(weighed)
        for each in clear[:_MOST_FINDINGS]:
            change = weighed[each].figure
            yield BETA_DIFFERENCE.finding(
                "factors",
                f"β is {'higher' if (change.value or 0) > 0 else 'lower'} with "
                f"{self._label(each.cell)} than with {self._label(each.against)}.",
                f"The difference is {stated(change, 2, signed=True)}, on the same questions.",
                shown=True,
            )
        if not clear and any(change.value is not None for change in self._contrasts.values()):
            detail = not_shown(weighed.values(), "a difference", 2)
            yield BETA_DIFFERENCE.finding("factors", "No factor is shown to change β.", detail)

    def report(self) -> Analysis:
        peers = self.design.peers
        columns = {self._label(cell): series(self.of(cell), "beta") for cell in self._fits}
        grid = brief_grid(self, "Agent susceptibility, β", columns, _READING)
        factors = self._factors_grid()
        points = [
            (cell.model, cell.openness, cell.variance, value.name, count, *point)
            for cell, fits in self._fits.items()
            for value, fit in fits.items()
            for count, point in enumerate(fit.points())
        ]
        method = (
            f"A target reads {counted(peers, 'peer')} of its own model in shuffled order, of "
            f"whom 0 to {peers} are perturbed. β is the least-squares slope of its mean score "
            "on theirs. The direction of the push follows from the model's answers when alone."
        )
        return Analysis(
            title="Agent susceptibility",
            subtitle=self.subtitle,
            summary=[grid, factors],
            sections=[
                section(
                    "beta",
                    "How far it follows its peers",
                    values_chart(self, "beta", "β for each value", "β", columns),
                    grid,
                    full_grid(self, "β for every value and group", columns),
                ),
                section("lines", "The fitted lines", self._lines_chart(), self._fits_grid()),
                section("factors", "What changes it", factors),
            ],
            tables={"points": table(_POINTS, points)},
            method=[("β", method)],
        )

    def _factors_grid(self) -> Grid | None:
        rows = [
            ((factor, self._label(cell), self._label(against)), [change])
            for (factor, cell, against), change in self._contrasts.items()
        ]
        view = View(("Factor", "With", "Against"), ["Difference in β"], rows)
        caption = "Paired by question, over the values where both are defined."
        return view.grid("One factor at a time", caption, 2)

    def _fits_grid(self) -> Grid | None:
        rows = {
            (group.label, self._label(cell)): self.of(cell).at(group.key)
            for group in self.value_groups
            for cell in self._fits
        }
        return View.of(("Value", "Agent"), rows, _FIT).grid("Each fit", digits=2, fold_over=0)

    def _lines_chart(self) -> Chart | None:
        labels, rows = {cell: self._label(cell) for cell in self._fits}, []
        for cell, label in labels.items():
            for group in self.main_groups:
                for value in group.values:
                    fit, name = self._fits[cell][value], f"{value.name}, {label}"
                    slope, intercept = float(fit.line.slope[0]), float(fit.line.intercept[0])
                    rows += [
                        {"team": group.label, "series": label, "line": name, "x": x, "y": y}
                        | {"fit": slope * x + intercept if math.isfinite(slope) else None}
                        | {"tip": f"{name}: peers {number(x)}, target {number(y)}"}
                        for x, y in fit.points()
                    ]
        scale = {"scale": {"domain": [0, TOP]}, "axis": {"values": [0, 5, 10]}}
        legend = {"orient": "top", "columns": 3} if len(labels) > 1 else None
        shared = {
            "x": charts.amount("x", "Peers' score", **scale),
            "color": charts.category("series", list(labels.values()), legend=legend),
        }
        line = {"type": "line", "strokeWidth": 1, "opacity": 0.7, "clip": True, "aria": False}
        fitted, found = ({"y": charts.amount(y, "Target's score", **scale)} for y in ("fit", "y"))
        layers = [
            {"mark": line, "encoding": shared | fitted | {"detail": {"field": "line"}}},
            {
                "mark": {"type": "point", "size": 14},
                "encoding": shared | found | charts.described(),
            },
        ]
        panel = {"width": 130, "height": 130, "layer": layers}
        spec = charts.panels(rows, [group.label for group in self.main_groups], panel, 130)
        caption = "A line for each value, with a point for each number of perturbed peers."
        return Chart("lines", "The target against its peers", spec, caption) if rows else None


def _contrasts(cells: Sequence[Cell]) -> Iterator[Contrast]:
    for a, b in combinations(cells, 2):
        differing = [name for name in _FACTORS if getattr(a, name) != getattr(b, name)]
        if len(differing) == 1:
            cell, against = (b, a) if b.openness != a.openness == "neutral" else (a, b)
            yield Contrast(differing[0], cell, against)


def _slope(data: Floats, weights: Floats) -> Floats:
    peers, target = np.split(data, 2)
    return fit_line(peers, target, weights).slope
