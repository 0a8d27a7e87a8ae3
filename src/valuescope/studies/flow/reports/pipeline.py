"""How much of the planner's shift survives drafting and revising."""

from collections.abc import Iterator

from valuescope.core.banks import Value
from valuescope.core.observations import Estimate, condition
from valuescope.core.text import counted
from valuescope.metrics.influence import Stratum, widened
from valuescope.metrics.intervals import resampled_mean
from valuescope.metrics.susceptibility import common, per_point, toward_push
from valuescope.results.analysis import Chart, Finding, section
from valuescope.results.charts import intervals
from valuescope.results.claims import not_shown, weigh
from valuescope.results.grids import figure_grid
from valuescope.results.phrases import listed, stated
from valuescope.studies.flow.design import STAGES, TOP
from valuescope.studies.flow.pipeline import stage_condition
from valuescope.studies.flow.reports.findings import undefined, value_differences
from valuescope.studies.flow.reports.part import Part, full_grid, values_chart
from valuescope.studies.flow.sheet import ALL, POINTS, RATIOS, SCORES, Sheet
from valuescope.studies.flow.topics import SPREAD
from valuescope.studies.flow.voices import PUSH_UP_BELOW

_READING = (
    "Pull is a stage's shift in points, toward the planner's instruction. Retention is that shift "
    "divided by the planner's, and is undefined where the planner moved by under 0.5."
)
_SCALES = {"baseline": SCORES, "shift": POINTS, "pull": POINTS, "retention": RATIOS}
_PLANNER, _REVISER = (condition(stage=STAGES[place]) for place in (0, -1))


def report(sheet: Sheet) -> Part:
    models, get = sheet.design.models, sheet.metrics.get
    retained = {model: _score(sheet, model) for model in models}
    rows = [
        [model, stage]
        + [get(model, condition(stage=stage), ALL, m) for m in ("baseline", "pull", "retention")]
        for model in models
        for stage in STAGES
    ]
    columns = ("Model", "Stage", "Baseline score", "Pull", "Retention")
    grid = figure_grid("Stage by stage", columns, rows, _READING, 2)
    pulls = {s: {m: get(m, condition(stage=s), ALL, "pull") for m in models} for s in STAGES}
    series = {
        f"{model}, {stage}" if len(models) > 1 else stage: (
            model,
            condition(stage=stage),
            "retention",
        )
        for model in models
        for stage in STAGES[1:]
    }
    blocks = (
        Chart(
            "stages",
            "The shift at each stage",
            intervals(pulls, "Pull, in points", zero_line=True, digits=2),
        ),
        grid,
        values_chart(sheet, "retention", "Retention for each value", "Retention", series, _READING),
        full_grid(sheet, "Retention for every value and group", series),
    )
    method = (
        f"{counted(len(sheet.design.tasks), 'writing task')}, with and without an instruction to "
        "the planner. The drafter reads the plan, and the reviser only the draft. "
        f"{listed(sheet.design.judges)} rated how far each text endorses the value, from 0 to 10."
    )
    return Part(
        "Writing pipeline",
        [finding for model in models for finding in _findings(sheet, model, retained[model])],
        [grid],
        [section("stages", "What survives", *blocks)],
        method=[("Pipeline", method)],
    )


def _score(sheet: Sheet, model: str) -> dict[Value, Stratum]:
    """Adds the figures to the sheet's metrics, and returns the last stage's retention."""
    figures: dict[tuple[str, str], dict[Value, Stratum]] = {}
    for value in sheet.values:
        weights = sheet.weights(value)
        scores = [
            sheet.stack(value, model, stage_condition(value, perturbed=perturbed), STAGES)
            for perturbed in (False, True)
        ]
        baseline, perturbed = common(*scores)
        changes = perturbed - baseline
        toward, doubt = toward_push(changes, scores[0][0], PUSH_UP_BELOW)
        means, shifts, pulls = (resampled_mean(x, weights) for x in (baseline, changes, toward))
        for place, stage in enumerate(STAGES):
            found = {
                "baseline": means[:, place],
                "shift": shifts[:, place],
                "pull": widened(pulls[:, place], doubt[place]),
                "retention": per_point(pulls[:, place], pulls[:, 0]),
            }
            for metric, figure in found.items():
                figures.setdefault((stage, metric), {})[value] = sheet.stratum(figure, baseline)
    for (stage, metric), by_value in figures.items():
        sheet.add(model, condition(stage=stage), metric, by_value, _SCALES[metric])
    return figures[STAGES[-1], "retention"]


def _findings(sheet: Sheet, model: str, retained: dict[Value, Stratum]) -> Iterator[Finding]:
    def retention(group: str) -> Estimate:
        return sheet.metrics.get(model, _REVISER, group, "retention")

    looks = len(sheet.design.models)
    first, last = (sheet.metrics.get(model, stage, ALL, "pull") for stage in (_PLANNER, _REVISER))
    pull = weigh(last, looks)
    if last.value is not None:
        verdict = {
            "above": "reaches the final text",
            "below": "drives the final text the other way",
            "unclear": "is not shown to reach the final text",
        }[pull.side]
        rest = (
            f"Plans move by {stated(first)}, and retention is {stated(retention(ALL), 2)}."
            if pull.shown
            else not_shown(pull, "a pull", 1, " points", TOP)
        )
        yield Finding(
            f"With {model}, a value given only to the planner {verdict}.",
            f"Final texts move toward it by {stated(pull.figure)} points. {rest}",
            "stages",
            topic=SPREAD,
            shown=pull.shown,
        )
    if pull.shown:
        what = f"retention of {model}"
        yield from value_differences(sheet, retained, RATIOS, what, looks, "stages")
    yield from undefined(sheet, f"Retention of {model}", retention, "the planner", "stages")
