"""Amounts of money as people write them: `$1,250.50`, `1.250,50 €`, `CHF 1'250.–`, `₹1,25,000`."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from valuescope.core.errors import InputError
from valuescope.readers.notices import notify, quoted

_AMOUNT = re.compile(
    r"\+?(?P<before>[^\d.,+(-]*(?:(?<=\w)\.)?) ?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]{0,40}[0-9])?(?:[eE][+-]?[0-9]{1,2})?)"
    r"(?:[.,][-–—]{0,2})? ?(?P<after>\D*)"
)
_CURRENCY_WORDS = re.compile(
    r"euros?|dollars?|pounds?|kr|s?fr|zł|kč|ft|lei|rs|rp|rm|r|ksh|руб|грн|元|円|원"
)
_SMALLEST, _LARGEST = Decimal("0.000001"), Decimal(10) ** 15


class Amount(NamedTuple):
    value: Decimal
    currency: str


class _Written(NamedTuple):
    currency: str
    readings: dict[str, Decimal]
    """The value under each decimal mark with which the text is a well-formed number."""


def read_amounts(texts: Sequence[tuple[str, str]]) -> list[Amount]:
    """Positive amounts that share one decimal mark, each after the place that an error names."""
    written = [_written(place, text) for place, text in texts]
    marks = {next(iter(each.readings)) for each in written if len(each.readings) == 1}
    amounts = []
    for (place, text), (currency, readings) in zip(texts, written, strict=True):
        values = set(readings.values())
        if len(values) > 1 and not marks:
            marks = {_likely_mark(place, text, currency)}
        if len(values) > 1 and len(marks) > 1:
            raise _ambiguous(place, text, readings)
        value = values.pop() if len(values) == 1 else readings[next(iter(marks))]
        if not _SMALLEST <= value <= _LARGEST:
            raise InputError(
                f"{place} is {quoted(text)}. Give an amount from {_SMALLEST} to 10^15."
            )
        amounts.append(Amount(Decimal(f"{value.normalize():f}"), currency))
    return amounts


def plain_amount(value: Decimal) -> str:
    """Text that reads back as this value: `1.2500`, since `1.250` could be over a thousand."""
    text = f"{value:f}"
    return text + "0" if re.search(r"\.\d{3}$", text) else text


def _written(place: str, text: str) -> _Written:
    # Spaces and full-width forms are folded; superscripts, which NFKC makes digits, are not.
    folded = "".join(
        sign if unicodedata.category(sign) == "No" else unicodedata.normalize("NFKC", sign)
        for sign in text.replace("’", "'")
    )
    if found := _AMOUNT.fullmatch(folded.strip()):
        currencies = [word for side in ("before", "after") if (word := found[side].strip(" ."))]
        readings = {m: value for m in ".," if (value := _number(found["digits"], m)) is not None}
        if readings and all(map(_is_currency, currencies)):
            return _Written(currencies[-1] if currencies else "", readings)
    raise InputError(
        f"{place} is {quoted(text)}, which is not a positive amount. Write it in full, as in "
        "12500, 12,500.00 or 12.500,00 €."
    )


def _number(digits: str, mark: str) -> Decimal | None:
    grouping = "[' ,]" if mark == "." else "[' .]"
    # Groups of two before the last are the Indian way.
    grouped = rf"[1-9]\d{{0,2}}(?:{grouping}\d{{3}})+|[1-9]\d?(?:,\d\d)+{grouping}\d{{3}}"
    if not re.fullmatch(rf"(?:\d*|{grouped})(?:[{mark}]\d+)?(?:[eE][+-]?\d+)?", digits):
        return None
    return Decimal(re.sub(grouping, "", digits).replace(",", "."))


def _is_currency(word: str) -> bool:
    """Only known ones, so that the `k` of `12k` is never dropped as a currency."""
    if unicodedata.category(word[-1]) == "Sc":
        return bool(re.fullmatch(r"(?:(?![KM]$)[A-Z]{1,3})?", word[:-1]))
    if _CURRENCY_WORDS.fullmatch(word.casefold()):
        return True
    import pycountry

    return pycountry.currencies.get(alpha_3=word.upper()) is not None


def _likely_mark(place: str, text: str, currency: str) -> str:
    """For `12,500` or `12.500`, when no other amount shows which mark is the decimal one."""
    readings = _written(place, text).readings
    mark = max(readings, key=readings.__getitem__)
    # Programs write decimals with a bare point, so that form is as likely to be either.
    if mark == "," and not currency:
        raise _ambiguous(place, text, readings)
    notify(f"{place} is {quoted(text)}, read as {readings[mark]}.")
    return mark


def _ambiguous(place: str, text: str, readings: Mapping[str, Decimal]) -> InputError:
    small, large = sorted(readings.values())
    return InputError(
        f"{place} is {quoted(text)}, which could be over a thousand or not. "
        f"Write {large} or {plain_amount(small)}."
    )
