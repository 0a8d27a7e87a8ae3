import datetime
import zipfile
from pathlib import Path

import openpyxl
import pytest

from valuescope.core.errors import InputError
from valuescope.datasets.clean import clean
from valuescope.readers import limits

HEADER = ["Group", "Item", "Code", "Share", "Asked"]
ROWS = [HEADER, ["Türkiye", "q1", 1, 0.25], ["Türkiye", "q1", 2, 0.75]]
CLEAN = "group,item,code,share\nTUR,q1,1,0.25\nTUR,q1,2,0.75\n"


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def read(book):
    book.save("book.xlsx")
    return clean("book.xlsx")


def test_xlsx_with_notes_title_merged_cells_and_an_unused_date():
    book = workbook(Notes=[["Read me"]], Shares=[["Our survey"], [], *ROWS])
    book["Shares"].merge_cells("A4:A5")
    book["Shares"]["E4"] = datetime.date(2024, 1, 2)
    assert read(book) == CLEAN


def test_xls_with_title_merged_cells_and_an_unused_date():
    assert clean(Path(__file__).with_name("reference.xls")) == CLEAN


def test_two_tables_are_ambiguous_until_one_is_hidden():
    book = workbook(New=ROWS, Old=ROWS[:2])
    with pytest.raises(InputError, match=r"sheet 'New'.*sheet 'Old'"):
        read(book)
    book["Old"].sheet_state = "hidden"
    assert read(book) == CLEAN


@pytest.mark.parametrize(
    ("value", "cause"),
    [(datetime.date(2024, 1, 2), "a date"), ("=1/4", "no saved result"), ("#DIV/0!", "error")],
)
def test_a_cell_without_a_usable_value_is_refused(value, cause):
    with pytest.raises(InputError, match=f"sheet 'S', row 2: `share` .*{cause}"):
        read(workbook(S=[HEADER, ["BRA", "q1", 1, value]]))


def test_a_formula_gives_its_saved_result():
    workbook(S=[HEADER, ["Türkiye", "q1", 1, "=1/4"], ROWS[2]]).save("draft.xlsx")
    with zipfile.ZipFile("draft.xlsx") as draft, zipfile.ZipFile("saved.xlsx", "w") as saved:
        for name in draft.namelist():
            saved.writestr(name, draft.read(name).replace(b"</f>", b"</f><v>0.25</v>"))
    assert clean("saved.xlsx") == CLEAN


def test_a_zip_bomb_is_refused_before_it_is_unpacked():
    workbook(S=ROWS).save("bomb.xlsx")
    with zipfile.ZipFile("bomb.xlsx", "a") as archive:
        archive.writestr("xl/padding.xml", "x")
        archive.getinfo("xl/padding.xml").file_size = limits.FILE_BYTES
    with pytest.raises(InputError, match="unpacks to more than the limit of 1,000 MB"):
        clean("bomb.xlsx")


@pytest.mark.parametrize("start", [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"])
def test_a_damaged_workbook_is_refused(write, start):
    with pytest.raises(InputError, match="cannot be read as an Excel workbook"):
        clean(write(start + b"cut short", "book.xlsx"))
