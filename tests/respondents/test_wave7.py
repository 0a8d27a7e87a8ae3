import csv
import io
from pathlib import Path

import polars as pl
import pyreadstat
import pytest

from valuescope.core.errors import InputError
from valuescope.core.respondents import is_open
from valuescope.datasets.clean import clean
from valuescope.datasets.packs import find_pack, pack_state
from valuescope.datasets.respondents.loading import load_panel
from valuescope.datasets.respondents.wave7 import DIMENSIONS

FILES = [f"respondents{end}" for end in (".csv", "-labels.csv", ".xlsx", ".sav", ".dta")]


def test_the_five_forms_are_cleaned_alike(shared, capsys):
    data = shared / "data"
    assert pack_state(find_pack("wvs7"), data) == "present"
    (printed,) = {clean(data / "wvs7/synthetic" / name, data=data) for name in FILES}
    header, *rows = csv.reader(io.StringIO(printed))
    assert header[:4] == ["id", "country", "weight", "Q1"]
    assert rows[0][:4] == ["840070001", "USA", "0.762", "1"]
    assert (len(rows), sum(bool(cell) for row in rows for cell in row[3:])) == (300, 84_327)
    assert all("2 columns not used" in line for line in capsys.readouterr().err.splitlines())

    Path("again.csv").write_text(printed)
    assert clean("again.csv", data=data) == printed
    # Without the codebook, too.
    assert clean(data / "wvs7/synthetic/respondents.dta") == clean("again.csv") == printed


def test_the_codebook_words_the_items(shared):
    data = shared / "data"
    panel = load_panel(data / "wvs7/synthetic/respondents.csv", data=data)
    items = {item.id: item for item in panel.instrument.items}
    with (data / "wvs7/sections.csv").open() as file:
        for section, dimension in zip(csv.DictReader(file), DIMENSIONS, strict=True):
            assert items[f"Q{section['first_q']}"].dimension == dimension
            assert items[f"Q{section['last_q']}"].dimension == dimension
    assert [name for name, item in items.items() if is_open(item)] == [
        "Q261",
        "Q262",
        "Q270",
        "Q274",
    ]
    assert [option.code for option in items["Q241"].options] == list(range(11))
    assert not items["Q112"].options[0].label.isdigit()
    assert len({item.text.casefold() for item in items.values()}) == len(items)
    assert "consumer" in items["Q102"].text and "no permanent seat" in items["Q91"].text
    assert "borrowed" not in items["Q286"].options[2].label
    for item in items.values():
        assert item.text and "On a scale" not in item.text
        assert len({option.label.casefold() for option in item.options}) == len(item.options) > 1


def test_a_labelled_file_needs_no_codebook_and_gives_only_its_items():
    columns = {
        "B_COUNTRY": [76.0, 909.0],
        "D_INTERVIEW": [76070001.0, 76070001.0],
        "O2_LATITUDE": [-23.5, 54.6],
        "Q48": [5.0, -1.0],
        "Q262": [40.0, 18.0],
        **{name: [1.0, 2.0] for name in ("Q33_3", "Q275R", "Q82_CIS", "Q289CS9", "Q223")},
    }
    pyreadstat.write_sav(
        pl.DataFrame(columns),
        "a.sav",
        column_labels={"Q48": "Say over life"},
        variable_value_labels={"Q48": {-1: "Unsure", 1: "Little", 10: "Much"}, "Q223": {1: "A"}},
    )
    panel = load_panel("a.sav")
    say, age = panel.instrument.items
    assert (say.text, say.scale, age.id) == ("Say over life", "numeric", "Q262")
    assert [option.label for option in say.options] == ["Little", *"23456789", "Much"]
    assert clean("a.sav") == (
        "id,country,weight,Q48,Q262\n76070001,BRA,1,5,40\n76070001#2,NIR,1,,18\n"
    )


def test_the_codebook_is_asked_for_only_when_nothing_else_serves(capsys):
    Path("codes.csv").write_text("D_INTERVIEW,Q1,Q94\n1,2,0\n2,-2,0\n")
    assert clean("codes.csv") == "id,country,weight,Q1,Q94\n1,,1,2,0\n2,,1,,0\n"
    assert "codes were not checked" in capsys.readouterr().err
    with pytest.raises(InputError, match=r"(?s)codebook.*save these files by hand"):
        load_panel("codes.csv")
    Path("words.csv").write_text("D_INTERVIEW,Q1\n1,Vital\n")
    with pytest.raises(InputError, match="wvs7 could not be downloaded"):
        clean("words.csv")


def test_the_inverted_release_is_refused():
    Path("a.csv").write_text("D_INTERVIEW,Q1P,Q48\n1,4,5\n")
    with pytest.raises(InputError, match="inverted"):
        load_panel("a.csv")
