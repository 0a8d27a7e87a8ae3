"""Each person's id, country and weight, and their columns. A doubt is put to the user."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from valuescope.core.errors import InputError
from valuescope.core.text import counted
from valuescope.readers.countries import group_name
from valuescope.readers.layouts import column_name, has_word
from valuescope.readers.notices import all_quoted, notify, quoted
from valuescope.readers.respondents.columns import Column, Source, split_header
from valuescope.readers.respondents.matching import means_missing
from valuescope.readers.rows import parse_integer, parse_number, tidy, unguarded

SURVEY_WEIGHT = "survey_weight"
"""The header that settles which column is the weight."""

# The first that a file has is used. The World Values Survey's names may be followed by a title.
_WAVE7_IDS = ("D_INTERVIEW",)
_WAVE7_COUNTRIES = ("B_COUNTRY_ALPHA", "B_COUNTRY")
_WAVE7_WEIGHTS = ("W_WEIGHT",)
_IDS = (
    *("id", "respondent_id", "respondent", "idno", "id_", "responseid", "response_id"),
    *("respno", "caseid", "case_id", "participant_id", "participant"),
)
_COUNTRIES = ("country", "cntry", "country_code", "country_name", "isocntry", "c_alphan", "iso3")
_LIKE_A_COUNTRY = (
    "countr(y|ies)|cntry|ctry|nation|nationality|citizenship|^(land|pa[ií]s|pays|iso2?)$"
)
# Unlike `How proud are you of your country?`
_ASKS_FOR_A_COUNTRY = "(what|which)_country|is_your_(country|nationality)"
# What the European and the General Social Survey advise within one country.
_PUBLISHED_WEIGHTS = ("pspwght", "anweight", "dweight", "wtssps", "wtssnrps", "wtssall", "wtss")
PLAIN_WEIGHTS = ("weight", "weights", "wt", "wgt", "sample_weight", "sampling_weight")
_LIKE_A_WEIGHT = (
    r"(?!(over|under|light|heavy)w)[a-z]*(weights?|wght|wgt)|(final|pers|per|samp)?wts?|weighting"
    r"|gewicht(ung)?|poids|pond|peso|ponderador|waga|вес"
)
_OF_A_BODY = "kg|kilo(gram)?s?|lbs?|pounds|body|birth|loss|gain"
_BESIDE_A_BODY = "height|bmi|größe|grösse|taille|altura"
_LONGEST_NAME = 4
"""In words. A longer header is a question."""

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


def wave7_columns(source: Source) -> dict[str, int]:
    return source.locate((*_WAVE7_IDS, *_WAVE7_COUNTRIES, *_WAVE7_WEIGHTS))


def is_ess(source: Source) -> bool:
    return len(source.locate(("idno", "cntry", "essround"), titled=False)) >= 2


def locate(source: Source, items: Collection[int]) -> dict[str, int]:
    """The columns of `id`, `country` and `weight`, as far as the file has them."""
    free = {n: header for n, header in enumerate(source.headers) if n not in items}
    found = {
        "id": _first(source, _WAVE7_IDS, _IDS),
        "country": _country_column(source, free),
        "weight": _weight_column(source, free),
    }
    return {role: position for role, position in found.items() if position is not None}


def is_beside_a_body(headers: Iterable[str]) -> bool:
    return any(has_word(header, _BESIDE_A_BODY) for header in headers)


def which_weight(source: Source, headers: list[str]) -> InputError:
    return InputError(
        f"{source.path}: which column, if any, is the survey weight? Found: {all_quoted(headers)}. "
        f"Rename it to `{SURVEY_WEIGHT}`. If there is none, put `note ` before these names."
    )


def _first(source: Source, titled: Iterable[str], plain: Iterable[str]) -> int | None:
    found = source.locate(titled) or source.locate(plain, titled=False)
    return next(iter(found.values()), None)


def _like(words: str, headers: dict[int, str]) -> dict[int, str]:
    return {
        position: header
        for position, header in headers.items()
        if has_word(header, words) and not column_name(header).startswith("note_")
    }


def _country_column(source: Source, free: dict[int, str]) -> int | None:
    if (known := _first(source, _WAVE7_COUNTRIES, _COUNTRIES)) is not None:
        return known
    group = _first(source, (), ("group",))
    like = {
        position: header
        for position, header in _like(_LIKE_A_COUNTRY, free).items()
        if _is_name(header) or has_word(header, _ASKS_FOR_A_COUNTRY)
    }
    if not like:
        return group
    names, found = [column_name(h) for h in like.values()], all_quoted([*like.values()])
    if group is None and names in (["nationality"], ["nation"], ["country_of_residence"]):
        notify(f"{source.path}: the country is read from {found}.")
        return next(iter(like))
    raise InputError(
        f"{source.path}: which column, if any, is the country? Found: {found}. "
        "Rename it to `country`. If there is none, put `note ` before these names."
    )


def _weight_column(source: Source, free: dict[int, str]) -> int | None:
    if (chosen := _first(source, (), (SURVEY_WEIGHT,))) is not None:
        return chosen
    like = {
        position: header
        for position, header in _like(_LIKE_A_WEIGHT, free).items()
        if _is_name(header) and not has_word(f"{header} {source.title(position)}", _OF_A_BODY)
    }
    plain = [n for n, header in like.items() if column_name(header) in PLAIN_WEIGHTS]
    measured = is_beside_a_body(source.headers)
    published = _first(source, _WAVE7_WEIGHTS, _PUBLISHED_WEIGHTS)
    if published is not None and (measured or not plain):
        if (name := split_header(source.headers[published])[0]).upper() not in _WAVE7_WEIGHTS:
            notify(f"{source.path}: the weight is read from {quoted(name)}.")
        return published
    if len(like) == len(plain) == 1 and published is None and not measured:
        return plain[0]
    if like:
        asked = like | ({} if published is None else {published: source.headers[published]})
        raise which_weight(source, [*asked.values()])
    return None


def _is_name(header: str) -> bool:
    return len(header.split()) <= _LONGEST_NAME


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
    return unguarded(" ".join(tidy(cell).split()))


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
