import io

import pytest
from rich.cells import cell_len

from tests.report.samples import HOSTILE, SCORES, hostile, items, key_of, sample
from valuescope.core.observations import Estimate
from valuescope.report.terminal import format_call, print_grid, print_summary
from valuescope.results.analysis import Grid


@pytest.fixture(autouse=True)
def eighty_columns(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("FORCE_COLOR", raising=False)


def printed(print_it, what, encoding="utf-8"):
    file = io.TextIOWrapper(io.BytesIO(), encoding)
    print_it(what, file)
    file.seek(0)
    return file.read()


def test_summary_has_findings_grids_and_notes_within_the_width():
    text = printed(print_summary, sample(1)[0])
    assert "! Caution: Mexico's agent gave no usable answer." in text
    assert "9.5 [7.3, 12.9] (81%)" in text
    assert "- These figures are made up." in text
    assert max(map(len, text.splitlines())) <= 80


def test_values_line_up_and_undefined_is_a_word():
    rows = {line.split()[0]: line for line in printed(print_grid, SCORES).splitlines()}
    assert rows["Brazil"].index(".2 [") == rows["China"].index(".5 [")
    assert rows["Mexico"].count("undefined") == 3


def test_a_wide_grid_is_split_and_repeats_its_row_names():
    row = ["model", "日本", *(Estimate(1000 + i, 999, 2000) for i in range(8))]
    text = printed(print_grid, Grid("", ["Model", "Agent", *"abcdefgh"], [row]))
    assert max(map(cell_len, text.splitlines())) <= 80
    assert text.count("model  日本") == 4
    for i in range(8):
        assert f"1,00{i}.0 [999.0, 2,000.0]" in text


def test_a_name_longer_than_the_line_stays_whole():
    name = "openai/" + "long-" * 30
    assert f"{name}  1.5" in printed(print_grid, Grid("", ["Model", "x"], [[name, 1.5]]))


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "latin-1"])
def test_a_narrow_encoding_gets_plain_signs_and_escapes(encoding):
    text = printed(print_grid, Grid("1–5", ["Agent"], [["日本"]]), encoding)
    assert text.split() == ["1-5", "Agent", "-" * 12, r"\u65e5\u672c"]


def test_hostile_text_stays_text():
    analysis, calls = hostile()
    for text in (printed(print_summary, analysis), format_call(calls[HOSTILE])):
        assert "\x1b" not in text
        for piece in (r"\x1b[2J", "[bold", "red]x[/nope]", ":smile:"):
            assert piece in text


def test_a_call_shows_every_part():
    text = format_call(hostile()[1][HOSTILE])
    for heading in ("user", "assistant", "reasoning", "reply", "option probabilities", "error"):
        assert f"\n[{heading}]\n" in text
    assert "finish     filter" in text
    assert text.count("tool call: ") == 2


def test_a_plain_call_ends_with_its_reply():
    call = items(1)[1][key_of(0, "China", 0)]
    assert format_call(call).endswith("  4. Very\n\n[reply]\n  3. Mostly")
