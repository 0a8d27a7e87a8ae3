"""Excel workbooks, .xlsx and .xls."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from valuescope.core.errors import InputError
from valuescope.readers import limits
from valuescope.readers.notices import quoted
from valuescope.readers.rows import Unusable

Sheet = dict[int, list[object]]
"""Cells by row number, for the rows that are not empty."""

_XLSX_START = b"PK\x03\x04"
_XLS_START = b"\xd0\xcf\x11\xe0"
_MERGED_DOWN = re.compile(rb'mergeCell ref="([A-Z]{1,3})([0-9]{1,7}):[A-Z]{1,3}([0-9]{1,7})"')
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-F])_")
_DATE = Unusable("holds a date or time. If Excel converted it, format the cell as text and retype")
_ERROR = Unusable("holds a spreadsheet error")
_NOT_CALCULATED = Unusable("is a formula with no saved result. Open the file in Excel and save it")


def is_workbook(content: bytes) -> bool:
    return content.startswith((_XLSX_START, _XLS_START))


def read_workbook(content: bytes, path: Path) -> list[list[tuple[str, list[object]]]]:
    """For each visible sheet, the place and cells of the rows that are not empty."""
    return [
        [(f"sheet {quoted(title)}, row {number}", cells) for number, cells in sheet.items()]
        for title, sheet in read_sheets(content, path).items()
    ]


def read_sheets(content: bytes, path: Path) -> dict[str, Sheet]:
    read = _read_xlsx if content.startswith(_XLSX_START) else _read_xls
    try:
        # openpyxl warns about styles and extensions, which have no bearing on the values.
        with warnings.catch_warnings(action="ignore"):
            return read(content, path)
    except InputError:
        raise
    except Exception as error:  # The libraries raise many unrelated types for a damaged file.
        raise InputError(
            f"{path} cannot be read as an Excel workbook: it is damaged, protected by a password, "
            "or in another format. Save it as .xlsx or CSV."
        ) from error


def _read_xlsx(content: bytes, path: Path) -> dict[str, Sheet]:
    import openpyxl
    from openpyxl.utils import column_index_from_string

    archive = zipfile.ZipFile(io.BytesIO(content))
    # zipfile reads no more than an entry declares, so the declared sizes can be trusted.
    if sum(entry.file_size for entry in archive.infolist()) > limits.FILE_BYTES:
        limit = limits.megabytes(limits.FILE_BYTES)
        raise InputError(f"{path} unpacks to more than the limit of {limit}.")

    def load(*, results: bool) -> Any:
        file = io.BytesIO(content)
        return openpyxl.load_workbook(file, read_only=True, data_only=results, keep_links=False)

    sheets = {}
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
        if number > limits.ROWS or count > limits.CELLS:
            limit = f"{limits.ROWS:,} rows or {limits.CELLS:,} cells"
            raise InputError(f"{path} has more than the limit of {limit}.")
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
