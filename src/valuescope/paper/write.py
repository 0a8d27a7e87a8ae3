"""Writes `RUN/paper/`."""

import logging
from collections.abc import Sequence
from pathlib import Path

from valuescope.core.errors import InputError
from valuescope.core.text import well_formed
from valuescope.paper import latex, markdown, methods, prompts
from valuescope.paper.citations import bibtex
from valuescope.paper.figures import draw_for_print
from valuescope.paper.grids import tables_of
from valuescope.paper.source import Source
from valuescope.paper.survey_data import survey_files
from valuescope.report.figures import Renderer, RendererUnavailable
from valuescope.report.files import replacing
from valuescope.report.tables import write_csv
from valuescope.results.analysis import Chart

_OURS = ("tables/*.tex", "tables/*.md", "figures/*.tex", "figures/*.svg", "figures/*.pdf")


def write_paper(sources: Sequence[Source], renderer: Renderer) -> Path:
    """The first source is the run, and any others are its parts. Returns the folder."""
    analysis, folder = sources[0].analysis, sources[0].folder / "paper"
    charts = [b for each in analysis.sections for b in each.blocks if isinstance(b, Chart)]
    try:
        figures = draw_for_print(charts, renderer) if charts else []
    except RendererUnavailable as cause:
        raise InputError(f"A paper needs its figures, and their renderer {cause}.") from None
    # Earlier files could contradict these, or hold records that are now withheld.
    for pattern in (*_OURS, "data/*.csv"):
        for stale in folder.glob(pattern):
            stale.unlink()

    with replacing(folder / prompts.FILE_NAME) as file:
        sent = [prompts.read_sent(source, file) for source in sources]
    texts = {
        "methods.tex": methods.as_latex(sent),
        "methods.md": methods.as_markdown(sent),
        "prompts.tex": prompts.as_latex(sent),
        "prompts.md": prompts.as_markdown(sent),
        "references.bib": bibtex(sources),
    }
    for table in tables_of(analysis):
        texts[f"tables/{table.name}.tex"] = latex.table(table)
        texts[f"tables/{table.name}.md"] = markdown.table(table)
    for drawn in figures:
        texts[f"figures/{drawn.chart.name}.tex"] = latex.figure(drawn)
        for suffix, content in drawn.files.items():
            _write(folder / "figures" / f"{drawn.chart.name}.{suffix}", content)
    floats = [name for name in texts if name.endswith(".tex") and "/" in name]
    printed = "".join(texts.values())
    texts["main.tex"] = latex.main_file(analysis.title, analysis.subtitle, floats, printed)
    for name, text in texts.items():
        _write(folder / name, well_formed(text).encode())
    for source in sources:
        _write_answers(source, folder / "data")
    return folder


def _write(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def _write_answers(source: Source, folder: Path) -> None:
    files = survey_files(source.analysis.tables)
    if files and source.analysis.private_prompts:
        logging.getLogger("valuescope").warning(
            "The paper has no data files, since an agent repeats its person's answers. "
            "Repeat the run with --include-records to add them."
        )
        return
    for stem, table in files.items():
        with replacing(folder / f"{source.file_name(stem)}.csv") as file:
            write_csv(table, file)
