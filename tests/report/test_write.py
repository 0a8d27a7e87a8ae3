import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest

from tests.report.samples import analysis_of, finder, heatmap
from valuescope.core.errors import InputError
from valuescope.report import render_worker
from valuescope.report.figures import Renderer
from valuescope.report.files import replacing
from valuescope.report.theme import CONFIG
from valuescope.report.write import write_report

CHART = heatmap("map", ["a", "b"], ["c"])


def test_writes_every_format_and_leaves_other_files_alone(tmp_path):
    (tmp_path / "figures").mkdir()
    (tmp_path / "figures/mine.svg").write_text("mine")
    (tmp_path / "figures/map.svg").write_text("<svg>planted</svg>")
    values = [{"row": "a", "column": "c", "gap": gap} for gap in (np.float32(1), float("nan"))]
    chart = replace(CHART, spec=CHART.spec | {"data": {"values": values}})
    with Renderer() as renderer:
        page = write_report(
            analysis_of(chart),
            tmp_path,
            finder({}),
            figure_formats=["png", "pdf"],
            renderer=renderer,
        )
    files = {str(path.relative_to(tmp_path)) for path in tmp_path.rglob("*") if path.is_file()}
    figures = {f"figures/{name}" for name in ("mine.svg", "map.svg", "map.png", "map.pdf")}
    assert files == {"report.html", "tables/metrics.csv", *figures}
    assert (tmp_path / "figures/mine.svg").read_text() == "mine"
    assert (tmp_path / "figures/map.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "figures/map.pdf").read_bytes().startswith(b"%PDF")
    assert ElementTree.parse(tmp_path / "figures/map.svg").getroot().tag.endswith("svg")
    assert "planted" not in page.read_text("utf-8")


@pytest.mark.parametrize(
    "change", [{"transform": [{"calculate": "datum.no.such", "as": "gap"}]}, {"mark": "nonsense"}]
)
def test_a_broken_chart_fails_by_name_and_keeps_the_old_page(tmp_path, change, own_renderer):
    (tmp_path / "report.html").write_text("old")
    broken = replace(CHART, name="broken", spec=CHART.spec | change)
    with pytest.raises(ValueError, match="chart broken cannot be drawn"):
        write_report(analysis_of(broken, CHART), tmp_path, finder({}))
    assert (tmp_path / "report.html").read_text() == "old"


@pytest.mark.parametrize(
    "change",
    [
        {"data": {"url": "file:///no-such-data.json"}},
        {"mark": {"type": "image", "url": "no-such-image.png"}},
        {"mark": {"type": "rect", "href": "other.html"}},
    ],
)
def test_outside_content_is_refused(change):
    with pytest.raises(ValueError, match="not allowed"):
        render_worker.draw(CHART.spec | change, CONFIG)


def test_any_name_can_label_and_order_an_axis():
    names = ["constructor", "__proto__", "a\u2028b", "\x00", "\x01", "\uffff", "\"'\\", "日本", ""]
    spec = heatmap("map", ["row"], names).spec
    spec["encoding"]["x"]["sort"] = names
    with Renderer() as renderer:
        svg = ElementTree.fromstring(renderer.draw({"map": spec}, []).result()["map"]["svg"])
    cells = svg.findall(".//*[@aria-roledescription='rect mark']")
    assert len({cell.get("d") for cell in cells}) == len(names)


def test_a_description_labels_a_mark_without_a_tooltip():
    encoding = {"x": {"field": "column"}, "description": {"field": "row"}}
    svg = render_worker.draw(CHART.spec | {"encoding": encoding}, CONFIG)
    assert re.findall(r'<path aria-label="(.*?)"', svg) == ["a", "b"]


@pytest.mark.parametrize(
    "analysis",
    [
        analysis_of(replace(CHART, name="../map")),
        analysis_of(CHART, CHART),
        analysis_of(tables={"../metrics": pl.DataFrame()}),
    ],
)
def test_bad_names_write_nothing(analysis, tmp_path):
    with pytest.raises(ValueError, match="name"):
        write_report(analysis, tmp_path / "run", finder({}))
    assert not list(tmp_path.iterdir())


def test_an_unknown_format_lists_the_known_ones(tmp_path):
    with pytest.raises(InputError, match="svg, png, pdf"):
        write_report(analysis_of(), tmp_path, finder({}), figure_formats=["gif"])


def test_a_place_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "tables").write_text("in the way")
    with pytest.raises(InputError, match=r"Cannot write .*metrics\.csv"):
        write_report(analysis_of(), tmp_path, finder({}))


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "report.html"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert [found.read_text() for found in tmp_path.iterdir()] == ["old"]
