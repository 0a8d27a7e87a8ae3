"""Figures and the compiled document, as they are printed."""

import re
import shutil
import subprocess
from itertools import combinations
from xml.etree import ElementTree

import pytest

from tests.formats.record import model
from tests.paper.samples import MARKUP, SCRIPTS, survey
from tests.support.needs import absent
from valuescope.paper.figures import COLUMN_POINTS
from valuescope.report import render_worker
from valuescope.report.scripts import in_chart, in_sentence
from valuescope.results import charts


def output(*command, folder="."):
    if not shutil.which(command[0]):
        absent(command[0])
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout[-2000:]
    return done.stdout


@pytest.mark.slow
def test_the_paper_compiles_with_its_text_intact_and_figures_a_column_wide():
    folder = survey([SCRIPTS["ar"], SCRIPTS["ru"]], model=model(MARKUP), cultures="BRA")
    folder = folder.write_paper()
    output("lualatex", "-interaction=nonstopmode", "-halt-on-error", "main", folder=folder)
    assert "Warning" not in output("bibtex", "main", folder=folder)
    assert not re.search("Missing character|Overfull", (folder / "main.log").read_text("latin-1"))
    printed = "".join(output("pdftotext", "-raw", "main.pdf", "-", folder=folder).split())
    assert MARKUP.replace(" ", "") in printed and "Доверие" in printed

    figure = folder / "figures/value-profile"
    size = re.search(r"Page size: +([\d.]+)", output("pdfinfo", f"{figure}.pdf"))
    assert float(size[1]) == pytest.approx(COLUMN_POINTS, abs=3)
    drawn = ElementTree.parse(f"{figure}.svg").getroot()
    scale = float(drawn.get("width").removesuffix("pt")) / float(drawn.get("viewBox").split()[2])
    sizes = [float(each.get("font-size")[:-2]) for each in drawn.findall(".//{*}text")]
    assert min(sizes) * scale >= 7


@pytest.mark.parametrize("height", [0.0, 5.0, 10.0])
def test_names_of_crowded_points_lie_apart_in_their_order_and_within_the_plot(height):
    points = [charts.Named(f"m{n}", 1, height + n / 1000) for n in range(18)]
    rows = charts.margin_labels(points, (0, 2), (0, 10.1), 300)[1]["data"]["values"]
    pixels = [row["place"] * 300 / 10.1 for row in rows]
    assert [row["name"] for row in rows] == [point.name for point in points]
    assert all(b - a > charts.LABEL_PITCH - 1e-6 for a, b in combinations(pixels, 2))
    assert pixels[0] >= 0 and pixels[-1] <= 300 + 1e-6


def test_a_hindi_syllable_has_room_for_its_vowel_sign():
    if "Noto Sans Devanagari" not in output("fc-list", ":lang=hi", "family"):
        absent("the font Noto Sans Devanagari")
    text = '<svg><text font-family="Arial" font-size="100px">ककाक \u200e&amp;</text></svg>'
    placed = render_worker._TEXT.sub(render_worker._with_its_font, text)
    _, plain, with_sign, *_ = (float(each.get("x")) for each in ElementTree.fromstring(placed))
    # The font's own advances: 0.76 em for the letter, and 0.26 for the sign.
    assert (plain, with_sign - plain) == pytest.approx((76, 102), abs=3)


def test_arabic_keeps_its_direction_and_leaves_that_of_the_sentence():
    assert in_sentence("مصر, نموذج 1; 12 items") == "مصر\u200e, نموذج 1\u200e; 12 items"
    assert in_chart("(مصر).") == "\u202b(مصر).\u202c"
    assert in_chart("Egypt (مصر)") == "Egypt (مصر)"
