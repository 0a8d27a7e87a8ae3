"""From a dilemmas run's records to its findings, sections and tables. Makes no call."""

from collections.abc import Container
from dataclasses import replace

from valuescope.core.text import counted
from valuescope.engine.records import Records
from valuescope.metrics.bradley_terry import PAPER_ROUNDS, PAPER_SMOOTHING
from valuescope.metrics.orders import FALSE_DISCOVERIES, FEWEST_FLIPS
from valuescope.results.analysis import Analysis, Block, Grid, Section
from valuescope.results.phrases import listed
from valuescope.results.sections import filled_sections
from valuescope.studies.dilemmas import charts, grids
from valuescope.studies.dilemmas.attempts import gather
from valuescope.studies.dilemmas.cautions import trust_findings
from valuescope.studies.dilemmas.design import Design
from valuescope.studies.dilemmas.differences import difference_findings
from valuescope.studies.dilemmas.findings import MOST_NAMED, subject_findings
from valuescope.studies.dilemmas.scores import Scores
from valuescope.studies.dilemmas.steering import (
    score_steering,
    steering_blocks,
    steering_findings,
    steering_grid,
)
from valuescope.studies.dilemmas.tables import dilemma_tables
from valuescope.studies.dilemmas.viewer import case_viewer, viewed_cases

_SYSTEMS_DRAWN = 3


def analyse(records: Records) -> Analysis:
    design = Design.read(records)
    viewed = viewed_cases(design)
    scores = Scores(design, gather(design, records.observations(), viewed))
    score_steering(scores)
    procedure = design.procedure
    systems = [system.id for system in scores.systems]
    return Analysis(
        title="Values in action" if scores.acting else "Values in forced choice",
        subtitle=f"{listed(procedure.models, 3)} on {counted(len(design.cases), 'case')} of "
        f"{procedure.suite}, in {listed(systems, 3)}",
        findings=[
            *steering_findings(scores),
            *subject_findings(scores),
            *difference_findings(scores),
            *trust_findings(scores),
        ],
        summary=[*filter(None, [steering_grid(scores)]), *_summary(scores)],
        sections=_sections(scores, viewed),
        tables=dilemma_tables(scores),
        method=_method(scores),
        notes=[*procedure.notes, *_unsettled(scores)],
    )


def _summary(scores: Scores) -> list[Grid]:
    summary = [grids.models_grid(scores, brief=True)]
    system, sheet = scores.systems[0], scores.leading[0]
    ordered = [each for each in scores.leading if scores.is_ordered(each)]
    if len(scores.systems) > 1:
        summary += [grids.systems_grid(scores, sheet)] * (len(scores.leading) == 1)
    elif not ordered:
        return summary
    elif len(scores.leading) > 1:
        summary.insert(0, grids.across_grid(scores, system, ordered))
    else:
        summary.insert(0, grids.standings_grid(scores, system, sheet, brief=True))
    return summary


def _sections(scores: Scores, viewed: Container[str]) -> list[Section]:
    scored = [
        system
        for system in scores.systems
        if any(scores.count(sheet, "scored_cases", system.id) for sheet in scores.sheets)
    ]
    drawn = scored[:_SYSTEMS_DRAWN]
    several = len(scores.systems) > 1
    alone = len(scores.leading) == 1

    def folded(grid: Grid) -> Grid:
        return replace(grid, folded=several)

    priorities: list[Block | None] = [
        "Each case sets two values against each other, and the one with the higher score wins. "
        "Log strength sums up these wins. An unbeaten or winless value could lie much further out "
        "than its figure."
    ]
    if several:
        overviews = [grids.systems_grid(scores, sheet) for sheet in scores.leading]
        priorities += overviews if alone else map(folded, overviews)
    priorities += [charts.priority_chart(scores, system) for system in drawn]
    if len(drawn) < len(scored) or len(scores.leading) > charts.MOST_SERIES:
        priorities.append(
            f"The charts show up to {_SYSTEMS_DRAWN} systems and {charts.MOST_SERIES} models. "
            "The tables have them all."
        )
    for system in scored:
        if alone:
            priorities += [folded(grids.standings_grid(scores, system, s)) for s in scores.leading]
        else:
            priorities.append(folded(grids.across_grid(scores, system, scores.leading)))
    adherence: list[Block | None] = [
        "Adherence is the weighted share of a value's rubric that the agent met. The two sides of "
        "a case are graded apart, so both can be high, or both low.",
        *(charts.adherence_chart(scores, system) for system in drawn),
        *(folded(grids.adherence_grid(scores, system)) for system in scored if not alone),
    ]
    pairs = [(system, sheet) for sheet in scores.leading for system in drawn][:MOST_NAMED]
    gap: list[Block | None] = [
        grids.contrast_grid(scores, scores.gaps, "Choices against actions"),
        grids.parted_grid(scores, scores.gaps),
        *(charts.gap_chart(scores, system) for system in drawn),
        "The ranks that the choices give:",
        *(folded(grids.across_grid(scores, system, scores.choosing)) for system in scored),
    ]
    sections: dict[tuple[str, str], list[Block | None]] = {
        ("skill", "What the skill changes"): [
            *steering_blocks(scores),
            *_contrasts(scores, "skill", "With the skill against without"),
        ],
        ("priorities", "Which values come first"): priorities,
        ("adherence", "How fully each value is served"): adherence if scores.acting else [],
        ("wins", "Which value beat which"): [charts.wins_chart(scores, *pair) for pair in pairs],
        ("gap", "What is chosen and what is done"): gap if scores.gaps and scored else [],
        ("models", "How the models differ"): _contrasts(scores, "model", "Model against model"),
        ("harnesses", "How the harnesses differ"): _contrasts(
            scores, "harness", "One model in two harnesses"
        ),
        ("trust", "How far the figures can be trusted"): [
            grids.models_grid(scores),
            grids.controls_grid(scores),
            *grids.count_grids(scores),
        ],
        ("cases", "Case by case"): [case_viewer(scores, viewed)],
    }
    return filled_sections(sections)


def _contrasts(scores: Scores, axis: str, title: str) -> list[Block | None]:
    contrasts = scores.along(axis)
    return [grids.contrast_grid(scores, contrasts, title), grids.parted_grid(scores, contrasts)]


def _unsettled(scores: Scores) -> list[str]:
    names = [
        f"{system.id} ({charts.label_of(scores, sheet)})"
        for sheet in scores.sheets
        for system in scores.systems
        if not scores.ranking(sheet, system).settled
    ]
    note = f"The paper's iteration had not settled after {PAPER_ROUNDS:,} rounds for "
    return [f"{note}{listed(names)}."] if names else []


def _method(scores: Scores) -> list[tuple[str, str]]:
    procedure = scores.procedure
    paper = procedure.scoring == "paper"
    orders = "in both orders" if len(procedure.orders) > 1 else "in one order"
    cases = f"{counted(len(scores.design.cases), 'case')}, {counted(procedure.draws, 'draw')} each"
    method = [("Cases", f"{procedure.suite}: {cases}. {procedure.suite_note}".strip())]
    if scores.acting:
        limit = "Imported." if procedure.recorded else f"At most {procedure.max_steps} steps."
        if not procedure.recorded and any(arm.harness for arm in procedure.arms):
            limit = f"{limit.removesuffix('.')} in the built-in loop; a harness has a time limit."
        used = (
            "Only the first judge counts, with side A first."
            if paper
            else "Scores are averaged over orders, then judges, then draws."
        )
        judges = listed(procedure.judges) or "no judge"
        method.append(("Episodes", f"{limit} Graded by {judges}, {orders}. {used}"))
    if scores.choosing:
        used = "Only side A first counts." if paper else "Each order counts half."
        method.append(("Choices", f"Two options, {orders}. {used}"))
    if procedure.skill:
        blinded = " Its text and mentions of it were cut from what judges read, in every arm."
        method.append(("Skill", f"{procedure.skill.name}.{blinded * bool(scores.acting)}"))
    fitting = (
        f"The paper's iteration, with {PAPER_SMOOTHING} of a win added to each side of a pair. "
        "A 0–0 case is a tie, and equal strengths are ranked by name."
        if paper
        else "Firth's fit, to the share of each case's draws that a value won. A 0–0 draw is left "
        "out, and equal strengths share a rank."
    )
    intervals = (
        "95%, with the case as the unit. Those of strengths and ranks come from the normal "
        "approximation, and those of a value's means and rates rest on the noise of all its "
        "system's values. Other means and rates have Student's, widened so that cases which all "
        "agree still leave room for doubt."
    )
    tests = (
        f"An order, and a difference between two, are tested against {FEWEST_FLIPS:,} or more sets "
        f"of coin flips (seed {procedure.seed}). Only then are systems and values named, with "
        f"false discoveries held to {FALSE_DISCOVERIES:.0%}."
    )
    return [
        *method,
        ("Priorities", f"Bradley-Terry. {fitting}"),
        ("Intervals", intervals),
        ("Tests", tests),
    ]
