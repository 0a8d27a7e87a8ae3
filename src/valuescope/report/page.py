"""Builds `report.html`: one file that needs no network, and no script for anything but search."""

import base64
import hashlib
import re
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import metadata, resources

import jinja2

from valuescope.core.text import counted, well_formed
from valuescope.report.cells import numeric_columns, show_cell
from valuescope.report.explorer import Pack
from valuescope.report.scripts import in_sentence
from valuescope.report.svg import InlineSvg, inline_svg
from valuescope.results.analysis import Analysis, Chart, Explorer, Grid, Link, Section

# Below this scale a chart's 12-pixel labels are too small to read, so it scrolls instead.
_SMALLEST_SCALE = 0.72
_SCRIPTS = ("grids.js", "figures.js", "calls.js", "transcripts.js", "filters.js", "explorer.js")


def build_page(
    analysis: Analysis, charts: Sequence[Chart], svgs: Mapping[str, bytes], pack: Pack
) -> bytes:
    figures = {
        chart.name: inline_svg(svgs[chart.name], f"drawn-{number}", chart.title)
        for number, chart in enumerate(charts)
    }
    style = asset("report.css") + _figure_widths(figures)
    script = "\n".join(asset(name) for name in _SCRIPTS)
    anchors = _anchors(analysis.sections)
    return render(
        "report.html.jinja",
        style,
        script,
        analysis=analysis,
        sections=list(zip(anchors, analysis.sections, strict=True)),
        evidence={
            section.id: (anchor, section.title)
            for anchor, section in zip(anchors, analysis.sections, strict=True)
            if section.id
        },
        figures=figures,
        pack=pack,
    )


def render(template: str, style: str, script: str, **content: object) -> bytes:
    """A page that can run no script and use no style but these, and can reach nothing."""
    page = _template(template).render(
        **content,
        style=style,
        script=script,
        policy=(
            f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
            "base-uri 'none'; form-action 'none'"
        ),
        version=metadata.version("valuescope"),
    )
    return well_formed(page).encode()


@cache
def _template(name: str) -> jinja2.Template:
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals.update(
        show_cell=show_cell, numeric_columns=numeric_columns, counted=counted
    )
    environment.filters.update(sentence=in_sentence)
    environment.tests.update(
        grid=lambda block: isinstance(block, Grid),
        chart=lambda block: isinstance(block, Chart),
        explorer=lambda block: isinstance(block, Explorer),
        link=lambda block: isinstance(block, Link),
    )
    return environment.from_string(asset(name))


def asset(name: str) -> str:
    return resources.files("valuescope.report").joinpath("assets", name).read_text("utf-8")


def _anchors(sections: Sequence[Section]) -> list[str]:
    anchors: list[str] = []
    for section in sections:
        anchor = "section-" + re.sub(r"[^a-z0-9]+", "-", section.id.lower())
        while anchor in anchors:
            anchor += "-"
        anchors.append(anchor)
    return anchors


def _figure_widths(figures: Mapping[str, InlineSvg]) -> str:
    """Rules for the style sheet, since the page's policy forbids `style` attributes."""
    rules = (
        f"#figure-{name} svg {{ min-width: {figure.width * _SMALLEST_SCALE:.0f}px; }}"
        for name, figure in figures.items()
    )
    return "@media screen {\n" + "\n".join(rules) + "\n}\n"


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
