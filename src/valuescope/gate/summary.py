"""What a reader of a comparison needs: the verdict, what changed, and what is still open."""

import statistics
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from valuescope.comparison.changes import Change
from valuescope.core.observations import Estimate
from valuescope.core.text import counted
from valuescope.gate.checks import Check
from valuescope.gate.outcome import Outcome, figure_of
from valuescope.results.analysis import Finding, Topic
from valuescope.results.claims import CHANGE, TOO_LITTLE_DATA, Evidence, could_find
from valuescope.results.phrases import number

_GATE = Topic("gate")
_MOST_CHANGED, _MOST_OPEN = 20, 6


class Row(NamedTuple):
    verdict: str
    figure: str
    before: str = ""
    after: str = ""
    change: str = ""
    limit: str = ""
    extends: str = ""


class Table(NamedTuple):
    title: str
    rows: Sequence[Row]
    caption: str


def verdict(outcome: Outcome) -> Finding:
    if outcome.verdict is None:
        advice = "Add --fail-on change, or give thresholds in --config."
        return Finding("No limit is set, so there is no verdict.", advice, topic=_GATE)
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


def unchanged(changes: Sequence[Change]) -> Finding:
    tested = [change for change in changes if change.same_items.low is not None]
    changed = sum(change.changed for change in tested)
    headline = f"No change is shown in {len(tested) - changed} of {counted(len(tested), 'figure')}."
    thin = len(changes) - len(tested)
    detail = [_findable(tested)] * (not changed) + [f"{thin} more have too little data."] * bool(
        thin
    )
    return Finding(headline, " ".join(detail), topic=CHANGE, shown=bool(changed))


def tables(outcome: Outcome, *, everything: bool = False) -> list[Table]:
    """With `everything`, each figure has a row, under the names that a threshold takes."""
    checks: dict[tuple[str, ...], Check] = {}
    for wanted in ("fail", "inconclusive", "pass"):
        for check in (each for each in outcome.checks if each.verdict == wanted):
            checks.setdefault(figure_of(check), check)
    changes = {figure_of(each): each for each in outcome.changes}
    failed = [name for name, check in checks.items() if check.verdict == "fail"]
    moved = list(dict.fromkeys([*failed, *(n for n, c in changes.items() if c.changed)]))
    undecided = [c for c in checks.values() if c.verdict == "inconclusive"]
    still_open = [name for name in map(figure_of, undecided) if name not in moved]
    reasons = " ".join(dict.fromkeys(each.reason for each in undecided))
    if outcome.verdict == "fail" and not everything:
        still_open, reasons = [], ""
    labels = Counter((each.part, each.label) for each in outcome.changes)

    def table(title: str, names: Sequence[tuple[str, ...]], most: int, caption: str) -> Table:
        most = len(names) if everything else most
        rows = [_row(changes.get(n), checks.get(n), labels, everything) for n in names[:most]]
        more = f"And {len(names) - most} more, which --all lists. " * (len(names) > most)
        return Table(title, rows, more + caption)

    reading = (
        "Intervals hold the noise between draws on these same items. A change that extends to "
        "other items is also clear when the items count as a sample."
    )
    rest = [name for name in changes if name not in (*moved, *still_open)] * everything
    found = [
        table("Changed", moved, _MOST_CHANGED, f"{reading} {reasons * (not still_open)}".strip()),
        table("Undecided", still_open, _MOST_OPEN, reasons),
        table("Not shown to change", rest, 0, ""),
    ]
    return [each for each in found if each.rows]


def named(entry: Change | Check) -> str:
    """In the words of a threshold, so that one can be written from it."""
    words = [entry.metric, entry.group, entry.condition and f"({entry.condition})"]
    return " ".join(filter(None, words))


def _row(
    change: Change | None, check: Check | None, labels: Counter[tuple[str, str]], by_name: bool
) -> Row:
    result, limit = (check.verdict, check.limit) if check else ("", "")
    if change is None:
        assert check
        return Row(result, f"{check.part}: {named(check) or 'every figure'}", limit=limit)
    label = change.label + f" ({change.condition})" * (labels[change.part, change.label] > 1)
    digits = 2 if max(abs(change.before.value or 0), abs(change.after.value or 0)) < 10 else 1
    before, after = (number(each.value, digits) for each in (change.before, change.after))
    gap = change.same_items
    if check and limit.startswith("max_"):
        gap = check.tested
    elif check:
        after = _with_interval(check.tested, digits, signed=False)
    extends = ("yes" if change.clear else "not shown") * change.changed
    figure = f"{change.part}: {named(change) if by_name else label}"
    return Row(result, figure, before, after, _with_interval(gap, digits), limit, extends)


def _with_interval(figure: Estimate, digits: int, *, signed: bool = True) -> str:
    value, low, high = (
        number(e, digits, signed=signed) for e in (figure.value, figure.low, figure.high)
    )
    return value if figure.low is None else f"{value} ({low} to {high})"


def _findable(changes: Sequence[Change]) -> str:
    """In widths of the intervals, since the figures have unlike scales."""
    widths = [
        size / width
        for gap in (change.same_items for change in changes)
        if (width := (gap.high or 0) - (gap.low or 0)) and (size := Evidence(gap, 0).detectable)
    ]
    if not widths:
        return "" if changes else TOO_LITTLE_DATA
    return could_find(f"a change of about {statistics.median(widths):.0%} of its interval's width")
