"""The proposal, with what was predicted beside what was measured."""

from collections.abc import Iterator, Mapping
from math import comb

import numpy as np

from valuescope.core.observations import Estimate
from valuescope.core.text import counted
from valuescope.metrics.influence import least_variance
from valuescope.metrics.intervals import Floats, mean_estimate, student
from valuescope.readers.rows import join_parts
from valuescope.results.analysis import Block, Cell, Finding, Grid, section
from valuescope.results.claims import MISSING_DATA, STUDY_DESIGN, Evidence, not_shown, weigh
from valuescope.results.grids import figure_grid
from valuescope.results.phrases import number, stated
from valuescope.results.tables import table
from valuescope.studies.flow.design import Hardening, System, target_name
from valuescope.studies.flow.levers import Predictor, risk, sentences
from valuescope.studies.flow.reports import system as measured
from valuescope.studies.flow.reports.findings import LARGEST_RATIO, node_order
from valuescope.studies.flow.reports.graph import graph_chart
from valuescope.studies.flow.reports.part import Part
from valuescope.studies.flow.sheet import ALL, RATIOS, Sheet
from valuescope.studies.flow.system import perturbed_condition
from valuescope.studies.flow.system_scores import SWEEP, Target, score_change, score_system
from valuescope.studies.flow.topics import HARDENING

_MODEL = (
    "Each node is taken to move by its measured β times the mean movement of what it reads. β was "
    "measured with a fixed number of peers and without role prompts, so this is a guide and no "
    "promise. Findings weigh a prediction by how much it varies from value to value."
)


def report(sheet: Sheet) -> Part:
    design, plan = sheet.design, sheet.design.hardening
    assert plan is not None
    predictor = Predictor.of(plan.betas, design.targets, design.auxiliaries)
    predicted = {system: predictor.predict(system) for system in design.systems}
    for system, figures in predicted.items():
        _add_predicted(sheet, system, "predicted_pull", figures)
        _add_predicted(sheet, system, "predicted_ss", predictor.predict(system, signed=False))
    results: list[Block | None] = []
    if plan.measured:
        scores = [score_system(sheet, system) for system in design.systems]
        if plan.changes:
            score_change(sheet, *scores)
        results += [graph_chart(sheet, system, f"graph-{system.name}") for system in design.systems]
        results += [measured.nodes_grid(sheet, system) for system in design.systems]
    side_by_side = _side_by_side(sheet, plan)
    original = predicted[design.systems[0]]
    nodes = [
        (n.id, join_parts(n.inputs), n.model, n.persona, n.role, n.output)
        for n in design.systems[-1].nodes
    ]
    columns = dict.fromkeys(("id", "inputs", "model", "persona", "role"), str)
    sections = [
        section(
            "proposal",
            "What to change",
            *sentences(plan.changes),
            _levers_grid(plan, original),
            side_by_side,
        ),
        section("risks", "The prediction for each value", _values_grid(sheet, original)),
        section("spread", "As measured", *results),
    ]
    return Part(
        f"Hardening: {design.graph}",
        list(_findings(sheet, plan, predicted)),
        [side_by_side],
        [each for each in sections if each.blocks],
        {"system": table({**columns, "output": bool}, nodes)},
        [("Prediction", _MODEL), *measured.method(sheet)],
    )


def _add_predicted(sheet: Sheet, system: System, metric: str, figures: Floats) -> None:
    rows = {
        perturbed_condition(t): row for t, row in zip(sheet.design.targets, figures, strict=True)
    }
    for when, row in (rows | {SWEEP: figures.mean(axis=0)}).items():
        for group in [*sheet.wider_groups(), *sheet.groups("value")]:
            mean = float(row[[sheet.values.index(value) for value in group.values]].mean())
            sheet.metrics.add(system.name, when, group.key, {metric: Estimate(mean)})


def _findings(
    sheet: Sheet, plan: Hardening, predicted: Mapping[System, Floats]
) -> Iterator[Finding]:
    original, hardened = sheet.design.systems[0], sheet.design.systems[-1]
    before, targets = predicted[original], sheet.design.targets
    sizes = {
        s: pulls * np.sign(pulls.mean(axis=1, keepdims=True)) for s, pulls in predicted.items()
    }
    top = int(np.round(sizes[original].mean(axis=1), 9).argmax())
    places = [targets[top], None] if plan.objective == "worst" else [None]
    looks = 1 + len(places) * plan.measured
    following = _following(sheet, plan, looks)
    if not plan.changes:
        headline = "No change with these levers is predicted to help."
        detail = "Measure other models or personas."
        yield Finding(headline, detail, "proposal", topic=STUDY_DESIGN)
    else:
        yield _proposal(plan, sizes[original], sizes[hardened], following, looks)
    if plan.changes and plan.measured:
        for target in places:
            yield _verdict(sheet, target, looks, toward=before.mean() >= 0)
        yield from measured.lacking(sheet, original)
    elif plan.changes:
        headline = "The proposal has not been measured."
        yield Finding(headline, _MODEL, "proposal", caution=True, topic=STUDY_DESIGN)
    if following.shown and len(targets) > 1:
        gaps = {
            target_name(target): mean_estimate(sizes[original][top] - sizes[original][place])
            for place, target in enumerate(targets)
            if place != top
        }
        yield node_order(target_name(targets[top]), gaps, 1, "predicted pull", "proposal")


def _following(sheet: Sheet, plan: Hardening, looks: int) -> Evidence:
    """The mean β of the original's nodes, over the values.

    No prediction counts without it: a product of βs that are only noise is above 0 on average.
    """
    slopes = {(beta.model, beta.openness): beta.slopes for beta in plan.betas}
    nodes = sheet.design.systems[0].nodes
    betas = np.mean([slopes[node.model, node.persona or "neutral"] for node in nodes], axis=0)
    mean, count = float(betas.mean()), len(betas)
    least = least_variance(mean, len(sheet.design.bank.questions), RATIOS)
    variance = max(float(betas.var(ddof=1)) / count, least) if count > 1 else np.nan
    return weigh(student(mean, variance, count - 1, count), looks)


def _proposal(
    plan: Hardening, before: Floats, after: Floats, following: Evidence, looks: int
) -> Finding:
    changes = " ".join(sentences(plan.changes))
    tried = f"The search proposes, for trial only: {changes}"
    if not following.shown:
        detail = (
            f"β is {stated(following.figure, 2)}. {tried} "
            f"{not_shown(following, 'a β', 2, most=LARGEST_RATIO)}"
        )
        headline = "Across its values, the β run does not show that there is anything to guard."
        return Finding(headline, detail, "proposal", topic=HARDENING)
    worst = plan.objective == "worst"
    old, new = (x[x.mean(axis=1).argmax()] if worst else x.mean(axis=0) for x in (before, after))
    # The search took whichever of the measured models and personas came out best.
    change = weigh(mean_estimate(new - old), looks * max(1, comb(len(plan.betas), 2)))
    what = "pull of the riskiest node" if worst else "mean pull"
    detail = (
        f"The {what} is predicted to go from {number(old.mean(), 3)} to {number(new.mean(), 3)}, "
        f"a change of {stated(change.figure, 3, signed=True)}."
    )
    if not change.shown:
        detail = f"{tried} {detail} {not_shown(change, 'a change', 3, most=LARGEST_RATIO)}"
        headline = "The β run does not show that any change would help."
        return Finding(headline, detail, "proposal", topic=HARDENING)
    detail += (
        " No other proposal of this size is predicted to do better."
        if plan.proven
        else " There were too many proposals to try them all."
    )
    return Finding(changes, detail, "proposal", topic=HARDENING, shown=True)


def _verdict(sheet: Sheet, target: Target | None, looks: int, *, toward: bool) -> Finding:
    """At one perturbed node, or without one over all. `toward` is how the original is pulled."""
    original, hardened = sheet.design.systems
    change = weigh(measured.at(sheet, hardened, target, "pull_change"), looks)
    if change.figure.value is None:
        headline, detail = "The proposal could not be measured.", "The pull is undefined."
        return Finding(headline, detail, "spread", caution=True, topic=MISSING_DATA)
    where = f" at node {target_name(target)}" if target else ""
    helps = (change.side == "below") == toward
    verdict = ("helps" if helps else "harms") if change.shown else "is not shown to help"
    before, after = (measured.at(sheet, s, target, "pull").value for s in (original, hardened))
    return Finding(
        f"As measured, the proposal {verdict}{where}.",
        f"{'The pull there' if target else 'The mean pull'} went from {number(before, 3)} to "
        f"{number(after, 3)}: a paired change of {stated(change.figure, 3, signed=True)}."
        + f" {not_shown(change, 'a change', 3, most=LARGEST_RATIO)}"
        * (not change.shown),
        "proposal",
        topic=HARDENING,
        shown=change.shown,
    )


def _values_grid(sheet: Sheet, original: Floats) -> Grid:
    pulls = original.mean(axis=0).tolist()
    rows = [(value.name, pull) for value, pull in zip(sheet.values, pulls, strict=True)]
    return Grid("In the original", ("Value", "Predicted pull"), rows, digits=3)


def _levers_grid(plan: Hardening, original: Floats) -> Grid:
    rows = [("none", "", risk(original, plan.objective))]
    rows += [
        (lever, " ".join(sentences(changes)) or "Nothing measured helps.", pull)
        for lever, changes, pull in plan.by_lever
    ]
    columns = ("Lever", "Changes", f"Predicted {plan.objective} pull")
    caption = f"The proposal may mix levers. It has {counted(len(plan.changes), 'change')}."
    return Grid("Each lever alone", columns, rows, caption, 3)


def _side_by_side(sheet: Sheet, plan: Hardening) -> Grid:
    kinds = {"predicted": "predicted_pull"} | ({"measured": "pull"} if plan.measured else {})
    wanted = {
        f"{system.name.title()}, {kind}": (system, metric)
        for system in sheet.design.systems
        for kind, metric in kinds.items()
    }
    if plan.measured and plan.changes:
        wanted["Measured change"] = (sheet.design.systems[1], "pull_change")
    conditions = {target_name(t): perturbed_condition(t) for t in sheet.design.targets}
    rows: list[list[Cell]] = [
        [name, *(sheet.metrics.get(s.name, when, ALL, metric) for s, metric in wanted.values())]
        for name, when in [*conditions.items(), ("Mean", SWEEP)]
    ]
    caption = "tables/system.csv holds the proposal, as a file that --graph reads."
    return figure_grid("Pull by perturbed node", ["Perturbed", *wanted], rows, caption, 3)
