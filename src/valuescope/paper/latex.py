"""Tables, figures and the main document in LaTeX."""

import textwrap
from collections.abc import Iterator, Sequence

from rich.cells import cell_len

from valuescope.paper.figures import Drawn
from valuescope.paper.grids import Table, captioned
from valuescope.paper.latex_text import directed, escape, font_setup
from valuescope.report.cells import column_groups, span

# In letters of \footnotesize.
_COLUMN_WIDTH = 58
_TEXT_WIDTH = 116
_WIDEST_TEXT = 36
_GAP = 3
_LETTER_IN_EMS = 0.52
_LINES_ON_A_PAGE = 48

_PREAMBLE = r"""% Compile with: lualatex main; bibtex main; lualatex main; lualatex main
\documentclass{article}
\usepackage{iftex}
\ifLuaTeX \usepackage{fontspec} \else \usepackage[T1]{fontenc} \fi
\usepackage[margin=1in]{geometry}
\usepackage{array, booktabs, graphicx, url}
\extrafloats{1000}
\renewcommand{\floatpagefraction}{0.8}
\sloppy
"""


def main_file(title: str, subtitle: str, files: Sequence[str], all_text: str) -> str:
    """`files` are those of the tables and figures. `all_text` decides the fonts."""
    lines = [
        rf"\title{{{escape(title)}\\\large {escape(subtitle)}}}\author{{}}\date{{}}",
        r"\begin{document}",
        r"\maketitle",
        r"\section*{Methods}",
        r"\input{methods}",
        r"\bibliographystyle{unsrt}",
        r"\bibliography{references}",
        r"\clearpage",
        # Floats that wait in their hundreds would exhaust TeX.
        *(rf"\input{{{name}}}" + r"\clearpage" * (n % 40 == 39) for n, name in enumerate(files)),
        r"\clearpage",
        r"\section*{Prompts}",
        r"\input{prompts}",
        r"\end{document}",
    ]
    return _PREAMBLE + font_setup(title + subtitle + all_text) + "\n".join(lines) + "\n"


def figure(drawn: Drawn) -> str:
    chart = drawn.chart
    return _float(
        "figure" if drawn.fits_column else "figure*",
        rf"\includegraphics{{figures/{chart.name}.pdf}}",
        rf"\caption{{{escape(captioned(chart.title, chart.caption))}}}",
        rf"\label{{fig:{chart.name}}}",
    )


def table(shown: Table) -> str:
    """One that is too wide or too long for a page comes in parts, which repeat the rows' names."""
    widths = [_width(shown, column) for column in range(len(shown.headings))]
    floats: list[str] = []
    for columns in column_groups(
        widths, shown.numeric, _TEXT_WIDTH, _GAP, _TEXT_WIDTH - _WIDEST_TEXT
    ):
        for rows in _pages(shown.rows, columns, widths):
            caption = f"{shown.title} (continued)." if floats else ""
            floats.append(
                _float(
                    "table" if span(widths, columns, _GAP) <= _COLUMN_WIDTH else "table*",
                    rf"\caption{{{escape(caption or captioned(shown.title, shown.caption))}}}",
                    rf"\label{{tab:{shown.name}{f'.{len(floats) + 1}' * bool(floats)}}}",
                    r"\smallskip\footnotesize",
                    *_tabular(shown, rows, columns, widths),
                )
            )
    return "\n".join(floats)


def _float(kind: str, *lines: str) -> str:
    return "\n".join([rf"\begin{{{kind}}}[!htbp]", r"\centering", *lines, rf"\end{{{kind}}}", ""])


def _tabular(
    shown: Table, rows: Sequence[Sequence[str]], columns: Sequence[int], widths: Sequence[int]
) -> Iterator[str]:
    def kind(column: int) -> str:
        if any(cell_len(row[column]) > widths[column] for row in shown.rows):
            return rf">{{\raggedright\arraybackslash}}p{{{widths[column] * _LETTER_IN_EMS:.1f}em}}"
        return "r" if shown.numeric[column] else "l"

    def heading(column: int) -> str:
        lines = [directed(line) for line in textwrap.wrap(shown.headings[column], widths[column])]
        if len(lines) < 2:
            return "".join(lines)
        side, stacked = "r" if shown.numeric[column] else "l", r" \\ ".join(lines)
        return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{stacked}\end{{tabular}}"

    yield rf"\begin{{tabular}}{{@{{}}{''.join(map(kind, columns))}@{{}}}}"
    yield r"\toprule"
    yield " & ".join(map(heading, columns)) + r" \\"
    yield r"\midrule"
    for row in rows:
        yield " & ".join(directed(row[column]) for column in columns) + r" \\"
    yield r"\bottomrule"
    yield r"\end{tabular}"


def _width(shown: Table, column: int) -> int:
    heading = shown.headings[column]
    texts = [*heading.split(), *(row[column] for row in shown.rows)]
    return min(_WIDEST_TEXT, max(1, cell_len(heading) // 3 + 2, *map(cell_len, texts)))


def _pages(
    rows: Sequence[Sequence[str]], columns: Sequence[int], widths: Sequence[int]
) -> Iterator[list[Sequence[str]]]:
    page: list[Sequence[str]] = []
    used = 0
    for row in rows:
        lines = max(1, *(-(-cell_len(row[column]) // widths[column]) for column in columns))
        if page and used + lines > _LINES_ON_A_PAGE:
            yield page
            page, used = [], 0
        page.append(row)
        used += lines
    yield page
