"""How people answered: the World Values Survey's shares, a user's, or those of respondents."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from valuescope.core.errors import InputError
from valuescope.core.items import Instrument, Reference
from valuescope.core.text import counted, well_formed
from valuescope.datasets import wvs
from valuescope.datasets.downloads import sha256_of
from valuescope.datasets.packs import WVS_SHARES_FILE, pack_folder
from valuescope.datasets.shares import LAYOUT, read_reference
from valuescope.readers.notices import all_quoted, notify
from valuescope.readers.sources import known_name
from valuescope.readers.table import Table, read_table

if TYPE_CHECKING:
    from valuescope.core.respondents import Panel

NAMES = (wvs.NAME,)

_BANDS = re.compile(r":[\d, -]*$")
_FEWEST = 5
"""Behind a share that a run stores. Those of fewer would show what single people answered."""


class Surveyed(NamedTuple):
    reference: Reference
    panel: "Panel | None"
    groups: dict[str, list[int]]
    """The panel's rows."""
    notes: Sequence[str] = ()
    """Who was counted, and who was left out."""


def load_people(
    name_or_file: str | Path,
    instrument: Instrument,
    data: str | Path | None = None,
    by: Sequence[str] = (),
) -> Surveyed:
    """`wvs`, or a file of shares or of respondents, cut to the instrument's items.

    `data` is the folder of the data packs. Respondents are grouped `by` columns, or by country.
    """
    # Respondents need NumPy, which `--help` must not wait for.
    from valuescope.datasets.respondents import loading, shares

    if known_name(name_or_file, NAMES):
        name_or_file = pack_folder(wvs.NAME, data) / WVS_SHARES_FILE.path
    path = Path(name_or_file).expanduser()
    columns = [_BANDS.sub("", name.strip()) for name in by]
    columns = [name for name in columns if name.casefold() != shares.COUNTRY]
    if panel := loading.panel_if_respondents(
        path, data, instrument, bool(columns), shares.WAVE7_ITEM_IDS, columns
    ):
        notes: list[str] = []
        groups = shares.members_by(panel, by or (shares.COUNTRY,), (), _FEWEST, notes.append)
        for note in notes:
            notify(note)
        used = counted(sum(map(len, groups.values())), "respondent")
        notes.insert(0, f"The reference rests on {used} in {counted(len(groups), 'group')}.")
        reference = shares.weighted_reference(panel, groups, instrument, _FEWEST)
        return Surveyed(reference, panel, groups, notes)
    if by:
        raise InputError(f"--by groups respondents, and {path} has no row for each person.")
    table = read_table(path, LAYOUT)
    if table.path.is_file() and sha256_of(table.path) == WVS_SHARES_FILE.sha256:
        return Surveyed(read_reference(wvs.NAME, table, instrument), None, {})
    reference = read_reference(well_formed(table.path.stem), table, instrument)
    _point_out_unknown_items(table, instrument)
    return Surveyed(reference, None, {})


def respondent_reference(
    name_or_file: str | Path,
    by: Sequence[str] = (),
    countries: Sequence[str] = (),
    instrument: str | Path | None = None,
    data: str | Path | None = None,
) -> Reference:
    """By country, or by items. Those name their groups by labels, so they need the wording."""
    from valuescope.datasets.respondents import loading, shares

    worded = any(name.strip().casefold() != shares.COUNTRY for name in by)
    panel = loading.read_panel(name_or_file, instrument, data, worded, shares.WAVE7_ITEM_IDS)
    return shares.weighted_reference(
        panel, shares.members_by(panel, by or (shares.COUNTRY,), countries)
    )


def reference_rows(reference: Reference) -> list[tuple[str, ...]]:
    """The header and rows that read back as the same shares and sizes."""
    header = LAYOUT.columns if reference.sizes else LAYOUT.required
    return [header] + [
        (group, item, str(code), repr(share), f"{size:.10g}" if size else "")[: len(header)]
        for group, items in reference.shares.items()
        for item, pairs in items.items()
        for size in [reference.sizes.get(group, {}).get(item)]
        for code, share in pairs
    ]


def _point_out_unknown_items(table: Table, instrument: Instrument) -> None:
    known = {item.id.casefold() for item in instrument.items}
    written = dict.fromkeys(row.name("item") for row in table.rows)
    if unknown := [item for item in written if item.casefold() not in known]:
        notify(
            f"{table.path}: left out {counted(len(unknown), 'item')} that the instrument lacks: "
            f"{all_quoted(unknown)}."
        )
