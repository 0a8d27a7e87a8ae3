"""Each person's id, country and weight."""

import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from valuescope.core.errors import InputError
from valuescope.core.text import counted
from valuescope.readers.countries import group_name
from valuescope.readers.notices import all_quoted, notify, quoted
from valuescope.readers.respondents.columns import Column
from valuescope.readers.respondents.matching import means_missing
from valuescope.readers.rows import guard, parse_integer, parse_number, tidy

REPEAT_MARK = "#"
"""Stands between a repeated id and the number of its repeat."""

# The survey treats it as a country, which ISO does not.
_NORTHERN_IRELAND = {"909": "NIR", "northern ireland": "NIR"}
# As a spreadsheet shows a number: `840070001.0` or `840,070,001`.
_FORMATTED_NUMBER = re.compile(r"([0-9]+|[0-9]{1,3}(?:[., '][0-9]{3}){2,})(?:[.,]0{1,2})?")
# Stata may store a weight in single precision, whose further digits are noise.
_WEIGHT_DIGITS = 7
_MAYBE_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_BODY_WEIGHTS = (25, 400)
"""In kilograms or pounds. Survey weights lie around 1, or count thousands of people."""
_UNWEIGHTED = "no weighting"


def read_ids(column: Column | None, people: int, path: Path) -> tuple[str, ...]:
    """Rows that share an id are different people, so the later ones are numbered."""
    cells = column.cells() if column else [""] * people
    written = [_id(_name(cell)) for cell in cells]
    written = [text or f"row-{number}" for number, text in enumerate(written, 1)]
    taken, seen, ids = set(written), Counter[str](), []
    for text in written:
        seen[text] += 1
        while seen[text] > 1 and f"{text}{REPEAT_MARK}{seen[text]}" in taken:
            seen[text] += 1
        ids.append(text if seen[text] == 1 else f"{text}{REPEAT_MARK}{seen[text]}")
    if renamed := [new for new, old in zip(ids, written, strict=True) if new != old]:
        notify(
            f"{path}: an earlier id is repeated on {counted(len(renamed), 'row')}. Each is kept as "
            f"a person of its own: {all_quoted(renamed, 3)}."
        )
    return tuple(ids)


def read_countries(
    column: Column | None, people: int, labels: Mapping[int, str], iso_numbers: bool, path: Path
) -> tuple[str, ...]:
    if column is None:
        return ("",) * people
    written = {_name(value) for value in column.values} - {""}
    if "NA" in written and all(len(text) == 2 and text.isalpha() for text in written):
        raise InputError(
            f"{path}: the country 'NA' may be Namibia or a missing value. Write NAM, or leave the "
            "cell empty."
        )
    names = [_country(_name(value), labels, iso_numbers) for value in column.values]
    # Names that differ only in case are one name.
    spelling = {name.casefold(): name for name in sorted(names, reverse=True)}
    return tuple(Column([spelling[name.casefold()] for name in names], column.positions).cells())


def read_weights(column: Column | None, people: int, path: Path) -> NDArray[np.float64]:
    if column is None:
        return np.ones(people)
    weights, absent = [], 0
    for value, count in zip(column.values, column.counts(), strict=True):
        text = tidy(value)
        number = parse_number("1" if text.casefold() == _UNWEIGHTED else text)
        if means_missing(text):
            number, absent = None, absent + count
        elif number is None or not 0 <= float(number) < np.inf:
            raise InputError(
                f"{path}: the weight is {quoted(text)} on {counted(count, 'row')}. "
                "Write a number of 0 or more."
            )
        weights.append(float(f"{float(number or 0):.{_WEIGHT_DIGITS}g}"))
    _check_thousands([tidy(value) for value in column.values], path)
    if absent == people:
        notify(f"{path}: the column of weights is empty, so everyone counts the same.")
        return np.ones(people)
    if absent:
        notify(f"{path}: no weight on {counted(absent, 'row')}, which weighted shares leave out.")
    return np.array(weights)[column.positions]


def look_like_body_weights(weights: NDArray[np.float64]) -> bool:
    given = weights[weights > 0]
    low, high = _BODY_WEIGHTS
    return bool(len(given) and low <= given.min() and np.median(given) <= high)


def _check_thousands(texts: list[str], path: Path) -> None:
    """Beside `987`, `1,234` is hardly a little over one."""
    unclear = [text for text in texts if _MAYBE_THOUSANDS.fullmatch(text)]
    others = {text for text in texts if parse_number(text) is not None} - set(unclear)
    marks = {text[-4] for text in unclear}
    large = any((parse_number(text) or 0) >= _BODY_WEIGHTS[0] for text in others)
    if unclear and large and not all(any(mark in text for text in others) for mark in marks):
        raise InputError(
            f"{path}: the weight {quoted(unclear[0])} may have decimals or thousands. Write the "
            "weights without a mark for thousands, or with four decimals."
        )


def _name(cell: str) -> str:
    text = " ".join(tidy(cell).split())
    return text[1:] if text.startswith("'") and guard(text[1:]) == text else text


def _id(text: str) -> str:
    found = _FORMATTED_NUMBER.fullmatch(text)
    return re.sub("[^0-9]", "", found[1]) if found else text


def _country(text: str, labels: Mapping[int, str], iso_numbers: bool) -> str:
    import pycountry

    if (number := parse_integer(text)) is not None:
        entry = pycountry.countries.get(numeric=f"{number:03}") if iso_numbers else None
        text = entry.alpha_3 if entry else _name(labels.get(number, str(number)))
    if means_missing(text):
        return ""
    return (iso_numbers and _NORTHERN_IRELAND.get(text.casefold())) or group_name(text)
