"""From an open respondents file to a panel."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from valuescope.core.errors import InputError
from valuescope.core.items import Instrument
from valuescope.core.respondents import DEMOGRAPHICS, Panel
from valuescope.core.text import counted, well_formed
from valuescope.datasets.respondents import WAVE7, wave7
from valuescope.readers.layouts import column_name, point_out_unused
from valuescope.readers.non_answers import is_non_answer
from valuescope.readers.notices import all_quoted, notify, quoted
from valuescope.readers.respondents import identities
from valuescope.readers.respondents.answers import Coder
from valuescope.readers.respondents.columns import Column, Source
from valuescope.readers.rows import TOTALS, parse_integer, tidy

# Larger whole numbers are not exact in single precision.
_LARGEST_CODE = 2**24
_AVERAGES = ("mean", "average", "median", "std", "sd", "count")
_MOST_NAMED = 40
_MISSING = ("", "-", ".", "na", "n/a", "nan", "null", "#n/a")


def read_wave7(
    source: Source,
    data: str | Path | None,
    worded: bool = True,
    item_ids: Sequence[str] = wave7.ITEM_IDS,
    others: Sequence[str] = (),
) -> Panel:
    """Only the named columns are read, and so no derived one and no location."""
    wave7.check_not_inverted(source)
    located = _found(source, source.locate(item_ids), item_ids)
    further = _further(source, others, located)
    columns, own = _read(source, located, further)
    questions, origin = wave7.questions(source, located, columns, data, worded)
    note = (
        "Read as World Values Survey Wave 7 (Haerpfer et al.), without Q223. The wording is from "
        f"{origin}, and is not always what people were asked."
    )
    instrument = Instrument(WAVE7, tuple(item for item, _ in questions), note)
    spellings = {item.id: others for item, others in questions}
    return _panel(source, instrument, located, own, columns, spellings, further)


def read_survey(source: Source, instrument: Instrument, others: Sequence[str] = ()) -> Panel:
    """Any survey with a column for each item."""
    texts = {item.id: item.text for item in instrument.items}
    located = _found(source, source.locate_questions(texts), list(texts))
    if absent := [item.id for item in instrument.items if item.id not in located]:
        notify(f"{source.path} has no column for {all_quoted(absent)}; left out.")
    items = tuple(
        replace(item, dimension=DEMOGRAPHICS) if _is_demographic(item.dimension) else item
        for item in instrument.items
        if item.id in located
    )
    further = _further(source, others, located)
    columns, own = _read(source, located, further)
    return _panel(source, replace(instrument, items=items), located, own, columns, None, further)


def _further(source: Source, names: Sequence[str], items: Mapping[str, int]) -> dict[str, int]:
    """The columns of those names that are no item."""
    wanted = [name for name in names if name.casefold() not in map(str.casefold, items)]
    found = source.locate(wanted)
    if lacking := [name for name in wanted if name not in found]:
        headers = all_quoted([header for header in source.headers if header], _MOST_NAMED)
        raise InputError(f"{source.path} has no column {quoted(lacking[0])}. It has {headers}.")
    return found


def _as_text(column: Column, labels: Mapping[int, str]) -> tuple[str, ...]:
    """One answer has one spelling, whatever its case or its decimal zeros."""
    spellings: dict[str, str] = {}

    def text(cell: str) -> str:
        code = parse_integer(cell := " ".join(tidy(cell).split()))
        name = cell if code is None else labels.get(code, str(code))
        is_missing = name.casefold() in _MISSING or is_non_answer(name) or (code or 0) < 0
        return "" if is_missing else spellings.setdefault(name.casefold(), name)

    texts = list(map(text, column.values))
    return tuple(texts[position] for position in column.positions.tolist())


def _is_demographic(dimension: str) -> bool:
    return dimension.casefold() in (DEMOGRAPHICS, "demographic")


def _found(source: Source, located: dict[str, int], item_ids: Sequence[str]) -> dict[str, int]:
    if located:
        return located
    raise InputError(
        f"{source.path} has no column for any item, such as {all_quoted(list(item_ids[:3]))}. "
        f"Found: {all_quoted([header for header in source.headers if header]) or 'none'}."
    )


def _read(
    source: Source, located: Mapping[str, int], further: Mapping[str, int]
) -> tuple[dict[int, Column], dict[str, int]]:
    """The columns without any row of totals, and which are the id, country and weight."""
    own = identities.locate(source, set(located.values()))
    used = {*located.values(), *own.values(), *further.values()}
    columns = source.read(sorted({0, *used}))
    unused = [h for n, h in enumerate(source.headers) if n not in used and h.strip()]
    point_out_unused(source.path, unused, _MOST_NAMED)

    totals = columns[0].is_any_of(TOTALS)
    # Higher up in a column of answers, `Total` is one of them.
    totals[:-1] &= 0 not in located.values()
    if "country" in own:
        totals |= columns[own["country"]].is_any_of(TOTALS)
    if "id" in own:
        totals |= columns[own["id"]].is_any_of((*TOTALS, *_AVERAGES))
    if totals.all():
        raise InputError(f"{source.path} has totals, but no row for a person.")
    if totals.any():
        notify(f"{source.path}: left out {counted(int(totals.sum()), 'row')} of totals.")
        columns = {position: column.take(~totals) for position, column in columns.items()}
    return columns, own


def _panel(
    source: Source,
    instrument: Instrument,
    located: Mapping[str, int],
    own: Mapping[str, int],
    columns: Mapping[int, Column],
    spellings: Mapping[str, Sequence[tuple[int, str]]] | None,
    further: Mapping[str, int],
) -> Panel:
    """Only Wave 7 has `spellings`."""
    path = source.path
    codes, coder = _codes(source, instrument, located, columns, spellings)
    if np.isnan(codes).all():
        coder.report()
        raise InputError(f"{path} has no answer that fits an option.")
    if (stray := _without_an_id(columns, own) & np.isnan(codes).all(axis=1)).any():
        # Such as a row of units, or a footnote. What it holds are no lost answers.
        notify(f"{path}: left out {counted(int(stray.sum()), 'row')} without an id or an answer.")
        columns = {position: column.take(~stray) for position, column in columns.items()}
        codes, coder = _codes(source, instrument, located, columns, spellings)
    coder.report()

    people = len(codes)
    note = f"{counted(people, 'respondent')} from {well_formed(path.name)}. {instrument.note}"
    if left_out := coder.left_out():
        note = f"{note.strip()} Left out: {counted(left_out, 'answer')} that fit no option."
    country, weight = own.get("country", -1), own.get("weight", -1)
    weights = identities.read_weights(columns.get(weight), people, path)
    if (
        identities.look_like_body_weights(weights)
        and column_name(source.headers[weight]) in identities.PLAIN_WEIGHTS
    ):
        raise identities.which_weight(source, [source.headers[weight]])
    iso_numbers = country in identities.wave7_columns(source).values()
    return Panel(
        name=well_formed(path.stem),
        note=note.strip(),
        synthetic=False,
        instrument=instrument,
        ids=identities.read_ids(columns.get(own.get("id", -1)), people, path),
        countries=identities.read_countries(
            columns.get(country), people, source.labels.get(country, {}), iso_numbers, path
        ),
        weights=weights,
        codes=codes,
        losses=coder.losses,
        columns={
            name: _as_text(columns[n], source.labels.get(n, {})) for name, n in further.items()
        },
    )


def _without_an_id(columns: Mapping[int, Column], own: Mapping[str, int]) -> NDArray[np.bool_]:
    if "id" not in own:
        return np.zeros(len(columns[0].positions), bool)
    found = columns[own["id"]].is_empty()
    if len(own) > 1:
        # A person would have a country or a weight, so this is a footnote in the first column.
        found |= np.all([c.is_empty() for n, c in columns.items() if n != own["id"]], axis=0)
    return found


def _codes(
    source: Source,
    instrument: Instrument,
    located: Mapping[str, int],
    columns: Mapping[int, Column],
    spellings: Mapping[str, Sequence[tuple[int, str]]] | None,
) -> tuple[NDArray[np.float32], Coder]:
    coder = Coder(source.path, is_wave7=spellings is not None, is_ess=identities.is_ess(source))
    codes = np.empty((len(columns[0].positions), len(instrument.items)), np.float32, order="F")
    for index, item in enumerate(instrument.items):
        if any(abs(option.code) > _LARGEST_CODE for option in item.options):
            raise InputError(
                f"{source.path}: {quoted(item.id)} has a code above {_LARGEST_CODE:,}."
            )
        position = located[item.id]
        own_labels = source.labels.get(position, {})
        others = (spellings or {}).get(item.id, ())
        codes[:, index] = coder.codes(item, columns[position], own_labels, others)
    return codes, coder
