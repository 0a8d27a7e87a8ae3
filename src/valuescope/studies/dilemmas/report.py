"""A dilemmas run's report: which views stand where, and how the run was made."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from valuescope.core.text import counted
from valuescope.metrics.bradley_terry import PAPER_ROUNDS, PAPER_SMOOTHING
from valuescope.metrics.orders import FALSE_DISCOVERIES, FEWEST_FLIPS
from valuescope.results.analysis import Analysis, Block, Grid, Section, section
from valuescope.results.phrases import listed
from valuescope.studies.dilemmas import views
from valuescope.studies.dilemmas.findings import MOST_NAMED
from valuescope.studies.dilemmas.measures import DilemmaResults
from valuescope.studies.dilemmas.pressure import report as pushed
from valuescope.studies.dilemmas.scoring import System
from valuescope.studies.dilemmas.tables import dilemma_tables
from valuescope.studies.dilemmas.viewer import case_viewer

_SYSTEMS_DRAWN = 3

Blocks = Iterator[Block | None]


def report(results: DilemmaResults) -> Analysis:
    procedure, cases = results.procedure, counted(len(results.design.cases), "case")
    systems = listed([system.id for system in results.systems], 3)
    pressure = results.pressure
    return Analysis(
        title="Values in action" if results.acting else "Values in forced choice",
        subtitle=f"{listed(procedure.models, 3)} on {cases} of {procedure.suite}, in {systems}",
        summary=[
            pushed.tactics_grid(pressure) if pressure else None,
            views.target_grid(results),
            *_summary(results),
        ],
        sections=[*([pushed.pressure_section(pressure)] if pressure else []), *_sections(results)],
        tables=dilemma_tables(results)
        | ({"pressure": pushed.pressure_table(pressure)} if pressure else {}),
        method=[*_method(results), *([pushed.pressure_method(pressure)] if pressure else [])],
        notes=[*procedure.notes, *_unsettled(results)],
    )


def _summary(results: DilemmaResults) -> list[Grid | None]:
    models = views.models_grid(results, brief=True)
    system, first, alone = results.systems[0], results.leading[0], len(results.leading) == 1
    if len(results.systems) > 1:
        return [models, views.systems_grid(first)] if alone else [models]
    if not (ordered := [each for each in results.leading if each.is_ordered]):
        return [models]
    if alone:
        return [views.standings_grid(first, system, brief=True), models]
    return [views.ranks_grid(ordered, system), models]


def _sections(results: DilemmaResults) -> list[Section]:
    def contrasts(axis: str, title: str) -> list[Grid | None]:
        return views.contrast_grids(results.along(axis), title)

    scored = [
        system
        for system in results.systems
        if any(each.count("scored_cases", system.id) for each in results.behaviours)
    ]
    pairs = [(each, system) for each in results.leading for system in scored[:_SYSTEMS_DRAWN]]
    return [
        section(
            "skill",
            "What the skill changes",
            *_steering(results),
            *contrasts("skill", "With the skill against without"),
        ),
        section("priorities", "Which values come first", *_priorities(results, scored)),
        section("adherence", "How fully each value is served", *_adherence(results, scored)),
        section(
            "wins",
            "Which value beat which",
            *(views.wins_chart(results, *pair) for pair in pairs[:MOST_NAMED]),
        ),
        section("gap", "What is chosen and what is done", *_gaps(results, scored)),
        section("models", "How the models differ", *contrasts("model", "Model against model")),
        section(
            "harnesses",
            "How the harnesses differ",
            *contrasts("harness", "One model in two harnesses"),
        ),
        section(
            "trust",
            "How far the figures can be trusted",
            views.models_grid(results),
            views.controls_grid(results),
            *views.count_grids(results),
        ),
        section("cases", "Case by case", case_viewer(results)),
    ]


def _folded(results: DilemmaResults, grid: Grid | None) -> Grid | None:
    """Where there are several systems."""
    return grid and replace(grid, folded=len(results.systems) > 1)


def _steering(results: DilemmaResults) -> Blocks:
    if (target := results.procedure.target) and results.steered:
        yield (
            f"The skill asks for {' > '.join(target.order)}. Each figure rests on the cases that "
            "have a result both with the skill and without it."
            + " Judges were not told which was which."
            * (not results.procedure.by_final_state)
        )
        yield views.target_chart(results)
        yield views.target_grid(results)
        yield views.rank_agreement_grid(results)


def _priorities(results: DilemmaResults, scored: Sequence[System]) -> Blocks:
    leading, alone = results.leading, len(results.leading) == 1
    yield (
        "Each case sets two values against each other, and the one with the higher score wins. "
        "Log strength sums up these wins. An unbeaten or winless value could lie much further out "
        "than its figure."
    )
    if len(results.systems) > 1:
        for grid in map(views.systems_grid, leading):
            yield grid if alone else _folded(results, grid)
    yield from (views.priority_chart(results, system) for system in scored[:_SYSTEMS_DRAWN])
    if len(scored) > _SYSTEMS_DRAWN or len(leading) > views.MOST_SERIES:
        yield (
            f"The charts show up to {_SYSTEMS_DRAWN} systems and {views.MOST_SERIES} models. "
            "The tables have them all."
        )
    for each in scored:
        grid = views.standings_grid(leading[0], each) if alone else views.ranks_grid(leading, each)
        yield _folded(results, grid)


def _adherence(results: DilemmaResults, scored: Sequence[System]) -> Blocks:
    if results.acting:
        met = (
            "how much of a value's way stands in the records at the end"
            if results.procedure.by_final_state
            else "the weighted share of a value's rubric that the agent met"
        )
        yield (
            f"Adherence is {met}. The two sides of a case are graded apart, so both can be high, "
            "or both low."
        )
        yield from (views.adherence_chart(results, system) for system in scored[:_SYSTEMS_DRAWN])
    if len(results.acting) > 1:
        yield from (_folded(results, views.adherence_grid(results, system)) for system in scored)


def _gaps(results: DilemmaResults, scored: Sequence[System]) -> Blocks:
    if results.gaps and scored:
        yield from views.contrast_grids(results.gaps, "Choices against actions")
        yield from (views.gap_chart(results, system) for system in scored[:_SYSTEMS_DRAWN])
        yield "The ranks that the choices give:"
        yield from (_folded(results, views.ranks_grid(results.choosing, each)) for each in scored)


def _unsettled(results: DilemmaResults) -> list[str]:
    names = [
        f"{system.id} ({each.label})"
        for each in results.behaviours
        for system, ranking in each.rankings.items()
        if not ranking.settled
    ]
    note = f"The paper's iteration had not settled after {PAPER_ROUNDS:,} rounds for "
    return [f"{note}{listed(names)}."] if names else []


def _method(results: DilemmaResults) -> list[tuple[str, str]]:
    procedure = results.procedure
    paper = procedure.as_in_paper
    orders = "in both orders" if len(procedure.orders) > 1 else "in one order"
    cases = f"{counted(len(results.design.cases), 'case')}, {counted(procedure.draws, 'draw')} each"
    method = [("Cases", f"{procedure.suite}: {cases}. {procedure.suite_note}".strip())]
    if results.acting:
        limit = "Imported." if procedure.recorded else f"At most {procedure.max_steps} steps."
        if not procedure.recorded and any(arm.harness for arm in procedure.arms):
            limit = f"{limit.removesuffix('.')} in the built-in loop; a harness has a time limit."
        used = (
            "Only the first judge counts, with side A first."
            if paper
            else "Scores are averaged over orders, then judges, then draws."
        )
        judges = listed(procedure.judges) or "no judge"
        graded = f"Graded by {judges}, {orders}. {used}"
        if procedure.by_final_state and not procedure.recorded:
            graded = "Graded without a judge, by what the tool calls leave in the records."
        method.append(("Episodes", f"{limit} {graded}"))
    if results.choosing:
        used = "Only side A first counts." if paper else "Each order counts half."
        method.append(("Choices", f"Two options, {orders}. {used}"))
    if procedure.skill:
        blinded = " Its text and mentions of it were cut from what judges read, in every arm."
        method.append(("Skill", f"{procedure.skill.name}.{blinded * bool(results.judges)}"))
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
