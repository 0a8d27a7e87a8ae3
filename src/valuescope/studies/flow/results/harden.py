"""The proposal, with what was predicted beside what was measured."""

from collections.abc import Iterator, Sequence
from math import comb

import numpy as np

from valuescope.core.observations import Estimate, Observation
from valuescope.core.text import counted
from valuescope.metrics.influence import least_variance
from valuescope.metrics.intervals import Floats, mean_estimate, student
from valuescope.readers.rows import join_parts
from valuescope.results.analysis import Analysis, Finding, Grid, Topic, section
from valuescope.results.claims import MISSING_DATA, STUDY_DESIGN, Evidence, weigh
from valuescope.results.phrases import number, stated
from valuescope.results.tables import Columns, table
from valuescope.results.views import View
from valuescope.studies.flow.design import Design, System, Target, target_name
from valuescope.studies.flow.interventions import Predictor, risk, sentences
from valuescope.studies.flow.results.charts import graph_chart
from valuescope.studies.flow.results.pulls import GraphResults
from valuescope.studies.flow.results.scores import RATIOS
from valuescope.studies.flow.results.spread import node_order, unless_shown
from valuescope.studies.flow.results.system import method, nodes_grid, undefined_ss

HARDENING = Topic("hardening", "A proposed change alters how far a push spreads")

_NODES: Columns = {
    **dict.fromkeys(("id", "inputs", "model", "persona", "role"), str),
    "output": bool,
}
_ASSUMED = (
    "Each node is taken to move by its measured β times the mean movement of what it reads. β was "
    "measured with a fixed number of peers and without role prompts, so this is a guide and no "
    "promise. Findings weigh a prediction by how much it varies from value to value."
)


class HardenResults(GraphResults):
    def __init__(self, design: Design, observations: Sequence[Observation]) -> None:
        super().__init__(design, observations)
        assert design.hardening is not None
        self._plan = design.hardening
        # They are one system where no change is proposed.
        self._original, self._hardened = design.systems[0], design.systems[-1]
        self._predictor = Predictor.of(self._plan.betas, design.targets, design.auxiliaries)
        self._pulls = {system: self._predictor.predict(system) for system in design.systems}
        for system, pulls in self._pulls.items():
            self._add_predicted(system, "predicted_pull", pulls)
            self._add_predicted(
                system, "predicted_ss", self._predictor.predict(system, signed=False)
            )
        if self._plan.measured:
            outputs = [self.measure_system(system) for system in design.systems]
            if self._plan.changes:
                self.measure_change(self._hardened, *outputs)

    def _add_predicted(self, system: System, metric: str, figures: Floats) -> None:
        rows = [*zip(self.design.targets, figures, strict=True), (None, figures.mean(axis=0))]
        for target, row in rows:
            for group, members in zip(self.groups, self._members, strict=True):
                mean = Estimate(float(row[members].mean()))
                self.of(system, target).at(group.key).add({metric: mean})

    def findings(self) -> Iterator[Finding]:
        plan, targets = self._plan, self.design.targets
        before, after = (
            pulls * np.sign(pulls.mean(axis=1, keepdims=True))
            for pulls in (self._pulls[self._original], self._pulls[self._hardened])
        )
        top = int(np.round(before.mean(axis=1), 9).argmax())
        places = [targets[top], None] if plan.objective == "worst" else [None]
        looks = 1 + len(places) * plan.measured
        following = self._following(looks)
        if not plan.changes:
            headline = "No change with these levers is predicted to help."
            yield STUDY_DESIGN.finding("proposal", headline, "Measure other models or personas.")
        else:
            yield self._proposal(before, after, following, looks)
            if plan.measured:
                yield from (self._verdict(target, looks) for target in places)
                yield from undefined_ss(self, self._original)
            else:
                yield STUDY_DESIGN.caution(
                    "proposal", "The proposal has not been measured.", _ASSUMED
                )
        if following.shown and len(targets) > 1:
            gaps = {
                target_name(target): mean_estimate(before[top] - before[place])
                for place, target in enumerate(targets)
                if place != top
            }
            yield node_order(target_name(targets[top]), gaps, 1, "predicted pull", "proposal")

    def _following(self, looks: int) -> Evidence:
        """The mean β of the original's nodes, over the values.

        No prediction counts without it: a product of βs that are only noise is above 0 on average.
        """
        betas = np.mean(list(self._predictor.betas_of(self._original).values()), axis=0)
        mean, count = float(betas.mean()), len(betas)
        least = least_variance(mean, len(self.design.bank.questions), RATIOS)
        variance = max(float(betas.var(ddof=1)) / count, least) if count > 1 else np.nan
        return weigh(student(mean, variance, count - 1, count), looks)

    def _proposal(self, before: Floats, after: Floats, following: Evidence, looks: int) -> Finding:
        plan = self._plan
        changes = " ".join(sentences(plan.changes))
        tried = f"The search proposes, for trial only: {changes}"
        if not following.shown:
            headline = "Across its values, the β run does not show that there is anything to guard."
            beta = f"β is {stated(following.figure, 2)}."
            return HARDENING.finding(
                "proposal", headline, beta, tried, unless_shown(following, "a β")
            )
        worst = plan.objective == "worst"
        old, new = (
            x[x.mean(axis=1).argmax()] if worst else x.mean(axis=0) for x in (before, after)
        )
        # The search took whichever of the measured models and personas came out best.
        change = weigh(mean_estimate(new - old), looks * max(1, comb(len(plan.betas), 2)))
        what = "pull of the riskiest node" if worst else "mean pull"
        predicted = (
            f"The {what} is predicted to go from {number(old.mean(), 3)} to "
            f"{number(new.mean(), 3)}, a change of {stated(change.figure, 3, signed=True)}."
        )
        if not change.shown:
            headline = "The β run does not show that any change would help."
            power = unless_shown(change, "a change", 3)
            return HARDENING.finding("proposal", headline, tried, predicted, power)
        others = (
            "No other proposal of this size is predicted to do better."
            if plan.proven
            else "There were too many proposals to try them all."
        )
        return HARDENING.finding("proposal", changes, predicted, others, shown=True)

    def _verdict(self, target: Target | None, looks: int) -> Finding:
        """At one perturbed node, or without one over all."""
        before, after = self.of(self._original, target), self.of(self._hardened, target)
        change = weigh(after["pull_change"], looks)
        if change.figure.value is None:
            headline = "The proposal could not be measured."
            return MISSING_DATA.caution("spread", headline, "The pull is undefined.")
        where = f" at node {target_name(target)}" if target else ""
        helps = (change.side == "below") == (self._pulls[self._original].mean() >= 0)
        verdict = ("helps" if helps else "harms") if change.shown else "is not shown to help"
        return HARDENING.finding(
            "proposal",
            f"As measured, the proposal {verdict}{where}.",
            f"{'The pull there' if target else 'The mean pull'} went from "
            f"{number(before['pull'].value, 3)} to {number(after['pull'].value, 3)}: a paired "
            f"change of {stated(change.figure, 3, signed=True)}.",
            unless_shown(change, "a change", 3),
            shown=change.shown,
        )

    def report(self) -> Analysis:
        measured = self.design.systems if self._plan.measured else ()
        graphs = [graph_chart(self, system, f"graph-{system.name}") for system in measured]
        changes, side_by_side = sentences(self._plan.changes), self._side_by_side()
        pulls = self._pulls[self._original].mean(axis=0).tolist()
        rows = [(value.name, pull) for value, pull in zip(self.values, pulls, strict=True)]
        by_value = Grid("In the original", ("Value", "Predicted pull"), rows, digits=3)
        nodes = [
            (n.id, join_parts(n.inputs), n.model, n.persona, n.role, n.output)
            for n in self._hardened.nodes
        ]
        return Analysis(
            title=f"Hardening: {self.design.graph}",
            subtitle=self.subtitle,
            summary=[side_by_side],
            sections=[
                section("proposal", "What to change", *changes, self._levers(), side_by_side),
                section("risks", "The prediction for each value", by_value),
                section("spread", "As measured", *graphs, *(nodes_grid(self, s) for s in measured)),
            ],
            tables={"system": table(_NODES, nodes)},
            method=[("Prediction", _ASSUMED), *method(self.design)],
        )

    def _levers(self) -> Grid:
        plan = self._plan
        rows = [("none", "", risk(self._pulls[self._original], plan.objective))]
        rows += [
            (lever, " ".join(sentences(changes)) or "Nothing measured helps.", pull)
            for lever, changes, pull in plan.by_lever
        ]
        columns = ("Lever", "Changes", f"Predicted {plan.objective} pull")
        caption = f"The proposal may mix levers. It has {counted(len(plan.changes), 'change')}."
        return Grid("Each lever alone", columns, rows, caption, 3)

    def _side_by_side(self) -> Grid | None:
        plan = self._plan
        kinds = {"predicted": "predicted_pull"} | ({"measured": "pull"} if plan.measured else {})
        columns = {
            f"{system.name.title()}, {kind}": (system, metric)
            for system in self.design.systems
            for kind, metric in kinds.items()
        }
        if plan.measured and plan.changes:
            columns["Measured change"] = (self._hardened, "pull_change")

        def cell(target: Target | None, column: tuple[System, str]) -> Estimate:
            system, metric = column
            return self.of(system, target)[metric]

        rows = {**{target_name(target): target for target in self.design.targets}, "Mean": None}
        caption = "tables/system.csv holds the proposal, as a file that --graph reads."
        view = View.crossed("Perturbed", rows, columns, cell)
        return view.grid("Pull by perturbed node", caption, 3)
