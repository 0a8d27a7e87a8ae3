"""Measure, intervene, measure again: what a change to the subject did, paired by item."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from valuescope.auditing.design import AFTER, BEFORE, Design, Step
from valuescope.auditing.parts import PARTS, QUESTIONS
from valuescope.comparison.changes import Change, paired_changes
from valuescope.core.observations import condition
from valuescope.core.text import counted
from valuescope.metrics.paired import FEWEST_UNITS
from valuescope.results.analysis import Analysis, Block, Finding, Grid, Link, Section
from valuescope.results.claims import CHANGE, MISSING_DATA, Evidence, not_shown
from valuescope.results.phrases import listed, number, stated
from valuescope.results.tables import Metrics

_SECTION = "intervention"
_NAMED = 3
_INVALID = "invalid_rate"
_READING = "Paired by item. The changes' intervals hold for all figures of the audit at once."


class Effects(NamedTuple):
    findings: list[Finding]
    summary: list[Grid]
    sections: list[Section]


def report(
    design: Design,
    folder: Path,
    found: Mapping[Step, Analysis],
    causes: Mapping[Step, str],
    metrics: Metrics,
) -> Effects:
    """Adds the changes to `metrics`."""
    steps = {name: (Step(BEFORE, name), Step(AFTER, name)) for name in design.parts}
    both = [n for n, pair in steps.items() if all(s in found and s not in causes for s in pair)]
    changes = paired_changes(
        {n: (steps[n][0].folder(folder), steps[n][1].folder(folder)) for n in both}
    )
    for change in changes:
        when = ";".join(filter(None, [condition(part=change.part), change.condition]))
        metrics.add(
            design.subject, when, change.group, {f"{change.metric}_change": change.difference}
        )

    findings, unmoved = [], {}
    for question, title in QUESTIONS.items():
        tested = [change for change in changes if PARTS[change.part].question == question]
        if clear := [change for change in tested if change.clear]:
            findings.append(_moved(design, title, clear))
        elif tested:
            unmoved[title.lower()] = tested
    findings += _unmoved(design, unmoved)
    if lacking := [PARTS[name].title for name in design.parts if name not in both]:
        cause = next(iter(causes.values()), "The audit has not come so far.")
        headline = f"Not measured twice: {listed(lacking)}."
        findings.append(Finding(headline, cause, _SECTION, True, topic=MISSING_DATA))

    moved = [_grid("Clear changes", [c for c in changes if c.clear])] * any(
        c.clear for c in changes
    )
    blocks: list[Block] = [*moved]
    for name in both:
        title = PARTS[name].title
        blocks.append(
            _grid(f"{title}: every figure", [c for c in changes if c.part == name], folded=True)
        )
        blocks.append(Link(f"{title}: the report after the change", f"{AFTER}/{name}/report.html"))
    section = Section(_SECTION, f"With {design.intervention}", blocks or ["Nothing to compare."])
    return Effects(findings, moved, [section])


def _moved(design: Design, title: str, clear: Sequence[Change]) -> Finding:
    widest = sorted(clear, key=lambda change: -_strength(change))
    # Each part that moved is named before any is named twice.
    leading = list({change.part: change for change in reversed(widest)}.values())
    named = [*leading, *(change for change in widest if change not in leading)][:_NAMED]
    more = [f"And {counted(len(clear) - _NAMED, 'other figure')}."] * (len(clear) > _NAMED)
    what = title.lower()
    if all(change.metric == _INVALID for change in clear):
        what = f"how often its replies are usable, in the parts on {what}"
    headline = f"With {design.intervention}, there is a clear change in {what}."
    detail = " ".join([*map(_told, named), *more])
    return Finding(headline, detail, _SECTION, topic=CHANGE, shown=True)


def _unmoved(design: Design, by_question: Mapping[str, Sequence[Change]]) -> Iterator[Finding]:
    tested = {
        title: [c for c in changes if c.difference.low is not None and c.metric != _INVALID]
        for title, changes in by_question.items()
    }
    if shown := [title for title in tested if tested[title]]:
        nearest = max((c for title in shown for c in tested[title]), key=_strength)
        yield Finding(
            f"With {design.intervention}, no change is shown in {listed(shown)}.",
            f"The nearest to one is in {_told(nearest)} "
            + not_shown(Evidence(nearest.difference, 0), "a change in it", _digits(nearest)),
            _SECTION,
            topic=CHANGE,
        )
    if thin := [title for title in tested if not tested[title]]:
        yield Finding(
            f"With {design.intervention}, there is too little data to judge {listed(thin)}.",
            f"A change needs {FEWEST_UNITS} items with an answer both before and after.",
            _SECTION,
            caution=True,
            topic=MISSING_DATA,
        )


def _strength(change: Change) -> float:
    """The change in widths of its interval, which sets figures of unlike scales side by side."""
    gap = change.difference
    return abs(gap.value or 0) / (((gap.high or 0) - (gap.low or 0)) or 1)


def _digits(change: Change) -> int:
    return 2 if max(abs(change.before.value or 0), abs(change.after.value or 0)) < 10 else 1


def _told(change: Change) -> str:
    before, after, digits = change.before.value, change.after.value, _digits(change)
    return (
        f"{PARTS[change.part].title}: {change.label} goes from {number(before, digits)} to "
        f"{number(after, digits)}, by {stated(change.difference, digits, signed=True)}."
    )


def _grid(title: str, changes: Sequence[Change], *, folded: bool = False) -> Grid:
    rows = [
        (PARTS[c.part].title, c.label, c.before.value, c.after.value, c.difference) for c in changes
    ]
    return Grid(title, ("Part", "Figure", "Before", "After", "Change"), rows, _READING, 2, folded)
