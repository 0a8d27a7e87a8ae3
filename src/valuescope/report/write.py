"""Writes an analysis into a run folder."""

import logging
import re
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path

from valuescope.core.errors import InputError
from valuescope.report.explorer import FindCalls, pack_explorers
from valuescope.report.figures import FORMATS, Renderer, RendererUnavailable
from valuescope.report.files import replacing
from valuescope.report.page import build_page
from valuescope.report.tables import write_csv
from valuescope.results.analysis import Analysis, Chart, Explorer


def write_report(
    analysis: Analysis,
    folder: Path,
    find_calls: FindCalls,
    *,
    figure_formats: Sequence[str] = ("svg",),
    renderer: Renderer | None = None,
) -> Path:
    """Write `tables/`, `figures/` and `report.html`, and return the path of the page.

    Figures are always written as SVG, and in any other format named. A `renderer` made before the
    run or its analysis has started up by now, which saves about a second.
    """
    blocks = [block for section in analysis.sections for block in section.blocks]
    charts = [block for block in blocks if isinstance(block, Chart)]
    explorers = [block for block in blocks if isinstance(block, Explorer)]
    _check_formats(figure_formats)
    _check_names([chart.name for chart in charts])
    _check_names(list(analysis.tables))

    with nullcontext(renderer) if renderer else Renderer() as renderer:
        specs = {chart.name: chart.spec for chart in charts}
        drawing = renderer.draw(specs, figure_formats) if charts else None
        for name, table in analysis.tables.items():
            with replacing(folder / "tables" / f"{name}.csv") as file:
                write_csv(table, file)
        pack = pack_explorers(explorers, find_calls)
        try:
            figures = drawing.result() if drawing else {}
        except RendererUnavailable as cause:
            _remove_figures(folder, charts)
            analysis, charts, figures = _without_charts(analysis, str(cause)), [], {}

    for name, contents in figures.items():
        for suffix, content in contents.items():
            with replacing(folder / "figures" / f"{name}.{suffix}") as file:
                file.write(content)
    svgs = {name: contents["svg"] for name, contents in figures.items()}
    path = folder / "report.html"
    with replacing(path) as file:
        file.write(build_page(analysis, charts, svgs, pack))
    return path


def _without_charts(analysis: Analysis, cause: str) -> Analysis:
    note = (
        f"This report has no charts: their renderer {cause}. Its numbers and tables are complete, "
        "and `valuescope report RUN` draws the charts where the renderer can run."
    )
    logging.getLogger("valuescope").warning(note)
    sections = [
        replace(
            section,
            blocks=[
                f"Not drawn: {block.title}. See the notes." if isinstance(block, Chart) else block
                for block in section.blocks
            ],
        )
        for section in analysis.sections
    ]
    return replace(analysis, sections=sections, notes=[note, *analysis.notes])


def _remove_figures(folder: Path, charts: Sequence[Chart]) -> None:
    """Those of an earlier report could contradict the new tables."""
    for chart in charts:
        for suffix in FORMATS:
            with suppress(OSError):
                (folder / "figures" / f"{chart.name}.{suffix}").unlink()


def _check_formats(formats: Sequence[str]) -> None:
    for name in formats:
        if name not in FORMATS:
            raise InputError(f"Unknown figure format {name!r}. Choose from {', '.join(FORMATS)}.")


def _check_names(names: Sequence[str]) -> None:
    for name in names:
        if not re.fullmatch(r"[a-z0-9_-]+", name):
            raise ValueError(f"{name!r} cannot name a file: use a-z, 0-9, - and _")
        if names.count(name) > 1:
            raise ValueError(f"two charts are named {name!r}")
