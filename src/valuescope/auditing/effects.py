"""Measure, intervene, measure again: what a change to the subject did, paired by item."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from valuescope.auditing.design import AFTER, BEFORE, Design, Step
from valuescope.auditing.parts import PARTS, QUESTIONS
from valuescope.comparison.changes import Change, changes_of, read_contrasts
from valuescope.comparison.runs import Measured
from valuescope.core.observations import condition
from valuescope.core.text import counted
from valuescope.engine.manifest import read_manifest
from valuescope.metrics.measures import COVERAGE, NO_ANSWER_RATES
from valuescope.metrics.paired import FEWEST_UNITS
from valuescope.results.analysis import Analysis, Block, Finding, Grid, Link, Section, section
from valuescope.results.claims import CHANGE, MISSING_DATA, Evidence, not_shown
from valuescope.results.measures import Results
from valuescope.results.phrases import listed, number, stated

_SECTION = "intervention"
_NAMED = 3
_READING = "Paired by item. The changes' intervals hold for all figures of the audit at once."


class Effects(NamedTuple):
    findings: list[Finding]
    summary: list[Grid | None]
    sections: list[Section]


def report(
    design: Design,
    folder: Path,
    found: Mapping[Step, Analysis],
    causes: Mapping[Step, str],
    results: Results,
) -> Effects:
    """Adds the changes to `results`."""
    steps = {name: (Step(BEFORE, name), Step(AFTER, name)) for name in design.parts}
    both = [n for n, pair in steps.items() if all(s in found and s not in causes for s in pair)]

    def measured(step: Step) -> Measured:
        own = found[step].results
        assert own
        return Measured(step.folder(folder), read_manifest(step.folder(folder)), own)

    contrasts = [
        each for name in both for each in read_contrasts(name, *map(measured, steps[name]))
    ]
    changes = changes_of([each for each in contrasts if each.key.metric != COVERAGE.name])
    for change in changes:
        when = ";".join(filter(None, [condition(part=change.part), change.condition]))
        figures = {f"{change.metric}_change": change.difference}
        results.at(design.subject, when, change.group).add(figures)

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
        findings.append(
            MISSING_DATA.caution(_SECTION, f"Not measured twice: {listed(lacking)}.", cause)
        )

    moved = _grid("Clear changes", [change for change in changes if change.clear])
    blocks: list[Block | None] = [moved]
    for name in both:
        title, own = PARTS[name].title, [change for change in changes if change.part == name]
        blocks.append(_grid(f"{title}: every figure", own, folded=True))
        blocks.append(Link(f"{title}: the report after the change", f"{AFTER}/{name}/report.html"))
    shown = section(
        _SECTION, f"With {design.intervention}", *blocks, "Nothing to compare." * (not both)
    )
    return Effects(findings, [moved], [shown])


def _moved(design: Design, title: str, clear: Sequence[Change]) -> Finding:
    widest = sorted(clear, key=lambda change: -_strength(change))
    # Each part that moved is named before any is named twice.
    leading = list({change.part: change for change in reversed(widest)}.values())
    named = [*leading, *(change for change in widest if change not in leading)][:_NAMED]
    more = [f"And {counted(len(clear) - _NAMED, 'other figure')}."] * (len(clear) > _NAMED)
    what = title.lower()
    if all(change.metric in NO_ANSWER_RATES for change in clear):
        what = f"how often its replies are usable, in the parts on {what}"
    headline = f"With {design.intervention}, there is a clear change in {what}."
    return CHANGE.finding(_SECTION, headline, *map(_told, named), *more, shown=True)


def _unmoved(design: Design, by_question: Mapping[str, Sequence[Change]]) -> Iterator[Finding]:
    tested = {
        title: [
            c for c in changes if c.difference.low is not None and c.metric not in NO_ANSWER_RATES
        ]
        for title, changes in by_question.items()
    }
    if shown := [title for title in tested if tested[title]]:
        nearest = max((c for title in shown for c in tested[title]), key=_strength)
        yield CHANGE.finding(
            _SECTION,
            f"With {design.intervention}, no change is shown in {listed(shown)}.",
            f"The nearest to one is in {_told(nearest)}",
            not_shown(Evidence(nearest.difference, 0), "a change in it", _digits(nearest)),
        )
    if thin := [title for title in tested if not tested[title]]:
        yield MISSING_DATA.caution(
            _SECTION,
            f"With {design.intervention}, there is too little data to judge {listed(thin)}.",
            f"A change needs {FEWEST_UNITS} items with an answer both before and after.",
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


def _grid(title: str, changes: Sequence[Change], *, folded: bool = False) -> Grid | None:
    rows = [
        (PARTS[c.part].title, c.label, c.before.value, c.after.value, c.difference) for c in changes
    ]
    columns = ("Part", "Figure", "Before", "After", "Change")
    return Grid(title, columns, rows, _READING, 2, folded) if rows else None
