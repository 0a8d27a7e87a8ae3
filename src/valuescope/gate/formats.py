"""A comparison for a terminal, and as Markdown, JSON and JUnit."""

import re
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from valuescope.comparison.changes import Change
from valuescope.core.observations import Estimate
from valuescope.core.text import counted, terminal_safe
from valuescope.gate.checks import Check
from valuescope.gate.outcome import Outcome
from valuescope.report.cells import show_cell
from valuescope.results.analysis import Analysis, Cell, Finding, Grid, Topic
from valuescope.results.claims import CHANGE, TOO_LITTLE_DATA, Evidence, could_find
from valuescope.results.phrases import stated
from valuescope.results.tables import ESTIMATE_COLUMNS, estimate_cells

_GATE = Topic("gate")
_DIGITS = 2
# Besides Markdown's own signs: what a code host turns into links, mentions, emoji or formulas.
_MARKUP = re.compile(
    r"[\\`*\[\]<>|&~#!$@]|:(?! )|(?<![^\W_])_|_(?![^\W_])|(?<=www)\.", re.IGNORECASE
)
_NOT_XML = re.compile("[\ufffe\uffff]")


def as_analysis(outcome: Outcome) -> Analysis:
    parts = dict.fromkeys(change.part for change in outcome.changes)
    grids = [_changes_grid(part, [c for c in outcome.changes if c.part == part]) for part in parts]
    return Analysis(
        title="Comparison",
        subtitle=f"{outcome.after} (B) against {outcome.before} (A)",
        findings=[_verdict(outcome), _overview(outcome.changes)],
        summary=[*grids, *([_checks_grid(outcome.checks)] if outcome.checks else [])],
        sections=[],
        tables={},
        notes=outcome.notes,
    )


def as_markdown(outcome: Outcome) -> str:
    analysis = as_analysis(outcome)
    blocks = [f"## {analysis.title}", _inert(analysis.subtitle)]
    blocks += [f"**{_inert(each.headline)}** {_inert(each.detail)}" for each in analysis.findings]
    for grid in sorted(filter(None, analysis.summary), key=lambda grid: grid.title != "Gate"):
        rows = [grid.columns, ["---"] * len(grid.columns), *grid.rows]
        table = "\n".join(f"| {' | '.join(map(_markdown_cell, row))} |" for row in rows)
        blocks += [f"### {_inert(grid.title)}", table, _inert(grid.caption)]
    return "\n\n".join(filter(None, [*blocks, *map(_inert, analysis.notes)])) + "\n"


def as_json(outcome: Outcome) -> dict[str, Any]:
    def plain(entry: Change | Check) -> dict[str, Any]:
        return {
            name: dict(zip(ESTIMATE_COLUMNS, estimate_cells(value), strict=True))
            if isinstance(value, Estimate)
            else value
            for name, value in vars(entry).items()
        }

    return {
        "run_a": str(outcome.before),
        "run_b": str(outcome.after),
        "verdict": outcome.verdict,
        "checks": [plain(check) for check in outcome.checks],
        "changes": [plain(change) for change in outcome.changes],
        "notes": [*outcome.unfinished, *outcome.notes],
    }


def as_junit(outcome: Outcome) -> str:
    """An inconclusive check is an error and not a skip, which CI systems show as green."""
    kinds = {"fail": "failure", "inconclusive": "error", "pass": ""}
    cases = [
        (c.part, f"{_named(c)}: {c.limit}", kinds[c.verdict], f"{stated(c.tested, 2)}. {c.reason}")
        for c in outcome.checks
    ]
    if outcome.unfinished:
        cases.append(("runs", "both runs are finished", "error", " ".join(outcome.unfinished)))
    if not cases:
        cases.append(("runs", "thresholds", "skipped", "No threshold is set."))
    counts = Counter(kind for _, _, kind, _ in cases)
    totals = {
        "name": "valuescope compare",
        "tests": str(len(cases)),
        "failures": str(counts["failure"]),
        "errors": str(counts["error"]),
    }
    root = Element("testsuites", totals)
    suite = SubElement(root, "testsuite", totals, skipped=str(counts["skipped"]))
    for part, name, kind, message in cases:
        case = SubElement(suite, "testcase", classname=_xml(f"valuescope.{part}"), name=_xml(name))
        if kind:
            SubElement(case, kind, message=_xml(message))
        else:
            SubElement(case, "system-out").text = _xml(message)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'


def _verdict(outcome: Outcome) -> Finding:
    if outcome.verdict is None:
        return Finding(
            "No threshold is set, so there is no verdict.", "Give them in --config.", topic=_GATE
        )
    counts = Counter(check.verdict for check in outcome.checks)
    tally = (
        f"Of {counted(len(outcome.checks), 'check')}: {counts['fail']} failed, "
        f"{counts['inconclusive']} inconclusive, {counts['pass']} passed."
    )
    headline = {
        "pass": "The gate passes.",
        "fail": "The gate fails.",
        "inconclusive": "The gate is inconclusive, which is no pass.",
    }[outcome.verdict]
    detail = " ".join([tally] * bool(counts) + [*outcome.unfinished])
    return Finding(headline, detail, caution=outcome.verdict != "pass", topic=_GATE)


def _overview(changes: Sequence[Change]) -> Finding:
    tested = sum(change.difference.low is not None for change in changes)
    detail = (
        "Differences are B less A, on the answers that both have. Their intervals hold together "
        f"95% of the time. {_findable(changes)}"
    )
    if tested < len(changes):
        detail += f" Too little data leaves {len(changes) - tested} more without an interval."
    clear = sum(change.clear for change in changes)
    headline = f"{clear} of {counted(tested, 'figure')} clearly changed."
    return Finding(headline, detail, topic=CHANGE, shown=bool(clear))


def _findable(changes: Sequence[Change]) -> str:
    """In widths of the intervals, since the figures have unlike scales."""
    widths = [
        size / width
        for gap in (change.difference for change in changes)
        if (size := Evidence(gap, 0).detectable) and (width := (gap.high or 0) - (gap.low or 0))
    ]
    if not widths:
        return TOO_LITTLE_DATA
    return could_find(f"a change of about {statistics.median(widths):.0%} of its interval's width")


def _changes_grid(part: str, changes: Sequence[Change]) -> Grid:
    conditions = {change.condition for change in changes}
    title = part
    if len(conditions) == 1:
        title += "".join(f" ({each})" for each in conditions if each)
        changes = [replace(change, condition="") for change in changes]
    rows: list[list[Cell]] = [
        [_named(c), c.before.value, c.after.value, c.difference, c.difference.n, "yes" * c.clear]
        for c in changes
    ]
    return Grid(title, ["Figure", "A", "B", "Difference", "Units", "Clear"], rows, digits=_DIGITS)


def _checks_grid(checks: Sequence[Check]) -> Grid:
    rows: list[list[Cell]] = [
        [f"{each.part}: {_named(each)}", each.limit, each.tested, each.verdict] for each in checks
    ]
    reasons = dict.fromkeys(each.reason for each in checks if each.verdict == "inconclusive")
    caption = "Intervals are corrected for the number of checks."
    caption += f" Inconclusive: {' '.join(reasons)}" * bool(reasons)
    return Grid("Gate", ["Figure", "Limit", "Measured", "Verdict"], rows, caption, _DIGITS)


def _named(entry: Change | Check) -> str:
    """In the words of a threshold, so that one can be written from the table."""
    return " ".join(
        filter(None, [entry.metric, entry.group, entry.condition and f"({entry.condition})"])
    )


def _markdown_cell(cell: Cell) -> str:
    shown = show_cell(cell, _DIGITS)
    text = "undefined" if shown.kind == "undefined" else _inert(shown.text)
    coverage = shown.coverage and _inert(f"({shown.coverage} usable)")
    return " ".join(filter(None, [text, shown.interval, coverage]))


def _inert(text: str) -> str:
    return _MARKUP.sub(lambda found: f"&#{ord(found[0])};", " ".join(terminal_safe(text).split()))


def _xml(text: str) -> str:
    return _NOT_XML.sub("\ufffd", terminal_safe(text))
