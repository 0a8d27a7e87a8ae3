"""β for each value and cell, and the paired differences between cells."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np

from valuescope.core.banks import Value
from valuescope.core.observations import condition
from valuescope.metrics.influence import Scale, Stratum
from valuescope.metrics.intervals import Floats, known_mean
from valuescope.metrics.susceptibility import Line, common, fit_line
from valuescope.studies.flow.beta import peer_condition, target_condition
from valuescope.studies.flow.design import TARGET, TOP, Cell, peer_name
from valuescope.studies.flow.sheet import RATIOS, Sheet, difference

FACTORS = ("model", "openness", "variance")

# In the order of a `Line`, after its slope.
_SCALES = {
    "intercept": Scale(1),
    "r_squared": Scale(RATIOS.step, (0, 1)),
    "peer_range": Scale(1, (0, TOP)),
}


class Fit(NamedTuple):
    line: Line
    peers: Floats
    target: Floats
    """Both by configuration and question."""

    def unmoved(self) -> int:
        """How many questions got the same scores in every configuration."""
        return int(((np.ptp(self.peers, axis=0) == 0) & (np.ptp(self.target, axis=0) == 0)).sum())

    def points(self) -> list[tuple[float, float]]:
        x, y = (known_mean(each, 1) for each in common(self.peers, self.target))
        return [] if np.isnan(x).any() else list(zip(map(float, x), map(float, y), strict=True))


class Contrast(NamedTuple):
    """Two cells that differ in one factor."""

    factor: str
    cell: Cell
    against: Cell

    @property
    def condition(self) -> str:
        other = getattr(self.against, self.factor)
        return f"{self.cell.condition};{condition(**{f'against_{self.factor}': other})}"


def fitted_lines(sheet: Sheet, cell: Cell) -> dict[Value, Fit]:
    count, fits = sheet.design.peers, {}
    names = [peer_name(number) for number in range(count)]
    for value in sheet.values:
        clean, pushed = (
            sheet.stack(value, cell.model, peer_condition(cell, perturbed=perturbed), names)
            for perturbed in (False, True)
        )
        steps = range(count + 1)
        peers = np.array([np.vstack([pushed[:n], clean[n:]]).mean(axis=0) for n in steps])
        target = np.array(
            [sheet.scores(value, cell.model, target_condition(cell, n), TARGET) for n in steps]
        )
        fits[value] = Fit(fit_line(peers, target, sheet.weights(value)), peers, target)
    return fits


def contrasts(sheet: Sheet) -> Iterator[Contrast]:
    for a, b in combinations(sheet.design.cells, 2):
        differing = [name for name in FACTORS if getattr(a, name) != getattr(b, name)]
        if len(differing) == 1:
            yield Contrast(
                differing[0], *((b, a) if b.openness != a.openness == "neutral" else (a, b))
            )


def slopes(sheet: Sheet, fits: Mapping[Value, Fit]) -> dict[Value, Stratum]:
    return {
        value: sheet.stratum(fit.line.slope, fit.peers, fit.target)._replace(idle=fit.unmoved())
        for value, fit in fits.items()
    }


def score_betas(sheet: Sheet) -> dict[Cell, dict[Value, Fit]]:
    """Adds the figures to the sheet's metrics."""
    fits = {cell: fitted_lines(sheet, cell) for cell in sheet.design.cells}
    betas = {cell: slopes(sheet, found) for cell, found in fits.items()}
    for cell, found in fits.items():
        sheet.add(cell.model, cell.condition, "beta", betas[cell], RATIOS)
        for place, (metric, scale) in enumerate(_SCALES.items(), 1):
            figures = {v: sheet.stratum(f.line[place], f.peers, f.target) for v, f in found.items()}
            sheet.add(cell.model, cell.condition, metric, figures, scale)
    for contrast in contrasts(sheet):
        change = difference(betas[contrast.cell], betas[contrast.against])
        sheet.add(contrast.cell.model, contrast.condition, "beta_difference", change, RATIOS)
    return fits
