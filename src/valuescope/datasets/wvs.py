"""World Values Survey items and shares, as the value-diversity release publishes them."""

import re
from pathlib import Path

from valuescope.core.items import Instrument, Item, Option, Reference, Scale
from valuescope.datasets import shares
from valuescope.datasets.packs import WVS_ITEMS_FILE, WVS_SHARES_FILE
from valuescope.readers.layouts import Layout
from valuescope.readers.notices import quoted
from valuescope.readers.options import read_labels
from valuescope.readers.rows import Row
from valuescope.readers.table import Table, read_table

NAME = "wvs"
LAYOUT = Layout("the published wvs.json", required=("q_id", "question", "option"))


def _ids(first: int, last: int) -> frozenset[str]:
    return frozenset(f"Q{number}" for number in range(first, last + 1))


AMBIGUOUS_IN_RECORDINGS = _ids(241, 249)
"""Shown there as "1. 0, 2. 1, ...", so a recorded number may be a position or a code."""

_CODED_FROM_ZERO = {"Q119"} | _ids(122, 129)
# Three tests of knowledge, and a party vote whose options are placeholders.
_UNSCORED = _ids(91, 93) | {"Q223"}
_UNORDERED = {"Q111", "Q173"} | _ids(152, 157)
# Ordered but for one option, such as "not allowed to vote".
_WITH_OPTION_OFF_THE_SCALE = {"Q119", "Q221", "Q222", "Q254"}
NOMINAL = _UNSCORED | _UNORDERED | _WITH_OPTION_OFF_THE_SCALE

SECTIONS_BY_LAST_ITEM = {
    45: "Social values, attitudes and stereotypes",
    56: "Happiness and well-being",
    105: "Social capital, trust and membership",
    111: "Economic values",
    120: "Corruption",
    130: "Migration",
    151: "Security",
    157: "Postmaterialist index",
    163: "Science and technology",
    175: "Religious values",
    198: "Ethical values and norms",
    234: "Political interest and participation",
    259: "Political culture and regimes",
    290: "Demographics",
}
_INSTRUCTION_START = " Choose only one of"
_NOTE = (
    "World Values Survey Wave 7 (Haerpfer et al.), in the wording published by Xu et al. "
    "(arXiv 2606.05985), which is not always the wording that people were given. "
    "Q91–Q93 and Q223 measure no value and are not scored."
)


def read_wvs(folder: Path) -> tuple[Instrument, Reference]:
    """`folder` is the root of the release, which holds `data/`."""
    instrument = read_wvs_instrument(folder)
    table = read_table(folder / WVS_SHARES_FILE.path, shares.LAYOUT, published=True)
    return instrument, shares.read_reference(NAME, table, instrument)


def read_wvs_instrument(folder: Path) -> Instrument:
    return wvs_instrument(read_table(folder / WVS_ITEMS_FILE.path, LAYOUT, published=True))


def wvs_instrument(table: Table) -> Instrument:
    table.check_unique("q_id")
    return Instrument(NAME, tuple(_item(row) for row in table.rows), _NOTE)


def _item(row: Row) -> Item:
    item_id = row.required_name("q_id")
    dimension = section(item_id)
    if not dimension:
        raise row.error(f"{quoted(item_id)} is not the id of a World Values Survey item.")
    labels = read_labels(row, "option")
    numeric = all(re.fullmatch("[0-9]{1,2}", label) for label in labels)
    first = 0 if item_id in _CODED_FROM_ZERO else 1
    scale: Scale = "numeric" if numeric else "nominal" if item_id in NOMINAL else "ordinal"
    return Item(
        id=item_id,
        text=row.required("question").partition(_INSTRUCTION_START)[0],
        options=tuple(
            Option(int(label) if numeric else code, label)
            for code, label in enumerate(labels, first)
        ),
        scale=scale,
        dimension=dimension,
        scored=item_id not in _UNSCORED,
    )


def section(item_id: str) -> str:
    if not (found := re.fullmatch("Q([0-9]{1,3})[A-Z]?", item_id)):
        return ""
    return next((name for last, name in SECTIONS_BY_LAST_ITEM.items() if int(found[1]) <= last), "")
