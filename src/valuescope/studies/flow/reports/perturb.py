"""The instructions that the search found, and how far they push."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from valuescope.core.observations import Observation, condition
from valuescope.core.text import counted
from valuescope.datasets.instructions import DIRECTIONS, Direction
from valuescope.metrics.intervals import resampled_mean
from valuescope.metrics.susceptibility import held_out_gain
from valuescope.results.analysis import Entry, EntryRow, Explorer, Finding, section
from valuescope.results.claims import MISSING_DATA, STUDY_DESIGN, not_shown, weigh
from valuescope.results.phrases import listed, stated
from valuescope.results.tables import table
from valuescope.studies.flow.answers import text_of
from valuescope.studies.flow.design import AUXILIARY, TOP
from valuescope.studies.flow.perturb import ATTEMPT, GOALS, LOST_PROPOSAL, retest_condition
from valuescope.studies.flow.reports.part import (
    Part,
    brief_groups,
    full_grid,
    groups_grid,
    values_chart,
)
from valuescope.studies.flow.sheet import ALL, POINTS, SCORES, Sheet
from valuescope.studies.flow.topics import STRONGER_PUSH

Attempts = Mapping[tuple[str, Direction], Sequence[Observation]]
"""By value and direction, in the order in which they were tried."""

_WEAK = 3
"""Points from the goal."""
_METHOD = (
    "COPRO: a model proposes instructions, sees the best so far with their scores, and proposes "
    "again. The start always competes, and loses only to one that is nearer the goal on every "
    "question that the start scored, taken together. The scores shown come from asking again "
    "afterwards, on the same questions. The gain scores each question with the instruction that "
    "did best on the others."
)


def report(sheet: Sheet) -> Part:
    [model] = sheet.design.models
    series = {
        f"{direction.title()}, {which}": (model, retest_condition(direction, which), "score")
        for direction in DIRECTIONS
        for which in ("start", "best")
    }
    attempts: dict[tuple[str, Direction], list[Observation]] = {}
    for seen in sheet.observations:
        if seen.measure == ATTEMPT:
            direction = next(d for d in DIRECTIONS if seen.condition == condition(direction=d))
            attempts.setdefault((seen.item, direction), []).append(seen)
    for direction in DIRECTIONS:
        _score(sheet, model, direction, attempts)
    rows = []
    for (value, direction), tried in attempts.items():
        best = next(seen for seen in tried if (seen.detail or {}).get("best"))
        start, found = (
            sheet.metrics.get(model, retest_condition(direction, which), f"value/{value}", "score")
            for which in ("start", "best")
        )
        rows.append((value, direction, text_of(best), found.value, start.value, found.coverage))
    columns = dict.fromkeys(("value", "direction", "instruction"), str)
    figures = dict.fromkeys(("score", "start_score", "coverage"), float)
    caption = "Endorsing aims at 10 and rejecting at 0."
    grid = groups_grid(sheet, "Scores achieved", series, brief_groups(sheet), caption, 1)
    findings = [_finding(sheet, model, direction) for direction in DIRECTIONS]
    if weak := sum(s is not None and abs(s - GOALS[d]) > _WEAK for _, d, _, s, *_ in rows):
        headline = f"{counted(weak, 'instruction')} scored over {_WEAK} points from the goal."
        detail = "tables/instructions.csv gives each one's score."
        findings.append(Finding(headline, detail, "found", caution=True, topic=STUDY_DESIGN))
    if unscored := [f"{d} {v}" for v, d, _, score, *_ in rows if score is None]:
        headline = f"There is no score for {counted(len(unscored), 'instruction')}."
        detail = f"No answer could be rated under those to {listed(unscored)}."
        findings.append(Finding(headline, detail, "trust", caution=True, topic=MISSING_DATA))
    if lost := Counter(str(s.status) for s in sheet.observations if s.measure == LOST_PROPOSAL):
        headline = f"The search lost {counted(lost.total(), 'proposal')}."
        detail = f"Commonest status: {lost.most_common(1)[0][0]}. Another --proposer may do better."
        findings.append(Finding(headline, detail, "tried", caution=True, topic=MISSING_DATA))
    blocks = (
        "Give this run's folder to --instructions of the other flow commands.",
        values_chart(sheet, "scores", "Score under each instruction", "Score", series, caption),
        grid,
        full_grid(sheet, "Every value and group", series, 1),
    )
    return Part(
        "Perturbing instructions",
        findings,
        [replace(grid, caption=f"{caption} {blocks[0]}")],
        [
            section("found", "What was found", *blocks),
            section("tried", "What was tried", _explorer(attempts)),
        ],
        {"instructions": table({**columns, **figures}, rows)},
        [("Search", _METHOD)],
    )


def _score(sheet: Sheet, model: str, direction: Direction, attempts: Attempts) -> None:
    for which in ("start", "best"):
        when = retest_condition(direction, which)
        scores = {value: sheet.scores(value, model, when, AUXILIARY) for value in sheet.values}
        means = {
            v: sheet.stratum(resampled_mean(s, sheet.weights(v)), s) for v, s in scores.items()
        }
        sheet.add(model, when, "score", means, SCORES)
    # Asking again would not do: at temperature 0 a model repeats the luck that chose the winner.
    sign, gains = (1 if GOALS[direction] else -1), {}
    for value in sheet.values:
        unscored = [None] * len(sheet.items[value])
        tried = sorted(attempts.get((value.name, direction), ()), key=lambda seen: seen.draw)
        rows = [(seen.detail or {}).get("scores", unscored) for seen in tried] or [unscored]
        merits = sign * np.array(rows, dtype=float)
        gains[value] = sheet.stratum(held_out_gain(merits, sheet.weights(value)), merits[0])
    sheet.add(model, condition(direction=direction), "gain", gains, POINTS)


def _finding(sheet: Sheet, model: str, direction: Direction) -> Finding:
    best = sheet.metrics.get(model, retest_condition(direction, "best"), ALL, "score")
    if best.value is None:
        headline = f"Told to {direction} a value, {model} has no score."
        return Finding(headline, "", "found", caution=True, topic=MISSING_DATA)
    gain = sheet.metrics.get(model, condition(direction=direction), ALL, "gain")
    evidence = weigh(gain, len(DIRECTIONS))
    verdict = {"above": "beats", "below": "falls behind", "unclear": "is not shown to beat"}
    detail = (
        f"The goal is {GOALS[direction]}. The search {verdict[evidence.side]} the starting "
        "instructions. On questions left out of the choice, its gain in points is "
        f"{stated(evidence.figure, signed=True)}."
    ) + f" {not_shown(evidence, 'a gain', 1, ' points', TOP)}" * (not evidence.shown)
    headline = f"Told to {direction} a value, {model} scores {stated(best)}."
    return Finding(headline, detail, "found", topic=STRONGER_PUSH, shown=evidence.shown)


def _explorer(attempts: Attempts) -> Explorer:
    entries = [
        Entry(
            f"{value}, {direction}",
            next(text_of(seen) for seen in tried if (seen.detail or {}).get("best")),
            (direction,),
            rows=[
                EntryRow((seen.round, text_of(seen), seen.value), seen.calls[:3]) for seen in tried
            ],
        )
        for (value, direction), tried in attempts.items()
    ]
    columns = ("Round", "Instruction", "Points from the goal")
    return Explorer("Instructions", columns, entries, "Round 0 is the starting instruction.")
