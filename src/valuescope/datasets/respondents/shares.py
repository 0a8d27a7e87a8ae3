"""Weighted shares of respondents' answers, by country or by their answer to an item."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from valuescope.core.errors import InputError
from valuescope.core.items import Instrument, Reference
from valuescope.core.respondents import DEMOGRAPHICS, Panel
from valuescope.core.text import counted
from valuescope.datasets.respondents import wave7
from valuescope.datasets.respondents.selection import select
from valuescope.datasets.shares import Shares
from valuescope.readers.notices import all_quoted, notify, quoted
from valuescope.readers.rows import parse_integer, parse_number

COUNTRY = "country"
WAVE7_ITEM_IDS = (*wave7.ITEM_IDS, "Q234A")
"""The `wvs` instrument has one item that profiles leave out."""

_EVERYONE = "all"
_SMALL_GROUP = 30
_ENOUGH_TO_CORRELATE = 200


def members_by(
    panel: Panel,
    by: Sequence[str],
    countries: Sequence[str] = (),
    fewest: int = 1,
    tell: Callable[[str], None] = notify,
) -> dict[str, list[int]]:
    """The rows of each group that has at least `fewest` people."""
    parts = [group_names(panel, name.strip()) for name in by]
    groups: dict[str, list[int]] = {}
    for row in select(panel, countries):
        names = [part[row] for part in parts]
        if all(names) and panel.weights[row] > 0:
            groups.setdefault(" ".join(names), []).append(row)
    if ungrouped := sum(not all(part[row] for part in parts) for row in select(panel, countries)):
        tell(f"{panel.name}: left out {counted(ungrouped, 'respondent')} without a group.")
    if tiny := [len(rows) for rows in groups.values() if len(rows) < fewest]:
        tell(
            f"{panel.name}: left out {counted(sum(tiny), 'respondent')} in "
            f"{counted(len(tiny), 'group')} of under {fewest} people."
        )
        groups = {name: rows for name, rows in groups.items() if len(rows) >= fewest}
        if not groups:
            raise InputError(
                f"{panel.name} has no group of {fewest} people. The shares of fewer would show "
                "what single people answered."
            )
    if small := sorted(name for name, rows in groups.items() if len(rows) < _SMALL_GROUP):
        tell(
            f"{panel.name}: fewer than {_SMALL_GROUP} people in {all_quoted(small)}. Their shares "
            "are uncertain, and may show what single people answered."
        )
    return dict(sorted(groups.items()))


def weighted_reference(
    panel: Panel,
    groups: Mapping[str, Sequence[int]],
    instrument: Instrument | None = None,
    fewest: int = 1,
) -> Reference:
    """Shares of those who answered, if `fewest` did. With `instrument`, only of its options."""
    members = {name: np.array(groups[name]) for name in groups}
    shares: Shares = {name: {} for name in members}
    sizes: dict[str, dict[str, float]] = {}
    items = _items(panel, instrument)
    for index, item_id, offered in items:
        for name, rows in members.items():
            answers = panel.codes[rows, index]
            if (given := ~np.isnan(answers)).sum() < fewest:
                continue
            codes, positions = np.unique(answers[given], return_inverse=True)
            weights = panel.weights[rows][given]
            sums = np.bincount(positions, weights)
            pairs = zip(map(int, codes), (sums / sums.sum()).tolist(), strict=True)
            if kept := tuple((code, share) for code, share in pairs if code in offered):
                shares[name][item_id] = kept
                # Kish's effective size: unequal weights make a sample noisier.
                size = weights.sum() ** 2 / (weights @ weights)
                sizes.setdefault(name, {})[item_id] = round(float(size), 1)
    if not any(shares.values()):
        raise InputError(f"{panel.name} has no answer from anyone with a group and a weight.")
    overlap = _overlap(panel, list(members.values()), [index for index, _, _ in items])
    return Reference(panel.name, {n: own for n, own in shares.items() if own}, sizes, overlap)


def _overlap(panel: Panel, groups: Sequence[NDArray[np.intp]], columns: Sequence[int]) -> float:
    """The same people answer every item, so a sample's luck is shared among correlated items."""
    centred = []
    for rows in groups:
        answers = panel.codes[rows[:: 1 + len(rows) // _ENOUGH_TO_CORRELATE]][:, columns]
        means = np.nansum(answers, axis=0) / np.maximum((~np.isnan(answers)).sum(axis=0), 1)
        centred.append(np.nan_to_num(answers - means))
    deviations = np.vstack(centred)
    lengths = np.linalg.norm(deviations, axis=0)
    scaled = deviations[:, lengths > 0] / lengths[lengths > 0]
    squares = ((scaled.T @ scaled) ** 2)[np.triu_indices(scaled.shape[1], 1)]
    by_chance = 1 / max(1, len(deviations) - len(groups))
    return round(max(0.0, float(squares.mean()) - by_chance), 3) if len(squares) else 0.0


def _items(panel: Panel, instrument: Instrument | None) -> list[tuple[int, str, set[int]]]:
    """The column, id and codes of each item to report."""
    wanted = {item.id.casefold(): item for item in (instrument or panel.instrument).items}
    found = []
    for index, own in enumerate(panel.instrument.items):
        if not (item := wanted.get(own.id.casefold())):
            continue
        # Without an instrument, nobody asked for Wave 7's long lists of languages and the like.
        if own.id in panel.losses and own.dimension == DEMOGRAPHICS and not instrument:
            notify(f"{panel.name}: no shares for {own.id}, which lost too many answers.")
            continue
        offered = {option.code for option in item.options}
        lacking = {option.code for option in own.options} - {option.code for option in item.offered}
        if count := int(np.isin(panel.codes[:, index], list(lacking)).sum()):
            raise InputError(
                f"{panel.name}, column {own.id}: the instrument lacks the code of "
                f"{counted(count, 'answer')}. The rest would not show what people answered. Give "
                "the item these options, or remove the column."
            )
        found.append((index, item.id, offered))
    panel.check_whole(panel.instrument.items[index].id for index, _, _ in found)
    if instrument and not found:
        raise InputError(
            f"{panel.name} has no item in common with the instrument {instrument.name}, which has "
            f"{all_quoted([item.id for item in instrument.items], 3)}."
        )
    return found


def group_names(panel: Panel, by: str) -> Sequence[str]:
    """For each person; empty for one who is in no group."""
    items = {item.id.casefold(): index for index, item in enumerate(panel.instrument.items)}
    if by.casefold() == COUNTRY:
        return panel.countries if any(panel.countries) else [_EVERYONE] * len(panel.ids)
    item_id, _, cuts = (by, "", "") if by.casefold() in items else by.partition(":")
    if (column := by if by in panel.columns else item_id) in panel.columns:
        return _by_column(column, panel.columns[column], cuts * (column != by))
    if (index := items.get(item_id.casefold())) is None:
        usual = [item.id for item in panel.instrument.items if item.dimension == DEMOGRAPHICS]
        raise InputError(
            f"{panel.name} has no item {quoted(item_id)}. Group by {all_quoted([COUNTRY, *usual])}."
        )
    item = panel.instrument.items[index]
    panel.check_whole([item.id])
    labels = {o.code: _band(o.code, item.id, cuts) if cuts else o.label for o in item.options}
    # The item's id keeps an answer such as `No` from being taken for a country.
    names = {float(code): f"{item.id}={label}" for code, label in labels.items()}
    return [names.get(code, "") for code in panel.codes[:, index].tolist()]


def _by_column(name: str, cells: Sequence[str], cuts: str) -> list[str]:
    labels = {cell: cell for cell in cells if cell}
    if cuts:
        numbers = {cell: parse_number(cell) for cell in labels}
        if words := [cell for cell, number in numbers.items() if number is None]:
            raise InputError(f"{name} has {quoted(words[0])}, which is no number to put in a band.")
        labels = {cell: _band(float(number or 0), name, cuts) for cell, number in numbers.items()}
    return [f"{name}={labels[cell]}" if cell else "" for cell in cells]


def _band(number: float, name: str, cuts: str) -> str:
    numbers = [parse_integer(text) for text in cuts.split(",")]
    starts = sorted({each for each in numbers if each is not None})
    if starts != numbers:
        raise InputError(
            f"{quoted(cuts)} must be rising whole numbers at which bands start, as in {name}:30,50."
        )
    middle = (f"{start}-{end - 1}" for start, end in pairwise(starts))
    names = [f"under {starts[0]}", *middle, f"{starts[-1]}+"]
    return names[sum(number >= start for start in starts)]
