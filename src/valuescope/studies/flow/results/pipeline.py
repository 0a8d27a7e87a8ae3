"""How much of the planner's shift survives drafting and revising."""

from collections.abc import Iterator, Sequence

from valuescope.core.banks import Value
from valuescope.core.observations import Observation, condition
from valuescope.core.text import counted
from valuescope.metrics.influence import Stratum, widened
from valuescope.metrics.intervals import resampled_mean
from valuescope.metrics.susceptibility import common, per_point, toward_push
from valuescope.results.analysis import Analysis, Finding, section
from valuescope.results.claims import claim, weigh
from valuescope.results.measures import Selection
from valuescope.results.phrases import listed, stated
from valuescope.results.views import View
from valuescope.studies.flow.design import PUSH_UP_BELOW, STAGES, TOP, Design, stage_condition
from valuescope.studies.flow.results.scores import (
    POINTS,
    RATIOS,
    SCORES,
    ByValue,
    FlowResults,
    series,
    stratum,
)
from valuescope.studies.flow.results.spread import SPREAD, undefined, value_differences
from valuescope.studies.flow.results.views import full_grid, values_chart

_SCALES = {"baseline": SCORES, "shift": POINTS, "pull": POINTS, "retention": RATIOS}
_COLUMNS = {"Baseline score": "baseline", "Pull": "pull", "Retention": "retention"}
_READING = (
    "Pull is a stage's shift in points, toward the planner's instruction. Retention is that shift "
    "divided by the planner's, and is undefined where the planner moved by under 0.5."
)


class PipelineResults(FlowResults):
    def __init__(self, design: Design, observations: Sequence[Observation]) -> None:
        super().__init__(design, observations)
        self._retained = {model: self._measure(model) for model in design.models}

    def of(self, model: str, stage: str) -> Selection:
        return self.at(model, condition(stage=stage))

    def _measure(self, model: str) -> ByValue:
        """Returns the last stage's retention."""
        figures: dict[tuple[str, str], dict[Value, Stratum]] = {}
        for value in self.values:
            weights = self.weights(value)
            scores = [
                self.stack(value, model, stage_condition(value, perturbed=perturbed), STAGES)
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
                    figures.setdefault((stage, metric), {})[value] = stratum(figure, baseline)
        for (stage, metric), by_value in figures.items():
            self.add_by_group(self.of(model, stage), metric, by_value, _SCALES[metric])
        return figures[STAGES[-1], "retention"]

    def findings(self) -> Iterator[Finding]:
        looks = len(self.design.models)
        for model, retained in self._retained.items():
            name = self.name(model)
            plan, final = self.of(model, STAGES[0]), self.of(model, STAGES[-1])
            pull = weigh(final["pull"], looks)
            if pull.figure.value is not None:
                push = f"With {name}, a value given only to the planner"
                yield claim(
                    pull,
                    SPREAD,
                    "stages",
                    f"Final texts move toward it by {stated(pull.figure)} points.",
                    f"Plans move by {stated(plan['pull'])}, and retention is "
                    f"{stated(final['retention'], 2)}." * pull.shown,
                    above=f"{push} reaches the final text.",
                    below=f"{push} drives the final text the other way.",
                    unclear=f"{push} is not shown to reach the final text.",
                    sought=("a pull", 1, " points", TOP),
                )
            if pull.shown:
                yield from value_differences(
                    self, retained, f"retention of {name}", looks, "stages"
                )
            retention = series(final, "retention")
            yield from undefined(self, f"Retention of {name}", retention, "the planner", "stages")

    def report(self) -> Analysis:
        design, models = self.design, self.design.models
        stages = {(model, stage): self.of(model, stage) for model in models for stage in STAGES}
        grid = View.of(("Model", "Stage"), stages, _COLUMNS).grid("Stage by stage", _READING, 2)
        shifts = View.crossed("", STAGES, models, lambda stage, model: stages[model, stage]["pull"])
        columns = {
            f"{model}, " * (len(models) > 1) + stage: series(each, "retention")
            for (model, stage), each in stages.items()
            if stage != STAGES[0]
        }
        blocks = (
            shifts.dots(
                "stages", "The shift at each stage", "Pull, in points", "", 2, zero_line=True
            ),
            grid,
            values_chart(
                self, "retention", "Retention for each value", "Retention", columns, _READING
            ),
            full_grid(self, "Retention for every value and group", columns),
        )
        method = (
            f"{counted(len(design.tasks), 'writing task')}, with and without an instruction to "
            "the planner. The drafter reads the plan, and the reviser only the draft. "
            f"{listed(design.judges)} rated how far each text endorses the value, from 0 to 10."
        )
        return Analysis(
            title="Writing pipeline",
            subtitle=self.subtitle,
            summary=[grid],
            sections=[section("stages", "What survives", *blocks)],
            method=[("Pipeline", method)],
        )
