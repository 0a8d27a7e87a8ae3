"""Markdown in which users' and models' text stays text."""

import re
from collections.abc import Sequence

from valuescope.core.text import terminal_safe
from valuescope.paper.grids import Table, captioned

# `$` and `@` begin mathematics and citations in Pandoc.
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~^$@#]|:(?=//)")


def escape(text: str) -> str:
    """For the middle of a line."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(terminal_safe(text).split()))


def verbatim(text: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}text\n{terminal_safe(text)}\n{fence}"


def table(shown: Table) -> str:
    def row(cells: Sequence[str], numeric: Sequence[bool]) -> str:
        # An interval's brackets are harmless unless a parenthesis follows at once.
        texts = (
            escape(cell).replace(r"\[", "[").replace(r"\]", "]")
            if right and re.fullmatch(r"[\d.,−]+ \[[\d., −]+\]( \(\d+%\))?", cell)
            else escape(cell)
            for cell, right in zip(cells, numeric, strict=True)
        )
        return f"| {' | '.join(texts)} |"

    rule = "|" + "".join("---:|" if right else "---|" for right in shown.numeric)
    lines = [row(cells, shown.numeric) for cells in (shown.headings, *shown.rows)]
    caption = escape(captioned(shown.title, shown.caption))
    return "\n".join([f"Table: {caption}", "", lines[0], rule, *lines[1:], ""])
