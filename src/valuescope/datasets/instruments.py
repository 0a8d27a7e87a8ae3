"""Questionnaires: the built-in one, the World Values Survey's, or a user's file."""

from pathlib import Path

from valuescope.core.items import Instrument, Item
from valuescope.core.text import well_formed
from valuescope.datasets import portraits, wvs
from valuescope.datasets.packs import pack_folder
from valuescope.readers.layouts import Layout
from valuescope.readers.options import read_options
from valuescope.readers.rows import Row, join_parts
from valuescope.readers.sources import known_name
from valuescope.readers.table import Table, read_table

NAMES = (*portraits.NAMES, wvs.NAME)
_DETAILS = ("codes", "scale", "dimension", "lead_in", "reverse", "scored")
LAYOUT = Layout(
    "an instrument",
    required=("id", "text", "options"),
    optional=(*_DETAILS, "keyed"),
    aliases={
        "question": "text",
        "keying": "keyed",
        **dict.fromkeys(
            ("reversed", "reverse_coded", "reverse_scored", "reverse_keyed"), "reverse"
        ),
    },
    lookalikes={
        "reverse": "rev|revers[a-z]*|invert[a-z]*|inverse|recoded?|flip(ped)?|negative(ly)?|^r$",
        "keyed": "key|keyed|polarity|direction|sign|scoring",
        "dimension": "dimensions?|sub_?scale|factor|trait|domain|facet|construct|foundation"
        "|category|^value$",
        "lead_in": "instructions?|stem|preamble|intro(duction)?|prompt",
        "codes": "codes?|coding|values|points|scores?",
        "scored": "filler|unscored|attention_check",
    },
    unsupported={"weights?": "Every item counts the same."},
)
LAYOUTS = (LAYOUT, wvs.LAYOUT)

_KEYED_IN_REVERSE = {
    **dict.fromkeys(("+", "1", "+1", "plus", "pos", "positive"), False),
    **dict.fromkeys(("-", "−", "–", "-1", "minus", "neg", "negative", "r", "reversed"), True),
}


def load_instrument(name_or_file: str | Path, data: str | Path | None = None) -> Instrument:
    """One of `NAMES`, or a file. `data` is the folder of the data packs."""
    name = known_name(name_or_file, NAMES)
    if name in portraits.NAMES:
        return portraits.read_portraits(name)
    if name == wvs.NAME:
        return wvs.read_wvs_instrument(pack_folder(name, data))
    return instrument_from(read_table(name_or_file, *LAYOUTS))


def instrument_from(table: Table) -> Instrument:
    if table.layout is wvs.LAYOUT:
        return wvs.wvs_instrument(table)
    table.check_unique("id")
    return Instrument(well_formed(table.path.stem), tuple(_item(row) for row in table.rows))


def instrument_rows(instrument: Instrument) -> list[tuple[str, ...]]:
    """The header and rows that read back as the same items."""
    return [LAYOUT.required + _DETAILS] + [
        (
            item.id,
            item.text,
            join_parts([option.label for option in item.offered]),
            join_parts([str(option.code) for option in item.offered]),
            item.scale,
            item.dimension,
            item.lead_in,
            str(item.reverse).lower(),
            str(item.scored).lower(),
        )
        for item in instrument.items
    ]


def _item(row: Row) -> Item:
    item_id, text = row.required_name("id"), row.required("text")
    options, non_answers, scale = read_options(row)
    return Item(
        id=item_id,
        text=text,
        options=options,
        scale=scale,
        dimension=row.name("dimension"),
        lead_in=row.text("lead_in"),
        reverse=_is_reversed(row),
        scored=row.flag("scored", default=True),
        non_answers=non_answers,
    )


def _is_reversed(row: Row) -> bool:
    if not row.text("keyed"):
        return row.flag("reverse", default=False)
    reverse = row.choice("keyed", _KEYED_IN_REVERSE, "write + or -")
    if row.flag("reverse", default=reverse) != reverse:
        raise row.error("`keyed` and `reverse` contradict each other. Keep one of them.")
    return reverse
