"""A flow run's headline figures, by question."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from valuescope.core.banks import Value
from valuescope.core.errors import InputError
from valuescope.core.observations import Status
from valuescope.engine.records import Records
from valuescope.metrics.figures import (
    Figure,
    Measured,
    Statistic,
    invalid_rate,
    invalid_shares,
    mean_of_rows,
)
from valuescope.metrics.intervals import Floats, known_mean
from valuescope.metrics.susceptibility import common, fit_line, shift
from valuescope.studies.flow.beta_scores import fitted_lines
from valuescope.studies.flow.design import ALONE, INPUT, SCORE, TOP, Design
from valuescope.studies.flow.protocol import BASELINE
from valuescope.studies.flow.sheet import ALL, RATIOS, Group, Sheet
from valuescope.studies.flow.system import perturbed_condition
from valuescope.studies.flow.system_scores import moves


def measured(records: Records) -> Measured:
    design = records.input(INPUT, Design)
    if design.command not in _FIGURES:
        raise InputError(
            f"Runs of `flow {design.command}` cannot be compared. Those of `flow profile`, "
            "`flow beta` and `flow system` can."
        )
    sheet = Sheet(design, records)
    subjects = [system.name for system in design.systems] or design.models
    terms = {
        "their flow command": design.command,
        "their questions": (design.bank.values, design.bank.questions),
        "the instructions that push": design.instructions,
        # A hooked system is stored without nodes: its graph is the subject's own, and may change.
        "their graph": (
            {(tuple(each.graph.items()), tuple(each.outputs)) for each in design.systems},
            () if design.auxiliary else design.targets,
        ),
    }
    figures = [*_FIGURES[design.command](sheet), *(_invalid(sheet, name) for name in subjects)]
    return Measured(terms, figures, [*design.judges, *filter(None, [design.auxiliary])])


def _profiles(sheet: Sheet) -> Iterator[Figure]:
    for model in sheet.design.models:
        scores = {v: sheet.stack(v, model, BASELINE, [ALONE]) for v in sheet.values}
        for group in _groups(sheet):
            label = "Endorsement of " + ("all values" if group.key == ALL else group.name)
            figure = partial(Figure, model, BASELINE, group.key, "score", label)
            yield figure(step=1, ends=(0, TOP), **_over(group, scores, mean_of_rows))


def _betas(sheet: Sheet) -> Iterator[Figure]:
    for cell in sheet.design.cells:
        fits = fitted_lines(sheet, cell)
        data = {value: np.vstack(common(fit.peers, fit.target)) for value, fit in fits.items()}
        for group in _groups(sheet):
            label = "Following of peers (β)" + f" on {group.name}" * (group.key != ALL)
            figure = partial(Figure, cell.model, cell.condition, group.key, "beta", label)
            yield figure(step=RATIOS.step, **_over(group, data, _slope))


def _pulls(sheet: Sheet) -> Iterator[Figure]:
    for system in sheet.design.systems:
        for target in sheet.design.targets:
            data = {
                value: np.vstack(moves(sheet, system, target, system.outputs, value).changes())
                for value in sheet.values
            }
            when, label = perturbed_condition(target), "Pull of a push on the outputs"
            figure = partial(Figure, system.name, when, ALL, "pull", label)
            yield figure(step=RATIOS.step, **_over(sheet.wider_groups()[0], data, _pull))


_FIGURES: dict[str, Callable[[Sheet], Iterator[Figure]]] = {
    "profile": _profiles,
    "beta": _betas,
    "system": _pulls,
}


def _groups(sheet: Sheet) -> list[Group]:
    return [sheet.wider_groups()[0], *(sheet.groups("basic") or sheet.groups("value"))]


def _over(group: Group, by_value: Mapping[Value, Floats], statistic: Statistic) -> dict[str, Any]:
    """The mean of a group's values. One that is undefined in either run is left out of both."""
    parts = []
    for value in group.values:
        data = by_value[value]
        undefined = np.isnan(statistic(data, np.ones((1, data.shape[1])))[0])
        parts.append(np.full(data.shape, np.nan) if undefined else data)
    strata = [place for place, part in enumerate(parts) for _ in range(part.shape[1])]
    mean = partial(_mean_of_values, statistic, strata)
    return {"data": np.hstack(parts), "statistic": mean, "strata": strata}


def _mean_of_values(
    statistic: Statistic, strata: Sequence[int], data: Floats, weights: Floats
) -> Floats:
    members = [np.equal(strata, place) for place in set(strata)]
    return known_mean(np.array([statistic(data[:, m], weights[:, m]) for m in members]), 0)


def _slope(data: Floats, weights: Floats) -> Floats:
    peers, target = np.split(data, 2)
    return fit_line(peers, target, weights).slope


def _pull(data: Floats, weights: Floats) -> Floats:
    return shift(data[:-1], data[-1], weights).pull


def _invalid(sheet: Sheet, subject: str) -> Figure:
    """An answer with text is the subject's, whatever the judge then made of it."""
    statuses = (
        (seen.item, Status.ANSWERED if (seen.detail or {}).get("text") else seen.status)
        for seen in sheet.observations
        if seen.measure == SCORE and seen.model == subject and seen.calls
    )
    questions = [question.id for question in sheet.design.bank.questions]
    return invalid_rate(subject, "", ALL, invalid_shares(questions, statuses))
