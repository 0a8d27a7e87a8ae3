"""Excel workbooks, .xlsx and .xls. No other module uses an Excel library.

Each of the three does what the others cannot. openpyxl tells dates, merged cells and formulas
without a result. fastexcel is quick enough for a survey's millions of cells. xlrd reads .xls, where
damage can make fastexcel abort the process.
"""

import datetime
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from valuescope.core.errors import InputError
from valuescope.readers import limits
from valuescope.readers.rows import Unusable

if TYPE_CHECKING:
    import polars as pl

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)

Sheet = dict[int, list[object]]
"""Cells by row number, for the rows that are not empty."""

_XLSX_START = b"PK\x03\x04"
_XLS_START = b"\xd0\xcf\x11\xe0"
_EXTENT = re.compile(rb'dimension ref="[A-Z0-9]+:([A-Z]{1,3})([0-9]{1,7})"')
_MERGED_DOWN = re.compile(rb'mergeCell ref="([A-Z]{1,3})([0-9]{1,7}):[A-Z]{1,3}([0-9]{1,7})"')
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-F])_")
_DATE = Unusable("holds a date or time. If Excel converted it, format the cell as text and retype")
_ERROR = Unusable("holds a spreadsheet error")
_NOT_CALCULATED = Unusable("is a formula with no saved result. Open the file in Excel and save it")


def is_workbook(content: bytes) -> bool:
    return content.startswith((_XLSX_START, _XLS_START))


class Workbook(NamedTuple):
    """Its visible sheets can be read in two ways, each by title."""

    content: bytes
    path: Path
    most_bytes: int
    """Once it is unpacked."""

    def sheets(self) -> dict[str, Sheet]:
        """Cell by cell, with each one that is unusable marked."""
        with self._reading():
            return (_read_xlsx if self._is_xlsx else _read_xls)(self.content, self.path)

    def frames(self) -> dict[str, "pl.DataFrame"]:
        """As columns of text, for large sheets."""
        if not self._is_xlsx:
            return {title: _frame(sheet) for title, sheet in self.sheets().items()}
        with self._reading():
            return _read_frames(self.content, self.path)

    @property
    def _is_xlsx(self) -> bool:
        return self.content.startswith(_XLSX_START)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            if self._is_xlsx:
                # zipfile reads no more than an entry declares, so its sizes can be trusted.
                entries = zipfile.ZipFile(io.BytesIO(self.content)).infolist()
                if sum(entry.file_size for entry in entries) > self.most_bytes:
                    limit = limits.megabytes(self.most_bytes)
                    raise InputError(f"{self.path} unpacks to more than the limit of {limit}.")
            # openpyxl warns about styles and extensions, which have no bearing on the values.
            with warnings.catch_warnings(action="ignore"):
                yield
        except BaseException as error:
            # Damage raises many unrelated types, and in fastexcel a panic that cannot be imported.
            is_damage = isinstance(error, Exception) or "Panic" in type(error).__name__
            if isinstance(error, InputError) or not is_damage:
                raise
            raise InputError(
                f"{self.path} cannot be read as an Excel workbook: it is damaged, protected by a "
                "password, or in another format. Save it as .xlsx or CSV."
            ) from error


def two_tables(path: Path, where: str) -> InputError:
    return InputError(
        f"{path} has a table {where}. "
        "Hide one of the sheets, or save the one to read as a file of its own."
    )


def _read_frames(content: bytes, path: Path) -> dict[str, "pl.DataFrame"]:
    import fastexcel
    from openpyxl.utils import column_index_from_string

    # fastexcel fills a sheet's whole extent, which one stray cell can make enormous.
    with suppress(*ZIP_ERRORS), zipfile.ZipFile(io.BytesIO(content)) as archive:
        for name in archive.namelist():
            with archive.open(name) as member:
                if extent := _EXTENT.search(member.read(4_096)):
                    rows, columns = int(extent[2]), column_index_from_string(extent[1].decode())
                    limits.check_size(rows, rows * columns, path)
    workbook = fastexcel.read_excel(content)
    sheets = (
        workbook.load_sheet(n, header_row=None, dtypes="string") for n in workbook.sheet_names
    )
    return {sheet.name: sheet.to_polars() for sheet in sheets if sheet.visible == "visible"}


def _frame(sheet: Sheet) -> "pl.DataFrame":
    import polars as pl

    texts = ([cell if isinstance(cell, str) else "?" for cell in row] for row in sheet.values())
    columns = enumerate(zip_longest(*texts, fillvalue=""))
    return pl.DataFrame({str(number): list(cells) for number, cells in columns})


def _read_xlsx(content: bytes, path: Path) -> dict[str, Sheet]:
    import openpyxl
    from openpyxl.utils import column_index_from_string

    def load(*, results: bool) -> Any:
        file = io.BytesIO(content)
        return openpyxl.load_workbook(file, read_only=True, data_only=results, keep_links=False)

    archive, sheets = zipfile.ZipFile(io.BytesIO(content)), {}
    for worksheet in load(results=True).worksheets:
        if worksheet.sheet_state != "visible":
            continue
        # The read-only mode shows neither merged cells nor, beside their results, formulas.
        source = archive.read(worksheet._worksheet_path)
        has_formulas = re.search(rb"[<:]f[ >]", source)
        formulas = load(results=False)[worksheet.title] if has_formulas else None
        sheet = _collect(_xlsx_rows(worksheet, formulas), path)
        for letters, first, last in _MERGED_DOWN.findall(source):
            column = column_index_from_string(letters.decode()) - 1
            _fill_down(sheet, column, int(first), int(last))
        sheets[worksheet.title] = sheet
    return sheets


def _xlsx_rows(worksheet: Any, formulas: Any) -> Iterator[list[object]]:
    # The size that a sheet declares is often wrong.
    worksheet.reset_dimensions()
    if formulas is None:
        yield from (list(row) for row in worksheet.iter_rows(values_only=True))
        return
    formulas.reset_dimensions()
    for results, written in zip(worksheet.iter_rows(), formulas.iter_rows(), strict=True):
        yield [
            _NOT_CALCULATED
            if cell.data_type == "f" and result.value is None and result.data_type != "str"
            else result.value
            for result, cell in zip(results, written, strict=True)
        ]


def _read_xls(content: bytes, path: Path) -> dict[str, Sheet]:
    import xlrd  # type: ignore[import-untyped]

    def value(cell: Any) -> object:
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        return {xlrd.XL_CELL_DATE: _DATE, xlrd.XL_CELL_ERROR: _ERROR}.get(cell.ctype, cell.value)

    workbook = xlrd.open_workbook(
        file_contents=content, logfile=io.StringIO(), formatting_info=True, ragged_rows=True
    )
    sheets = {}
    for worksheet in workbook.sheets():
        if worksheet.visibility:
            continue
        sheet = _collect(([value(cell) for cell in row] for row in worksheet.get_rows()), path)
        for top, bottom, left, _ in worksheet.merged_cells:
            _fill_down(sheet, left, top + 1, bottom)
        sheets[worksheet.name] = sheet
    return sheets


def _collect(rows: Iterable[list[object]], path: Path) -> Sheet:
    sheet: Sheet = {}
    count = 0
    for number, values in enumerate(rows, 1):
        count += len(values)
        limits.check_size(number, count, path)
        if values.count(None) < len(values):
            cells = [_cell(value) if value is not None else "" for value in values]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                sheet[number] = cells
    return sheet


def _cell(value: object) -> object:
    if isinstance(value, str):
        return _ESCAPED_CONTROL.sub(lambda found: chr(int(found[1], 16)), value).strip()
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return _DATE
    if isinstance(value, float):
        # Excel shows 15 digits; the rest is the noise of binary arithmetic.
        return f"{value:.15g}"
    return value if isinstance(value, Unusable) else str(value)


def _fill_down(sheet: Sheet, column: int, first: int, last: int) -> None:
    """A cell merged over several rows belongs to each of them."""
    top = sheet.get(first, [])
    if column >= len(top):
        return
    for number in range(first + 1, min(last, next(reversed(sheet))) + 1):
        if cells := sheet.get(number):
            cells.extend([""] * (column + 1 - len(cells)))
            cells[column] = top[column]
