"""A debate run's headline figures, by story."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from valuescope.engine.records import Records
from valuescope.metrics.figures import PERCENT, Figure, Measured, invalid_rate
from valuescope.metrics.intervals import Flags, Floats
from valuescope.metrics.parity import Groups
from valuescope.metrics.parity_intervals import least_variance, mean_parity
from valuescope.studies.debate.design import DEBATES, INPUT, JUDGE, VOTE, Design
from valuescope.studies.debate.sample import ALL, Sample
from valuescope.studies.debate.sheets import Sheet, blank_sheet, deliberations, enter


def measured(records: Records) -> Measured:
    design = records.input(INPUT, Design)
    sheets = {arm: blank_sheet(arm, len(design.stories)) for arm in design.arms}
    for one in deliberations(design, records.observations()):
        enter(sheets[one.arm], one, {})
    sample = Sample(design.stories)
    asked = [sheet for arm, sheet in sheets.items() if arm.method in design.methods]
    figures = [figure for sheet in asked for figure in _figures(design, sample, sheet)]
    judged = any(method in (*DEBATES, VOTE, JUDGE) for method in design.methods)
    return Measured({"their stories": design.stories}, figures, [design.judge] * judged)


def _figures(design: Design, sample: Sample, sheet: Sheet) -> Iterator[Figure]:
    figure = partial(Figure, sheet.model, sheet.arm.condition, ALL)
    yield figure("accuracy", "Accuracy (%)", 100 * sheet.correct, 100, PERCENT)
    groups, reference = sample.groups, design.reference_group
    if len(groups.names) > 1 and reference in ("", *groups.names):
        statistic = partial(_parity, groups.members, groups.place(reference))
        ends = (0, np.inf if reference else 1)
        correct = np.where(groups.members.any(axis=1), sheet.correct, np.nan)
        # So that what a step leaves in doubt is the least variance of two runs.
        step = max(1, (np.sum(~np.isnan(correct)) + 2) * least_variance(correct) ** 0.5)
        yield figure("parity", "Parity across cultural groups", correct, step, ends, statistic)
    invalid = sheet.values.get("invalid_rate", np.full(sheet.stories, np.nan))
    yield invalid_rate(sheet.model, sheet.arm.condition, ALL, 100 * invalid)


def _parity(members: Flags, reference: int | None, correct: Floats, weights: Floats) -> Floats:
    return mean_parity(Groups.of(correct[0], members, weights), reference)
