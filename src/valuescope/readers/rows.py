"""A row of a user's table. It reads its cells as text, lists, numbers or flags."""

import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from valuescope.core.errors import InputError
from valuescope.core.text import spreadsheet_safe, terminal_safe, well_formed
from valuescope.readers import limits
from valuescope.readers.documents import parse_json_line
from valuescope.readers.notices import quoted

T = TypeVar("T")

# Spreadsheets write their booleans in the user's language.
_YES = {"true", "yes", "y", "1", "1.0", "x", "wahr", "vrai", "verdadero", "verdadeiro", "vero"}
_NO = {"false", "no", "n", "0", "0.0", "falsch", "faux", "falso"}
_FLAGS = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)

TOTALS = frozenset(
    {
        *("total", "totals", "grand_total", "subtotal", "sum", "summe", "gesamt", "insgesamt"),
        *("totale", "totaal", "suma", "итого", "合计", "合計"),
    }
)
"""What a row of sums is called, in the spelling of `column_name`."""

_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_LINE_BREAK = re.compile(r"\r\n|[\r\x0b\x0c\x85\u2028\u2029]")
_INTEGER = re.compile(r"([+-]?[0-9]{1,9})(?:[.,]0{1,2})?")
_NUMBER = re.compile(r"[+-]?([0-9]{1,40}([.,][0-9]{0,60})?|[.,][0-9]{1,60})([eE][+-]?[0-9]{1,3})?")
_SPREADSHEET_ERRORS = {
    "#N/A",
    "#REF!",
    "#VALUE!",
    "#DIV/0!",
    "#NAME?",
    "#NUM!",
    "#NULL!",
    "#SPILL!",
}


@dataclass(frozen=True, slots=True)
class Unusable:
    """A spreadsheet cell that is an error only if its column is read."""

    cause: str


@dataclass(frozen=True, slots=True)
class Row:
    path: Path
    place: str
    """Such as `row 7`, `sheet 'Items', row 7` or `record 3`."""
    columns: Mapping[str, int]
    cells: Sequence[object]
    from_grid: bool = False
    """Whether it comes from CSV or Excel, where an apostrophe guards text against being run."""

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.path}, {self.place}: {cause}")

    def text(self, column: str) -> str:
        """Empty when the cell or the whole column is."""
        cell = self.cell(column)
        if isinstance(cell, str) and _is_plain(cell):
            return cell
        text = self._scalar(column, cell)
        return unguarded(text) if self.from_grid else text

    def required(self, column: str) -> str:
        if text := self.text(column):
            return text
        raise self.error(f"`{column}` is empty. Fill it in, or remove the row.")

    def name(self, column: str) -> str:
        """Text that identifies something, and so has to fit on one line."""
        return " ".join(self.text(column).split())

    def required_name(self, column: str) -> str:
        return " ".join(self.required(column).split())

    def parts(self, column: str) -> list[str]:
        """A list, or text joined by `|`, or a JSON list written in the cell."""
        cell = self.cell(column)
        if not isinstance(cell, list):
            text = self.text(column)
            cell = _json_list(text) or (text.split("|") if text else [])
        return [self._scalar(column, part) for part in cell]

    def integer(self, column: str) -> int:
        text = self.required(column)
        if (value := parse_integer(text)) is None:
            raise self.error(f"`{column}` is {quoted(text)}, which is not a whole number.")
        return value

    def choice(self, column: str, meanings: Mapping[str, T], advice: str) -> T:
        """`meanings` are by `keyword`, and `advice` says what to write in place of another."""
        text = self.required(column)
        if (word := keyword(text)) not in meanings:
            raise self.error(f"`{column}` is {quoted(text)}; {advice}.")
        return meanings[word]

    def flag(self, column: str, default: bool) -> bool:
        return self.choice(column, _FLAGS, "write true or false") if self.text(column) else default

    def cell(self, column: str) -> object:
        """As it was read, for one that may hold lists and keys."""
        index = self.columns.get(column)
        return self.cells[index] if index is not None and index < len(self.cells) else None

    def _scalar(self, column: str, cell: object) -> str:
        if cell is None:
            return ""
        if isinstance(cell, bool | int | float):
            return str(cell).lower()
        if isinstance(cell, Unusable):
            raise self.error(f"`{column}` {cell.cause}.")
        if not isinstance(cell, str):
            found = "a list" if isinstance(cell, list) else "keys with values"
            raise self.error(f"`{column}` holds {found} where text is expected.")
        if len(cell) > limits.CELL_CHARACTERS:
            limit = f"{limits.CELL_CHARACTERS:,} characters"
            raise self.error(f"`{column}` is longer than the limit of {limit}.")
        text = tidy(cell)
        if text in _SPREADSHEET_ERRORS:
            raise self.error(f"`{column}` holds the spreadsheet error {text}.")
        return text


@lru_cache(maxsize=4096)
def _is_plain(cell: str) -> bool:
    """Most cells of a long table are a few words or numbers that need no tidying."""
    return len(cell) < 80 and tidy(cell) == cell and not cell.startswith(("#", "'"))


def tidy(text: str) -> str:
    """Composed Unicode, with plain spaces, none at either end, and no control characters."""
    if text.isascii() and text.isprintable():
        return text.strip()
    text = _LINE_BREAK.sub("\n", _COLOUR_CODE.sub("", well_formed(text)))
    if terminal_safe(text) != text:
        text = "".join(letter for letter in text if terminal_safe(letter) == letter)
    text = text.replace("\ufeff", "").replace("\u200b", "").replace("\xa0", " ")
    return unicodedata.normalize("NFC", text).strip()


def keyword(text: str) -> str:
    """A word from a fixed list, whatever its case, width or final period."""
    return unicodedata.normalize("NFKC", text).casefold().removesuffix(".")


@lru_cache(maxsize=4096)
def parse_integer(text: str) -> int | None:
    """Accepts `12.0`, as data frames write it, but not `1.000`, which may be a thousand."""
    found = _INTEGER.fullmatch(_plain_digits(text))
    return int(found[1]) if found else None


def parse_number(text: str) -> Decimal | None:
    """A point or a comma is the decimal mark, so use this only for values below a thousand."""
    text = _plain_digits(text)
    return Decimal(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def join_parts(parts: Sequence[str]) -> str:
    """The cell that `Row.parts` reads back as these parts."""
    joined = "|".join(parts)
    if any("|" in part for part in parts) or _json_list(joined):
        return json.dumps(list(parts), ensure_ascii=False)
    return joined


def guard(text: str) -> str:
    """The CSV cell that no spreadsheet runs, and that `Row.text` reads back as this text."""
    return "'" + text if _is_guarded(text) else spreadsheet_safe(text)


def unguarded(text: str) -> str:
    return text[1:] if _is_guarded(text) else text


def _is_guarded(text: str) -> bool:
    bare = text.lstrip("'")
    return bare != text and spreadsheet_safe(bare) != bare


def _json_list(text: str) -> list[object]:
    value = parse_json_line(text, 1, as_text=True).value if text.startswith("[") else None
    return value if isinstance(value, list) else []


def _plain_digits(text: str) -> str:
    if text.isascii():
        return text.strip()
    # Only full-width forms are folded: NFKC would also turn `10²` into 102.
    folded = (chr(ord(sign) - 0xFEE0) if "！" <= sign <= "～" else sign for sign in text)
    return "".join(folded).replace("−", "-").strip()
