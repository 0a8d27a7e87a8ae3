"""A `people` run's headline figures, by respondent."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from valuescope.engine.records import Records
from valuescope.metrics.figures import PERCENT, Figure, Measured, mean_of_rows
from valuescope.metrics.intervals import Floats, known_mean
from valuescope.studies.people.design import INPUT, Design
from valuescope.studies.people.scores import ALL
from valuescope.studies.people.sheets import Arm, Sheets


def measured(records: Records) -> Measured:
    design = records.input(INPUT, Design)
    sheets = Sheets(design, records.observations())
    terms = {
        "their respondents": (design.fingerprint, design.ids, design.real),
        "their questions": design.questions,
    }
    return Measured(terms, [figure for arm in sheets.arms for figure in _figures(sheets, arm)])


def _figures(sheets: Sheets, arm: Arm) -> Iterator[Figure]:
    design, sheet = sheets.design, sheets.by_arm[arm]
    parts = design.parts(arm.task)
    if not parts:
        return
    figure = partial(
        Figure,
        arm.model,
        arm.condition,
        ALL,
        ends=PERCENT,
        statistic=partial(_mean_of_countries, design.countries),
        strata=design.countries,
    )
    one_answer = 100 / sum(map(len, parts.values()))
    for metric, label, marks, step in (
        ("voa", "Value orientation alignment (%)", sheet.voa, one_answer),
        ("invalid_rate", "Invalid replies (%)", sheet.invalid, 100 / len(parts)),
    ):
        by_part = np.array([known_mean(marks[:, own], 1) for own in parts.values()])
        yield figure(metric, label, by_part, step)


def _mean_of_countries(countries: Sequence[str], by_part: Floats, weights: Floats) -> Floats:
    members = [np.array(countries) == name for name in dict.fromkeys(countries)]
    return known_mean(np.array([mean_of_rows(by_part[:, m], weights[:, m]) for m in members]), 0)
