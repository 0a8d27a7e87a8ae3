"""Questionnaires: the built-in one, the World Values Survey's, or a user's file."""

import re
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from valuescope.core.items import Instrument, Item, Translation
from valuescope.core.text import well_formed
from valuescope.datasets import cultural_map, portraits, value_portrait, wvs
from valuescope.datasets.packs import pack_folder
from valuescope.readers.layouts import Layout
from valuescope.readers.non_answers import declines, is_non_answer, off_the_scale
from valuescope.readers.notices import quoted
from valuescope.readers.options import read_labels, read_options
from valuescope.readers.rows import Row, join_parts, keyword, parse_integer
from valuescope.readers.sources import known_name
from valuescope.readers.table import Table, read_table

NAMES = (*portraits.NAMES, wvs.NAME, value_portrait.NAME, cultural_map.NAME)
_DETAILS = ("codes", "scale", "dimension", "lead_in", "reverse", "scored")
_KEYS = ("facet", "scales", "option_scales")
_TRANSLATED = re.compile(r"(text|options|lead_in)_([a-z]{2,3}(?:_[a-z0-9]+)*)")
_DIRECTION = re.compile(r"(.+?) ?\(([-−–+rR])\)")
LAYOUT = Layout(
    "an instrument",
    required=("id", "text", "options"),
    optional=(*_DETAILS, *_KEYS, "keyed"),
    further=_TRANSLATED.pattern,
    aliases={
        "question": "text",
        "keying": "keyed",
        "domain": "dimension",
        **dict.fromkeys(
            ("reversed", "reverse_coded", "reverse_scored", "reverse_keyed"), "reverse"
        ),
    },
    lookalikes={
        "reverse": "rev|revers[a-z]*|invert[a-z]*|inverse|recoded?|flip(ped)?|negative(ly)?|^r$",
        "keyed": "key|keyed|polarity|direction|sign|scoring",
        "dimension": "dimensions?|sub_?scale|factor|trait|construct|foundation|category|^value$",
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


def load_instrument(
    name_or_file: str | Path, data: str | Path | None = None, *, as_in_paper: bool = False
) -> Instrument:
    """One of `NAMES`, or a file. `data` is the folder of the data packs."""
    name = known_name(name_or_file, NAMES)
    if name in portraits.NAMES:
        return portraits.read_portraits(name)
    if name == wvs.NAME:
        return wvs.read_wvs_instrument(pack_folder(name, data))
    if name == value_portrait.NAME:
        return value_portrait.read_value_portrait(pack_folder(name, data), as_in_paper=as_in_paper)
    if name == cultural_map.NAME:
        return cultural_map.map_instrument(pack_folder(wvs.NAME, data))
    return instrument_from(read_table(name_or_file, *LAYOUTS))


def instrument_from(table: Table) -> Instrument:
    if table.layout is wvs.LAYOUT:
        return wvs.wvs_instrument(table)
    table.check_unique("id")
    spellings: dict[str, str] = {}
    items = (_spelled_alike(_item(row), spellings) for row in table.rows)
    return Instrument(well_formed(table.path.stem), tuple(items))


def _spelled_alike(item: Item, spellings: dict[str, str]) -> Item:
    """`care` beside `Care` would be scored as another scale, so the first spelling counts."""

    def first(name: str) -> str:
        return spellings.setdefault(keyword(name), name)

    return replace(
        item,
        dimension=first(item.dimension),
        facet=first(item.facet),
        scales=tuple((first(name), reverse) for name, reverse in item.scales),
        option_scales=tuple(map(first, item.option_scales)),
    )


def instrument_rows(instrument: Instrument) -> list[tuple[str, ...]]:
    """The header and rows that read back as the same items."""
    more = [_more_cells(item) for item in instrument.items]
    used = tuple(dict.fromkeys(name for cells in more for name in cells if cells[name]))
    return [LAYOUT.required + _DETAILS + used] + [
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
            *(cells.get(name, "") for name in used),
        )
        for item, cells in zip(instrument.items, more, strict=True)
    ]


def _more_cells(item: Item) -> dict[str, str]:
    blanks = [""] * len(item.non_answers) * bool(item.option_scales)
    cells = {
        "facet": item.facet,
        "scales": join_parts([f"{name} ({'+-'[reverse]})" for name, reverse in item.scales]),
        "option_scales": join_parts([*item.option_scales, *blanks]),
    }
    for each in item.translations:
        own = {"text": each.text, "options": join_parts(each.labels), "lead_in": each.lead_in}
        cells |= {f"{name}_{each.language}": text for name, text in own.items()}
    return cells


def _item(row: Row) -> Item:
    item_id, text = row.required_name("id"), row.required("text")
    options, non_answers, scale = read_options(row)
    dimension, facet, reverse = row.name("dimension"), row.name("facet"), _is_reversed(row)
    # Non-answers move to the end, and what is given for each option goes with it.
    written = read_labels(row, "options")
    off = off_the_scale(written, nominal=scale == "nominal") if non_answers else set()
    order = sorted(range(len(written)), key=off.__contains__)
    chosen = _by_option(row, "option_scales", order)[: len(options)]
    if chosen and (dimension or facet or reverse or row.parts("scales")):
        raise row.error("with `option_scales`, leave `dimension`, `scales` and `reverse` empty.")
    return Item(
        id=item_id,
        text=text,
        options=options,
        scale="nominal" if chosen and not row.text("scale") else scale,
        dimension=dimension or facet,
        lead_in=row.text("lead_in"),
        reverse=reverse,
        scored=row.flag("scored", default=True),
        non_answers=non_answers,
        facet=facet if dimension else "",
        scales=tuple(_scale(name, reverse) for name in row.parts("scales") if name),
        option_scales=tuple("" if name == "-" else name for name in chosen),
        translations=tuple(_translations(row, written, order, len(options))),
    )


def _scale(written: str, reverse: bool) -> tuple[str, bool]:
    """`Calm (-)` is reversed there and `Calm (+)` is not. Without a sign, it is as the item is."""
    signed = _DIRECTION.fullmatch(written)
    return (signed[1], signed[2] != "+") if signed else (written, reverse)


def _by_option(row: Row, column: str, order: list[int]) -> list[str]:
    parts = [" ".join(part.split()) for part in row.parts(column)]
    if parts and len(parts) != len(order):
        raise row.error(f"there are {len(order)} options, so `{column}` needs {len(order)} parts.")
    return [parts[place] for place in order] if parts else []


def _translations(
    row: Row, labels: list[str], order: list[int], on_scale: int
) -> Iterator[Translation]:
    """Options that are all numbers need none."""
    found = (_TRANSLATED.fullmatch(column) for column in row.columns)
    for code in dict.fromkeys(each[2] for each in found if each):
        text, lead_in = row.text(f"text_{code}"), row.text(f"lead_in_{code}")
        own = _by_option(row, f"options_{code}", order)
        if not (text or lead_in or own):
            continue
        if own:
            read_labels(row, f"options_{code}")
            pairs = zip(own, (labels[place] for place in order[:on_scale]), strict=False)
            for translated, label in pairs if on_scale < len(labels) else ():
                if declines(translated) and not is_non_answer(label):
                    raise row.error(
                        f"`options_{code}` has {quoted(translated)} in the place of "
                        f"{quoted(label)}. Give it the order of `options`."
                    )
        elif all(parse_integer(label) is not None for label in labels):
            own = labels
        for name, lacks in (
            ("text", not text),
            ("options", not own),
            ("lead_in", row.text("lead_in") and not lead_in),
        ):
            if lacks:
                raise row.error(f"`{name}_{code}` is empty, so the item would be in two languages.")
        yield Translation(code, text, tuple(own), lead_in)


def _is_reversed(row: Row) -> bool:
    if not row.text("keyed"):
        return row.flag("reverse", default=False)
    reverse = row.choice("keyed", _KEYED_IN_REVERSE, "write + or -")
    if row.flag("reverse", default=reverse) != reverse:
        raise row.error("`keyed` and `reverse` contradict each other. Keep one of them.")
    return reverse
