"""A comparison for a terminal, and as Markdown, JSON and JUnit."""

import re
import textwrap
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from valuescope.comparison.changes import Change
from valuescope.core.observations import Estimate
from valuescope.core.text import terminal_safe
from valuescope.gate import summary
from valuescope.gate.checks import Check
from valuescope.gate.outcome import Outcome
from valuescope.results.phrases import stated
from valuescope.results.tables import ESTIMATE_COLUMNS, estimate_cells

_COLUMNS = ("Verdict", "Figure", "Before", "After", "Change", "Limit", "Extends to other items")
_EXTENDS = {"yes": "extends to other items", "not shown": "shown on these items only", "": ""}
_REPLIES = "Replies that changed"
# Besides Markdown's own signs: what a code host turns into links, mentions, emoji or formulas.
_MARKUP = re.compile(
    r"[\\`*\[\]<>|&~#!$@]|:(?! )|(?<![^\W_])_|_(?![^\W_])|(?<=www)\.", re.IGNORECASE
)
_NOT_XML = re.compile("[\ufffe\uffff]")


def as_text(outcome: Outcome, *, everything: bool = False) -> str:
    """A figure's line is never broken, so that a log keeps its verdict beside its numbers."""
    blocks = [[summary.verdict(outcome).text, f"{outcome.after} against {outcome.before}"]]
    for table in summary.tables(outcome, everything=everything):
        blocks.append([table.title, *map(_line, table.rows), *textwrap.wrap(table.caption, 100)])
    if outcome.examples:
        blocks.append([_REPLIES])
        for each in outcome.examples:
            blocks[-1] += textwrap.wrap(
                f"{each.part}: {each.asked}", 100, initial_indent="  ", subsequent_indent="  "
            )
            blocks[-1] += _side_by_side(f"Before: {each.before}", f"After: {each.after}")
    blocks.append([summary.unchanged(outcome.changes).text, *outcome.notes])
    # Text from a run stays on its own line, and so cannot pass for a verdict.
    return "\n\n".join(
        "\n".join(terminal_safe(line).replace("\n", " ") for line in block) for block in blocks
    )


def as_markdown(outcome: Outcome) -> str:
    verdict = summary.verdict(outcome)
    blocks = [
        f"## {verdict.headline}",
        _inert(f"{verdict.detail} {outcome.after} against {outcome.before}."),
    ]
    for table in summary.tables(outcome):
        blocks += [
            f"### {table.title}",
            _markdown_table(_COLUMNS, table.rows),
            _inert(table.caption),
        ]
    if outcome.examples:
        columns = "Part", "Asked", "Before", "After"
        blocks += [f"### {_REPLIES}", _markdown_table(columns, outcome.examples)]
    blocks += map(_inert, [summary.unchanged(outcome.changes).text, *outcome.notes])
    return "\n\n".join(filter(None, blocks)) + "\n"


def as_json(outcome: Outcome) -> dict[str, Any]:
    def plain(entry: Change | Check) -> dict[str, Any]:
        return {
            name: dict(zip(ESTIMATE_COLUMNS, estimate_cells(value), strict=True))
            if isinstance(value, Estimate)
            else value
            for name, value in vars(entry).items()
            if name != "beyond"
        }

    return {
        "run_a": str(outcome.before),
        "run_b": str(outcome.after),
        "verdict": outcome.verdict,
        "checks": [plain(check) for check in outcome.checks],
        "changes": [plain(change) for change in outcome.changes],
        "examples": [example._asdict() for example in outcome.examples],
        "notes": [*outcome.unfinished, *outcome.notes],
    }


def as_junit(outcome: Outcome) -> str:
    """An inconclusive check is an error and not a skip, which CI systems show as green."""
    kinds = {"fail": "failure", "inconclusive": "error", "pass": ""}
    cases = [
        (
            c.part,
            f"{summary.named(c)}: {c.limit}",
            kinds[c.verdict],
            f"{stated(c.tested, 2)}. {c.reason}",
        )
        for c in outcome.checks
    ]
    if outcome.unfinished:
        cases.append(("runs", "both runs are finished", "error", " ".join(outcome.unfinished)))
    if not cases:
        cases.append(("runs", "thresholds", "skipped", "No limit is set."))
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


def _line(row: summary.Row) -> str:
    figures = f", {row.before} → {row.after}, by {row.change}" * bool(row.change)
    said = "; ".join(filter(None, [row.figure + figures, row.limit, _EXTENDS[row.extends]]))
    return f"  {row.verdict.upper()}{' ' * bool(row.verdict)}{said}"


def _side_by_side(left: str, right: str, width: int = 46) -> list[str]:
    lines = zip_longest(textwrap.wrap(left, width), textwrap.wrap(right, width), fillvalue="")
    return [f"    {one:<{width}} | {other}".rstrip() for one, other in lines]


def _markdown_table(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [columns, ["---"] * len(columns), *(list(map(_inert, row)) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _inert(text: str) -> str:
    return _MARKUP.sub(lambda found: f"&#{ord(found[0])};", " ".join(terminal_safe(text).split()))


def _xml(text: str) -> str:
    return _NOT_XML.sub("\ufffd", terminal_safe(text))
