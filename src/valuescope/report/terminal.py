"""Prints findings, grids and calls. Text is never read as markup, and never cut short."""

import sys
import textwrap
from collections.abc import Sequence
from typing import TextIO

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from valuescope.core.calls import UNRECORDED, Call, ToolCall
from valuescope.core.text import terminal_safe
from valuescope.report.cells import ShownCell, column_groups, numeric_columns, show_cell, span
from valuescope.results.analysis import Analysis, Grid

_GAP = 2
_LONGEST_LINE = 100
_WIDEST_TEXT_COLUMN = 32
_PLAIN_SIGNS = str.maketrans(
    {"–": "-", "—": "-", "−": "-", "·": "-", "•": "*", "×": "x", "…": "...", "±": "+/-", "→": "->"}
    | {"‘": "'", "’": "'", "“": '"', "”": '"', "≤": "<=", "≥": ">=", "─": "-"}
)


def print_summary(analysis: Analysis, file: TextIO | None = None) -> None:
    """Print the findings, the summary grids and the notes."""
    console = _console(file)
    _paragraph(console, analysis.title, "bold")
    _paragraph(console, analysis.subtitle, "dim")
    for finding in analysis.findings:
        console.print()
        if finding.caution:
            _paragraph(console, f"Caution: {finding.headline}", "bold yellow", "! ")
        else:
            _paragraph(console, finding.headline, "bold", "• ")
        _paragraph(console, finding.detail, "", "  ")
    for grid in filter(None, analysis.summary):
        console.print()
        _grid(console, grid)
    if analysis.notes:
        console.print()
        _paragraph(console, "Notes", "bold")
    for note in analysis.notes:
        _paragraph(console, note, "", "- ")


def print_grid(grid: Grid, file: TextIO | None = None) -> None:
    """Print a grid; one too wide for the terminal comes in parts that repeat the row names."""
    _grid(_console(file), grid)


def print_text(text: str) -> None:
    """As it is, in whatever signs the terminal has."""
    print(_printable(_console(None), text))


def format_call(call: Call) -> str:
    """A call's prompt and reply. Their text is indented, so it cannot pass for a heading."""
    request, reply = call.request, call.reply
    sampling, usage = request.sampling, reply.usage
    facts = {
        "call": call.key,
        "model": call.model,
        "served by": reply.served_by,
        "role": call.role,
        "sampling": "not recorded"
        if sampling == UNRECORDED
        else f"temperature {sampling.temperature:g}, top p {sampling.top_p:g}, "
        f"at most {sampling.max_tokens:,} tokens",
        "effort": sampling.reasoning_effort,
        "tools": ", ".join(tool.name for tool in request.tools),
        "tokens": f"{usage.input_tokens:,} in, {usage.output_tokens:,} out" if usage else "",
        "finish": reply.finish,
    }
    parts: list[tuple[str, str]] = [
        (message.role, _with_tool_calls(message.text, message.tool_calls))
        for message in request.messages
    ]
    probabilities = zip(request.options, reply.probabilities or (), strict=False)
    outcome = [
        ("reply made to start with", request.prefill),
        ("reasoning", reply.reasoning),
        ("reply", _with_tool_calls(reply.text, reply.tool_calls)),
        ("option probabilities", "\n".join(f"{p:.4f}  {option}" for option, p in probabilities)),
        ("error", reply.error),
    ]
    parts += [(heading, text) for heading, text in outcome if text] or [("reply", "")]
    lines = [f"{name:<10} {' '.join(fact.split())}" for name, fact in facts.items() if fact]
    for heading, text in parts:
        lines += ["", f"[{heading}]", textwrap.indent(terminal_safe(text) or "(empty)", "  ")]
    return terminal_safe("\n".join(lines))


def _with_tool_calls(text: str, tool_calls: Sequence[ToolCall]) -> str:
    lines = [f"tool call: {call.name}({call.arguments})" for call in tool_calls]
    return "\n".join([text, *lines] if text else lines)


def _console(file: TextIO | None) -> Console:
    return Console(
        file=file or sys.stdout, markup=False, emoji=False, highlight=False, force_jupyter=False
    )


def _printable(console: Console, text: str) -> str:
    text = terminal_safe(text).expandtabs(4)
    if not console.encoding.startswith("utf"):
        text = text.translate(_PLAIN_SIGNS)
    return text.encode(console.encoding, "backslashreplace").decode(console.encoding)


def _wrapped(text: str, width: int) -> list[str]:
    return textwrap.wrap(text, max(width, 1), break_long_words=False, break_on_hyphens=False)


def _paragraph(console: Console, text: str, style: str, bullet: str = "") -> None:
    width = min(console.width, _LONGEST_LINE) - len(bullet)
    start = _printable(console, bullet)
    for line in _wrapped(_printable(console, text), width):
        console.print(Text(start + line, style), soft_wrap=True)
        start = " " * len(bullet)


def _grid(console: Console, grid: Grid) -> None:
    numeric = numeric_columns(grid.rows, len(grid.columns))
    cells = [[show_cell(cell, grid.digits) for cell in row] for row in grid.rows]
    columns = [
        _column(console, [row[index] for row in cells], numeric[index])
        for index in range(len(grid.columns))
    ]
    headings = [_printable(console, heading) for heading in grid.columns]
    widths = [_width(heading, column) for heading, column in zip(headings, columns, strict=True)]
    titles = [
        Text("\n".join(_wrapped(heading, width)))
        for heading, width in zip(headings, widths, strict=True)
    ]
    _paragraph(console, grid.title, "bold")
    for number, part in enumerate(column_groups(widths, numeric, console.width, _GAP)):
        if number:
            console.print()
        layout = [(widths[index], numeric[index]) for index in part]
        _row(console, [titles[index] for index in part], layout, at_foot=True)
        rule = _printable(console, "─" * span(widths, part, _GAP))
        console.print(Text(rule, "dim"), soft_wrap=True)
        for row in zip(*(columns[index] for index in part), strict=True):
            _row(console, row, layout)
    if any(cell.coverage for row in cells for cell in row):
        _paragraph(console, "In parentheses: the share of answers that were usable.", "dim")
    _paragraph(console, grid.caption, "dim")


def _row(
    console: Console,
    cells: Sequence[Text],
    layout: Sequence[tuple[int, bool]],
    *,
    at_foot: bool = False,
) -> None:
    """Laid out here because Rich's own tables shorten or fold whatever does not fit."""
    stacks = [list(cell.split("\n")) for cell in cells]
    height = max(map(len, stacks))
    for stack, (width, numeric) in zip(stacks, layout, strict=True):
        blanks = [Text() for _ in range(height - len(stack))]
        stack[:] = blanks + stack if at_foot else stack + blanks
        for line in stack:
            pad = line.pad_left if numeric else line.pad_right
            pad(max(0, width - line.cell_len))
    for pieces in zip(*stacks, strict=True):
        line = Text(" " * _GAP).join(pieces)
        line.rstrip()
        console.print(line, soft_wrap=True)


def _column(console: Console, cells: Sequence[ShownCell], numeric: bool) -> list[Text]:
    """The cells of one column, padded so that the values line up before their intervals."""
    details = [
        " ".join(filter(None, (cell.interval, cell.coverage and f"({cell.coverage})")))
        for cell in cells
    ]
    longest = max(map(len, details), default=0)
    texts = []
    for cell, detail in zip(cells, details, strict=True):
        value = "undefined" if cell.kind == "undefined" else _printable(console, cell.text)
        text = Text("\n".join(_wrapped(value, _WIDEST_TEXT_COLUMN)))
        if numeric and longest:
            text.append(f" {detail:<{longest}}", "dim")
        texts.append(text)
    return texts


def _width(heading: str, column: Sequence[Text]) -> int:
    """A heading wraps between words, over about two lines; cells keep their lines."""
    lines = [line for text in column for line in text.plain.split("\n")]
    lines += _wrapped(heading, max(len(heading) // 2 + 1, 12))
    return max([1, *map(cell_len, lines)])
