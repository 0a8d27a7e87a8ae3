"""Chooses respondents by country, by id or as a seeded sample."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest

from valuescope.core.errors import InputError
from valuescope.core.respondents import Panel
from valuescope.readers.countries import group_name
from valuescope.readers.notices import all_quoted, notify, quoted
from valuescope.readers.respondents.identities import REPEAT_MARK

_SHORT_ID_DIGITS = 4


def select(
    panel: Panel,
    countries: Sequence[str] = (),
    ids: Sequence[str] = (),
    per_country: int | None = None,
    limit: int | None = None,
    seed: int = 0,
) -> list[int]:
    """Rows in the panel's order, or in that of `ids`. A larger sample contains a smaller one.

    An id is written in full or by its last four digits, and may follow a country: `RUS:0123`.
    `limit` takes people from each country in turn.
    """
    for name, size in (("people per country", per_country), ("people", limit)):
        if size is not None and size < 1:
            raise InputError(f"The number of {name} must be at least 1, not {size}.")
    wanted = {_country(panel, name) for name in countries}
    rows = [row for row, own in enumerate(panel.countries) if not wanted or own in wanted]
    if ids:
        rows = _with_ids(panel, rows, ids)
    if per_country is None and limit is None:
        return rows

    # Each person draws a lot of their own, so neither the rows' order nor other people move it.
    def lot(text: str) -> bytes:
        return hashlib.sha256(f"{seed}:{text}".encode()).digest()

    strata = defaultdict(list)
    for row in sorted(rows, key=lambda row: lot(panel.ids[row])):
        strata[panel.countries[row]].append(row)
    if per_country and (small := [c for c in sorted(strata) if len(strata[c]) < per_country]):
        notify(f"There are fewer than {per_country:,} respondents in {all_quoted(small)}.")
    turns = zip_longest(*(strata[country][:per_country] for country in sorted(strata, key=lot)))
    chosen = set([row for turn in turns for row in turn if row is not None][:limit])
    return [row for row in rows if row in chosen]


def _country(panel: Panel, name: str) -> str:
    known = {own.casefold(): own for own in sorted(set(panel.countries)) if own}
    for spelling in (name.strip(), group_name(name.strip())):
        if spelling.casefold() in known:
            return known[spelling.casefold()]
    has = f"It has {all_quoted(list(known.values()), 70)}" if known else "It names no countries"
    raise InputError(f"{panel.name} has nobody from {quoted(name)}. {has}.")


def _with_ids(panel: Panel, rows: list[int], ids: Sequence[str]) -> list[int]:
    full, short = defaultdict(list), defaultdict(list)
    for row in rows:
        full[panel.ids[row]].append(row)
        number = panel.ids[row].partition(REPEAT_MARK)[0]
        if number.isdecimal() and len(number) > _SHORT_ID_DIGITS:
            short[number[-_SHORT_ID_DIGITS:]].append(row)

    def find(text: str) -> int:
        place, _, own = ("", "", text) if text in full else text.rpartition(":")
        country = _country(panel, place) if place else None
        found = full.get(own) or short.get(own.zfill(_SHORT_ID_DIGITS) if own else "", [])
        found = [row for row in found if country in (None, panel.countries[row])]
        if not found:
            raise InputError(
                f"{panel.name} has no respondent {quoted(text)} in the chosen countries. "
                f"Its ids look like {quoted(panel.ids[rows[0]])}."
            )
        if len(found) > 1:
            raise InputError(
                f"{quoted(text)} could be {all_quoted([panel.ids[row] for row in found])}. Give "
                f"the whole id, or its country too, as in {panel.countries[found[0]]}:{own}."
            )
        return found[0]

    return list(dict.fromkeys(find(text.strip()) for text in ids))
