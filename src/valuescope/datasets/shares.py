"""A table of how many people in each group gave each answer."""

import re
from dataclasses import dataclass
from decimal import Decimal

from valuescope.core.errors import InputError
from valuescope.core.items import Instrument, Item, Reference
from valuescope.readers.countries import group_name
from valuescope.readers.layouts import Layout
from valuescope.readers.notices import all_quoted, quoted
from valuescope.readers.rows import Row, parse_number
from valuescope.readers.table import Table

LAYOUT = Layout(
    "a reference",
    required=("group", "item", "code", "share"),
    optional=("n",),
    aliases={"country": "group", "culture": "group", "sample_size": "n"},
    lookalikes={"n": "n|base|respondents|sample"},
    unsupported={"weights?": "Shares are taken as they are, so weight them beforehand."},
    nests=True,
)

Shares = dict[str, dict[str, tuple[tuple[int, float], ...]]]

# The World Values Survey codes "don't know", "no answer" and the like from -5 to -1.
_NON_ANSWERS = range(-5, 0)
_ROUNDING_PER_SHARE = Decimal("0.005")
_FLOAT_NOISE = Decimal("1e-9")

# No sample's size is given to three decimals.
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,'’\s]\d{3})+")


@dataclass(frozen=True, slots=True)
class _Share:
    row: Row
    number: Decimal
    has_percent_sign: bool


def read_reference(name: str, table: Table, instrument: Instrument | None) -> Reference:
    """Shares as fractions, by group and item. With an instrument, only for its items and codes."""
    written = _group_rows(table)
    bare = [s for codes in written.values() for s in codes.values() if not s.has_percent_sign]
    percentage = next((share for share in bare if share.number > 1 + _FLOAT_NOISE), None)
    items = {item.id.casefold(): item for item in instrument.items} if instrument else {}

    shares: Shares = {}
    sizes: dict[str, dict[str, float]] = {}
    for (group, item_id), codes in written.items():
        fractions = _fractions(codes, percentage, f"{quoted(group)} on {quoted(item_id)}")
        if instrument:
            if not (item := items.get(item_id.casefold())):
                continue
            item_id = item.id
            fractions = {code: fractions[code] for code in _answer_codes(codes, item)}
        if any(fractions.values()):
            shares.setdefault(group, {})[item_id] = tuple(fractions.items())
            if size := _size([share.row for share in codes.values()]):
                sizes.setdefault(group, {})[item_id] = size
    if instrument and not any(item_id.casefold() in items for _, item_id in written):
        raise InputError(
            f"{table.path} has no item in common with the instrument {instrument.name}. It has "
            f"{all_quoted(list(dict.fromkeys(item_id for _, item_id in written)), 3)}; "
            f"the instrument has {all_quoted([item.id for item in instrument.items], 3)}."
        )
    if not shares:
        raise InputError(f"{table.path} has no share above 0 for any answer.")
    return Reference(name, shares, sizes)


def _size(rows: list[Row]) -> float | None:
    """Of the people who answered one item. Any of its rows may give it."""
    found = None
    for row in (row for row in rows if "n" in row.columns and row.text("n")):
        text = row.text("n")
        number = parse_number(re.sub(r"\D", "", text) if _THOUSANDS.fullmatch(text) else text)
        if number is None or number < 1:
            raise row.error(
                f"`n` is {quoted(row.text('n'))}; write a number of people, as in 1200."
            )
        if found not in (None, number):
            raise row.error(
                f"`n` is {number} here and {found} for another answer to the same item. It is the "
                "number of people who answered the item, not of those who gave this answer."
            )
        found = number
    return None if found is None else float(found)


def _group_rows(table: Table) -> dict[tuple[str, str], dict[int, _Share]]:
    written: dict[tuple[str, str], dict[int, _Share]] = {}
    # Names that differ only in case are one name, spelled as it first appears.
    groups: dict[str, str] = {}
    item_ids: dict[str, str] = {}
    for row in table.rows:
        group, item_id = group_name(row.required_name("group")), row.required_name("item")
        group = groups.setdefault(group.casefold(), group)
        item_id = item_ids.setdefault(item_id.casefold(), item_id)
        codes = written.setdefault((group, item_id), {})
        code = row.integer("code")
        if code in codes:
            raise row.error(
                f"{quoted(group)} already has a share for code {code} of {quoted(item_id)}, "
                f"at {codes[code].row.place}. Remove one."
            )
        codes[code] = _share(row)
    return written


def _share(row: Row) -> _Share:
    text = row.required("share")
    digits = text.rstrip("%％")
    number = parse_number(digits)
    if number is None:
        raise row.error(f"`share` is {quoted(text)}; write a number such as 0.25 or 25%.")
    if not 0 <= number <= 100:
        fault = "negative" if number < 0 else "above 100%"
        raise row.error(f"`share` is {quoted(text)}, which is {fault}. Give a share, not a count.")
    return _Share(row, abs(number), digits != text)


def _fractions(codes: dict[int, _Share], percentage: _Share | None, whose: str) -> dict[int, float]:
    """`percentage` is a share above 1 without a sign, which makes all such shares percentages."""
    fractions = {
        code: share.number / 100 if share.has_percent_sign or percentage else share.number
        for code, share in codes.items()
    }
    total = sum(fractions.values(), Decimal(0))
    most = 1 + _ROUNDING_PER_SHARE * len(codes)
    row = next(iter(codes.values())).row
    if total > most:
        raise row.error(f"the shares of {whose} sum to {total:.1%}, which is more than everyone.")
    # Percentages this small in total are far more likely to be fractions.
    if percentage and 0 < total * 100 <= 2 * most:
        raise row.error(
            f"the shares of {whose} look like fractions, but {percentage.number} at "
            f"{percentage.row.place} can only be a percentage. Use one or the other throughout."
        )
    divisor = total if total > 1 + _FLOAT_NOISE else 1
    return {code: float(fraction / divisor) for code, fraction in fractions.items()}


def _answer_codes(codes: dict[int, _Share], item: Item) -> list[int]:
    known = [option.code for option in item.options]
    for code, share in codes.items():
        if code not in _NON_ANSWERS and all(code != option.code for option in item.offered):
            raise share.row.error(
                f"item {quoted(item.id)} has no code {code}; its codes are "
                f"{', '.join(map(str, known))}. Leave out the rows of non-answers."
            )
    return [code for code in codes if code in known]
