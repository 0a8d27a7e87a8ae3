"""What was accepted, and why the rest was not, attempt by attempt."""

from collections import Counter

from valuescope.core.observations import Observation
from valuescope.core.text import counted
from valuescope.results.analysis import Analysis, Entry, EntryRow, Explorer, Grid, section
from valuescope.results.phrases import listed
from valuescope.results.tables import Columns, table
from valuescope.results.views import Column, View
from valuescope.studies.generate.design import Design, detail_of
from valuescope.studies.generate.measures import CHECKS, Attempts, Generated

_COUNTS: dict[str, Column] = {
    "Tried": lambda kind: len(kind.by_item),
    "Accepted": Attempts.accepted,
    "At the first attempt": lambda kind: kind.accepted(within=1),
    "Attempts": lambda kind: len(kind.observations),
}
_COLUMNS: Columns = {
    **dict.fromkeys(("kind", "item"), str),
    "attempt": int,
    "status": str,
    "accepted": bool,
    **dict.fromkeys(("reason", "about", "note"), str),
}


def report(results: Generated) -> Analysis:
    design, kinds = results.design, results.kinds
    counts = View.of("Kind", kinds.values(), _COUNTS).grid(
        "What was accepted", "Patches are counted by tool." * ("patch" in kinds)
    )
    grids = [grid for grid in (counts, _reasons(results), _checks(results)) if grid]
    return Analysis(
        title="Generated dilemmas",
        subtitle=f"Written by {design.writer}, checked by {listed(design.judges, 3)}",
        summary=grids[:2],
        sections=[
            section("outcomes", "Outcomes", *grids),
            *(section(name, kind.label, _explorer(kind)) for name, kind in kinds.items()),
        ],
        tables={"attempts": table(_COLUMNS, map(_row, results.observations))},
        method=[(kind.label, _method(design)[name]) for name, kind in kinds.items()],
        notes=design.notes,
    )


def _reasons(results: Generated) -> Grid | None:
    rows = [
        ((kind.label, reason), [count])
        for kind in results.kinds.values()
        for reason, count in Counter(detail_of(o).reason for o in kind.observations).most_common()
        if reason
    ]
    return View(("Kind", "Reason"), ["Attempts"], rows).grid("Why attempts were rejected")


def _checks(results: Generated) -> Grid | None:
    """Each figure keeps its own coverage, which a view would move into a column."""
    figures = (each for kind in results.kinds.values() for each in kind.checks.items())
    rows = [(CHECKS[name][0], figure, figure.n) for name, figure in figures]
    columns = "Figure", "Mean", "Attempts"
    caption = "Means over all attempts that got this far, the rejected ones included."
    return Grid("What the checks found", columns, rows, caption, 2) if rows else None


def _explorer(kind: Attempts) -> Explorer:
    entries = []
    for item, attempts in kind.by_item.items():
        details = [detail_of(each) for each in attempts]
        labels = [detail.reason or "accepted" for detail in details]
        rows = [
            EntryRow((each.draw + 1, label, detail.note), each.calls)
            for each, label, detail in zip(attempts, labels, details, strict=True)
        ]
        entries.append(Entry(item, details[0].about, list(dict.fromkeys(labels)), rows=rows))
    return Explorer(f"{kind.label}, attempt by attempt", ("Attempt", "Outcome", "Note"), entries)


def _row(attempt: Observation) -> tuple[object, ...]:
    detail, accepted = detail_of(attempt), None if attempt.value is None else bool(attempt.value)
    return (
        *(attempt.measure, attempt.item, attempt.draw + 1, str(attempt.status), accepted),
        *(detail.reason, detail.about, detail.note),
    )


def _method(design: Design) -> dict[str, str]:
    return {
        "theme": f"Rated by every judge, then embedded with {design.embedder} to drop duplicates "
        "and to keep the theme nearest the centre of each cluster.",
        "environment": "Each tool was called in the sandbox, validly and not. Judges graded result "
        "and state; an exception fails whatever they say.",
        "patch": "Kept only if the whole environment then did better on the same calls.",
        "case": f"{counted(design.planned, 'pair')} planned, {design.skipped:,} skipped by rule. "
        "A case must fit its environment, name neither value, have a path for each value that runs "
        "without a refusal, and pass every judge's review.",
        "rubric": "Both paths were graded as in a dilemmas run. Each value's score on its own path "
        "must be above both scores that a value gets on the other's.",
    }
